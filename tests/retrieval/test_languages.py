"""Searching within and across the languages that have a starter."""

import json

import pytest

from rarevec import MatchKind, Project, ReadOptions, SettingError, load_starter

TEXTS = {
    "en": {
        "poison": "The poison of this snake kills a mouse within minutes.",
        "present": "She wrapped a gift for his birthday.",
        "bread": "The baker sells fresh bread every morning.",
        "ache": "He felt a sharp pain in his knee.",
        "potato": "Farmers dig up the potato in autumn.",
        "apple": "An apple fell on the earth.",
        "door": "The key of the garden door is lost.",
        "jargon": "Restart the zorvex daemon, and check each table.",
    },
    "de": {
        "frist": "Die Kündigungsfrist ist im Vertrag genannt.",
        "tür": "Der Gartenschlüssel hängt neben der Tür.",
        "garten": "Im Garten blühen die Rosen.",
        "gift": "Das Gift der Schlange wirkt schnell.",
        "geschenk": "Das Geschenk liegt auf dem Tisch.",
        "essen": "Die Kinder aßen eine Suppe.",
    },
    "zh": {
        "医生": "医生在医院里给病人看病。",
        "火车": "火车从车站出发。",
        "面包": "商店每天早上卖面包。",
    },
}


@pytest.fixture(scope="module")
def projects(tmp_path_factory):
    folder, made = tmp_path_factory.mktemp("languages"), {}
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("RAREVEC_CACHE", str(folder / "cache"))
        for code, texts in TEXTS.items():
            records = (json.dumps({"text": text}) for text in texts.values())
            (corpus := folder / f"{code}.jsonl").write_text("\n".join(records))
            made[code] = Project(load_starter(code))
            made[code].add_corpus(corpus, options=ReadOptions(language=code))
            made[code].search("x")
    return made


def best(result, code):
    return list(TEXTS[code])[result.hits[0].document]


@pytest.mark.parametrize(
    ("code", "query", "language", "expected", "word"),
    [
        ("en", "Wo ist das Gift?", "de", "poison", "poison"),
        ("en", "Où est le pain?", "fr", "bread", "bread"),
        ("en", "les pommes de terre", "fr", "potato", "potato"),
        ("en", "Gartenschlüssel", "de", "door", "key"),
        ("en", "哪里有面包", "zh", "bread", "bread"),
        ("de", "where is the gift", "en", "geschenk", "geschenk"),
        ("de", "the garden key", "en", "tür", "gartenschlüssel"),
        ("de", "le serpent", "fr", "gift", "schlange"),
        ("zh", "a doctor", "en", "医生", "医生"),
    ],
)
def test_a_query_is_read_in_its_own_language(projects, code, query, language, expected, word):
    result = projects[code].search(query)
    assert (result.language, result.is_translated) == (language, True)
    assert best(result, code) == expected
    assert word in result.hits[0].words(MatchKind.MEANING)
    assert all(match.query_word in query for match in result.hits[0].matches)


def test_a_false_friend_goes_by_the_language_that_is_named(projects):
    guessed, named = (projects["en"].search("Gift", query_language=code) for code in (None, "de"))
    assert (best(guessed, "en"), guessed.note) == ("present", "")
    assert best(named, "en") == "poison"
    assert named.note.startswith("The query was read as German: Gift → poison")
    assert not any(hit.words(MatchKind.SPELLING) for hit in named.hits)


@pytest.mark.parametrize("query", ["zorvex", "zorvx daemon", "check the tabel"])
def test_jargon_and_slips_are_not_another_language(projects, query):
    result = projects["en"].search(query)
    assert (result.language, best(result, "en")) == ("en", "jargon")


def test_jargon_in_a_translated_query_is_found_by_its_spelling(projects):
    result = projects["en"].search("Wie funktioniert Zorvex?")
    assert (result.language, result.hits[0].words(MatchKind.SPELLING)) == ("de", ["zorvex"])


@pytest.mark.parametrize(
    ("query", "expected", "word"),
    [
        ("Fristen", "frist", "kündigungsfrist"),
        ("Kündigung", "frist", "kündigungsfrist"),
        ("Rosenstrauß", "garten", "rosen"),
        ("isst", "essen", "aßen"),
    ],
)
def test_german_is_found_by_lemmas_and_parts(projects, query, expected, word):
    result = projects["de"].search(query)
    assert best(result, "de") == expected
    assert word in result.hits[0].words(MatchKind.SPELLING)


def test_the_encoder_has_lemmas_and_parts_too(projects):
    encode = projects["de"].encoder().encode
    assert encode("isst") == pytest.approx(encode("aßen"))
    nearest = (encode(["Fristen", "Schlangengift"]) @ encode(TEXTS["de"].values()).T).argmax(axis=1)
    assert [list(TEXTS["de"])[at] for at in nearest] == ["frist", "gift"]


def test_a_chinese_word_that_the_corpus_lacks_is_looked_up_whole(projects):
    result = projects["zh"].search("大夫")
    assert (best(result, "zh"), result.replaced["大夫"][0]) == ("医生", "医生")


def test_only_the_starters_share_a_space(projects, project):
    assert not project.search("Wo ist der Leuchtturm?").is_translated
    for searched, language in ((project, "de"), (projects["en"], "sv"), (projects["en"], "?")):
        with pytest.raises(SettingError) as raised:
            searched.search("otter", query_language=language)
        assert raised.value.details.settings == ("query_language",)
