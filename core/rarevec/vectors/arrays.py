"""Names for the array types that the engine passes around, and the geometry they share."""

from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

Floats: TypeAlias = NDArray[np.float32]
Doubles: TypeAlias = NDArray[np.float64]
Ids: TypeAlias = NDArray[np.int32]
Longs: TypeAlias = NDArray[np.int64]
Bytes: TypeAlias = NDArray[np.uint8]


def lengths(vectors: Floats) -> Floats:
    """The length of each row, with 1 for a zero row so that dividing by it never gives NaN."""
    squares = np.einsum("...i,...i", vectors, vectors)
    return np.sqrt(np.where(squares > 0, squares, 1), dtype=np.float32)


def unit(vectors: Floats) -> Floats:
    """Scale one vector, or each row of a matrix, to length 1. Zero vectors stay zero."""
    return vectors / lengths(vectors)[..., np.newaxis]


def cosine(first: Floats, second: Floats) -> float:
    """The cosine of the angle between two vectors; 0 if either is zero."""
    return float(unit(first) @ unit(second))


def top(scores: Floats, count: int) -> Longs:
    """The positions of the `count` highest scores, highest first."""
    best = np.arange(len(scores))
    if count < len(scores):
        best = np.sort(np.argpartition(-scores, count)[:count])
    return best[np.argsort(-scores[best], kind="stable")]
