"""What an online service must say: how to ask for a page of hits, and how to read the reply."""

import json
import re
from abc import ABC, abstractmethod
from dataclasses import dataclass
from http import HTTPStatus
from typing import Any, NamedTuple, TypeAlias
from urllib.parse import urlsplit

from rarevec.errors import BlockedError, Problem, SettingError, SourceError
from rarevec.search.passages import plain_text
from rarevec.search.source import Hit
from rarevec.text.words import fold, tokens_as_written

Cursor: TypeAlias = dict[str, Any]
"""Where a page begins, as data that JSON can hold. It is empty for the first page."""

_CAPTCHA = re.compile("captcha|cf-chl|not a (ro)?bot|are (you )?human|安全验证".encode(), re.I)
_WIKI_PAGE = b'<meta name="generator" content="MediaWiki'  # Its scripts mention captchas.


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
