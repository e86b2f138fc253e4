"""How often an inferred word is right, beside the chance that is stated.

The index of three of the starter's corpora takes a minute to build, and is kept in RareVec's cache.
"""

from collections.abc import Sequence
from itertools import cycle, pairwise
from pathlib import Path

import numpy as np

import rarevec
from benchmarks import common, planting
from rarevec import InferenceSettings, Inferrer, Source

CORPORA = ("enwiki-leads", "medical", "english-wordnet")
_BINS = (0, 0.2, 0.4, 0.6, 0.75, 0.9, np.inf)


def check_confidence(index: Source) -> None:
    """Take words that the fit never saw out of the starter, and infer them from varied evidence."""
    starter = rarevec.load_starter()
    candidates = range(len(starter) // 4, len(starter) // 2)
    hidden = np.random.default_rng(0).choice(candidates, 2000, replace=False)
    kept = np.delete(np.arange(len(starter)), hidden)
    base = starter.subset(kept.tolist())
    inferrers = [Inferrer(base, [index], InferenceSettings(hits=hits)) for hits in (1, 3, 10)]

    judged: list[tuple[float, bool]] = []
    for row, inferrer in zip(hidden, cycle([Inferrer(base), Inferrer(base, []), *inferrers])):
        result = inferrer.infer(starter.words[row])
        if result.chance is not None:
            (rank,) = planting.ranks([result.vector], [starter.words[row]], starter)
            judged.append((result.chance, rank <= 100))
    print_calibration("Hidden words", judged)


def print_calibration(title: str, judged: Sequence[tuple[float, bool]]) -> None:
    """Each of `judged` is a stated chance, and whether the vector was right."""
    common.print_header(title, "Stated chance", "Words", "Mean chance", "Right")
    for least, most in pairwise(_BINS):
        if some := [pair for pair in judged if least <= pair[0] < most]:
            means = (f"{mean:.0%}" for mean in np.mean(some, axis=0))
            common.print_row(f"From {least:.0%}", len(some), *means)


def check_invented_names(corpora: Sequence[Path]) -> None:
    """Rename known words in text that the starter never saw, and infer them from that text."""
    starter, judged = rarevec.load_starter(), list[tuple[float, bool]]()
    for path in corpora:
        planted = planting.plant(list(common.token_lines([path])), starter)
        truths = {name: word for band in planted.hidden.values() for name, word in band.items()}
        with common.scratch_folder() as folder:
            inferrer = Inferrer(starter, common.write_lines(planted.lines, folder / "text.txt"))
            results = inferrer.infer_all(truths)
        ranks = planting.ranks([r.vector for r in results], list(truths.values()), starter)
        pairs = zip(results, ranks, strict=True)
        judged += [(r.chance, rank <= 100) for r, rank in pairs if r.chance is not None]
    print_calibration("Invented names", judged)


def main() -> None:
    parser = common.parser(__doc__)
    parser.add_argument("--invented", type=Path, nargs="+", metavar="CORPUS")
    arguments = parser.parse_args()
    if arguments.invented:
        check_invented_names(arguments.invented)
    else:
        check_confidence(rarevec.build_index(map(arguments.data.corpus, CORPORA)))


if __name__ == "__main__":
    main()
