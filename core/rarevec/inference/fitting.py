"""Fitting a `Fusion` to examples: the clues of base words, and their true directions."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize

from rarevec.inference.affixes import Rules
from rarevec.inference.clue import Clue, Kind
from rarevec.inference.fusion import GATE_INPUTS, Fusion, Table, expected_cosines, gate, tabulate
from rarevec.vectors.arrays import Doubles, Floats

_MAP_RIDGE = 20.0
_GATE_RIDGE = 1.0
_CORRECTIONS = {Kind.CONTEXTS: 0.7, Kind.DEFINITION: 3, Kind.SYNONYMS: 3, Kind.RELATIVES: 3}
"""A hidden word's true vector was learned from its contexts, so the fit overrates them against what
states the meaning outright. These factors on the fitted weights put that right."""


class Example(NamedTuple):
    row: int
    clues: list[Clue]
    truth: Floats


def fit_fusion(
    examples: Sequence[Example], rules: Rules, dim: int, prior: Fusion | None = None
) -> Fusion:
    """Weights are fitted on other words than maps are, or they would trust the maps too far.

    Where examples are few, weights and confidences stay near those of `prior`. There are none at
    all of the evidence that only an online source gives, as it is never asked about base words.
    """
    for_maps = [example for example in examples if example.row % 3]
    for_gates = [example for example in examples if not example.row % 3]
    table = tabulate([example.clues for example in for_gates], _fit_maps(for_maps, dim))
    truths = np.reshape([example.truth for example in for_gates], (-1, dim))
    closeness = np.einsum("wkd,wd->wk", table.directions, truths).astype(np.float64)

    corrections, nothing = np.zeros((2, len(Kind), GATE_INPUTS))
    for kind, factor in _CORRECTIONS.items():
        corrections[kind.value, 0] = np.log(factor)
    gates = _fit_gates(table, closeness, prior.gates - corrections if prior else nothing)
    gates += corrections
    calibration = _fit_calibration(table, closeness, prior.calibration if prior else nothing)
    expected = expected_cosines(table, gate(table, gates), calibration)
    # With too few words to judge by, no confidence counts as more than low.
    low, high = np.quantile(expected, [1 / 3, 2 / 3]) if len(expected) > 30 else (1, 1)
    return Fusion(rules, _fit_maps(examples, dim), gates, calibration, (float(low), float(high)))


def _fit_calibration(table: Table, closeness: Doubles, prior: Doubles) -> Doubles:
    """For each kind, ridge regression from a clue's inputs to its cosine with the truth."""
    grams = np.einsum("wki,wkj->kij", table.inputs, table.inputs) + np.eye(GATE_INPUTS)
    moments = np.einsum("wki,wk->ki", table.inputs, closeness) + prior
    return np.linalg.solve(grams, moments[..., None])[..., 0]


def _fit_maps(examples: Sequence[Example], dim: int) -> Floats:
    """Ridge regression, drawn towards leaving a clue as it is, so that few examples do no harm."""
    maps, identity = np.empty((len(Kind), dim, dim), np.float32), np.eye(dim)
    for kind in Kind:
        pairs = [(c.direction, e.truth) for e in examples for c in e.clues if c.kind == kind]
        clues, truths = np.reshape(pairs, (-1, 2, dim)).transpose(1, 0, 2)
        scale = max(float(np.sum(clues * truths)) / max(len(pairs), 1), 0.05)
        ridge = _MAP_RIDGE * (1 + len(pairs) / dim)
        gram = clues.T @ clues + ridge * identity
        maps[kind.value] = np.linalg.solve(gram, clues.T @ truths + ridge * scale * identity)
    return maps


def _fit_gates(table: Table, closeness: Doubles, prior: Doubles) -> Doubles:
    """Maximise the summed cosine between fused and true directions."""

    def cost(change: Doubles) -> tuple[float, Doubles]:
        weights = gate(table, prior + change.reshape(prior.shape))
        cosines, slopes = _cosines(table, weights, closeness)
        gradient = np.einsum("wk,wki->ki", weights * slopes, table.inputs).ravel()
        return _GATE_RIDGE * change @ change / 2 - cosines.sum(), _GATE_RIDGE * change - gradient

    best: Doubles = minimize(cost, np.zeros(prior.size), jac=True, method="L-BFGS-B").x
    return prior + best.reshape(prior.shape)


def _cosines(table: Table, weights: Doubles, closeness: Doubles) -> tuple[Doubles, Doubles]:
    """Each word's cosine to its truth, and the derivative of that by each weight."""
    pulls = np.einsum("wjk,wk->wj", table.cosines, weights)
    lengths = np.sqrt(np.maximum(np.sum(weights * pulls, axis=1), 1e-9))[:, None]
    cosines = np.sum(weights * closeness, axis=1, keepdims=True) / lengths
    return cosines[:, 0], (closeness - cosines * pulls / lengths) / lengths
