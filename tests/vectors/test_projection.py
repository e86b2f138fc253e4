import numpy as np
import pytest
from scipy.spatial.distance import pdist

from rarevec.vectors.arrays import project, unit


@pytest.mark.parametrize("seed", range(5))
def test_it_keeps_as_much_as_the_two_largest_eigenvalues_allow(seed):
    vectors = np.random.default_rng(seed).normal(size=(12, 7)).astype(np.float32)
    points, kept = project(vectors)
    eigenvalues = np.linalg.eigvalsh(np.cov(unit(vectors).T))
    assert kept == pytest.approx(eigenvalues[-2:].sum() / eigenvalues.sum(), rel=1e-4)
    shown = np.square(pdist(points)).sum() / np.square(pdist(unit(vectors))).sum()
    assert shown == pytest.approx(kept, rel=1e-4)


def test_three_words_keep_their_distances_whatever_their_lengths():
    vectors = np.random.default_rng(0).normal(size=(3, 9)).astype(np.float32)
    points, _ = project(vectors * np.float32([[1], [50], [0.1]]))
    np.testing.assert_allclose(pdist(points), pdist(unit(vectors)), rtol=1e-4)


@pytest.mark.parametrize("vectors", [np.ones((1, 4)), np.zeros((3, 4)), np.ones((2, 1))])
def test_words_that_do_not_differ_lie_at_one_point(vectors):
    points, kept = project(vectors.astype(np.float32))
    np.testing.assert_array_equal(points, np.zeros((len(vectors), 2)))
    assert kept == 1
