"""What confidence means: the chance that a vector is right, which is the same on every base.

A vector is *right* if the word's true vector is among the nearest thousandth of the base.
"""

from bisect import bisect_right
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from rarevec.inference.result import Confidence, Inference, VectorEstimate
from rarevec.model.space import Space, row_chunks
from rarevec.monitor import Monitor
from rarevec.runtime.executor import THIS_PROCESS, map_on_threads
from rarevec.vectors.arrays import Doubles, Floats, Longs, unit

RANKED_WORDS = 100_000
"""Only so many first words of a base are compared."""
STATED_RATES = {Confidence.MEDIUM: 0.4, Confidence.HIGH: 0.75}
"""The chance from which each level begins."""

_RIGHT_SHARE, _FEWEST_NEAREST = 0.001, 10
_SAMPLE = 17_000
"""A rank is estimated among at most so many words."""
_RIDGE = 0.01
"""Only keeps the coefficients finite when right and wrong vectors can be told apart exactly."""
_PRIOR_RIDGE = 0.1
"""A coefficient is expected to differ from its prior by about 3."""
_MOST_STEPS = 50
_DECIMALS = 3
_LEVELS = tuple(Confidence)


def are_right(
    space: Space, directions: Floats, rows: Longs, monitor: Monitor, *, is_common: bool = False
) -> NDArray[np.bool_]:
    """Whether each direction is right for the word in that row of the base."""
    ranked = space.base.matrix[:RANKED_WORDS]
    vectors = unit(space.vector(directions, is_common=is_common))
    ranked = ranked[:: len(ranked) // _SAMPLE + 1]
    # The allowance keeps rounding from putting a word before itself, and makes a tie count against.
    own = np.einsum("ij,ij->i", vectors, unit(space.base.matrix[rows]))[:, None] - np.float32(1e-5)

    def count_nearer(chunk: slice) -> Longs:
        nearer: Longs = np.count_nonzero(vectors @ unit(ranked[chunk]).T > own, axis=1)
        return nearer

    ranks: Longs = np.sum(
        [*map_on_threads(count_nearer, row_chunks(ranked), THIS_PROCESS, monitor)], 0
    )
    return ranks <= max(_RIGHT_SHARE * len(ranked), _FEWEST_NEAREST)


def fit_chances(inputs: Doubles, right: NDArray[np.bool_], prior: Doubles | None = None) -> Doubles:
    """The coefficients of a ridge logistic regression, which stay near `prior` if rows are few.

    `inputs` has a row for each judged vector, and a constant column.
    """
    ridge = _RIDGE if prior is None else _PRIOR_RIDGE
    start = np.zeros(inputs.shape[1]) if prior is None else np.asarray(prior, np.float64)

    def cost(coefficients: Doubles) -> float:
        log_odds, change = inputs @ coefficients, coefficients - start
        return float(
            np.logaddexp(0, log_odds).sum() - log_odds @ right + ridge * change @ change / 2
        )

    coefficients = start.copy()
    for _ in range(_MOST_STEPS):  # Newton's method.
        found = chances(inputs, coefficients)
        curvature = inputs.T * (found * (1 - found)) @ inputs + ridge * np.eye(len(start))
        slope = inputs.T @ (right - found) - ridge * (coefficients - start)
        step, before = np.linalg.solve(curvature, slope), cost(coefficients)
        while cost(coefficients + step) > before:  # A full step overshoots from a poor prior.
            step /= 2
        coefficients += step
        if np.abs(step).max() < 1e-8:
            break
    return coefficients


def chance_inputs(expected_cosines: Doubles, *others: Doubles) -> Doubles:
    """What the log odds of being right are linear in: a constant, and these columns."""
    return np.column_stack([np.ones(len(expected_cosines)), expected_cosines, *others])


def chances(inputs: Doubles, coefficients: Doubles) -> Doubles:
    """For each row of `inputs`, the chance that its vector is right."""
    return logistic(inputs @ coefficients)


def logistic(log_odds: Doubles) -> Doubles:
    found: Doubles = (1 + np.tanh(log_odds / 2)) / 2
    return found


def level(chance: float) -> Confidence:
    return _LEVELS[bisect_right(list(STATED_RATES.values()), chance)]


def with_chance(estimate: VectorEstimate, most: float = 1.0) -> VectorEstimate:
    """With its chance as it is stated: at most `most`, rounded, and with the level of that."""
    if estimate.chance is None:
        return estimate
    chance = round(min(estimate.chance, most), _DECIMALS)
    return replace(estimate, chance=chance, confidence=level(chance))


def describe_confidence(inference: Inference) -> str:
    """Such as "high · 86%". It is rounded down, so that no medium result reads 75%."""
    if inference.chance is None:
        return inference.confidence or ""
    percent = min(max(int(round(100 * inference.chance, 6)), 1), 99)
    return f"{inference.confidence} · {percent}%"
