"""Found passages with their matching words marked: a list of excerpts, and one passage whole."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import islice

from PySide6.QtCore import QEvent, QPointF, Qt
from PySide6.QtGui import QFont, QResizeEvent, QTextLayout, QTextOption

from rarevec import FoundPassage, MatchKind
from rarevec.corpus.document import cite
from rarevec_gui.widgets.columns import Cell, Column, RowPainter
from rarevec_gui.widgets.displays import Label, described
from rarevec_gui.widgets.table import Table
from rarevec_gui.widgets.text import (
    BOLD,
    LINK,
    MARKED,
    MUTED,
    NEW_LINE,
    PLAIN,
    Piece,
    StyledText,
)
from rarevec_gui.wording import shortened

_PADDING = 9
_LINE_GAP = 2
_LONGEST_TITLE = 120
_ANSWERS_IN_LIST = 3
_MARKS = {MatchKind.SPELLING: MARKED, MatchKind.MEANING: LINK._replace(is_loose=True)}


def _heading(hit: FoundPassage, joint: str) -> list[Piece]:
    return [(shortened(hit.source, _LONGEST_TITLE), BOLD), (joint + _where(hit), MUTED)]


def _where(hit: FoundPassage) -> str:
    return cite(hit.location, "" if hit.place else f"document {hit.document}")


def _marked(hit: FoundPassage, start: int, stop: int) -> Iterator[Piece]:
    for match in hit.matches:
        if start <= match.start and match.stop <= stop:
            yield hit.passage[start : match.start], PLAIN
            tip, start = f"Matches “{match.query_word}” by {match.kind}", match.stop
            yield match.word, _MARKS[match.kind]._replace(tip=tip)
    yield hit.passage[start:stop], PLAIN


def _answers(hit: FoundPassage, *, all_words: bool) -> Iterator[list[Piece]]:
    """Each word of the query with its matches. Unless `all_words`, with those that look unlike."""
    answers: dict[str, dict[str, MatchKind]] = {}
    for match in hit.matches:
        word, typed = match.word.lower(), match.query_word.lower()
        is_alike = word.startswith(typed) or typed.startswith(word)
        if all_words or match.kind == MatchKind.MEANING or not is_alike:
            answers.setdefault(typed, {})[word] = match.kind
    for typed, words in answers.items():
        pieces: list[Piece] = []
        for word, kind in words.items():
            pieces += (", " if pieces else f"{typed} → ", MUTED), (word, _MARKS[kind])
        yield pieces


def _excerpt(hit: FoundPassage) -> Iterator[Piece]:
    start, stop = hit.excerpt()
    yield from _heading(hit, "   ")
    yield NEW_LINE + "…" * (start > 0), PLAIN
    yield from ((re.sub(r"\s+", " ", t), f) for t, f in _marked(hit, start, stop))
    yield "…" * (stop < len(hit.passage)), PLAIN
    for at, pieces in enumerate(islice(_answers(hit, all_words=False), _ANSWERS_IN_LIST)):
        yield "     " if at else NEW_LINE, PLAIN
        yield from pieces


def _layout(pieces: Iterator[Piece], font: QFont) -> QTextLayout:
    text, ranges, start = "", [], 0
    for piece, style in pieces:
        ranges.append(span := QTextLayout.FormatRange())
        length = len(piece.encode("utf-16-le", "replace")) // 2  # As Qt counts.
        span.start, span.length, span.format = start, length, style.in_this_theme()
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
            hit: self._layouts.get(hit) or _layout(_excerpt(hit), self.font()) for hit in hits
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
        self._layouts[hit].draw(painter, QPointF(_PADDING, painter.area.top() + _PADDING))


class PassageText(StyledText):
    def __init__(self) -> None:
        super().__init__("The whole passage")
        by_keyboard = Qt.TextInteractionFlag.TextSelectableByKeyboard
        self.setTextInteractionFlags(self.textInteractionFlags() | by_keyboard)
        self.hit: FoundPassage | None = None

    def show_hit(self, hit: FoundPassage | None) -> None:
        if hit != self.hit:
            self.hit = hit
            self.show_paragraphs(_whole(hit) if hit else ())


def _whole(hit: FoundPassage) -> Iterator[Iterable[Piece]]:
    yield _heading(hit, NEW_LINE)
    yield _marked(hit, 0, len(hit.passage))
    answers = _answers(hit, all_words=True)
    yield [piece for answer in answers for piece in (*answer, (NEW_LINE, PLAIN))][:-1]


def legend() -> list[Label]:
    """The style sheet gives each the look that it has in `_MARKS`."""
    tips = {
        MatchKind.SPELLING: "Your word, another form of it, or the word that you meant",
        MatchKind.MEANING: "An abbreviation, a long form, a translation, or a word near in meaning",
    }
    labels = [described(Label(f"by {kind}"), tip=tips[kind]) for kind in MatchKind]
    for label, kind in zip(labels, MatchKind, strict=True):
        label.setObjectName(kind)
    return [Label("Matched", "muted"), *labels]
