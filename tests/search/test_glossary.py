import pickle
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from rarevec import Edits, Evidence, Hit, Inferrer, Status, Vectors, load_starter, open_source
from rarevec.search.glossary import CONTEXTS, Glossary, GlossarySense, headword_key, write_glossary
from rarevec.vectors.arrays import cosine

ENTRIES = {
    "cafeaulait": [
        GlossarySense("Wiktionary", ("latte",), ("coffee", "milk")),
        GlossarySense("WordNet", (), ("brown", "colour")),
    ],
    "zorbex": [GlossarySense(CONTEXTS, (), ("fever", "dose"))],
}


@pytest.fixture
def glossary(tmp_path):
    write_glossary(ENTRIES, tmp_path / "glossary.sqlite")
    return Glossary(tmp_path / "glossary.sqlite")


@pytest.mark.parametrize("word", ["Café au lait", "cafe-au-lait", "CafeAuLait", "cafe_au_lait_(x)"])
def test_a_headword_is_found_however_it_is_written(glossary, word):
    assert glossary.senses(word) == ENTRIES["cafeaulait"]
    assert glossary.among(["cafe au", word, ""]) == {word}


def test_signs_that_make_another_word_stay_in_the_key():
    assert len(set(map(headword_key, ["c", "C++", "c#", "(c) x"]))) == 4


def test_senses_are_hits_on_any_thread_and_in_a_copy(glossary, monitor):
    hit = Hit("café au lait, latte", "coffee, milk", "Wiktionary", "glossary")
    with ThreadPoolExecutor(4) as pool:
        found = pool.map(lambda _: glossary.search("café au lait", 1, monitor), range(200))
        assert list(found) == [[hit]] * 200
    assert pickle.loads(pickle.dumps(glossary)).search("café au lait", 1, monitor) == [hit]
    assert glossary.search("'; DROP TABLE entries", 5, monitor) == []


def test_the_fingerprint_follows_the_content(glossary, tmp_path):
    write_glossary({"zorbex": ENTRIES["zorbex"]}, tmp_path / "other.sqlite")
    assert Glossary(tmp_path / "other.sqlite").fingerprint != glossary.fingerprint


def test_a_damaged_glossary_is_a_failing_source(write):
    result = Inferrer(load_starter(), Glossary(write("a.sqlite", "junk" * 99))).infer("zorbex")
    assert "Install RareVec again" in result.failures[0]


def test_its_evidence_is_named_and_corrected_like_any_other(glossary):
    base = load_starter()
    inferrer, no_spelling = Inferrer(base, glossary), {"excluded_evidence": "spelling"}
    whole = inferrer.infer("cafe au lait", edits=Edits(**no_spelling))
    assert [each.evidence for each in whole.shares] == [Evidence.DEFINITIONS]
    assert cosine(whole.vector, base["coffee"]) > cosine(whole.vector, base["colour"])
    edits = Edits(excluded_hits=whole.hits[0].hit, excluded_words="brown", **no_spelling)
    corrected = inferrer.infer("cafe au lait", edits=edits)
    assert corrected.shares[0].words == ("colour",)
    assert inferrer.infer("zorbex", edits=Edits(**no_spelling)).shares[0].evidence == "contexts"


def test_it_serves_any_english_base_unless_it_is_turned_off(monkeypatch):
    monkeypatch.setattr("rarevec.inference.fits._HIDDEN_WORDS", 500)
    starter = load_starter()
    turn = np.linalg.qr(np.random.default_rng(0).normal(size=(300, 40)))[0]
    words = [word for word in starter.words[:8000] if word != "volcano"]
    base = Vectors(words, np.array([starter[word] for word in words]) @ turn)
    result = Inferrer(base).infer("volcano", edits=Edits(excluded_evidence="spelling"))
    assert cosine(result.vector, starter["volcano"] @ turn) > 0.5
    assert Inferrer(base, []).infer("volcano").hits == ()


def test_a_file_of_its_name_is_that_file(write, monkeypatch):
    monkeypatch.chdir(write("glossary/a.txt", "An otter.").parent.parent)
    assert not isinstance(open_source("glossary"), Glossary)


def test_a_guess_gives_way_to_a_definition_that_it_does_not_fit():
    base = load_starter()
    inferrer = Inferrer(base)
    guess = inferrer.infer("volcanzic")
    assert (guess.status, guess.confidence == "high") == (Status.GUESSED, False)
    other = inferrer.infer("volcanzic", edits=Edits(definition="a drug for high blood pressure"))
    assert [each.evidence for each in other.shares] == [Evidence.EDITS]
    assert "drug" in other.fine_tuning.words
    fitting = inferrer.infer("volcanzic", edits=Edits(definition="of lava and eruptions"))
    assert [each.evidence for each in fitting.shares] == [Evidence.EDITS, Evidence.SPELLING]


@pytest.mark.parametrize("number", ["2.75", "12,000", "0.9"])
def test_a_number_that_the_starter_lacks_lands_among_numbers(number):
    base = load_starter()
    assert base.most_similar(Inferrer(base).infer(number).vector, 1)[0][0].isdigit()
