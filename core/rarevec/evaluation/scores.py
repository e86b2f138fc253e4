"""How well cosines follow human ratings, and how far such a figure can be trusted.

Correlations are × 100. `None` means that the data cannot tell.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, TypeAlias

import numpy as np

from rarevec.errors import SettingError
from rarevec.evaluation.pairs import Pair, PairSet
from rarevec.inference.inferrer import Inferrer
from rarevec.inference.result import Inference, overlay
from rarevec.monitor import Monitor
from rarevec.vectors.arrays import Doubles, Floats, Longs
from rarevec.vectors.table import Overlay, Vectors

Cosines: TypeAlias = tuple[float | None, ...]
"""One for each pair, `None` where it was missed."""

_DECIMALS = 12
"""Cosines that differ by less are tied: rounding errors must not put them in an order."""

Values: TypeAlias = Sequence[float] | Doubles

SIGNIFICANCE = 0.05
FEWEST_TO_RESAMPLE = 10
"""With fewer items, a bootstrap interval is far narrower than the truth."""

_FEWEST_TO_CORRELATE = 3
_RESAMPLES = 2000
_VALUES_PER_BATCH = 1 << 18


@dataclass(frozen=True)
class Score:
    """How well cosines follow ratings. Correlations are × 100, and `None` where they are undefined.

    Attributes:
        name: The name of the set of pairs.
        pairs: How many pairs it has.
        missed: The pairs with a word that has no vector.
        spearman: Over all pairs, with a cosine of 0 for a missed pair.
        spearman_covered: Over the pairs that were not missed.
        pearson: Over all pairs, like `spearman`.
        cosines: One for each pair, `None` where it was missed.
        failures: Why a source could not answer. If there are any, evidence was missing.

    Example:
        >>> nothing = rarevec.Vectors(["x"], [[1.0]])
        >>> rarevec.evaluate(rarevec.read_pairs("pairs.csv"), nothing).missed_percent
        100.0
    """

    name: str
    pairs: int
    missed: int
    spearman: float | None
    spearman_covered: float | None
    pearson: float | None
    cosines: Cosines = field(repr=False)
    failures: tuple[str, ...] = ()

    @property
    def missed_percent(self) -> float:
        """The PMP of Li et al."""
        return 100 * self.missed / self.pairs if self.pairs else 0.0


class ScoredPair(NamedTuple):
    pair: Pair
    cosine: float | None
    rank_error: float | None
    """How many places higher the cosine puts it than the rating does, among covered pairs."""


def evaluate(
    pair_set: PairSet, model: Vectors | Overlay | Inferrer, *, monitor: Monitor | None = None
) -> Score:
    """Score vectors against human ratings of pairs of words.

    Args:
        pair_set: The rated pairs.
        model: Vectors as they are, or an `Inferrer`, whose base gets the set's other words.
        monitor: Follows and cancels the inference.

    Example:
        >>> inferrer = rarevec.Inferrer(rarevec.load_starter(), "papers")
        >>> rarevec.evaluate(rarevec.read_pairs("pairs.csv"), inferrer).missed
        0
    """
    if not isinstance(model, Inferrer):
        return score_of(pair_set, cosines_of(pair_set, model))
    monitor = monitor or Monitor()
    inferences = model.infer_all(pair_set.words, monitor=monitor)
    failures = warn_of_failures(inferences, monitor)
    return score_of(pair_set, cosines_of(pair_set, overlay(model.base, inferences)), failures)


def warn_of_failures(inferences: Sequence[Inference], monitor: Monitor) -> tuple[str, ...]:
    failures = tuple(dict.fromkeys(failure for each in inferences for failure in each.failures))
    for failure in failures:
        monitor.warn(failure)
    return failures


def cosines_of(pair_set: PairSet, vectors: Vectors | Overlay | Mapping[str, Floats]) -> Cosines:
    def cosine(first: str, second: str) -> float | None:
        if first not in vectors or second not in vectors:
            return None
        x, y = vectors[first].astype(np.float64), vectors[second].astype(np.float64)
        for word, vector in ((first, x), (second, y)):
            if not np.isfinite(vector).all():
                raise SettingError(f"The vector of “{word}” has a value that is NaN or infinite.")
        return round(float(x @ y / (np.sqrt((x @ x) * (y @ y)) or 1)), _DECIMALS)

    return tuple(cosine(first, second) for first, second, _ in pair_set.pairs)


def score_of(pair_set: PairSet, cosines: Cosines, failures: tuple[str, ...] = ()) -> Score:
    ratings = [pair.rating for pair in pair_set.pairs]
    covered = [(r, c) for r, c in zip(ratings, cosines, strict=True) if c is not None]
    return Score(
        name=pair_set.name,
        pairs=len(ratings),
        missed=len(ratings) - len(covered),
        spearman=spearman(ratings, with_zeros(cosines)),
        spearman_covered=spearman(*np.reshape(covered, (-1, 2)).T),
        pearson=pearson(ratings, with_zeros(cosines)),
        cosines=cosines,
        failures=failures,
    )


def worst_first(pair_set: PairSet, cosines: Cosines) -> list[ScoredPair]:
    """From the pair on which cosine and rating disagree most. The missed pairs come last."""
    both = list(zip(pair_set.pairs, cosines, strict=True))
    covered = [(pair, cosine) for pair, cosine in both if cosine is not None]
    errors = ranks([cosine for _, cosine in covered]) - ranks([pair.rating for pair, _ in covered])
    scored = [ScoredPair(*each, float(error)) for each, error in zip(covered, errors, strict=True)]
    missed = [ScoredPair(pair, None, None) for pair, cosine in both if cosine is None]
    return sorted(scored, key=lambda each: -abs(each.rank_error or 0)) + missed


def with_zeros(cosines: Cosines) -> list[float]:
    """A missed pair counts as unrelated."""
    return [cosine or 0.0 for cosine in cosines]


class Interval(NamedTuple):
    low: float
    high: float


def pearson(first: Values, second: Values) -> float | None:
    if len(first) < _FEWEST_TO_CORRELATE or not (np.ptp(first) and np.ptp(second)):
        return None
    return 100 * float(np.corrcoef(first, second)[0, 1])


def spearman(first: Values, second: Values) -> float | None:
    """Pearson's correlation between ranks, with tied values sharing their mean rank."""
    return pearson(ranks(first), ranks(second))


