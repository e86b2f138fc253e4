"""Does distributional input help rare words? The experiment of Sergienya and Schütze, at θ = 20.

Each word of the pair sets keeps θ random occurrences in 15M tokens; the others become another word.
"""

import random
import statistics
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

import rarevec
from benchmarks import common
from rarevec import Init, Objective, TrainingSettings

THETA, TOKENS, SEEDS = 20, 15_000_000, (1, 2, 3)
SOFTMAX = TrainingSettings(
    objective=Objective.SOFTMAX, window=10, epochs=1, sample=1e-3, min_count=2, theta=THETA
)
NEGATIVE = replace(SOFTMAX, objective=Objective.NEGATIVE)
VARIANTS = {
    "softmax, one-hot": replace(SOFTMAX, init=Init.ONE_HOT),
    "softmax, mixed PPMI": SOFTMAX,
    "negative, one-hot": replace(NEGATIVE, init=Init.ONE_HOT),
    "negative, mixed PPMI": NEGATIVE,
}


def downsampled(lines: list[list[str]], words: set[str]) -> Iterator[list[str]]:
    left = Counter(token for line in lines for token in line if token in words)
    wanted, chance = dict.fromkeys(left, THETA), random.Random(0)

    def thinned(token: str) -> str:
        is_kept = chance.randrange(left[token]) < wanted[token]
        left[token] -= 1
        wanted[token] -= is_kept
        return token if is_kept else f"{token}_elsewhere"

    for line in lines:
        yield [thinned(token) if token in words else token for token in line]


def main() -> None:
    data = common.parser(__doc__).parse_args().data
    sets = data.pairs("MEN", "WS353", "RW", "SimLex")
    words = {word.lower() for pair_set in sets for word in pair_set.words}
    with common.scratch_folder() as folder:
        text = common.write_lines(downsampled(list(data.lines(TOKENS)), words), folder / "cut.txt")
        names = [pair_set.name for pair_set in sets]
        common.print_header("Spearman × 100 on covered pairs", "Model", *names, "Mean")
        for name, settings in VARIANTS.items():
            runs = (rarevec.train(text, replace(settings, seed=seed)) for seed in SEEDS)
            by_run = [
                [rarevec.evaluate(s, run).spearman_covered or 0.0 for s in sets] for run in runs
            ]
            scores = list(map(statistics.mean, zip(*by_run, strict=True)))
            common.print_row(name, *scores, statistics.mean(scores))


if __name__ == "__main__":
    main()
