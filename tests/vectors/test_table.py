from unicodedata import normalize

import numpy as np
import pytest
from scipy.spatial.distance import cosine as cosine_distance

from rarevec import Overlay, Vectors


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


def test_an_overlay_answers_as_its_merged_table_does():
    base = numbered("Apple", "apple", "new_york", "Salt_Marsh")
    overlay = Overlay(base, {"apple": [2, 0], "new york": [3, 0], "salt marsh": [4, 0]})
    merged = overlay.merged()
    assert merged.words == (*base.words, "salt_marsh")
    asked = ["Apple", "apple", "APPLE", "new_york", "New York", "Salt Marsh", "salt_marsh"]
    assert [overlay[word][0] for word in asked] == [1, 2, 2, 3, 3, 1, 4]
    assert [merged[word][0] for word in asked] == [1, 2, 2, 3, 3, 1, 4]
    assert base["apple"][0] == 1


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


def test_the_other_chinese_script_is_the_last_resort():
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
