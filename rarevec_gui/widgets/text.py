"""Text in several styles. It is never parsed, so nothing that a user's file holds is markup."""

from collections.abc import Iterable
from typing import NamedTuple

from PySide6.QtCore import QEvent
from PySide6.QtGui import (
    QColor,
    QFont,
    QGuiApplication,
    QPalette,
    QTextBlockFormat,
    QTextCharFormat,
    QTextCursor,
)
from PySide6.QtWidgets import QTextBrowser

from rarevec_gui.wording import plain_tooltip

NEW_LINE = "\N{LINE SEPARATOR}"
_MARKER = QColor(255, 190, 0, 80)
"""Translucent, so that it suits both themes and a selected row."""
_GAP = 10
"""Pixels around the text, and between its paragraphs."""


class Style(NamedTuple):
    ink: QPalette.ColorRole = QPalette.ColorRole.Text
    is_bold: bool = False
    is_struck: bool = False
    is_marked: bool = False
    is_loose: bool = False
    """In italics, over a broken line."""
    link: str = ""
    tip: str = ""

    def in_this_theme(self) -> QTextCharFormat:
        style = QTextCharFormat()
        style.setForeground(QGuiApplication.palette().color(self.ink))
        style.setFontWeight(QFont.Weight.Bold if self.is_bold else QFont.Weight.Normal)
        style.setFontStrikeOut(self.is_struck)
        style.setToolTip(plain_tooltip(self.tip))
        if self.is_marked:
            style.setBackground(_MARKER)
        if self.is_loose:
            style.setFontItalic(True)
            style.setUnderlineStyle(QTextCharFormat.UnderlineStyle.DashUnderline)
        if self.link:
            style.setAnchor(True)
            style.setAnchorHref(self.link)
            style.setFontUnderline(True)
        return style


Piece = tuple[str, Style]
PLAIN, BOLD, MARKED = Style(), Style(is_bold=True), Style(is_bold=True, is_marked=True)
MUTED = Style(QPalette.ColorRole.PlaceholderText)
LINK = Style(QPalette.ColorRole.Link)
ACCENT = LINK._replace(is_bold=True)


class StyledText(QTextBrowser):
    """It can be selected and copied, and follows the theme. Tab and Enter work its links."""

    def __init__(self, name: str) -> None:
        self._paragraphs: list[list[Piece]] = []
        super().__init__(openLinks=False)
        self.setAccessibleName(name)
        self.document().setDocumentMargin(_GAP)

    def show_paragraphs(self, paragraphs: Iterable[Iterable[Piece]], scrolled: int = 0) -> None:
        self._paragraphs = list(map(list, paragraphs))
        self.clear()
        cursor, spaced = QTextCursor(self.document()), QTextBlockFormat()
        spaced.setTopMargin(_GAP)
        cursor.beginEditBlock()
        for pieces in self._paragraphs:
            if not cursor.atStart():
                cursor.insertBlock(spaced)
            for text, style in pieces:
                cursor.insertText(text.replace("\n", NEW_LINE), style.in_this_theme())
        cursor.endEditBlock()
        self.moveCursor(QTextCursor.MoveOperation.Start)
        if scrolled:
            self.document().documentLayout().blockBoundingRect(cursor.block())  # Lays it out.
            self.verticalScrollBar().setValue(scrolled)

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.PaletteChange and self._paragraphs:
            self.show_paragraphs(self._paragraphs, self.verticalScrollBar().value())
        super().changeEvent(event)
