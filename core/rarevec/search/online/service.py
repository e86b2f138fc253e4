"""How to ask each online service for a page of hits, and how to read its reply."""

import json
import re
from abc import ABC, abstractmethod
from dataclasses import dataclass
from http import HTTPStatus
from typing import Any, NamedTuple, TypeAlias
from urllib.parse import quote, urlsplit

from lxml.html import HtmlElement

from rarevec.errors import BlockedError, Problem, SettingError, SourceError
from rarevec.search.passages import one_line, parse_page, passages_with, plain_text, text_of
from rarevec.search.source import Hit
from rarevec.text.words import fold, tokens_as_written

Cursor: TypeAlias = dict[str, Any]
"""Where a page begins, as data that JSON can hold. It is empty for the first page."""

_CAPTCHA = re.compile("captcha|cf-chl|not a (ro)?bot|are (you )?human|安全验证".encode(), re.I)
_WIKI_PAGE = b'<meta name="generator" content="MediaWiki'  # Its scripts mention captchas.

_WIKIMEDIA = re.compile(
    r".*\.(wik(ipedia|tionary|imedia|ibooks|idata|inews|iquote|isource|iversity|ivoyage)"
    r"|mediawiki)\.org"
)
_CONTACT_ADVICE = (
    "Wikimedia answers only 10 searches a minute, so 1,000 words take at least 100 minutes. It is "
    "20 times as fast if you give a contact, such as your e-mail address."
)
_PASSING = re.compile(r"maxlag|cirrussearch-(too-busy|backend)-error|internal_api.*")
_CUT_SHORT = re.compile(r"timed out|partial results")
# A snippet may begin or end in the middle of a link or a template, which no parser would close.
_LEFT_OVER = re.compile(
    r"^#?REDIRECT\b|\[\[[^]|]*\||\[\[|]]|\{\{|}}|'{2,}|={2,}|<(ref|math|su[bp])>"
)

_EUROPE_PMC_URL = "https://www.ebi.ac.uk/europepmc/webservices/rest/search"

_FIRST_MARK = "*"

_LIMITER_SAYS = (b"Too Many Requests", b"IP is on BLOCKLIST")

_BAIDU_URL = "https://www.baidu.com/s"

_BAIDU_PAGE_SIZE = 10
_BAIDU_RESULTS = "//div[@tpl='www_index' or @tpl='www_struct'][@mu][.//h3]"
_BAIDU_SUMMARY = ".//span[contains(concat(' ', @class), ' summary-text')]"
_BAIDU_NOTHING_FOUND = "未找到相关结果"
_BAIDU_FLAGGED = re.compile(rb'"antiFlag"\s*:\s*1')


class BusyError(SourceError):
    """A failure that may pass, so the request is worth making again."""


class TooManyRequestsError(BusyError, BlockedError):
    """Worth another try, and a block if it lasts."""


class AddressError(SourceError):
    """What answered does not seem to be the service at all."""


class CaptchaError(BlockedError):
    def __init__(self) -> None:
        super().__init__(
            "it asks for a captcha, which RareVec never answers or works around. "
            "Wait some hours, or choose another source."
        )


class Page(NamedTuple):
    hits: list[Hit]
    next: Cursor | None
    respelled: str = ""
    """The spelling that the service may have searched for in place of the word's."""


@dataclass(frozen=True)
class Reply:
    status: int
    body: bytes
    redirect: str = ""
    retry_after: str = ""

    @property
    def is_captcha(self) -> bool:
        """Ask this only of a reply that holds no results: a result may mention captchas."""
        return _WIKI_PAGE not in self.body and bool(
            _CAPTCHA.search(self.redirect.encode() + self.body)
        )


@dataclass(frozen=True)
class RateLimit:
    seconds: float
    """Between two requests."""
    shared_by: str
    """Who counts the requests. Services with the same counter take turns."""
    advice: Problem | None = None
    """How the user could have it raised."""


