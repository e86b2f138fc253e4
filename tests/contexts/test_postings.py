"""Postings, repeats and windows, against plain loops over the same text."""

import pickle
import random
import shutil
from collections import Counter

import numpy as np
import pytest
from scipy import sparse

from rarevec import Monitor, read_corpus
from rarevec.contexts.buckets import open_buckets
from rarevec.contexts.concordance import count_phrases, find_uses, quote
from rarevec.contexts.formulas import is_label, without_formulas
from rarevec.contexts.indexed import indexed
from rarevec.contexts.windows import Surroundings, Window, wide_weights
from rarevec.files.cache import clear_cache


def index(write, lines):
    return indexed(read_corpus(write("a.txt", "\n".join(map(" ".join, lines)))), Monitor())


@pytest.fixture(params=range(4))
def lines(request, monkeypatch):
    """Text with many repeats, which is indexed in many blocks, buckets and passes."""
    monkeypatch.setattr("rarevec.contexts.repeats.BLOCK", 41)
    monkeypatch.setattr("rarevec.contexts.repeats._PLACES_PER_BUCKET", 70)
    monkeypatch.setattr("rarevec.contexts.postings.BLOCK", 37)
    monkeypatch.setattr("rarevec.contexts.postings._PLACES_SORTED_AT_ONCE", 100)
    chance, words = random.Random(request.param), ["aa", "bb", "cc", "dd", "AA"]
    pieces = [chance.choices(words, k=chance.randint(1, 12)) for _ in range(6)]
    return [words] + [chance.choice(pieces) + chance.choice([[], *pieces]) for _ in range(40)]


def surroundings(lines):
    """Of each token in turn."""
    for line in lines:
        small = [word.lower() for word in line]
        for at, word in enumerate(line):
            yield tuple(small[max(at - 6, 0) : at]), word, tuple(small[at + 1 : at + 7])


def test_a_use_counts_once_for_each_distinct_surrounding(write, lines):
    text, copies = index(write, lines).with_capitals_apart([0]), Counter(surroundings(lines))
    assert dict(zip(text.words, text.distinct.counts, strict=True)) == Counter(
        word for _, word, _ in copies
    )
    ids, weights = text.read_ids(0, text.length), text.postings.read_weights(0, text.length)
    np.testing.assert_allclose(weights[ids >= 0], [1 / copies[use] for use in surroundings(lines)])
    assert [text.words[token] for token in ids[ids >= 0]] == [w for line in lines for w in line]
    distinct = text.distinct.read_ids(0, text.length)
    assert [text.words[token] for token in distinct[distinct >= 0]] == [w for _, w, _ in copies]


@pytest.mark.parametrize("apart", [[], [0]])
def test_every_run_of_tokens_is_found_where_it_stands(write, lines, apart):
    text, chance = index(write, lines).with_capitals_apart(apart), random.Random(0)
    for only_distinct, view in (False, text), (True, text.distinct):
        ids = view.read_ids(0, text.length).tolist()
        for size in (1, 1, 1, 2, 2, 2, 3, 3, 4):
            run = chance.choices(range(len(text.words)), k=size)
            found = text.postings.places(run, only_distinct=only_distinct).tolist()
            assert found == [at for at in range(len(ids)) if ids[at : at + size] == run]


def test_a_window_adds_up_its_weights_by_word_and_by_use(write, lines):
    text = index(write, lines)
    ids, size = text.distinct.read_ids(-3, text.length + 3).tolist(), len(text.words)
    words, every = text.postings.sample(range(size), 1000), np.arange(size, dtype=np.int32)
    by_use = []
    for uses in words:
        for place in uses.places + 3:
            by_use.append(row := np.zeros(size + 1))
            for step in (-1, 1):
                passed = [ids[place + step * distance] for distance in (1, 2, 3)]
                for at, token in enumerate(passed):
                    row[token] += (0.5 if -1 in passed[:at] else 1) / (1 + (at + 1) / 8)
            row[ids[place]] = 0
    around, window = (
        Surroundings.of(text.postings, words, 3),
        Window(wide_weights(3), 0.5, every, every),
    )
    expected, table = np.array(by_use)[:, :size], np.random.default_rng(0).random((size, 5), "f")
    np.testing.assert_allclose(
        around.by_use().contexts(window).times(table), expected @ table, 1e-5
    )
    rows, expected = around.contexts(window), np.add.reduceat(expected, around.starts[:-1])
    np.testing.assert_allclose(sparse.csr_array(tuple(rows)).toarray(), expected, 1e-5)
    largest = np.take_along_axis(expected, rows.largest(2), axis=1)
    np.testing.assert_allclose(largest, np.sort(expected)[:, :-3:-1], 1e-5)


