import numpy as np
import pytest

from rarevec import Overlay, ReadOptions, Vectors, read_vectors, write_vectors
from tests.vectors.test_files import table

WORDS = ["kiln", "salt_glaze", "Meissen", "café"]
KEYS = ["{}_NOUN", "{}_NNS", "{}|WORK_OF_ART", "/c/en/{}", "/c/de/{}"]


@pytest.mark.parametrize("key", KEYS)
def test_the_plain_word_is_found(key):
    base = table([*map(key.format, WORDS), "</s>"])
    typed = ["KILN", "salt glaze", "meissen", "cafe\u0301", "</s>", key.format("kiln"), "salt"]
    assert list(map(base.find, typed)) == [0, 1, 2, 3, 4, 0, None]


def test_the_case_and_then_the_first_row_decide():
    base = table(["Slip_PROPN", "slip_VERB", "slip_NOUN", "New::York_PROPN"])
    assert list(map(base.find, ["slip", "Slip", "slip_NOUN", "new york"])) == [1, 0, 2, 3]


@pytest.mark.parametrize(
    "keys",
    [
        ["vitamin_X", "Gary_IN", "kiln", "clay", "slip"],
        ["vitamin_C", "Gary_TX", "GENE_ABC", "log_in"],
        ["vitamin_X"],
    ],
)
def test_ordinary_phrases_are_no_keys(keys):
    assert not any(word in table(keys) for word in ("vitamin", "Gary", "log"))


@pytest.mark.parametrize(("language", "rows"), [("en", [2, 3]), ("de", [0, 3]), ("it", [2, 3])])
def test_the_language_in_use_is_preferred(tmp_path, language, rows):
    write_vectors(table(["/c/de/gift", "/c/da/gift", "/c/en/gift", "/c/fr/four"]), tmp_path / "a")
    base = read_vectors(tmp_path / "a", options=ReadOptions(language=language))
    merged = Overlay(base, {"raku": np.ones(5)}).merged()
    for each in (base, merged):
        assert [each.find("gift"), each.find("four")] == rows
    assert merged.words[-1] == f"/c/{'de' if language == 'de' else 'en'}/raku"


@pytest.mark.parametrize(("key", "new"), [("{}_NOUN", "{}"), ("/c/en/{}", "/c/en/{}")])
def test_merging_keeps_the_keys(key, new):
    base = table(keys := [*map(key.format, WORDS)])
    added = table(["Salt glaze", "KILN", *(f"new word{n}" for n in range(3))], seed=1)
    overlay = Overlay(base, {word: added[word] for word in added}, apart=["KILN"])
    merged = overlay.merged()
    assert merged.words[:6] == (*keys, new.format("KILN"), new.format("new_word0"))
    for each in (overlay, merged):
        np.testing.assert_array_equal([each[word] for word in added], added.matrix)
        np.testing.assert_array_equal(each["kiln"], base["kiln"])
    assert Vectors(merged.words[:7], merged.matrix[:7]).find("salt glaze") == 1


def test_a_word_and_its_key_may_both_be_added():
    added = {"raku": np.ones(5), "/c/en/raku": np.zeros(5)}
    merged = Overlay(table(["/c/en/kiln", "/c/en/slip"]), added).merged()
    assert {word: merged[word][0] for word in added} == {"raku": 1, "/c/en/raku": 0}


def test_another_languages_word_is_never_replaced():
    base = table(["/c/en/kiln", "/c/de/ton"])
    merged = Overlay(base, {"ton": np.ones(5)}).merged()
    assert merged.words == (*base.words, "/c/en/ton")
    assert np.array_equal(merged.matrix[:2], base.matrix)
