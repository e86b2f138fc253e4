"""What is particular to one online service."""

import gzip
import shutil
from base64 import b64encode
from pathlib import Path
from urllib.parse import unquote

import pytest

from rarevec import (
    BlockedError,
    Monitor,
    OnlineOptions,
    RareVecWarning,
    ReadOptions,
    SettingError,
    SourceError,
    open_source,
)
from rarevec.search.online.mediawiki import MediaWiki, wikimedia_api
from rarevec.search.online.wiktionary import Wiktionary
from tests.mock_server import Answer
from tests.search import services


@pytest.fixture
def search(server):
    return lambda kind, word="otter": list(
        open_source(f"{kind}:{server.url}/w/api.php").search(word, 100, Monitor())
    )


@pytest.mark.parametrize(
    ("name", "language", "url"),
    [
        ("wikipedia", "en", "https://en.wikipedia.org/w/api.php"),
        ("wikipedia", "zh-TW", "https://zh.wikipedia.org/w/api.php"),
        ("Wiktionary:DE", "en", "https://de.wiktionary.org/w/api.php"),
        ("wikipedia:zh-min-nan", "en", "https://zh-min-nan.wikipedia.org/w/api.php"),
        ("europepmc", "en", "https://www.ebi.ac.uk/europepmc/webservices/rest/search"),
        ("baidu", "zh", "https://www.baidu.com/s"),
        ("searxng:http://localhost:8888/", "en", "http://localhost:8888/search"),
        ("searxng:https://example.org/sx/search", "en", "https://example.org/sx/search"),
        ("searxng:https://example.org/search?q=otter#top", "en", "https://example.org/search"),
    ],
)
def test_a_name_leads_to_its_service(name, language, url):
    assert open_source(name, options=ReadOptions(language=language)).url == url


@pytest.mark.parametrize(
    "name",
    [
        "searxng",
        "searxng:localhost:8888",
        "mediawiki:ftp://a.org",
        "mediawiki:http://a:b",
        "wikipedia:a.org/",
    ],
)
def test_a_wrong_address_is_refused_with_an_example(name):
    with pytest.raises(SettingError, match="such as"):
        open_source(name)


def test_a_password_is_taken_from_netrc(server, search, write, monkeypatch):
    monkeypatch.setenv("NETRC", str(write("netrc", "machine 127.0.0.1 login me password secret")))
    server.answer(services.SearXNG().listing(0))
    search("searxng")
    assert server.requests[0].login == f"Basic {b64encode(b'me:secret').decode()}"


def test_a_password_is_no_part_of_a_hit_or_of_a_kept_answer(server):
    server.answer(services.MediaWiki().listing(1))
    source = open_source(f"mediawiki:{server.url.replace('//', '//me:secret@')}/api.php")
    hits = list(source.search("otter", 1, Monitor()))
    assert "secret" not in repr(hits)
    offline = open_source(f"mediawiki:{server.url}/api.php", online=OnlineOptions(offline=True))
    assert list(offline.search("otter", 1, Monitor())) == hits


@pytest.mark.parametrize(
    "name",
    [
        "https://me:secret@example.org/api.php",
        "searx:https://me:secret@example.org",
        "searxng:me:secret@example.org",
        "mediawiki:https://me:secret/1@example.org/api.php",
    ],
)
def test_a_wrong_address_is_refused_without_its_password(name):
    with pytest.raises(SettingError) as refusal:
        open_source(name)
    assert "secret" not in str(refusal.value)


@pytest.mark.parametrize(
    "options", [{"contact": "me"}, {"contact": "a.b\nHost: c"}, {"offline": True, "refresh": True}]
)
def test_unsound_options_are_refused(options):
    with pytest.raises(SettingError):
        OnlineOptions(**options)


