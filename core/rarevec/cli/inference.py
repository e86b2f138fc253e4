"""`rarevec infer`."""

from contextlib import suppress
from dataclasses import replace
from enum import StrEnum
from pathlib import Path
from typing import Annotated

from typer import Argument, BadParameter, Context, Option

import rarevec
from rarevec import (
    Change,
    Edits,
    Evidence,
    InferenceSettings,
    Method,
    Monitor,
    Project,
    RareVecError,
    ReadOptions,
    SettingError,
)
from rarevec.cli.explanation import explain, ranked_hits
from rarevec.cli.options import (
    BaseFile,
    Format,
    InferenceFlags,
    Jobs,
    Merge,
    OptionalOut,
    ReportOut,
    Scheduler,
    WithInflections,
    check_workers,
    infers,
    named_options,
    open_with_base,
    reads_corpora,
    warn_if_no_starter,
)
from rarevec.cli.outputs import Outputs
from rarevec.cli.terminal import monitoring, show
from rarevec.errors import counted
from rarevec.files.word_lists import distinct_words
from rarevec.inference.neighbours import base_finder, english_finder
from rarevec.project.refs import ServiceRef


class _Excludable(StrEnum):
    TITLES = Evidence.TITLES
    CONTEXTS = Evidence.CONTEXTS
    DEFINITIONS = Evidence.DEFINITIONS
    SPELLING = Evidence.SPELLING


@reads_corpora
@infers
def infer(
    context: Context,
    word: Annotated[list[str] | None, Argument(metavar="[WORD...]")] = None,
    out: OptionalOut = None,
    words: Annotated[Path | None, Option(help="A file with one word or phrase a line.")] = None,
    missing_from: Annotated[
        list[Path] | None,
        Option(help="Infer the words of this corpus that the base lacks. May be repeated."),
    ] = None,
    min_count: Annotated[
        int, Option(min=1, help="With --missing-from: leave out words that are used less often.")
    ] = 1,
    limit: Annotated[
        int | None, Option(min=1, help="With --missing-from: only so many, most used first.")
    ] = None,
    vectors: BaseFile = None,
    method: Annotated[Method, Option(help="How to make the vectors.")] = InferenceSettings.method,
    merge: Merge = False,
    explained: Annotated[bool, Option("--explain", help="Print each word's evidence.")] = False,
    exclude_hit: Annotated[
        list[int] | None, Option(min=1, help="Ignore the hit of this number in --explain.")
    ] = None,
    exclude_word: Annotated[
        list[str] | None, Option(help="Ignore this word wherever it is in the evidence.")
    ] = None,
    exclude_evidence: Annotated[
        list[_Excludable] | None, Option(help="Do without this kind of evidence.")
    ] = None,
    add_word: Annotated[list[str] | None, Option(help="A related word that the base has.")] = None,
    define: Annotated[str, Option(help="What the word means, in your own words.")] = "",
    format: Format = None,
    project: Annotated[
        Path | None,
        Option(
            help="Keep the words, edits and results in this project. One that exists gains them."
        ),
    ] = None,
    report: ReportOut = None,
    with_inflections: WithInflections = False,
    jobs: Jobs = None,
    scheduler: Scheduler = None,
    *,
    flags: InferenceFlags,
    options: ReadOptions,
) -> None:
    """Give vectors to words that the base lacks, and write the listed words.

    Without --language, it is that of any corpus, or else that which the words are plainly in.
    With no --source, English words are looked up in the glossary that comes with RareVec.
    """
    if not (out or project or report):
        raise BadParameter("Name a file to write.", param_hint="'--out' / '-o'")
    edits = Edits(
        excluded_words=frozenset(exclude_word or ()),
        excluded_evidence=frozenset(map(Evidence, exclude_evidence or ())),
        added_words=tuple(add_word or ()),
        definition=define.strip(),
    )
    corpora, is_edited = missing_from or [], bool(exclude_hit) or edits != Edits()
    if not corpora and (limit or min_count > 1):
        raise RareVecError("--min-count and --limit choose among the words of --missing-from.")
    check_workers(jobs, scheduler)
    outputs = Outputs(out, format, merge, report, project, with_inflections=with_inflections)
    outputs.check([vectors, words, *corpora, *flags.inputs])

    with monitoring() as monitor:
        in_file = rarevec.read_words(words, options=options, monitor=monitor) if words else []
        listed = distinct_words([*(word or ()), *in_file])
        if not (listed or corpora):
            raise RareVecError(
                "There are no words to infer. Name some, or give --words or --missing-from."
            )
        if garbled := [text for text in listed if text != text.encode(errors="replace").decode()]:
            raise RareVecError(f"{garbled[0]!a} is not valid text. List it in a file for --words.")
        if is_edited and (corpora or len(listed) > 1):
            raise RareVecError(
                "The --exclude options, --add-word and --define correct a single word. "
                "Name only that word."
            )
        is_new = not (project and project.exists())
        for source in flags.sources or () if project else ():
            ServiceRef(name=source).require_no_password()
        settings = flags.settings(method, options, monitor)
        if project and not is_new:
            opened = open_with_base(project, vectors, options, monitor)
            _extend(opened, settings, named_options(context), flags, options, monitor)
        else:
            opened = Project(
                vectors, flags.named_sources, settings,
                lexicon=flags.lexicon, options=options, online=flags.online, monitor=monitor,
            )  # fmt: skip
        outputs.check(opened.files)
        opened.add_words(listed)
        if corpora:
            if min_count > 1 or not opened.adapts:  # Adapting has a default of its own.
                opened.min_count = min_count
            missing: set[str] = set()
            for path in corpora:
                missing.update(
                    opened.add_corpus(path, limit=limit, options=options, monitor=monitor)
                )
            most_used = [word for word in opened.words if word in missing][:limit]
            listed = distinct_words([*listed, *most_used])
        if is_new and not vectors:
            warn_if_no_starter(opened.settings.language, monitor)
        if not listed:
            often = f" that is used {min_count:,} times or more" if min_count > 1 else ""
            names = " and ".join(path.name for path in corpora)
            raise RareVecError(
                f"The base has every word of {names}{often}, so {out or project or report} "
                "was not written."
            )
        with outputs.saving(opened, is_new=is_new):
            if is_edited:
                changes = _infer_edited(opened, listed[0], edits, exclude_hit or [], monitor)
            else:
                keep_hits = bool(explained or report or project)
                changes = opened.update(
                    listed, jobs=jobs, scheduler=scheduler, keep_hits=keep_hits, monitor=monitor
                )
        faults = outputs.write(opened, listed, changes, monitor)

    if explained:
        finder = base_finder(
            opened.base, opened.settings.language, with_inflections=with_inflections
        )
        english = english_finder(opened.base, with_inflections=with_inflections)
        for result in opened.results(listed):
            lines = explain(
                result, finder, english, opened.settings.method, in_full=len(listed) == 1
            )
            show("\n".join([*lines, ""]))
    if faults:
        raise RareVecError(" ".join(faults))


