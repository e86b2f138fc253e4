"""PDF: each file is one untitled document, read page by page."""

import threading
from collections.abc import Iterator

import pypdfium2
import regex

from rarevec.corpus.document import Document
from rarevec.errors import FileError, counted
from rarevec.files.archives import naming_damage
from rarevec.files.reading import InputFile

# PDFium must never be called from two threads at once, even for different documents.
_PDFIUM = threading.RLock()
# PDFium joins the halves of a word at a line's end, and puts one of these for the hyphen.
_SYLLABLE_BREAK = regex.compile(r"(?<=\p{Ll})[\x02\ufffe](?=\p{Ll})|(?<=\p{Han})\r?\n(?=\p{Han})")
_OWN_HYPHEN = regex.compile(r"[\x02\ufffe]|(?<=\w)-\r?\n(?=\w)")
_LINE_WRAP = regex.compile(r"(?<![.!?:。！？\r])\r?\n")


def read_pdf(file: InputFile) -> Iterator[Document]:
    with _PDFIUM, naming_damage(file.path, "PDF"):
        try:
            pdf = pypdfium2.PdfDocument(file.seekable)
        except pypdfium2.PdfiumError as error:
            if "password" not in str(error):
                raise
            raise FileError(file.path, "the PDF needs a password. Save it without one.") from error
        pages = len(pdf)
    with_text = scanned = 0
    try:
        for number in range(pages):
            with _PDFIUM, naming_damage(file.path, "PDF"):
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
        raise FileError(file.path, f"the PDF has no text, and is probably a scan. {remedy}")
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