@pytest.mark.parametrize(("contact", "a_minute"), [("", 10), ("me@example.org", 200)])
def test_all_of_wikimedia_shares_one_limit_which_a_contact_raises(contact, a_minute):
    (limit,) = {
        MediaWiki(wikimedia_api("wikipedia", "en"), contact).rate_limit,
        Wiktionary(wikimedia_api("wiktionary", "zh"), contact, "zh").rate_limit,
        MediaWiki("https://commons.wikimedia.org/w/api.php", contact).rate_limit,
    }
    assert 60 / limit.seconds == pytest.approx(a_minute)
    assert (limit.advice and limit.advice.settings) == (None if contact else ("contact",))


@pytest.mark.parametrize("code", ["maxlag", "cirrussearch-too-busy-error"])
def test_a_busy_wiki_is_asked_again(server, search, code):
    busy = Answer({"error": {"code": code, "info": "Wait."}}, headers={"Retry-After": 5})
    server.answer(busy, services.MediaWiki().listing(1))
    assert search("mediawiki")[0].location == f"{server.url}/w/index.php?title=Otter_0"
    assert server.requests[1].time == 5


@pytest.mark.parametrize(("code", "requests"), [("readapidenied", 1), ("ratelimited", 4)])
def test_a_wiki_that_refuses_inside_status_200_blocks(server, search, code, requests):
    server.answer(Answer({"error": {"code": code, "info": "You may not."}}))
    with pytest.raises(BlockedError, match=r"^it says “You may not”\.$"):
        search("mediawiki")
    assert len(server.requests) == requests


@pytest.mark.parametrize(
    ("warning", "found"),
    [("The search timed out, only partial results are available.", 1), ("It is deprecated.", 0)],
)
def test_a_wikis_search_that_ran_out_of_time_is_not_an_answer(server, search, warning, found):
    warned = Answer({"warnings": {"search": {"warnings": warning}}, "query": {"search": []}})
    server.answer(warned, services.MediaWiki().listing(1))
    assert len(search("mediawiki")) == found


@pytest.mark.parametrize(
    ("service", "addition"),
    [
        (
            services.MediaWiki(),
            {"query": {"search": [{"title": "Otter"}], "searchinfo": {"rewrittenquery": "otter"}}},
        ),
        (services.SearXNG(), {"corrections": ['"otter"']}),
    ],
)
def test_a_changed_spelling_is_told_even_offline(server, service, addition):
    server.answer(Answer(service.page([0], None).body | addition))
    for offline in (False, True):
        source = open_source(f"{service.kind}:{server.url}", online=OnlineOptions(offline=offline))
        with pytest.warns(RareVecWarning, match="searched for “otter” in place of “oter”"):
            list(source.search("oter", 1, Monitor()))


@pytest.mark.parametrize(
    ("kind", "body"),
    [
        (
            "mediawiki",
            {"continue": None, "query": {"search": [{"title": "List<T> & co", "snippet": None}]}},
        ),
        (
            "searxng",
            {
                "error": None,
                "unresponsive_engines": None,
                "results": [
                    {"title": "List<T> & co", "url": "u", "content": None, "engines": None}
                ],
            },
        ),
        (
            "europepmc",
            {
                "errMsg": None,
                "hitCount": 1,
                "resultList": {
                    "result": [
                        {
                            "id": "1",
                            "source": "MED",
                            "title": "&lt;i&gt;List&lt;/i&gt;<T> &amp; co",
                            "abstractText": None,
                        }
                    ]
                },
            },
        ),
    ],
)
def test_a_null_counts_as_absent_and_a_title_stays_text(server, search, kind, body):
    server.answer(Answer(body))
    assert [(hit.title, hit.snippet) for hit in search(kind)] == [("List<T> & co", "")]


def test_a_moved_wiki_is_followed_and_may_send_packed_chunks(server, search):
    packed = gzip.compress(services.MediaWiki().page(range(3), None).content)
    chunks = b"".join(b"%x\r\n%s\r\n" % (len(each), each) for each in (packed[:5], packed[5:], b""))
    server.answer(
        Answer(status=301, headers={"Location": "/维基".encode().decode("latin-1")}, manner="drip"),
        Answer(chunks, headers={"Content-Encoding": "gzip", "Transfer-Encoding": "chunked"}),
    )
    assert len(search("mediawiki")) == 3
    assert unquote(server.requests[1].path) == "/维基"


