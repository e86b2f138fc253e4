"""Names for the engine's array types, and geometry on them: cosines, top scores and 2-D maps."""

import math
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

Floats: TypeAlias = NDArray[np.float32]
Doubles: TypeAlias = NDArray[np.float64]
Ids: TypeAlias = NDArray[np.int32]
Longs: TypeAlias = NDArray[np.int64]
Hashes: TypeAlias = NDArray[np.uint64]
Bytes: TypeAlias = NDArray[np.uint8]
Mask: TypeAlias = NDArray[np.bool_]

THREAD_STACK_BYTES = 16 << 20
"""Solving equations on several cores takes OpenBLAS 5 MB of stack. macOS gives Qt's threads 512 KB,
and Linux gives any thread 2 MB under `ulimit -s unlimited`."""


def all_finite(values: Floats) -> bool:
    """Whether there is no NaN or infinity, found without an array of the same size."""
    return not values.size or bool(np.isfinite([values.min(), values.max()]).all())


def lengths(vectors: Floats) -> Floats:
    """The length of each row, with 1 for a zero row so that dividing by it never gives NaN."""
    squares = np.vecdot(vectors, vectors)
    sizes: Floats = np.sqrt(squares + (squares == 0), dtype=np.float32)
    return sizes


def unit(vectors: Floats) -> Floats:
    """Scale one vector, or each row of a matrix, to length 1. Zero vectors stay zero."""
    if vectors.ndim == 1:  # Several times as quick, and inference calls it for every clue.
        return vectors / np.float32(math.sqrt(vectors @ vectors) or 1)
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


def whitening(centred: Floats, power: float) -> Floats:
    """The map that divides each principal axis of the rows by its variance to this power.

    With few rows for their dimensions, it stays near to doing nothing.
    """
    variances, axes = np.linalg.eigh(centred.T @ centred)
    prior = max(float(variances.mean()), 1e-9) * (0.01 + len(axes) / max(len(centred), 1))
    scales = ((variances + prior) / (variances.mean() + prior)) ** -power
    return np.asarray((axes * scales) @ axes.T, np.float32)


class Projection(NamedTuple):
    points: Floats
    kept: float
    """The share of the landmarks' spread that the two dimensions show."""


def project(vectors: Floats, landmarks: Floats | None = None) -> Projection:
    """Place `vectors` on the first two principal components of `landmarks`, or of themselves.

    Only directions count, as in a cosine. The map is linear, so it invents no clusters.
    """
    directions = unit(vectors if landmarks is None else landmarks)
    centre = directions.mean(axis=0)
    _, spreads, axes = np.linalg.svd(directions - centre, full_matrices=False)
    points = np.zeros((len(vectors), 2), np.float32)
    for place, axis in enumerate(axes[:2]):
        # The sign of a component is arbitrary. Left so, a small edit could mirror the map.
        sign = 1 if (directions[0] - centre) @ axis <= 0 else -1
        points[:, place] = sign * (unit(vectors) - centre) @ axis
    total = float(np.square(spreads).sum())
    return Projection(points, float(np.square(spreads[:2]).sum()) / total if total else 1.0)
