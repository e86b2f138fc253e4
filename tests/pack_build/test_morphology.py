"""Lemmas, classes and capitals, from a small dictionary with the flaws of the real lists."""

import pytest

from pack_build.dictionaries import Translation, Word
from pack_build.graph import TranslationGraph
from pack_build.headwords import Headwords
from pack_build.morphology import Morphology
from pack_build.word_lists import WordLists
from rarevec.model.language_pack import WordClass, language_pack


def morphology(code, headwords, lemmas, per_million, spellings=()):
    """Each of the `headwords` is its spelling, its part of speech and its support."""
    graph = TranslationGraph(
        Translation(Word(code, word), [Word("en", f"{word}-{part}")], part, float(support))
        for word, part, support in map(str.split, headwords)
    )
    pack, frequencies = language_pack(code), {word: n / 1e6 for word, n in per_million.items()}
    lists = WordLists(lemmas, frequencies, dict(spellings))
    return Morphology(pack, Headwords(pack, graph), lists, {"dennis"})


@pytest.fixture(scope="module")
def german():
    return morphology(
        "de",
        [
            "wissen v 20", "Weiß n 3", "Soße n 9", "Kohl n 9", "Kohle n 9", "Fisch n 20",
            "fischen v 9", "Fische n 3", "mutig a 9", "Denni n 2",
        ],
        {
            "weiß": ["wissen", "Weiß"], "wusste": ["wissen"], "kohle": ["Kohl"],
            "fischen": ["fischen", "Fisch"], "fischt": ["fischen"], "fische": ["Fisch"],
            "mutige": ["mutig", "Mutige"],
        },
        {
            "weiß": 400, "wusste": 200, "wissen": 300, "soße": 5, "sosse": 0.2, "kohl": 5,
            "kohle": 20, "fisch": 30, "fische": 15, "fischen": 8, "fischt": 2, "mutig": 9,
            "mutige": 3, "mutigem": 0.3, "dennis": 9,
        },
        {"sosse": "soße"},
    )  # fmt: skip


@pytest.mark.parametrize(
    ("word", "written", "lemma"),
    [
        ("weiß", "weiß", "wissen"),  # The verb's other forms are common.
        ("sosse", "Sosse", "soße"),
        ("kohle", "Kohle", "kohle"),  # The dictionaries know it as well as the listed lemma.
        ("fische", "Fische", "fisch"),
        ("fischt", "fischt", "fischen"),  # The infinitive is a plural too.
        ("mutige", "mutige", "mutig"),
        ("mutigem", "mutigem", "mutig"),  # No list has it.
        ("dennis", "Dennis", "dennis"),
    ],
)
def test_a_word_goes_by_its_likeliest_reading(german, word, written, lemma):
    assert (german.cased(word), german.lemma(word)) == (written, lemma)


def test_endings_add_the_readings_that_the_list_of_forms_lacks():
    dutch = morphology(
        "nl",
        ["boek n 20", "boeken v 9", "filteren v 9"],
        {"boeken": ["boeken"], "boekt": ["boeken"], "gefilterd": ["filteren"]},
        {"boek": 200, "boeken": 90, "boekt": 9, "gefilterd": 2, "gefilterde": 1},
    )
    assert dutch.classes("boeken")[[WordClass.NOUN, WordClass.VERB]].min() > 0.1
    assert dutch.lemma("gefilterde") == "filteren"
    assert dutch.classes("gefilterde").argmax() == WordClass.PARTICIPLE
