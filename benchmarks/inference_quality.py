"""What `rarevec experiment` does not measure of inference: confidence and speed.

The index of the starter's corpora takes some minutes to build, and is kept in RareVec's cache.
"""

import statistics
import time
from itertools import cycle

import numpy as np

import rarevec
from benchmarks import common, planting
from rarevec import Confidence, InferenceSettings, Inferrer, Source
from rarevec.inference.model import Model
from rarevec.vectors.arrays import cosine

CORPORA = ("enwiki-articles", "enwiki-leads", "medical", "english-wordnet")
SETS = ("RW", "Card-660", "UMNSRS-sim", "MayoSRS", "UMNSRS-rel")


def check_confidence(index: Source) -> None:
    """Take words that the fit never saw out of the starter, and infer them from varied evidence."""
    starter = rarevec.load_starter()
    candidates = range(len(starter) // 4, len(starter) // 2)
    hidden = np.random.default_rng(0).choice(candidates, 2000, replace=False)
    kept = np.delete(np.arange(len(starter)), hidden)
    base = Model.of(starter).subset(kept.tolist()).vectors
    inferrers = [Inferrer(base, [index], InferenceSettings(hits=hits)) for hits in (1, 3, 10)]

    by_level: dict[Confidence, list[tuple[float, ...]]] = {level: [] for level in Confidence}
    for row, inferrer in zip(hidden, cycle([Inferrer(base), Inferrer(base, []), *inferrers])):
        result = inferrer.infer(starter.words[row])
        if (
            result.status != rarevec.Status.KNOWN
            and result.vector is not None
            and result.confidence
        ):
            actual = cosine(result.vector, starter.matrix[row])
            (rank,) = planting.ranks([result.vector], [starter.words[row]], starter)
            by_level[result.confidence].append((result.expected_cosine or 0.0, actual, rank <= 100))
    common.print_header(
        "Confidence", "Level", "Words", "Expected cosine", "Cosine to the truth", "Right"
    )
    for level, pairs in by_level.items():
        expected, actual, right = np.transpose(pairs)
        error = actual.std() / len(actual) ** 0.5
        common.print_row(
            level,
            len(pairs),
            f"{expected.mean():.2f}",
            f"{actual.mean():.2f} ± {error:.3f}",
            f"{right.mean():.0%}",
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


def main() -> None:
    parser = common.parser(__doc__)
    parts = ("confidence", "speed")
    parser.add_argument("--only", nargs="+", choices=parts, default=parts)
    arguments = parser.parse_args()
    data, only = arguments.data, arguments.only
    sets = data.pairs(*SETS)
    index = rarevec.build_index(map(data.corpus, CORPORA))
    if "confidence" in only:
        check_confidence(index)
    if "speed" in only:
        measure_speed(common.all_words(sets), index)


if __name__ == "__main__":
    main()
