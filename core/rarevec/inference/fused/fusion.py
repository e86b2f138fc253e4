"""Adding clues up: a linear map for each kind, a weight for each clue, and a confidence."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple, Self

import numpy as np

from rarevec.inference.confidence import level
from rarevec.inference.fused import hits, keywords, ngrams, parts, relatives, typos
from rarevec.inference.fused.clues import FEATURES, Clue, ClueProvider
from rarevec.inference.result import VectorEstimate, pooled_shares, scaled_share
from rarevec.model.fit import PROVIDER_VERSIONS, Fit
from rarevec.vectors.arrays import Doubles, Floats, unit

PROVIDERS: list[ClueProvider] = [
    module.PROVIDER for module in (hits, keywords, ngrams, relatives, parts, typos)
]

GATE_INPUTS = FEATURES + 3


class ClueTable(NamedTuple):
    """Mapped clues, laid out by word and kind. An absent clue is all zeros."""

    directions: Floats
    cosines: Doubles
    """Between the clues of each word."""
    inputs: Doubles
    """A constant, the clue's features, and its mean and best agreement with the other clues."""

    @classmethod
    def of(cls, words: Sequence[Sequence[Clue]], kinds: Sequence[str], maps: Floats) -> Self:
        directions = np.zeros((len(words), len(kinds), maps.shape[1]), np.float32)
        inputs = np.zeros((len(words), len(kinds), GATE_INPUTS))
        for at, clues in enumerate(words):
            for clue in clues:
                kind = kinds.index(clue.kind.name)
                directions[at, kind] = clue.direction
                inputs[at, kind, : FEATURES + 1] = (1, *clue.features)
        present = inputs[..., 0]
        for kind in np.flatnonzero(present.any(axis=0)).tolist():
            (rows,) = present[:, kind].nonzero()
            # Row by row: BLAS rounds a row differently in matrices of different sizes.
            directions[rows, kind] = unit((directions[rows, kind, None] @ maps[kind])[:, 0])
        cosines = (directions @ directions.transpose(0, 2, 1)).astype(np.float64)
        between = cosines * (1 - np.eye(len(kinds)))
        inputs[..., -2] = 3 * between.sum(axis=2) / np.maximum(present.sum(axis=1) - 1, 1)[:, None]
        inputs[..., -1] = 3 * between.max(axis=2)
        return cls(directions, cosines, inputs)

    def weights(self, gates: Doubles) -> Doubles:
        """The weights of each word's clues, which add up to 1."""
        scores = np.where(self.inputs[..., 0], np.vecdot(self.inputs, gates), -np.inf)
        weights = np.exp(scores - scores.max(axis=1, keepdims=True))
        return np.asarray(weights / weights.sum(axis=1, keepdims=True))

    def expected_cosines(self, weights: Doubles, calibration: Doubles) -> Doubles:
        """The cosine of a weighted sum to the truth follows from that of each of its terms."""
        each = np.vecdot(self.inputs, calibration).clip(0, 1)
        squares = np.vecdot(weights, np.vecdot(self.cosines, weights[:, None]))
        expected: Doubles = np.sum(weights * each, axis=1) / np.sqrt(np.maximum(squares, 1e-9))
        return expected.clip(0, 1)


def usable_providers(fit: Fit) -> list[ClueProvider]:
    """Those whose present version the fit has weights for."""
    return [p for p in PROVIDERS if fit.providers.get(p.name) == PROVIDER_VERSIONS[p.name]]


def fuse(fit: Fit, words: Sequence[Sequence[Clue]]) -> list[VectorEstimate | None]:
    """A direction for each word that has clues. No word affects another's, even by rounding."""
    with_clues = list(filter(None, words))
    table = ClueTable.of(with_clues, fit.kinds, fit.maps)
    weights = table.weights(fit.gates)
    directions = unit((weights[:, None].astype(np.float32) @ table.directions)[:, 0])
    expected = table.expected_cosines(weights, fit.calibration).tolist()
    estimates = map(partial(_estimate, fit), with_clues, weights.tolist(), directions, expected)
    return [next(estimates) if clues else None for clues in words]


def _estimate(
    fit: Fit, clues: Sequence[Clue], weights: list[float], direction: Floats, expected: float
) -> VectorEstimate:
    shares = pooled_shares(
        scaled_share(share, weights[fit.kinds.index(clue.kind.name)])
        for clue in clues
        for share in clue.shares
    )
    return VectorEstimate(direction, shares, level(expected, fit.thresholds), expected)
