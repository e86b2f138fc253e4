"""Lucene searches with the file that `rarevec synonyms` writes by default."""

import csv
import json
import lzma
import random
import re
from collections import Counter
from itertools import permutations
from pathlib import Path

import pytest

from rarevec import find_synonyms, write_synonyms
from tests.terms.lucene import STOCK, elasticsearch_chain, running_lucene, solr_chain

CHAINS = {"stock": lambda _: STOCK, "Solr": solr_chain, "Elasticsearch": elasticsearch_chain}
BYSTANDER = "xylophone"

HARBOUR = """\
The vessel traffic service (VTS) guides the ships, and a roll-on ferry waits for the VTS.
Each deep-sea trawler (DST) reports to the department of fisheries and oceans (DFO).
The search/rescue unit (SRU) and the research & development board (R&D-B) share a quay.
The skipper's log book (SLB) is kept on the bridge.
The United Fishing Nations (U.F.N.) tested the water for 1,4-dichlorobenzene (DCB).
The anchor station (AS) lies to the north, and the tidal observatory (TO) lies to the south.
The harbour radio operator (HRO) knows how to treat the crew, as they all do.
The buoy operations and tide service (BOATS) hires a boat, and the port arrival time (PAT) is set.
The Ship Handling Instruction Plan (SHIPs) and the Master's Notice (MaN) are read by each man.
The marine protected zone (MPZ) is not the main pilot zone (MPZ).
The lock keepers' guild (LKG) met the local kelp growers society (LKGS).
The keel class A (KCA) is for tankers.
The gunwale, also known as the saxboard, is tarred.
A check-in desk stands by the checkin gate, and the check-in desk shuts before the checkin gate.
The fog-horn sounds, a foghorn answers, the fog horn stops, and the foghorn rests.
A sea-wall guards the town, and the sea wall is old.
"""


@pytest.fixture(scope="module")
def lucene(tmp_path_factory):
    with running_lucene(tmp_path_factory.mktemp("lucene")) as lucene:
        yield lucene


class LiveTerms(list):
    def __init__(self, row):
        super().__init__(term for name, term in row.items() if name.startswith("term") and term)
        self.only_from = row["only from"]


def export(corpus, folder):
    """The file's text, and each live group with its terms as the corpus writes them."""
    groups = find_synonyms(corpus)
    for name in ("synonyms.txt", "synonyms.csv"):
        write_synonyms(groups, folder / name)
    rows = csv.DictReader((folder / "synonyms.csv").read_text("utf-8-sig").splitlines())
    live = [LiveTerms(row) for row in rows if row.get("status") != "held back"]
    text = (folder / "synonyms.txt").read_text("utf-8")
    assert len(re.findall(r"(?m)^[^#\n]", text)) == len(live)
    return text, live


def failing_rules(lucene, groups, chain):
    """Those with a term that misses another's document, alone or within a longer query."""
    terms = list(dict.fromkeys(term for group in groups for term in group))
    numbers = {term: number for number, term in enumerate(terms)}
    lucene.index([*terms, BYSTANDER], chain)
    lucene.use(chain)
    longer = {term: f"the {BYSTANDER} of {term} in {BYSTANDER}s" for term in terms}
    found = lucene.search([*terms, *longer.values()])

    def finds(term, other):
        wanted = numbers[other]
        return wanted in found[term] and {wanted, len(terms)} <= set(found[longer[term]])

    def works(group):
        start = getattr(group, "only_from", "")
        return all(finds(*pair) for pair in permutations(group, 2) if start in ("", pair[0]))

    return [group for group in groups if not works(group)]


def needless_rules(lucene, groups, chain):
    lucene.use(chain, synonyms=False)
    return [group for group in groups if len(set(map(lucene.tokens, group))) == 1]


def changed_queries(lucene, queries, chain):
    """The terms that a query gains or loses by the rules, for each that does."""
    lucene.use(chain, synonyms=False)
    before = lucene.terms(queries)
    lucene.use(chain)
    after = lucene.terms(queries)
    return {query: after[query] ^ terms for query, terms in before.items() if after[query] != terms}


@pytest.fixture(scope="module")
def exported(tmp_path_factory):
    """Each corpus is exported once."""
    return {}, tmp_path_factory.mktemp("exported")


@pytest.fixture
def rules_of(exported, lucene):
    def rules_of(corpus):
        known, folder = exported
        if corpus.name not in known:
            known[corpus.name] = export(corpus, folder)
        (lucene.folder / "synonyms.txt").write_text(known[corpus.name][0], "utf-8")
        return known[corpus.name]

    return rules_of


@pytest.fixture
def harbour(rules_of, write):
    return rules_of(write("harbour.txt", HARBOUR))


@pytest.fixture
def medical(rules_of, shared):
    return rules_of(shared / "data/corpora/medical.jsonl.xz")


