"""The everyday training settings against their nearest alternatives, on the tuning thirds."""

import statistics
from dataclasses import replace

import rarevec
from benchmarks import common
from rarevec import Init, Objective, TrainingSettings

SIZES = (500_000, 5_000_000)


def alternatives(tokens: int) -> dict[str, TrainingSettings]:
    default = TrainingSettings()
    epochs = default.epochs_for(tokens)
    return {
        f"default ({epochs} epochs)": default,
        "half the epochs": replace(default, epochs=epochs // 2),
        "twice the epochs": replace(default, epochs=epochs * 2),
        "one-hot": replace(default, init=Init.ONE_HOT),
        "hierarchical softmax": replace(default, objective=Objective.SOFTMAX),
        "sample 1e-3": replace(default, sample=1e-3),
        "window 5": replace(default, window=5),
    }


def main() -> None:
    data = common.parser(__doc__).parse_args().data
    sets = list(map(common.tuning_third, data.pairs("MEN", "WS353", "RW", "SimLex")))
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
