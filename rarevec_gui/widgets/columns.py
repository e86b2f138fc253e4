"""What a table's column shows of each row, and how that is painted."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Generic, TypeVar

from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QFont, QFontMetrics, QPainter
from PySide6.QtWidgets import QStyle, QStyleOptionFocusRect, QStyleOptionViewItem, QWidget

Row = TypeVar("Row")
Cell = str | float | None

_PADDING, _TICK_WIDTH = 8, 14
_NARROWEST_LETTER, _LONGEST_TEXT = 3, 1000
"""Qt takes time for every character, even those that cannot fit."""


@dataclass(frozen=True)
class Column(Generic[Row]):
    title: str
    value: Callable[[Row], Cell]
    number_format: str = ""
    """Given for a column of numbers, which is aligned to the right."""
    help: str = ""
    stretch: bool = False
    tooltip: Callable[[Row], str] | None = None
    """By default, the whole text in a column that stretches, and `help` in any other."""
    on_tick: Callable[[Row, bool], object] | None = None
    """Makes a column of tick boxes. A row whose value is `None` has no box."""
    saved_as: Mapping[str, Callable[[Row], Cell]] | None = None
    """The columns, by heading, that are copied and saved in place of this one."""
    aligned: Qt.AlignmentFlag | None = None
    """By default, text is on the left. On the right, it is cut short at its beginning."""
    is_emphasised: bool = False
    is_list: bool = False
    """Of its items, with commas between them, only whole ones are shown."""
    caption: Callable[[Row], str] | None = None
    """A second, muted line. The table must make its rows a line higher."""
    decorate: "Callable[[RowPainter, Row], object] | None" = None
    """Draws more in each cell."""
    paint: "Callable[[RowPainter, Row], object] | None" = None
    """Draws each cell, in place of its text."""

    @cached_property
    def alignment(self) -> Qt.AlignmentFlag:
        side = Qt.AlignmentFlag.AlignRight if self.number_format else Qt.AlignmentFlag.AlignLeft
        return (self.aligned or side) | Qt.AlignmentFlag.AlignVCenter

    def text(self, row: Row) -> str:
        value = self.value(row)
        return "–" if value is None else format(value, self.number_format)

    def sort_key(self, row: Row) -> tuple[bool, Cell]:
        value = self.value(row)
        return value is not None, value.casefold() if isinstance(value, str) else value

    def width(self, rows: Iterable[Row], font: QFont) -> int:
        """What it takes to show these rows whole."""
        if self.on_tick:
            return _TICK_WIDTH + 2 * _PADDING
        measure = QFontMetrics(_bold(font) if self.is_emphasised else font).horizontalAdvance
        texts = {self.text(row)[:_LONGEST_TEXT] for row in rows}
        return max(map(measure, texts), default=0) + 2 * _PADDING

    @property
    def fields(self) -> Mapping[str, Callable[[Row], Cell]]:
        """What a spreadsheet gets of this column, by heading."""
        if self.saved_as is not None:
            return self.saved_as
        if self.on_tick:
            return {self.title or "Ticked": self._yes_or_no}
        return {self.title.replace("\n", " "): self.value}

    def _yes_or_no(self, row: Row) -> str | None:
        value = self.value(row)
        return None if value is None else "yes" if value else "no"


class RowPainter(QPainter):
    """Paints cells without Qt's delegates.

    Those call the model ten times for each cell, and each call into Python may wait for a job.
    """

    def __init__(self, table: QWidget, viewport: QWidget, option: QStyleOptionViewItem) -> None:
        super().__init__(viewport)
        self.palette, self.metrics = option.palette, option.fontMetrics
        self.area = QRect()
        """That of the cell that is being painted."""
        self.is_muted = False
        self._table, self._option, self._font = table, option, option.font

    def paint_cell(self, column: Column[Row], row: Row) -> None:
        if column.paint:
            column.paint(self, row)
        elif column.caption:
            self._paint_captioned(column, column.text(row), column.caption(row))
        elif not column.on_tick:
            self._paint_text(column, column.text(row))
        elif (is_ticked := column.value(row)) is not None:
            self._paint_tick(bool(is_ticked))
        if column.decorate:
            column.decorate(self, row)

    def paint_selection(self, area: QRect) -> None:
        option = self._option_for(area)
        option.state |= QStyle.StateFlag.State_Selected
        self._table.style().drawControl(
            QStyle.ControlElement.CE_ItemViewItem, option, self, self._table
        )

    def paint_focus(self, area: QRect) -> None:
        option = QStyleOptionFocusRect()
        option.initFrom(self._table)
        option.rect = area
        option.state |= QStyle.StateFlag.State_KeyboardFocusChange | QStyle.StateFlag.State_Item
        self._table.style().drawPrimitive(
            QStyle.PrimitiveElement.PE_FrameFocusRect, option, self, self._table
        )

    def paint_advice(self, area: QRect, text: str) -> None:
        self.setPen(self.palette.placeholderText().color())
        how = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap
        self.drawText(area.adjusted(3 * _PADDING, 0, -3 * _PADDING, 0), how, text)

    def _paint_text(self, column: Column[Row], text: str) -> None:
        colour = self.palette.placeholderText() if self.is_muted else self.palette.text()
        area, metrics = self.area.adjusted(_PADDING, 0, -_PADDING, 0), self.metrics
        if column.is_emphasised:
            self.setFont(bold := _bold(self._font))
            colour, metrics = self.palette.link(), QFontMetrics(bold)
        is_cut_in_front = column.aligned == Qt.AlignmentFlag.AlignRight
        text, most = " ".join(text.split()), self.area.width() // _NARROWEST_LETTER
        text = text[-most:] if is_cut_in_front else text[:most]
        end = Qt.TextElideMode.ElideLeft if is_cut_in_front else Qt.TextElideMode.ElideRight
        while column.is_list and ", " in text and metrics.horizontalAdvance(text) > area.width():
            text = text.rpartition(", ")[0]
        text = metrics.elidedText(text, end, area.width() + 1)
        self.setPen(colour.color())
        self.drawText(area, column.alignment, text)
        if column.is_emphasised:
            self.setFont(self._font)

    def _paint_captioned(self, column: Column[Row], text: str, caption: str) -> None:
        whole, line = self.area, self.metrics.height()
        self.area = whole.adjusted(0, 0, 0, -line)
        self._paint_text(column, text)
        self.area, below = whole, whole.adjusted(_PADDING, line, -_PADDING, 0)
        caption = " ".join(caption[:_LONGEST_TEXT].split())
        caption = self.metrics.elidedText(caption, Qt.TextElideMode.ElideRight, below.width())
        self.setPen(self.palette.placeholderText().color())
        self.drawText(below, column.alignment, caption)

    def _paint_tick(self, is_ticked: bool) -> None:
        option = self._option_for(self.area)
        option.features |= QStyleOptionViewItem.ViewItemFeature.HasCheckIndicator
        option.checkState = Qt.CheckState.Checked if is_ticked else Qt.CheckState.Unchecked
        self._table.style().drawControl(
            QStyle.ControlElement.CE_ItemViewItem, option, self, self._table
        )

    def _option_for(self, area: QRect) -> QStyleOptionViewItem:
        option = QStyleOptionViewItem(self._option)
        option.rect = area
        return option


def _bold(font: QFont) -> QFont:
    bold = QFont(font)
    bold.setBold(True)
    return bold
