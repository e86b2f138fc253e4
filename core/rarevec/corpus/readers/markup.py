"""The text that HTML shows, of a whole page or within a cell or a field."""

import html
import re
from collections.abc import Iterable
from html.entities import html5

from lxml import etree
from lxml.html import defs

from rarevec.corpus.readers.page_parts import (
    CONTAINERS,
    PLAIN_SPAN,
    PROSE,
    PagePart,
    Region,
    container_part,
    extras,
    inline_part,
)
from rarevec.corpus.readers.raised import LOWER, RAISE, raised, without_citations
from rarevec.files.limits import MAX_NESTING
from rarevec.files.reading import InputFile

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
_REVISED = _UNSEEN | {"pre", "h1", "title", "sup"}
"""The elements whose text is dropped, changed or noted when they end."""
_BREAK = "\0"
"""Stands for the edge of a block. The parser lets no such character through."""
_GAPS = dict.fromkeys(_SPACED, " ") | dict.fromkeys(_UNSEEN, "") | {"sup": ""}
_STYLE_TAG = re.compile(r'</?(?:code|em|strong|acronym|kbd|tt)(?: class="[^"<>]*+")?>')
"""These change nothing that is read, and are quicker to remove than to parse."""
_NOTE_NUMBER = re.compile(r"\[?\d{1,3}]?|[*†‡]")
_MOST_MARK_PIECES = 100
"""An element with more was left unclosed."""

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
    """Takes lxml's events. No tree is built, so unclosed tags may nest to any depth.

    With the `file` that it is in, the page is read without what is not its prose.
    """

    def __init__(self, blocks: Iterable[str], file: InputFile | None = None) -> None:
        self.text = self.title = self.heading = ""
        self._file = file
        self._pieces: list[str] = []
        self._starts: list[int] = []
        """For each open element of `_REVISED`, how many pieces came before its content."""
        self._containers: list[Region | None] = []
        self._marks: list[tuple[PagePart | None, int]] = []
        """An open `span` that marks something, and those within it."""
        self._link: dict[str, str] = {}
        self._link_start: int | None = None
        self._unseen = self._sections = 0
        self._regions: list[Region] = []
        self._links: list[int] = []
        self._headings: list[int] = []
        self.data = self._pieces.append
        parser = etree.HTMLParser(target=self, huge_tree=True)  # type: ignore[arg-type]
        parser.feed(" ")  # lxml refuses to close a parser that was never fed.
        for block in blocks:
            parser.feed("".join(PLAIN_SPAN.split(_STYLE_TAG.sub("", block))))
        parser.close()

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        """This and `end` take most of the time, so the usual elements pass in few steps."""
        if tag in _INLINE:
            if tag == "span":
                if (part := inline_part(attributes) if attributes else None) or self._marks:
                    self._marks.append((part, len(self._pieces)))
            elif tag == "a":
                self._link_start = len(self._pieces) if "href" in attributes else None
                self._link = attributes
            return
        self.data(_GAPS.get(tag, _BREAK))
        if tag in _REVISED:
            self._starts.append(len(self._pieces))
            self._unseen += tag in _UNSEEN
        elif tag in CONTAINERS:
            part = container_part(tag, attributes or {})
            region = Region(part, len(self._pieces), 0, self._sections > 0) if part else None
            self._containers.append(region)
            self._sections += part in PROSE

    def end(self, tag: str) -> None:
        if tag in _INLINE:
            if tag == "a":
                self._end_link()
            elif self._marks and tag == "span":
                self._end_mark(*self._marks.pop())
            return
        if tag in _REVISED:
            if self._starts:
                self._revise(tag, self._starts.pop())
        elif tag in CONTAINERS and self._containers and (region := self._containers.pop()):
            self._sections -= region.part in PROSE
            region.stop = len(self._pieces)
            if len(self._containers) < MAX_NESTING:  # Deeper ones were left unclosed.
                self._regions.append(region)
        self.data(_GAPS.get(tag, _BREAK))

    def close(self) -> None:
        pieces, done = self._pieces, 0
        if self._file:
            for kind, region in list(extras(pieces, self._regions, self._links, self._headings)):
                if region.start < done:
                    continue
                content = "".join(pieces[region.start : region.stop])
                shown = without_citations(None, "\n".join(_lines(content)))
                if shown and self._file.leaves_out(kind, shown):
                    self._replace(region.start, region.stop, _BREAK * (_BREAK in content))
                    done = region.stop
                elif region.part == PagePart.NOTE_MARK:
                    self._replace(region.start, region.stop, f" {shown} ")
        lines = _lines("".join(pieces))
        self.text = "\n".join(lines)
        if RAISE in self.text:
            settled = (
                " ".join(without_citations(self._file, line).split()) if RAISE in line else line
                for line in lines
            )
            self.text = "\n".join(filter(None, settled)).replace(LOWER, "")
        pieces.clear()  # The parser and its target wait for the garbage collector.

    def _end_mark(self, part: PagePart | None, start: int) -> None:
        stop = len(self._pieces)
        if not part or not 0 < stop - start < _MOST_MARK_PIECES:
            return
        if part == PagePart.RAISED:
            content = "".join(self._pieces[start:]).replace(RAISE, "").replace(LOWER, "")
            self._replace(start, stop, raised(content))
        else:
            self._regions.append(Region(part, start, stop, is_inside=True))

    def _end_link(self) -> None:
        start, pieces = self._link_start, self._pieces
        if start is None or start >= len(pieces):
            return
        self._link_start = None
        if "://" not in pieces[start]:  # An address that is spelled out is no entry of a menu.
            self._links += start, len(pieces)
        if "#" not in self._link["href"]:
            return
        if len(self._link) > 1 and (part := inline_part(self._link)):
            self._end_mark(part, start)
        elif start == len(pieces) - 1 and _NOTE_NUMBER.fullmatch(pieces[start]):
            # A style sheet raises a number that follows a word and leads to a note.
            follows_word = pieces[start - 1][-1:].strip(f" \n\t\xa0([{_BREAK}")
            self._end_mark(PagePart.RAISED if follows_word else None, start)

    def _revise(self, tag: str, start: int) -> None:
        if tag == "sup":
            self._end_mark(PagePart.RAISED, start)
        elif tag == "h1":
            if not self._unseen:
                shown = " ".join(_lines("".join(self._pieces[start : start + _MOST_MARK_PIECES])))
                self.heading = self.heading or without_citations(None, shown)
                self._headings.append(start)
        else:
            self._pieces[start:] = [self._revised(tag, "".join(self._pieces[start:]))]
            while self._links and self._links[-1] > start:
                del self._links[-2:]
            while self._regions and self._regions[-1].stop > start:
                self._regions.pop()

    def _revised(self, tag: str, content: str) -> str:
        if tag in _UNSEEN:
            self._unseen -= 1
            return _BREAK if _BREAK in content else ""
        if tag == "title" and not self._unseen:
            self.title = self.title or " ".join(_lines(content))
            return ""
        return content.replace("\n", _BREAK) if tag == "pre" else content

    def _replace(self, start: int, stop: int, content: str) -> None:
        """The pieces stay as many, since regions and links count them."""
        if start < stop:
            self._pieces[start:stop] = [content, *[""] * (stop - start - 1)]


def _lines(text: str) -> list[str]:
    return list(map(" ".join, filter(None, map(str.split, text.split(_BREAK)))))
