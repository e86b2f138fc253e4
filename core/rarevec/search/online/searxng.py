"""The whole web, through a SearXNG (or searx) instance that the user runs."""

from urllib.parse import urlsplit

from rarevec.errors import SourceError
from rarevec.search.markup import one_line, plain_text
from rarevec.search.online.service import Cursor, Page, RateLimit, Reply, Service, host_of, says
from rarevec.search.source import Hit


class SearXNG(Service):
    when_forbidden = "Add json to search.formats in the instance's settings.yml."
    when_misaddressed = "Give the address of the instance's front page."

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
