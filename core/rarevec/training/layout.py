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

from rarevec.training.simd import (
    TILE_COLUMNS,
    TILE_ROWS,
    load,
    multiply_add,
    prefetch,
    store,
    strip_count,
)
from rarevec.vectors.arrays import Floats, Longs
from rarevec.vectors.compiled import inlined

Rows: TypeAlias = NDArray[np.void]

_CACHE_LINE = 64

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
    # The kernel holds two strips at once, and a few single vectors.
    lanes, most_vectors = (16, 13) if _has_wide_registers() else (8, 7)
    vectors = math.ceil(dim / lanes)
    strips = math.ceil(vectors / most_vectors)
    if strips == 1 and dim > lanes and 0 < dim % lanes <= lanes // 2:
        return _record((1, vectors - 1, lanes), rest=lanes // 2)
    return _record((strips, math.ceil(vectors / strips), lanes))


def vector_type(row: np.dtype[np.void]) -> np.dtype[np.void]:
    """Rows of a single vector, as wide as the vectors in `row`."""
    return _record((1, 1, row["strips"].shape[-1]))


def _record(shape: tuple[int, int, int], rest: int = 0) -> np.dtype[np.void]:
    """`rest` is a half vector at the end of a lone strip. `unused` keeps the rows aligned."""
    fields = {"strips": shape, "rest": (rest,), "unused": (rest,)}
    return np.dtype([(name, np.float32, size) for name, size in fields.items()])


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
def matrix_holding(row: int, outputs: Rows, copies: Rows) -> Rows:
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


class ThreadBuffers(NamedTuple):
    """One thread's working memory."""

    window: Rows
    """The words in the window, in a ring whose size is a power of two; then a row of zeros."""
    entered: Rows
    """The same words as they were when they entered."""
    contexts: Longs
    """The places in `window` of the position's contexts."""
    targets: Rows
    """The position's targets, each times its sign, so that a high score is always right."""
    scores: Floats
    """Targets × contexts: first the dot products, then the factors of the steps."""
    score_vectors: Rows
    """The same memory as `scores`."""
    replicas: Replicas

    @classmethod
    def create(
        cls, row: np.dtype[np.void], window: int, most_targets: int, replicas: Replicas
    ) -> Self:
        ring = 1 << (2 * window).bit_length()
        contexts, targets = 2 * window + TILE_COLUMNS, most_targets + TILE_ROWS
        vector = vector_type(row)
        scores = zero_rows(math.ceil(contexts * targets * 4 / vector.itemsize), vector)
        return cls(
            window=zero_rows(ring + 1, row),
            entered=zero_rows(ring, row),
            contexts=np.zeros(contexts, np.int64),
            targets=zero_rows(targets, row),
            scores=values(scores).ravel(),
            score_vectors=scores,
            replicas=replicas,
        )
