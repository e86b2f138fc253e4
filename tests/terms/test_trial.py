"""The trial, the documents that a rule adds, and one-way rules, against Lucene."""

import json
import random

import pytest

import rarevec
from rarevec import Decision, ListedGroup, Monitor, Reason, SettingError, SynonymGroup
from rarevec.terms import trial_index
from rarevec.terms.analyzer import stems
from rarevec.terms.doubts import with_doubts
from rarevec.terms.review import listed_groups, typed_group
from rarevec.terms.trial import try_query
from rarevec.terms.trial_search import trial_search
from tests.terms.lucene import STOCK, elasticsearch_chain, running_lucene, solr_chain

SOME_TEXT = """the of and sail sails sailing mast rope deck hull oar net crew keel tide buoy quay
os.path path 12;3 12 skipper's skipper’s log book SLB fog-horn foghorn fog horn U.S. harbour harbor
dock berth port department fisheries DOF 帆船 船 Éclair (reef), www.example.com/sail"""
WORDS = SOME_TEXT.split()
GROUPS = [
    typed_group(["SLB", "skipper's log book"]),
    typed_group(["DOF", "department of fisheries"]),
    typed_group(["fog-horn", "foghorn"]),
    typed_group(["harbour", "harbor", "port"]),
    typed_group(["port", "dock"]),
    typed_group(["log", "keel"]),
    typed_group(["帆船", "sailing"]),
    typed_group(["wharf", "quay", "berth"], is_one_way=True),
    typed_group(["dock", "berth"], is_one_way=True),
    typed_group(["sea wall", "quay"], is_one_way=True),
    typed_group(["tide", "unheard words"]),
]


def live(*groups):
    return [ListedGroup(group, Decision.ACCEPTED, "") for group in groups]


@pytest.fixture(scope="module")
def lucene(tmp_path_factory):
    with running_lucene(tmp_path_factory.mktemp("lucene")) as lucene:
        yield lucene


@pytest.fixture
def save(write):
    def save(texts):
        rows = ({"title": f"Page {at}", "text": text} for at, text in enumerate(texts))
        return write("pages.jsonl", "\n".join(map(json.dumps, rows)))

    return save


@pytest.fixture
def texts():
    chance = random.Random(0)

    def text():
        words = chance.choices(chance.sample(WORDS, 12), k=int(chance.expovariate(1 / 60)) + 1)
        return "".join(word + chance.choice([" ", " ", " ", ". ", "\n"]) for word in words)

    return [*(text() for _ in range(200)), "the of", "rope " * 70_000 + "a wharf by the quay"]


@pytest.fixture
def search(texts, save, lucene, monkeypatch):
    monkeypatch.setattr(trial_index, "_SEGMENT", 2000)
    monkeypatch.setattr(trial_index, "_BATCH", 5000)
    lucene.index(texts, STOCK)
    search = trial_search(rarevec.read_corpus(save(texts)), Monitor())
    assert len(search.index.segments) > 3
    return search


def without_and_with(lucene, groups, queries):
    rarevec.write_synonyms(live(*groups), lucene.folder / "synonyms.txt")
    lucene.use(STOCK, synonyms=False)
    before = lucene.search(queries)
    lucene.use(STOCK)
    return before, lucene.search(queries)


def test_a_trial_ranks_and_counts_as_lucene_does(search, lucene, texts):
    chance, terms = random.Random(1), [term for group in GROUPS for term in group.terms]
    queries = [" ".join(chance.sample([*WORDS, *terms], chance.randint(1, 4))) for _ in range(100)]
    before, after = without_and_with(lucene, GROUPS, queries := [*terms, *queries])
    for query in queries:
        trial, old, new = try_query(search, query, live(*GROUPS)), before[query], after[query]
        assert [hit.document for hit in trial.before] == old[:10], query
        assert [hit.document for hit in trial.after] == new[:10], query
        counts = len(old), len({*new} - {*old}), len({*old} - {*new})
        assert (trial.found, trial.added, trial.lost) == counts, query
        for hit in (*trial.before, *trial.after):
            assert (hit.title, hit.is_added) == (f"Page {hit.document}", hit.document not in old)
            assert hit.passage.strip("…") in " ".join(texts[hit.document].split())
            marked = {why: stems(text)[0] for text, why in hit.parts if why}
            assert "rule" in marked if hit.is_added else marked, query
            assert all((stem in stems(query)) == (why == "query") for why, stem in marked.items())