class WebService(ABC):
    name: str
    url: str
    rate_limit: RateLimit
    follows_redirects = True
    needs_contact = False
    """Whether the lack of a contact may be why it refuses to answer."""
    may_page_without_end = True
    """If so, a page that adds nothing counts as the last."""
    advice_if_forbidden = "Choose another source, or ask whoever runs the service."
    advice_if_too_many = "Try again later."
    advice_if_not_found = "Check the address, and whether this network wants you to sign in."

    def query(self, word: str) -> str:
        """What to ask for, or "" if the service could have nothing."""
        return as_phrase(word)

    def as_asked_before(self) -> "WebService | None":
        """The service as an earlier release asked it, whose kept answers still serve offline."""
        return None

    @abstractmethod
    def parameters(self, query: str, cursor: Cursor) -> dict[str, str]:
        """They must not depend on how many hits are wanted, so that one page serves any m."""

    @abstractmethod
    def read(self, reply: Reply, word: str, cursor: Cursor) -> Page:
        """Read a reply of status 200. If it is not a true answer, raise `SourceError`."""

    def page_in(self, reply: Reply, word: str, cursor: Cursor) -> Page:
        """Read any reply. Whatever is not a true answer raises `SourceError`."""
        self._require_ok(reply)
        try:
            return self.read(reply, word, cursor)
        except (LookupError, TypeError, AttributeError, ValueError, RecursionError) as error:
            text = f"its answer is of an unknown form. {self.advice_if_not_found}"
            raise AddressError(text) from error

    def _require_ok(self, reply: Reply) -> None:
        if reply.status == HTTPStatus.OK:
            return
        code = f"HTTP {reply.status}"
        if reply.status in (HTTPStatus.NOT_FOUND, HTTPStatus.GONE):
            raise AddressError(f"there is no such page ({code}). {self.advice_if_not_found}")
        if reply.is_captcha:
            raise CaptchaError
        if reply.status == HTTPStatus.TOO_MANY_REQUESTS:
            text = f"it has had too many requests ({code}). {self.advice_if_too_many}"
            raise TooManyRequestsError(text)
        if reply.status == HTTPStatus.UNAUTHORIZED:
            raise BlockedError(
                f"it wants a user name and password ({code}). "
                "Put them in the file .netrc in your home folder."
            )
        if reply.status == HTTPStatus.FORBIDDEN:
            raise BlockedError(f"it refuses to answer ({code}). {self.advice_if_forbidden}")
        if reply.status >= HTTPStatus.INTERNAL_SERVER_ERROR:
            raise BusyError(f"it is out of order ({code}). Try again later.")
        raise SourceError(f"it did not accept the search ({code}).")

    def json_in(self, reply: Reply) -> Any:  # noqa: ANN401
        try:
            return json.loads(reply.body, strict=False, object_pairs_hook=_without_nulls)
        except ValueError:
            if reply.is_captcha:
                raise CaptchaError from None
            sent = "a web page" if reply.body.lstrip().startswith(b"<") else "something else"
            raise AddressError(
                f"it sent {sent} in place of JSON. {self.advice_if_not_found}"
            ) from None


def _without_nulls(members: list[tuple[str, Any]]) -> dict[str, Any]:
    return {name: value for name, value in members if value is not None}


def says(message: object) -> str:
    """A service's own words, as the end of a message."""
    return f"it says “{plain_text(str(message)).rstrip('.')}”."


def as_phrase(word: str) -> str:
    """A query for exactly `word`, or "" if it has no letters or digits.

    Quotes stop operators and spelling correction. Only tokens go inside, because some engines obey
    `!`, `:`, `*` and `<` even there, and no engine indexes them.
    """
    tokens = tokens_as_written(fold(re.sub(r"[_<>/]", " ", word)))
    return f'"{" ".join(tokens)}"' if tokens else ""


def host_of(url: str, example: str) -> str:
    """The host and port of an address that a user typed, without any password in it."""
    try:
        address = urlsplit(url)
        if address.scheme in ("http", "https") and address.hostname and " " not in url:
            host = f"[{address.hostname}]" if ":" in address.hostname else address.hostname
            return host + (f":{address.port}" if address.port else "")
    except ValueError:
        pass
    shown = re.sub(r".*@", "…@", url)
    fault = f"“{shown}” is not a web address" if url else "This source needs an address"
    raise SettingError(f"{fault}. Give one such as {example}.")


def without_password(url: str) -> str:
    return re.sub(r"//[^/]*@", "//", url, count=1)


_WITH_CONTACT = RateLimit(60 / 200, "wikimedia")
_WITHOUT_CONTACT = RateLimit(60 / 10, "wikimedia", Problem(_CONTACT_ADVICE, settings=("contact",)))
_REFUSALS = {
    "ratelimited": TooManyRequestsError,
    "readapidenied": BlockedError,
    "permissiondenied": BlockedError,
}


def wikimedia_api(project: str, language: str) -> str:
    """`project` is "wikipedia" or "wiktionary"."""
    if not re.fullmatch(r"[a-z]{2,3}(-[a-z]{1,12}){0,2}|simple", language):
        raise SettingError(f"“{language}” is not a wiki's language. Use one such as en or zh.")
    return f"https://{language}.{project}.org/w/api.php"


