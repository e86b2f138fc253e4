"""Definitions, headwords and the order of terms, on texts in which the right ones are known."""

import pytest

import rarevec
from benchmarks.terms import in_glossary
from rarevec import ReadOptions
from rarevec.terms import finding
from tests.terms.texts import COAST

DEFINITIONS = {
    "en": {
        "swale": "A low and damp hollow between two ridges of sand is called a swale.",
        "wrack line": "The band of weed that the last tide leaves is known as the wrack line.",
        "fetch": "Fetch refers to the stretch of open water over which a wind has blown.",
        "berm": "A berm is a ridge of shingle that storms throw up at the top of a beach.",
        "groyne": "A groyne ( ) is a fence of timber that holds back the drifting sand.",
        "tombolo": "A tombolo, or tied bar, is a spit of sand that joins an island to the land.",
        "abrasion": "Abrasion is erosion that undercuts the foot of a wall or a pier.",
        "flooding": "Flooding occurs when two or three waves carry sand over the top of a dune.",
        "lugworm": "Curlews probe for the lugworm, a burrowing animal that swallows wet sand "
        "and digests whatever lives in it.",
        "saltation": "Dry grains hop along in any strong wind, and we call this process saltation.",
        "beach budget": "Wardens call this balance of the gains and the losses of sand the beach "
        "budget.",
        "runnel": "A trough that lies along a flat and sandy shore is called a gully or a runnel.",
        "freeboard": "By freeboard, we mean the height of a wall above the highest water.",
        "revetment": "Revetment: a sloping face of stones that takes the force of the waves.",
        "slumping": "Wet clay may slide down a cliff in one piece. This is called slumping.",
    },
    "de": {
        "Priel": "Ein Priel ist eine Rinne im Watt, die auch bei Ebbe noch Wasser führt.",
        "Lahnung": "Eine doppelte Reihe von Pfählen vor dem Deich wird als Lahnung bezeichnet.",
        "Deichvorland": "Deichvorland im Sinne dieses Gesetzes ist das Land vor einem Deich.",
    },
    "fr": {
        "estran": "L'estran est la partie du rivage que la mer découvre à chaque marée basse.",
        "vasière": "Une étendue de boue fine que la mer recouvre chaque jour est appelée vasière.",
    },
    "es": {
        "marisma": "Una marisma es un terreno bajo que el mar inunda con cada marea alta.",
        "restinga": "La lengua de arena que cierra una laguna de la costa se llama restinga.",
    },
    "it": {
        "barena": "Una barena è un terreno basso che il mare sommerge durante le alte maree.",
        "ghebo": "Il piccolo canale che attraversa i terreni della laguna è chiamato ghebo.",
    },
    "pt": {
        "sapal": "Um sapal é um terreno baixo que o mar inunda em cada maré cheia do ano.",
        "restinga": "A faixa de areia que fecha uma lagoa junto da costa é chamada de restinga.",
    },
    "nl": {
        "kwelder": "Een kwelder is een stuk land dat alleen bij hoge vloed onder water loopt.",
        "slenk": "Een geul waardoor het zeewater het land in stroomt wordt een slenk genoemd.",
    },
    "zh": {
        "潮汐": "潮汐是指海水在月球和太阳的引力作用下发生的周期性涨落。",
        "沙洲": "河流中由泥沙长期堆积而露出水面的陆地称为沙洲。",
    },
}


@pytest.fixture
def found_in(write):
    def found_in(text, language="en", **settings):
        path, options = write("coast.txt", text), ReadOptions(language=language)
        terms = rarevec.find_terms(path, with_known=True, options=options, **settings)
        return {term.headword: term for term in terms}

    return found_in


