"""Whether two sides use a word at different rates, given that uses come in bursts.

A test that takes uses to be independent, such as log-likelihood, finds a difference in most words
of any two corpora (Kilgarriff 2005; Lijffijt et al. 2016). Here the units are documents.
"""

from typing import NamedTuple

import numpy as np
from scipy import special

from rarevec.comparison.intervals import LEVEL
from rarevec.comparison.result import USES_FOR_NONE
from rarevec.vectors.arrays import Doubles, Longs, Mask


class RateDifferences(NamedTuple):
    """For each word."""

    log_ratios: Doubles
    """Binary logarithms of the first side's rate over the second's (Hardie 2014)."""
    lows: Doubles
    highs: Doubles
    p_values: Doubles


def compare_rates(uses: Longs, tokens: Longs, is_first: Mask) -> RateDifferences:
    """`uses` are by word and unit, and the others by unit.

    It is the score test for equal rates of negative binomial counts, so a long document does not
    outweigh the rest. Its variance is the largest of three: the model's without bursts, that of
    all the documents alike, and that of each side's own. So one burst is never a difference.
    """
    sides = is_first, ~is_first
    sizes = [tokens[side].sum() for side in sides]
    first, second = (uses[:, side].sum(axis=1) for side in sides)
    total, count = first + second, len(tokens)
    expected = total[:, None] * (tokens / sum(sizes))
    excess = (np.square(uses - expected).sum(axis=1) - total).clip(0) / np.vecdot(
        expected, expected
    )
    weights = 1 / (1 + excess[:, None] * expected)
    exposures = weights * tokens
    rates, shares = np.vecdot(weights, uses), exposures / exposures.sum(axis=1, keepdims=True)
    errors, share = weights * uses - rates[:, None] * shares, shares @ is_first
    contrasts = np.square(is_first - share[:, None])
    variances = (
        np.vecdot(contrasts, weights * shares) * rates,
        np.square(errors).sum(axis=1) * share * (1 - share) * count / (count - 1),
        np.vecdot(contrasts, np.square(errors)),
    )
    squares = np.square(errors @ is_first) / np.max(variances, axis=0).clip(1e-9)
    # As Student's t, in the form whose variance is that of the null hypothesis.
    p_values = special.betaincc(0.5, max(count - 2, 1) / 2, (squares / count).clip(0, 1))

    within = [
        _variance(uses[:, side], tokens[side]) / own_uses.clip(1)
        for side, own_uses in zip(sides, (first, second), strict=True)
    ]
    # The side with fewer uses decides the ratio's error, and by itself shows its bursts too seldom.
    pooled = (within[0] * first + within[1] * second) / total.clip(1)
    dispersions = [np.maximum(pooled, own).clip(1) for own in within]
    dispersion = (dispersions[0] * second + dispersions[1] * first) / total.clip(1)
    shapes, offset = (
        (first / dispersion + 0.5, second / dispersion + 0.5),
        np.log2(sizes[1] / sizes[0]),
    )
    lows, highs = (
        special.logit(special.betaincinv(*shapes, tail)) / np.log(2) + offset
        for tail in ((1 - LEVEL) / 2, (1 + LEVEL) / 2)
    )
    ratios = np.log2(first.clip(USES_FOR_NONE) / second.clip(USES_FOR_NONE)) + offset
    return RateDifferences(ratios, np.minimum(lows, ratios), np.maximum(highs, ratios), p_values)


def _variance(uses: Longs, tokens: Longs) -> Doubles:
    """Of each word's total on one side."""
    errors = uses - uses.sum(axis=1, keepdims=True) * (tokens / tokens.sum())
    variances: Doubles = np.square(errors).sum(axis=1) * len(tokens) / max(len(tokens) - 1, 1)
    return variances
