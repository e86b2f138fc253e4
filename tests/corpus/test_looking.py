"""Contexts, frequencies and joining, each against a plain count of the same text."""

import random
from collections import Counter

import pytest

from rarevec import Monitor, ReadOptions, read_corpus
from rarevec.corpus import encoded
from rarevec.corpus.encoded import Frequencies, join_corpora


@pytest.fixture
def lines():
    rng, words = random.Random(0), [f"w{n}" for n in range(60)]
    weights = [1 / n for n in range(1, 61)]
    return [rng.choices(words, weights, k=rng.randint(1, 9)) for _ in range(80)]


@pytest.fixture
def corpus(lines, write):
    return read_corpus(write("a.txt", "\n".join(map(" ".join, lines))))


def test_contexts_are_the_uses_in_order_across_blocks(corpus, lines, monkeypatch):
    monkeypatch.setattr(encoded, "_BLOCK", 7)
    for word_id, word in enumerate(corpus.words):
        expected = [
            (" ".join(line[max(at - 3, 0) : at]), word, " ".join(line[at + 1 : at + 4]))
            for line in lines
            for at in range(len(line))
            if line[at] == word
        ]
        assert encoded.contexts(corpus, word_id, Monitor(), limit=5, reach=3) == expected[:5]


def test_frequencies_agree_with_a_counter(corpus, lines):
    counts = sorted(Counter(word for line in lines for word in line).values(), reverse=True)
    frequencies = Frequencies.of(corpus.counts)
    ranks, uses = frequencies.curve()
    assert [counts[rank - 1] for rank in ranks] == uses.tolist()
    assert (ranks[0], ranks[-1]) == (1, len(counts))
    for theta in (0, 1, 4, 1000):
        rare = [count for count in counts if count <= theta]
        assert frequencies.rare(theta) == (len(rare), sum(rare))


def test_joined_corpora_are_each_read_in_their_own_way(write):
    parts = [
        (write("ru.txt", "мир и труд".encode("koi8-r")), ReadOptions(encoding="koi8-r")),
        (write("zh.txt", "我们喜欢北京 мир"), ReadOptions(language="zh")),
    ]
    corpora = [read_corpus(path, options=options) for path, options in parts]
    joined = join_corpora(corpora, Monitor())
    assert [joined.count(word) for word in ("мир", "труд", "北京")] == [2, 1, 1]
    assert joined.tokens == sum(corpus.tokens for corpus in corpora)
