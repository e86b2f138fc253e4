"""Adding clues up: a linear map for each kind, a weight for each clue, and a chance."""

from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np

from rarevec.inference.confidence import chance_inputs, chances
from rarevec.inference.fused import hits, keywords, ngrams, parts, relatives, typos
from rarevec.inference.fused.clues import FEATURES, Clue, ClueProvider
from rarevec.inference.result import Share, VectorEstimate, pooled_shares, scaled_share
from rarevec.inference.settings import Evidence
from rarevec.model.fit import PROVIDER_VERSIONS, USUAL_LOG_ODDS, Fit
from rarevec.vectors.arrays import Doubles, Floats, unit

PROVIDERS: list[ClueProvider] = [
    module.PROVIDER for module in (hits, keywords, ngrams, relatives, parts, typos)
]

GATE_INPUTS = FEATURES + 3
FROM_CONTEXTS = (Evidence.CONTEXTS, Evidence.TITLES)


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
            directions[rows, kind] = unit(directions[rows, kind] @ maps[kind])
        cosines = (directions @ directions.transpose(0, 2, 1)).astype(np.float64)
        between = cosines * (1 - np.eye(len(kinds)))
        inputs[..., -2] = 3 * between.sum(axis=2) / np.maximum(present.sum(axis=1) - 1, 1)[:, None]
        inputs[..., -1] = 3 * between.max(axis=2, initial=0)
        return cls(directions, cosines, inputs)

    def weights(self, gates: Doubles) -> Doubles:
        """The weights of each word's clues, which add up to 1."""
        scores = np.where(self.inputs[..., 0], np.vecdot(self.inputs, gates), -np.inf)
        weights = np.exp(scores - scores.max(axis=1, keepdims=True))
        return np.asarray(weights / weights.sum(axis=1, keepdims=True))

    def expected_cosines(self, weights: Doubles, calibration: Doubles) -> Doubles:
        """The cosine of a weighted sum to the truth follows from that of each of its terms."""
        of_clues = np.vecdot(self.inputs, calibration).clip(0, 1)
        squares = np.vecdot(weights, np.vecdot(self.cosines, weights[:, None]))
        expected: Doubles = np.sum(weights * of_clues, axis=1) / np.sqrt(np.maximum(squares, 1e-9))
        return expected.clip(0, 1)


def usable_providers(fit: Fit) -> list[ClueProvider]:
    """Those whose present version the fit has weights for."""
    return [p for p in PROVIDERS if fit.providers.get(p.name) == PROVIDER_VERSIONS[p.name]]


class FusedClues(NamedTuple):
    """Each has a row for each word. One without clues has zeros, and no shares."""

    directions: Floats
    expected_cosines: Doubles
    shares: list[list[Share]]
    """Those of its clues, not yet pooled."""

    def estimates(self, log_odds: Sequence[float]) -> list[VectorEstimate | None]:
        """Hidden words are easier than new ones, so no chance is above the usual one."""
        of_contexts = [
            sum(s.share for s in own if s.evidence in FROM_CONTEXTS) for own in self.shares
        ]
        inputs = chance_inputs(self.expected_cosines, np.array(of_contexts))
        found = np.minimum(*(chances(inputs, np.array(c)) for c in (log_odds, USUAL_LOG_ODDS)))
        rows = zip(
            self.directions,
            self.shares,
            self.expected_cosines.tolist(),
            found.tolist(),
            strict=True,
        )
        return [
            VectorEstimate(
                direction, pooled_shares(shares), expected_cosine=expected, chance=chance
            )
            if shares
            else None
            for direction, shares, expected, chance in rows
        ]


def fuse(fit: Fit, words: Sequence[Sequence[Clue]]) -> FusedClues:
    """Add up the clues of each word."""
    rows = [at for at, clues in enumerate(words) if clues]
    names = {clue.kind.name for clues in words for clue in clues}
    used = [at for at, name in enumerate(fit.kinds) if name in names]
    kinds, directions = (
        [fit.kinds[at] for at in used],
        np.zeros((len(words), fit.maps.shape[1]), np.float32),
    )
    fused = FusedClues(directions, np.zeros(len(words)), [[] for _ in words])
    if not rows:
        return fused
    table = ClueTable.of([words[at] for at in rows], kinds, fit.maps[used])
    weights = table.weights(fit.gates[used])
    fused.directions[rows] = unit((weights[:, None].astype(np.float32) @ table.directions)[:, 0])
    fused.expected_cosines[rows] = table.expected_cosines(weights, fit.calibration[used])
    for at, own_weights in zip(rows, weights.tolist(), strict=True):
        for clue in words[at]:
            weight = own_weights[kinds.index(clue.kind.name)]
            fused.shares[at].extend([scaled_share(share, weight) for share in clue.shares])
    return fused
