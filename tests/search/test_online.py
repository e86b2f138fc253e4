"""What every online source must do, against a mock of its service's documented replies."""

import gzip
import random
import time
from email.utils import formatdate
from itertools import count, pairwise

import pytest

from rarevec import BlockedError, CancelledError, Monitor, OnlineOptions, SourceError, open_source
from rarevec.files.network import Bounds
from rarevec.search.online import source as online_source
from rarevec.search.online.source import MOST_PAGES
from rarevec.search.source import search_all
from tests.mock_server import Answer
from tests.search.services import SERVICES

CAPTCHA = "<html><title>百度安全验证</title><div class='g-recaptcha'></div></html>"
SIGN_IN = "<!DOCTYPE html><html><body>Welcome to the hotel's network</body></html>"


@pytest.fixture(params=SERVICES, ids=lambda service: service.kind)
def service(request):
    return request.param


@pytest.fixture
def source(service, server):
    def source(**options):
        return open_source(f"{service.kind}:{server.url}/api", online=OnlineOptions(**options))

    return source


@pytest.fixture
def search(source):
    """Search as a new run of RareVec would: with nothing in memory from the last search."""
    return lambda word="otter", limit=100, **options: list(
        source(**options).search(word, limit, Monitor())
    )


@pytest.fixture
def kept(cache):
    return lambda: list(cache.glob("answers/*/*"))


def test_hits_are_plain_text_with_their_source_and_address(service, server, source, search):
    server.answer(service.listing(1))
    (hit,) = search()
    assert (hit.title, hit.snippet.split("\n")[0]) == ("Otter 0", "The otter & its 0 cubs.")
    assert hit.source == source().name
    assert hit.location.startswith("http")


