"""`rarevec evaluate` and `experiment`."""

import json
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import rarevec
from rarevec import (
    InferenceSettings,
    Method,
    Monitor,
    PairSet,
    RareVecError,
    ReadOptions,
    Scaling,
    SettingError,
    read_pairs,
)
from rarevec.cli.options import (
    BaseFile,
    InferenceFlags,
    Json,
    check_workers,
    infers,
    reads_corpora,
    warn_if_no_starter,
)
from rarevec.cli.outputs import check_tables_out
from rarevec.cli.terminal import monitoring, show, tell
from rarevec.evaluation import published
from rarevec.evaluation.pairs import find_pair_sets
from rarevec.evaluation.report import (
    BASE_ALONE,
    HiddenResult,
    Report,
    Result,
    Sampled,
    by_method,
    compare,
    hide_and_infer,
)
from rarevec.evaluation.tables import ResultTable, as_text, records, write_tables
from rarevec.experiments.design import Design, Experiment, default_sources
from rarevec.experiments.running import open_executor, run_experiment
from rarevec.project.list_language import list_language, starter_note
from rarevec.project.recipe import Recipe
from rarevec.text.language import DEFAULT_LANGUAGE

_NAME_HELP = (
    "initialization (Sergienya and Schütze); related-words, hits, dimensions or methods (Li et al.)"
)
_VALUE_HELP = "A θ, n, m or number of dimensions to try; may be repeated.  [default: the paper's]"
_METHOD_HELP = "Infer the missing words first; repeat to compare. --source and --refine imply it."
_PAIRS_HELP = "Tables of rated word pairs, or folders of them."

TableOut = Annotated[
    Path | None, Option("--out", "-o", help="Also write the tables to a .csv, .md or .tex file.")
]


def _pair_files(paths: Sequence[Path], options: ReadOptions) -> list[Path]:
    found = (find_pair_sets(path, options=options) if path.is_dir() else [path] for path in paths)
    return [file for files in found for file in files]


def _read_sets(
    files: Sequence[Path], options: ReadOptions, monitor: Monitor
) -> tuple[PairSet, ...]:
    return tuple(read_pairs(file, options=options, monitor=monitor) for file in files)


def _in_their_language(
    sets: Sequence[PairSet], options: ReadOptions, monitor: Monitor
) -> ReadOptions:
    """For pairs that are to be scored on a starter."""
    if options.language:
        return options
    language = list_language([word for pairs in sets for word in pairs.words])
    if language == DEFAULT_LANGUAGE:
        return options
    monitor.warn(starter_note(language))
    return replace(options, language=language)


def _show(tables: Sequence[ResultTable], as_json: object | None, out: Path | None) -> None:
    """Print first, so that a file that cannot be written loses nothing."""
    show("\n\n".join(map(as_text, tables)) if as_json is None else json.dumps(as_json))
    if out:
        write_tables(tables, out)


@reads_corpora
@infers
def evaluate(
    pairs: Annotated[list[Path] | None, Argument(metavar="PAIRS...", help=_PAIRS_HELP)] = None,
    vectors: BaseFile = None,
    methods: Annotated[list[Method] | None, Option("--method", help=_METHOD_HELP)] = None,
    others: Annotated[
        list[Path] | None,
        Option("--compare", help="Other vectors to score as they are; may be repeated."),
    ] = None,
    base_alone: Annotated[
        bool, Option("--base-alone", help="Beside the methods, score the base as it is.")
    ] = False,
    with_published: Annotated[
        bool, Option("--published", help="Add the rows of Li et al., for the sets that they used.")
    ] = False,
    hide: Annotated[
        int | None,
        Option(min=1, help="Instead of PAIRS: hide so many words of the base, and infer them."),
    ] = None,
    as_json: Json = False,
    out: TableOut = None,
    *,
    flags: InferenceFlags,
    options: ReadOptions,
) -> None:
    """Score vectors against human ratings of word pairs, and compare methods."""
    if not (pairs or hide):
        raise SettingError("Give a table of rated word pairs or, if you have none, --hide 200.")
    if hide and (pairs or others or base_alone or with_published):
        raise SettingError("--hide tests methods on the base's own words, with no pairs or rivals.")
    files, others = _pair_files(pairs or (), options), others or []
    check_tables_out(out, [*files, *others, *flags.inputs, vectors])
    if not methods and (hide or flags.sources or flags.refine):
        methods = [InferenceSettings.method]

    with monitoring() as monitor:
        sets = _read_sets(files, options, monitor)
        if not vectors:
            options = _in_their_language(sets, options, monitor)
            warn_if_no_starter(options.language, monitor)
        settings = flags.settings(Method.FUSED, options, monitor)
        recipe = Recipe.of(
            vectors, flags.named_sources, flags.lexicon, settings, options, flags.online
        )
        recipe = replace(recipe, base=recipe.base.checked(monitor))
        inferrers = by_method(recipe.open(monitor), methods) if methods else {}
        models = [(BASE_ALONE, recipe.base.load(monitor))] if base_alone or not methods else []
        rivals = [
            (path.name, rarevec.read_vectors(path, options=options, monitor=monitor))
            for path in others
        ]
        scored = list(compare(sets, [*models, *inferrers.items(), *rivals], monitor))
        hidden = list(hide_and_infer(inferrers, hide, monitor)) if hide else []
    report, results = Report.of(scored, hidden), scored or hidden
    tables = [*report.scores, *report.differences]
    plain = [_record(result, results, with_published) for result in results] if as_json else None
    _show(tables if with_published else [table.without_published() for table in tables], plain, out)
    for verdict in report.verdicts:
        tell(verdict)
    if any(result.failures for result in results):
        raise RareVecError("A source failed, so these scores were made with evidence missing.")


