"""Fine-tuning: Algorithm 2 of Li et al. (2021)."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np

from rarevec.inference.settings import InferenceSettings
from rarevec.vectors.arrays import Floats, unit
from rarevec.vectors.table import Vectors


class Move(NamedTuple):
    """One use of equation 4. Epochs count from 1; words are positions in the order of relevance."""

    epoch: int
    toward: int
    away_from: int


@dataclass(frozen=True, eq=False)
class FineTuning:
    """Every step from the coarse vector to the fine one. State 0 is coarse; move k gives k + 1."""

    words: tuple[str, ...]
    targets: Floats = field(repr=False)
    """The vectors of `words`."""
    step: float
    moves: tuple[Move, ...] = field(repr=False)
    converged: bool
    """A whole epoch needed no move, so further epochs would change nothing."""

    def path(self) -> Floats:
        """The vector in each state: one row more than there are moves."""
        shifts = [_shift(self.targets, move, self.step) for move in self.moves]
        return np.cumsum([self.targets.mean(axis=0), *shifts], axis=0, dtype=np.float32)

    def cosines(self) -> Floats:
        """The cosine to each related word (columns) in each state (rows)."""
        return self._cosines

    def violations(self, state: int) -> list[tuple[int, int]]:
        """The pairs i < j whose cosines are in the wrong order in `state` (equation 3)."""
        cosines = self.cosines()[state]
        return [(i, j) for i, j in np.argwhere(np.triu(cosines[:, None] < cosines)).tolist()]

    @cached_property
    def _cosines(self) -> Floats:
        """Kept, because a replay asks about one state after another."""
        cosines: Floats = unit(self.path()) @ unit(self.targets).T
        cosines.flags.writeable = False
        return cosines


def tune_related(
    candidates: Iterable[str], base: Vectors, settings: InferenceSettings
) -> FineTuning | None:
    """Fine-tune on the first n of `candidates`, which are words of `base`, most relevant first."""
    ranked: dict[int | None, str] = {}  # By row, so that "Otter" and "otter" count once.
    for each in candidates:
        ranked.setdefault(base.find(each), each)
    if not (words := tuple(ranked.values())[: settings.related_words]):
        return None
    targets = np.array([base[each] for each in words])
    return fine_tune(words, targets, settings.epochs, settings.step)


def fine_tune(words: tuple[str, ...], targets: Floats, epochs: int, step: float) -> FineTuning:
    """Move the mean of `targets` until it is closer to each than to all that come after it."""
    vector, directions = targets.mean(axis=0), unit(targets)
    cosines = directions @ unit(vector)
    moves: list[Move] = []
    for epoch in range(1, epochs + 1):
        earlier_moves = len(moves)
        for i in range(len(words) - 1):
            rel_i = cosines[i]  # As in the listing, this is not refreshed after a move.
            for j in range(i + 1, len(words)):
                if rel_i < cosines[j]:
                    moves.append(Move(epoch, i, j))
                    vector = vector + _shift(targets, moves[-1], step)
                    cosines = directions @ unit(vector)
        if len(moves) == earlier_moves:
            return FineTuning(words, targets, step, tuple(moves), converged=True)
    return FineTuning(words, targets, step, tuple(moves), converged=False)


def _shift(targets: Floats, move: Move, step: float) -> Floats:
    shift: Floats = (targets[move.toward] - targets[move.away_from]) * np.float32(step)
    return shift
