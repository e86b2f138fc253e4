"""Drawing vectors in two dimensions."""

from typing import NamedTuple

import numpy as np

from rarevec.vectors.arrays import Floats, unit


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
