"""The table of words, which looks only at the rows in view."""

from collections.abc import Sequence
from typing import overload

import numpy as np
from PySide6.QtCore import QModelIndex, Qt
from PySide6.QtGui import QGuiApplication, QResizeEvent, QShowEvent
from PySide6.QtWidgets import QHeaderView

from rarevec import Monitor
from rarevec.vectors.arrays import Longs
from rarevec_gui.state.arrangement import Arrangement, SortKey
from rarevec_gui.state.ledger import STANDINGS, Ledger, WordEntry
from rarevec_gui.state.workspace import Workspace
from rarevec_gui.widgets.table import Table
from rarevec_gui.widgets.table_model import Column, TableModel
from rarevec_gui.wording import CONFIDENCE_HELP

_WIDEST = {
    SortKey.USES: "88,888",
    SortKey.STANDING: "no evidence",
    SortKey.CONFIDENCE: "Confidence ",
}
_CELL_PADDING = 20


class _Entries(Sequence[WordEntry]):
    def __init__(self, ledger: Ledger, numbers: Longs) -> None:
        self.ledger, self.numbers = ledger, numbers

    def __len__(self) -> int:
        return len(self.numbers)

    @overload
    def __getitem__(self, row: int) -> WordEntry: ...
    @overload
    def __getitem__(self, row: slice) -> "_Entries": ...
    def __getitem__(self, row: int | slice) -> "WordEntry | _Entries":
        if isinstance(row, slice):
            return _Entries(self.ledger, self.numbers[row])
        return self.ledger.entry(int(self.numbers[row]))


class _Model(TableModel[WordEntry]):
    rows: _Entries

    def __init__(self, columns: list[Column[WordEntry]], arrangement: Arrangement) -> None:
        super().__init__(columns, lambda e: e.inference is not None and e.inference.vector is None)
        self._arrangement = arrangement
        self.rows = _Entries(arrangement.ledger, arrangement.rows)
        arrangement.changed.connect(self._follow)

    def sort(self, column: int, order: Qt.SortOrder = Qt.SortOrder.AscendingOrder) -> None:
        self._arrangement.sort(SortKey(column), descending=order == Qt.SortOrder.DescendingOrder)

    def _follow(self) -> None:
        ledger, numbers = self._arrangement.ledger, self._arrangement.rows
        if ledger is not self.rows.ledger or not np.array_equal(numbers, self.rows.numbers):
            self.beginResetModel()
            self.rows = _Entries(ledger, numbers)
            self.endResetModel()


class WordTable(Table[WordEntry]):
    def __init__(self, workspace: Workspace, arrangement: Arrangement) -> None:
        words, count = workspace.words, workspace.corpora.count

        def standing(entry: WordEntry) -> str:
            ledger = arrangement.ledger
            numbers = np.array([ledger.numbers[entry.word]])
            return STANDINGS[int(ledger.standings(words.setup.recipe, numbers)[0])]

        columns: list[Column[WordEntry]] = [
            Column("Word", lambda e: e.word, stretch=True, tooltip=lambda e: e.word),
            Column("Uses", lambda e: count(e.word), ",", "Uses in your corpora, except of phrases"),
            Column("Status", standing, tooltip=_explanation),
            Column(
                "Confidence",
                lambda e: e.inference.confidence if e.inference else None,
                help=CONFIDENCE_HELP,
            ),
        ]
        super().__init__("Words", _Model(columns, arrangement), sortable=True)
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
        entries = _Entries(self._arrangement.ledger.snapshot(), self.selected_numbers())

        def work(monitor: Monitor) -> str:
            return self.items.as_text(monitor.track(entries, "Copying", "words"))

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
