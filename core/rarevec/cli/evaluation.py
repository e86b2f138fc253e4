"""`rarevec evaluate`."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import rarevec
from rarevec import InferenceSettings, Method, RareVecError, ReadOptions, SettingError
from rarevec.cli.inference_options import BaseFile, InferenceFlags, infers, with_base_loaded
from rarevec.cli.options import Json, reads_files
from rarevec.cli.outputs import check_tables_out
from rarevec.cli.results import PAIRS_HELP, TableOut, pair_files, read_sets, show
from rarevec.cli.terminal import monitoring, tell
from rarevec.evaluation import published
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

_METHOD_HELP = "Infer the missing words first; repeat to compare. --source and --refine imply it."


@reads_files
@infers
def evaluate(
    pairs: Annotated[list[Path] | None, Argument(metavar="PAIRS...", help=PAIRS_HELP)] = None,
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
    files, others = pair_files(pairs or (), options), others or []
    check_tables_out(out, [*files, *others, *flags.inputs, vectors])
    if not methods and (hide or flags.sources or flags.refine):
        methods = [InferenceSettings.method]

    with monitoring() as monitor:
        sets = read_sets(files, options, monitor)
        recipe = with_base_loaded(flags.recipe(vectors, Method.FUSED, options, monitor), monitor)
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
    records = [_record(each, results, with_published) for each in results] if as_json else None
    show(tables if with_published else [each.without_published() for each in tables], records, out)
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
