"""How well cosines follow human ratings, and the share of pairs that were missed."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple, TypeAlias

import numpy as np

from rarevec.errors import SettingError
from rarevec.evaluation.pairs import Pair, PairSet
from rarevec.evaluation.statistics import pearson, ranks, spearman
from rarevec.inference.inferrer import Inferrer
from rarevec.inference.result import overlay
from rarevec.monitor import Monitor
from rarevec.vectors.arrays import Floats
from rarevec.vectors.overlay import Overlay
from rarevec.vectors.table import Vectors

Cosines: TypeAlias = tuple[float | None, ...]
"""One for each pair, `None` where it was missed."""

_DECIMALS = 12
"""Cosines that differ by less are tied: rounding errors must not put them in an order."""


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
    monitor = monitor or Monitor()
    failures: tuple[str, ...] = ()
    if isinstance(model, Inferrer):
        inferences = model.infer_all(pair_set.words, monitor=monitor)
        failures = tuple(dict.fromkeys(failure for each in inferences for failure in each.failures))
        model = overlay(model.base, inferences)
    for failure in failures:
        monitor.warn(failure)
    return score_of(pair_set, cosines_of(pair_set, model), failures)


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
