"""Comparing methods, on rated pairs and on hidden words, and the report of which is really better.

Hiding needs no ratings: words are taken out of the base, inferred, and compared with the truth.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import combinations
from typing import Self

import numpy as np

from rarevec.errors import SettingError, counted, require_at_least
from rarevec.evaluation import published
from rarevec.evaluation.pairs import PairSet
from rarevec.evaluation.scores import (
    Cosines,
    Score,
    evaluate,
    interval,
    paired_p,
    resampled_mean,
    resampled_spearman,
    warn_of_failures,
    with_zeros,
)
from rarevec.evaluation.tables import Figure, ResultTable, Row, distinct_names, mark_of
from rarevec.inference.inferrer import Inferrer, infer_tracked
from rarevec.inference.settings import InferenceSettings, Method
from rarevec.model.model import Model, as_model
from rarevec.model.space import COMMON_WORDS
from rarevec.monitor import Monitor
from rarevec.text.words import fold, underscored
from rarevec.vectors.arrays import Doubles, Floats, Longs, lengths, unit
from rarevec.vectors.table import Vectors, plain_words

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

HIDDEN_WORDS = "hidden words"

_NEAR = 10
_HIDDEN_NOTE = (
    "Cosine is the mean between inferred and true vectors, with a 95% bootstrap interval. Rank is "
    "the true word's place among all the base's words by that cosine. A missed word counts as 0, "
    "and last. Base words have more evidence than rare ones, so expect less on those."
)
_STORED_FIT_NOTE = (
    "The base's stored fit was not made again. It was fitted to other words, but the hidden "
    "ones were in the base at the time."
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
            missed = Figure(score.missed_percent, 2)
            others = Figure(score.spearman_covered), Figure(score.pearson)
            figures = (size, missed, result.figure(), *others)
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


@dataclass(frozen=True, eq=False)
class HiddenResult(Sampled):
    """Its figure is the mean cosine to the true vectors."""

    words: tuple[str, ...] = field(repr=False)
    cosines: tuple[float | None, ...] = field(repr=False)
    ranks: Longs = field(repr=False)
    kept_fit: bool
    failures: tuple[str, ...]

    @property
    def missed(self) -> int:
        return self.cosines.count(None)

    @property
    def median_rank(self) -> float:
        return float(np.median(self.ranks))

    @property
    def near_percent(self) -> float:
        """How often the true word is among the ten nearest."""
        found = np.array([cosine is not None for cosine in self.cosines])
        return 100 * float(np.mean(found & (self.ranks <= _NEAR)))


def hide_and_infer(
    inferrers: Mapping[str, Inferrer], count: int, monitor: Monitor
) -> Iterator[HiddenResult]:
    """Hide up to `count` words from named inferrers that share a base. Each gets the same words."""
    require_at_least(1, hide=count)
    base = next(iter(inferrers.values())).base
    monitor.report("Hiding words")
    rows = _choose(base, count)
    words = tuple(plain_words(base)[row] for row in rows)
    rest = _without(base, words)
    for name, inferrer in inferrers.items():
        blind = inferrer.varied(base=rest)
        inferences = infer_tracked(blind, words, f"Inferring hidden words ({name})", monitor)
        failures = warn_of_failures(inferences, monitor)
        cosines, ranks = _locate(base, rows, [each.vector for each in inferences], monitor)
        values = [cosine or 0.0 for cosine in cosines]
        sampled = (HIDDEN_WORDS, name, float(np.mean(values)), resampled_mean(values, monitor))
        kept_fit = blind.model.fit is not None and not inferrer.settings.method.is_papers
        yield HiddenResult(*sampled, words, cosines, ranks, kept_fit, failures)


def hidden_table(results: Sequence[HiddenResult]) -> ResultTable:
    def row(result: HiddenResult) -> Row:
        missed = Figure(100 * result.missed / len(result.words))
        ranks = Figure(result.median_rank, 0), Figure(result.near_percent)
        return Row((result.method,), (missed, result.figure(3), *ranks))

    return ResultTable(
        title=f"{counted(len(results[0].words), 'word')} of the base, hidden and inferred",
        label_headings=("Method",),
        figure_headings=("Missed %", "Cosine", "Median rank", f"In the top {_NEAR}, %"),
        rows=tuple(map(row, results)),
        note=_HIDDEN_NOTE + f" {_STORED_FIT_NOTE}" * any(result.kept_fit for result in results),
    )


def _choose(base: Vectors, count: int) -> list[int]:
    """From the second quarter: sound vectors, and none that the starter's fit was made to match."""
    size = min(len(base), COMMON_WORDS)
    rows = [row for row in range(size // 4, size // 2) if plain_words(base)[row][:1].isalpha()]
    if not rows:
        raise SettingError("The base has too few words to hide any. Use a larger one.")
    # Hiding them all would also take away the neighbours that they are inferred from.
    chosen = np.random.default_rng(0).permutation(rows)[: min(count, (len(rows) + 1) // 2)]
    return sorted(chosen.tolist())


def _without(base: Vectors, words: Sequence[str]) -> Model:
    """Every spelling by which a word could be found goes with it."""
    hidden = {fold(underscored(word)) for word in words}
    plain = plain_words(base)
    kept = [row for row, word in enumerate(plain) if fold(underscored(word)) not in hidden]
    return as_model(base).subset(kept)


def _locate(
    base: Vectors, rows: Sequence[int], inferred: Sequence[Floats | None], monitor: Monitor
) -> tuple[tuple[float | None, ...], Longs]:
    """Each vector's cosine to its own row, and that row's rank. A tie counts against it."""
    sizes, ranks = lengths(base.matrix), np.full(len(rows), len(base))
    cosines: list[float | None] = [None] * len(rows)
    for at, vector in enumerate(monitor.track(inferred, "Ranking", "words")):
        if vector is not None:
            to_all = base.matrix @ unit(vector) / sizes
            cosines[at], ranks[at] = float(to_all[rows[at]]), np.sum(to_all >= to_all[rows[at]])
    return tuple(cosines), ranks


@dataclass(frozen=True)
class SetCosines:
    pair_set: PairSet
    methods: tuple[str, ...]
    cosines: tuple[Cosines, ...]
    """For each method."""

    def __post_init__(self) -> None:
        if list(map(len, self.cosines)) != [len(self.pair_set.pairs)] * (len(self.methods) or 1):
            raise ValueError("The cosines do not fit their pairs.")


@dataclass(frozen=True)
class Report:
    """All that there is to show of a comparison, as plain data that a project can hold."""

    scores: tuple[ResultTable, ...] = ()
    """On the rated pairs, and on hidden words."""
    differences: tuple[ResultTable, ...] = ()
    verdicts: tuple[str, ...] = ()
    sets: tuple[SetCosines, ...] = ()
    made_with: str = ""

    @classmethod
    def of(
        cls, scored: Sequence[Result], hidden: Sequence[HiddenResult], made_with: str = ""
    ) -> Self:
        scores = [score_table(scored)] if scored else []
        scores += [hidden_table(hidden)] if hidden else []
        differences = difference_table(scored, "Spearman"), difference_table(hidden, "cosine", 3)
        sets = []
        for name, pair_set in {result.test: result.pair_set for result in scored}.items():
            own = {result.method: result.score.cosines for result in scored if result.test == name}
            sets.append(SetCosines(pair_set, tuple(own), tuple(own.values())))
        return cls(
            scores=tuple(scores),
            differences=tuple(table for table in differences if table.rows),
            verdicts=(*verdicts(scored), *verdicts(hidden)),
            sets=tuple(sets),
            made_with=made_with,
        )
