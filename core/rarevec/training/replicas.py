"""A thread's own copies of the busiest output rows.

Every Huffman path starts at the root, so threads that share the first rows spend most of their time
passing them from core to core. Each thread instead learns in a copy, and merges one row now and
then: the busier the row, the more often.
"""

from typing import NamedTuple, Self

from rarevec.training.layout import Rows, zero_rows
from rarevec.training.simd import load, multiply_add, prefetch, store, strip_count
from rarevec.vectors.compiled import inlined

_LEVELS = 8
"""The copies are those of the first 2 ** `_LEVELS` - 1 rows: the top of a balanced tree."""
_POSITIONS_PER_MERGE = 4


class Replicas(NamedTuple):
    rows: Rows
    merged: Rows
    """The rows as they were when they were last merged."""
    share: float
    """All threads learn the same lesson for these rows, so their changes are averaged."""

    @classmethod
    def create(cls, outputs: Rows, threads: int) -> Self:
        count = min(2**_LEVELS - 1, len(outputs)) if threads > 1 else 0
        rows, merged = zero_rows(count, outputs.dtype), zero_rows(count, outputs.dtype)
        rows[:] = merged[:] = outputs[:count].copy()
        return cls(rows, merged, 1 / threads)


@inlined
def home_of(row: int, outputs: Rows, copies: Rows) -> Rows:
    """The matrix in which this thread reads and writes `row`."""
    if row < len(copies):
        return copies
    return outputs


@inlined
def merge_when_due(position: int, outputs: Rows, replicas: Replicas) -> None:
    row, phase = _row_of_turn(position // _POSITIONS_PER_MERGE), position % _POSITIONS_PER_MERGE
    if row < len(replicas.rows) and phase == 0:
        prefetch(outputs, row)
    elif row < len(replicas.rows) and phase == 1:
        merge(row, outputs, replicas)


@inlined
def merge(row: int, outputs: Rows, replicas: Replicas) -> None:
    for strip in range(strip_count(outputs)):
        change = load(replicas.rows, row, strip) - load(replicas.merged, row, strip)
        value = multiply_add(replicas.share, change, load(outputs, row, strip))
        store(outputs, row, strip, value)
        store(replicas.rows, row, strip, value)
        store(replicas.merged, row, strip, value)


@inlined
def _row_of_turn(turn: int) -> int:
    """The levels take turns, and so do the rows of a level."""
    before_level = (1 << turn % _LEVELS) - 1
    return before_level + (turn // _LEVELS & before_level)
