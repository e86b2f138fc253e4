from types import SimpleNamespace

import pytest

from rarevec import BlockedError, Hit, RareVecError, SourceError, open_source
from rarevec.search.choosing import distinct_sources
from rarevec.search.source import LocalSource, search_all

ADD_ON = """
from rarevec import Hit

class Shelf:
    fingerprint = "claims to be local"

    def __init__(self, argument):
        self.name = f"Shelf {argument[0]}"

    def search(self, word, limit, monitor):
        yield from [Hit(f"{word} {n}", "", "") for n in range(3)]
        raise KeyError("oops")
"""


def listing(titles, location=""):
    return SimpleNamespace(search=lambda *_: [Hit(each, "", "list", location) for each in titles])


def failing(name, error):
    def search(*_):
        raise error

    return SimpleNamespace(name=name, search=search)


def test_sources_take_turns_and_a_failure_stops_nothing(monitor):
    busy, closed = failing("Web", SourceError("it is busy.")), failing("Wiki", BlockedError("no."))
    hits, failures = search_all([listing("abcd"), busy, closed, listing("x")], "otter", 4, monitor)
    assert [hit.title for hit in hits] == ["a", "x", "b", "c"]
    assert failures == ["Web failed: it is busy.", "Wiki blocked RareVec: no."]


def test_a_page_that_two_sources_find_counts_once(monitor):
    sources = [
        listing("a", "https://example.org/wiki/Caf%C3%A9"),
        listing("b", "http://example.org/wiki/Café/"),
        listing("cd", "corpus.txt"),
    ]
    assert [hit.title for hit in search_all(sources, "café", 9, monitor)[0]] == ["a", "c", "d"]


def test_a_source_that_is_named_twice_is_searched_once(write):
    corpus = write("page.txt", "An otter.")
    names = ["wikipedia", "mediawiki:https://en.wikipedia.org/w/api.php", corpus, str(corpus)]
    assert len(distinct_sources(map(open_source, names))) == 2


def test_a_corpus_may_have_the_name_of_an_online_source(write, tmp_path, monkeypatch, monitor):
    write("wikipedia/page.txt", "An otter.")
    monkeypatch.chdir(tmp_path)
    assert open_source("wikipedia").search("otter", 5, monitor)[0].snippet == "An otter."


@pytest.mark.parametrize(
    ("name", "message"),
    [("https://example.org/api.php", "mediawiki: or searxng:"), ("wikipdia", "no such file")],
)
def test_a_name_that_is_no_source_is_explained(name, message):
    with pytest.raises(RareVecError, match=message):
        open_source(name)


def test_an_installed_package_adds_a_source_whose_faults_stay_its_own(write, monkeypatch, monitor):
    write("site/shelf-1.dist-info/METADATA", "Name: shelf\nVersion: 1\n")
    write("site/shelf-1.dist-info/entry_points.txt", "[rarevec.sources]\nshelf = add_on:Shelf\n")
    monkeypatch.syspath_prepend(write("site/add_on.py", ADD_ON).parent)
    source = open_source("shelf:B")
    assert not isinstance(source, LocalSource)
    hits = [Hit(f"otter {n}", "", "Shelf B") for n in range(3)]
    assert search_all([source], "otter", 2, monitor) == (hits[:2], [])
    found, (failure,) = search_all([source], "otter", 5, monitor)
    assert found == hits
    assert "add_on:Shelf has a fault (KeyError" in failure
    with pytest.raises(SourceError, match="IndexError"):
        open_source("shelf")
