"""The table of words, which looks only at the rows in view."""

from collections.abc import Sequence
from typing import overload

import numpy as np
from PySide6.QtCore import QModelIndex, Qt
from PySide6.QtGui import QGuiApplication, QResizeEvent, QShowEvent
from PySide6.QtWidgets import QHeaderView

from rarevec import Monitor
from rarevec.project.word_list import SortKey, WordEntry, WordList
from rarevec.vectors.arrays import Longs
from rarevec_gui.state.arrangement import Arrangement
from rarevec_gui.state.workspace import Workspace
from rarevec_gui.widgets.table import Table
from rarevec_gui.widgets.table_model import Column, TableModel
from rarevec_gui.wording import CONFIDENCE_HELP

_WIDEST = {
    SortKey.USES: "88,888",
    SortKey.LABEL: "no evidence",
    SortKey.CONFIDENCE: "Confidence ",
}
_CELL_PADDING = 20


class _WordRows(Sequence[WordEntry]):
    def __init__(self, entries: WordList, numbers: Longs) -> None:
        self.entries, self.numbers = entries, numbers

    def __len__(self) -> int:
        return len(self.numbers)

    @overload
    def __getitem__(self, row: int) -> WordEntry: ...
    @overload
    def __getitem__(self, row: slice) -> "_WordRows": ...
    def __getitem__(self, row: int | slice) -> "WordEntry | _WordRows":
        if isinstance(row, slice):
            return _WordRows(self.entries, self.numbers[row])
        return self.entries.entry(int(self.numbers[row]))


class _WordModel(TableModel[WordEntry]):
    rows: _WordRows

    def __init__(self, columns: list[Column[WordEntry]], arrangement: Arrangement) -> None:
        super().__init__(columns, lambda e: e.inference is not None and e.inference.vector is None)
        self._arrangement = arrangement
        self.rows = _WordRows(arrangement.entries, arrangement.rows)
        arrangement.changed.connect(self._follow)

    def sort(self, column: int, order: Qt.SortOrder = Qt.SortOrder.AscendingOrder) -> None:
        self._arrangement.sort(SortKey(column), descending=order == Qt.SortOrder.DescendingOrder)

    def _follow(self) -> None:
        entries, numbers = self._arrangement.entries, self._arrangement.rows
        if entries is not self.rows.entries or not np.array_equal(numbers, self.rows.numbers):
            self.beginResetModel()
            self.rows = _WordRows(entries, numbers)
            self.endResetModel()


class WordTable(Table[WordEntry]):
    def __init__(self, workspace: Workspace, arrangement: Arrangement) -> None:
        words, count = workspace.words, workspace.corpora.count

        def label(entry: WordEntry) -> str:
            return arrangement.entries.label(entry.word, words.project.recipe)

        columns: list[Column[WordEntry]] = [
            Column("Word", lambda e: e.word, stretch=True, tooltip=lambda e: e.word),
            Column("Uses", lambda e: count(e.word), ",", "Uses in your corpora, except of phrases"),
            Column("Status", label, tooltip=_explanation),
            Column(
                "Confidence",
                lambda e: e.inference.confidence if e.inference else None,
                help=CONFIDENCE_HELP,
            ),
        ]
        super().__init__("Words", _WordModel(columns, arrangement), sortable=True)
        self._words, self._arrangement = words, arrangement
        self._copying = workspace.jobs.new_lane()
        for section, text in _WIDEST.items():  # Measured columns would jump as results arrive.
            self.horizontalHeader().setSectionResizeMode(section, QHeaderView.ResizeMode.Fixed)
            self.setColumnWidth(section, self.fontMetrics().horizontalAdvance(text) + _CELL_PADDING)
        for signal in (words.updated, workspace.corpora.changed):
            signal.connect(self._repaint)
        words.selection_changed.connect(self._show_selection)
        self.items.modelReset.connect(self._show_selection)
        self.selectionModel().currentRowChanged.connect(self._select)

    def selected_numbers(self) -> Longs:
        rows = self._arrangement.rows
        parts = [rows[span] for span in self.selected_spans()] or [rows[:0]]
        return parts[0] if len(parts) == 1 else np.concatenate(parts)

    def copy(self) -> None:
        """In a job, since a million rows may be selected."""
        rows = _WordRows(self._arrangement.entries.snapshot(), self.selected_numbers())

        def work(monitor: Monitor) -> str:
            return self.items.as_text(monitor.track(rows, "Copying", "words"))

        self._copying.cancel()
        self._copying.submit("Copying", work, QGuiApplication.clipboard().setText)

    def resizeEvent(self, event: QResizeEvent) -> None:
        """A banner must not push the selected word out of view."""
        super().resizeEvent(event)
        top = self.visualRect(self.currentIndex()).top()
        if self.currentIndex().isValid() and 0 <= top < event.oldSize().height():
            self.scrollTo(self.currentIndex())

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self.scrollTo(self.currentIndex())

    def _repaint(self) -> None:
        self.viewport().update()

    def _select(self, index: QModelIndex) -> None:
        if index.isValid():
            self._words.select(self.items.rows[index.row()].word)

    def _show_selection(self) -> None:
        entry, current = self._words.selected, self.currentIndex()
        if entry is None or (
            current.isValid() and self.items.rows[current.row()].word == entry.word
        ):
            return
        if (row := self._arrangement.row_of(entry.word)) is None:
            self.selectionModel().clear()
        else:
            self.setCurrentIndex(self.items.index(row, 0))


def _explanation(entry: WordEntry) -> str:
    if entry.inference is None:
        return "Press Infer to make its vector."
    return "\n".join(dict.fromkeys([entry.inference.summary, *entry.inference.failures]))
