"""Europe PMC."""

from typing import Any
from urllib.parse import quote

from rarevec.errors import SourceError
from rarevec.search.online.service import (
    BusyError,
    Cursor,
    Page,
    RateLimit,
    Reply,
    WebService,
    as_phrase,
    host_of,
    says,
)
from rarevec.search.passages import passages_with, plain_text
from rarevec.search.source import Hit

_EUROPE_PMC_URL = "https://www.ebi.ac.uk/europepmc/webservices/rest/search"

_FIRST_MARK = "*"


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