class MediaWiki(WebService):
    """Wikipedia and any other MediaWiki site, through the Action API's search."""

    def __init__(self, url: str, contact: str, name: str = "") -> None:
        host = host_of(url, "https://wiki.example.org/w/api.php")
        self.url, self.name = url, name or host
        address = urlsplit(url)
        if not contact:
            self.needs_contact = True
            self.advice_if_forbidden = "Give a contact, or ask whoever runs the wiki."
        if not address.path.endswith("api.php"):
            self.advice_if_not_found = "The address of a wiki's API ends in api.php."
        if _WIKIMEDIA.fullmatch(host):
            self.rate_limit = _WITH_CONTACT if contact else _WITHOUT_CONTACT
            self._pages = f"https://{host}/wiki/"
        else:
            self.rate_limit = RateLimit(0.5, host)
            folder = address.path.rpartition("/")[0]
            self._pages = f"{address.scheme}://{host}{folder}/index.php?title="

    def parameters(self, query: str, cursor: Cursor) -> dict[str, str]:
        return {
            **{name: str(value) for name, value in cursor.items()},
            "action": "query",
            "list": "search",
            "srsearch": query,
            "srwhat": "text",  # Or a stock wiki searches titles only.
            "srprop": "snippet",
            "srlimit": "100",
            "maxlag": "5",
            "format": "json",
            "formatversion": "2",
        }

    def json_in(self, reply: Reply) -> Any:  # noqa: ANN401
        answer = super().json_in(reply)
        if "error" in answer:
            code = answer["error"]["code"]
            fault = BusyError if _PASSING.fullmatch(code) else _REFUSALS.get(code, SourceError)
            raise fault(says(answer["error"].get("info") or code))
        return answer

    def read(self, reply: Reply, word: str, cursor: Cursor) -> Page:
        answer = self.json_in(reply)
        # A search that ran out of time is only a warning, beside the hits that it had by then.
        warning = answer.get("warnings", {}).get("search", {}).get("warnings", "")
        if _CUT_SHORT.search(warning):
            raise BusyError(says(warning))
        hits = [
            self._hit(each["title"], each.get("snippet", "")) for each in answer["query"]["search"]
        ]
        respelled = answer["query"].get("searchinfo", {}).get("rewrittenquery", "")
        return Page(hits, dict(answer.get("continue", {})) or None, one_line(respelled).strip('"'))

    def _hit(self, title: str, snippet: str) -> Hit:
        import mwparserfromhell

        # Wikimedia sends rendered text, but a stock wiki sends its source.
        text = plain_text(mwparserfromhell.parse(plain_text(snippet)).strip_code())
        title = one_line(title)
        return Hit(title, one_line(_LEFT_OVER.sub(" ", text)), self.name, self._address(title))

    def _address(self, title: str) -> str:
        return self._pages + quote(title.replace(" ", "_"), safe="/:(),")


class EuropePMC(WebService):
    """Biomedical articles, through Europe PMC's REST search."""

    name = "Europe PMC"

    def __init__(self, url: str = "", field: str = "TITLE_ABS:") -> None:
        """Without a `field` it searches the full text too, which its replies do not hold."""
        self.url = url or _EUROPE_PMC_URL
        self.rate_limit = RateLimit(60 / 500, host_of(self.url, _EUROPE_PMC_URL))
        self._field = field

    def query(self, word: str) -> str:
        phrase = as_phrase(word)
        return phrase and self._field + phrase

    def as_asked_before(self) -> WebService:
        return EuropePMC(self.url, field="")

    def parameters(self, query: str, cursor: Cursor) -> dict[str, str]:
        return {
            "query": query,
            "cursorMark": cursor.get("mark", _FIRST_MARK),
            "pageSize": "100",
            "resultType": "core",
            "synonym": "false",  # Or articles on its MeSH synonyms would count as the word's.
            "format": "json",
        }

    def read(self, reply: Reply, word: str, cursor: Cursor) -> Page:
        answer = self.json_in(reply)
        if "errCode" in answer or "errMsg" in answer:
            raise SourceError(says(answer.get("errMsg") or answer["errCode"]))
        if "hitCount" not in answer and "version" in answer:
            raise BusyError("it answered with no count of hits. Try again later.")
        results = answer["resultList"]["result"] if answer["hitCount"] else []
        mark = answer.get("nextCursorMark")
        is_last = not mark or mark == cursor.get("mark", _FIRST_MARK)
        hits = [self._hit(article, word) for article in results]
        return Page(
            [hit for hit in hits if hit.title or hit.snippet],
            None if is_last else {"mark": str(mark)},
        )

    def _hit(self, article: dict[str, Any], word: str) -> Hit:
        # Some publishers' tags arrive escaped, and show only once the entities are read.
        title, abstract = (
            plain_text(plain_text(article.get(key, ""))) for key in ("title", "abstractText")
        )
        location = (
            f"https://europepmc.org/article/{quote(article['source'])}/{quote(article['id'])}"
        )
        # A title that is an article's, and not the word's, is also a context of the word.
        return Hit(title, passages_with(word, [abstract, title]), self.name, location)


