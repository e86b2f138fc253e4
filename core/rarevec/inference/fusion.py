"""Adding clues up: a linear map for each kind, a weight for each clue, and a confidence."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from rarevec.inference.affixes import Rules
from rarevec.inference.clue import FEATURES, Clue, Kind
from rarevec.vectors.arrays import Doubles, Floats, unit

FORMAT_VERSION = 1
"""Raise it when the clues or their features change: cached fits and the starter depend on them."""

GATE_INPUTS = FEATURES + 3


class Table(NamedTuple):
    """Mapped clues, laid out by word and kind. An absent clue is all zeros."""

    directions: Floats
    cosines: Doubles
    """Between the clues of each word."""
    inputs: Doubles
    """A constant, the clue's features, and its mean and best agreement with the other clues."""

    @property
    def present(self) -> Doubles:
        return self.inputs[..., 0]


class Fused(NamedTuple):
    direction: Floats
    weights: dict[Kind, float]
    confidence: float


@dataclass(frozen=True, eq=False)
class Fusion:
    """Everything that is fitted to one base."""

    rules: Rules
    maps: Floats
    """For each kind, from a clue's direction to the word's (à la carte: Khodak et al. 2018)."""
    gates: Doubles
    """For each kind, the coefficients of the logarithm of a clue's weight."""
    calibration: Doubles
    """For each kind, the coefficients of a clue's expected cosine to the true direction."""
    thresholds: tuple[float, float]
    """The expected cosines that part the hidden words into thirds."""

    def fuse(self, clues: Sequence[Clue]) -> Fused:
        table = tabulate([clues], self.maps)
        weights = gate(table, self.gates)
        direction = unit((weights[0] @ table.directions[0]).astype(np.float32))
        confidence = float(expected_cosines(table, weights, self.calibration)[0])
        shares = {clue.kind: float(weights[0, clue.kind.value]) for clue in clues}
        return Fused(direction, shares, confidence)


def tabulate(words: Sequence[Sequence[Clue]], maps: Floats) -> Table:
    directions = np.zeros((len(words), len(Kind), maps.shape[1]), np.float32)
    inputs = np.zeros((len(words), len(Kind), GATE_INPUTS))
    for at, clues in enumerate(words):
        for clue in clues:
            directions[at, clue.kind.value] = clue.direction
            inputs[at, clue.kind.value, : FEATURES + 1] = (1, *clue.features)
    present = inputs[..., 0]
    for kind in np.flatnonzero(present.any(axis=0)):
        directions[:, kind] = unit(directions[:, kind] @ maps[kind])
    cosines = (directions @ directions.transpose(0, 2, 1)).astype(np.float64)
    between = cosines * (1 - np.eye(len(Kind)))
    inputs[..., -2] = 3 * between.sum(axis=2) / np.maximum(present.sum(axis=1) - 1, 1)[:, None]
    inputs[..., -1] = 3 * between.max(axis=2)
    return Table(directions, cosines, inputs)


def gate(table: Table, gates: Doubles) -> Doubles:
    """The weights of each word's clues, which add up to 1."""
    scores = np.where(table.present > 0, np.einsum("wki,ki->wk", table.inputs, gates), -np.inf)
    weights = np.exp(scores - scores.max(axis=1, keepdims=True))
    shares: Doubles = weights / weights.sum(axis=1, keepdims=True)
    return shares


def expected_cosines(table: Table, weights: Doubles, calibration: Doubles) -> Doubles:
    """The cosine of a weighted sum to the truth follows from that of each of its terms."""
    each = np.einsum("wki,ki->wk", table.inputs, calibration).clip(0, 1)
    squares = np.einsum("wj,wjk,wk->w", weights, table.cosines, weights)
    expected: Doubles = np.sum(weights * each, axis=1) / np.sqrt(np.maximum(squares, 1e-9))
    return expected.clip(0, 1)


def fusion_to_arrays(fusion: Fusion) -> dict[str, Any]:
    return {
        "fusion_version": FORMAT_VERSION,
        "rules": np.frombuffer(json.dumps(fusion.rules).encode(), np.uint8),
        "maps": fusion.maps.astype(np.float16),
        "gates": fusion.gates,
        "calibration": fusion.calibration,
        "thresholds": fusion.thresholds,
    }


def fusion_from_arrays(arrays: Mapping[str, Any]) -> Fusion:
    if arrays["fusion_version"] != FORMAT_VERSION:
        raise ValueError("This fit was made for other clues, and must be made again.")
    low, high = map(float, arrays["thresholds"])
    rules, maps = json.loads(arrays["rules"].tobytes()), arrays["maps"].astype(np.float32)
    return Fusion(rules, maps, arrays["gates"], arrays["calibration"], (low, high))
