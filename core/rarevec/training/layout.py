"""How a weight matrix lies in memory, so that the kernel can hold parts of a row in registers.

A row is padded with zeros and cut into equal *strips*; a strip is a few *vectors* of *lanes*. The
sizes are part of the array's dtype, so numba compiles one kernel for each shape of row.
"""

import math
from functools import cache
from typing import TypeAlias

import numpy as np
from llvmlite import binding
from numpy.typing import NDArray

from rarevec.vectors.arrays import Floats

Rows: TypeAlias = NDArray[np.void]

_CACHE_LINE = 64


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