@pytest.mark.parametrize(("limit", "found"), [(1, 1), (25, 25), (200, 200), (300, 230)])
def test_it_pages_up_to_the_limit_and_no_further(service, server, search, limit, found):
    server.answer(service.listing(230))
    assert [hit.title for hit in search(limit=limit)] == [f"Otter {n}" for n in range(found)]
    assert len(server.requests) <= -(-found // service.page_size) + (limit > found)


def test_nothing_found_is_an_answer_and_is_kept(service, server, search):
    server.answer(service.listing(0))
    assert search() == search(offline=True) == []
    assert len(server.requests) == 1


def test_paging_ends_when_a_page_repeats_itself(service, server, search):
    server.answer(lambda query: service.page(range(5), service.start(query) + service.page_size))
    assert len(search()) == 5
    assert len(server.requests) == 2


def test_paging_ends_though_each_page_has_something_new(service, server, search):
    def one_more(query):
        start = service.start(query)
        return service.page([start], start + service.page_size)

    server.answer(one_more)
    assert len(search(limit=1000)) == len(server.requests) == MOST_PAGES


@pytest.mark.parametrize(
    ("word", "sent"),
    [
        ("otter", '"otter"'),
        ("IL-6", '"il-6"'),
        ("C++", '"c++"'),
        ("salt_marsh", '"salt marsh"'),
        ("華法林", '"華法林"'),
        ('!!g insource:/a*/ OR "b" <3 -c :de', '"g insource a or b 3 c de"'),
        ("a&limit=1#x", '"a&limit 1 x"'),
    ],
)
def test_the_word_is_sent_as_text(service, server, search, word, sent):
    server.answer(service.listing(0))
    search(word)
    assert server.requests[0].query[service.query] == service.field + sent


def test_nothing_is_sent_on_opening_or_for_a_word_without_letters(server, search):
    assert search("?!") == []
    assert server.requests == []


@pytest.mark.parametrize(
    ("contact", "shown"),
    [("", "no contact given"), ("ü@example.org (me)", "%C3%BC@example.org %28me%29")],
)
def test_it_says_who_is_asking(service, server, search, contact, shown):
    server.answer(service.listing(0))
    search(contact=contact)
    assert server.requests[0].agent.startswith("RareVec/")
    assert server.requests[0].agent.endswith(f" ({shown})")


def test_two_sources_of_one_service_share_its_rate_limit(service, server, search):
    server.answer(service.listing(0))
    for word in ("ant", "bee", "cat"):
        search(word)
    times = [request.time for request in server.requests]
    assert [later - earlier for earlier, later in pairwise(times)] == pytest.approx(
        [service.interval] * 2
    )


@pytest.mark.parametrize("as_date", [False, True])
def test_retry_after_is_obeyed_and_the_wait_is_explained(service, server, source, monitor, as_date):
    wait = formatdate(time.time() + 100, usegmt=True) if as_date else 100
    server.answer(Answer("Slow down", 429, {"Retry-After": wait}), service.listing(1))
    assert len(list(source().search("otter", 1, monitor))) == 1
    assert "asked for a pause" in monitor.texts[0]
    assert (40 if as_date else 100) <= server.requests[1].time <= 100


@pytest.mark.parametrize("failure", [Answer(status=503), Answer("{" * 99, manner="cut")])
def test_a_passing_failure_is_retried_with_longer_and_longer_waits(
    service, server, search, failure
):
    server.answer(failure, failure, failure, service.listing(1))
    assert len(search(limit=1)) == 1
    times = [request.time for request in server.requests]
    waits = [later - earlier for earlier, later in pairwise(times)]
    assert waits == [max(service.interval, seconds) for seconds in (2, 4, 8)]


@pytest.mark.parametrize(
    ("answer", "requests", "message"),
    [
        (Answer("Slow down", 429, {"Retry-After": "soon"}), 4, "too many requests"),
        (Answer("Slow down", 429, {"Retry-After": 3600}), 1, "left alone for 60 minutes"),
        (Answer(SIGN_IN, 403), 1, "refuses to answer"),
        (Answer(SIGN_IN, 401), 1, "user name and password"),
        (Answer(CAPTCHA), 1, "captcha"),
        (Answer(CAPTCHA, 403), 1, "captcha"),
        (Answer(CAPTCHA, 503), 1, "captcha"),
    ],
)
def test_a_block_stops_the_batch_and_is_not_kept(
    server, source, kept, monitor, answer, requests, message
):
    server.answer(answer)
    blocked = source()
    for word in ("otter", "heron"):
        with pytest.raises(BlockedError, match=message):
            list(blocked.search(word, 10, monitor))
    assert (len(server.requests), kept()) == (requests, [])


def test_after_a_captcha_even_a_new_batch_keeps_away_for_a_while(service, server, search, clock):
    server.answer(Answer(CAPTCHA), service.listing(1))
    for _ in range(2):
        with pytest.raises(BlockedError, match="captcha"):
            search()
    clock.now += 3600
    assert len(search()) == 1


@pytest.mark.parametrize(
    "answer",
    [
        Answer(SIGN_IN),
        Answer(""),
        Answer([]),
        Answer({"unexpected": True}),
        Answer(b"\xff\xfe\x00"),
        Answer("[" * 100_000),
        Answer(SIGN_IN, 404),
        Answer(status=500),
        Answer(CAPTCHA, 404),
        Answer('<meta name="generator" content="MediaWiki 1.43"><script>wgCaptchaNeeded</script>'),
        Answer("<!-- moved -->"),
        Answer(status=302, headers={"Location": "/caf\xe9"}),
        Answer(status=302, headers={"Location": "http://[/"}),
    ],
    ids=count(),
)
def test_a_failure_is_neither_a_block_nor_an_empty_answer(service, server, search, kept, answer):
    server.answer(answer)
    with pytest.raises(SourceError) as failure:
        search()
    assert not isinstance(failure.value, BlockedError)
    assert kept() == []
    server.answer(service.listing(1))
    assert len(search()) == 1


def test_an_error_inside_status_200_is_passed_on(service, server, search, kept):
    answer, message = service.error
    server.answer(answer)
    with pytest.raises(SourceError, match=message):
        search()
    assert kept() == []


@pytest.mark.parametrize(
    ("manner", "bounds", "message"),
    [
        ("stall", Bounds(1000, silence=0.05), "silent for 0.05 seconds"),
        ("drip", Bounds(1000, silence=30, duration=0.05), "took over 0.05 seconds"),
    ],
)
def test_a_stall_ends_in_a_failure(server, search, monkeypatch, manner, bounds, message):
    monkeypatch.setattr(online_source, "BOUNDS", bounds)
    server.answer(Answer(manner=manner))
    with pytest.raises(SourceError, match=message):
        search()


def test_cancelling_does_not_wait_for_a_stalled_service(server, source):
    monitor = Monitor()
    server.answer(lambda _: monitor.cancel() or Answer(manner="stall"))
    with pytest.raises(CancelledError):
        list(source().search("otter", 10, monitor))


def test_the_cap_is_on_the_unpacked_size(server, search):
    server.answer(Answer(gzip.compress(b" " * (17 << 20), 1), headers={"Content-Encoding": "gzip"}))
    with pytest.raises(SourceError, match="over 16 MB"):
        search()
    assert len(server.requests) == 1


def test_a_service_that_stays_down_is_given_up_for_that_batch_only(
    service, server, source, monitor
):
    server.answer(Answer(status=502))
    down = source()
    assert all(search_all([down], f"word{n}", 10, monitor)[1] for n in range(20))
    assert len(server.requests) == 3 * online_source.ATTEMPTS
    server.answer(service.listing(1))
    assert len(list(down.search("otter", 10, Monitor()))) == 1


@pytest.mark.parametrize("answer", [Answer(SIGN_IN), Answer({}), Answer(status=404)])
def test_a_wrong_address_is_not_asked_about_every_word(server, source, monitor, answer):
    server.answer(answer)
    wrong = source()
    assert all(search_all([wrong], f"word{n}", 10, monitor)[1] for n in range(20))
    assert len(server.requests) == 12


def test_words_that_a_service_rejects_do_not_lose_the_rest(service, server, source, monitor):
    server.answer(*[Answer(status=400)] * 20, service.listing(1))
    choosy = source()
    assert all(search_all([choosy], f"word{n}", 1, monitor)[1] for n in range(20))
    assert len(list(choosy.search("otter", 1, monitor))) == 1


def test_an_interrupted_search_keeps_its_hits_and_resumes(service, server, source, search, monitor):
    size = service.page_size
    server.answer(service.listing(2 * size), Answer(status=403))
    hits, (failure,) = search_all([source()], "otter", 2 * size, monitor)
    assert len(hits) == size
    assert failure.startswith(f"{source().name} blocked RareVec: it refuses")
    server.answer(service.listing(2 * size))
    assert len(search(limit=2 * size)) == 2 * size
    assert [service.start(request.query) for request in server.requests] == [0, size, size]


def test_a_result_is_reproduced_offline_for_any_smaller_limit(service, server, search):
    server.answer(service.listing(150))
    hits, sent = search(limit=120), len(server.requests)
    assert search(limit=120, offline=True) == hits
    assert search(limit=7, offline=True) == hits[:7]
    with pytest.raises(SourceError, match="offline"):
        search("heron", offline=True)
    assert len(server.requests) == sent


def test_refreshing_asks_again_once_in_a_batch(service, server, source, search, monitor):
    server.answer(service.listing(0), service.listing(1))
    assert search() == []
    fresh = source(refresh=True)
    assert [len(list(fresh.search("otter", 1, monitor))) for _ in range(2)] == [1, 1]
    assert len(search(limit=1, offline=True)) == 1
    assert len(server.requests) == 2


def test_a_damaged_answer_is_asked_for_again(service, server, search, kept):
    server.answer(service.listing(3))
    hits = search()
    for path in kept():
        path.write_bytes(path.read_bytes()[:-9])
    assert search() == hits


def test_a_mutated_reply_gives_hits_that_can_be_stored_or_a_message(service, server, search):
    original, chance = service.page(range(2), None).content, random.Random(1)
    pieces = [b"", b"null", b"7", b"[]", b"{}", b'"', b"\\ud800", b"\\u0000", b"<", b"\xe9"]
    for _ in range(40):
        at = chance.randrange(len(original))
        mutated = original[:at] + chance.choice(pieces) + original[at + chance.randrange(12) :]
        server.answer(Answer(mutated))
        try:
            hits = search(limit=1, refresh=True)
        except SourceError:
            continue
        for hit in hits:
            assert (hit.title + hit.snippet.replace("\n", "") + hit.location).isprintable()


def test_kept_answers_are_private(server, cache):
    service = SERVICES[0]
    server.answer(service.listing(1))
    list(open_source(f"{service.kind}:{server.url}/api").search("otter", 1, Monitor()))
    assert [path.stat().st_mode & 0o077 for path in cache.rglob("*")] == [0, 0, 0]
