"""Found passages with their matching words marked: a list of excerpts, and one passage whole.

Text and formats are kept apart, so nothing that a corpus or a query holds is ever parsed.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import islice

from PySide6.QtCore import QEvent, QPointF, Qt
from PySide6.QtGui import (
    QColor,
    QFont,
    QPalette,
    QResizeEvent,
    QTextCharFormat,
    QTextCursor,
    QTextLayout,
    QTextOption,
)
from PySide6.QtWidgets import QTextEdit

from rarevec import FoundPassage, MatchKind
from rarevec.corpus.document import cite
from rarevec_gui.widgets.columns import Cell, Column, RowPainter
from rarevec_gui.widgets.displays import Label, described
from rarevec_gui.widgets.table import Table
from rarevec_gui.wording import plain_tooltip, shortened

Piece = tuple[str, QTextCharFormat]

_MARKER = QColor(255, 190, 0, 80)
"""Translucent, so that it suits both themes and a selected row."""
_PADDING = 9
_LINE_GAP = 2
_LONGEST_TITLE = 120
_ANSWERS_IN_LIST = 3
_NEW_LINE = "\N{LINE SEPARATOR}"


def _format(colour: QColor | None = None, *, bold: bool = False) -> QTextCharFormat:
    style = QTextCharFormat()
    if colour:
        style.setForeground(colour)
    if bold:
        style.setFontWeight(QFont.Weight.Bold)
    return style


def _mark(kind: MatchKind, palette: QPalette) -> QTextCharFormat:
    if kind == MatchKind.SPELLING:
        (style := _format(bold=True)).setBackground(_MARKER)
    else:
        (style := _format(palette.link().color())).setFontItalic(True)
        style.setUnderlineStyle(QTextCharFormat.UnderlineStyle.DashUnderline)
    return style


def _heading(hit: FoundPassage, palette: QPalette, joint: str) -> Iterator[Piece]:
    yield shortened(hit.source, _LONGEST_TITLE), _format(bold=True)
    yield f"{joint}{_where(hit)}", _format(palette.placeholderText().color())


def _where(hit: FoundPassage) -> str:
    return cite(hit.location, "" if hit.place else f"document {hit.document}")


def _marked(hit: FoundPassage, start: int, stop: int, palette: QPalette) -> Iterator[Piece]:
    for match in hit.matches:
        if start <= match.start and match.stop <= stop:
            yield hit.passage[start : match.start], _format()
            style, start = _mark(match.kind, palette), match.stop
            style.setToolTip(plain_tooltip(f"Matches “{match.query_word}” by {match.kind}"))
            yield match.word, style
    yield hit.passage[start:stop], _format()


def _answers(hit: FoundPassage, palette: QPalette, *, all_words: bool) -> Iterator[list[Piece]]:
    """Each word of the query with its matches. Unless `all_words`, with those that look unlike."""
    answers: dict[str, dict[str, MatchKind]] = {}
    for match in hit.matches:
        word, typed = match.word.lower(), match.query_word.lower()
        is_alike = word.startswith(typed) or typed.startswith(word)
        if all_words or match.kind == MatchKind.MEANING or not is_alike:
            answers.setdefault(typed, {})[word] = match.kind
    muted = _format(palette.placeholderText().color())
    for typed, words in answers.items():
        pieces: list[Piece] = []
        for word, kind in words.items():
            pieces += (", " if pieces else f"{typed} → ", muted), (word, _mark(kind, palette))
        yield pieces


def _excerpt(hit: FoundPassage, palette: QPalette) -> Iterator[Piece]:
    start, stop = hit.excerpt()
    yield from _heading(hit, palette, "   ")
    yield _NEW_LINE + "…" * (start > 0), _format()
    yield from ((re.sub(r"\s+", " ", t), f) for t, f in _marked(hit, start, stop, palette))
    yield "…" * (stop < len(hit.passage)), _format()
    for at, pieces in enumerate(islice(_answers(hit, palette, all_words=False), _ANSWERS_IN_LIST)):
        yield "     " if at else _NEW_LINE, _format()
        yield from pieces


def _layout(pieces: Iterator[Piece], font: QFont) -> QTextLayout:
    text, ranges, start = "", [], 0
    for piece, style in pieces:
        ranges.append(span := QTextLayout.FormatRange())
        length = len(piece.encode("utf-16-le", "replace")) // 2  # As Qt counts.
        span.start, span.length, span.format = start, length, style
        text, start = text + piece, start + length
    layout, option = QTextLayout(text, font), QTextOption()
    option.setWrapMode(QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere)
    layout.setTextOption(option)
    layout.setFormats(ranges)
    layout.setCacheEnabled(True)
    return layout


def _wrap(layout: QTextLayout, width: int) -> int:
    """Returns the height."""
    height = 0.0
    layout.beginLayout()
    while (line := layout.createLine()).isValid():
        line.setLineWidth(width)
        line.setPosition(QPointF(0, height))
        height += line.height() + _LINE_GAP
    layout.endLayout()
    return round(height)


def _matched(kind: MatchKind, hit: FoundPassage) -> str:
    return ", ".join(hit.words(kind))


def _spoken(hit: FoundPassage) -> str:
    """What a screen reader says of a row."""
    matched = (f"By {kind}: {_matched(kind, hit)}." for kind in MatchKind if hit.words(kind))
    excerpt = hit.passage[slice(*hit.excerpt())]
    return " ".join([f"{hit.source}, {_where(hit)}.", excerpt, *matched])


class PassageList(Table[FoundPassage]):
    def __init__(self) -> None:
        fields: dict[str, Callable[[FoundPassage], Cell]] = {
            "Title": lambda hit: hit.title,
            "File": lambda hit: hit.file,
            "Place": lambda hit: hit.place,
            "Document": lambda hit: hit.document,
            "Score": lambda hit: hit.score,
            "Passage": lambda hit: hit.passage,
            **{f"By {kind}": partial(_matched, kind) for kind in MatchKind},
        }
        only = Column("Hit", _spoken, stretch=True, saved_as=fields, paint=self._paint)
        self._layouts: dict[FoundPassage, QTextLayout] = {}
        super().__init__("Passages", [only])
        self.horizontalHeader().hide()
        self.setVerticalScrollMode(Table.ScrollMode.ScrollPerPixel)
        # The rows' heights depend on the width, which a bar that comes and goes would change.
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        self.verticalScrollBar().setSingleStep(self.fontMetrics().height())

    def show_hits(self, hits: Sequence[FoundPassage]) -> None:
        self._layouts = {
            hit: self._layouts.get(hit) or _layout(_excerpt(hit, self.palette()), self.font())
            for hit in hits
        }
        self.items.set_rows(hits)
        self._fit()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if event.size().width() != event.oldSize().width():
            self._fit()

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.PaletteChange and self._layouts:
            self._layouts = {}
            self.show_hits(self.items.rows)
        super().changeEvent(event)

    def _fit(self) -> None:
        width = self.viewport().width() - 2 * _PADDING
        for at, layout in enumerate(self._layouts.values()):
            self.setRowHeight(at, _wrap(layout, width) + 2 * _PADDING)
        self.updateGeometries()

    def _paint(self, painter: RowPainter, hit: FoundPassage) -> None:
        painter.setPen(painter.palette.text().color())
        self._layouts[hit].draw(painter, QPointF(_PADDING, painter.area.top() + _PADDING))


class PassageText(QTextEdit):
    def __init__(self) -> None:
        super().__init__(readOnly=True, tabChangesFocus=True, undoRedoEnabled=False)
        described(self, "The whole passage")
        flags = Qt.TextInteractionFlag
        self.setTextInteractionFlags(flags.TextSelectableByMouse | flags.TextSelectableByKeyboard)
        self.document().setDocumentMargin(_PADDING)
        self.hit: FoundPassage | None = None

    def show_hit(self, hit: FoundPassage | None) -> None:
        if hit != self.hit:
            self.hit = hit
            self._write()

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.PaletteChange and self.document().characterCount() > 1:
            self._write()
        super().changeEvent(event)

    def _write(self) -> None:
        self.clear()
        if hit := self.hit:
            cursor, palette = QTextCursor(self.document()), self.palette()
            pieces = [*_heading(hit, palette, "\n"), ("\n\n", _format())]
            pieces += _marked(hit, 0, len(hit.passage), palette)
            for at, answer in enumerate(_answers(hit, palette, all_words=True)):
                pieces += ("\n" if at else "\n\n", _format()), *answer
            cursor.beginEditBlock()
            for text, style in pieces:
                cursor.insertText(text, style)
            cursor.endEditBlock()
            self.moveCursor(QTextCursor.MoveOperation.Start)


def legend() -> list[Label]:
    """The style sheet gives each the look of `_mark`."""
    tips = {
        MatchKind.SPELLING: "Your word, another form of it, or the word that you meant",
        MatchKind.MEANING: "An abbreviation, a long form, a translation, or a word near in meaning",
    }
    labels = [described(Label(f"by {kind}"), tip=tips[kind]) for kind in MatchKind]
    for label, kind in zip(labels, MatchKind, strict=True):
        label.setObjectName(kind)
    return [Label("Matched", "muted"), *labels]
