"""Spearman's correlation between cosines and human ratings, and the share of missed pairs."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from rarevec.arrays import Doubles
from rarevec.evaluation.pairs import PairSet
from rarevec.inference.inferrer import Inferrer
from rarevec.inference.result import overlay
from rarevec.monitor import Monitor
from rarevec.vectors.table import Overlay, Vectors

_FEWEST_PAIRS = 3


@dataclass(frozen=True)
class Score:
    """Correlations are × 100, and `None` when there are too few pairs or no variation."""

    name: str
    pairs: int
    missed: int
    """The pairs with a word that has no vector."""
    spearman: float | None
    """Over all pairs, with a cosine of 0 for a missed pair."""
    spearman_covered: float | None
    cosines: tuple[float | None, ...] = field(repr=False)
    """One for each pair, `None` where it was missed."""
    failures: tuple[str, ...] = ()
    """Why a source could not answer. If there are any, evidence was missing."""

    @property
    def missed_percent(self) -> float:
        """The PMP of Li et al."""
        return 100 * self.missed / self.pairs if self.pairs else 0.0


def evaluate(
    pair_set: PairSet, model: Vectors | Overlay | Inferrer, *, monitor: Monitor | None = None
) -> Score:
    """Score vectors as they are, or an `Inferrer`'s base with the set's other words inferred."""
    monitor = monitor or Monitor()
    failures: tuple[str, ...] = ()
    if isinstance(model, Inferrer):
        inferences = model.infer_all(pair_set.words, monitor=monitor)
        failures = tuple(dict.fromkeys(failure for each in inferences for failure in each.failures))
        model = overlay(model.base, inferences)
    for failure in failures:
        monitor.warn(f"A source failed. {failure}")
    cosines = tuple(
        model.similarity(first, second) if first in model and second in model else None
        for first, second, _ in pair_set.pairs
    )
    ratings = [pair.rating for pair in pair_set.pairs]
    covered = [(r, c) for r, c in zip(ratings, cosines, strict=True) if c is not None]
    return Score(
        name=pair_set.name,
        pairs=len(ratings),
        missed=len(ratings) - len(covered),
        spearman=spearman(ratings, [cosine or 0.0 for cosine in cosines]),
        spearman_covered=spearman(*np.reshape(covered, (-1, 2)).T),
        cosines=cosines,
        failures=failures,
    )


def spearman(first: Sequence[float], second: Sequence[float]) -> float | None:
    """Pearson's correlation × 100 between ranks, with tied values sharing their mean rank."""
    if len(first) < _FEWEST_PAIRS or len(set(first)) == 1 or len(set(second)) == 1:
        return None
    return 100 * float(np.corrcoef(_ranks(first), _ranks(second))[0, 1])


def _ranks(values: Sequence[float]) -> Doubles:
    _, groups, sizes = np.unique(values, return_inverse=True, return_counts=True)
    return (np.cumsum(sizes) - (sizes - 1) / 2)[groups]
