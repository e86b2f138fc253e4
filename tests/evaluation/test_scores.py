import numpy as np
import pytest
from scipy.stats import spearmanr

from rarevec import Pair, PairSet, Vectors, evaluate
from rarevec.evaluation.scores import spearman


@pytest.mark.parametrize("levels", [3, 1000])
def test_spearman_agrees_with_scipy(levels):
    first, second = np.random.default_rng(0).integers(levels, size=(2, 50)).tolist()
    assert spearman(first, second) == pytest.approx(100 * spearmanr(first, second).statistic)


def test_spearman_needs_pairs_and_variation():
    assert spearman([1, 2], [1, 2]) is None
    assert spearman([1, 2, 3], [5, 5, 5]) is None


def test_a_missed_pair_scores_zero_overall_and_is_left_out_of_the_covered():
    vectors = Vectors("abcd", [[1, 0], [4, 3], [3, 4], [-1, 0]])
    pairs = [Pair("a", "B", 3), Pair("a", "c", 2), Pair("a", "d", 1), Pair("a", "absent", 9)]
    score = evaluate(PairSet("set", tuple(pairs)), vectors)
    assert (score.pairs, score.missed, score.missed_percent) == (4, 1, 25)
    assert score.spearman == pytest.approx(100 * spearmanr([3, 2, 1, 9], [0.8, 0.6, -1, 0])[0])
    assert score.spearman_covered == pytest.approx(100)


def test_a_set_with_no_known_word():
    score = evaluate(PairSet("set", (Pair("x", "y", 1),) * 3), Vectors("a", [[1]]))
    assert (score.missed, score.spearman, score.spearman_covered) == (3, None, None)
