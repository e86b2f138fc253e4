"""The experiments of the two papers: their cells, and the tables made from the results."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import replace
from statistics import mean, stdev
from typing import NamedTuple

from rarevec.errors import counted
from rarevec.evaluation import published
from rarevec.evaluation.pairs import PairSet
from rarevec.evaluation.report import BASE_ALONE, Result, method_name
from rarevec.evaluation.scores import Cosines, score_of, t_test
from rarevec.evaluation.tables import Figure, ResultTable, Row, mark_of
from rarevec.experiments.cells import (
    FREQUENT,
    Cell,
    InferenceCell,
    Measured,
    Text,
    TrainedBase,
    TrainingCell,
    recipe_of,
)
from rarevec.experiments.design import Design, Experiment
from rarevec.inference.settings import InferenceSettings, Method
from rarevec.model.language_pack import language_pack
from rarevec.monitor import Monitor
from rarevec.project.refs import BaseRef
from rarevec.text.language import get_language
from rarevec.text.words import underscored
from rarevec.training.settings import (
    Architecture,
    Init,
    Objective,
    Scaling,
    TrainingSettings,
    Weighting,
)

_RUNS = 5
_ONE_HOT = "one-hot"
_INPUTS = {
    _ONE_HOT: (Init.ONE_HOT, Weighting.PPMI),
    "mixed, BINARY": (Init.MIXED, Weighting.BINARY),
    "separate, BINARY": (Init.SEPARATE, Weighting.BINARY),
    "mixed, PPMI": (Init.MIXED, Weighting.PPMI),
    "separate, PPMI": (Init.SEPARATE, Weighting.PPMI),
}

_DIM = 300
_CBOW = TrainingSettings(
    architecture=Architecture.CBOW,
    init=Init.ONE_HOT,
    objective=Objective.NEGATIVE,
    window=5,
    min_count=5,
    sample=1e-4,
    threads=1,
)
"""The paper names only the dimensions. These are the defaults of fastText's own program."""


class Grid:
    """Table 1 of Sergienya and Schütze (2015), and what their input does to frequent words.

    θ × inputs × runs. In one run at one θ, all the inputs see the same downsampled text.
    """

    def __init__(self, design: Design, monitor: Monitor) -> None:
        self._design = design
        # The paper's preprocessing keeps lower-case sentences, which many scripts do not have.
        self._as_in_paper = language_pack(design.options.language).suits_papers_preprocessing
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


class _Form(NamedTuple):
    title: str
    x_heading: str = ""
    reference: Method | None = None
    """The method that the others are tested against."""


_FORMS = {
    Experiment.RELATED_WORDS: _Form("The number of related words, on every third pair", "n"),
    Experiment.HITS: _Form("The number of search results, on every third pair", "m"),
    Experiment.DIMENSIONS: _Form("Coarse against fine", "Dimensions", Method.COARSE),
    Experiment.METHODS: _Form("The methods and their baselines", reference=Method.FINE),
}


class _Trial(NamedTuple):
    """One row of the table."""

    name: str
    x: int | None
    cell: InferenceCell


