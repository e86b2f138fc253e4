"""Choosing the everyday settings: one change at a time from negative sampling, on tuning thirds."""

import statistics
from dataclasses import replace

import rarevec
from benchmarks import common
from rarevec import Init, Objective, TrainingSettings
from rarevec.experiments.papers import tuning_third

SIZES = (500_000, 5_000_000)


def alternatives(tokens: int) -> dict[str, TrainingSettings]:
    start = TrainingSettings(objective=Objective.NEGATIVE)
    epochs = start.epochs_for(tokens)
    return {
        f"negative sampling ({epochs} epochs)": start,
        "half the epochs": replace(start, epochs=epochs // 2),
        "twice the epochs": replace(start, epochs=epochs * 2),
        "one-hot": replace(start, init=Init.ONE_HOT),
        "hierarchical softmax": replace(start, objective=Objective.SOFTMAX),
        "sample 1e-3": replace(start, sample=1e-3),
        "window 5": replace(start, window=5),
    }


def main() -> None:
    data = common.parser(__doc__).parse_args().data
    sets = list(map(tuning_third, data.pairs("MEN", "WS353", "RW", "SimLex")))
    names = [pair_set.name for pair_set in sets]
    with common.scratch_folder() as folder:
        for tokens in SIZES:
            corpus = rarevec.read_corpus(
                common.write_lines(data.lines(tokens), folder / "text.txt")
            )
            common.print_header(f"{tokens:,} tokens", "Settings", *names, "Mean")
            for name, settings in alternatives(tokens).items():
                vectors = rarevec.train(corpus, settings)
                scores = [rarevec.evaluate(each, vectors).spearman_covered or 0.0 for each in sets]
                common.print_row(name, *scores, statistics.mean(scores))


if __name__ == "__main__":
    main()
