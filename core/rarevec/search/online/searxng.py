"""SearXNG, a search engine that users run themselves."""

from http import HTTPStatus
from urllib.parse import urlsplit

from rarevec.errors import BlockedError, SourceError
from rarevec.search.online.service import Cursor, Page, RateLimit, Reply, WebService, host_of, says
from rarevec.search.passages import one_line, plain_text
from rarevec.search.source import Hit

_LIMITER_SAYS = (b"Too Many Requests", b"IP is on BLOCKLIST")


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
