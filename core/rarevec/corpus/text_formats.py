"""Readers of plain text, HTML, Markdown and WikiExtractor's output."""

import html
import re
from collections.abc import Iterable, Iterator
from functools import partial

from lxml import etree

from rarevec.corpus.document import Document
from rarevec.files.limits import MAX_LINE, MAX_NESTING
from rarevec.files.reading import InputFile

_PIECE_SIZE = 1 << 19
# Where a piece may end without cutting a word, best first.
_CUTS = ("\n", " ", "\t", "。")

_BLOCK_SIZE = 1 << 16
_UNSEEN = frozenset({"script", "style", "template", "noscript", "svg", "annotation", "rt", "rp"})
_INLINE = frozenset({
    "a", "abbr", "acronym", "b", "bdi", "bdo", "big", "cite", "code", "data", "del", "dfn", "em",
    "font", "i", "ins", "kbd", "mark", "nobr", "o:p", "q", "ruby", "s", "samp", "small", "span",
    "strike", "strong", "sub", "time", "tt", "u", "var", "wbr",
})  # fmt: skip
# These tags separate words, as in "otter<sup>12</sup>", but do not end a sentence.
_SPACED = frozenset({"sup", "img", "td", "th", "math"})
_FRONT_MATTER = re.compile(r"\A(---|\+\+\+) *\n(?=[\w-]+ *[:=])(.*?)^(\1|\.\.\.) *$", re.S | re.M)
_TITLE_FIELD = re.compile(r"""^title *[:=] *["']?(.*?)["']? *$""", re.MULTILINE)

# WikiExtractor's output is not XML: there is no root, and titles are not escaped.
_TITLE = re.compile(r' title="(.*?)"( \w+="[^"]*")*>\s*$')
_LEFT_MARKUP = re.compile(r'<a href="[^"]*">|</a>|<templatestyles [^<>]*>')


def read_plain_text(file: InputFile) -> Iterator[Document]:
    """The file is one untitled document, streamed in pieces however long its lines are."""
    stream, rest, continues = file.text(), "", False
    while block := stream.read(_PIECE_SIZE):
        cut = len(block)
        if cut == _PIECE_SIZE:
            cut = next((at for mark in _CUTS if (at := block.rfind(mark) + 1)), cut)
        yield Document(rest + block[:cut], continues=continues)
        rest, continues = block[cut:], True
    if rest:
        yield Document(rest, continues=True)


def read_html(file: InputFile) -> Iterator[Document]:
    """The text that a browser would show, with a line for each block."""
    page = _HtmlText.parse(iter(partial(file.text().read, _BLOCK_SIZE), ""))
    yield Document(page.text, page.title or page.heading)


def read_markdown(file: InputFile) -> Iterator[Document]:
    from markdown_it import MarkdownIt

    if len(text := file.text().read(MAX_LINE + 1)) > MAX_LINE:
        raise file.too_long("the Markdown file")
    title = None
    if matter := _FRONT_MATTER.match(text):
        title, text = _TITLE_FIELD.search(matter[2]), text[matter.end() :]
    html = MarkdownIt("js-default", {"html": True, "maxNesting": MAX_NESTING}).render(text)
    page = _HtmlText.parse(html[at : at + _BLOCK_SIZE] for at in range(0, len(html), _BLOCK_SIZE))
    yield Document(page.text, title[1] if title else page.heading)


class _HtmlText:
    """Takes lxml's events. No tree is built, so unclosed tags may nest to any depth."""

    def __init__(self) -> None:
        self.text = self.title = self.heading = ""
        self._lines: list[str] = []
        self._pieces: list[str] = []
        self._heading_start = self._unseen = self._preformatted = 0

    @classmethod
    def parse(cls, blocks: Iterable[str]) -> "_HtmlText":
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


def read_wikiextractor(file: InputFile) -> Iterator[Document]:
    """Each article is `<doc title="…">`, the title again, the text, and `</doc>`."""
    title: str | None = None
    lines: list[str] = []
    for line in map(str.strip, file.lines()):
        if line.startswith("<doc id="):
            if title is not None:
                break
            title = html.unescape(found[1]) if (found := _TITLE.search(line)) else ""
        elif line == "</doc>":
            yield Document("\n".join(lines[lines[:1] == [title] :]), title or "")
            title, lines = None, []
        elif line:
            lines.append(unescaped(line))
    if title is not None or lines:
        raise file.error(f"the article “{title or ''}” breaks off. Extract it again.")


def unescaped(text: str) -> str:
    """WikiExtractor escapes text for HTML, in its JSON too, and leaves some tags in it."""
    return _LEFT_MARKUP.sub("", html.unescape(text))
