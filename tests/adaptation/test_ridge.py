"""The closed forms, against scipy fitting afresh without the examples."""

import numpy as np
import pytest
from scipy.linalg import solve

from rarevec import Monitor
from rarevec.adaptation import ridge as module
from rarevec.vectors.arrays import unit

RANDOM = np.random.default_rng(0)
EXAMPLES = unit(RANDOM.normal(size=(50, 20)).astype(np.float32) + 0.4)
TARGETS = RANDOM.normal(size=(50, 3)).astype(np.float32)
RIDGES = RANDOM.uniform(0.4, 2, 50).astype(np.float32)
COSINES = (EXAMPLES @ EXAMPLES.T).astype(float)
GRAM = np.maximum(COSINES, 0) ** 3 + COSINES / 2


def predicted_without(rows):
    kept = np.delete(np.arange(50), rows)
    return GRAM[:, kept] @ solve((GRAM + np.diag(RIDGES))[np.ix_(kept, kept)], TARGETS[kept])


@pytest.fixture(params=[7, 400])
def ridge(request, monkeypatch):
    monkeypatch.setattr(module, "_BLOCK", request.param)
    return module.KernelRidge(EXAMPLES, RIDGES, "", Monitor())


def test_the_fit(ridge):
    predicted = module.kernel(EXAMPLES, EXAMPLES) @ ridge.coefficients(TARGETS)
    np.testing.assert_allclose(predicted, predicted_without([]), atol=1e-4)


def test_held_out_groups(ridge):
    groups = np.arange(50) % 30
    errors = ridge.errors(ridge.coefficients(TARGETS), groups)
    for at, group in enumerate(groups):
        expected = predicted_without(np.flatnonzero(groups == group))[at]
        np.testing.assert_allclose(TARGETS[at] - errors[at], expected, atol=1e-4)


@pytest.mark.parametrize("dropped", [[], [3, 4, 41]])
def test_dropping_examples(ridge, dropped):
    coefficients, errors = ridge.without(ridge.coefficients(TARGETS), np.array(dropped, int))
    np.testing.assert_allclose(GRAM @ coefficients, predicted_without(dropped), atol=1e-4)
    for at in range(50):
        expected = predicted_without([*dropped, at])[at]
        np.testing.assert_allclose(TARGETS[at] - errors[at], expected, atol=1e-4)
