import numpy as np
import pytest
from scipy.spatial.distance import cosine
from scipy.stats import pearsonr, spearmanr

from rarevec import Pair, PairSet, Vectors, evaluate, read_pairs
from rarevec.evaluation.pairs import find_pair_sets
from rarevec.evaluation.scores import worst_first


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


def test_rounding_errors_do_not_rank_pairs_of_equal_vectors():
    rows = np.random.default_rng(0).normal(size=(30, 50))
    vectors = Vectors([f"{side}{n}" for side in "ab" for n in range(30)], [*rows, *rows])
    score = evaluate(PairSet("set", tuple(Pair(f"a{n}", f"b{n}", n) for n in range(30))), vectors)
    assert (set(score.cosines), score.spearman) == ({1.0}, None)


def test_the_worst_pair_comes_first_and_the_missed_last():
    pairs = tuple(Pair(name, "x", rating) for rating, name in enumerate("abcde"))
    listed = worst_first(PairSet("set", pairs), (0.9, None, 0.1, 0.2, 0.3))
    errors = [(each.pair.first, each.rank_error) for each in listed]
    assert errors == [("a", 3), ("c", -1), ("d", -1), ("e", -1), ("b", None)]


def test_every_published_set_scores_as_scipy_has_it(shared, monitor):
    files = find_pair_sets(shared / "data/wordsim")
    assert len(files) == 12
    random = np.random.default_rng(0)
    for pair_set in (read_pairs(file, monitor=monitor) for file in files):
        words = sorted({word.lower() for word in pair_set.words})
        # Some words are missing, and some share a vector, which gives ties.
        rows = random.normal(size=(len(words), 8)).astype(np.float32).astype(float)
        table = {word: rows[at // 2] for at, word in enumerate(words) if at % 7}
        found = [[table.get(word.lower()) for word in pair[:2]] for pair in pair_set.pairs]
        covered = np.array([x is not None and y is not None for x, y in found])
        cosines = np.round(
            [1 - cosine(*two) if has else 0 for two, has in zip(found, covered, strict=True)], 12
        )
        ratings = np.array([pair.rating for pair in pair_set.pairs])
        score = evaluate(pair_set, Vectors(list(table), list(table.values())))
        expected = (
            spearmanr(ratings, cosines),
            spearmanr(ratings[covered], cosines[covered]),
            pearsonr(ratings, cosines),
        )
        assert score.missed == np.sum(~covered) > 0
        assert (score.spearman, score.spearman_covered, score.pearson) == pytest.approx(
            [100 * each.statistic for each in expected], abs=1e-6
        )
