"""The starters that ship for other languages than English."""

import numpy as np
import pytest

import rarevec
from rarevec import Confidence, InferenceSettings, Inferrer, Method, ReadOptions, Status
from rarevec.model.inflections import Inflections
from rarevec.model.language_pack import WordClass, language_pack
from rarevec.text.language import known_languages
from rarevec.vectors.arrays import cosine

ENGLISH = ["river", "bread", "winter", "hospital", "forget", "yellow"]
TRANSLATIONS = {
    "de": "Fluss Brot Winter Krankenhaus vergessen gelb",
    "es": "río pan invierno hospital olvidar amarillo",
    "fr": "rivière pain hiver hôpital oublier jaune",
    "it": "fiume pane inverno ospedale dimenticare giallo",
    "nl": "rivier brood winter ziekenhuis vergeten geel",
    "pt": "rio pão inverno hospital esquecer amarelo",
    "zh": "河流 面包 冬天 医院 忘记 黄色",
}
PLURALS = {
    "de": "Krankenhäuser", "es": "hospitales", "fr": "hôpitaux", "it": "ospedali",
    "nl": "ziekenhuizen", "pt": "hospitais",
}  # fmt: skip
FLOORS = {
    "de": ("simlex-de", 57), "es": ("multisimlex-es", 60), "fr": ("multisimlex-fr", 65),
    "zh": ("multisimlex-zh", 65),
}  # fmt: skip
"""About 4 points below what each reaches."""


def inferrer(code, sources=None, **settings):
    return Inferrer(
        rarevec.load_starter(code), sources, InferenceSettings(language=code, **settings)
    )


def nearest_english(vector, count=5):
    return [word for word, _ in rarevec.load_starter().most_similar(vector, count)]


def test_every_packed_language_is_tested():
    packed = {own.code for own in known_languages() if language_pack(own.code).is_packed}
    assert packed == TRANSLATIONS.keys()


@pytest.mark.parametrize("code", TRANSLATIONS)
def test_a_starter_lies_in_the_english_ones_space(code):
    pack, words = language_pack(code), TRANSLATIONS[code].split()
    starter, table = pack.starter(), pack.word_table
    for word, english in zip(words, ENGLISH, strict=True):
        assert english in nearest_english(starter[word]), word
        assert starter.words[table.row(word.lower())] == word
        assert starter.senses(word)
    kinds = [pack.word_classes[starter.find(word)].argmax() for word in words[3:5]]
    assert kinds == [WordClass.NOUN, WordClass.VERB]
    assert np.allclose(np.vecdot(starter.matrix, starter.matrix), 1, atol=1e-4)
    assert np.array_equal(table.lemmas[table.lemmas], table.lemmas)
    assert (np.diff(starter.counts) <= 0).all()
    assert pack.is_starter(starter)
    if plural := PLURALS.get(code):
        assert table.lemma(plural.lower()) == words[3]
        assert Inflections(code, starter).are_forms(plural, words[3])


@pytest.mark.parametrize(
    ("code", "word", "like"),
    [
        ("de", "Krankenhasu", "Krankenhaus"),
        ("de", "Impfungsverweigerung", "Impfung"),
        ("nl", "ziekenhuisafvalstroom", "ziekenhuis"),
        ("fr", "hôpital de campagne militaire", "hôpital"),
        ("zh", "面包烘焙房", "面包"),
    ],
)
def test_a_typo_a_compound_and_a_phrase_come_near_their_known_words(code, word, like):
    found = inferrer(code).infer(word)
    assert found.status in (Status.GUESSED, Status.INFERRED)
    assert cosine(found.vector, rarevec.load_starter(code)[like]) > 0.5


def test_a_capital_does_not_make_a_german_compound_a_name():
    assert inferrer("de").infer("Impfungsverweigerung").confidence != Confidence.LOW
    assert inferrer("de").infer("Xqzvrkwtt").confidence in (None, Confidence.LOW)


@pytest.mark.parametrize(
    ("word", "english"), [("Ada Lovelace", "mathematician"), ("cholécystographie", "gallbladder")]
)
def test_a_name_or_a_learned_term_is_read_as_english(word, english):
    assert word not in rarevec.load_starter("fr")
    found = inferrer("fr").infer(word)
    assert cosine(found.vector, rarevec.load_starter()[english]) > 0.35


def test_the_papers_method_counts_senses_in_the_pack(write):
    titles = ["Zorbel: ein Fluss", "Der Zorbel und sein Ufer", "Zorbel, Bach oder Fluss"]
    hits = write("hits.csv", "title,text\n" + "".join(f'"{title}",Zorbel\n' for title in titles))
    found = inferrer("de", hits, method=Method.FINE).infer("Zorbel")
    assert {related.word for related in found.related} == {"fluss", "ufer", "bach"}
    assert all(related.senses for related in found.related)
    assert "river" in nearest_english(found.vector, 10)


@pytest.mark.parametrize("code", FLOORS)
def test_rated_pairs_keep_their_floor(code, shared):
    name, floor = FLOORS[code]
    path = shared / "data" / "languages" / "pairs" / f"{name}.tsv"
    score = rarevec.evaluate(
        rarevec.read_pairs(path, options=ReadOptions(language=code)), inferrer(code)
    )
    assert score.spearman > floor
    assert score.missed_percent < 1
