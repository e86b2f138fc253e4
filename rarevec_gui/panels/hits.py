"""The search results for a word: titles and snippets, with the dropped ones greyed."""

from PySide6.QtCore import QEvent
from PySide6.QtGui import (
    QBrush,
    QFont,
    QGuiApplication,
    QTextBlockFormat,
    QTextCharFormat,
    QTextCursor,
)
from PySide6.QtWidgets import QTextEdit, QWidget

from rarevec import Inference, ReadHit
from rarevec.errors import counted
from rarevec_gui.widgets.basics import Label, column
from rarevec_gui.wording import excerpt, split_at


class HitsSection(QWidget):
    """Built with a text cursor, so that it can be selected and copied but is never parsed."""

    def __init__(self) -> None:
        super().__init__()
        self._inference: Inference | None = None
        self._heading = Label(role="section")
        self.text = QTextEdit(readOnly=True, undoRedoEnabled=False)
        self.text.setAccessibleName("Search results")
        self.text.document().setDocumentMargin(10)
        self.setLayout(column(self._heading, self.text))

    def show_inference(self, inference: Inference) -> None:
        self._inference = inference
        heading = counted(len(inference.hits), "search result")
        dropped = sum(read.dropped is not None for read in inference.hits)
        self._heading.setText(f"{heading}, {dropped:,} dropped" if dropped else heading)
        self.text.clear()
        cursor = QTextCursor(self.text.document())
        cursor.beginEditBlock()
        for read in inference.hits:
            _write_hit(cursor, read, inference.word)
        cursor.endEditBlock()
        self.text.moveCursor(QTextCursor.MoveOperation.Start)

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.PaletteChange and self._inference:
            self.show_inference(self._inference)
        super().changeEvent(event)


def _write_hit(cursor: QTextCursor, read: ReadHit, word: str) -> None:
    palette, hit = QGuiApplication.palette(), read.hit
    muted = palette.placeholderText()
    ink, accent = (muted, muted) if read.dropped else (palette.text(), palette.accent())
    if not cursor.atStart():
        _new_line(cursor, gap=12)
    title = _style(ink, bold=True)
    title.setFontStrikeOut(read.dropped is not None)
    cursor.insertText(excerpt(word, hit.title), title)
    if hit.snippet:
        _new_line(cursor)
        for place, piece in enumerate(split_at(word, excerpt(word, hit.snippet))):
            cursor.insertText(piece, _style(accent, bold=True) if place % 2 else _style(ink))
    notes = list(dict.fromkeys(filter(None, (hit.source, hit.location))))
    if read.dropped:
        notes.append(f"dropped: {read.dropped}")
    elif read.words:
        notes.append(f"counted: {', '.join(read.words)}")
    _new_line(cursor)
    cursor.insertText("  ·  ".join(notes), _style(muted))


def _new_line(cursor: QTextCursor, gap: int = 2) -> None:
    block = QTextBlockFormat()
    block.setTopMargin(gap)
    cursor.insertBlock(block)


def _style(brush: QBrush, *, bold: bool = False) -> QTextCharFormat:
    style = QTextCharFormat()
    style.setForeground(brush)
    style.setFontWeight(QFont.Weight.Bold if bold else QFont.Weight.Normal)
    return style
