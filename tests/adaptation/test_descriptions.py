"""A word's contexts, against plain counts of the same text."""

import math
import random
import tracemalloc
from collections import Counter

import numpy as np

from rarevec import Monitor, Vectors, read_corpus
from rarevec.adaptation.descriptions import Describer, weight_across_lines
from rarevec.adaptation.trained import TrainedVectors
from rarevec.adaptation.words import CorpusWords
from rarevec.contexts.indexed import indexed
from rarevec.model.space import Space
from rarevec.vectors.arrays import unit


def distinct(write, lines):
    return indexed(read_corpus(write("a.txt", "\n".join(map(" ".join, lines)))), Monitor())


def words_of(text, stop_words=()):
    space = Space(Vectors(["other"], [[1, 0]]), Monitor())
    return CorpusWords.of(text, space, set(stop_words), Monitor())


def across_lines(text, stop_words=()):
    return weight_across_lines(text, words_of(text, stop_words))


def test_wide_contexts_are_ppmi_times_the_root_of_the_count(write):
    line = random.Random(0).choices([f"w{n}" for n in range(30)], k=300)
    found, one_hot = distinct(write, [line]), TrainedVectors(np.arange(30), np.eye(30, dtype="f"))
    describer = Describer.of(found, words_of(found, ["w1"]), one_hot, 1.0)
    rows = describer.describe_tokens([found.words.index("w2"), found.words.index("w0")]).parts[3]
    counts = Counter()
    for at, other in ((a, b) for a in range(300) for b in range(300) if line[a] == "w0"):
        if abs(at - other) <= 15 and line[other] not in ("w0", "w1"):
            counts[line[other]] += 1 / (1 + abs(at - other) / 8)
    noise = {word: count**0.75 for word, count in Counter(line).items()}

    def weight(word):
        ratio = counts[word] / counts.total() / (noise[word] / sum(noise.values()))
        return max(math.log(ratio), 0) * counts[word] ** 0.5 if ratio else 0

    np.testing.assert_allclose(rows[1], unit(np.array(list(map(weight, found.words)))), atol=1e-4)


def test_contexts_cross_line_ends_in_wrapped_text_but_not_between_records(write):
    chance = random.Random(0)
    topics = [[f"t{topic}w{n}" for n in range(20)] for topic in range(40)]
    wrapped = [chance.choices(topic, k=8) for topic in topics for _ in range(20)]
    assert across_lines(distinct(write, wrapped)) > 0.8
    chance.shuffle(wrapped)
    assert across_lines(distinct(write, wrapped)) < 0.1


def test_line_ends_are_judged_by_the_whole_text(write):
    """Records without a topic fill the first million places."""
    chance = random.Random(0)
    topics = [[f"t{topic}w{n}" for n in range(20)] for topic in range(40)]
    wrapped = [chance.choices(topic, k=8) for topic in topics for _ in range(20)]
    stop_words = [f"s{n}" for n in range(50)]
    records = [chance.choices(stop_words, k=50) for _ in range(21_000)]
    assert across_lines(distinct(write, records + wrapped), stop_words) > 0.8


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
