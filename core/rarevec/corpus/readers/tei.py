"""Texts in TEI: editions, plays, annotated corpora, and papers as GROBID writes them."""

import re
from collections.abc import Iterator

from lxml import etree

from rarevec.corpus.document import Document
from rarevec.corpus.readers.hyphens import LINE_END, mended
from rarevec.corpus.readers.layout import Line, paragraphs, pieces, without_references
from rarevec.corpus.readers.raised import raised
from rarevec.corpus.readers.xml_text import XmlText, local_name
from rarevec.files.archives import reporting_damage
from rarevec.files.left_out import Extra
from rarevec.files.reading import InputFile

# XML cannot hold these characters.
_JOIN, _PAGE, _PAGE_END = "\x01", "\x02", "\x03"
_JOINED = re.compile(rf"[-¬\xad]? ?{_JOIN}[ {_JOIN}]*")
_PAGE_BREAK = re.compile(rf"{_PAGE}([^{_PAGE_END}]*){_PAGE_END}")
_BREAK_IN_WORD = re.compile(rf"({_PAGE}[^{_PAGE_END}]*{_PAGE_END})([ {LINE_END}]*[^\s{_PAGE}]*)")
_LINE_ENDS = re.compile(rf" ?{LINE_END}[ {LINE_END}]*")
_EXTRAS = {"fw": Extra.FURNITURE, "listBibl": Extra.REFERENCES, "speaker": Extra.SENDERS}
_MARKS = ("bibr", "foot", "noteAnchor")
_AS_WRITTEN = ("sic", "orig", "abbr", "am")


class _TeiText(XmlText):
    blocks = frozenset({
        "p", "l", "ab", "head", "item", "label", "row", "u", "sp", "speaker", "stage", "div",
        "trailer", "closer", "opener", "salute", "signed", "dateline", "byline", "titlePart",
        "docAuthor", "docImprint", "castItem", "listBibl", "biblStruct", "entry", "figure", "text",
    })  # fmt: skip
    notes = frozenset({"note"})
    unseen = frozenset({"del", "formula", "math", "desc", "binaryObject", "index", "fs", "linkGrp"})

    def __init__(self, file: InputFile) -> None:
        super().__init__()
        self._file = file

    def shown(self, element: etree._Element, tag: str, content: str) -> str:
        if tag in ("lb", "cb", "pb"):
            page = f"{_PAGE}{element.get('n', '')}{_PAGE_END}" if tag == "pb" else ""
            return (_JOIN if element.get("break") == "no" else LINE_END) + page
        is_mark = tag == "ref" and element.get("type") in _MARKS
        if kind := Extra.CITATIONS if is_mark else _EXTRAS.get(tag):
            return "" if self._file.leaves_out(kind, content) else f" {content} "
        if tag == "hi" and "sup" in element.get("rend", "") + element.get("rendition", ""):
            return raised(content)
        if tag in ("choice", "subst", "app"):  # The spaces between the readings are layout.
            return content.strip(" ")
        if _is_other_reading(element, tag):
            return ""
        return f" {content}" if tag in ("w", "s", "cell", "gap") else content


def _is_other_reading(element: etree._Element, tag: str) -> bool:
    """Of an editor's alternatives, the corrected, expanded or preferred one is read."""
    if tag == "rdg":
        return next(element.itersiblings("{*}lem", "{*}rdg", preceding=True), None) is not None
    parent = element.getparent() if tag in _AS_WRITTEN else None
    return parent is not None and local_name(parent) == "choice" and len(parent) > 1


def read_tei(file: InputFile) -> Iterator[Document]:
    """Each text of a corpus is a document. Of its header, only title and abstract are read."""
    reader = _TeiText(file)
    with reporting_damage(file.path, "XML"):
        for root in file.xml_records(["{*}TEI", "{*}TEI.2"]):
            title = root.find("{*}teiHeader/{*}fileDesc/{*}titleStmt/{*}title")
            name = (
                ""
                if title is None
                else " ".join(line.text for line in _lines(file, reader.text(title)))
            )
            parts = ("{*}teiHeader/{*}profileDesc/{*}abstract", "{*}text", "{*}sourceDoc")
            text = "\n".join(reader.text(part) for path in parts for part in root.iterfind(path))
            yield from pieces(without_references(file, _lines(file, text), spares_all=True), name)


def _lines(file: InputFile, text: str) -> list[Line]:
    """A word that a page's end breaks is on the page where it begins."""
    text = _BREAK_IN_WORD.sub(r"\2\1", text)
    text = mended(_LINE_ENDS.sub(LINE_END, _JOINED.sub("", text))).replace(LINE_END, " ")
    first, *pages = _PAGE_BREAK.split(text.replace("ſ", "s"))
    lines, place, before = paragraphs(file, first), "", first
    for number, page in zip(pages[::2], pages[1::2], strict=True):
        if (
            lines
            and not before.rstrip(" ").endswith("\n")
            and not page.lstrip(" ").startswith("\n")
        ):
            lines[-1] = lines[-1]._replace(ending=" ")
        place, before = f"page {number}" if number else place, page
        lines += paragraphs(file, page, place)
    return lines