def ranks(values: Values) -> Doubles:
    """From 1 for the lowest. Tied values share their mean rank."""
    _, groups, sizes = np.unique(values, return_inverse=True, return_counts=True)
    return (np.cumsum(sizes) - (sizes - 1) / 2)[groups]


def resampled_spearman(first: Values, second: Values, monitor: Monitor) -> Doubles | None:
    """Spearman's correlation in each bootstrap sample of the items.

    The samples depend only on the number of items, so the results of two methods are paired.
    """
    if len(first) < FEWEST_TO_RESAMPLE or spearman(first, second) is None:
        return None
    groups = [np.unique(values, return_inverse=True)[1] for values in (first, second)]
    batches = []
    for picks in _samples(len(first), monitor):
        x, y = (_centred_ranks(each[picks]) for each in groups)
        spread = np.sqrt(np.sum(x * x, axis=1) * np.sum(y * y, axis=1))
        # A sample in which one side never varies shows no agreement.
        batches.append(100 * np.sum(x * y, axis=1) / np.where(spread > 0, spread, 1))
    return np.concatenate(batches)


def resampled_mean(values: Values, monitor: Monitor) -> Doubles | None:
    """The mean of each bootstrap sample, paired as in `resampled_spearman`."""
    if len(values) < FEWEST_TO_RESAMPLE:
        return None
    array = np.asarray(values)
    return np.concatenate([array[picks].mean(axis=1) for picks in _samples(len(array), monitor)])


def interval(resampled: Doubles | None) -> Interval | None:
    """The middle 95% of a statistic's bootstrap values."""
    if resampled is None:
        return None
    low, high = np.quantile(resampled, [SIGNIFICANCE / 2, 1 - SIGNIFICANCE / 2])
    return Interval(float(low), float(high))


def paired_p(first: Doubles | None, second: Doubles | None) -> float | None:
    """The paired bootstrap test, two-tailed: how often the difference has the other sign."""
    if first is None or second is None:
        return None
    rarer_side = min(np.sum(first <= second), np.sum(first >= second))
    return min(1.0, 2 * (int(rarer_side) + 1) / (len(first) + 1))


def t_test(first: Values, second: Values) -> float | None:
    """The p of Sergienya and Schütze: two samples, two tails, equal variances assumed."""
    from scipy.stats import ttest_ind_from_stats

    if min(len(first), len(second)) < 2 or not (np.ptp(first) or np.ptp(second)):
        return None
    summaries = [(np.mean(runs), np.std(runs, ddof=1), len(runs)) for runs in (first, second)]
    return float(ttest_ind_from_stats(*summaries[0], *summaries[1]).pvalue)


def _samples(size: int, monitor: Monitor) -> Iterator[Longs]:
    """Batches of rows of `size` positions, drawn with replacement."""
    random, step = np.random.default_rng(size), max(1, _VALUES_PER_BATCH // size)
    for done in range(0, _RESAMPLES, step):
        monitor.check()
        yield random.integers(size, size=(min(step, _RESAMPLES - done), size))


def _centred_ranks(groups: Longs) -> Doubles:
    """`ranks` of each row, less their mean. Counting the groups is much quicker than sorting."""
    rows, size = groups.shape
    flat = groups + size * np.arange(rows)[:, None]
    sizes = np.bincount(flat.ravel(), minlength=rows * size).reshape(rows, size)
    centred: Doubles = (np.cumsum(sizes, axis=1) - (sizes + size) / 2).ravel()[flat]
    return centred
