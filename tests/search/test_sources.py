from types import SimpleNamespace

import pytest

from rarevec import Hit, SourceError, open_source
from rarevec.search.source import search_all


def test_sources_take_turns_and_a_failure_stops_nothing(monitor):
    def listing(titles):
        return SimpleNamespace(search=lambda *_: [Hit(title, "", "list") for title in titles])

    def fail(*_):
        raise SourceError("it is busy.")

    sources = [listing("abcd"), SimpleNamespace(name="Web", search=fail), listing("x")]
    hits, failures = search_all(sources, "otter", 4, monitor)
    assert [hit.title for hit in hits] == ["a", "x", "b", "c"]
    assert failures == ["Web: it is busy."]


@pytest.mark.parametrize(
    "name",
    ["wikipedia", "wiktionary:de", "europepmc", "baidu", "searxng:http://127.0.0.1/", "wiki.zim"],
)
def test_a_source_that_is_not_built_says_so(name):
    with pytest.raises(SourceError, match="not built yet"):
        open_source(name)


def test_a_corpus_may_have_the_name_of_an_online_source(write, tmp_path, monkeypatch, monitor):
    write("wikipedia/page.txt", "An otter.")
    monkeypatch.chdir(tmp_path)
    assert open_source("wikipedia").search("otter", 5, monitor)[0].snippet == "An otter."
