"""Wikipedia, Wiktionary and any other MediaWiki site, through the Action API."""

import re
from typing import Self
from urllib.parse import quote, urlsplit

from rarevec.errors import BlockedError, SettingError, SourceError
from rarevec.search.markup import one_line, plain_text
from rarevec.search.online.service import (
    BusyError,
    Cursor,
    Page,
    RateLimit,
    Reply,
    Service,
    host_of,
)
from rarevec.search.source import Hit

_WIKIMEDIA = re.compile(
    r".*\.(wik(ipedia|tionary|imedia|ibooks|idata|inews|iquote|isource|iversity|ivoyage)"
    r"|mediawiki)\.org"
)
_WITH_CONTACT = RateLimit(60 / 200, "wikimedia")
_WITHOUT_CONTACT = RateLimit(
    60 / 10,
    "wikimedia",
    "Wikimedia answers only 10 searches a minute unless you give a contact (--contact), such as "
    "your e-mail address. With one, it answers 200.",
)
_PASSING = re.compile(r"maxlag|ratelimited|cirrussearch-(too-busy|backend)-error|internal_api.*")
_REFUSING = ("readapidenied", "permissiondenied")
# A snippet may begin or end in the middle of a link or a template, which no parser would close.
_LEFT_OVER = re.compile(r"^#?REDIRECT\b|\[\[[^]|]*\||\[\[|]]|\{\{|}}|'{2,}|={2,}|</?\w[^<>]*>")


class MediaWiki(Service):
    when_forbidden = "Give a contact (--contact), or ask whoever runs the wiki."
    when_not_json = "The address of a wiki's API ends in api.php."

    def __init__(self, url: str, contact: str, name: str = "") -> None:
        host = host_of(url, "https://wiki.example.org/w/api.php")
        self.url, self.name = url, name or host
        address = urlsplit(url)
        if _WIKIMEDIA.fullmatch(host):
            self.rate_limit = _WITH_CONTACT if contact else _WITHOUT_CONTACT
            self._pages = f"https://{host}/wiki/"
        else:
            self.rate_limit = RateLimit(0.5, host)
            folder = address.path.rpartition("/")[0]
            self._pages = f"{address.scheme}://{host}{folder}/index.php?title="

    @classmethod
    def of_wikimedia(cls, project: str, language: str, contact: str) -> Self:
        """`project` is "wikipedia" or "wiktionary"."""
        if not re.fullmatch(r"[a-z]{2,3}(-[a-z]{1,12}){0,2}|simple", language):
            raise SettingError(f"“{language}” is not a wiki's language. Use one such as en or zh.")
        url = f"https://{language}.{project}.org/w/api.php"
        return cls(url, contact, f"{project.capitalize()} ({language})")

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

    def read(self, reply: Reply, word: str, cursor: Cursor) -> Page:
        answer = self.json_in(reply)
        if "error" in answer:
            code, info = answer["error"]["code"], plain_text(answer["error"].get("info", ""))
            refusal = BlockedError if code in _REFUSING else SourceError
            raise (BusyError if _PASSING.fullmatch(code) else refusal)(f"it says “{info or code}”.")
        hits = [
            self._hit(each["title"], each.get("snippet", "")) for each in answer["query"]["search"]
        ]
        return Page(hits, dict(answer.get("continue", {})) or None)

    def _hit(self, title: str, snippet: str) -> Hit:
        import mwparserfromhell

        # Wikimedia sends rendered text, but a stock wiki sends its source.
        text = mwparserfromhell.parse(plain_text(snippet)).strip_code()
        title = one_line(title)
        location = self._pages + quote(title.replace(" ", "_"), safe="/:(),")
        return Hit(title, one_line(_LEFT_OVER.sub(" ", text)), self.name, location)
