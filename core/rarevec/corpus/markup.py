"""HTML and Markdown: the text that a browser would show, with a line for each block."""

import re
from collections.abc import Iterable, Iterator
from functools import partial

from lxml import etree

from rarevec.corpus.document import Document
from rarevec.files.limits import MAX_LINE, MAX_NESTING
from rarevec.files.reading import InputFile, too_long

_BLOCK_SIZE = 1 << 16
_UNSEEN = frozenset({"script", "style", "template", "noscript", "svg", "annotation", "rt", "rp"})
_INLINE = frozenset({
    "a", "abbr", "acronym", "b", "bdi", "bdo", "big", "cite", "code", "data", "del", "dfn", "em",
    "font", "i", "ins", "kbd", "mark", "nobr", "o:p", "q", "ruby", "s", "samp", "small", "span",
    "strike", "strong", "sub", "time", "tt", "u", "var", "wbr",
})  # fmt: skip
# They part words, as in "otter<sup>12</sup>", but do not end a sentence.
_SPACED = frozenset({"sup", "img", "td", "th", "math"})
_FRONT_MATTER = re.compile(r"\A(---|\+\+\+) *\n(?=[\w-]+ *[:=])(.*?)^(\1|\.\.\.) *$", re.S | re.M)
_TITLE_FIELD = re.compile(r"""^title *[:=] *["']?(.*?)["']? *$""", re.MULTILINE)


def read_html(file: InputFile) -> Iterator[Document]:
    page = _Page.parse(iter(partial(file.text().read, _BLOCK_SIZE), ""))
    yield Document(page.text, page.title or page.heading)


def read_markdown(file: InputFile) -> Iterator[Document]:
    from markdown_it import MarkdownIt

    if len(text := file.text().read(MAX_LINE + 1)) > MAX_LINE:
        raise too_long(file.path, "the Markdown file")
    title = None
    if matter := _FRONT_MATTER.match(text):
        title, text = _TITLE_FIELD.search(matter[2]), text[matter.end() :]
    html = MarkdownIt("js-default", {"html": True, "maxNesting": MAX_NESTING}).render(text)
    page = _Page.parse(html[at : at + _BLOCK_SIZE] for at in range(0, len(html), _BLOCK_SIZE))
    yield Document(page.text, title[1] if title else page.heading)


class _Page:
    """Takes lxml's events. No tree is built, so unclosed tags may nest to any depth."""

    def __init__(self) -> None:
        self.text = self.title = self.heading = ""
        self._lines: list[str] = []
        self._pieces: list[str] = []
        self._heading_start = self._unseen = self._preformatted = 0

    @classmethod
    def parse(cls, blocks: Iterable[str]) -> "_Page":
        page = cls()
        parser = etree.HTMLParser(target=page, huge_tree=True)  # type: ignore[arg-type]
        parser.feed(" ")  # lxml refuses to close a parser that was never fed.
        for block in blocks:
            parser.feed(block)
        parser.close()
        return page

    def start(self, tag: str, attributes: object) -> None:
        self._edge(tag, 1)
        if tag == "h1":
            self._heading_start = len(self._lines)

    def end(self, tag: str) -> None:
        if tag == "title" and not self._unseen:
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
