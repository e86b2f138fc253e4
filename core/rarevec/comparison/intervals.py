"""95% intervals for each group, from a bootstrap over its documents.

A percentile bootstrap covers too seldom with ten documents, and has no width with no use. So the
bootstrap gives only a variance. That is averaged with what the documents of all the groups lead
one to expect (Smyth 2004), and is put into an interval of the shape that suits the measure.
"""

from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from scipy import special

from rarevec.vectors.arrays import Doubles, Longs

RESAMPLES = 1000
LEVEL = 0.95

_TAIL = (1 - LEVEL) / 2
_BORROWED_FREEDOM = 12
"""What the other groups' documents weigh, in documents of a group's own. Chosen for coverage."""
_DOCUMENTS_OF_A_STRATUM = 4
"""Neighbouring groups are joined until they have so many, to show how documents vary."""


class GroupBounds(NamedTuple):
    """For each group. They are NaN where it has no value."""

    values: Doubles
    lows: Doubles
    highs: Doubles


def strata(groups: Longs) -> Longs:
    """For each unit of these `groups`, which are in order: the number of its run of groups."""
    numbers, number, held = np.zeros(len(groups), np.int64), 0, 0
    for start, stop in _runs(groups):
        if held >= _DOCUMENTS_OF_A_STRATUM and len(groups) - start >= _DOCUMENTS_OF_A_STRATUM:
            number, held = number + 1, 0
        numbers[start:stop], held = number, held + stop - start
    return numbers


def rate_bounds(uses: Longs, tokens: Longs, groups: Longs) -> GroupBounds:
    """Uses for each token. The arguments are by unit, and each group has one.

    The *dispersion* is how many times as much a count varies as if uses were independent. The
    interval is Jeffreys's for a Poisson count, of the uses divided by that.
    """

    def variances(runs: Longs) -> Doubles:
        spans = (slice(*run) for run in _runs(runs))
        return np.array([_variance(uses[at], tokens[at]) * tokens[at].sum() ** 2 for at in spans])

    counts, sizes = np.bincount(groups, uses), np.bincount(groups, tokens).clip(1)
    expected = max(variances(strata(groups)).sum() / max(uses.sum(), 1), 1)
    freedom = np.minimum(np.bincount(groups) - 1, np.bincount(groups, uses > 0))
    dispersion = _moderated(variances(groups) / counts.clip(1), freedom, expected).clip(1)
    dispersion *= (_quantile(len(groups)) / special.ndtri(1 - _TAIL)) ** 2
    lows, highs = (
        special.gammaincinv(counts / dispersion + 0.5, tail) * dispersion
        for tail in (_TAIL, 1 - _TAIL)
    )
    return GroupBounds(
        counts / sizes, np.minimum(lows, counts) / sizes, np.minimum(highs / sizes, 1)
    )


def mean_bounds(values: Doubles, units: Longs, groups: Longs) -> GroupBounds:
    """Of the mean of `values`, which are by use, as `units` are. `groups` are by unit."""
    means, own, freedom = _means(values, units, groups)
    used, numbers = np.unique(units, return_inverse=True)
    spread, covariance = _components(values, numbers, strata(groups[used]))
    uses, company = _clustering(units, groups)
    variances = _moderated(own, freedom, (spread + covariance * company) / uses)
    margins = _quantile(len(used)) * np.sqrt(variances)
    return GroupBounds(means, means - margins, means + margins)


def share_bounds(values: Doubles, units: Longs, groups: Longs) -> GroupBounds:
    """As `mean_bounds`, for values of 0 or 1: Wilson's interval, with the effective uses.

    A group with one sense only shows nothing of how senses cluster, so the whole text must.
    """
    shares, own, freedom = _means(values, units, groups)
    used, numbers = np.unique(units, return_inverse=True)
    whole, covariance = _components(values, numbers, np.zeros(len(used), np.int64))
    (uses, company), spread = _clustering(units, groups), shares * (1 - shares)
    freedom = np.minimum(freedom, np.nan_to_num(np.minimum(shares, 1 - shares)) * uses)
    expected = 1 + company * covariance / max(whole, 1e-9)
    effects = _moderated(own * uses / spread.clip(1e-9), freedom, expected).clip(1, uses)
    square = _quantile(len(used)) ** 2 * effects / uses
    middles = (shares + square / 2) / (1 + square)
    margins = np.sqrt(square * (spread + square / 4)) / (1 + square)
    lows = np.where(shares > 0, (middles - margins).clip(0, shares), shares)
    return GroupBounds(shares, lows, (middles + margins).clip(shares, 1))


def _means(values: Doubles, units: Longs, groups: Longs) -> tuple[Doubles, Doubles, Doubles]:
    """For each group: its mean, the bootstrap's variance of that, and its degrees of freedom."""
    sums, uses = np.bincount(units, values, len(groups)), np.bincount(units, minlength=len(groups))
    counts = np.bincount(groups, uses)
    own = np.array([_variance(sums[slice(*at)], uses[slice(*at)]) for at in _runs(groups)])
    freedom = (counts**2 / np.bincount(groups, uses**2).clip(1) - 1).clip(0)
    return np.bincount(groups, sums) / np.where(counts > 0, counts, np.nan), own, freedom


def _clustering(units: Longs, groups: Longs) -> tuple[Doubles, Doubles]:
    """For each group: its uses or else 1, and the mean number of others in a use's unit."""
    uses = np.bincount(units, minlength=len(groups))
    counts = np.bincount(groups, uses).clip(1)
    return counts, np.bincount(groups, uses * (uses - 1)) / counts


def _components(values: Doubles, units: Longs, runs: Longs) -> tuple[float, float]:
    """The variance of a use's value, and the covariance of two in one unit, within these runs."""
    uses, totals = np.bincount(units), np.bincount(runs[units])
    errors = values - (np.bincount(runs[units], values) / totals)[runs[units]]
    spread = float(errors @ errors) / max(len(errors) - len(totals), 1)
    # A unit draws the mean of its run towards itself (Bell and McCaffrey 2002).
    squares = np.bincount(units, errors) ** 2 / (1 - uses / totals[runs]).clip(1e-3)
    covariance = (squares.sum() - spread * len(errors)) / max(uses @ (uses - 1), 1)
    return spread, float(np.clip(covariance, 0, spread))


def _variance(totals: Doubles | Longs, sizes: Longs) -> float:
    """Of the ratio of their sums, when the units are drawn again. It is 0 for one unit."""
    totals, sizes = totals[sizes > 0], sizes[sizes > 0]
    if (count := len(sizes)) < 2:
        return 0.0
    times = _resamples(count)
    return float(np.var(times @ totals / (times @ sizes))) * count / (count - 1)


@lru_cache(128)
def _resamples(count: int) -> Doubles:
    """How often each of so many units is drawn."""
    chances = np.full(count, 1 / count)
    return np.random.default_rng(0).multinomial(count, chances, RESAMPLES).astype(float)


def _moderated(own: Doubles, freedom: Doubles, expected: Doubles | float) -> Doubles:
    return (freedom * own + _BORROWED_FREEDOM * expected) / (freedom + _BORROWED_FREEDOM)


def _quantile(units: int) -> float:
    """Student's t, for a variance that rests on so many units in all the groups."""
    return float(special.stdtrit(max(units - 1, 1), 1 - _TAIL))


def _runs(numbers: Longs) -> list[tuple[int, int]]:
    return list(pairwise([0, *(np.flatnonzero(np.diff(numbers)) + 1).tolist(), len(numbers)]))