@pytest.mark.parametrize(("contact", "hints"), [("", [("contact",)]), ("me@example.org", [])])
def test_a_wiki_that_forbids_access_brings_a_hint_to_give_a_contact(
    server, monitor, contact, hints
):
    server.answer(Answer("<h1>Forbidden</h1>", 403))
    wiki = open_source(f"mediawiki:{server.url}/w/api.php", online=OnlineOptions(contact=contact))
    with pytest.raises(BlockedError):
        list(wiki.search("otter", 5, monitor))
    assert [problem.settings for problem in monitor.warnings] == hints


def test_searxng_without_json_says_what_to_switch_on(server, search):
    server.answer(Answer("<h1>Forbidden</h1>", 403))
    with pytest.raises(BlockedError, match=r"Add json to search\.formats"):
        search("searxng")


@pytest.mark.parametrize(
    ("answer", "requests"),
    [
        (Answer("Too Many Requests", 429), 1),
        (Answer("IP is on BLOCKLIST - 127.0.0.1", 429), 1),
        (Answer("Too Many Requests", 429, {"Retry-After": 1}), 4),
        (Answer("<h1>429</h1>", 429), 4),
    ],
)
def test_searxngs_limiter_is_named_and_not_waited_for(server, search, answer, requests):
    server.answer(answer)
    with pytest.raises(BlockedError, match=r"server\.limiter .* pass_ip"):
        search("searxng")
    assert len(server.requests) == requests


@pytest.mark.parametrize(("silent", "fails"), [("brave", False), ("bing", True)])
def test_only_an_engine_that_had_results_can_fail_the_last_page(server, search, silent, fails):
    last = Answer({"results": [], "unresponsive_engines": [[silent, "timeout"]]})
    server.answer(services.SearXNG().listing(3), last)
    if fails:
        with pytest.raises(SourceError, match="bing: timeout"):
            search("searxng")
    else:
        assert len(search("searxng")) == 3


def test_europe_pmc_is_asked_again_when_it_sends_only_its_version(server, search):
    server.answer(Answer({"version": "6.9"}), services.EuropePMC().listing(1))
    assert search("europepmc")[0].location == "https://europepmc.org/article/MED/0"


def test_europe_pmcs_answers_to_a_search_of_full_text_still_serve_offline(cache, monitor):
    kept = Path(__file__).parents[1] / "fixtures" / "europepmc-answers-1"
    shutil.copytree(kept, cache / "answers")
    offline = open_source("europepmc", online=OnlineOptions(offline=True))
    assert [hit.title for hit in offline.search("otter", 5, monitor)] == ["Otters of the Wye"]
    assert "from an earlier RareVec" in monitor.texts[0]
    with pytest.raises(SourceError, match="offline"):
        list(offline.search("heron", 5, monitor))


def test_an_abstract_gives_its_passages_with_the_word(server, search):
    abstract = (
        "<h4>Aims</h4>" + "Clots harm people. " * 30 + "<h4>Results</h4>Warfarin (p < 0.05) won."
    )
    articles = [
        {"id": "1", "source": "MED", "title": "A trial", "abstractText": abstract},
        {"id": "2", "source": "PPR"},
    ]
    server.answer(
        Answer({"hitCount": 2, "nextCursorMark": "*", "resultList": {"result": articles}})
    )
    (hit,) = search("europepmc", "warfarin")
    assert hit.snippet.endswith("people. Results Warfarin (p < 0.05) won.")
    assert "Aims" not in hit.snippet
    assert len(server.requests) == 1


def test_baidus_redirect_to_its_captcha_is_not_followed(server, search):
    server.answer(Answer(status=302, headers={"Location": f"{server.url}/static/captcha/tuxing"}))
    with pytest.raises(BlockedError, match="captcha"):
        search("baidu")
    assert len(server.requests) == 1


def test_results_about_captchas_are_results(server, search):
    page = services.Baidu().page([0], None).body.replace("cubs", "百度安全验证 captcha")
    server.answer(Answer(page))
    assert len(search("baidu", "captcha")) == 1
