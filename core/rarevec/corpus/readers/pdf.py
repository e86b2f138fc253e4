"""PDF documents, with the words put together that the page's layout took apart."""

import math
import threading
from collections.abc import Generator, Iterator
from contextlib import closing
from itertools import pairwise

import pypdfium2
import regex

from rarevec.corpus.document import Document
from rarevec.corpus.readers.furniture import PrintedPage, remove_furniture
from rarevec.corpus.readers.hyphens import LINE_END, mended
from rarevec.corpus.readers.layout import Line, documents
from rarevec.corpus.readers.pdf_page import printed_lines
from rarevec.corpus.readers.raised import without_citations
from rarevec.errors import counted
from rarevec.files.archives import reporting_damage
from rarevec.files.reading import InputFile

# PDFium must never be called from two threads at once, even for different documents.
_PDFIUM = threading.RLock()
_PAGES_COMPARED = 120
"""At a time. They take under a second, in which reading cannot be cancelled."""
_HAN = regex.compile(r"\p{Han}{2}")


def read_pdf(file: InputFile) -> Iterator[Document]:
    with closing(_runs_of_pages(file)) as runs:
        yield from documents(file, (_lines(file, pages) for pages in runs), are_wrapped=True)


def _runs_of_pages(file: InputFile) -> Generator[list[PrintedPage], None, None]:
    with _PDFIUM, reporting_damage(file.path, "PDF"):
        try:
            pdf = pypdfium2.PdfDocument(file.seekable)
        except pypdfium2.PdfiumError as error:
            if "password" not in str(error):
                raise
            raise file.error("the PDF needs a password. Save it without one.") from error
        count = len(pdf)
    images = [pypdfium2.raw.FPDF_PAGEOBJ_IMAGE]
    with_text = scanned = 0
    runs = math.ceil(count / _PAGES_COMPARED)
    try:
        for run in range(runs):
            pages = []
            for number in range(run * count // runs, (run + 1) * count // runs):
                with _PDFIUM, reporting_damage(file.path, "PDF"), closing(pdf[number]) as page:
                    _, foot, _, top = page.get_bbox()
                    if lines := printed_lines(page.get_textpage(), foot):
                        pages.append(PrintedPage(number + 1, top - foot, lines))
                    else:
                        scanned += any(True for _ in page.get_objects(images))
            with_text += len(pages)
            yield pages
    finally:
        with _PDFIUM:
            pdf.close()
    remedy = "Run it through text recognition (OCR) first."
    if not with_text:
        raise file.error(f"the PDF has no text, and is probably a scan. {remedy}")
    if scanned:
        file.warn(f"it has {counted(scanned, 'page')} with pictures and no text. {remedy}")


def _lines(file: InputFile, pages: list[PrintedPage]) -> list[Line]:
    remove_furniture(file, pages)
    places = [f"page {page.number}" for page in pages for _ in page.lines]
    text = without_citations(file, "\n".join(line.text for page in pages for line in page.lines))
    texts = map(str.strip, mended(text.replace("\n", LINE_END)).split(LINE_END))
    lines = [Line(text, place) for text, place in zip(texts, places, strict=False) if text]
    ended = [line._replace(ending=_ending(line, after)) for line, after in pairwise(lines)]
    return ended + lines[-1:]


def _ending(line: Line, after: Line) -> str:
    """Join what the page's width broke, since a line end here would end a context window."""
    if line.text[-1] in ".!?:。！？" or (line.place != after.place and not after.text[0].islower()):
        return "\n"
    return "" if _HAN.match(line.text[-1] + after.text[0]) else " "
