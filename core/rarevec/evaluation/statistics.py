"""Correlations × 100, and how far they can be trusted. `None` means that the data cannot tell."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple, TypeAlias

import numpy as np

from rarevec.monitor import Monitor
from rarevec.vectors.arrays import Doubles, Longs

Values: TypeAlias = Sequence[float] | Doubles

SIGNIFICANCE = 0.05
FEWEST_TO_RESAMPLE = 10
"""With fewer items, a bootstrap interval is far narrower than the truth."""

_FEWEST_TO_CORRELATE = 3
_RESAMPLES = 2000
_VALUES_PER_BATCH = 1 << 18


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
