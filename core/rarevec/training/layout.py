"""How a weight matrix lies in memory, so that the kernel can hold parts of a row in registers.

A row is padded with zeros and cut into equal *strips*; a strip is a few *vectors* of *lanes*. The
three sizes are part of the array's dtype, so numba compiles one kernel for each shape of row.
"""

import math
from functools import cache
from typing import TypeAlias

import numpy as np
from llvmlite import binding
from numpy.typing import NDArray

from rarevec.arrays import Floats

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
    return np.dtype([("strips", np.float32, (strips, math.ceil(vectors / strips), lanes))])


def vector_type(row: np.dtype[np.void]) -> np.dtype[np.void]:
    """Rows of a single vector, as wide as the vectors in `row`."""
    return np.dtype([("strips", np.float32, (1, 1, row["strips"].shape[-1]))])


def zero_rows(count: int, row: np.dtype[np.void]) -> Rows:
    """Rows that start on a cache line."""
    memory = np.zeros(count * row.itemsize + _CACHE_LINE, np.uint8)
    start = -memory.ctypes.data % _CACHE_LINE
    return memory[start : start + count * row.itemsize].view(row)


def values(rows: Rows) -> Floats:
    """The same memory as an ordinary matrix, padding included."""
    return rows.view(np.float32).reshape(len(rows), -1)
