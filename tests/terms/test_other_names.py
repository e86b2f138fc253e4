import random

import pytest

from rarevec import Monitor, read_corpus
from rarevec.terms.abbreviations import find_abbreviations
from rarevec.terms.stored import terms_of
from rarevec.text.language import get_language


def abbreviations(text):
    return [name[:2] for name in find_abbreviations(text, get_language("en").stop_words)]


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
    ],
)
def test_other_brackets_are_passed_over(text):
    assert abbreviations(text) == []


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
