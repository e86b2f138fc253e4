"""Where in a row of groups a word's use changes: binary segmentation (Kovács et al. 2023).

Each boundary is tested between the 1, 2, 4… groups on each side of it, so that both a lasting
change and a short one are found. The clearest window is cut where two means fit it best, and each
half of the row is searched in turn.
"""

from collections.abc import Iterator
from functools import partial
from typing import NamedTuple, Self

import numpy as np

from rarevec.comparison.differences import GroupedUses, adjusted_for_false_discoveries, p_value
from rarevec.vectors.arrays import Floats, Longs

_MOST_UNITS = 64
"""On one side of a test. More are pooled."""
_LEAST_SQUARED_LENGTH = 0.04
"""Of a word's mean use: about that of a word with vague contexts. A few uses can suggest less."""


class UnitSums(NamedTuple):
    """A word's uses in the units that have any, in the order of their groups."""

    sums: Floats
    uses: Longs
    groups: Longs

    @classmethod
    def of(cls, vectors: Floats, units: Longs, groups: Longs) -> Self:
        """`vectors` and `units` are by use, in the order of the units. `groups` are by unit."""
        used, starts, uses = np.unique(units, return_index=True, return_counts=True)
        return cls(np.add.reduceat(vectors, starts), uses, groups[used])

    def usual_length(self) -> float:
        """Of a group's mean, from products of different units, to which chance adds nothing."""
        starts = np.unique(self.groups, return_index=True)[1]
        totals, uses = np.add.reduceat(self.sums, starts), np.add.reduceat(self.uses, starts)
        squares = np.square(totals, dtype=float).sum(), uses @ uses
        if pairs := squares[1] - self.uses @ self.uses:
            squares = squares[0] - np.square(self.sums, dtype=float).sum(), pairs
        return float(np.sqrt(max(squares[0] / squares[1], _LEAST_SQUARED_LENGTH)))

    def gain(self, window: list[int], after: int) -> float:
        """How much better than one mean two fit a run of groups, if it is cut before `after`."""
        runs = window[: window.index(after)], window[window.index(after) :]
        one, other = map(self.of_groups, runs)
        first, second = (np.sqrt(self.uses[self._span(run)]).sum() for run in runs)
        distance = np.square(one.mean - other.mean).sum() - one.noise - other.noise
        return float(distance * first * second / (first + second))

    def _span(self, groups: list[int]) -> slice:
        return slice(*self.groups.searchsorted([groups[0], groups[-1] + 1]))

    def of_groups(self, groups: list[int]) -> GroupedUses:
        """Those of a run of groups."""
        own = self._span(groups)
        count = len(self.uses[own])
        starts = np.unique(np.arange(_MOST_UNITS) * count // _MOST_UNITS)
        uses = np.add.reduceat(self.uses[own], starts).astype(np.float32)
        means = np.add.reduceat(self.sums[own], starts)
        means /= uses[:, None]
        return GroupedUses(means, np.sqrt(uses) / np.sqrt(uses).sum())


class Boundary(NamedTuple):
    p_adjusted: float
    """For all the boundaries that were tried (Simes 1986)."""
    before: int
    after: int


def find_changes(word: UnitSums, level: float, *, is_sequence: bool) -> list[Boundary]:
    """Clearest first. If the word's use is the same throughout, any has a chance below `level`.

    Groups that are no sequence are each tested only against the one before.
    """
    used = np.unique(word.groups).tolist()

    def tests(groups: list[int]) -> Iterator[tuple[float, list[int]]]:
        for cut in range(1, len(groups)):
            widest = max(cut, len(groups) - cut) if is_sequence else 1
            for width in (1 << power for power in range((widest - 1).bit_length() + 1)):
                left, right = groups[max(cut - width, 0) : cut], groups[cut : cut + width]
                yield p_value(word.of_groups(left), word.of_groups(right)), left + right

    def search(groups: list[int], tried: int = 0) -> list[Boundary]:
        if not (found := list(tests(groups))):
            return []
        tried, (chances, windows) = tried or len(found), zip(*sorted(found), strict=True)
        chance = adjusted_for_false_discoveries(np.array(chances))[0] * tried / len(found)
        if chance >= level:
            return []
        cut = groups.index(max(windows[0][1:], key=partial(word.gain, windows[0])))
        later = search(groups[:cut], tried) + search(groups[cut:], tried)
        return [Boundary(float(chance), groups[cut - 1], groups[cut]), *later]

    return sorted(search(used))