def test_a_rule_adds_what_its_best_helped_term_gains_in_lucene(search, lucene):
    additions = search.additions(GROUPS, Monitor())
    for group, (count, helped) in additions.items():
        before, after = without_and_with(lucene, [group], group.rule)
        gains = {term: len({*after[term]} - {*before[term]}) for term in group.rule}
        assert count == max(gains.values()) == gains.get(helped, 0), group
    assert len({count for count, _ in additions.values()}) > 5


def test_a_one_way_rule_keeps_the_users_word_and_leaves_the_others_alone(lucene):
    group = SynonymGroup(("sailor's hut", "cabin", "deck house"), Reason.QUERY)
    rarevec.write_synonyms(live(group), path := lucene.folder / "synonyms.txt")
    text = path.read_text("utf-8")
    for chain in (STOCK, solr_chain(text), elasticsearch_chain(text)):
        lucene.index(group.terms, chain)
        lucene.use(chain)
        found = lucene.search(["sailor’s hut", *group.terms])
        assert list(map(sorted, found.values())) == [[0, 1, 2], [0, 1, 2], [1], [2]]


def test_a_rule_from_a_query_waits_to_be_accepted_and_the_trial_says_so(save):
    corpus = save(["A quay.", "A boat."])
    proposed = SynonymGroup(("wharf", "quay"), Reason.QUERY)
    groups = listed_groups(with_doubts([proposed], rarevec.read_corpus(corpus), Monitor()), ())
    trial = rarevec.try_synonyms(corpus, "Wharf", groups)
    assert (trial.after, "Held back: wharf → quay" in trial.note) == ((), True)
    assert rarevec.try_synonyms(corpus, "Wharf", live(proposed)).added == 1


@pytest.mark.parametrize(
    ("texts", "reason", "terms", "only_from"),
    [
        (["SLB"] * 30 + ["SLB, ship log book"], "abbreviation", ("SLB", "ship log book"), 1),
        (["SLB"] * 12 + ["ship log book"] * 11, "abbreviation", ("SLB", "ship log book"), 1),
        (["SLB"] * 11 + ["ship log book"] * 12, "abbreviation", ("SLB", "ship log book"), 0),
        (["SLB"] * 12 + ["ship log book"] * 12, "abbreviation", ("SLB", "ship log book"), None),
        (["SLB"] * 9 + ["SLB, ship log book"], "abbreviation", ("SLB", "ship log book"), None),
        (["harbor"] * 30 + ["harbour"], "spelling variant", ("harbor", "harbour"), None),
        (["sea wall", "wall", "sea", "seawall"], "spelling variant", ("sea wall", "seawall"), 1),
    ],
)
def test_a_term_that_gains_too_little_is_not_expanded(save, texts, reason, terms, only_from):
    group = SynonymGroup(terms, Reason(reason))
    [(tried, _)] = with_doubts([group], rarevec.read_corpus(save(texts)), Monitor())
    assert (tried.terms, tried.key) == (terms, group.key)
    assert tried.only_from == ("" if only_from is None else terms[only_from])


def test_a_rule_that_helps_neither_of_its_common_terms_is_held_back(save):
    group = SynonymGroup(("SLB", "ship log book"), Reason.ABBREVIATION)
    corpus = rarevec.read_corpus(save(["The ship log book (SLB)"] * 11))
    assert "most of the documents" in with_doubts([group], corpus, Monitor())[0].doubt


def test_a_query_without_words_finds_nothing_and_says_why(save):
    corpus = save(["It is.", "To be"])
    trial = rarevec.try_synonyms(corpus, "it is?", [])
    assert (trial.found, "stop words" in trial.note) == (0, True)
    for query in (" ", "a" * 100_001):
        with pytest.raises(SettingError, match="query"):
            rarevec.try_synonyms(corpus, query, [])


def test_the_note_counts_added_documents_that_have_a_synonyms_words_only_apart(save):
    pages = save(["A DOF boat.", "The department of fisheries.", "Fisheries need a department."])
    assert "In 1 of the added documents" in rarevec.try_synonyms(pages, "DOF", live(*GROUPS)).note
    assert "apart" not in rarevec.try_synonyms(pages, "department of fisheries", live(*GROUPS)).note
