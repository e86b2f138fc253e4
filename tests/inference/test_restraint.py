"""Weak evidence must not pass for strong, nor overrule what is known."""

import numpy as np
import pytest

import rarevec
from rarevec import Confidence, Edits, InferenceSettings, Inferrer, Status, load_starter
from rarevec.vectors.arrays import cosine


@pytest.fixture
def inferrer():
    return Inferrer(load_starter(), settings=InferenceSettings(refine=True))


@pytest.mark.parametrize("word", ["ثعلب", "ქართული", "😀"])
def test_a_word_that_shares_no_letters_with_the_base_has_no_evidence(inferrer, word):
    assert inferrer.infer(word).status == Status.NO_EVIDENCE


@pytest.mark.parametrize("word", ["qxzjv", "zzkqpwvt", "wvqjkzx" * 50])
def test_nonsense_has_low_confidence(inferrer, word):
    assert inferrer.infer(word).confidence == Confidence.LOW


def test_an_idle_edit_leaves_a_well_known_word_where_it_is(inferrer):
    result = inferrer.infer("river", edits=Edits(excluded_words=frozenset({"zebra"})))
    assert cosine(result.vector, inferrer.base["river"]) > 0.999


def test_an_added_word_moves_a_well_known_word_and_keeps_its_length(inferrer):
    vector, base = (
        inferrer.infer("river", edits=Edits(added_words=("zebra",))).vector,
        inferrer.base,
    )
    assert cosine(vector, base["zebra"]) > 0.7
    assert cosine(vector, base["river"]) > 0.4
    assert np.linalg.norm(vector) == pytest.approx(np.linalg.norm(base["river"]))


def test_an_excluded_part_of_a_phrase_does_not_count(inferrer):
    result = inferrer.infer("salt marsh", edits=Edits(excluded_words=frozenset({"Salt"})))
    assert "salt" not in result.shares[0].words


def test_a_typo_is_not_read_from_the_page_that_had_it_and_an_abbreviation_is_no_typo():
    base = rarevec.load_starter()
    typo, abbreviation = rarevec.Inferrer(base).infer_all(["goverment", "OECDT"])
    assert base.most_similar(typo.vector, 1)[0][0] == "government"
    assert (typo.confidence, abbreviation.confidence) == ("medium", "low")


def test_a_number_in_a_title_is_no_related_word(write):
    source = write("a.jsonl", '{"title": "Rivers in 2010", "text": "The zorvex swims."}')
    inferrer = rarevec.Inferrer(
        rarevec.load_starter(), source, lexicon=rarevec.open_lexicon("none")
    )
    assert [each.word for each in inferrer.infer("zorvex").related] == ["rivers"]
