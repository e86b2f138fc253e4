"""The words around some uses: counted in a window, weighed by PPMI, and turned into vectors."""

from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np

from rarevec.contexts.packing import REPEAT
from rarevec.contexts.postings import NO_USES, Postings, Uses
from rarevec.vectors.arrays import Floats, Ids, Longs

NOISE_EXPONENT = 0.75
"""Of a context's frequency in PPMI (Levy, Goldberg and Dagan 2015)."""
_ADJACENT = (1, 0.4)
"""The weights of the nearest word on one side, and of the next."""
_HALF_DISTANCE = 8
"""In the wide window, a word so far away weighs half."""


class SparseRows(NamedTuple):
    """The arrays of a matrix in compressed sparse rows, as scipy takes them."""

    data: Floats
    indices: Ids
    indptr: Longs

    def ppmi(self, noise: Floats, count_exponent: float) -> Self:
        """Each count's PPMI, times the count to this power. `noise` has each column's chance."""
        sums = np.append(0, self.data.cumsum(dtype=float))[self.indptr]
        totals = np.diff(sums).astype(np.float32).repeat(np.diff(self.indptr))
        information = np.log(self.data / (totals * noise[self.indices]))
        return self._replace(data=np.maximum(information, 0) * self.data**count_exponent)

    def times(self, table: Floats, rows: Ids | None = None) -> Floats:
        """`rows` gives each column's row of `table`, or -1 for none. By default it is the same."""
        from rarevec.contexts.kernels import multiply

        indices = self.indices if rows is None else rows[self.indices]
        return multiply(self.data, indices, self.indptr, table)

    def largest(self, count: int) -> Ids:
        """The columns of each row's largest entries, filled up with -1."""
        from rarevec.contexts.kernels import largest_columns

        return largest_columns(*self, count)


class Window(NamedTuple):
    """Which words around a use count, and how much."""

    weights: Floats
    """By side and distance."""
    across_lines: float
    """The factor on a word beyond a line end."""
    columns: Ids
    """For each id, its column, or -1 if it is no context."""
    families: Ids
    """A number for each id. A word is no context of one with the same number."""


def wide_weights(reach: int) -> Floats:
    return np.tile(1 / (1 + np.arange(1, reach + 1) / _HALF_DISTANCE), (2, 1)).astype(np.float32)


LEFT_WEIGHTS = np.array([_ADJACENT, (0, 0)], np.float32)
RIGHT_WEIGHTS = LEFT_WEIGHTS[::-1].copy()


class Surroundings(NamedTuple):
    """The uses of several words, one word after another."""

    ids: Ids
    """By use, side and distance. Line ends and repeated text are -1."""
    starts: Longs
    """Where each word's uses begin, and where the last one's end."""
    tokens: Longs
    """Each word's id, or -1 for a phrase."""

    @classmethod
    def of(
        cls, postings: Postings, words: Sequence[Uses], reach: int, *, with_repeats: bool = False
    ) -> Self:
        from rarevec.contexts.kernels import ids_around

        sizes = [len(uses.places) for uses in words]
        firsts = np.concatenate([NO_USES.places, *(uses.places for uses in words)])
        lasts = firsts + np.array([len(uses.tokens) - 1 for uses in words], np.int64).repeat(sizes)
        forbidden = 0 if with_repeats else REPEAT
        return cls(
            ids_around(postings.packed, postings.in_capitals, firsts, lasts, reach, forbidden),
            np.cumsum([0, *sizes]),
            np.array([uses.tokens[0] if len(uses.tokens) == 1 else -1 for uses in words], int),
        )

    def by_use(self) -> Self:
        """With each use as a word of its own, so that it gets a row, and so a vector."""
        tokens = self.tokens.repeat(np.diff(self.starts))
        return self._replace(starts=np.arange(len(self.ids) + 1), tokens=tokens)

    def contexts(self, window: Window) -> SparseRows:
        """A row for each word, with the summed weights of its contexts."""
        from rarevec.contexts.kernels import add_up

        own = np.where(self.tokens >= 0, window.families[self.tokens], -1).astype(np.int32)
        width = int(window.columns.max(initial=0)) + 1
        return SparseRows(*add_up(self.ids, self.starts, own, *window, width))
