"""`rarevec evaluate`."""

import json
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import rarevec
from rarevec import InferenceSettings, Inferrer, Method, RareVecError, ReadOptions, Score
from rarevec.cli.inference_options import (
    Base,
    Hits,
    Refine,
    RelatedWords,
    Sources,
    Step,
    TuningEpochs,
    open_base,
    open_sources,
)
from rarevec.cli.options import Encoding, Json, Language, TrustPickle
from rarevec.cli.terminal import monitoring


def evaluate(
    pairs: Annotated[list[Path], Argument(metavar="PAIRS...", help="Tables of rated word pairs.")],
    vectors: Base = None,
    method: Annotated[
        Method | None, Option(help="Infer the missing words first. --source and --refine imply it.")
    ] = None,
    sources: Sources = None,
    refine: Refine = False,
    as_json: Json = False,
    hits: Hits = InferenceSettings.hits,
    related_words: RelatedWords = InferenceSettings.related_words,
    epochs: TuningEpochs = InferenceSettings.epochs,
    step: Step = InferenceSettings.step,
    encoding: Encoding = None,
    language: Language = "en",
    trust_pickle: TrustPickle = False,
) -> None:
    """Score vectors against human ratings of word pairs."""
    options = ReadOptions(encoding=encoding, language=language, trust_pickle=trust_pickle)
    settings = InferenceSettings(
        method=method or InferenceSettings.method,
        refine=refine,
        hits=hits,
        related_words=related_words,
        epochs=epochs,
        step=step,
        language=language,
    )
    with monitoring() as monitor:
        sets = [rarevec.read_pairs(path, options=options, monitor=monitor) for path in pairs]
        base = open_base(vectors, options, monitor)
        inferrer = Inferrer(base, open_sources(sources or (), options, monitor), settings)
        model = inferrer if method or sources or refine else base
        scores = [rarevec.evaluate(pair_set, model, monitor=monitor) for pair_set in sets]
    print(json.dumps(list(map(_as_json, scores))) if as_json else _as_table(scores))
    if any(score.failures for score in scores):
        raise RareVecError("A source failed, so these scores were made with evidence missing.")


def _as_json(score: Score) -> dict[str, object]:
    names = ("name", "pairs", "missed", "missed_percent", "spearman", "spearman_covered")
    return {name: getattr(score, name) for name in (*names, "failures")}


def _as_table(scores: list[Score]) -> str:
    width = max(len(score.name) for score in scores) + 2
    lines = [f"{'Set':{width}}{'Pairs':>7}{'Missed':>9}{'Spearman':>10}{'on covered':>12}"]
    for score in scores:
        overall, covered = (
            "–" if value is None else f"{value:.1f}"
            for value in (score.spearman, score.spearman_covered)
        )
        missed = f"{score.missed_percent:.1f}%"
        lines.append(f"{score.name:{width}}{score.pairs:7,}{missed:>9}{overall:>10}{covered:>12}")
    return "\n".join(lines)
