"""Terms are found once, and then read from the cache."""

import textwrap

import numpy as np
import pytest

from rarevec import Monitor, ReadOptions, Vectors, read_corpus
from rarevec.contexts.indexed import indexed_prose
from rarevec.model.model import Model
from rarevec.terms import stored
from rarevec.terms.stored import stored_terms, terms_of
from tests.prose import prose
from tests.terms.texts import MARSH

NAMED = f"{MARSH}\nThe World Health Organization (WHO) asks who is ill, and the WHO counts them."


def test_stored_terms_are_not_found_again_and_repeat_their_warnings(write, monkeypatch, monitor):
    write("texts/english.txt", NAMED)
    write("texts/wrapped.txt", textwrap.fill(" ".join(prose("en", 200).split()), 70))
    folder = write("texts/french.txt", prose("fr", 60)).parent
    corpus, first_monitor = read_corpus(folder), Monitor(on_warning=lambda _: None)
    prepared = indexed_prose(corpus, first_monitor)
    assert stored_terms(prepared, None, monitor) is None
    expected = stored.TermFinder(prepared, stored.general_vectors(corpus, None), monitor).find(None)
    first = terms_of(corpus, None, first_monitor)
    monkeypatch.setattr(stored, "TermFinder", pytest.fail)
    monkeypatch.setattr("rarevec.contexts.indexed._examine", pytest.fail)
    for terms in (first, stored_terms(prepared, None, monitor), terms_of(corpus, None, monitor)):
        assert (terms.ranked, terms.abbreviations, terms.aliases, terms.spellings) == expected[1:5]
        assert (terms.in_capitals, terms.fingerprint) == ({"WHO", "MAT"}, first.fingerprint)
        for found, wanted in (
            (terms.corpus, expected.corpus),
            (terms.corpus.distinct, expected.corpus.distinct),
        ):
            assert (found.words, found.digest) == (wanted.words, wanted.digest)
            assert np.array_equal(found.counts, wanted.counts)
            assert np.array_equal(found.read_ids(0, 2000), wanted.read_ids(0, 2000))
    (warning,) = set(monitor.warnings)
    assert "mostly French" in str(warning)


def test_damaged_terms_are_found_again(write, cache):
    corpus = indexed_prose(read_corpus(write("a.txt", NAMED)), Monitor())
    first = terms_of(corpus, None, Monitor())
    (file,) = cache.glob("terms/*/summary.json")
    file.write_text(file.read_text().replace("salt marsh", "malt marsh"))
    assert stored_terms(corpus, None, Monitor()) is None
    assert terms_of(corpus, None, Monitor()).ranked == first.ranked


def test_the_fingerprint_follows_the_text_and_the_version_but_not_the_place(write, monkeypatch):
    def fingerprint(name, text, min_count=None):
        return terms_of(read_corpus(write(name, text)), None, Monitor(), min_count).fingerprint

    usual = fingerprint("a.txt", NAMED)
    assert fingerprint("elsewhere/b.txt", NAMED) == usual
    others = {fingerprint("c.txt", NAMED.lower()), fingerprint("d.txt", NAMED, min_count=3)}
    monkeypatch.setattr(stored, "TERMS_VERSION", stored.TERMS_VERSION + 1)
    assert len({usual, *others, fingerprint("e.txt", NAMED)}) == 4


@pytest.mark.parametrize(("language", "counts"), [("en", False), ("de", True)])
def test_the_base_counts_only_where_there_is_no_starter(write, language, counts):
    corpus = read_corpus(write("a.txt", NAMED), options=ReadOptions(language=language))
    terms_of(corpus, None, Monitor(on_warning=lambda _: None))
    base = Model(Vectors(["salt", "pfeffer"], np.eye(2)))
    assert (stored_terms(indexed_prose(corpus, Monitor()), base, Monitor()) is None) == counts
