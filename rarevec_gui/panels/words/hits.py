"""The search results for a word: titles and snippets, with the dropped ones greyed."""

import re
from collections.abc import Sequence

from PySide6.QtCore import QEvent, QUrl
from PySide6.QtGui import (
    QBrush,
    QDesktopServices,
    QFont,
    QGuiApplication,
    QTextBlockFormat,
    QTextCharFormat,
    QTextCursor,
)
from PySide6.QtWidgets import QTextBrowser, QWidget

from rarevec import Hit, ReadHit
from rarevec.errors import counted
from rarevec.inference.paper import SET_ASIDE
from rarevec.search.source import Definition, Example, UnreadHit
from rarevec_gui.state.corrections import Corrections
from rarevec_gui.widgets.displays import Label, described
from rarevec_gui.widgets.layouts import column
from rarevec_gui.wording import excerpt, plain_tooltip, shortened, split_at

_LONGEST_TITLE = 300
_PAGE = 50
"""Writing a thousand results at once would stall the window."""


class HitsSection(QWidget):
    """Built with a text cursor, so that it can be selected and copied but is never parsed."""

    def __init__(self, corrections: Corrections, name: str = "Search results") -> None:
        super().__init__()
        self._corrections = corrections
        self._word = ""
        self._hits: list[ReadHit] = []
        self._first = 0
        self._is_fitted = False
        self._excluded: frozenset[Hit] = frozenset()
        self.heading = Label(role="section", wrap=True)
        self.text = described(QTextBrowser(openLinks=False), name)
        self.text.document().setDocumentMargin(10)
        self.text.anchorClicked.connect(self._follow)
        self.setLayout(column(self.heading, self.text, grow=self.text, gap=4))

    def show_hits(
        self, word: str, found: Sequence[ReadHit] | None, heading: str, *, fitted: bool = False
    ) -> None:
        """`found` is `None` while the passages are being read."""
        hits, self._excluded = list(found or ()), self._corrections.edits.excluded_hits
        self._is_fitted = fitted
        scrolled = self.text.verticalScrollBar().value()
        if word != self._word or self._first >= len(hits):
            scrolled = self._first = 0
        self._word, self._hits = word, hits
        heading = "Reading the passages…" if found is None else heading
        aside = sum(read.dropped == SET_ASIDE for read in hits)
        dropped = sum(map(self._is_dropped_whole, hits)) - aside
        heading += f", {dropped:,} dropped" if dropped else ""
        self.heading.setText(heading + (f", {counted(aside, 'sense')} set aside" if aside else ""))
        self._write(scrolled)

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.PaletteChange and self._hits:
            self._write(self.text.verticalScrollBar().value())
        super().changeEvent(event)

    def _write(self, scrolled: int) -> None:
        self.text.clear()
        cursor = QTextCursor(self.text.document())
        cursor.beginEditBlock()
        end = self._first + _PAGE
        for place, read in enumerate(self._hits[self._first : end], self._first):
            self._write_one(cursor, read, place)
        for text, first in (("Earlier results", self._first - _PAGE), ("More results", end)):
            if 0 <= first < len(self._hits):
                _new_line(cursor, gap=12)
                _write_link(cursor, text, f"page:{first}")
        cursor.endEditBlock()
        self.text.moveCursor(QTextCursor.MoveOperation.Start)
        if scrolled:
            self.text.document().documentLayout().blockBoundingRect(cursor.block())  # Lays it out.
            self.text.verticalScrollBar().setValue(scrolled)

    def _write_one(self, cursor: QTextCursor, read: ReadHit, place: int) -> None:
        _write_hit(cursor, read, self._word, whole := self._is_dropped_whole(read))
        if read.dropped != SET_ASIDE and not isinstance(read.hit, UnreadHit):
            _write_link(
                cursor, "Restore" if read.hit in self._excluded else "Exclude", f"use:{place}"
            )
        _write_notes(cursor, read, place, whole)

    def _is_dropped_whole(self, read: ReadHit) -> bool:
        """The fitted methods still read the snippet under a title that has a noise word."""
        if self._is_fitted:
            return read.hit in self._excluded or read.dropped == SET_ASIDE
        return read.dropped is not None

    def _follow(self, link: QUrl) -> None:
        """A link holds only an action and a place in the results, never what a source sent."""
        place = int(link.path())
        read = self._hits[place]
        if link.scheme() == "use":
            self._corrections.use_hit(read.hit, read.hit in self._excluded)
        elif link.scheme() == "page":
            self._first = place
            self._write(0)
        elif address := _web_address(read.hit.location):
            QDesktopServices.openUrl(address)


