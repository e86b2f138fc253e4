from collections import Counter

import numpy as np
import pytest

from rarevec import read_corpus
from rarevec.experiments import downsampling
from rarevec.experiments.downsampling import beginning, downsample


def tokens_of(corpus, start=0, stop=None):
    ids = corpus.read_ids(start, corpus.length if stop is None else stop)
    return [corpus.words[at] if at >= 0 else None for at in ids]


def counts_of(corpus):
    return dict(zip(corpus.words, corpus.counts.tolist(), strict=True))


@pytest.fixture
def whole(write, monkeypatch):
    monkeypatch.setattr(downsampling, "_BLOCK_SIZE", 37)
    lines = np.random.default_rng(0).zipf(1.5, (60, 9))
    return read_corpus(write("text.txt", "\n".join(" ".join(f"w{n}" for n in x) for x in lines)))


@pytest.mark.parametrize("size", [1, 9, 36, 37, 200, 539])
def test_the_beginning_is_the_first_tokens_and_nothing_follows(whole, size, monitor):
    part = beginning(whole, size, monitor)
    expected = [token for token in tokens_of(whole) if token][:size]
    assert [token for token in tokens_of(part, -5, whole.length) if token] == expected
    assert set(tokens_of(part, part.length + 1, part.length + 9)) == {None}
    assert counts_of(part) == Counter(expected)


@pytest.mark.parametrize("theta", [1, 5, 30, 1000])
@pytest.mark.parametrize("size", [None, 300])
def test_theta_occurrences_stay_and_the_rest_become_another_token(whole, size, theta, monitor):
    text, words = beginning(whole, size, monitor), ["w1", "w2", "w7", "absent"]
    cut = downsample(text, words, theta, 1, monitor)
    before, after = tokens_of(text), tokens_of(cut)
    for old, new in zip(before, after, strict=True):
        assert new == old or (old in words and new == f"*{old}*")
    assert [after.count(word) for word in words] == [min(theta, before.count(w)) for w in words]
    assert counts_of(cut) == Counter(filter(None, after))
    assert tokens_of(cut, -3, 50) + tokens_of(cut, 50) == [None] * 3 + after


def test_every_occurrence_has_the_same_chance_and_the_seed_decides(whole, monitor):
    def kept(seed):
        return np.array(tokens_of(downsample(whole, ["w1"], 20, seed, monitor))) == "w1"

    places = np.flatnonzero(np.array(tokens_of(whole)) == "w1")
    times = sum(map(kept, range(100)))[places]
    assert [part.sum() for part in np.array_split(times, 4)] == pytest.approx([500] * 4, rel=0.15)
    assert (kept(3) == kept(3)).all()
