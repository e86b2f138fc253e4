"""The quick ways of finding look-alikes, against plain ones."""

import math
import random
from collections import Counter

import numpy as np
import pytest

from rarevec import Monitor, Vectors
from rarevec.inference.fused import stored
from rarevec.inference.fused.clues import ClueQuery
from rarevec.inference.fused.ngrams import NgramIndex
from rarevec.inference.fused.stems import StemIndex
from rarevec.inference.fused.typos import _slips
from rarevec.model.space import Space

LETTERS = "abcdeé"


def random_words(count, seed, longest=9):
    chance = random.Random(seed)
    made = ("".join(chance.choices(LETTERS, k=chance.randint(3, longest))) for _ in range(count))
    return list(dict.fromkeys(made))


def ngrams(word):
    marked = f"<{word}>"
    return {marked[at : at + n] for n in range(3, 7) for at in range(len(marked) - n + 1)}


def test_the_regression_is_kernel_ridge_on_the_most_alike_words():
    words, hidden = random_words(400, 0), frozenset(range(0, 400, 7))
    frequencies = Counter(each for word in words for each in ngrams(word))

    def vector(word):
        values = {each: math.log1p(len(words) / (frequencies[each] or 1)) for each in ngrams(word)}
        return {each: value / math.hypot(*values.values()) for each, value in values.items()}

    def cosine(first, second):
        return sum(value * second.get(each, 0) for each, value in first.items())

    vectors, asked = list(map(vector, words)), [*random_words(12, 1, longest=20), "xyz"]
    found = NgramIndex(words).regress([ClueQuery(word, hidden) for word in asked])
    assert {0, 32} < {len(each.weights) for each in found}
    for word, (weights, explained, best) in zip(asked, found, strict=True):
        all_likeness = np.array([cosine(vector(word), other) for other in vectors])
        all_likeness[[row for row in hidden if row < len(words)]] = 0
        rows, likeness = list(weights), all_likeness[list(weights)]
        assert sorted(likeness) == pytest.approx(sorted(all_likeness[all_likeness > 0])[-32:])
        gram = np.array([cosine(vectors[a], vectors[b]) for a in rows for b in rows])
        ridged = gram.reshape(len(rows), len(rows)) + 0.5 * np.eye(len(rows))
        expected = np.linalg.solve(ridged, likeness)
        assert list(weights.values()) == pytest.approx(expected, abs=1e-5)
        assert (explained, best) == pytest.approx((expected @ likeness, max([0, *likeness])), 1e-4)


def one_slip_away(word):
    for at in range(len(word) + 1):
        before, after = word[:at], word[at:]
        yield from (before + after[1:], before + after[1:2] + after[:1] + after[2:])
        yield from (before + letter + rest for letter in LETTERS for rest in (after, after[1:]))


def test_every_word_that_is_one_slip_away_is_found():
    words = random_words(3000, 2, longest=7)
    index, total = StemIndex(words), 0
    for word in random_words(300, 3):
        if not any(3 * letter in word for letter in LETTERS):
            found = {spelling for spelling, _ in _slips(word, word, index)} & set(words) - {word}
            assert found == set(one_slip_away(word)) & set(words) - {word}
            total += len(found)
    assert total > 1000


def test_a_bag_is_the_weighted_mean_of_its_words_directions():
    chance, words = np.random.default_rng(0), random_words(50, 4)
    matrix = (chance.normal(size=(len(words), 9)) + 1) * chance.uniform(0.1, 9, (len(words), 1))
    units = matrix / np.linalg.norm(matrix, axis=1, keepdims=True)
    centred = units - units.mean(axis=0)
    directions = centred / np.linalg.norm(centred, axis=1, keepdims=True)
    bags = [{3: 1.0, 7: -0.5, 9: 2.0, 4: 0.4}, {}, {5: 0.0}, dict.fromkeys(range(20), 1.0)]
    found = Space(Vectors(words, matrix), Monitor()).mix(bags)
    assert found[1:3] == [None, None]
    assert (found[0].words, found[3].words) == ((words[9], words[3]), tuple(words[:5]))
    for weights, bag in zip(bags[::3], found[::3], strict=True):
        mean = [*weights.values()] @ directions[[*weights]] / sum(map(abs, weights.values()))
        assert bag.direction * bag.coherence == pytest.approx(mean, abs=1e-5)


def test_what_is_made_of_many_words_is_kept_and_made_again_if_damaged(cache, monkeypatch):
    monkeypatch.setattr(stored, "_FEWEST_WORDS", 2)
    made = []

    def lengths(*words):
        def make(words):
            made.append(words)
            return {"lengths": np.array(list(map(len, words)))}

        return stored.stored_arrays("lengths", words, make)["lengths"].tolist()

    assert lengths("a", "bc") == lengths("a", "bc") == [1, 2]
    (entry,) = (cache / "fits").iterdir()
    assert lengths("ab", "c") == [2, 1]
    entry.write_bytes(entry.read_bytes().replace(b"\2\0\0\0", b"\7\0\0\0"))
    assert lengths("a", "bc") == [1, 2]
    assert made == [("a", "bc"), ("ab", "c"), ("a", "bc")]
