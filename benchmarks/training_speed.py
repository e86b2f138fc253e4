"""RareVec's trainer against gensim's and fastText's, side by side. Run it on an idle Linux machine.

fastText joins in if its `fasttext` package is installed.
"""

import json
import os
import shutil
import statistics
import subprocess
import sys
import time
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

import rarevec
from benchmarks import common
from benchmarks.contenders import Run
from rarevec.warm_up import FOR_VECTOR_FILES

OBJECTIVES = ("softmax", "negative")


class Result(NamedTuple):
    training: float
    whole: float
    megabytes: float
    men: float


class Race:
    def __init__(self, data: common.Data, folder: Path, rounds: int) -> None:
        self.data, self.folder, self.rounds = data, folder, rounds
        (self._men,) = data.pairs("MEN")
        self.text = self.sample(6_000_000)
        self._tiny = common.write_lines(data.lines(20_000), folder / "tiny.txt")
        FOR_VECTOR_FILES.use(rarevec.Monitor())  # The tiny text is too small to need the writer.

    def sample(self, tokens: int) -> Path:
        lines = self.data.lines(tokens, "enwiki-articles", "enwiki-leads")
        return common.write_lines(lines, self.folder / f"{tokens}.txt")

    def entry(self, contender: str, objective: str, **changes: int | str) -> Run:
        run = Run(contender, objective, str(self.text), str(self.folder / "vectors.txt"))
        return run._replace(**changes)

    def medians(self, runs: list[Run], rounds: int | None = None) -> list[Result]:
        """Take turns, so that a slow minute of the machine falls on all alike."""
        for run in runs:
            if run.contender == "RareVec":  # Compiling happens once in a lifetime, and is left out.
                self._measure(run._replace(text=str(self._tiny)))
        results = [[self._measure(run) for run in runs] for _ in range(rounds or self.rounds)]
        by_run = zip(*results, strict=True)
        return [Result(*map(statistics.median, zip(*each, strict=True))) for each in by_run]

    def _measure(self, run: Run) -> Result:
        shutil.rmtree(os.environ["RAREVEC_CACHE"], ignore_errors=True)
        command = [sys.executable, "-m", "benchmarks.contenders", json.dumps(run)]
        start = time.perf_counter()
        training, megabytes = json.loads(subprocess.check_output(command))
        whole = time.perf_counter() - start
        score = rarevec.evaluate(self._men, rarevec.read_vectors(run.out))
        return Result(training, whole, megabytes, score.spearman_covered or 0.0)


def against_peers(race: Race, title: str, peers: list[str], rounds: int, **changes: int) -> None:
    columns = ("Training, s", "Whole, s", "Peak MB", "MEN", "RareVec trains", "RareVec, whole")
    common.print_header(title, "Objective", "Trainer", *columns)
    for objective in OBJECTIVES:
        runs = [race.entry(name, objective, **changes) for name in ("RareVec", *peers)]
        results = race.medians(runs, rounds)
        for run, result in zip(runs, results, strict=True):
            ratios = (
                f"{theirs / ours:.1f}×"
                for theirs, ours in zip(result[:2], results[0], strict=False)
            )
            common.print_row(
                objective, run.contender, *result[:2], round(result.megabytes), result.men, *ratios
            )


def cost_of_mixed_input(race: Race) -> None:
    common.print_header("Mixed PPMI", "Objective", "One-hot, s", "Mixed PPMI, s", "Ratio")
    for objective in OBJECTIVES:
        runs = [race.entry("RareVec", objective, init=init) for init in ("one-hot", "mixed")]
        one_hot, mixed = (result.training for result in race.medians(runs, race.rounds + 2))
        common.print_row(objective, f"{one_hot:.2f}", f"{mixed:.2f}", f"{mixed / one_hot:.2f}")


def growth(race: Race) -> None:
    columns = (
        "Tokens",
        "Training, ns a token",
        "Whole, ns a token",
        "Peak MB",
        "Growth of training",
    )
    common.print_header("Growth with mixed PPMI", "Objective", *columns)
    texts = {tokens: str(race.sample(tokens)) for tokens in (5_000_000, 15_000_000, 50_000_000)}
    for objective in OBJECTIVES:
        runs = [
            race.entry("RareVec", objective, init="mixed", text=text) for text in texts.values()
        ]
        first = None
        for tokens, result in zip(texts, race.medians(runs, 1), strict=True):
            training, whole = (round(1e9 * seconds / tokens) for seconds in result[:2])
            first = first or training
            change = f"{training / first - 1:+.0%}"
            common.print_row(
                objective, f"{tokens:,}", training, whole, round(result.megabytes), change
            )


def main() -> None:
    parts = {
        "main": lambda: against_peers(race, "100 dimensions, two threads", ["gensim"], race.rounds),
        "mixed": lambda: cost_of_mixed_input(race),
        "wide": lambda: against_peers(race, "300 dimensions", ["gensim"], 1, dim=300),
        "single": lambda: against_peers(race, "One thread", ["gensim"], 1, threads=1),
        "growth": lambda: growth(race),
    }
    if find_spec("fasttext"):
        parts["fasttext"] = lambda: against_peers(race, "fastText's trainer", ["fastText"], 1)
    parser = common.parser(__doc__)
    parser.add_argument("--only", nargs="+", choices=parts, default=parts)
    parser.add_argument("--rounds", type=int, default=3, help="runs of which to take the median")
    arguments = parser.parse_args()
    with common.scratch_folder() as folder:
        race = Race(arguments.data, folder, arguments.rounds)
        for name in arguments.only:
            parts[name]()


if __name__ == "__main__":
    main()
