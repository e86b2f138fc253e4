"""How often an inferred word is right, at each level of confidence.

The index of the starter's corpora takes some minutes to build, and is kept in RareVec's cache.
"""

from itertools import cycle

import numpy as np

import rarevec
from benchmarks import common, planting
from rarevec import Confidence, InferenceSettings, Inferrer, Source
from rarevec.vectors.arrays import cosine

CORPORA = ("enwiki-articles", "enwiki-leads", "medical", "english-wordnet")


def check_confidence(index: Source) -> None:
    """Take words that the fit never saw out of the starter, and infer them from varied evidence."""
    starter = rarevec.load_starter()
    candidates = range(len(starter) // 4, len(starter) // 2)
    hidden = np.random.default_rng(0).choice(candidates, 2000, replace=False)
    kept = np.delete(np.arange(len(starter)), hidden)
    base = starter.subset(kept.tolist())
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


def main() -> None:
    data = common.parser(__doc__).parse_args().data
    check_confidence(rarevec.build_index(map(data.corpus, CORPORA)))


if __name__ == "__main__":
    main()