class TitlesSection(HitsSection):
    """The titles alone, with the words that count marked. A dictionary's keywords count too."""

    def _write_one(self, cursor: QTextCursor, read: ReadHit, place: int) -> None:
        palette, hit = QGuiApplication.palette(), read.hit
        ink = _style(palette.placeholderText() if read.dropped else palette.text())
        ink.setFontStrikeOut(bool(read.dropped))
        if not cursor.atStart():
            _new_line(cursor, gap=8)
        title = f"{hit.title}: {hit.snippet}" if isinstance(hit, Definition) else hit.title
        words = "|".join(map(re.escape, sorted(read.words, key=len, reverse=True))) or "(?!)"
        for at, piece in enumerate(
            re.split(f"(?i)(?<![a-z])({words})(?![a-z])", shortened(title, _LONGEST_TITLE))
        ):
            cursor.insertText(piece, _style(palette.accent(), bold=True) if at % 2 else ink)
        if note := read.dropped or hit.source * isinstance(hit, Definition):
            cursor.insertText(f"  ·  {note}", _style(palette.placeholderText()))


def _web_address(location: str) -> QUrl | None:
    """Any other kind of address could start a program, and a search result is a stranger's."""
    url = QUrl(location)
    return url if url.isValid() and url.scheme() in ("http", "https") and url.host() else None


def _write_link(cursor: QTextCursor, text: str, target: str, tip: str = "") -> None:
    style = _style(QGuiApplication.palette().link())
    style.setAnchor(True)
    style.setAnchorHref(target)
    style.setToolTip(plain_tooltip(tip))
    style.setFontUnderline(True)
    cursor.insertText(text, style)


def _write_hit(cursor: QTextCursor, read: ReadHit, word: str, is_dropped: bool) -> None:
    palette, hit = QGuiApplication.palette(), read.hit
    muted = palette.placeholderText()
    ink, accent = (muted, muted) if is_dropped else (palette.text(), palette.accent())
    if not cursor.atStart():
        _new_line(cursor, gap=12)
    title = _style(muted if read.dropped else ink, bold=True)
    title.setFontStrikeOut(read.dropped is not None)
    cursor.insertText(excerpt(word, hit.title), title)
    if hit.snippet:
        if hit.title:
            _new_line(cursor)
        _write_passage(cursor, word, hit.snippet, ink, accent)
    _new_line(cursor)


def write_examples(cursor: QTextCursor, word: str, examples: Sequence[Example]) -> None:
    palette = QGuiApplication.palette()
    for example in examples:
        if not cursor.atStart():
            _new_line(cursor, gap=12)
        _write_passage(cursor, word, example.snippet, palette.text(), palette.accent())
        cursor.insertText(f"  ·  {example.citation}", _style(palette.placeholderText()))


def _write_passage(cursor: QTextCursor, word: str, text: str, ink: QBrush, accent: QBrush) -> None:
    for place, piece in enumerate(split_at(word, excerpt(word, text))):
        cursor.insertText(piece, _style(accent, bold=True) if place % 2 else _style(ink))


def _write_notes(cursor: QTextCursor, read: ReadHit, place: int, is_dropped: bool) -> None:
    hit, muted = read.hit, _style(QGuiApplication.palette().placeholderText())
    if read.dropped == SET_ASIDE:
        cursor.insertText(f"Set aside as {SET_ASIDE}  ·  {hit.source}", muted)
        return
    cursor.insertText(f"  ·  {hit.source}", muted)
    if address := _web_address(hit.location):
        cursor.insertText("  ·  ", muted)
        _write_link(cursor, address.host(), f"open:{place}", f"Open {hit.location}")
    elif hit.location and hit.location != hit.source:
        cursor.insertText(f"  ·  {hit.location.removeprefix(f'{hit.source}, ')}", muted)
    if read.dropped:
        cursor.insertText(f"  ·  {'' if is_dropped else 'title '}dropped: {read.dropped}", muted)


def _new_line(cursor: QTextCursor, gap: int = 2) -> None:
    block = QTextBlockFormat()
    block.setTopMargin(gap)
    cursor.insertBlock(block)


def _style(brush: QBrush, *, bold: bool = False) -> QTextCharFormat:
    style = QTextCharFormat()
    style.setForeground(brush)
    style.setFontWeight(QFont.Weight.Bold if bold else QFont.Weight.Normal)
    return style
