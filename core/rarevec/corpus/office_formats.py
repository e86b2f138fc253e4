"""Readers of PDF and Word files. Each file is one untitled document.

A Word file is read as it is with all changes accepted. python-docx is not used, because it leaves
out tracked insertions, content controls, text boxes and footnotes.
"""

import re
import threading
from collections.abc import Iterator
from typing import IO

import pypdfium2
import regex
from lxml import etree

from rarevec.corpus.document import Document
from rarevec.errors import counted
from rarevec.files.archives import reporting_damage
from rarevec.files.reading import InputFile

# PDFium must never be called from two threads at once, even for different documents.
_PDFIUM = threading.RLock()
# PDFium joins the halves of a word at a line's end, and puts one of these for the hyphen.
_SYLLABLE_BREAK = regex.compile(r"(?<=\p{Ll})[\x02\ufffe](?=\p{Ll})|(?<=\p{Han})\r?\n(?=\p{Han})")
_OWN_HYPHEN = regex.compile(r"[\x02\ufffe]|(?<=\w)-\r?\n(?=\w)")
_LINE_WRAP = regex.compile(r"(?<![.!?:。！？\r])\r?\n")

_PARTS = (r"word/document\d*\.xml", r"word/footnotes\.xml", r"word/endnotes\.xml")
_MARKS = {"p": "\n", "br": "\n", "cr": "\n", "tab": " ", "ptab": " ", "noBreakHyphen": "-"}
# Text that was moved away, the spare copy of a text box, and pronunciation above a word.
_UNSEEN = ("moveFrom", "Fallback", "rt")


def read_pdf(file: InputFile) -> Iterator[Document]:
    with _PDFIUM, reporting_damage(file.path, "PDF"):
        try:
            pdf = pypdfium2.PdfDocument(file.seekable)
        except pypdfium2.PdfiumError as error:
            if "password" not in str(error):
                raise
            raise file.error("the PDF needs a password. Save it without one.") from error
        pages = len(pdf)
    with_text = scanned = 0
    try:
        for number in range(pages):
            with _PDFIUM, reporting_damage(file.path, "PDF"):
                text, has_image = _read_page(pdf, number)
            if text.strip():
                yield Document(f"{_unwrapped(text)}\n", continues=with_text > 0)
                with_text += 1
            else:
                scanned += has_image
    finally:
        with _PDFIUM:
            pdf.close()
    remedy = "Run it through text recognition (OCR) first."
    if not with_text:
        raise file.error(f"the PDF has no text, and is probably a scan. {remedy}")
    if scanned:
        file.warn(f"it has {counted(scanned, 'page')} with pictures and no text. {remedy}")


def _read_page(pdf: pypdfium2.PdfDocument, number: int) -> tuple[str, bool]:
    page = pdf[number]
    try:
        text: str = page.get_textpage().get_text_range()
        images = page.get_objects([pypdfium2.raw.FPDF_PAGEOBJ_IMAGE])
        return text, not text.strip() and any(True for _ in images)
    finally:
        page.close()


def _unwrapped(text: str) -> str:
    """Join what the page's width broke, since a line end here would end a context window."""
    text = _OWN_HYPHEN.sub("-", _SYLLABLE_BREAK.sub("", text))
    return _LINE_WRAP.sub(" ", text).replace("\r", "")


def read_docx(file: InputFile) -> Iterator[Document]:
    names = [name for part in _PARTS for name in file.zip.namelist() if re.fullmatch(part, name)]
    for number, name in enumerate(names):
        with reporting_damage(file.path, "document"), file.zip.open(name) as part:
            text = "".join(_pieces(part))
        yield Document(text, continues=number > 0)


def _pieces(part: IO[bytes]) -> Iterator[str]:
    unseen = 0
    tags = [f"{{*}}{name}" for name in ("t", "txbxContent", *_MARKS, *_UNSEEN)]
    events = etree.iterparse(part, ("start", "end"), tag=tags, resolve_entities=False)
    for event, element in events:
        name = element.tag.rpartition("}")[2]
        if name in _UNSEEN:
            unseen += 1 if event == "start" else -1
        elif name == "txbxContent":
            yield "\n"
        elif event == "end" and not unseen:
            yield _MARKS.get(name) or "".join(
                [element.text or "", *(each.tail or "" for each in element)]
            )
            element.clear()
