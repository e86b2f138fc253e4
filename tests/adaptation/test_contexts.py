"""Distinct uses and their contexts, against plain counts of the same text."""

import math
import random
import tracemalloc
from collections import Counter

import numpy as np
import pytest

from rarevec import Monitor, Vectors, read_corpus
from rarevec.adaptation import contexts, text
from rarevec.adaptation.words import CorpusWords
from rarevec.model.space import Space


def distinct(write, lines):
    corpus = read_corpus(write("a.txt", "\n".join(map(" ".join, lines))))
    return text.DistinctText.of(corpus, Monitor())


def counter(found, stop_words=()):
    space = Space(Vectors(["other"], [[1, 0]]), Monitor())
    return contexts.ContextCounter(found, CorpusWords.of(found, space, set(stop_words), Monitor()))


@pytest.mark.parametrize("seed", range(5))
def test_a_use_counts_once_for_each_distinct_surrounding(write, monkeypatch, seed):
    monkeypatch.setattr("rarevec.corpus.repeats._BLOCK", 11)
    chance = random.Random(seed)
    pieces = [chance.choices("abcde", k=chance.randint(1, 12)) for _ in range(6)]
    lines = [chance.choice(pieces) + chance.choice([[], *pieces]) for _ in range(40)]
    surroundings = {
        (tuple(line[max(at - 6, 0) : at]), word, tuple(line[at + 1 : at + 7]))
        for line in lines
        for at, word in enumerate(line)
    }
    found = distinct(write, lines)
    counts = dict(zip(found.words, found.counts.tolist(), strict=True))
    assert counts == Counter(word for _, word, _ in surroundings)
    for token, word in enumerate(found.words):
        assert [each.word for each in found.quote(found.uses_of(token))] == [word] * counts[word]


def test_a_phrase_is_found_with_spaces_for_its_hyphens(write):
    found = distinct(write, [["A", "Salt", "Marsh,", "and", "salt"], ["marsh", "salt", "marsh"]])
    for phrase in ("salt marsh", "Salt-marsh"):
        assert [each.word for each in found.quote(found.find(phrase))] == [
            "Salt Marsh",
            "salt marsh",
        ]
    assert found.find("marsh salt and") is None
    assert found.find("salt lake") is None


def test_wide_contexts_are_ppmi_times_the_root_of_the_count(write, monkeypatch):
    monkeypatch.setattr(contexts, "_USES_AT_ONCE", 7)
    line = random.Random(0).choices([f"w{n}" for n in range(30)], k=300)
    found = distinct(write, [line])
    rows = counter(found, ["w1"]).count([found.find("w2"), found.find("w0")], Monitor()).wide
    counts = Counter()
    for at, other in ((a, b) for a in range(300) for b in range(300) if line[a] == "w0"):
        if abs(at - other) <= 15 and line[other] not in ("w0", "w1"):
            counts[line[other]] += 1 / (1 + abs(at - other) / 8)
    noise = {word: count**0.75 for word, count in Counter(line).items()}

    def weight(word):
        ratio = counts[word] / counts.total() / (noise[word] / sum(noise.values()))
        return max(math.log(ratio), 0) * counts[word] ** 0.5 if ratio else 0

    np.testing.assert_allclose(rows.toarray()[1], list(map(weight, found.words)), atol=1e-4)


def test_contexts_cross_line_ends_in_wrapped_text_but_not_between_records(write):
    chance = random.Random(0)
    topics = [[f"t{topic}w{n}" for n in range(20)] for topic in range(40)]
    wrapped = [chance.choices(topic, k=8) for topic in topics for _ in range(20)]
    assert counter(distinct(write, wrapped)).across_lines > 0.8
    chance.shuffle(wrapped)
    assert counter(distinct(write, wrapped)).across_lines < 0.1


def test_line_ends_are_judged_by_the_whole_text(write):
    """Records without a topic fill the first million places."""
    chance = random.Random(0)
    topics = [[f"t{topic}w{n}" for n in range(20)] for topic in range(40)]
    wrapped = [chance.choices(topic, k=8) for topic in topics for _ in range(20)]
    stop_words = [f"s{n}" for n in range(50)]
    records = [chance.choices(stop_words, k=50) for _ in range(21_000)]
    assert counter(distinct(write, records + wrapped), stop_words).across_lines > 0.8


def test_families_of_many_words_that_begin_alike_take_little_memory(write):
    size, chance = 12_000, np.random.default_rng(0)
    words, kinds = [f"req{n}" for n in range(size)], np.arange(size) % 30
    base = Vectors(words, np.eye(30)[kinds] + chance.normal(0, 0.01, (size, 30)))
    found, space = distinct(write, [words]), Space(base, Monitor())
    tracemalloc.start()
    try:
        families = CorpusWords.of(found, space, set(), Monitor()).families
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    np.testing.assert_array_equal(families, kinds)
    assert peak < size**2 / 2