class Trials:
    """The experiments of Li et al. (2021): figures 2 to 4, and tables 1 and 2."""

    def __init__(self, design: Design, monitor: Monitor) -> None:
        self._design, self._recipe = design, recipe_of(design, monitor)
        self._fine = replace(self._recipe.settings, method=Method.FINE)
        self._origin = Text.of(design, monitor) if design.corpus else self._recipe.base
        # The sweeps choose settings, so, as in the paper, they see only a third of each set.
        is_tuning = design.experiment in (Experiment.RELATED_WORDS, Experiment.HITS)
        self._sets = tuple(map(tuning_third, design.pair_sets)) if is_tuning else design.pair_sets
        self._trials = list(self._plan())
        self.cells = [trial.cell for trial in self._trials]

    def _plan(self) -> Iterator[_Trial]:
        design, fine = self._design, self._fine
        base = self._base(_DIM if design.dim is None else design.dim)
        match design.experiment:
            case Experiment.RELATED_WORDS:
                for n in design.swept:
                    yield self._trial(base, replace(fine, related_words=n), n)
            case Experiment.HITS:
                for m in design.swept:
                    yield self._trial(base, replace(fine, hits=m), m)
            case Experiment.DIMENSIONS:
                for dim in design.swept:
                    yield self._trial(self._base(dim), replace(fine, method=Method.COARSE), dim)
                    yield self._trial(self._base(dim), fine, dim)
            case _:
                yield from self._baselines(base)
                for method in Method:
                    yield self._trial(base, replace(fine, method=method))
                yield self._trial(base, replace(fine, method=Method.FUSED, refine=True))

    def _trial(
        self, base: BaseRef | TrainedBase, settings: InferenceSettings, x: int | None = None
    ) -> _Trial:
        cell = InferenceCell(base, self._sets, replace(self._recipe, settings=settings))
        return _Trial(method_name(settings), x, cell)

    def _base(self, dim: int) -> BaseRef | TrainedBase:
        if isinstance(self._origin, BaseRef):
            return self._origin
        epochs, rate = self._design.training_epochs, self._design.learning_rate
        epochs = _CBOW.epochs_for(self._origin.tokens) if epochs is None else epochs
        return TrainedBase(self._origin, replace(_CBOW, dim=dim, epochs=epochs, learning_rate=rate))

    def _baselines(self, base: BaseRef | TrainedBase) -> Iterator[_Trial]:
        if isinstance(base, BaseRef):
            yield _Trial(BASE_ALONE, None, InferenceCell(base, self._sets))
            return
        yield _Trial("CBOW", None, InferenceCell(base, self._sets))
        normalise = get_language(self._design.options.language).normalise
        words = {underscored(normalise(word)) for each in self._sets for word in each.words}
        settings = replace(base.settings, architecture=Architecture.FASTTEXT)
        fasttext = TrainedBase(base.text, settings, tuple(sorted(words)))
        yield _Trial("fastText", None, InferenceCell(fasttext, self._sets))

    def tables(self, results: Mapping[Cell, Measured], monitor: Monitor) -> list[ResultTable]:
        form = _FORMS[self._design.experiment]
        scored = {
            (name, x): [
                Result.of(pair_set, name, score_of(pair_set, cosines), monitor)
                for pair_set, cosines in zip(self._sets, results[cell].cosines, strict=True)
            ]
            for name, x, cell in monitor.track(self._trials, "Scoring")
        }
        reference = form.reference and method_name(replace(self._fine, method=form.reference))
        rows = [
            Row((name,), tuple(map(_figure, own, scored[reference or name, x])), x)
            for (name, x), own in scored.items()
        ]
        printed = [] if form.x_heading else self._published()
        notes = [
            "Spearman × 100 over all pairs, with a 95% bootstrap interval and the percentage of "
            f"missed pairs. The base is {self._describe_base()}.",
            reference
            and f"* is higher and † lower than {reference}, by a paired test at p < 0.05.",
        ]
        table = ResultTable(
            title=form.title,
            label_headings=("Method",),
            x_heading=form.x_heading,
            figure_headings=tuple(each.name for each in self._sets),
            rows=(*rows, *printed),
            note=" ".join(filter(None, notes)),
            origin=published.LI_NOTE,
        )
        return [table]

    def _published(self) -> list[Row]:
        columns = list(map(published.by_li, self._sets))
        methods = dict.fromkeys(method for column in columns for method in column)
        return [
            Row((published.label(name),), tuple(c.get(name) for c in columns), published=True)
            for name in methods
        ]

    def _describe_base(self) -> str:
        if isinstance(self._origin, Text):
            return f"CBOW, trained on {self._origin.tokens:,} tokens"
        return f"the {self._origin.name}" if self._origin.is_starter else self._origin.name


def tuning_third(pair_set: PairSet) -> PairSet:
    """The only pairs on which any setting may be chosen."""
    return replace(pair_set, pairs=pair_set.pairs[::3])


def _figure(result: Result, reference: Result) -> Figure:
    gap = Figure(None) if result is reference else result.minus(reference)
    missed = result.score.missed_percent
    return replace(result.figure(), missed_percent=missed, p=gap.p, mark=gap.mark)
