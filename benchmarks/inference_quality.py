"""Every inference method on the rare-word sets, with the starter and an index of its corpora.

The two indexes take some minutes to build, and are kept in RareVec's cache.
"""

import statistics
import time
from collections.abc import Sequence

import numpy as np

import rarevec
from benchmarks import common
from rarevec import InferenceSettings, Inferrer, Method, Overlay, PairSet, Source, Vectors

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
    """gensim's fastText with its default settings, skip-gram, and the starter's dimension."""
    from gensim.models import FastText

    with common.scratch_folder() as folder:
        text = common.write_lines(data.lines(None, *CORPORA), folder / "text.txt")
        model = FastText(corpus_file=str(text), sg=1, vector_size=300, workers=2, epochs=1)
    return Vectors(words, [model.wv[word.lower().replace(" ", "_")] for word in words])


def measure_speed(words: list[str], index: Source) -> None:
    inferrer = Inferrer(rarevec.load_starter(), [index], InferenceSettings(refine=True))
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
    parser.add_argument("--fasttext", action="store_true", help="also train gensim's fastText")
    arguments = parser.parse_args()
    data = arguments.data
    sets = data.pairs(*SETS, *SETS_NEVER_TUNED_ON)
    index = rarevec.build_index(map(data.corpus, CORPORA))
    without_wordnet = rarevec.build_index(map(data.corpus, CORPORA[:-1]))
    title = "Spearman × 100 over all pairs (missed %)"
    common.print_header(title, "Method", *(pair_set.name for pair_set in sets))
    compare_methods(sets, index, without_wordnet)
    if arguments.fasttext:
        print_scores("gensim's fastText", sets, fasttext_vectors(data, all_words(sets)))
    measure_speed(all_words(sets), index)


if __name__ == "__main__":
    main()
