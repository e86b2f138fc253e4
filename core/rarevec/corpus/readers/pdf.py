"""PDF documents, with the words put together that the page's layout took apart."""

import threading
import unicodedata
from collections.abc import Iterator
from contextlib import closing
from typing import NamedTuple

import pypdfium2
import regex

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

# Each accent that fonts have as a glyph of its own, with the combining mark that it stands for.
_MARKS = "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327\u0328"
_ACCENTS = dict(zip(f"`´ˆ˜¯˘˙¨˚˝ˇ¸˛{_MARKS}", _MARKS * 2, strict=True)) | {
    "^": "\u0302", "~": "\u0303", "ˋ": "\u0300", "ˊ": "\u0301", "ˉ": "\u0304",
}  # fmt: skip
_MARKS_BELOW = "\u0327\u0328"
_DOTTED = {"ı": "i", "ȷ": "j"}
_REACH = 150
"""An accent that is drawn higher than its line may be listed at the line's start or end."""


class _Box(NamedTuple):
    left: float
    bottom: float
    right: float
    top: float


def read_pdf(file: InputFile) -> Iterator[Document]:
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
                if not (text := _page_text(page.get_textpage())).strip():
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


def _page_text(page: pypdfium2.PdfTextPage) -> str:
    """TeX draws an accent as a glyph of its own. Only its place tells which letter it is on."""
    text: str = page.get_text_range()
    if _ACCENTS.keys().isdisjoint(text):
        return text
    codes = (pypdfium2.raw.FPDFText_GetUnicode(page, at) for at in range(page.count_chars()))
    signs = [chr(code) if 0 < code <= 0x10FFFF else "" for code in codes]
    for at in [at for at, sign in enumerate(signs) if sign in _ACCENTS]:
        if (letter := _letter_with(page, signs, at)) is not None:
            plain = _DOTTED.get(signs[letter], signs[letter])
            signs[letter] = unicodedata.normalize("NFC", plain + _ACCENTS[signs[at]])
            signs[at] = ""
            _close_gap(page, signs, at)
    # Where `wchar_t` has 16 bits, PDFium gives the halves of a surrogate pair one by one.
    return "".join(signs).encode("utf-16", "surrogatepass").decode("utf-16", "ignore")


def _letter_with(page: pypdfium2.PdfTextPage, signs: list[str], at: int) -> int | None:
    accent = _Box(*page.get_charbox(at))
    belongs_below = _ACCENTS[signs[at]] in _MARKS_BELOW
    middle = (accent.left + accent.right) / 2
    for distance in range(1, _REACH):
        for other in (at + distance, at - distance):
            if 0 <= other < len(signs) and _is_letter(signs[other]):
                letter = _Box(*page.get_charbox(other))
                gap = max(accent.bottom - letter.top, letter.bottom - accent.top)
                is_below = accent.top + accent.bottom < letter.top + letter.bottom
                is_near = gap < (letter.top - letter.bottom) / 2 and is_below == belongs_below
                margin = (accent.right - accent.left) / 4
                if is_near and letter.left - margin < middle < letter.right + margin:
                    return other
    return None


def _is_letter(sign: str) -> bool:
    return sign[:1].isalpha() and sign not in _ACCENTS


def _close_gap(page: pypdfium2.PdfTextPage, signs: list[str], at: int) -> None:
    """Mend the spaces and line ends that PDFium made up because of the accent that was `at`."""
    before = next((n for n in range(at, -1, -1) if signs[n].strip()), None)
    after = next((n for n in range(at, len(signs)) if signs[n].strip()), None)
    if before is None or after is None:
        return
    first, second = (_Box(*page.get_charbox(n, loose=True)) for n in (before, after))
    height = first.top - first.bottom
    if abs(second.bottom - first.bottom) < height / 2:
        signs[before + 1 : after] = [""] * (after - before - 1)
        signs[at] = " " if abs(second.left - first.right) > height / 7 else ""
