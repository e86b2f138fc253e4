"""`rarevec infer` and `rarevec evaluate`."""

import json
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import rarevec
from rarevec import InferenceSettings, Inferrer, Method, Monitor, RareVecError, ReadOptions, Score
from rarevec.cli.explanation import explain
from rarevec.cli.options import Encoding, Format, Json, Language, Out, TrustPickle
from rarevec.cli.terminal import monitoring, tell
from rarevec.errors import counted
from rarevec.word_lists import distinct_words
from rarevec.writing import check_output

_DEFAULTS = InferenceSettings()

Base = Annotated[Path, Option("--vectors", help="The base vectors.")]
Sources = Annotated[
    list[str] | None, Option("--source", help="An index or a corpus to search. May be repeated.")
]
Refine = Annotated[bool, Option("--refine", help="Also infer words that the base has.")]
Hits = Annotated[int, Option(help="m: search results to read for a word.")]
RelatedWords = Annotated[int, Option(help="n: related words in the coarse vector.")]
TuningEpochs = Annotated[int, Option(help="K: passes of fine-tuning.")]
Step = Annotated[float, Option(help="Δ: the length of a move of fine-tuning.")]


def infer(
    out: Out,
    vectors: Base,
    word: Annotated[list[str] | None, Argument(metavar="[WORD...]")] = None,
    words: Annotated[Path | None, Option(help="A file with one word or phrase a line.")] = None,
    sources: Sources = None,
    method: Annotated[Method, Option(help="How to make the vectors.")] = _DEFAULTS.method,
    refine: Refine = False,
    merge: Annotated[bool, Option("--merge", help="Write the whole base too.")] = False,
    explained: Annotated[bool, Option("--explain", help="Print each word's evidence.")] = False,
    hits: Hits = _DEFAULTS.hits,
    related_words: RelatedWords = _DEFAULTS.related_words,
    epochs: TuningEpochs = _DEFAULTS.epochs,
    step: Step = _DEFAULTS.step,
    format: Format = None,
    encoding: Encoding = None,
    language: Language = "en",
    trust_pickle: TrustPickle = False,
) -> None:
    """Give vectors to words that the base lacks, and write the listed words."""
    options = ReadOptions(encoding=encoding, language=language, trust_pickle=trust_pickle)
    settings = InferenceSettings(
        method=method,
        refine=refine,
        hits=hits,
        related_words=related_words,
        epochs=epochs,
        step=step,
        language=language,
    )
    check_output(out, [Path(path) for path in (vectors, words, *(sources or ())) if path])
    with monitoring() as monitor:
        in_file = rarevec.read_words(words, options=options, monitor=monitor) if words else []
        if not (listed := distinct_words([*(word or ()), *in_file])):
            raise RareVecError("There are no words to infer. Name some, or give --words FILE.")
        inferrer = _inferrer(vectors, sources, settings, options, monitor)
        results = inferrer.infer_all(listed, monitor=monitor)
        extended = rarevec.overlay(inferrer.base, results)
        for result in results:
            if result.vector is None:
                monitor.warn(f"no vector for “{result.word}”. {result.summary}")
        if len(extended.added):
            table = extended.merged() if merge else extended.added
            rarevec.write_vectors(table, out, format=format, monitor=monitor)
    if explained:
        print("\n\n".join("\n".join(explain(result, extended)) for result in results))
    if not len(extended.added):
        raise RareVecError(f"No word has a vector, so {out} was not written.")
    tell(f"Wrote {counted(len(table), 'word')} to {out}.")
    if failures := dict.fromkeys(failure for result in results for failure in result.failures):
        raise RareVecError(f"A source failed, so evidence is missing. {' '.join(failures)}")


def evaluate(
    pairs: Annotated[list[Path], Argument(metavar="PAIRS...", help="Tables of rated word pairs.")],
    vectors: Base,
    method: Annotated[
        Method | None, Option(help="Infer the missing words first. --source and --refine imply it.")
    ] = None,
    sources: Sources = None,
    refine: Refine = False,
    as_json: Json = False,
    hits: Hits = _DEFAULTS.hits,
    related_words: RelatedWords = _DEFAULTS.related_words,
    epochs: TuningEpochs = _DEFAULTS.epochs,
    step: Step = _DEFAULTS.step,
    encoding: Encoding = None,
    language: Language = "en",
    trust_pickle: TrustPickle = False,
) -> None:
    """Score vectors against human ratings of word pairs."""
    options = ReadOptions(encoding=encoding, language=language, trust_pickle=trust_pickle)
    settings = InferenceSettings(
        method=method or _DEFAULTS.method,
        refine=refine,
        hits=hits,
        related_words=related_words,
        epochs=epochs,
        step=step,
        language=language,
    )
    with monitoring() as monitor:
        sets = [rarevec.read_pairs(path, options=options, monitor=monitor) for path in pairs]
        inferrer = _inferrer(vectors, sources, settings, options, monitor)
        model = inferrer if method or sources or refine else inferrer.base
        scores = [rarevec.evaluate(pair_set, model, monitor=monitor) for pair_set in sets]
    print(json.dumps(list(map(_as_json, scores))) if as_json else _as_table(scores))


def _inferrer(
    vectors: Path,
    sources: list[str] | None,
    settings: InferenceSettings,
    options: ReadOptions,
    monitor: Monitor,
) -> Inferrer:
    base = rarevec.read_vectors(vectors, options=options, monitor=monitor)
    opened = [rarevec.open_source(name, options=options, monitor=monitor) for name in sources or ()]
    return Inferrer(base, opened, settings)


def _as_json(score: Score) -> dict[str, object]:
    names = ("name", "pairs", "missed", "missed_percent", "spearman", "spearman_covered")
    return {name: getattr(score, name) for name in names}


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
