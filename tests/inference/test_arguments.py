"""An argument of the wrong kind either does what was meant, or is refused with a remedy."""

import numpy as np
import pytest

import rarevec
from rarevec import (
    CancelledError,
    Edits,
    Evidence,
    Hit,
    InferenceSettings,
    Inferrer,
    Method,
    Monitor,
    Pair,
    PairSet,
    SettingError,
    Vectors,
)
from rarevec.inference import paper
from tests.inference.topics import WORDS, Local, inferrer, topical


def test_a_lone_string_is_one_word():
    assert [each.word for each in inferrer(topical(), []).infer_all("rivbas")] == ["rivbas"]


@pytest.mark.parametrize("given", [str, lambda w: [w], lambda w: {w}, lambda w: iter([w])])
def test_collections_of_words_take_their_declared_types(given):
    edits = Edits(
        added_words=given("drug"), excluded_words=given("bank"), excluded_evidence=given("titles")
    )
    settings = InferenceSettings(stop_words=given("the"), noise_words=given("blog"))
    assert edits.added_words == ("drug",)
    sets = [
        edits.excluded_words,
        edits.excluded_evidence,
        settings.stop_words,
        settings.noise_words,
    ]
    assert sets == [{"bank"}, {"titles"}, {"the"}, {"blog"}]
    assert {type(each) for each in sets} == {frozenset}
    assert next(iter(edits.excluded_evidence)) is Evidence.TITLES


def test_a_lone_hit_an_empty_string_and_a_set_of_added_words():
    hit = Hit("a", "b", "c")
    assert Edits(excluded_hits=hit).excluded_hits == frozenset({hit})
    assert Edits(added_words="") == Edits()
    assert Edits(added_words=set("hgfedcba")).added_words == tuple("abcdefgh")


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: Edits(added_words=["a", 3]), "added_words must be"),
        (lambda: Edits(excluded_words=None), "excluded_words must be"),
        (lambda: Edits(excluded_hits="a title"), "excluded_hits must be one Hit"),
        (lambda: Edits(excluded_evidence="title"), "“title” is not one of titles"),
        (lambda: Edits(definition=["a"]), "definition must be text"),
        (lambda: InferenceSettings(stop_words=b"the"), "stop_words must be"),
        (lambda: InferenceSettings(language=None), "language must be a code"),
        (lambda: Inferrer("glove.txt"), "read_vectors"),
        (lambda: Inferrer(topical(), [3]), "open_source"),
        (lambda: Inferrer(topical(), [], "fine"), "must be InferenceSettings"),
        (lambda: Inferrer(topical(), lexicon="wordnet"), "open_lexicon"),
        (lambda: Inferrer(topical()).infer(["a"]), "one word or phrase"),
        (lambda: Inferrer(topical()).infer("a", edits={"definition": "b"}), "must be Edits"),
        (lambda: Inferrer(topical()).infer_all(["a", np.nan]), "not nan"),
        (lambda: rarevec.missing_words("papers", topical()), "one Corpus or several"),
        (lambda: rarevec.overlay(topical(), "a"), "one Inference or several"),
    ],
)
def test_junk_is_refused_with_what_to_pass(call, message):
    with pytest.raises(SettingError, match=message):
        call()


@pytest.mark.parametrize("name", ["hits", "related_words", "epochs", "step"])
@pytest.mark.parametrize("value", [12.5, "3", None, np.nan, np.inf, -1])
def test_a_number_that_cannot_work_is_refused(name, value):
    with pytest.raises(SettingError, match=name.replace("_", ".")):
        InferenceSettings(**{name: value})


@pytest.mark.parametrize("name", ["hits", "related_words", "epochs"])
@pytest.mark.parametrize("value", [np.int8(100), 10**9, np.int64(2**63 - 1)])
def test_any_large_whole_number_works(write, name, value):
    base, path = topical(), write("a.txt", "otter rivba\notter rivba sunba")
    found, usual = (inferrer(base, path, method="fine", **{name: n}) for n in (value, 1000))
    assert type(getattr(found.settings, name)) is int
    assert found.infer("otter").vector.tolist() == usual.infer("otter").vector.tolist()


def test_fine_tuning_that_never_settles_can_be_cancelled_and_has_an_end(monkeypatch):
    # The first and third words point the same way, so the second can never come between them.
    targets = np.array([[1, 0], [-1, 0.1], [2, 0]], np.float32)
    (monitor := Monitor()).cancel()
    with pytest.raises(CancelledError):
        paper.fine_tune(tuple("abc"), targets, 2**63 - 1, 0.1, monitor)
    monkeypatch.setattr(paper, "_MOST_MOVES", 1000)
    with pytest.raises(SettingError, match="Lower epochs"):
        paper.fine_tune(tuple("abc"), targets, 2**63 - 1, 0.1)


@pytest.mark.parametrize("given", [str, lambda p: p, lambda p: [str(p)], rarevec.open_source])
def test_a_source_may_be_a_path_and_may_come_alone(write, given):
    source = given(write("a.txt", "otter rivba"))
    result = inferrer(topical(), [], method="coarse").varied(sources=source).infer("otter")
    assert result.fine_tuning.words == ("rivba",)


@pytest.mark.parametrize("method", list(Method))
@pytest.mark.parametrize("value", [np.nan, -np.inf, 1e30])
def test_a_base_with_a_value_that_is_not_finite_is_refused_by_its_word(method, value):
    matrix = topical(dim=5000).matrix.copy()
    matrix[70, 3] = value
    with pytest.raises(SettingError, match=f"“{WORDS[70]}”"):
        inferrer(Vectors(WORDS, matrix), [Local()], method=method).infer("otter")


def test_a_vector_that_is_not_finite_is_not_scored():
    with pytest.raises(SettingError, match="“b”"):
        rarevec.evaluate(PairSet("set", (Pair("a", "b", 1),)), Vectors("ab", [[1], [np.nan]]))


@pytest.mark.parametrize("method", list(Method))
def test_an_empty_base_is_refused_but_zero_rows_work(method):
    with pytest.raises(SettingError, match="base is empty"):
        inferrer(Vectors([], np.zeros((0, 5))), [Local()], method=method).infer("otter")
    zeros = Vectors(WORDS, np.zeros((len(WORDS), 5)))
    assert not inferrer(zeros, [Local()], method=method, refine=True).infer("rivba").vector.any()
