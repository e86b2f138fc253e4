import csv
import random
from itertools import permutations

import msgspec
import pytest

from rarevec import SettingError
from rarevec.terms.analyzer import standard_tokens, stems
from rarevec.terms.doubts import Suggestion
from rarevec.terms.review import (
    Decision,
    GroupStatus,
    Reviews,
    listed_groups,
    typed_group,
    with_decision,
    with_group,
)
from rarevec.terms.synonym_file import write_synonyms
from rarevec.terms.synonyms import Reason, SynonymGroup
from tests.terms.lucene import STOCK, Chain, elasticsearch_chain, running_lucene, solr_chain
from tests.terms.texts import MARSH

SIGNS = [
    *"\\,=>#-/&.:;'’_+() ",
    "=>",
    "b",
    "Cd",
    "7",
    "42",
    "é",
    "e\u0301",
    "я",
    "中",
    "カナ",
    "한",
]


@pytest.fixture(scope="module")
def lucene(tmp_path_factory):
    with running_lucene(tmp_path_factory.mktemp("lucene")) as lucene:
        yield lucene


def accepted(*groups):
    return listed_groups([], with_decision((), groups, Decision.ACCEPTED))


def test_text_is_split_and_stemmed_as_lucene_does(lucene):
    chance = random.Random(0)
    texts = ["".join(chance.choices(SIGNS, k=6)) for _ in range(2000)]
    texts += [*MARSH.splitlines(), "The skipper's analogies, possibly dying skies: U.S. news"]
    lucene.use(Chain([], [], False))
    assert [text for text in texts if lucene.tokens(text) != tuple(standard_tokens(text))] == []
    lucene.use(STOCK, synonyms=False)
    assert [text for text in texts if lucene.tokens(text) != stems(text)] == []


def test_typed_terms_with_any_signs_match_both_ways(lucene):
    chance = random.Random(0)

    def signs():
        return "".join(chance.choices(SIGNS, k=2))

    groups = [
        typed_group(f"{signs()}t{number}{letter}{signs()}" for letter in "xyz")
        for number in range(100)
    ]
    write_synonyms(accepted(*groups), path := lucene.folder / "synonyms.txt")
    text, terms = path.read_text("utf-8"), [term for group in groups for term in group.terms]
    for chain in (STOCK, solr_chain(text), elasticsearch_chain(text)):
        lucene.index(terms, chain)
        lucene.use(chain)
        found = lucene.search(terms)
        for term, other in (pair for group in groups for pair in permutations(group.terms, 2)):
            assert terms.index(other) in found[term], (term, other)


def test_csv_has_a_cell_for_each_term_and_runs_no_formula(tmp_path):
    alias = Suggestion(SynonymGroup(("=1+1", "a,b"), Reason.ALIAS, "why"), "unsure")
    reviews = with_group((), typed_group(["x", "y", "z"], is_one_way=True), None)
    write_synonyms(listed_groups([alias], reviews), tmp_path / "out.CSV")
    assert list(csv.reader((tmp_path / "out.CSV").read_text("utf-8-sig").splitlines())) == [
        [
            *("term 1", "term 2", "term 3", "reason", "evidence", "status", "doubt"),
            *("only from", "added documents", "helped term"),
        ],
        ["x", "y", "z", "your own", "", "live", "", "x", "", ""],
        ["'=1+1", "a,b", "", "alias", "why", "held back", "unsure", "", "", ""],
    ]


def written(groups, reviews=()):
    suggested = [Suggestion(group, "unsure" if group == NEAR else "") for group in groups]
    listed = listed_groups(suggested, reviews)
    return [entry.group.terms for entry in listed if entry.status == GroupStatus.LIVE]


NEAR = SynonymGroup(("ebb", "flood"), Reason.NEAR)
SPELLED = SynonymGroup(("mudflat", "mud flat"), Reason.SPELLING)


def test_a_doubted_group_is_live_only_once_accepted_and_then_even_if_it_is_no_longer_suggested():
    assert written([NEAR, SPELLED]) == [SPELLED.terms]
    reviews = with_decision((), [NEAR], Decision.ACCEPTED)
    assert written([NEAR], reviews) == written([], reviews) == [NEAR.terms]
    assert with_decision(reviews, [NEAR], Decision.UNDECIDED) == ()


def test_a_rejection_holds_in_any_order_and_when_the_group_grows_or_shrinks():
    three = SynonymGroup(("mudflat", "mud-flat", "mud flat"), Reason.SPELLING)
    rejected = with_decision((), [three], Decision.REJECTED)
    for terms in (("Mud flat", "mudflat"), (*three.terms, "mudflats")):
        assert written([SynonymGroup(terms, Reason.SPELLING)], rejected) == []


def test_a_decision_on_a_one_way_rule_is_for_that_direction_alone():
    forth, back, wider, other = (
        SynonymGroup(tuple(terms.split()), Reason.QUERY)
        for terms in ("ebb flood tide", "flood ebb tide", "ebb tide", "neap flood tide")
    )
    both = SynonymGroup(forth.terms, Reason.SPELLING)
    rejected = with_decision((), [forth], Decision.REJECTED)
    listed = listed_groups([Suggestion(g, "") for g in (forth, back, wider, other, both)], rejected)
    assert [entry.group for entry in listed if entry.status == "live"] == [back, other, both]


def test_an_edited_group_replaces_the_suggested_one():
    reviews = with_group((), typed_group([" mudflat", "", "tidal  flat"]), SPELLED)
    assert written([SPELLED], reviews) == [("mudflat", "tidal flat")]


@pytest.mark.parametrize("terms", [["otter"], ["otter", "Otter"], ["otter", "=>"]])
def test_a_group_that_a_search_engine_cannot_use_is_refused(terms):
    with pytest.raises(SettingError):
        typed_group(terms)


@pytest.mark.parametrize(
    ("terms", "lines"),
    [
        (["sea-wall", "sea wall"], "make no rule.\n# sea-wall, sea wall\n"),
        (["keel class A", "KCA"], "text_en.\nkeel class A, KCA\n"),
        (["F#", "fsharp"], "as “F”.\nF, fsharp\n"),
    ],
)
def test_the_file_says_what_is_wrong_with_a_typed_group(tmp_path, terms, lines):
    write_synonyms(accepted(typed_group(terms)), tmp_path / "out.txt")
    assert (tmp_path / "out.txt").read_text("utf-8").endswith(lines)


def test_stored_decisions_hold_for_terms_that_the_file_spells_otherwise():
    stored = """[
        {"group": {"terms": ["MAT", "mean air-temperature"], "reason": "abbreviation",
                   "evidence": "", "ordinary_word": "MAT"}, "decision": "accepted"},
        {"group": {"terms": ["mud-flat", "mudflat"], "reason": "spelling variant",
                   "evidence": "", "ordinary_word": ""}, "decision": "rejected"}]"""
    reviews = msgspec.json.decode(stored, type=Reviews)
    listed = listed_groups([Suggestion(review.group, "unsure") for review in reviews], reviews)
    assert [entry.status for entry in listed] == [GroupStatus.LIVE, GroupStatus.REJECTED]
