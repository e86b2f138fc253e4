"""The text that HTML shows, of a whole page or within a cell or a field."""

import html
import re
from collections.abc import Iterable
from html.entities import html5

from lxml import etree

_UNSEEN = frozenset({"script", "style", "template", "noscript", "svg", "annotation", "rt", "rp"})
_INLINE = frozenset({
    "a", "abbr", "acronym", "b", "bdi", "bdo", "big", "cite", "code", "data", "del", "dfn", "em",
    "font", "i", "ins", "kbd", "mark", "nobr", "o:p", "q", "ruby", "s", "samp", "small", "span",
    "strike", "strong", "sub", "time", "tt", "u", "var", "wbr",
    "bold", "inf", "italic", "sc", "scp", "underline",  # In publishers' abstracts.
})  # fmt: skip
# These tags separate words, as in "otter<sup>12</sup>", but do not end a sentence.
_SPACED = frozenset({"sup", "img", "td", "th", "math"})

_TAG = re.compile(r"""<(/?)([A-Za-z][\w:-]*+)(\s++[\w:-]++\s*+=[^<>]*+|\s*+/?)>|<!--[^<>]*-->""")
_NEVER_CLOSED = frozenset({"br", "hr", "li", "p", "wbr"})
_ENTITY = re.compile(r"&(#\d{1,7}|#[xX][0-9a-fA-F]{1,6}|\w{2,32});")
_ESCAPED_TWICE = re.compile(r"&amp;(?=(#\d+|amp|lt|gt|quot|nbsp);)")


def without_markup(text: str) -> str:
    """A cell or a field without its HTML. "a<b", `List<int>` and `<unk>` are text, and stay."""
    if "&" in text and not _tag_names(text):  # The tags may themselves be escaped.
        text = _ENTITY.sub(_character, _ESCAPED_TWICE.sub("&", text))
    if not (names := _tag_names(text)):
        return text
    pieces, end = [], 0
    for tag in _TAG.finditer(text):
        if (name := (tag[2] or "").lower()) in names:
            plain = f"<{tag[1]}{name.removeprefix('jats:')}{tag[3]}>" if name else ""
            pieces += [_as_html(text[end : tag.start()]), plain]
            end = tag.end()
    return HtmlText([*pieces, _as_html(text[end:])], in_field=True).text


def _tag_names(text: str) -> set[str]:
    """The names that are surely of tags, being closed or having attributes. A comment's is ""."""
    if "<" not in text:
        return set()
    found = ((end, name.lower(), rest.strip()) for end, name, rest in _TAG.findall(text))
    names = {name for end, name, rest in found if end or rest or not name or name in _NEVER_CLOSED}
    return names - {"s"}  # Prepared corpora end their sentences with </s>.


def _character(entity: re.Match[str]) -> str:
    is_known = entity[1].startswith("#") or f"{entity[1]};" in html5
    return html.unescape(entity[0]) if is_known else entity[0]


def _as_html(text: str) -> str:
    return text.replace("<", "&lt;")


class HtmlText:
    """Takes lxml's events. No tree is built, so unclosed tags may nest to any depth.

    A field has no title of its own, and its line ends are meant.
    """

    def __init__(self, blocks: Iterable[str], *, in_field: bool = False) -> None:
        self.text = self.title = self.heading = ""
        self._lines: list[str] = []
        self._pieces: list[str] = []
        self._in_field = in_field
        self._heading_start = self._unseen = 0
        self._preformatted = int(in_field)
        parser = etree.HTMLParser(target=self, huge_tree=True)  # type: ignore[arg-type]
        parser.feed(" ")  # lxml refuses to close a parser that was never fed.
        for block in blocks:
            parser.feed(block)
        parser.close()

    def start(self, tag: str, attributes: object) -> None:
        self._edge(tag, 1)
        if tag == "h1":
            self._heading_start = len(self._lines)

    def end(self, tag: str) -> None:
        if tag == "title" and not (self._unseen or self._in_field):
            self.title, self._pieces = self.title or " ".join("".join(self._pieces).split()), []
        self._edge(tag, -1)
        if tag == "h1":
            self.heading = self.heading or " ".join(self._lines[self._heading_start :])

    def data(self, text: str) -> None:
        if not self._unseen:
            self._pieces.append(text if self._preformatted else text.replace("\n", " "))

    def close(self) -> None:
        self._end_block()
        self.text = "\n".join(self._lines)

    def _edge(self, tag: str, step: int) -> None:
        self._unseen += step * (tag in _UNSEEN)
        self._preformatted += step * (tag == "pre")
        if tag in _SPACED:
            self._pieces.append(" ")
        elif tag not in _INLINE and tag not in _UNSEEN:
            self._end_block()

    def _end_block(self) -> None:
        lines = "".join(self._pieces).split("\n")
        self._lines += filter(None, (" ".join(line.split()) for line in lines))
        self._pieces = []