@pytest.mark.parametrize("name", CHAINS)
def test_terms_with_any_punctuation_match_both_ways(lucene, harbour, name):
    text, live = harbour
    chain = CHAINS[name](text)
    assert failing_rules(lucene, live, chain) == []
    assert needless_rules(lucene, live, chain) == []
    assert {group[0] for group in live} == {
        *("VTS", "DST", "DFO", "SRU", "R&D-B", "SLB", "U.F.N.", "DCB", "HRO", "foghorn")
    }
    assert failing_rules(lucene, [["SLB", "skipper’s log book"]], chain) == []


@pytest.mark.parametrize("name", CHAINS)
def test_no_abbreviation_is_confused_with_a_word_or_with_another(lucene, harbour, name):
    queries = ["how to treat the crew", "as they all do", "boats", "pat", "ships", "a man", "MPZ"]
    queries += ["buoy operations and tide service", "lock keepers' guild", "gunwale", "check in"]
    assert changed_queries(lucene, queries, CHAINS[name](harbour[0])) == {}


def test_a_stop_filter_before_the_rules_is_refused_as_elasticsearch_does(lucene, harbour):
    chain = elasticsearch_chain(harbour[0])
    with pytest.raises(AssertionError, match="position increment"):
        lucene.use(chain._replace(query=["stop", *chain.query]))


def test_common_words_do_not_outweigh_their_abbreviation(lucene, rules_of, write):
    chance, rest = random.Random(0), ["sail", "mast", "rope", "deck", "hull", "oar", "net", "crew"]

    def page(*words):
        return ". ".join(chance.sample([*words, *chance.choices(rest, k=30)], len(words) + 30))

    pages = [page(*["WWC"] * 5), "The wind, wave and current (WWC) and the deep-sea trawler (DST)."]
    pages += [page(*["wind", "wave", "current"] * 3) for _ in range(12)]
    pages += [page("WWC") for _ in range(12)] + [page() for _ in range(40)]
    corpus = write("pages.jsonl", "\n".join(json.dumps({"text": text}) for text in pages))
    _, live = rules_of(corpus)
    assert ["DST", "deep-sea trawler"] in live
    # This is Solr with `tokenizerFactory`, which mends any rule's punctuation.
    tokenized = STOCK._replace(query=["lowercase", "synonym_graph synonyms_path=synonyms.txt"])
    tokenized = tokenized._replace(query=tokenized.query + STOCK.index)
    lucene.index(pages, STOCK)
    for chain in (STOCK, tokenized):
        lucene.use(chain)
        assert 0 in lucene.search(["WWC"], 10)["WWC"]
    (lucene.folder / "synonyms.txt").write_text("WWC, wind wave current\n", "utf-8")
    lucene.use(STOCK)
    assert 0 not in lucene.search(["WWC"], 10)["WWC"]


@pytest.mark.parametrize("name", CHAINS)
def test_every_live_rule_of_medical_matches_each_way_that_it_goes(lucene, medical, name):
    text, live = medical
    assert len(live) > 1000
    assert failing_rules(lucene, live, CHAINS[name](text)) == []
    assert needless_rules(lucene, live, CHAINS[name](text)) == []


@pytest.fixture(scope="module")
def ordinary_words(shared, wordnet):
    """Those that Wikipedia's leads have in small letters most often, less the foreign ones."""
    with lzma.open(shared / "data/corpora/enwiki-leads.jsonl.xz", "rt", encoding="utf-8") as file:
        text = file.read(8_000_000)
    counts = Counter(re.findall(r"(?<= )[a-z]{2,}(?=[ ,.])", text))
    words = [word for word, _ in counts.most_common(8000)]

    def has_entry(word):
        names = (name for meaning in wordnet.meanings(word) for name in meaning.names)
        return any(map(word.startswith, names))

    return words[:1000] + list(filter(has_entry, words[1000:]))


def is_respelling(word, stems):
    """Whether the stems are made of the word's own letters, give or take two."""
    return len(set("".join(stems)) - set(word)) <= 2


@pytest.mark.parametrize("name", CHAINS)
def test_no_ordinary_query_gains_a_term_from_medical(lucene, medical, ordinary_words, name):
    chain = CHAINS[name](medical[0])
    questions = ["how to treat asthma", "is it safe for all men", "no pain as a child has", "ball"]
    assert changed_queries(lucene, questions, chain) == {}
    changed = changed_queries(lucene, ordinary_words, chain)
    assert {word: new for word, new in changed.items() if not is_respelling(word, new)} == {}


def test_the_manual_gives_the_analyzers_of_the_files_head(harbour):
    manual = (Path(__file__).parents[2] / "docs/reference/command-line.md").read_text("utf-8")
    for chain in (solr_chain, elasticsearch_chain):
        assert chain(manual) == chain(harbour[0])
