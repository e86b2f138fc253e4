"""Table 1 of Sergienya and Schütze (2015), and what their input does to frequent words."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from statistics import mean, stdev

from rarevec.errors import counted
from rarevec.evaluation import published
from rarevec.evaluation.scores import Cosines, score_of
from rarevec.evaluation.statistics import t_test
from rarevec.evaluation.tables import Figure, ResultTable, Row, mark_of
from rarevec.experiments.cells import FREQUENT, Cell, Measured, TrainingCell
from rarevec.experiments.design import Design
from rarevec.experiments.materials import Text
from rarevec.monitor import Monitor
from rarevec.text.language import get_language
from rarevec.training.settings import Init, Scaling, TrainingSettings, Weighting

_RUNS = 5
_ONE_HOT = "one-hot"
_INPUTS = {
    _ONE_HOT: (Init.ONE_HOT, Weighting.PPMI),
    "mixed, BINARY": (Init.MIXED, Weighting.BINARY),
    "separate, BINARY": (Init.SEPARATE, Weighting.BINARY),
    "mixed, PPMI": (Init.MIXED, Weighting.PPMI),
    "separate, PPMI": (Init.SEPARATE, Weighting.PPMI),
}


class Grid:
    """θ × inputs × runs. In one run at one θ, all the inputs see the same downsampled text."""

    def __init__(self, design: Design, monitor: Monitor) -> None:
        self._design = design
        # The paper's preprocessing keeps lower-case sentences, which many scripts do not have.
        self._as_in_paper = get_language(design.options.language).code == "en"
        self._text = Text.of(design, monitor, as_in_paper=self._as_in_paper)
        self._seeds = range(1, (design.runs or _RUNS) + 1)
        # One whole run after another, so that an interrupted grid is a finished smaller one.
        self.cells = [
            self._cell(name, theta, seed)
            for seed in self._seeds
            for theta in design.swept
            for name in _INPUTS
        ]

    def tables(self, results: Mapping[Cell, Measured], monitor: Monitor) -> list[ResultTable]:
        size = f"{counted(len(self._seeds), 'run')} on {self._text.tokens:,} tokens"
        note = (
            f"Spearman × 100 on covered pairs: the mean and standard deviation of {size}. "
            "* is higher and † lower than one-hot, by a two-sample t-test at p < 0.05."
        )
        rare, frequent = [], []
        for theta in monitor.track(self._design.swept, "Scoring"):
            rare += self._rows(theta, lambda cell: results[cell].cosines) + self._published(theta)
            frequent += self._rows(theta, lambda cell: results[cell].frequent)
        sizes = self._sizes(measured.cosines for measured in results.values())
        table = ResultTable(
            title="Rare words, each cut down to θ occurrences",
            label_headings=("Input",),
            x_heading="θ",
            figure_headings=tuple(each.name for each in self._design.pair_sets),
            rows=tuple(rare),
            note=f"{note} {sizes}",
            origin=published.SERGIENYA_NOTE,
        )
        how = (
            "The occurrences that are cut from a word are trained as another word, which has "
            f"one-hot input. These pairs are of such words with over {FREQUENT} occurrences."
        )
        sizes = self._sizes(measured.frequent for measured in results.values())
        title = "Frequent words, in the same runs"
        return [
            table,
            replace(table, title=title, rows=tuple(frequent), note=f"{how} {note} {sizes}"),
        ]

    def _sizes(self, runs: Iterable[list[Cosines]]) -> str:
        """A small corpus may leave few pairs of a set, and a reader should know how few."""
        by_set = zip(self._design.pair_sets, zip(*runs, strict=True), strict=True)
        sizes = (
            f"{min(len(run) - run.count(None) for run in cosines):,} of {pair_set.name}"
            for pair_set, cosines in by_set
        )
        return f"The fewest pairs in a run: {', '.join(sizes)}."

    def _rows(self, theta: int, cosines: Callable[[Cell], list[Cosines]]) -> list[Row]:
        def scores(name: str) -> list[list[float]]:
            """For each set, its score in each run that gave one."""
            runs = [cosines(self._cell(name, theta, seed)) for seed in self._seeds]
            by_set = (
                [score_of(pair_set, run[at]).spearman_covered for run in runs]
                for at, pair_set in enumerate(self._design.pair_sets)
            )
            return [[score for score in each if score is not None] for each in by_set]

        by_input = {name: scores(name) for name in _INPUTS}
        one_hot = by_input[_ONE_HOT]
        return [
            Row((name,), tuple(map(_summary, by_set, one_hot)), theta)
            for name, by_set in by_input.items()
        ]

    def _published(self, theta: int) -> list[Row]:
        rows = []
        for name in _INPUTS:
            figures = tuple(published.by_sergienya(s, name, theta) for s in self._design.pair_sets)
            if any(figures):
                rows.append(Row((published.label(name),), figures, theta, published=True))
        return rows

    def _cell(self, name: str, theta: int, seed: int) -> TrainingCell:
        design, paper = self._design, TrainingSettings.paper()
        init, weighting = _INPUTS[name]
        settings = replace(
            paper,
            init=init,
            weighting=weighting,
            # One-hot rows have no scale, so grids that differ in it share those cells.
            scaling=Scaling.PAPER if name == _ONE_HOT else design.scaling or Scaling.PAPER,
            theta=theta,
            dim=paper.dim if design.dim is None else design.dim,
            epochs=paper.epochs if design.training_epochs is None else design.training_epochs,
            learning_rate=design.learning_rate,
            paper_preprocessing=self._as_in_paper,
            seed=seed,
            threads=1,
        )
        settings = replace(settings, learning_rate=settings.first_rate)
        return TrainingCell(self._text, settings, design.pair_sets)


def _summary(runs: list[float], one_hot: list[float]) -> Figure:
    if len(runs) < 2:
        return Figure(runs[0] if runs else None)
    p = None if runs is one_hot else t_test(runs, one_hot)
    mark = "" if p is None else mark_of(mean(runs) - mean(one_hot), p)
    return Figure(mean(runs), deviation=stdev(runs), p=p, mark=mark)
