"""How the weights, and each thread's buffers, lie in memory for the kernel.

A row is padded with zeros and cut into equal *strips*, which fit in registers; a strip is a few
*vectors* of *lanes*. The sizes are part of the array's dtype, so numba compiles one kernel for each
shape of row.
"""

import math
from functools import cache
from typing import NamedTuple, Self, TypeAlias

import numpy as np
from llvmlite import binding
from numpy.typing import NDArray

from rarevec.training.simd import load, multiply_add, prefetch, store, strip_count
from rarevec.training.tiles import TILE_WIDTH
from rarevec.vectors.arrays import Floats, Longs
from rarevec.vectors.compiled import inlined

Rows: TypeAlias = NDArray[np.void]

_CACHE_LINE = 64
_STRIP_SIZES = {16: range(7, 3, -1), 8: range(13, 3, -1)}
"""In vectors of so many lanes, best first. A strip must fit in the registers with room to spare."""

_LEVELS = 8
"""The copies are those of the first 2 ** `_LEVELS` - 1 rows: the top of a balanced tree."""
_POSITIONS_PER_MERGE = 4


@cache
def _has_wide_registers() -> bool:
    """Whether there are 32 registers of 16 lanes. Elsewhere, count on room for 16 of 8 lanes."""
    try:
        return bool(binding.get_host_cpu_features().get("avx512f"))
    except RuntimeError:  # LLVM cannot ask every processor.
        return False


def row_type(dim: int) -> np.dtype[np.void]:
    lanes = 16 if _has_wide_registers() else 8
    vectors = math.ceil(dim / lanes)
    sizes = [vectors] if vectors <= _STRIP_SIZES[lanes][0] else _STRIP_SIZES[lanes]
    size = min(sizes, key=lambda size: -vectors % size)  # The least padding.
    return _record((math.ceil(vectors / size), size, lanes))


@cache
def _record(shape: tuple[int, int, int]) -> np.dtype[np.void]:
    return np.dtype([("strips", np.float32, shape)])


def zero_rows(count: int, row: np.dtype[np.void]) -> Rows:
    """Rows that start on a cache line."""
    memory = np.zeros(count * row.itemsize + _CACHE_LINE, np.uint8)
    start = -memory.ctypes.data % _CACHE_LINE
    return memory[start : start + count * row.itemsize].view(row)


def values(rows: Rows) -> Floats:
    """The same memory as an ordinary matrix, padding included."""
    return rows.view(np.float32).reshape(len(rows), -1)


class Replicas(NamedTuple):
    """A thread's own copies of the busiest output rows.

    Every Huffman path starts at the root, so threads that share the first rows spend most of their
    time passing them from core to core. Each thread instead learns in a copy, and merges one row
    now and then: the busier the row, the more often.
    """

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


class ThreadBuffers(NamedTuple):
    """One thread's working memory."""

    window: Rows
    """The words in the window, in a ring whose size is a power of two."""
    entered: Rows
    """The same words as they were when they entered."""
    contexts: Longs
    """The addresses of the position's contexts, which are in `window`."""
    targets: Longs
    """The addresses of its targets, which are among the outputs or their replicas."""
    unmoved: Rows
    """One strip of each context, from before its step."""
    scores: Floats
    """Targets × contexts: first the dot products, then the factors of the steps."""
    score_vectors: Rows
    """The same memory as `scores`."""
    replicas: Replicas

    @classmethod
    def create(
        cls, row: np.dtype[np.void], window: int, most_targets: int, replicas: Replicas
    ) -> Self:
        ring, contexts = 1 << (2 * window).bit_length(), 2 * window + TILE_WIDTH
        _, vectors, lanes = row["strips"].shape
        scores = zero_rows(most_targets * math.ceil(contexts / lanes), _record((1, 1, lanes)))
        return cls(
            window=zero_rows(ring, row),
            entered=zero_rows(ring, row),
            contexts=np.zeros(contexts, np.int64),
            targets=np.zeros(most_targets, np.int64),
            unmoved=zero_rows(contexts, _record((1, vectors, lanes))),
            scores=values(scores).ravel(),
            score_vectors=scores,
            replicas=replicas,
        )