def _extend(
    project: Project,
    settings: InferenceSettings,
    named: list[str],
    flags: InferenceFlags,
    options: ReadOptions,
    monitor: Monitor,
) -> None:
    """A project that is there already keeps all that it has, and gains what the command names."""
    given = {name: value for name, value in vars(settings).items() if name in named}
    project.settings = replace(project.settings, **given)
    for source in flags.sources or ():
        project.add_source(source, options=options, monitor=monitor)
    if flags.lexicon:
        project.use_lexicon(flags.lexicon, options=options, monitor=monitor)
    if flags.no_glossary:
        with suppress(SettingError):  # It may have none.
            project.remove_source("glossary")
    if set(project.online_sources) <= set(flags.sources or ()):  # Or nobody has agreed to ask.
        project.online = flags.online


def _infer_edited(
    project: Project, word: str, edits: Edits, excluded_ranks: list[int], monitor: Monitor
) -> list[Change]:
    if word in project.base and not project.settings.refine:
        raise RareVecError(f"The base has “{word}”. Add --refine to change its vector.")
    before = project.result(word)

    def add(more: Edits) -> list[Change]:
        project.edit(word, project.edits(word).joined(more))
        changes = project.update(word, monitor=monitor)
        if not changes and word in project.pending:
            lost = ", ".join(file.name for file in project.files if not file.exists()) or "a source"
            raise RareVecError(f"“{word}” cannot be corrected without {lost}, which is lost.")
        return changes

    changes = add(edits)
    if excluded_ranks and (inference := project.result(word)):
        hits = ranked_hits(inference)
        if absent := [rank for rank in excluded_ranks if rank not in hits]:
            raise RareVecError(
                f"There is no hit {absent[0]}: “{word}” has {counted(len(hits), 'hit')}. "
                "--explain numbers them."
            )
        changes = add(Edits(excluded_hits=frozenset(hits[rank].hit for rank in excluded_ranks)))
    return [replace(change, before=before) for change in changes]
