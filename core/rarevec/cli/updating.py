"""`rarevec update`."""

from collections import Counter
from dataclasses import replace
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from rarevec import (
    Change,
    OnlineOptions,
    RareVecError,
    ReadOptions,
)
from rarevec.cli.options import (
    Contact,
    Encoding,
    Format,
    Jobs,
    Member,
    OptionalOut,
    ReportOut,
    Scheduler,
    TextColumn,
    TitleColumn,
    TrustPickle,
    check_workers,
)
from rarevec.cli.outputs import Outputs
from rarevec.cli.terminal import monitoring, tell
from rarevec.errors import SettingError, counted
from rarevec.project.inputs import Input
from rarevec.project.opening import open_project
from rarevec.project.state import ProjectState
from rarevec.project.workers import Workers

_WORDS_NAMED = 10


def update(
    project: Annotated[Path, Argument(metavar="PROJECT", help="A saved .rarevec file.")],
    add: Annotated[
        list[Path] | None,
        Option(help="A corpus to search too, and whose missing words to list. May be repeated."),
    ] = None,
    remove: Annotated[
        list[str] | None, Option(help="A source to search no more. May be repeated.")
    ] = None,
    limit: Annotated[
        int | None,
        Option(min=0, help="The most words to list from each --add.  [default: the project's]"),
    ] = None,
    out: OptionalOut = None,
    merge: Annotated[
        bool, Option("--merge", help="Write the whole base too.  [default: if the project adapts]")
    ] = False,
    listed_only: Annotated[
        bool, Option("--listed-only", help="Write the listed words without the base.")
    ] = False,
    format: Format = None,
    report: ReportOut = None,
    online: Annotated[
        bool, Option("--online", help="Let the project send words to its online sources.")
    ] = False,
    contact: Contact = "",
    trust_pickle: TrustPickle = False,
    language: Annotated[
        str | None, Option(help="The language of each --add.  [default: recognised]")
    ] = None,
    encoding: Encoding = None,
    text_column: TextColumn = None,
    title_column: TitleColumn = None,
    member: Member = None,
    jobs: Jobs = None,
    scheduler: Scheduler = None,
) -> None:
    """Infer whatever a project has pending or out of date, with its edits, and save it."""
    if limit is not None and not add:
        raise SettingError("--limit chooses among the words of --add.")
    if listed_only and (merge or not out):
        raise SettingError("--listed-only needs -o, and cannot be given with --merge.")
    check_workers(jobs, scheduler)
    outputs, workers = Outputs(out, format, merge, report, project), Workers(jobs, scheduler)
    with monitoring() as monitor:
        asking = OnlineOptions(contact=contact, offline=not online)
        state = open_project(project, monitor, asking, trust_pickle=trust_pickle)
        state.workers, was_adapted = workers, state.recipe.is_adapted_model
        outputs.check([*(add or ()), *state.setup.files])
        options = ReadOptions(
            language=language,
            encoding=encoding,
            text_column=text_column,
            title_column=title_column,
            member=member,
        )
        with outputs.saving(state):
            for name in remove or ():
                state.remove_source(name)
            for path in add or ():
                state.add_corpus(Input.corpus(path, options), monitor, limit)
            changes = state.update(monitor)
            tell(_describe(changes, state))
        if (was_adapted or state.recipe.is_adapted_model) and not listed_only:
            outputs = replace(outputs, merge=True)
        faults = outputs.write(state, list(state.words), changes, monitor)
    if state.recipe.services and not online and any(each.failures for each in changes):
        faults.append(f"To send words to {' and '.join(state.recipe.services)}, add --online.")
    if faults:
        raise RareVecError(" ".join(faults))


def _describe(changes: list[Change], state: ProjectState) -> str:
    total, stale = counted(len(state.words), "word"), state.words.count_stale(state.recipe)
    kinds = Counter(each.kind for each in changes)
    tally = ", ".join(f"{number:,} {kind}" for kind, number in kinds.most_common())
    lines = [f"Of {total}, {len(changes):,} needed inferring" + (f": {tally}." if tally else ".")]
    moved = [each for each in changes if each.kind == "changed" and each.cosine is not None]
    if furthest := sorted(moved, key=lambda each: each.cosine or 0)[:_WORDS_NAMED]:
        named = ", ".join(f"{each.after.word} ({each.cosine:.2f})" for each in furthest)
        lines.append(f"Moved most, with the cosine to the earlier vector: {named}.")
    if stale:
        lines.append(f"Kept the out-of-date results of {counted(stale, 'word')}.")
    return "\n".join(lines)
