"""The text that HTML shows, of a whole page or within a cell or a field."""

import html
import re
from collections.abc import Iterable
from html.entities import html5

from lxml import etree
from lxml.html import defs

_UNSEEN = frozenset({"script", "style", "template", "noscript", "svg", "annotation", "rt", "rp"})
_INLINE = frozenset({
    "a", "abbr", "acronym", "b", "bdi", "bdo", "big", "cite", "code", "data", "del", "dfn", "em",
    "font", "i", "ins", "kbd", "mark", "nobr", "o:p", "q", "ruby", "s", "samp", "small", "span",
    "strike", "strong", "sub", "time", "tt", "u", "var", "wbr",
    "bold", "inf", "italic", "sc", "scp", "underline",  # In publishers' abstracts.
})  # fmt: skip
# These tags separate words, as in "otter<sup>12</sup>", but do not end a sentence.
_SPACED = frozenset({"sup", "img", "td", "th", "math"})
_BLOCKS = frozenset({"br", "title", "sec", "section", "article", *defs.block_tags} - _SPACED)
_REVISED = _UNSEEN | {"pre", "h1", "title"}
"""The elements whose text is dropped, changed or noted when they end."""
_BREAK = "\0"
"""Stands for the edge of a block. The parser lets no such character through."""
_GAPS = dict.fromkeys(_SPACED, " ") | dict.fromkeys(_UNSEEN, "")

_TAG = re.compile(r"<(/?)([A-Za-z][\w:-]*+)(\s++[\w:-]++\s*+=[^<>]*+|\s*+/?)>")
_NEVER_CLOSED = frozenset({"br", "hr", "li", "p", "wbr"})
_CODE = re.compile(r"<(script|style)\b[^<>]*>[^<]*+</\1>|<!--[^<>]*-->", re.IGNORECASE)
_ENTITY = re.compile(r"&(#\d{1,7}|#[xX][0-9a-fA-F]{1,6}|\w{2,32});")
_ESCAPED_TWICE = re.compile(r"&amp;(?=(#\d+|amp|lt|gt|quot|nbsp);)")


def without_markup(text: str) -> str:
    """A cell or a field without its HTML. "a<b", `List<int>` and `<unk>` are text, and stay.

    An HTML parser would take those for tags, and lose all that follows a mention of `<script>`.
    """
    if "<" not in text and "&" not in text:
        return text
    if (plain := _without_tags(text)) != text:
        return _ENTITY.sub(_character, plain)
    # The tags may themselves be escaped.
    return _without_tags(_ENTITY.sub(_character, _ESCAPED_TWICE.sub("&", text)))


def _without_tags(text: str) -> str:
    """A name is surely a tag's if it is closed somewhere, or has attributes."""
    text = _CODE.sub("", text)
    names = {name.lower() for end, name, rest in _TAG.findall(text) if end or rest.strip()}
    names = (names | _NEVER_CLOSED) - {"s"}  # Prepared corpora end their sentences with </s>.

    def gap(tag: re.Match[str]) -> str:
        if (name := tag[2].lower()) not in names:
            return tag[0]
        name = name.removeprefix("jats:")
        return "" if name in _INLINE else "\n" if name in _BLOCKS else " "

    plain = _TAG.sub(gap, text)
    return text if plain == text else "\n".join(filter(None, map(str.strip, plain.split("\n"))))


def _character(entity: re.Match[str]) -> str:
    is_known = entity[1].startswith("#") or f"{entity[1]};" in html5
    return html.unescape(entity[0]) if is_known else entity[0]


class HtmlText:
    """Takes lxml's events. No tree is built, so unclosed tags may nest to any depth."""

    def __init__(self, blocks: Iterable[str]) -> None:
        self.text = self.title = self.heading = ""
        self._pieces: list[str] = []
        self._starts: list[int] = []
        """For each open element of `_REVISED`, how many pieces came before its content."""
        self._unseen = 0
        self.data = self._pieces.append
        parser = etree.HTMLParser(target=self, huge_tree=True)  # type: ignore[arg-type]
        parser.feed(" ")  # lxml refuses to close a parser that was never fed.
        for block in blocks:
            parser.feed(block)
        parser.close()

    def start(self, tag: str, attributes: object) -> None:
        if tag not in _INLINE:
            self._pieces.append(_GAPS.get(tag, _BREAK))
            if tag in _REVISED:
                self._starts.append(len(self._pieces))
                self._unseen += tag in _UNSEEN

    def end(self, tag: str) -> None:
        if tag not in _INLINE:
            if tag in _REVISED and self._starts:
                self._revise(tag, self._starts.pop())
            self._pieces.append(_GAPS.get(tag, _BREAK))

    def close(self) -> None:
        self.text = "\n".join(_lines("".join(self._pieces)))
        self._pieces.clear()  # The parser and its target wait for the garbage collector.

    def _revise(self, tag: str, start: int) -> None:
        content = "".join(self._pieces[start:])
        if tag in _UNSEEN:
            self._unseen -= 1
            content = _BREAK if _BREAK in content else ""
        elif tag == "pre":
            content = content.replace("\n", _BREAK)
        elif tag == "h1" and not self._unseen:
            self.heading = self.heading or " ".join(_lines(content))
        elif tag == "title" and not self._unseen:
            self.title, content = self.title or " ".join(_lines(content)), ""
        self._pieces[start:] = [content]


def _lines(text: str) -> list[str]:
    return [" ".join(line.split()) for line in filter(str.strip, text.split(_BREAK))]