def _record(
    result: Result | HiddenResult, results: Sequence[Sampled], with_published: bool
) -> dict[str, object]:
    record: dict[str, object] = {"name": result.test, "method": result.method}
    if isinstance(result, Result):
        names = ("pairs", "missed", "missed_percent", "spearman", "spearman_covered", "pearson")
        record |= {name: getattr(result.score, name) for name in names}
        if with_published:
            record["published"] = {
                method: {"spearman": figure.value, "missed_percent": figure.missed_percent}
                for method, figure in published.by_li(result.pair_set).items()
            }
    else:
        record |= {"words": len(result.words), "missed": result.missed, "cosine": result.value}
        record |= {"median_rank": result.median_rank, "top_ten_percent": result.near_percent}
    rivals = [other for other in results if other.test == result.test and other is not result]
    return record | {
        "interval": result.figure().interval,
        "p": {other.method: result.minus(other).p for other in rivals},
        "failures": result.failures,
    }


@reads_corpora
@infers
def experiment(
    name: Annotated[Experiment, Argument(metavar="NAME", help=_NAME_HELP)],
    pairs: Annotated[list[Path], Argument(metavar="PAIRS...", help=_PAIRS_HELP)],
    corpus: Annotated[list[Path] | None, Option(help="Text to train on; may be repeated.")] = None,
    tokens: Annotated[int | None, Option(help="Train on only the first so many tokens.")] = None,
    vectors: BaseFile = None,
    values: Annotated[list[int] | None, Option("--value", help=_VALUE_HELP)] = None,
    dim: Annotated[int | None, Option(help="Dimensions.  [default: the paper's]")] = None,
    training_epochs: Annotated[int | None, Option(help="Passes over the corpus.")] = None,
    learning_rate: Annotated[
        float | None, Option(help="One first step size for all models.  [default: each one's own]")
    ] = None,
    runs: Annotated[int | None, Option(help="Runs of each input.  [default: 5]")] = None,
    scaling: Annotated[
        Scaling | None, Option(help="How input rows are scaled.  [default: paper]")
    ] = None,
    jobs: Annotated[
        int | None, Option(help="Cells to run at once.  [default: one a core, up to 4]")
    ] = None,
    scheduler: Annotated[
        str | None, Option(metavar="ADDRESS", help="Run the cells on this Dask cluster.")
    ] = None,
    as_json: Json = False,
    out: TableOut = None,
    *,
    flags: InferenceFlags,
    options: ReadOptions,
) -> None:
    """Run an experiment of either paper. Run it again to resume where it stopped."""
    check_workers(jobs, scheduler)
    files, corpus = _pair_files(pairs, options), corpus or []
    check_tables_out(out, [*files, *corpus, *flags.inputs, vectors])
    with monitoring() as monitor:
        sets = _read_sets(files, options, monitor)
        if not (vectors or corpus):
            options = _in_their_language(sets, options, monitor)
        usual = InferenceSettings(language=options.language or DEFAULT_LANGUAGE)
        settings = flags.settings(usual.method, options, monitor)
        default = () if flags.no_glossary else default_sources(name, usual.language)
        design = Design(
            experiment=name,
            pair_sets=sets,
            options=options,
            corpus=tuple(corpus),
            tokens=tokens,
            vectors=vectors,
            sources=tuple(flags.sources or default),
            online=flags.online,
            lexicon=flags.lexicon,
            settings=None if settings == usual else settings,
            values=tuple(values or ()),
            dim=dim,
            training_epochs=training_epochs,
            learning_rate=learning_rate,
            runs=runs,
            scaling=scaling,
        )
        with open_executor(scheduler, jobs, monitor) as executor:
            tables = run_experiment(design, executor, monitor)
    plain = [
        {"title": table.title, "note": table.caption, "rows": records(table)} for table in tables
    ]
    _show(tables, plain if as_json else None, out)