@pytest.mark.parametrize("language", DEFINITIONS)
def test_each_wording_gives_its_whole_sentence(found_in, language):
    expected = DEFINITIONS[language]
    # A remark in passing is a definition only if the passage goes on using the term.
    later = ["The lugworm leaves a cast."] * (language == "en")
    found = found_in("\n".join([*expected.values(), *later]), language)
    assert {name: name in found and found[name].definition for name in expected} == expected
    assert all("coast" in found[name].definition_source for name in expected)


def test_sentences_that_only_look_like_definitions_are_none(found_in):
    found = found_in(
        "The dune is the best place for a picnic on a warm day in the summer.\n"
        "Limpets are found on almost every rock along this part of the coast.\n"
        "After the storm, the wardens of the reserve mended all the broken fences.\n"
        "Is a lagoon a lake that lies behind a bank of shingle or of sand?\n"
        "The roof of the lighthouse is a cone of copper that has turned green.\n"
        "If the pump of the sluice should ever fail, the keeper is called automatically.\n"
        "When all the gates of the harbour have been shut, you can call the pilot.\n"
        + "".join(f"Warning: the path number {n} is closed for the whole winter.\n" for n in "123")
    )
    names = "dune", "limpet", "storm", "lagoon", "lighthouse", "automatically", "pilot", "warning"
    assert len(found.keys() & names) >= 5
    assert [name for name in names if name in found and found[name].definition] == []


def test_the_sentence_is_cut_rightly_from_a_long_text_with_wide_characters(found_in):
    filler = "The café’s guests — all naïve — paid 5 € for tea. " * 30
    expected = {name: DEFINITIONS["en"][name] for name in ("swale", "berm", "fetch")}
    found = found_in("\n".join(f"{filler * 20}{text} {filler}" for text in expected.values()))
    assert {name: found[name].definition for name in expected} == expected


def test_what_is_introduced_leads_and_names_follow(found_in):
    found = found_in(COAST + "The sediment of the estuary moves with the sediment of the sea.\n")
    order = list(found)
    assert set(order[:4]) == {"salt marsh", "mudflat", "tidal creek", "cordgrass"}
    assert found["sediment"].uses > found["tidal creek"].uses
    assert found["Estuary Research Council"].kind == "name"


def test_a_defined_term_needs_only_one_use_unless_a_least_count_is_given(found_in, monkeypatch):
    monkeypatch.setattr(finding, "usual_min_count", lambda tokens: 3)
    text = COAST + DEFINITIONS["en"]["wrack line"] + "\n" + DEFINITIONS["en"]["abrasion"]
    found = found_in(text)
    assert [found[name].uses for name in ("wrack line", "abrasion")] == [1, 1]
    assert "burrow" not in found
    assert "wrack line" not in found_in(text, min_count=2)


def test_headwords_have_their_true_case_and_are_singular(found_in):
    found = found_in(
        "Tidal Creeks\n"
        "Tidal creeks drain the marsh. We walked along two tidal creeks and one tidal creek.\n"
        "We read the Beaufort scale at noon, and the Beaufort scale showed a gale.\n"
        "The eDNA of the water names its fish, so we filter the eDNA each week.\n"
        "We flew two UAVs over the dunes, and the UAVs mapped the sandbanks.\n"
        "Barnacles cling to piers. Barnacles feed at high water. Acoustics helps to count them.\n"
    )
    expected = {"tidal creek", "Beaufort scale", "eDNA", "UAV", "sandbank", "barnacle", "acoustics"}
    assert expected - found.keys() == set()


def test_a_textbook_leads_with_the_terms_of_its_glossary(shared):
    """The floors are a little below the figures in docs/reference/results.md."""
    jobs = shared / "data/jobs"
    headwords = [entry.headword for entry in rarevec.read_glossary(jobs / "astronomy-glossary.csv")]
    ranked = rarevec.find_terms(jobs / "astronomy.jsonl.xz", with_known=True)
    right, size = in_glossary(ranked, headwords)
    assert len(right) >= 0.45 * size
    assert sum(bool(term.definition) for term in right) >= 0.75 * len(right)
