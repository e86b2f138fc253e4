from unicodedata import normalize

import numpy as np
import pytest
from gensim.models import KeyedVectors, Word2Vec
from scipy.spatial.distance import cosine as cosine_distance

from rarevec import Overlay, ReadOptions, Vectors, read_vectors, write_vectors


def numbered(*words):
    return Vectors(words, [[1, n] for n in range(len(words))])


def brute_force(vectors, word, count):
    others = [(other, 1 - cosine_distance(vectors[word], vectors[other])) for other in vectors]
    return dict(sorted(others, key=lambda pair: -pair[1])[1 : count + 1])


def test_look_up_tries_the_exact_spelling_first():
    vectors = numbered("Reed", "reed", "New_York", "NEW_YORK", "café", "salt marsh")
    asked = ["Reed", "REED", "NEW YORK", "new york", "Cafe\u0301", "Salt_Marsh", "absent"]
    assert list(map(vectors.find, asked)) == [0, 1, 3, 2, 4, 5, None]
    with pytest.raises(KeyError):
        vectors["absent"]


def test_a_table_is_immutable_and_consistent():
    with pytest.raises(ValueError, match="read-only"):
        numbered("a")["a"][0] = 2
    with pytest.raises(ValueError, match="distinct"):
        numbered("a", "a")


@pytest.mark.parametrize("count", [0, 5, 100])
def test_neighbours_agree_with_brute_force(count):
    chance = np.random.default_rng(0)
    base = Vectors([f"w{n}" for n in range(40)], chance.standard_normal((40, 6)))
    overlay = Overlay(base, {word: chance.standard_normal(6) for word in ("w1", "w2", "new")})
    for model, whole in ((base, base), (overlay, overlay.merged())):
        for word in whole:
            found, expected = dict(model.most_similar(word, count)), brute_force(whole, word, count)
            assert list(found) == list(expected)
            assert found == pytest.approx(expected, abs=1e-5)


def test_a_zero_vector_is_similar_to_nothing():
    vectors = Vectors("ab", [[0, 0], [1, 1]])
    assert vectors.similarity("a", "b") == 0
    assert vectors.most_similar("b") == [("a", 0)]


def test_an_added_word_replaces_the_row_that_the_base_finds_for_it():
    base = numbered("Apple", "apple", "new_york", "Salt_Marsh", "folmu")
    added = {"apple": 2, "new york": 3, "salt marsh": 4, "Folmu": 5, "reed bed": 6}
    merged = Overlay(base, {word: [x, 0] for word, x in added.items()}).merged()
    assert merged.words == (*base.words, "reed_bed")
    assert merged.matrix[:, 0].tolist() == [1, 2, 3, 4, 5, 6]
    assert base["apple"][0] == 1


def test_the_exact_spelling_wins_the_row_and_the_other_word_is_appended():
    merged = Overlay(numbered("folmu"), {"Folmu": [2, 0], "folmu": [3, 0]}).merged()
    assert (merged.words, merged.matrix[:, 0].tolist()) == (("folmu", "Folmu"), [3, 2])


SPELLINGS = [
    *("apple", "Apple", "APPLE", "a b", "a_b", "A_B", "A b", "a  b", "café", "cafe\u0301", "Café"),
    *("電腦x", "电脑x", "电脑X", "電腦X", "otter"),
]


def test_an_overlay_answers_as_its_merged_table_does():
    chance = np.random.default_rng(0)
    for _ in range(400):
        known, new = (chance.permutation(SPELLINGS)[: chance.integers(8)].tolist() for _ in "ab")
        base = Vectors(known, chance.standard_normal((len(known), 5)))
        overlay = Overlay(base, {word: chance.standard_normal(5) for word in new})
        merged = overlay.merged()
        assert merged.words[: len(base)] == base.words
        assert set(map(bytes, overlay.added.matrix)) <= set(map(bytes, merged.matrix))
        assert [word in overlay for word in SPELLINGS] == [word in merged for word in SPELLINGS]
        for word in filter(merged.__contains__, SPELLINGS):
            assert overlay[word].tolist() == merged[word].tolist(), (known, new, word)
            other = merged.words[-1]
            assert overlay.similarity(word, other) == merged.similarity(word, other)
            found, expected = (dict(each.most_similar(word, 3)) for each in (overlay, merged))
            assert list(found) == list(expected)
            assert found == pytest.approx(expected, abs=1e-5)


