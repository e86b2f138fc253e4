"""Several methods on the same pairs: scores with intervals, and which differences are real."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import combinations
from typing import Self

from rarevec.evaluation import published
from rarevec.evaluation.pairs import PairSet
from rarevec.evaluation.scores import Score, evaluate, with_zeros
from rarevec.evaluation.statistics import interval, paired_p, resampled_spearman
from rarevec.evaluation.tables import Figure, ResultTable, Row, distinct_names, mark_of
from rarevec.inference.inferrer import Inferrer
from rarevec.inference.settings import InferenceSettings, Method
from rarevec.monitor import Monitor
from rarevec.vectors.arrays import Doubles
from rarevec.vectors.table import Vectors

BASE_ALONE = "base alone"

_SCORES_NOTE = (
    "Correlations with the ratings: 100 is perfect, and 0 is none. In brackets is a 95% bootstrap "
    "interval. A pair is missed if a word has no vector: it counts as a cosine of 0, and “Covered” "
    "is Spearman without such pairs."
)
_DIFFERENCES_NOTE = (
    "Each with a 95% interval and the p of a paired bootstrap test. * marks p < 0.05, which one "
    "in twenty differences reaches by chance. A dash means too few cases to tell."
)


@dataclass(frozen=True, eq=False)
class Sampled:
    """One method's figure on one test, and what it became in each bootstrap sample."""

    test: str
    method: str
    value: float | None
    resampled: Doubles | None = field(repr=False)

    def figure(self, decimals: int = 1) -> Figure:
        return Figure(self.value, decimals, interval(self.resampled))

    def minus(self, other: "Sampled", decimals: int = 1) -> Figure:
        """The difference, with its own interval and its paired test."""
        if self.value is None or other.value is None:
            return Figure(None)
        gap, p = self.value - other.value, paired_p(self.resampled, other.resampled)
        if self.resampled is None or other.resampled is None:
            return Figure(gap, decimals)
        spread = interval(self.resampled - other.resampled)
        return Figure(gap, decimals, spread, p=p, mark=mark_of(gap, p))


@dataclass(frozen=True, eq=False)
class Result(Sampled):
    """Its figure is Spearman's correlation over all pairs."""

    pair_set: PairSet = field(repr=False)
    score: Score

    @classmethod
    def of(cls, pair_set: PairSet, method: str, score: Score, monitor: Monitor) -> Self:
        ratings = [pair.rating for pair in pair_set.pairs]
        resampled = resampled_spearman(ratings, with_zeros(score.cosines), monitor)
        return cls(pair_set.name, method, score.spearman, resampled, pair_set, score)

    @property
    def failures(self) -> tuple[str, ...]:
        return self.score.failures


def method_name(settings: InferenceSettings) -> str:
    return f"{settings.method}, refining" if settings.refine else str(settings.method)


def by_method(inferrer: Inferrer, methods: Iterable[Method]) -> dict[str, Inferrer]:
    """`inferrer` with each of the methods in turn, by name."""
    varied = (replace(inferrer.settings, method=method) for method in methods)
    return {method_name(settings): inferrer.varied(settings=settings) for settings in varied}


def named_apart(pair_sets: Sequence[PairSet]) -> tuple[PairSet, ...]:
    names = distinct_names(each.name for each in pair_sets)
    return tuple(replace(each, name=name) for each, name in zip(pair_sets, names, strict=True))


def compare(
    pair_sets: Sequence[PairSet], models: Sequence[tuple[str, Vectors | Inferrer]], monitor: Monitor
) -> Iterator[Result]:
    """Score each named model on each set."""
    names = distinct_names(name for name, _ in models)
    for pair_set in named_apart(pair_sets):
        for name, (_, model) in zip(names, models, strict=True):
            yield Result.of(pair_set, name, evaluate(pair_set, model, monitor=monitor), monitor)


def score_table(results: Sequence[Result]) -> ResultTable:
    rows = []
    for name, pair_set in {result.test: result.pair_set for result in results}.items():
        size = Figure(len(pair_set.pairs), 0)
        for result in (each for each in results if each.test == name):
            score = result.score
            missed, others = (
                Figure(score.missed_percent, 2),
                (score.spearman_covered, score.pearson),
            )
            figures = (size, missed, result.figure(), *map(Figure, others))
            rows.append(Row((name, result.method), figures))
        for method, printed in published.by_li(pair_set).items():
            copied = (None, Figure(printed.missed_percent, 2), Figure(printed.value), None, None)
            rows.append(Row((name, published.label(method)), copied, published=True))
    return ResultTable(
        title="Agreement with human ratings",
        label_headings=("Set", "Method"),
        figure_headings=("Pairs", "Missed %", "Spearman", "Covered", "Pearson"),
        rows=tuple(rows),
        note=_SCORES_NOTE,
        origin=published.LI_NOTE,
    )


def difference_table(results: Sequence[Sampled], measure: str, decimals: int = 1) -> ResultTable:
    """Every two methods on the same test, the higher one first."""
    rows = []
    for ranking in _rankings(results).values():
        for higher, lower in combinations(ranking, 2):
            gap = higher.minus(lower, decimals)
            figures = (replace(gap, p=None), Figure(gap.p, 3))
            rows.append(Row((higher.test, higher.method, lower.method), figures))
    return ResultTable(
        title=f"Differences in {measure}",
        label_headings=("Set", "Higher", "Lower"),
        figure_headings=("Difference", "p"),
        rows=tuple(rows),
        note=_DIFFERENCES_NOTE,
    )


def verdicts(results: Sequence[Sampled]) -> list[str]:
    """For each test that two methods took, a sentence on whether the highest is really better."""
    said = {}
    for test, (best, *others) in _rankings(results).items():
        gaps = {other.method: best.minus(other) for other in others}
        if any(gap.p is None for gap in gaps.values()):
            said[test] = "there are too few cases to tell the methods apart."
        elif close := [f"“{method}”" for method, gap in gaps.items() if not gap.mark]:
            rivals = " and ".join(close)
            said[test] = f"“{best.method}” is highest, but its lead over {rivals} may be chance."
        elif gaps:
            said[test] = f"“{best.method}” is best, and its lead is significant (p < 0.05)."
    return [f"On {test}, {verdict}" for test, verdict in said.items()]


def _rankings(results: Sequence[Sampled]) -> dict[str, list[Sampled]]:
    """The results that have a figure, by test, the highest first."""
    by_test: dict[str, list[Sampled]] = {}
    for result in results:
        if result.value is not None:
            by_test.setdefault(result.test, []).append(result)
    return {test: sorted(each, key=lambda r: -(r.value or 0)) for test, each in by_test.items()}
