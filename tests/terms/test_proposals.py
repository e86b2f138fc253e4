"""Rules from queries, and pairs that are near in meaning."""

import pytest

import rarevec
from rarevec import GroupStatus, Monitor, Reason
from rarevec.project.synonyms import suggest_synonyms
from tests.terms.texts import clinic_notes

WANTED = {
    "pancraes": "pancreas",
    "tumour": "tumor",
    "ultra sound": "ultrasound",
    "lymphnode": "lymph node",
    "chemo": "chemotherapy",
    "doctor": "physician",
}
LEFT_ALONE = ["the liver", "lever", "bicycle", "painless", "tumors", "b12", "???", "", "a" * 900]


def proposed(groups):
    return [listed.group.terms for listed in groups if listed.group.reason == Reason.QUERY]


@pytest.fixture
def notes(write):
    return write("notes.txt", clinic_notes())


def test_words_that_find_little_get_rules_to_the_corpuss_own_terms(notes):
    queries = [*(f"what about {term}?" for term in WANTED), *LEFT_ALONE, "Chemo"]
    groups = rarevec.find_synonyms(notes, queries=queries)
    assert dict(proposed(groups)) == WANTED
    assert proposed(groups)[0] == ("chemo", "chemotherapy")
    live = [listed for listed in groups if listed.status == GroupStatus.LIVE]
    assert proposed(live) == []
    assert rarevec.adapt(notes).synonyms(queries=queries) == groups


def test_near_pairs_are_synonyms_and_not_opposites_or_siblings(notes):
    suggested = suggest_synonyms(rarevec.adapt(notes)._state, Monitor(), near=True)
    near = [set(group.terms) for group, _ in suggested if group.reason == Reason.NEAR]
    assert near == [{"autopsy", "necropsy"}]


@pytest.mark.parametrize(
    ("language", "text", "queries", "rules"),
    [
        (
            "fr",
            "Nous sommes près du marais, où le héron mange une grenouille.",
            ["heron", "grenouile", "pommes"],
            [("heron", "héron"), ("grenouile", "grenouille")],
        ),
        (
            "de",
            "Der Fischotter jagt im freien Wasser.",
            ["Fisch Otter", "Ferien"],
            [("fisch otter", "fischotter")],
        ),
        ("zh", "水獭在河里捕鱼。", ["水濑", "电脑"], []),
    ],
)
def test_another_language_gets_rules_for_spellings_only(write, language, text, queries, rules):
    corpus = write("text.txt", "\n".join(f"{number} {text}" for number in range(5)))
    options = rarevec.ReadOptions(language=language)
    assert proposed(rarevec.find_synonyms(corpus, queries=queries, options=options)) == rules
