"""The table of the listed words."""

from collections.abc import Callable, Iterable, Sequence
from typing import overload

import numpy as np
from PySide6.QtCore import QModelIndex, Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QHeaderView

from rarevec import Monitor
from rarevec.inference.confidence import describe_confidence
from rarevec.project.word_list import SortKey, WordEntry, WordList
from rarevec.terms.review import Decision
from rarevec.vectors.arrays import Longs
from rarevec_gui.panels.review import decision_column
from rarevec_gui.state.arrangement import Arrangement
from rarevec_gui.state.nearby import nearest_of
from rarevec_gui.state.workspace import Workspace
from rarevec_gui.widgets.columns import Cell, Column, RowPainter
from rarevec_gui.widgets.displays import RIGHT, redraw_on
from rarevec_gui.widgets.table import Sheet, Table, TableModel, cells_of
from rarevec_gui.wording import CONFIDENCE_HELP, USES, USES_AS_SPELLED

_KEYS = (
    SortKey.DECISION, SortKey.WORD, SortKey.LISTED, SortKey.KIND, SortKey.USES, SortKey.LABEL,
    SortKey.CONFIDENCE,
)  # fmt: skip
"""What each column sorts by."""
_WIDEST = {
    SortKey.DECISION: "✓ ",
    SortKey.KIND: "abbreviation",
    SortKey.USES: "88,888",
    SortKey.LABEL: "inferred  88%",
    SortKey.CONFIDENCE: "Chance",
}
_WORD_WIDTHS = (175, 250), (260, 400)
"""The least and the most pixels for the terms, in a narrow table and in a wide one."""
_CELL_PADDING = 16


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
        super().__init__(columns, _is_left_out)
        self._arrangement = arrangement
        self.rows = _WordRows(arrangement.entries, arrangement.rows)
        arrangement.changed.connect(self._follow)

    def sort(self, column: int, order: Qt.SortOrder = Qt.SortOrder.AscendingOrder) -> None:
        key = _KEYS[column] if column >= 0 else SortKey.LISTED
        self._arrangement.ask(key=key, descending=order == Qt.SortOrder.DescendingOrder)

    def snapshot(self, spans: Sequence[slice]) -> _WordRows:
        numbers = np.concatenate([self.rows.numbers[span] for span in spans])
        return _WordRows(self.rows.entries.snapshot(), numbers)

    def _follow(self) -> None:
        entries, numbers = self._arrangement.entries, self._arrangement.rows
        if entries is not self.rows.entries or not np.array_equal(numbers, self.rows.numbers):
            self.beginResetModel()
            self.rows = _WordRows(entries, numbers)
            self.endResetModel()


