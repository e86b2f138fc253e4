"""`rarevec infer`."""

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
    RareVecError,
    ReadOptions,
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
    check_workers,
    infers,
    named_options,
    reads_files,
    with_base_loaded,
)
from rarevec.cli.outputs import Outputs
from rarevec.cli.terminal import monitoring, show
from rarevec.corpus.languages import find_in_language
from rarevec.errors import counted
from rarevec.files.word_lists import distinct_words
from rarevec.inference.fused.method import index_spellings
from rarevec.project.contents import Setup
from rarevec.project.indexing import indexing_meanwhile
from rarevec.project.inputs import GLOSSARY, Input, InputKind
from rarevec.project.opening import open_project
from rarevec.project.recipe import Recipe, joined_edits
from rarevec.project.state import ProjectState
from rarevec.project.workers import Workers


class _Excludable(StrEnum):
    TITLES = Evidence.TITLES
    CONTEXTS = Evidence.CONTEXTS
    DEFINITIONS = Evidence.DEFINITIONS
    SPELLING = Evidence.SPELLING


@reads_files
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
    jobs: Jobs = None,
    scheduler: Scheduler = None,
    *,
    flags: InferenceFlags,
    options: ReadOptions,
) -> None:
    """Give vectors to words that the base lacks, and write the listed words.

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
    workers = Workers(jobs, scheduler, bare=not (explained or report or project or is_edited))
    outputs = Outputs(out, format, merge, report, project)
    outputs.check([vectors, words, *corpora, *flags.inputs])

    with monitoring() as monitor:
        in_file = rarevec.read_words(words, options=options, monitor=monitor) if words else []
        listed = distinct_words([*(word or ()), *in_file])
        if not (listed or corpora):
            raise RareVecError(
                "There are no words to infer. Name some, or give --words or --missing-from."
            )
        if garbled := [each for each in listed if each != each.encode(errors="replace").decode()]:
            raise RareVecError(f"{garbled[0]!a} is not valid text. List it in a file for --words.")
        if is_edited and (corpora or len(listed) > 1):
            raise RareVecError(
                "The --exclude options, --add-word and --define correct a single word. "
                "Name only that word."
            )
        named = named_options(context)
        texts = [
            *corpora,
            *(Path(name) for name in flags.sources or () if _is_corpus(name, options)),
        ]
        if texts and not (project and project.exists()):
            options = find_in_language(texts, options, monitor).options
        recipe = flags.recipe(vectors, method, options, monitor)
        if project and project.exists() and not flags.sources:  # It has sources of its own.
            recipe = replace(recipe, sources=())
        wanted = [replace(Input.corpus(path, options), kind=InputKind.CORPUS) for path in corpora]
        recipe = replace(recipe, sources=(*wanted, *recipe.sources))
        with indexing_meanwhile(wanted, jobs, monitor) as is_indexing:
            state = _open_project(recipe, project, named, options, monitor)
            state.workers = workers
            if flags.no_glossary:
                state.set_recipe(state.recipe.without_source(GLOSSARY.key))
            outputs.check(list(state.setup.files))
            state.words.add(state.words.register(listed))
            if corpora:
                state.set_setup(replace(state.setup, most_suggested=limit, min_count=min_count))
                missing = state.list_missing(wanted, monitor)
                listed = [each for each in distinct_words(listed + missing) if each in state.words]
            if is_indexing and listed and not method.is_papers:
                index_spellings(state.recipe.base.load(monitor).space(monitor), monitor)
        if not listed:
            often = f" that is used {min_count:,} times or more" if min_count > 1 else ""
            names = " and ".join(each.name for each in wanted)
            raise RareVecError(
                f"The base has every word of {names}{often}, so {out or project or report} "
                "was not written."
            )
        with outputs.saving(state):
            if is_edited:
                changes = _infer_edited(state, listed[0], edits, exclude_hit or [], monitor)
            else:
                changes = state.infer(state.words.register(listed), monitor)
        faults = outputs.write(state, listed, changes, monitor)

    for result in state.inferences(listed) if explained else ():
        base, method = state.recipe.base.load(monitor), state.recipe.settings.method
        show("\n".join([*explain(result, base, method, in_full=len(listed) == 1), ""]))
    if faults:
        raise RareVecError(" ".join(faults))


def _is_corpus(source: str, options: ReadOptions) -> bool:
    return Input.source(source, options).kind == InputKind.CORPUS


def _open_project(
    recipe: Recipe, path: Path | None, named: list[str], options: ReadOptions, monitor: Monitor
) -> ProjectState:
    """A project that is there already keeps all that it has, and gains what the command names."""
    if path is None:
        return ProjectState(Setup(recipe=with_base_loaded(recipe, monitor)))
    for source in recipe.sources:
        source.require_no_password()
    if not path.exists():
        recipe = with_base_loaded(recipe, monitor).checked(monitor)
        recipe.require_all(monitor)
        return ProjectState(Setup(recipe=recipe))
    state = open_project(path, monitor, recipe.online, trust_pickle=options.trust_pickle)
    state.extend(recipe, named, monitor)
    return state


def _infer_edited(
    state: ProjectState, word: str, edits: Edits, excluded_ranks: list[int], monitor: Monitor
) -> list[Change]:
    recipe, words, before = state.recipe, state.words, state.words[word]
    if word in recipe.base.load(monitor) and not recipe.settings.refine:
        raise RareVecError(f"The base has “{word}”. Add --refine to change its vector.")
    recipe.check_edits(edits)
    recipe.require_all(
        monitor
    )  # Or the word would keep its earlier vector, and the edit do nothing.

    def add(more: Edits) -> list[Change]:
        words.set_edits(words.numbers[word], joined_edits(words[word].edits, more))
        return state.infer(words.register([word]), monitor)

    changes = add(edits)
    if excluded_ranks and (inference := words[word].inference):
        hits = ranked_hits(inference)
        if absent := [rank for rank in excluded_ranks if rank not in hits]:
            raise RareVecError(
                f"There is no hit {absent[0]}: “{word}” has {counted(len(hits), 'hit')}. "
                "--explain numbers them."
            )
        changes = add(Edits(excluded_hits=frozenset(hits[rank].hit for rank in excluded_ranks)))
    return [replace(each, before=before.inference) for each in changes]
