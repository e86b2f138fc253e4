"""Plain text from the HTML that services send."""

import re
from html import unescape

import regex
from lxml import html

_TAG = re.compile(r"<(/?)([a-z][\w:-]*)(\s[^<>]*=[^<>]*|\s*/?)>", re.IGNORECASE)
# These part words, whereas the tags that mark a match may stand inside one.
_BLOCKS = ("p", "br", "div", "li", "td", "h1", "h2", "h3", "h4", "title", "sec")
_NOT_SHOWN = re.compile(r"<(script|style)\b.*?</\1>|<!--.*?-->", re.IGNORECASE | re.DOTALL)
_ENTITY = re.compile(r"&#?\w+;")
_UNSTORABLE = regex.compile(r"[\p{Cc}\p{Cs}\u200b]")
# Soft hyphens and marks of direction. The two joiners stay: Persian and Indic words need them.
_INVISIBLE = regex.compile(r"(?![\u200c\u200d])\p{Cf}")


def plain_text(fragment: str) -> str:
    """One line of text, without tags or entities.

    Services mix markup with unescaped text, of which an HTML parser would lose much: "x<y",
    "vector<int>", "this&not that". So a bare tag counts only if it is closed.
    """
    closed = {"br", "p"} | {name for slash, name, _ in _TAG.findall(fragment.lower()) if slash}

    def stand_in(tag: re.Match[str]) -> str:
        if (name := tag[2].lower()) not in closed and not tag[3]:
            return tag[0]
        return " " if name in _BLOCKS else ""

    text = _TAG.sub(stand_in, _NOT_SHOWN.sub("", fragment))
    return one_line(_ENTITY.sub(lambda entity: unescape(entity[0]), text))


def parse_page(content: bytes) -> html.HtmlElement:
    # Threads cannot share a parser, and it refuses a page that has no element.
    return html.document_fromstring(content + b"<br>", parser=html.HTMLParser(encoding="utf-8"))


def text_of(element: html.HtmlElement) -> str:
    shown = element.xpath(".//text()[not(ancestor::script or ancestor::style)]")
    return one_line("".join(shown))


def one_line(text: str) -> str:
    """JSON can hold control characters and half a surrogate pair, which no file could store."""
    return " ".join(_INVISIBLE.sub("", _UNSTORABLE.sub(" ", text)).split())