class WordListTable(Table[WordEntry]):
    """Looks only at the rows in view."""

    def __init__(self, workspace: Workspace) -> None:
        words, arrangement, nearby = workspace.words, workspace.arrangement, workspace.nearby
        self._words, self._arrangement, self._nearby = words, arrangement, nearby
        super().__init__("Words", _WordModel(self._shown_columns(), arrangement), sortable=True)
        for key, text in _WIDEST.items():  # Measured columns would jump as results arrive.
            width = self.fontMetrics().horizontalAdvance(text) + _CELL_PADDING
            self.fix_width(_KEYS.index(key), width)
        interactive = QHeaderView.ResizeMode.Interactive
        self.horizontalHeader().setSectionResizeMode(_KEYS.index(SortKey.WORD), interactive)
        self.set_wide(False)
        redraw_on(self.viewport().update, words.updated, nearby.found, nearby.outdated)
        words.selection_changed.connect(self._show_selection)
        workspace.missing.usage_changed.connect(self._name_uses)
        self.items.modelReset.connect(self._show_selection)
        self.items.modelReset.connect(self._note_selection)
        self.items.modelReset.connect(self._fit_terms)
        self.selection_changed.connect(self._note_selection)
        self.selectionModel().currentRowChanged.connect(self._select)

    def set_wide(self, is_wide: bool) -> None:
        """In a narrow table, the chance stands beside the status."""
        for key in (SortKey.KIND, SortKey.CONFIDENCE):
            self.setColumnHidden(_KEYS.index(key), not is_wide)
        self._is_wide = is_wide
        self._fit_terms()

    def _fit_terms(self) -> None:
        at, (least, most) = _KEYS.index(SortKey.WORD), _WORD_WIDTHS[self._is_wide]
        self.setColumnWidth(at, min(max(self.sizeHintForColumn(at), least), most))

    def sheet(self, spans: Sequence[slice]) -> Sheet:
        """With the neighbours of all its rows, and not only of those that have been in view."""
        rows, nearest = self.items.snapshot(spans), dict[str, list[str]]()
        columns = self._columns(lambda entry: nearest.get(entry.word, []))
        finding, usage = self._nearby.finding(), self._nearby.usage

        def values(monitor: Monitor) -> Iterable[Sequence[Cell]]:
            usage.count_phrases((e.word for e in monitor.track(rows, "Counting", "rows")), monitor)
            results = (entry.inference for entry in monitor.track(rows, "Reading", "rows"))
            nearest.update(nearest_of(filter(None, results), finding, monitor))
            return cells_of(rows, columns, monitor)

        return super().sheet(spans)._replace(rows=values)

    def _name_uses(self) -> None:
        """Only a project that adapts knows the variants of its words."""
        self.items.columns, at = self._shown_columns(), _KEYS.index(SortKey.USES)
        self.items.headerDataChanged.emit(Qt.Orientation.Horizontal, at, at)
        texts = self.items.columns[at].title, _WIDEST[SortKey.USES]
        self.fix_width(at, max(map(self.fontMetrics().horizontalAdvance, texts)) + _CELL_PADDING)

    def _shown_columns(self) -> list[Column[WordEntry]]:
        nearby = self._nearby
        return self._columns(lambda entry: nearby.of(entry.word, entry.inference))

    def _columns(self, nearest: Callable[[WordEntry], list[str]]) -> list[Column[WordEntry]]:
        def label(entry: WordEntry) -> str:
            return self._arrangement.entries.label(entry.word, self._words.project.recipe)

        def neighbours(entry: WordEntry) -> str:
            return ", ".join(nearest(entry))

        usage = self._nearby.usage
        uses_title, uses_help = USES_AS_SPELLED if usage.corpora and not usage.terms else USES
        return [
            decision_column(lambda entry: entry.decision),
            Column("Term", lambda entry: entry.word, tooltip=lambda entry: entry.word),
            Column("Nearest words", neighbours, stretch=True, is_list=True),
            Column("Kind", lambda entry: self._nearby.usage.kind(entry.word).value),
            Column(uses_title, lambda entry: self._nearby.usage.count(entry.word), ",", uses_help),
            Column("Status", label, tooltip=_explanation, decorate=self._paint_chance),
            Column(
                "Chance",
                _confidence,
                aligned=Qt.AlignmentFlag.AlignHCenter,
                help=CONFIDENCE_HELP,
                saved_as={
                    "Confidence": lambda own: own.inference.confidence if own.inference else None,
                    "Chance": lambda entry: entry.inference.chance if entry.inference else None,
                    "Decision": lambda entry: entry.decision.value,
                    "Definition": lambda entry: entry.edits.definition,
                },
            ),
        ]

    def _paint_chance(self, painter: RowPainter, entry: WordEntry) -> None:
        label = self._arrangement.entries.label(entry.word, self._words.project.recipe)
        if self.isColumnHidden(_KEYS.index(SortKey.CONFIDENCE)) and len(label) <= len("inferred"):
            painter.drawText(painter.area.adjusted(0, 0, -6, 0), RIGHT, _confidence(entry) or "")

    def _note_selection(self) -> None:
        self._arrangement.selected = self.selected_numbers()

    def selected_numbers(self) -> Longs:
        rows = self._arrangement.rows
        parts = [rows[span] for span in self.selected_spans()] or [rows[:0]]
        return parts[0] if len(parts) == 1 else np.concatenate(parts)

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self.scrollTo(self.currentIndex())

    def _select(self, index: QModelIndex) -> None:
        if index.isValid():
            self._words.select(self.items.rows[index.row()].word)

    def _show_selection(self) -> None:
        entry, current = self._words.selected, self.currentIndex()
        shown = self.items.rows[current.row()].word if current.isValid() else None
        if entry is None or entry.word == shown:
            return
        if (row := self._arrangement.row_of(entry.word)) is None:
            self.selectionModel().clear()
        else:
            self.setCurrentIndex(self.items.index(row, 0))


def _is_left_out(entry: WordEntry) -> bool:
    has_no_vector = entry.inference is not None and entry.inference.vector is None
    return has_no_vector or entry.decision == Decision.REJECTED


def _confidence(entry: WordEntry) -> str | None:
    described = describe_confidence(entry.inference) if entry.inference else ""
    return described.rpartition(" ")[2] or None


def _explanation(entry: WordEntry) -> str:
    if entry.inference is None:
        return "It has not been inferred yet."
    return "\n".join(dict.fromkeys([entry.inference.summary, *entry.inference.failures]))
