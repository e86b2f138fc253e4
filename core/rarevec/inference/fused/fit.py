"""Adding clues up: a linear map for each kind, a weight for each clue, and a confidence."""

import hashlib
import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple, Self

import numpy as np

from rarevec.inference.confidence import level
from rarevec.inference.fused import hits, keywords, ngrams, parts, relatives, typos
from rarevec.inference.fused.clues import FEATURES, Clue, ClueProvider, Rules
from rarevec.inference.result import VectorEstimate, pooled_shares, scaled_share
from rarevec.vectors.arrays import Doubles, Floats, unit

PROVIDERS: list[ClueProvider] = [
    module.PROVIDER for module in (hits, keywords, ngrams, relatives, parts, typos)
]

FORMAT_VERSION = 2
"""Raise it when the stored arrays or the way of fitting change."""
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


@dataclass(frozen=True, eq=False)
class Fit:
    """Everything that is fitted to one base. The arrays have a row for each name in `kinds`."""

    providers: Mapping[str, int]
    """The version of each provider whose clues it has weights for."""
    kinds: Sequence[str]
    rules: Rules
    maps: Floats
    """From a clue's direction to the word's (à la carte: Khodak et al. 2018)."""
    gates: Doubles
    """The coefficients of the logarithm of a clue's weight."""
    calibration: Doubles
    """The coefficients of a clue's expected cosine to the true direction."""
    thresholds: Sequence[float]
    """The two expected cosines above which confidence is medium, and high."""
    failures: tuple[str, ...] = ()
    """Why a source could not answer during fitting. Such a fit must not be kept."""

    @cached_property
    def fingerprint(self) -> str:
        arrays = map(np.asarray, self.to_arrays().values())
        return hashlib.sha256(b"".join(each.tobytes() for each in arrays)).hexdigest()

    @cached_property
    def shortening_rules(self) -> Rules:
        return relatives.shortening(self.rules)

    def usable_providers(self) -> list[ClueProvider]:
        return [each for each in PROVIDERS if self.providers.get(each.name) == each.version]

    def fuse(self, words: Sequence[Sequence[Clue]]) -> list[VectorEstimate | None]:
        """A direction for each word that has clues. No word affects another's, even by rounding."""
        with_clues = list(filter(None, words))
        table = ClueTable.of(with_clues, self.kinds, self.maps)
        weights = table.weights(self.gates)
        directions = unit((weights[:, None].astype(np.float32) @ table.directions)[:, 0])
        expected = table.expected_cosines(weights, self.calibration).tolist()
        estimates = map(self._estimate, with_clues, weights.tolist(), directions, expected)
        return [next(estimates) if clues else None for clues in words]

    def _estimate(
        self, clues: Sequence[Clue], weights: list[float], direction: Floats, expected: float
    ) -> VectorEstimate:
        shares = pooled_shares(
            scaled_share(each, weights[self.kinds.index(clue.kind.name)])
            for clue in clues
            for each in clue.shares
        )
        return VectorEstimate(direction, shares, level(expected, self.thresholds), expected)

    def to_arrays(self) -> dict[str, Any]:
        return {
            "fusion_version": FORMAT_VERSION,
            "names": json.dumps({"providers": self.providers, "kinds": self.kinds}),
            "rules": np.frombuffer(json.dumps(self.rules).encode(), np.uint8),
            "maps": self.maps.astype(np.float16),
            "gates": self.gates,
            "calibration": self.calibration,
            "thresholds": self.thresholds,
        }

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, Any]) -> Self:
        if (version := arrays["fusion_version"]) != FORMAT_VERSION:
            raise ValueError(f"its fit has the unknown version {version}")
        return cls(
            **json.loads(str(arrays["names"])),
            rules=json.loads(arrays["rules"].tobytes()),
            maps=arrays["maps"].astype(np.float32),
            gates=arrays["gates"],
            calibration=arrays["calibration"],
            thresholds=arrays["thresholds"].tolist(),
        )


def provider_versions() -> dict[str, int]:
    return {provider.name: provider.version for provider in PROVIDERS}
