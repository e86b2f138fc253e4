"""What every corpus reader yields, and the readers of text, HTML, Markdown, PDF and Word."""

import html
import re
import threading
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import closing
from dataclasses import dataclass, field
from functools import partial
from typing import IO

import regex
from lxml import etree

from rarevec.errors import counted
from rarevec.files.archives import reporting_damage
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

# PDFium must never be called from two threads at once, even for different documents.
_PDFIUM = threading.RLock()
# PDFium joins the halves of a word at a line's end, and puts one of these for the hyphen.
_SYLLABLE_BREAK = regex.compile(r"(?<=\p{Ll})[\x02\ufffe](?=\p{Ll})|(?<=\p{Han})\r?\n(?=\p{Han})")
_OWN_HYPHEN = regex.compile(r"[\x02\ufffe]|(?<=\w)-\r?\n(?=\w)")
_LINE_WRAP = regex.compile(r"(?<![.!?:。！？\r])\r?\n")

_WORD_PARTS = (r"word/document\d*\.xml", r"word/footnotes\.xml", r"word/endnotes\.xml")
_WORD_MARKS = {"p": "\n", "br": "\n", "cr": "\n", "tab": " ", "ptab": " ", "noBreakHyphen": "-"}
# Text that was moved away, the spare copy of a text box, and pronunciation above a word.
_WORD_UNSEEN = ("moveFrom", "Fallback", "rt")


@dataclass(frozen=True, slots=True)
class Document:
    """A document, or one piece of a long one. Each line of `text` is a sentence or a paragraph."""

    text: str
    title: str = ""
    continues: bool = False
    """This piece carries on exactly where the one before it stopped, perhaps within a line."""
    read_fields: Callable[[], Mapping[str, str]] = field(default=dict, compare=False, repr=False)
    """Gives the cells of its row or record by their headings, which few readers want."""


@dataclass(frozen=True)
class DocumentStream:
    """The documents of a file, still to be read, and how they were found."""

    format: str
    documents: Iterator[Document]
    columns: tuple[str, ...] = ()
    text_column: str | None = None
    title_column: str | None = None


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
    page = _HtmlText(iter(partial(file.text().read, _BLOCK_SIZE), ""))
    yield Document(page.text, page.title or page.heading)


def read_markdown(file: InputFile) -> Iterator[Document]:
    from markdown_it import MarkdownIt

    if len(text := file.text().read(MAX_LINE + 1)) > MAX_LINE:
        raise file.too_long("the Markdown file")
    title = None
    if matter := _FRONT_MATTER.match(text):
        title, text = _TITLE_FIELD.search(matter[2]), text[matter.end() :]
    html = MarkdownIt("js-default", {"html": True, "maxNesting": MAX_NESTING}).render(text)
    page = _HtmlText(html[at : at + _BLOCK_SIZE] for at in range(0, len(html), _BLOCK_SIZE))
    yield Document(page.text, title[1] if title else page.heading)


class _HtmlText:
    """Takes lxml's events. No tree is built, so unclosed tags may nest to any depth."""

    def __init__(self, blocks: Iterable[str]) -> None:
        self.text = self.title = self.heading = ""
        self._lines: list[str] = []
        self._pieces: list[str] = []
        self._heading_start = self._unseen = self._preformatted = 0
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


def read_pdf(file: InputFile) -> Iterator[Document]:
    import pypdfium2

    with _PDFIUM, reporting_damage(file.path, "PDF"):
        try:
            pdf = pypdfium2.PdfDocument(file.seekable)
        except pypdfium2.PdfiumError as error:
            if "password" not in str(error):
                raise
            raise file.error("the PDF needs a password. Save it without one.") from error
        pages = len(pdf)
    images = [pypdfium2.raw.FPDF_PAGEOBJ_IMAGE]
    with_text = scanned = 0
    try:
        for number in range(pages):
            with _PDFIUM, reporting_damage(file.path, "PDF"), closing(pdf[number]) as page:
                if not (text := page.get_textpage().get_text_range()).strip():
                    scanned += any(True for _ in page.get_objects(images))
            if text.strip():
                yield Document(f"{_unwrapped(text)}\n", continues=with_text > 0)
                with_text += 1
    finally:
        with _PDFIUM:
            pdf.close()
    remedy = "Run it through text recognition (OCR) first."
    if not with_text:
        raise file.error(f"the PDF has no text, and is probably a scan. {remedy}")
    if scanned:
        file.warn(f"it has {counted(scanned, 'page')} with pictures and no text. {remedy}")


def _unwrapped(text: str) -> str:
    """Join what the page's width broke, since a line end here would end a context window."""
    text = _OWN_HYPHEN.sub("-", _SYLLABLE_BREAK.sub("", text))
    return _LINE_WRAP.sub(" ", text).replace("\r", "")


def read_docx(file: InputFile) -> Iterator[Document]:
    """The text as it is with all changes accepted.

    python-docx leaves out tracked insertions, content controls, text boxes and footnotes.
    """
    stored = file.zip.namelist()
    names = [name for part in _WORD_PARTS for name in stored if re.fullmatch(part, name)]
    for number, name in enumerate(names):
        with reporting_damage(file.path, "document"), file.zip.open(name) as part:
            text = "".join(_word_pieces(part))
        yield Document(text, continues=number > 0)


def _word_pieces(part: IO[bytes]) -> Iterator[str]:
    unseen = 0
    tags = [f"{{*}}{name}" for name in ("t", "txbxContent", *_WORD_MARKS, *_WORD_UNSEEN)]
    events = etree.iterparse(part, ("start", "end"), tag=tags, resolve_entities=False)
    for event, element in events:
        name = element.tag.rpartition("}")[2]
        if name in _WORD_UNSEEN:
            unseen += 1 if event == "start" else -1
        elif name == "txbxContent":
            yield "\n"
        elif event == "end" and not unseen:
            yield _WORD_MARKS.get(name) or "".join(
                [element.text or "", *(each.tail or "" for each in element)]
            )
            element.clear()
