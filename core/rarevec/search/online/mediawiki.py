"""Wikipedia and other MediaWiki sites."""

import re
from typing import Any
from urllib.parse import quote, urlsplit

from rarevec.errors import BlockedError, Problem, SettingError, SourceError
from rarevec.search.online.service import (
    BusyError,
    Cursor,
    Page,
    RateLimit,
    Reply,
    TooManyRequestsError,
    WebService,
    host_of,
    says,
)
from rarevec.search.passages import one_line, plain_text
from rarevec.search.source import Hit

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
