from collections import Counter
from itertools import pairwise

import numpy as np
import pytest
from gensim.models import Word2Vec

from rarevec.training.examples import draw_windows


def draw_all(model, window, keep, size):
    random = np.random.default_rng(0)
    for start in range(0, model.vocabulary.corpus.length, size):
        yield draw_windows(model.vocabulary, range(start, start + size), window, keep, random)


def test_every_neighbour_on_a_line_is_paired_once_across_blocks(build_model, lines):
    model = build_model(lines, dim=12)
    words, pairs = model.vocabulary.words, Counter()
    for drawn in draw_all(model, 1, np.ones(len(words), np.float32), size=13):
        for centre, span in enumerate(zip(drawn.lefts, drawn.rights, strict=True), drawn.first):
            others = [drawn.words[other] for other in range(*span) if other != centre]
            pairs.update((words[drawn.words[centre]], words[other]) for other in others)

    forward = [pair for line in lines for pair in pairwise(line)]
    assert pairs == Counter(forward) + Counter((b, a) for a, b in forward)


def test_reach_is_uniform_from_one_to_the_window(build_model):
    model = build_model([["a", "b"] * 10_000], dim=12)
    (drawn,) = draw_all(model, 4, np.ones(2, np.float32), size=30_000)
    reaches = (drawn.rights - drawn.lefts)[4:-4] // 2
    assert np.bincount(reaches) / len(reaches) == pytest.approx(
        [0, 0.25, 0.25, 0.25, 0.25], abs=0.02
    )


def test_subsampling_keeps_what_gensim_keeps(build_model, lines):
    model = build_model(lines * 50, dim=12)
    peer = Word2Vec(min_count=1, sample=3e-3)
    peer.build_vocab(lines * 50)
    expected = [peer.wv.get_vecattr(word, "sample_int") / 2**32 for word in model.vocabulary.words]

    keep = model.vocabulary.keep_chances(3e-3)
    kept = np.bincount(np.concatenate([each.centres for each in draw_all(model, 2, keep, 500)]))

    assert keep == pytest.approx(expected, abs=1e-6)
    assert kept[:5] == pytest.approx((keep * model.vocabulary.counts)[:5], rel=0.15)
