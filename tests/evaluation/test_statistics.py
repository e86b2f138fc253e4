import numpy as np
import pytest
from scipy import stats

from rarevec.evaluation import scores
from rarevec.evaluation.scores import (
    interval,
    paired_p,
    pearson,
    resampled_mean,
    resampled_spearman,
    spearman,
    t_test,
)


@pytest.mark.parametrize("levels", [3, 1000])
def test_correlations_agree_with_scipy(levels):
    first, second = np.random.default_rng(0).integers(levels, size=(2, 50)).tolist()
    assert spearman(first, second) == pytest.approx(100 * stats.spearmanr(first, second)[0])
    assert pearson(first, second) == pytest.approx(100 * stats.pearsonr(first, second)[0])


def test_too_few_items_or_no_variation_give_no_figure(monitor):
    assert spearman([], []) is spearman([1, 2], [1, 2]) is spearman([1, 2, 3], [5] * 3) is None
    assert resampled_spearman(range(9), range(9), monitor) is None
    assert resampled_spearman(range(20), [0] * 20, monitor) is None
    assert resampled_mean(range(9), monitor) is None
    assert t_test([1], [2, 3]) is t_test([1, 1], [2, 2]) is paired_p(None, np.ones(9)) is None


def test_each_sample_is_ranked_afresh(monitor, monkeypatch):
    monkeypatch.setattr(scores, "_RESAMPLES", 50)
    first, second = np.random.default_rng(1).integers(6, size=(2, 40))
    (samples,) = scores._samples(40, monitor)
    expected = [100 * stats.spearmanr(first[picks], second[picks])[0] for picks in samples]
    assert resampled_spearman(first, second, monitor) == pytest.approx(expected)


def test_intervals_agree_with_scipys_bootstrap(monitor):
    x, noise = np.random.default_rng(2).normal(size=(2, 200))

    def correlation(a, b, axis):
        ranked = (stats.rankdata(each, axis=axis) for each in (a, b))
        return 100 * stats.pearsonr(*ranked, axis=axis).statistic

    how = {"method": "percentile", "n_resamples": 4000, "random_state": 0}
    expected = stats.bootstrap((x, x + noise), correlation, paired=True, **how).confidence_interval
    assert interval(resampled_spearman(x, x + noise, monitor)) == pytest.approx(expected, abs=0.7)
    expected = stats.bootstrap((x,), np.mean, **how).confidence_interval
    assert interval(resampled_mean(x, monitor)) == pytest.approx(expected, abs=0.015)


def test_equally_good_methods_differ_about_once_in_twenty(monitor, monkeypatch):
    monkeypatch.setattr(scores, "_RESAMPLES", 300)
    random, alarms = np.random.default_rng(3), 0
    for _ in range(300):
        ratings, *noises = random.normal(size=(3, 60))
        alarms += (
            paired_p(*(resampled_spearman(ratings, ratings + n, monitor) for n in noises)) < 0.05
        )
    assert 3 <= alarms <= 25


def test_pairing_finds_a_gain_that_overlapping_intervals_hide(monitor):
    ratings, noise = np.random.default_rng(4).normal(size=(2, 150))
    better, worse = (resampled_spearman(ratings, ratings + k * noise, monitor) for k in (1, 1.2))
    assert interval(better).low < interval(worse).high
    assert paired_p(better, worse) == paired_p(worse, better) < 0.01
    assert paired_p(better, better) == 1