class SearXNG(WebService):
    """The whole web, through a SearXNG (or searx) instance that the user runs."""

    advice_if_forbidden = "Add json to search.formats in the instance's settings.yml."
    advice_if_not_found = "Give the address of the instance's front page."
    advice_if_too_many = (
        "Set server.limiter and server.public_instance to false in the instance's settings.yml, "
        "or add this computer's address to pass_ip in its limiter.toml."
    )

    def __init__(self, url: str, language: str) -> None:
        host = host_of(url, "http://localhost:8888")
        self.name = f"SearXNG ({host})"
        address = urlsplit(url)  # It may have been copied from a page of results.
        folder = address.path.rstrip("/").removesuffix("/search")
        self.url = f"{address.scheme}://{address.netloc}{folder}/search"
        # Each request goes on to several engines, which ban an address that asks too fast.
        self.rate_limit = RateLimit(1, host)
        self._language = language

    def parameters(self, query: str, cursor: Cursor) -> dict[str, str]:
        page = str(cursor.get("page", 1))
        return {"q": query, "format": "json", "pageno": page, "language": self._language}

    def _require_ok(self, reply: Reply) -> None:
        # The limiter refuses whatever is not a browser, so waiting is of no use. A web server in
        # front of it may use the same words, but says how long to wait.
        is_refused = reply.status == HTTPStatus.TOO_MANY_REQUESTS and not reply.retry_after
        if is_refused and reply.body.startswith(_LIMITER_SAYS):
            text = f"its limiter keeps programs out (HTTP 429). {self.advice_if_too_many}"
            raise BlockedError(text)
        super()._require_ok(reply)

    def read(self, reply: Reply, word: str, cursor: Cursor) -> Page:
        answer = self.json_in(reply)
        if "error" in answer:
            raise SourceError(says(answer["error"]))
        results = [each for each in answer["results"] if each.get("title") and each.get("url")]
        silent = dict(answer.get("unresponsive_engines", ()))
        # Some engine is nearly always down. After the first page, only those that had results for
        # the word can say whether there are more.
        if not results and silent.keys() & set(cursor.get("engines", silent)):
            reasons = ", ".join(f"{engine}: {reason}" for engine, reason in silent.items())
            raise SourceError(f"its engines did not answer ({one_line(reasons)}).")
        hits = [
            Hit(
                plain_text(each["title"]),
                plain_text(each.get("content", "")),
                self.name,
                one_line(each["url"]),
            )
            for each in results
        ]
        engines = sorted({engine for each in results for engine in each.get("engines", ())})
        respelled = plain_text(min(answer.get("corrections", ()), default="")).strip('"')
        return Page(hits, {"page": cursor.get("page", 1) + 1, "engines": engines}, respelled)


class Baidu(WebService):
    """The engine of Li et al. Experimental: it has no API, so its result pages are read."""

    name = "Baidu (experimental)"
    follows_redirects = False  # A redirect leads to the captcha.
    advice_if_forbidden = "Baidu does not allow programs. Choose another source."

    def __init__(self, url: str = "") -> None:
        self.url = url or _BAIDU_URL
        self.rate_limit = RateLimit(5, host_of(self.url, _BAIDU_URL))

    def parameters(self, query: str, cursor: Cursor) -> dict[str, str]:
        offset = str(cursor.get("offset", 0))
        return {"wd": query, "pn": offset, "rn": str(_BAIDU_PAGE_SIZE), "ie": "utf-8"}

    def read(self, reply: Reply, word: str, cursor: Cursor) -> Page:
        page = parse_page(reply.body)
        if hits := list(map(self._hit, page.xpath(_BAIDU_RESULTS))):
            return Page(hits, {"offset": cursor.get("offset", 0) + _BAIDU_PAGE_SIZE})
        if _BAIDU_NOTHING_FOUND in text_of(page):
            return Page([], None)
        if reply.is_captcha or _BAIDU_FLAGGED.search(reply.body):
            raise CaptchaError
        raise AddressError(
            "its page has neither results nor the words “nothing found”. Baidu may have changed "
            "its layout. Choose another source."
        )

    def _hit(self, result: HtmlElement) -> Hit:
        snippet = " ".join(map(text_of, result.xpath(_BAIDU_SUMMARY)))
        return Hit(text_of(result.find(".//h3")), snippet, self.name, one_line(result.get("mu")))
