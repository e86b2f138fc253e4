"""`rarevec update`."""

from collections import Counter
from dataclasses import replace
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from rarevec import (
    Change,
    OnlineOptions,
    Project,
    RareVecError,
    ReadOptions,
)
from rarevec.cli.options import (
    Contact,
    DocumentsOut,
    EncoderOut,
    Encoding,
    Format,
    Jobs,
    Keep,
    Member,
    OptionalOut,
    ReadAs,
    ReportOut,
    Scheduler,
    Senses,
    TextColumn,
    TitleColumn,
    TrustPickle,
    WithInflections,
    check_workers,
)
from rarevec.cli.outputs import Outputs
from rarevec.cli.terminal import monitoring, tell
from rarevec.errors import SettingError, counted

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
        Option(min=0, help="The most words to list from each --add.  [default: all]"),
    ] = None,
    out: OptionalOut = None,
    merge: Annotated[
        bool, Option("--merge", help="Write the whole base too.  [default: if the project adapts]")
    ] = False,
    listed_only: Annotated[
        bool, Option("--listed-only", help="Write the listed words without the base.")
    ] = False,
    senses: Senses = False,
    format: Format = None,
    encoder: EncoderOut = None,
    documents: DocumentsOut = None,
    report: ReportOut = None,
    with_inflections: WithInflections = False,
    drop_passages: Annotated[
        bool, Option("--drop-passages", help="Forget the corpus text that RareVec 0.1 kept in it.")
    ] = False,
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
    keep: Keep = None,
    read_as: ReadAs = None,
    jobs: Jobs = None,
    scheduler: Scheduler = None,
) -> None:
    """Infer whatever a project has pending or out of date, with its edits, and save it."""
    if limit is not None and not add:
        raise SettingError("--limit chooses among the words of --add.")
    if listed_only and (merge or not out):
        raise SettingError("--listed-only needs -o, and cannot be given with --merge.")
    check_workers(jobs, scheduler)
    outputs = Outputs(
        out,
        format,
        merge,
        report,
        project,
        senses=senses,
        with_inflections=with_inflections,
        encoder=encoder,
        documents=documents,
    )
    with monitoring() as monitor:
        asking = OnlineOptions(contact=contact, offline=not online)
        opened = Project.open(project, trust_pickle=trust_pickle, online=asking, monitor=monitor)
        outputs.check([*(add or ()), *opened.files])
        options = ReadOptions(
            language=language,
            encoding=encoding,
            text_column=text_column,
            title_column=title_column,
            member=member,
            keep=keep or (),
            format=read_as,
        )
        was_adapted = opened.adapts
        with outputs.saving(opened, is_new=False):
            dropped = opened.drop_passages(monitor=monitor) if drop_passages else 0
            for name in remove or ():
                opened.remove_source(name)
            for path in add or ():
                opened.add_corpus(path, limit=limit, options=options, monitor=monitor)
            changes = opened.update(jobs=jobs, scheduler=scheduler, monitor=monitor)
            tell(_describe(changes, opened))
        if drop_passages:
            tell(f"Dropped the passages that the project held for {counted(dropped, 'word')}.")
        outputs = replace(outputs, is_model=(was_adapted or opened.adapts) and not listed_only)
        faults = outputs.write(opened, opened.words, changes, monitor)
    if opened.online_sources and not online and any(change.failures for change in changes):
        faults.append(f"To send words to {' and '.join(opened.online_sources)}, add --online.")
    if faults:
        raise RareVecError(" ".join(faults))


def _describe(changes: list[Change], project: Project) -> str:
    total = counted(len(project.words), "word")
    failed = {result.word for result in project.results() if result.failures}
    stale = len(set(project.pending) - failed)
    kinds = Counter(change.kind for change in changes)
    tally = ", ".join(f"{number:,} {kind}" for kind, number in kinds.most_common())
    lines = [f"Of {total}, {len(changes):,} needed inferring" + (f": {tally}." if tally else ".")]
    moved = [change for change in changes if change.kind == "changed" and change.cosine is not None]
    if furthest := sorted(moved, key=lambda change: change.cosine or 0)[:_WORDS_NAMED]:
        named = ", ".join(f"{change.after.word} ({change.cosine:.2f})" for change in furthest)
        lines.append(f"Moved most, with the cosine to the earlier vector: {named}.")
    if stale:
        lines.append(f"Kept the out-of-date results of {counted(stale, 'word')}.")
    return "\n".join(lines)
