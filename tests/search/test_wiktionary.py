"""Entries as the editions lay them out. `test_real_servers.py` has the API itself."""

import random

import pytest

from rarevec import OnlineOptions, SourceError
from rarevec.search.online.mediawiki import MediaWiki
from rarevec.search.online.source import OnlineSource
from rarevec.search.online.wiktionary import Wiktionary
from rarevec.search.source import search_all
from tests.mock_server import Answer
from tests.search import services

WRONG = "<ol><li>wrong</li></ol>"
MEANINGS = "<p title='Sinn und Bezeichnetes (Semantik)'>Bedeutungen:</p>"
FIELD = "<dl><dt><span data-field='{}'>x:</span></dt><dd></dd></dl>".format
ENTRIES = {
    ("en", "English"): "<div class='mw-heading'><h2>Translingual</h2></div><ol><li>one</li></ol>"
    "<h2>English</h2><h3>Etymology</h3><p>wrong</p><h4>Noun</h4><ol><li class='mw-empty-elt'></li>"
    "<li>(<i>slang</i>) <a>t</a>wo<sup class='reference'>[1]</sup><style>a{}</style>"
    "<span class='defdate'>[1900]</span><dl><dd>wrong</dd></dl><ul><li>wrong</li></ul>"
    "<ol><li>three</li></ol></li></ol><ol class='references'><li>wrong</li></ol>"
    f"<h2>Middle English</h2>{WRONG}",
    ("fr", "français"): "<h2><span id='fr'>Français</span></h2><dl><dd>wrong</dd></dl>"
    f"<ol><li>one</li><li>two</li></ol><ol><li>three</li></ol><h2>Ancien français</h2>{WRONG}",
    ("de", "Deutsch"): f"<h2>x (<a>Deutsch</a>)</h2><dl><dd>wrong</dd></dl>{MEANINGS}"
    "<dl><dd>[1] one</dd><dd>[2] two</dd></dl><p>Synonyme:</p><dl><dd>[1] wrong</dd></dl>"
    "<p title='Grammatische Merkmale'>x</p><ul><li>three</li></ul>"
    f"<h2>x (Althochdeutsch)</h2>{MEANINGS}<dl><dd>[1] wrong</dd></dl>",
    ("es", "español"): "<h2>Español</h2><dl><dd>wrong</dd><dt>1 Aves</dt><dd>one<ul><li>wrong</li>"
    "</ul></dd><dt>2</dt><dd>two</dd></dl><dl><dt>Uso</dt><dd>wrong</dd><dt>3</dt><dd>three</dd>",
    ("ru", "русский"): "<h1>Русский</h1><h2>x I</h2><h4>Значение</h4><ol><li>one <span class="
    f"'example-fullblock'>◆ wrong</span></li><li>two</li></ol><h4>Синонимы</h4>{WRONG}<h2>x II</h2>"
    f"<h4>Значение</h4><ol><li>three</li></ol><h1>Болгарский</h1><h4>Значение</h4>{WRONG}",
    ("pl", "polski"): f"<h2>x (język polski)</h2>{FIELD('znaczenia')}<p>x</p><dl><dd>(1.1) one</dd>"
    f"<dd>(1.2) two</dd><dd>(2.1) three</dd></dl>{FIELD('synonimy')}<dl><dd>(1.1) wrong</dd></dl>",
    ("zh", "中文"): f"<h2>日語</h2>{WRONG}<h2>漢語</h2><ol><li>one<li>two<li>three</ol>",
    ("simple", "Simple English"): "<h2>Noun</h2><ol><li>one<li>two</ol><h2>Verb</h2><ol><li>three",
}


def wiktionary(server, language="en", **options):
    return OnlineSource(Wiktionary(server.url, "", language), OnlineOptions(**options))


def serve(server, entries, language="en", autonym="English", near=()):
    def answer(query):
        if title := query.get("page"):
            return Answer({"parse": {"title": title, "text": entries[title]}})
        pages = [
            {"title": title, **({"pageid": 1} if title in entries else {"missing": True})}
            for title in query["titles"].split("|")
        ]
        found = {"pages": pages, "search": [{"title": title} for title in near]}
        return Answer({"query": found | {"languageinfo": {language: {"autonym": autonym}}}})

    server.answer(answer)


def english(text):
    return f"<h2>English</h2><ol><li>{text}</li></ol>"


@pytest.mark.parametrize(("language", "autonym"), ENTRIES)
def test_each_sense_in_the_editions_own_language_is_a_hit(server, monitor, language, autonym):
    serve(server, {"otter": ENTRIES[language, autonym]}, language, autonym)
    hits, failures = search_all([wiktionary(server, language)], "otter", 9, monitor)
    assert ([hit.snippet for hit in hits], failures) == (["one", "two", "three"], [])


def test_entries_in_any_case_are_read_in_order_and_kept(server, monitor):
    entries = {"OTTER": english("a code"), "otter": f"<h2>Dutch</h2>{WRONG}"}
    entries |= {"Otter": english("a name"), "oTTer": english("a brand")}
    serve(server, entries, near=["oTTer", "ötter"])
    for offline in (False, True):
        hits = wiktionary(server, offline=offline).search("Otter", 9, monitor)
        assert [hit.snippet for hit in hits] == ["a name", "a brand", "a code"]
    assert len(server.requests) == 5


def test_an_entry_that_cannot_be_fetched_is_a_failure(server, monitor):
    serve(server, {"otter": None})
    with pytest.raises(SourceError, match="unknown form"):
        list(wiktionary(server).search("otter", 9, monitor))


def test_snippets_that_an_earlier_release_kept_serve_only_offline(server, monitor):
    server.answer(services.MediaWiki().listing(2))
    earlier = OnlineSource(MediaWiki(server.url, "", "Wiktionary (en)"), OnlineOptions())
    snippets = list(earlier.search("otter", 9, monitor))
    assert list(wiktionary(server, offline=True).search("otter", 9, monitor)) == snippets
    serve(server, {"otter": english("a swimmer")})
    for offline in (False, True):
        (hit,) = wiktionary(server, offline=offline).search("otter", 9, monitor)
        assert hit.snippet == "a swimmer"


def test_a_mutated_entry_gives_hits_that_can_be_stored(server, monitor):
    chance, pieces = random.Random(1), ["", "<", "<ol>", "<h2>", "</li>", "(", "\ud800", "\0"]
    for (language, autonym), entry in [*ENTRIES.items()] * 4:
        at = chance.randrange(len(entry))
        mutated = entry[:at] + chance.choice(pieces) + entry[at + chance.randrange(12) :]
        serve(server, {"otter": mutated}, language, autonym)
        for hit in wiktionary(server, language, refresh=True).search("otter", 9, monitor):
            assert hit.snippet.isprintable()
