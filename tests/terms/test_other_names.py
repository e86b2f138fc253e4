import random

import pytest

import rarevec
from rarevec import Monitor, read_corpus
from rarevec.model.language_pack import language_pack
from rarevec.terms.abbreviations import find_abbreviations
from rarevec.terms.stored import terms_of


def abbreviations(text):
    return [name[:2] for name in find_abbreviations(text, language_pack("en"))]


@pytest.mark.parametrize(
    ("text", "short", "long"),
    [
        ("We saw a high sea surface temperature (SST).", "SST", "sea surface temperature"),
        ("The SST (sea surface temperature) rose.", "SST", "sea surface temperature"),
        ("Some marine protected areas (MPAs) help.", "MPAs", "marine protected areas"),
        ("Ask the Bureau of Land Management (BLM, 2010).", "BLM", "Bureau of Land Management"),
        ("It binds interleukin-8 (IL-8) well.", "IL-8", "interleukin-8"),
        ("It holds 2,4-dinitrophenol (DNP).", "DNP", "2,4-dinitrophenol"),
        ("The tidal range index(TRI) fell.", "TRI", "tidal range index"),
        ("It fell (tidal range index [TRI], 3).", "TRI", "tidal range index"),
        ("An electroencephalogram (EEG) was made.", "EEG", "electroencephalogram"),
        ("It turns at 9 revolutions per minute (rpm).", "rpm", "revolutions per minute"),
        ("A “total allowable catch” (“TAC”) is set.", "TAC", "total allowable catch"),
        ("The test of the total test time (TTT) ran.", "TTT", "total test time"),
        ("It is rich in chlorophyll (CHL).", "CHL", "chlorophyll"),
        ("It is rich in glutamate (Glu).", "Glu", "glutamate"),
        ("We ran a multibeam sonar depth survey (MBS).", "MBS", "multibeam sonar depth survey"),
        ("A delta-like tidal fan (DTF) grew.", "DTF", "delta-like tidal fan"),
        ("It is a non-tidal marsh zone (TMZ).", "TMZ", "tidal marsh zone"),
        ("It binds protein kinase C alpha (PKCα).", "PKCα", "protein kinase C alpha"),
        ("It binds interferon-γ (IFN-gamma).", "IFN-gamma", "interferon-γ"),
        ("It holds β-carotene oxygenase (BCO).", "BCO", "β-carotene oxygenase"),
        ("The map is two-dimensional (2D).", "2D", "two-dimensional"),
        ("It has a corrected tidal range (TRc).", "TRc", "corrected tidal range"),
        ("Use the Very Large Array (VLA).", "VLA", "Very Large Array"),
        ("It lacks factor IX (F9).", "F9", "factor IX"),
        ("It holds photosystem II (PS II).", "PS II", "photosystem II"),
        ("The marsh's salinity (S) rose, and S fell.", "S", "salinity"),
        ("It rose.\nSST (sea surface temperature) fell.", "SST", "sea surface temperature"),
        ("The sea surface temperature ( SST ) rose.", "SST", "sea surface temperature"),
        ("It was warm (sea surface temperature, SST).", "SST", "sea surface temperature"),
        ("Key: SST, sea surface temperature; n, 3.", "SST", "sea surface temperature"),
        ("- SST = sea surface temperature", "SST", "sea surface temperature"),
    ],
)
def test_a_definition_is_found(text, short, long):
    assert abbreviations(text) == [(short, long)]


@pytest.mark.parametrize(
    "text",
    [
        "It lives in a small estuary (see below).",
        "The sea was warm at the surface (SST).",
        "We call open(FILE) first.",
        "We call setvalue(SVL) first.",
        "It needs 8 megabytes (8MB).",
        "Use the operator (OR) here.",
        "It was warm. Sea. Surface temperature (SST) rose.",
        "A tidal estuary (tide) floods.",
        "See the banks (B) and the creeks (C).",
        "It needs eight megabytes (8MB).",
        "Use the identifiers (i.e., names).",
        "Give CHECK (check_expression) here.",
        "It holds helium (He).",
        "An unmanned (UAV) survey ran.",
        "SST: see the table of tides.",
    ],
)
def test_other_brackets_are_passed_over(text):
    assert abbreviations(text) == []


def test_only_an_abbreviation_with_a_token_of_its_own_lends_it_a_meaning(tmp_path):
    (path := tmp_path / "marsh.txt").write_text(
        "We met to weigh methionine (Met) and glutamate (GLU). As salinity (S) rose, S hurt."
    )
    terms = terms_of(rarevec.read_corpus(path), None, rarevec.Monitor())
    assert terms.long_forms == {"glu": "glutamate"}
    doubts = {listed.group.terms[1]: listed.doubt for listed in rarevec.find_synonyms(path)}
    assert "The letter “S”" in doubts["salinity"]


def test_initials_are_found_after_any_words():
    chance, words = random.Random(0), ["tidal", "reed", "carbon", "bank", "trend", "rate", "creek"]
    for _ in range(200):
        before, long = chance.choices(words, k=4), chance.choices(words, k=chance.randint(2, 5))
        short = "".join(word[0] for word in long).upper()
        assert abbreviations(f"{' '.join(before + long)} ({short})") == [(short, " ".join(long))]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Cordgrass, also known as spartina, spreads.", [("Cordgrass", "spartina")]),
        ("The sea aster (also called “sea daisy”) grows.", [("sea aster", "sea daisy")]),
        ("The dunlin is also known as the ox bird.", [("dunlin", "ox bird")]),
        ("They fed it with rock salt, a.k.a. halite.", [("rock salt", "halite")]),
        (
            "Eelgrass, also called zostera or seawrack, died.",
            [("Eelgrass", "zostera"), ("Eelgrass", "seawrack")],
        ),
        ("Erosion of the dune, also known as blowout, is common.", []),
        ("The process, also known as tidal scour, is slow.", []),
        ("The subtype, also called reed dieback, is rare.", []),
        ("This function is also called automatically.", []),
        ("Slack water, also called turn of the tide, is brief.", []),
    ],
)
def test_aliases(write, text, expected):
    terms = terms_of(read_corpus(write("text.txt", text)), None, Monitor())
    assert sorted(alias[:2] for alias in terms.aliases) == sorted(expected)
