import heapq

import numpy as np
import pytest
from scipy.stats import chisquare

from rarevec.training.examples import _NOISE_USES, HierarchicalSoftmax, NegativeSampling


def codes_of(targets):
    return [targets.codes[a:b] for a, b in zip(targets.begins, targets.ends, strict=True)]


def optimal_cost(counts):
    heap, cost = sorted(counts), 0
    while len(heap) > 1:
        merged = heapq.heappop(heap) + heapq.heappop(heap)
        cost += merged
        heapq.heappush(heap, merged)
    return cost


@pytest.mark.parametrize("size", [2, 3, 17, 400])
def test_huffman_paths_are_shortest_and_define_a_distribution(size):
    random = np.random.default_rng(size)
    counts = np.sort(random.zipf(1.5, size))[::-1].copy()
    words = np.arange(size, dtype=np.int32)
    paths = codes_of(HierarchicalSoftmax(counts.astype(float)).targets(words, random))

    assert counts @ [len(path) for path in paths] == optimal_cost(counts.tolist())
    turns = random.random(size - 1)
    chances = [np.where(path % 2, 1 - turns[path // 2], turns[path // 2]).prod() for path in paths]
    assert sum(chances) == pytest.approx(1)


def test_noise_follows_counts_to_the_three_quarters_and_avoids_the_word():
    counts = np.array([900, 300, 80, 80, 20, 5, 1])
    words = np.full(25_600, 2, np.int32)
    positions = codes_of(NegativeSampling(counts, 5).targets(words, np.random.default_rng(0)))

    assert {int(codes[0]) for codes in positions} == {2 * 2}
    noise = np.concatenate([codes[1:] for codes in positions])
    assert (noise % 2 == 1).all()
    drawn, weights = np.bincount(noise // 2), np.delete(counts, 2) ** 0.75
    assert drawn[2] == 0
    draws = np.delete(drawn, 2) / _NOISE_USES
    assert chisquare(draws, weights / weights.sum() * draws.sum()).pvalue > 0.001


def test_positions_with_a_context_in_common_have_noise_of_their_own():
    sampling = NegativeSampling(np.ones(100_000, np.int64), 5)
    positions = codes_of(sampling.targets(np.zeros(500, np.int32), np.random.default_rng(0)))
    noise = [tuple(codes) for codes in positions]
    assert all(len(set(noise[at : at + 21])) == 21 for at in range(len(noise) - 21))
