"""Terms are found once, and then read from the cache."""

import textwrap

import numpy as np
import pytest

from rarevec import Monitor, ReadOptions, Vectors, read_corpus
from rarevec.contexts.indexed import indexed_prose
from rarevec.model.model import Model
from rarevec.monitor import part
from rarevec.runtime.executor import THIS_PROCESS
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
    general = stored.general_vectors(corpus, None)
    expected = stored.find_ranked_terms(prepared, general, None, part(monitor), THIS_PROCESS)
    cased = prepared.with_capitals_apart(expected.cased_ids)
    first = terms_of(corpus, None, first_monitor)
    monkeypatch.setattr(stored, "find_ranked_terms", pytest.fail)
    monkeypatch.setattr("rarevec.contexts.indexed._examine", pytest.fail)
    for terms in (first, stored_terms(prepared, None, monitor), terms_of(corpus, None, monitor)):
        assert (terms.ranked, terms.abbreviations, terms.aliases, terms.spellings) == expected[1:5]
        assert (terms.in_capitals, terms.junk) == ({"WHO", "MAT"}, expected.junk)
        for found, wanted in ((terms.corpus, cased), (terms.corpus.distinct, cased.distinct)):
            assert (found.words, found.digest) == (wanted.words, wanted.digest)
            assert np.array_equal(found.counts, wanted.counts)
            assert np.array_equal(found.read_ids(0, 2000), wanted.read_ids(0, 2000))
    (warning,) = set(monitor.warnings)
    assert "mostly French" in str(warning)


def test_damaged_terms_are_found_again(write, cache):
    corpus = indexed_prose(read_corpus(write("a.txt", NAMED)), Monitor())
    first = terms_of(corpus, None, Monitor())
    (file,) = cache.glob("terms/*/terms.npy")
    file.write_bytes(file.read_bytes().replace(b"salt marsh", b"malt marsh"))
    assert stored_terms(corpus, None, Monitor()) is None
    assert terms_of(corpus, None, Monitor()).ranked == first.ranked


@pytest.mark.parametrize(("language", "counts"), [("en", False), ("de", False), ("sv", True)])
def test_the_base_counts_only_where_there_is_no_starter(write, language, counts):
    corpus = read_corpus(write("a.txt", NAMED), options=ReadOptions(language=language))
    terms_of(corpus, None, Monitor(on_warning=lambda _: None))
    base = Model(Vectors(["salt", "pfeffer"], np.eye(2)))
    assert (stored_terms(indexed_prose(corpus, Monitor()), base, Monitor()) is None) == counts
