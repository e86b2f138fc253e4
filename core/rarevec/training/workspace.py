"""The memory that one thread of the kernel works in."""

import math
from typing import NamedTuple, Self

import numpy as np

from rarevec.training.layout import Rows, values, vector_type, zero_rows
from rarevec.training.replicas import Replicas
from rarevec.training.simd import TILE_COLUMNS, TILE_ROWS
from rarevec.vectors.arrays import Floats, Longs


class Workspace(NamedTuple):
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
