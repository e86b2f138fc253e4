"""Every inference method on the rare-word sets, with the starter and an index of its corpora.

The two indexes take some minutes to build, and are kept in RareVec's cache.
"""

import statistics
import time
from collections.abc import Sequence
from itertools import cycle

import numpy as np

import rarevec
from benchmarks import common
from rarevec import (
    Confidence,
    InferenceSettings,
    Inferrer,
    Method,
    Overlay,
    PairSet,
    Source,
    Vectors,
)
from rarevec.arrays import cosine
from rarevec.inference.space import occurrences
from rarevec.inference.starter import Starter

CORPORA = ("enwiki-articles", "enwiki-leads", "medical", "english-wordnet")
SETS = ("RW", "Card-660", "UMNSRS-sim", "MayoSRS")
SETS_NEVER_TUNED_ON = ("UMNSRS-rel",)


def print_scores(name: str, sets: Sequence[PairSet], vectors: Vectors | Overlay) -> None:
    scores = [rarevec.evaluate(pair_set, vectors) for pair_set in sets]
    common.print_row(name, *(f"{s.spearman:.1f} ({s.missed_percent:.1f})" for s in scores))


def compare_methods(sets: list[PairSet], index: Source, without_wordnet: Source) -> None:
    base, words = rarevec.load_starter(), all_words(sets)

    def inferred(method: Method, source: Source = index, *, refine: bool = False) -> Overlay:
        settings = InferenceSettings(method=method, refine=refine)
        return rarevec.overlay(base, Inferrer(base, [source], settings).infer_all(words))

    best = inferred(Method.FUSED, refine=True)
    print_scores("fused, refined", sets, best)
    print_scores("the same, tuning third", list(map(common.tuning_third, sets)), best)
    print_scores("the same, other two thirds", list(map(common.other_two_thirds, sets)), best)
    print_scores(
        "the same, without WordNet", sets, inferred(Method.FUSED, without_wordnet, refine=True)
    )
    for method in reversed(Method):
        print_scores(method, sets, inferred(method))
    print_scores("base alone", sets, base)


def fasttext_vectors(data: common.Data, words: list[str]) -> Vectors:
    """Skip-gram with subwords in 100 dimensions, at the rate and sampling of fastText itself."""
    from gensim.models import FastText

    with common.scratch_folder() as folder:
        text = common.write_lines(data.lines(None, *CORPORA), folder / "text.txt")
        model = FastText(
            corpus_file=str(text), sg=1, alpha=0.05, sample=1e-4, min_count=10, epochs=1, workers=2
        )
    return Vectors(words, [model.wv[word.lower().replace(" ", "_")] for word in words])


def check_confidence(index: Source) -> None:
    """Take words that the fit never saw out of the starter, and infer them from 0 to 10 hits."""
    starter = rarevec.load_starter()
    assert isinstance(starter, Starter)
    candidates = range(len(starter) // 4, len(starter) // 2)
    hidden = np.random.default_rng(0).choice(candidates, 2000, replace=False)
    kept = np.delete(np.arange(len(starter)), hidden)
    words = [starter.words[row] for row in kept]
    senses = np.array([starter.senses(word) for word in words])
    base = Starter(words, starter.matrix[kept], occurrences(starter)[kept], senses, starter.fusion)
    inferrers = [Inferrer(base, [index], InferenceSettings(hits=hits)) for hits in (1, 3, 10)]

    by_level: dict[Confidence, list[tuple[float, float]]] = {level: [] for level in Confidence}
    for row, inferrer in zip(hidden, cycle([Inferrer(base), *inferrers])):
        result = inferrer.infer(starter.words[row])
        if (
            result.status != rarevec.Status.KNOWN
            and result.vector is not None
            and result.confidence
        ):
            actual = cosine(result.vector, starter.matrix[row])
            by_level[result.confidence].append((result.expected_cosine or 0.0, actual))
    common.print_header("Confidence", "Level", "Words", "Expected cosine", "Cosine to the truth")
    for level, pairs in by_level.items():
        expected, actual = np.transpose(pairs)
        error = actual.std() / len(actual) ** 0.5
        common.print_row(
            level, len(pairs), f"{expected.mean():.2f}", f"{actual.mean():.2f} ± {error:.3f}"
        )


def measure_speed(words: list[str], index: Source) -> None:
    inferrer = Inferrer(rarevec.load_starter(), [index], InferenceSettings(refine=True))
    inferrer.infer("warm-up")
    seconds: dict[str, list[float]] = {"all": [], "searched": [], "new": []}
    for word in words:
        start = time.perf_counter()
        status = inferrer.infer(word).status
        seconds["all"].append(time.perf_counter() - start)
        if status != rarevec.Status.KNOWN:
            seconds["searched"].append(seconds["all"][-1])
        if word not in inferrer.base:
            seconds["new"].append(seconds["all"][-1])
    columns = ("Words", "Number", "A second", "Median, ms", "99th percentile, ms", "Slowest, ms")
    common.print_header("Speed of fused inference", *columns)
    for name, times in seconds.items():
        slow = (1000 * float(np.percentile(times, rank)) for rank in (50, 99, 100))
        common.print_row(name, len(times), round(1 / statistics.mean(times)), *slow)


def all_words(sets: Sequence[PairSet]) -> list[str]:
    return list(dict.fromkeys(word for pair_set in sets for word in pair_set.words))


def main() -> None:
    parser = common.parser(__doc__)
    parts = ("methods", "confidence", "speed", "fasttext")
    parser.add_argument("--only", nargs="+", choices=parts, default=parts)
    arguments = parser.parse_args()
    data, only = arguments.data, arguments.only
    sets = data.pairs(*SETS, *SETS_NEVER_TUNED_ON)
    index = rarevec.build_index(map(data.corpus, CORPORA))
    if "confidence" in only:
        check_confidence(index)
    if "speed" in only:
        measure_speed(all_words(sets), index)
    title = "Spearman × 100 over all pairs (missed %)"
    if {"methods", "fasttext"} & set(only):
        common.print_header(title, "Method", *(pair_set.name for pair_set in sets))
    if "methods" in only:
        compare_methods(sets, index, rarevec.build_index(map(data.corpus, CORPORA[:-1])))
    if "fasttext" in only:
        print_scores("gensim's fastText", sets, fasttext_vectors(data, all_words(sets)))


if __name__ == "__main__":
    main()