def test_merging_keeps_the_counts():
    base = Vectors(["otter", "folmu"], [[1], [2]], counts=[9, 3])
    assert Overlay(base, {"Folmu": [3], "reed": [4]}).merged().counts.tolist() == [9, 3, 1]
    assert Overlay(numbered("a"), {"b": [1, 2]}).merged().counts is None


def test_an_added_word_hides_only_the_word_that_it_stands_for():
    overlay = Overlay(numbered("Apple", "apple", "paris"), {"apple": [1, 9], "Paris": [1, 2]})
    assert [word for word, _ in overlay.most_similar("Paris")] == ["apple", "Apple"]


def test_an_empty_overlay_is_its_base():
    overlay = Overlay(base := numbered("a", "b"), {})
    assert overlay.most_similar("A") == base.most_similar("A")
    assert overlay.merged().words == base.words
    assert "c" not in overlay


def test_look_up_keeps_the_case_across_unicode_forms():
    for stored, typed in (("NFC", "NFD"), ("NFD", "NFC")):
        vectors = numbered(*(normalize(stored, word) for word in ("café", "Café", "IL-6", "don’t")))
        asked = [normalize(typed, word) for word in ("Café", "CAFÉ", "il\u20116", "don't")]
        assert list(map(vectors.find, asked)) == [1, 0, 2, 3]


def test_turkish_capitals_find_their_word_and_merge_into_its_row():
    base = Vectors(["ışık", "bit", "bıt"], np.eye(3))
    assert [base.find(word) for word in ("IŞIK", "Işık", "BIT", "isik")] == [0, 0, 1, None]
    assert Overlay(base, {"IŞIK": [1, 1, 1]}).merged().words == base.words


def test_the_other_chinese_script_comes_after_the_words_own():
    vectors = numbered("学习", "電腦", "後", "后", "T細胞")
    asked = ["學習", "电脑", "後", "后", "t细胞", "水獺"]
    assert list(map(vectors.find, asked)) == [0, 1, 2, 3, 4, None]


def test_to_and_from_gensim_are_copies():
    vectors = Vectors(["otter", "heron"], [[1, 0], [1, 1]], counts=[5, 2])
    keyed = vectors.to_gensim()
    assert keyed.get_vecattr("heron", "count") == 2
    keyed.add_vectors(["reed"], np.float32([[0, 1]]))
    assert keyed.most_similar("otter")[0][0] == "heron"
    back = Vectors.from_gensim(keyed)
    keyed.vectors[:] = 9
    assert (back.words, back.matrix.tolist()) == ((*vectors, "reed"), [[1, 0], [1, 1], [0, 1]])
    assert back.counts.tolist() == [5, 2, 0]


@pytest.mark.parametrize("rows", ["a 1\nb 2\nc 3\n", "a 1\na 2\nc 3\n"])
def test_the_counts_that_gensim_makes_up_are_not_taken(write, rows):
    keyed = KeyedVectors.load_word2vec_format(write("a.txt", f"3 1\n{rows}"))
    assert keyed.get_vecattr("a", "count") == 3
    assert Vectors.from_gensim(keyed).counts is None


def test_a_gensim_models_counts_are_taken():
    model = Word2Vec([["otter"] * 7 + ["reed"] * 6], vector_size=2, min_count=1, workers=1)
    assert Vectors.from_gensim(model.wv).counts.tolist() == [7, 6]


@pytest.mark.parametrize("counts", [[9, 7, 1], [3, 2, 1], None])
def test_gensims_format_keeps_the_counts_even_through_the_cache(tmp_path, monkeypatch, counts):
    monkeypatch.setattr("rarevec.vectors.files._SMALLEST", 0)
    write_vectors(Vectors(["a", "b c", "d"], np.eye(3), counts), tmp_path / "a.kv")
    for first in (None, None, 2):
        options = ReadOptions(trust_pickle=True, first_words=first)
        read = read_vectors(tmp_path / "a.kv", options=options).counts
        assert (read if read is None else read.tolist()) == (counts and counts[:first])