def test_a_sample_is_spread_over_the_whole_text(write):
    text = index(write, [[f"w{number}", "otter"] for number in range(1000)])
    (uses,) = find_uses(text, ["otter"], 10)
    before = [use.before for use in quote(text, uses.tokens, uses.places)]
    assert (uses.total, before) == (1000, [f"w{number} " for number in range(0, 1000, 100)])


def test_a_phrase_is_found_with_spaces_for_its_hyphens_but_not_across_a_comma(write):
    text = index(write, [["A", "Salt", "Marsh,", "and", "salt"], ["marsh", "salt", "marsh"]] * 2)
    phrases = ["salt marsh", "Salt-marsh", "marsh and", "marsh salt and", "salt lake"]
    *found, first, second, third = find_uses(text, phrases, 9)
    for uses in found:
        assert [use.word for use in quote(text, *uses[:2])] == ["Salt Marsh", "salt marsh"]
    assert first is second is third is None
    assert count_phrases(text, ["salt marsh", "marsh, and"], Monitor()) == [(4, 2), (2, 1)]


def test_a_pickled_copy_holds_no_text_and_the_original_outlives_the_cache(write):
    text = index(write, [[f"w{number % 97}" for number in range(20_000)]])
    places = text.postings.places([3, 4])
    sent = pickle.dumps(text.postings)
    assert len(sent) < text.length
    np.testing.assert_array_equal(pickle.loads(sent).places([3, 4]), places)
    clear_cache()
    np.testing.assert_array_equal(text.postings.places([3, 4]), places)
    np.testing.assert_array_equal(indexed(text.whole, Monitor()).postings.places([3, 4]), places)


@pytest.mark.parametrize("can_remove", [True, False])
def test_postings_of_a_text_that_left_the_cache_do_not_stay(write, cache, monkeypatch, can_remove):
    corpus = read_corpus(write("a.txt", "An otter swims."))
    clear_cache()
    with monkeypatch.context() as patch:
        if not can_remove:  # As on Windows, while they are open.
            patch.setattr("shutil.rmtree", lambda *_, **__: None)
        assert len(indexed(corpus, Monitor()).postings.places([0, 1])) == 1
    if not can_remove:
        clear_cache()
    assert not any((cache / "postings").iterdir())


def test_buckets_keep_the_order_of_their_records_on_disk_too(cache, monkeypatch):
    monkeypatch.setattr("rarevec.contexts.buckets._BYTES_IN_MEMORY", 100)
    numbers = np.random.default_rng(0).integers(0, 299, 2000)
    with open_buckets(300, np.int64) as buckets:
        shutil.rmtree(cache)
        for block in np.split(np.arange(2000), [0, 700, 701]):
            buckets.add(block, numbers[block])
        found = [bucket.tolist() for bucket in buckets]
    assert found == [np.flatnonzero(numbers == number).tolist() for number in range(300)]


@pytest.mark.parametrize("seed", range(5))
def test_formulas_are_those_that_plain_counting_finds(write, seed):
    rng = random.Random(seed)
    text = index(write, [rng.choices(["aa", "bb", "cc", "dd"], k=40) for _ in range(35)])
    ids, words = text.distinct.read_ids(-3, text.length + 3), text.postings.sample(range(4), 999)
    is_stop_word = np.arange(4) < 2
    for uses, found in zip(
        words, without_formulas(text.postings, words, is_stop_word), strict=True
    ):
        around = [np.delete(ids[place : place + 7], 3).tolist() for place in uses.places]
        runs = [[(at, *near[at : at + 3]) for at in range(4)] for near in around]
        seen, kept = Counter(), []
        for place, own in zip(uses.places, runs, strict=True):
            if all(seen[run] < 5 for run in own):
                kept.append(place)
            seen.update(run for run in own if min(run) >= 0 and max(run[1:]) >= 2)
        assert found.places.tolist() == kept
        assert 0 < len(kept) < len(uses.places)


def test_a_label_is_a_word_that_is_a_sentence_of_its_own(write):
    lines = [f"Picture {n}, pear, plum (source: w{n}). Laughter. So w{n}." for n in range(9)]
    text = index(write, [line.split() for line in lines])
    words = "source", "laughter", "pear", "picture"
    found = [is_label(text, uses) for uses in find_uses(text, words, 99)]
    assert found == [True, True, False, False]
