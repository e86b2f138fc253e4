"""The lines of one page of a PDF, with where they stand, their accents and their raised parts."""

import ctypes
import math
import re
import unicodedata
from collections.abc import Iterator
from typing import NamedTuple

import pypdfium2

from rarevec.corpus.readers.furniture import PrintedLine
from rarevec.corpus.readers.raised import LOWER, RAISE
from rarevec.corpus.readers.symbol_font import from_private_symbols, is_symbol_font

# PDFium joins the lines around a hyphen, and puts one of these for it.
_HYPHENS = "\x02\ufffe"
_LINE = re.compile(rf"[^\s\0{_HYPHENS}](?:[^\r\n{_HYPHENS}]*[^\s\0{_HYPHENS}])?[{_HYPHENS}]?")
_FIRST_NUMBER = re.compile(r"\d{1,5}(?: +|$)")
_LAST_NUMBER = re.compile(r" +\d{1,5}$")
_PRIVATE_SIGN = re.compile("[\uf020-\uf0ff]")
_PERHAPS_RAISED = re.compile(
    r"[\[−–-]?[\d*∗†‡§](?:[\d*∗†‡§,–−-]*[\d*∗†‡§])?[]+−]?|[a-d](?<=[a-z]{4})(?:,[a-d\d])*\b"
)
_LEAST_RISE = 0.15
_MOST_RISE = 0.7
"""Shares of a line's height. Typesetters raise by about a third."""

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


def printed_lines(page: pypdfium2.PdfTextPage, foot: float) -> list[PrintedLine]:
    """`foot` is the height at which the visible page begins."""
    signs = _signs(page)
    _mark_raised(page, signs)
    plain, lines = _aligned(signs), []
    for found in _LINE.finditer(plain):
        start, end = found.span()
        # Where `wchar_t` has 16 bits, PDFium gives the halves of a surrogate pair one by one.
        text = (
            "".join(signs[start:end]).encode("utf-16", "surrogatepass").decode("utf-16", "ignore")
        )
        numbers = {}
        if (first := _FIRST_NUMBER.match(plain, start, end)) and text.split()[0].isdecimal():
            numbers[0], start = _origin(page, start)[0], min(first.end(), end - 1)
        last = _LAST_NUMBER.search(plain, max(start, end - 8), end)
        if last and text.split()[-1].isdecimal():
            numbers[-1], end = _origin(page, end - 1)[0], last.start()
        (left, baseline), (right, last_baseline) = _origin(page, start), _origin(page, end - 1)
        if text[-1:] in _HYPHENS:
            text = f"{text[:-1]}-" if text else ""
        is_sideways = abs(last_baseline - baseline) > abs(right - left) and end - start > 8
        if text.startswith(RAISE):
            baseline = last_baseline
        size = max(_height(page, start), _height(page, (start + end) // 2))
        if text and math.isfinite(baseline):
            lines.append(
                PrintedLine(text, baseline - foot, size, left, right, numbers, is_sideways)
            )
    return lines


def _signs(page: pypdfium2.PdfTextPage) -> list[str]:
    """One for each of PDFium's characters.

    TeX draws an accent as a glyph of its own. Only its place tells which letter it is on.
    """
    text: str = page.get_text_range()
    if len(signs := list(text)) != page.count_chars():
        codes = (pypdfium2.raw.FPDFText_GetUnicode(page, at) for at in range(page.count_chars()))
        signs = [chr(code) if 0 < code <= 0x10FFFF else "" for code in codes]
        text = _aligned(signs)
    for found in _PRIVATE_SIGN.finditer(text):
        name = ctypes.create_string_buffer(128)
        pypdfium2.raw.FPDFText_GetFontInfo(page, found.start(), name, len(name), None)
        if is_symbol_font(name.value.decode("latin-1")):
            signs[found.start()] = from_private_symbols(found[0])
    if not _ACCENTS.keys().isdisjoint(text):
        for at in [at for at, sign in enumerate(signs) if sign in _ACCENTS]:
            if (letter := _letter_with(page, signs, at)) is not None:
                plain = _DOTTED.get(signs[letter], signs[letter])
                signs[letter] = unicodedata.normalize("NFC", plain + _ACCENTS[signs[at]])
                signs[at] = ""
                _close_gap(page, signs, at)
    return signs


def _aligned(signs: list[str]) -> str:
    """With exactly one character for each sign."""
    text = "".join(signs)
    is_aligned = len(text) == len(signs) and "" not in signs
    return text if is_aligned else "".join([sign[:1] or "\0" for sign in signs])


def _mark_raised(page: pypdfium2.PdfTextPage, signs: list[str]) -> None:
    """PDFium may take a raised number for a line of its own, which is mended too."""
    plain = _aligned(signs)
    for found in _PERHAPS_RAISED.finditer(plain):
        start, end = found.span()
        before, after = (next(_printed(plain, *way), None) for way in ((start - 1, -1), (end, 1)))
        for base in (before, after, start if end - start > 1 else None):
            if base is None or not (_is_above(page, end - 1, base) or _is_above(page, start, base)):
                continue
            above = [at for at in range(start, end) if _is_above(page, at, base)]
            for at in above:
                signs[at] = f"{RAISE}{signs[at].replace('∗', '*')}{LOWER}"
            if before is not None and _is_above(page, start, before):
                _join(page, signs, before, start)
            if after is not None and _is_above(page, end - 1, after):
                _join(page, signs, end - 1, after)
            break


def _printed(plain: str, start: int, step: int) -> Iterator[int]:
    """The nearest characters, past a line's end and a space."""
    near = range(start, start + 4 * step, step)
    return (at for at in near if 0 <= at < len(plain) and plain[at] not in " \r\n\0")


def _join(page: pypdfium2.PdfTextPage, signs: list[str], first: int, second: int) -> None:
    """Two characters of one line have a space between them only if the page shows one."""
    if second > first + 1:
        left, right = (_Box(*page.get_charbox(at, loose=True)) for at in (first, second))
        is_apart = abs(right.left - left.right) > (left.top - left.bottom) / 7
        signs[first + 1 : second] = [" " * is_apart, *[""] * (second - first - 2)]


def _is_above(page: pypdfium2.PdfTextPage, at: int, base: int) -> bool:
    (x, y), (base_x, base_y) = _origin(page, at), _origin(page, base)
    if y <= base_y:
        return False
    height = _height(page, base)
    is_beside = (
        height / 20 < (x - base_x) * (1 if at > base else -1) < height * (abs(at - base) + 1)
    )
    is_raised = _LEAST_RISE * height < y - base_y < _MOST_RISE * height
    return is_beside and is_raised and _height(page, at) <= height


def _origin(page: pypdfium2.PdfTextPage, at: int) -> tuple[float, float]:
    x, y = ctypes.c_double(), ctypes.c_double()
    pypdfium2.raw.FPDFText_GetCharOrigin(page.raw, at, x, y)
    return x.value, y.value


def _height(page: pypdfium2.PdfTextPage, at: int) -> float:
    """The size of the font as it is drawn."""
    matrix = pypdfium2.raw.FS_MATRIX()
    pypdfium2.raw.FPDFText_GetMatrix(page.raw, at, matrix)
    size: float = pypdfium2.raw.FPDFText_GetFontSize(page.raw, at)
    return abs(size) * math.hypot(matrix.c, matrix.d)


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
