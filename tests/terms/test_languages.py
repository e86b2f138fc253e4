"""Terms in the languages that have a pack: their lemmas, shapes, names and capitals."""

import pytest

import rarevec
from rarevec import Monitor, ReadOptions
from rarevec.contexts.concordance import quote_uses
from rarevec.model.language_pack import language_pack
from rarevec.terms import stored
from rarevec.terms.compounds import WordAnalyser
from rarevec.terms.table import term_records
from rarevec.text.language import known_languages

PACKED = [own.code for own in known_languages() if language_pack(own.code).is_packed]

BEES = """\
Der Imker stellt den Bienenkorbdeckel neben die Wabe und prüft die Ränder des Bienenkorbdeckels.
Unter alten Bienenkorbdeckeln sammelt sich Wachs, wie Tabelle 1 und die Tabelle 2 zeigen.
Mit dem flüssigen Honig füllt der Imker ein Glas, denn die Farbe des flüssigen Honigs ist hell.
Er liefert den Honig an das Institut für Bienenkunde, und das Institut für Bienenkunde prüft ihn.
Bei einer jungen Königin wächst das Volk, und mit der jungen Königin fliegt es aus.
In einem starken Volk leben viele Bienen, und das Leben in dem starken Volk ist kurz.
Eine Biene lebt nur wenige Wochen, und die Bienen haben das Leben der Königin zu schützen.
Die Imker der Europäischen Union melden die Völker, die es in der Europäischen Union gibt.
Dazu dient ein RFID-Etikett, wie Tabelle 3, die Tabelle 4 und die Tabelle 5 zeigen.
Auf den Waben klebt das RFID-Etikett, das der Imker in Zorvexingen bestellt.
"""


@pytest.fixture
def terms_of(write):
    def terms_of(text, language):
        corpus = rarevec.read_corpus(write("t.txt", text), options=ReadOptions(language=language))
        return stored.terms_of(corpus, None, Monitor())

    return terms_of


def test_german_terms_have_their_dictionary_forms_and_capitals(terms_of):
    terms = terms_of(BEES, "de")
    found = {term.text: term for term in terms.ranked}
    assert found["Bienenkorbdeckel"].forms.keys() == {
        "Bienenkorbdeckel", "Bienenkorbdeckels", "Bienenkorbdeckeln",
    }  # fmt: skip
    assert found["flüssiger Honig"].forms == {"flüssigen Honig": 1, "flüssigen Honigs": 1}
    assert {"junge Königin", "starkes Volk", "Institut für Bienenkunde"} <= found.keys()
    kinds = {"Imker": "word", "RFID-Etikett": "word", "Institut für Bienenkunde": "phrase"}
    kinds |= {"Europäische Union": "name", "Zorvexingen": "name"}
    assert {text: found[text].kind for text in kinds} == kinds
    assert "lebt" not in terms.by_form or terms.by_form["lebt"] is not terms.by_form.get("Leben")
    assert not [text for text in found if "Tabelle" in text]
    assert terms.by_form["flüssigen honigs"] is found["flüssiger Honig"]
    uses = quote_uses(terms.corpus, list(found["junge Königin"].forms), Monitor())
    assert [use.word for use in uses] == ["jungen Königin"] * 2


def test_an_adapted_german_model_has_each_word_once_and_in_true_case(write):
    project = rarevec.adapt(write("bienen.txt", BEES), options=ReadOptions(language="de"))
    words = project.vectors().words
    assert len({word.lower() for word in words}) == len(words)
    assert {"Bienenkorbdeckels", "RFID-Etikett", "starkes_Volk"} <= set(words)
    result = project.result("starkes Volk")  # The text has it only in another case.
    assert rarevec.Evidence.CONTEXTS in {share.evidence for share in result.shares}


@pytest.mark.parametrize(
    ("language", "singular", "plural", "sentence"),
    [
        ("fr", "ruche vide", "ruches vides", "Il nettoie la {} et il ouvre les {}."),
        ("fr", "cadre de cire", "cadres de cire", "Il nettoie le {} et il ouvre les {}."),
        ("es", "colmena artificial", "colmenas artificiales", "Limpia la {} y abre las {}."),
        ("it", "telaio di cera", "telai di cera", "Pulisce il {} e apre i {}."),
        ("pt", "colmeia artificial", "colmeias artificiais", "Ele limpa a {} e abre as {}."),
        ("nl", "houten bijenkastdeksel", "houten bijenkastdeksels", "Hij ziet een {} en de {}."),
    ],
)
def test_a_phrase_is_named_in_the_singular_unless_it_has_none(
    terms_of, language, singular, plural, sentence
):
    text = f"{sentence.format(singular, plural)}\n{plural}.\n"
    term = terms_of(text, language).by_form[plural]
    assert (term.text, term.forms) == (singular, {plural: 2, singular: 1})
    assert (
        terms_of(f"{plural}.\n{sentence.format(plural, plural)}", language).by_form[plural].text
        == plural
    )


@pytest.mark.parametrize("text", ["der und", "1 2 3", "Imker", "😀", "ß-A (B) (c"])
def test_a_text_with_next_to_nothing_has_at_most_its_words(terms_of, text):
    assert all(term.text in text for term in terms_of(text, "de").ranked)


def test_the_order_of_a_term_is_its_languages(terms_of):
    text = "La cire liquide coule. Une cire liquide sèche. On chauffe la cire, puis on verse cire."
    scores = {term.text: term.score for term in terms_of(text, "fr").ranked}
    phrases = sorted((text for text in scores if " " in text), key=scores.get, reverse=True)
    assert phrases[0] == "cire liquide"


def test_a_fragment_ranks_below_the_term_that_it_is_part_of(terms_of):
    name = "bureau de contrôle des ruches"
    text = "".join(f"En {year}, le {name} ouvre.\n" for year in range(2000, 2020))
    found = terms_of(text, "fr").by_form
    assert found[name].score > found["bureau de contrôle"].score


@pytest.mark.parametrize(
    ("language", "word", "lemma"),
    [
        ("de", "imkereihäusern", "imkereihaus"),
        ("de", "zorvex-bäume", "zorvex-baum"),
        ("nl", "imkerschepen", "imkerschip"),
        ("fr", "zorvex-chevaux", "zorvex-cheval"),
        ("de", "zorvex", "zorvex"),
    ],
)
def test_a_word_that_the_table_lacks_goes_by_its_last_part(language, word, lemma):
    pack = language_pack(language)
    assert pack.word_table.row(word) is None
    assert WordAnalyser(pack, pack.word_table).analyse(word).lemma == lemma


@pytest.mark.parametrize("code", PACKED)
def test_a_packed_languages_lists_fit_together(code):
    language, rules = language_pack(code).rules, language_pack(code).term_rules
    assert rules.shapes
    for shape in rules.shapes | rules.rare_shapes:
        assert set(shape.lower()) <= set("navr")
        assert sum(map(str.isupper, shape)) == 1
    assert rules.linking_words | rules.articles | rules.copulas <= language.stop_words
    assert all(language.normalise(word) == word for word in rules.general)


def test_a_table_of_terms_has_true_case_only_where_nouns_have_it(terms_of):
    german = {record["term"] for record in term_records(terms_of(BEES, "de").ranked)}
    assert {"Imker", "flüssiger Honig", "RFID-Etikett"} <= german
    english = [rarevec.Term("WHO report", rarevec.TermKind.PHRASE, 1.0, {"WHO report": 2}, (), 2)]
    assert [(r["term"], r["written"]) for r in term_records(english)] == [
        ("who report", "WHO report")
    ]
