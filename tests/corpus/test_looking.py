"""Contexts, frequencies and joining, each against a plain count of the same text."""

import random
from collections import Counter

import pytest

from rarevec import Monitor, ReadOptions, read_corpus
from rarevec.contexts import concordance
from rarevec.corpus.encoded import Frequencies, join_corpora


@pytest.fixture
def lines():
    rng, words = random.Random(0), [f"w{n}" for n in range(60)]
    weights = [1 / n for n in range(1, 61)]
    return [rng.choices(words, weights, k=rng.randint(1, 9)) for _ in range(80)]


@pytest.fixture
def corpus(lines, write):
    return read_corpus(write("a.txt", "\n".join(map(" ".join, lines))))


def test_uses_are_quoted_in_order(corpus, lines):
    for word in corpus.words:
        expected = [
            (line[:at], word, line[at + 1 :])
            for line in lines
            for at in range(len(line))
            if line[at] == word
        ]
        found = concordance.quote_uses(corpus, [word], Monitor(), limit=5)
        assert [(q.before.split(), q.word, q.after.split()) for q in found] == expected[:5]


def quoted(corpus, word):
    return concordance.quote_uses(corpus, [word], Monitor())


def test_a_use_is_quoted_as_written_with_its_title_and_file(write):
    write("c/a.html", "<title>Rivers</title><p>* * *<p>See (the OTTER's den), then go.<p>End")
    folder = write("c/b.txt", "Otters? No:\n\n“Otter”, ﬁsh and ot\u00ad\nter!").parent
    corpus = read_corpus(folder)
    assert quoted(corpus, "otter") == [
        ("See (the ", "OTTER", "'s den), then go.", "Rivers", "a.html", "", ()),
        ("“", "Otter", "”, ﬁsh and otter!", "", "b.txt", "", ()),
        ("“Otter”, ﬁsh and ", "otter", "!", "", "b.txt", "", ()),
    ]
    assert quoted(corpus, "fish")[0].word == "ﬁsh"


def test_chinese_is_quoted_in_its_own_script(write):
    corpus = read_corpus(write("a.txt", "我們學習數學。"), options=ReadOptions(language="zh"))
    assert quoted(corpus, "学习")[0][:3] == ("我們", "學習", "數學。")


def test_a_use_in_a_line_of_many_batches_is_found_and_cut_short(write):
    words = [f"W{n}" for n in range(150_000)]
    corpus = read_corpus(write("a.txt", " ".join(words)))
    assert corpus.words == tuple(map(str.lower, words))
    for at in (0, 777, 76_000, 149_999):
        (found,) = quoted(corpus, f"w{at}")
        assert found.word == words[at]
        assert len(found.text) < 350
        assert found.text.strip("…") in " ".join(words[max(at - 80, 0) : at + 80])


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
