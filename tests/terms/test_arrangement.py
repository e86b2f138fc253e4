"""Terms depend on what a corpus says: not on its order, its line breaks or its repetitions."""

import pickle
import random
import textwrap

import pytest

from rarevec import Monitor, ReadOptions, read_corpus
from rarevec.terms import candidates, finding, stored
from tests.terms.texts import MARSH

NOUNS = ["reed", "heron", "herons", "creek", "mudflat", "dune", "otter", "algae", "DAM", "dam"]


@pytest.fixture
def terms_of(write):
    def terms_of(*texts, min_count=None):
        paths = [write(f"{hash(texts)}/{at}.txt", text) for at, text in enumerate(texts)]
        corpus = read_corpus(paths, options=ReadOptions(language="en"))
        return stored.terms_of(corpus, None, Monitor(), min_count)

    return terms_of


def survey(lines):
    chance = random.Random(0)
    words = [*NOUNS, "the", "of", "was", "and"]
    return "".join(" ".join(chance.choices(words, k=9)) + ".\n" for _ in range(lines))


def scores(terms):
    return {term.text: term.score for term in terms.ranked}


def test_a_document_gives_the_same_terms_at_any_place(terms_of, monkeypatch):
    monkeypatch.setattr(candidates, "_BLOCK", 50)
    first, last = terms_of(MARSH, survey(300)), terms_of(survey(300), MARSH)
    assert first.by_form["salt marsh"].forms == {"salt marsh": 3, "salt marshes": 1, "saltmarsh": 1}
    assert scores(first) == pytest.approx(scores(last), abs=1e-4)
    assert {t.text: t.forms for t in first.ranked} == {t.text: t.forms for t in last.ranked}


def test_blocks_may_be_counted_by_a_pickled_copy_as_on_a_cluster(terms_of, monkeypatch):
    def map_on_copy(function, blocks, workers, monitor):
        yield from map(pickle.loads(pickle.dumps(function)), blocks)

    here = terms_of(MARSH, survey(50))
    monkeypatch.setattr(candidates, "map_on_threads", map_on_copy)
    assert terms_of(MARSH, survey(50), min_count=1).ranked == here.ranked


def test_of_too_many_candidates_the_best_are_kept_in_any_order(terms_of, monkeypatch):
    whole = scores(terms_of(MARSH + survey(300)))
    monkeypatch.setattr(finding, "_MOST_CANDIDATES", 60)
    first, last = scores(terms_of(MARSH, survey(300))), scores(terms_of(survey(300), MARSH))
    assert first.keys() == last.keys()
    assert 50 < len(first) < 70 < len(whole)
    assert list(first)[:10] == list(whole)[:10]


@pytest.mark.parametrize("min_count", [None, 2])
@pytest.mark.parametrize("is_one_file", [False, True])
def test_a_text_given_twice_has_the_same_terms_with_twice_the_uses(
    terms_of, is_one_file, min_count
):
    text = MARSH + survey(40)
    once = terms_of(text, min_count=min_count)
    twice = terms_of(*([text * 2] if is_one_file else [text, text]), min_count=min_count)
    assert scores(twice) == pytest.approx(scores(once), abs=1e-4)
    assert [t.text for t in twice.key_terms(1)] == [t.text for t in once.key_terms(1)]
    assert twice.spellings == once.spellings
    assert twice.by_form["salt marsh"].uses == 2 * once.by_form["salt marsh"].uses == 10


@pytest.mark.parametrize("step", [1, -1])
def test_each_document_is_unwrapped_at_its_own_width_or_left_alone(terms_of, step):
    prose = " ".join(f"Plot {n} is a salt marsh{' too' * (n % 4)}." for n in range(60))
    wrapped = [textwrap.fill(prose, width) for width in (56, 110)]
    assert all("salt\nmarsh" in text for text in wrapped)
    records = "".join(
        f"heron number {n} was seen standing {'very ' * 4}near a reed\n" for n in range(9)
    )
    headings = "Otter\nDune\n" * 200
    terms = terms_of(*[*wrapped, records, headings][::step])
    assert terms.by_form["salt marsh"].uses == 120
    assert "reed heron" not in terms.by_form
