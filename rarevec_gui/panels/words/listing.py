"""Adding, filtering, selecting and removing words."""

from collections.abc import Sequence
from typing import overload

import numpy as np
from PySide6.QtCore import QModelIndex, QSignalBlocker, Qt
from PySide6.QtGui import QGuiApplication, QKeyEvent, QResizeEvent, QShowEvent
from PySide6.QtWidgets import QWidget

from rarevec import Monitor
from rarevec.errors import counted
from rarevec.project.word_list import LABELS, SortKey, WordEntry, WordList
from rarevec.vectors.arrays import Longs
from rarevec_gui.commands import Commands
from rarevec_gui.state.arrangement import Arrangement
from rarevec_gui.state.missing import Missing
from rarevec_gui.state.words import Words
from rarevec_gui.state.workspace import Workspace
from rarevec_gui.widgets.controls import Button, Entry, Key, add_action, count_box, drop_down
from rarevec_gui.widgets.displays import ElidedLabel, Label, redraw_on
from rarevec_gui.widgets.layouts import column, row
from rarevec_gui.widgets.table import Column, Table, TableModel
from rarevec_gui.wording import CONFIDENCE_HELP, plain_tooltip

_LONGEST_TYPED = 200
_WIDEST = {SortKey.USES: "88,888", SortKey.LABEL: "no evidence", SortKey.CONFIDENCE: "Confidence "}
_CELL_PADDING = 20
_MISSING_HELP = (
    "The words of your corpora that the base lacks or barely knows are listed, most used first. "
    "Words that you added, edited or inferred always stay."
)


class _WordEntry(Entry):
    """A pasted list goes straight into the table, since one line could not show it."""

    def __init__(self, words: Words) -> None:
        tip = "Enter adds the words, and a second Enter infers them"
        super().__init__("Add words", "Type or paste words, with commas", tip)
        self._words = words
        self.setMaxLength(1 << 30)  # Qt would cut a long text short without a word.

    def keyPressEvent(self, event: QKeyEvent) -> None:
        is_paste = event.matches(Key.Paste)
        text = QGuiApplication.clipboard().text().strip() if is_paste else ""
        if "\n" in text or len(text) > _LONGEST_TYPED:
            self._words.add_text(text)
        else:
            super().keyPressEvent(event)


class WordListView(QWidget):
    """Adding, filtering, selecting and removing words."""

    def __init__(self, workspace: Workspace, commands: Commands) -> None:
        super().__init__()
        self._words = words = workspace.words
        self._corrections = workspace.corrections
        self.arrangement = Arrangement(words, workspace.corpora)
        self.entry = _WordEntry(words)
        self.entry.returnPressed.connect(self._add_or_infer)
        self.filter = Entry("Filter the words", "Filter")
        self.filter.setClearButtonEnabled(True)
        self.filter.textChanged.connect(self._filter)
        self.status = drop_down("Filter by status", ["Any status"])
        self.status.setMaxVisibleItems(len(LABELS) + 1)
        for label in LABELS:
            self.status.addItem(label.capitalize(), label)
        self.status.currentIndexChanged.connect(self._filter)
        self.table = WordTable(workspace, self.arrangement)
        self.table.follow(self.filter)
        add_action(self.table, "Infer", self._infer, "Return", "Enter")
        add_action(self.table, "Copy", self.table.copy, "Ctrl+C")
        add_action(self.table, "Remove", self._remove, "Del", "Backspace")
        for action in self.table.actions():
            action.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
        self.table.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        self.table.doubleClicked.connect(self._infer)
        self.missing = MissingLimit(workspace.missing)
        self.total = ElidedLabel("muted")
        self.remove = Button("Remove", self._remove, "Take the selected words off the list")
        importing = Button(
            "Import…", commands.import_words, "Add a file with one word on each line"
        )
        adding, filtering = row(self.entry, Button("Add", self._add)), row(self.filter, self.status)
        footer = row(self.total, self.remove, importing, grow=self.total)
        self.setLayout(column(adding, filtering, self.table, self.missing, footer))
        words.added.connect(self._show_all)
        workspace.project.replaced.connect(self._show_all)
        arranging = (self.arrangement.changed, self.arrangement.lane.changed)
        redraw_on(self._refresh, *arranging, self.table.selection_changed)

    def _add(self) -> None:
        self._words.add_text(self.entry.text())
        self.entry.clear()

    def _add_or_infer(self) -> None:
        """A second Enter infers what the first one added."""
        if self.entry.text().strip():
            self._add()
        else:
            self._words.infer_last_added()

    def _infer(self) -> None:
        self._words.infer(self.table.selected_numbers())

    def _remove(self) -> None:
        """Then select the word that moved up, so that the key can be pressed again."""
        if spans := self.table.selected_spans():
            self._corrections.remove(self.table.selected_numbers())
            self.table.selectRow(min(spans[0].start, self.table.items.rowCount() - 1))

    def _filter(self) -> None:
        self.arrangement.filter(self.filter.text(), self.status.currentData())

    def _show_all(self) -> None:
        if self.arrangement.is_filtered:
            with QSignalBlocker(self.status):
                self.status.setCurrentIndex(0)
            self.filter.clear()
            self._filter()

    def _refresh(self) -> None:
        arrangement, total = self.arrangement, counted(len(self._words.entries), "word")
        if arrangement.lane.current:
            total = f"Arranging {total}…"
        elif arrangement.is_filtered:
            total = f"{len(arrangement.rows):,} of {total}"
        self.total.setText(total)
        self.remove.setEnabled(bool(self.table.selected_spans()))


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
    """Looks only at the rows in view."""

    def __init__(self, workspace: Workspace, arrangement: Arrangement) -> None:
        words, count = workspace.words, workspace.corpora.count

        def label(entry: WordEntry) -> str:
            return arrangement.entries.label(entry.word, words.project.recipe)

        columns: list[Column[WordEntry]] = [
            Column("Word", lambda e: e.word, stretch=True, tooltip=lambda e: e.word),
            Column("Uses", lambda e: count(e.word), ",", "Uses in your corpora, except of phrases"),
            Column("Status", label, tooltip=_explanation),
            Column("Confidence", _confidence, help=CONFIDENCE_HELP),
        ]
        super().__init__("Words", _WordModel(columns, arrangement), sortable=True)
        self._words, self._arrangement = words, arrangement
        self._copying = workspace.jobs.new_lane()
        for section, text in _WIDEST.items():  # Measured columns would jump as results arrive.
            self.fix_width(section, self.fontMetrics().horizontalAdvance(text) + _CELL_PADDING)
        redraw_on(self.viewport().update, words.updated, workspace.corpora.changed)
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


def _confidence(entry: WordEntry) -> str | None:
    return entry.inference.confidence if entry.inference else None


def _explanation(entry: WordEntry) -> str:
    if entry.inference is None:
        return "Press Infer to make its vector."
    return "\n".join(dict.fromkeys([entry.inference.summary, *entry.inference.failures]))


class MissingLimit(QWidget):
    """The choice of how many of the missing words to list."""

    def __init__(self, missing: Missing) -> None:
        super().__init__()
        self._missing = missing
        self.limit = count_box("Most missing words to list", missing.set_limit)
        self.limit.setSingleStep(500)
        self.limit.setGroupSeparatorShown(True)
        self.total = Label(role="muted")
        self.setToolTip(plain_tooltip(_MISSING_HELP))
        self.setLayout(row(Label("List", "muted"), self.limit, self.total, None))
        redraw_on(self._refresh, missing.changed)

    def _refresh(self) -> None:
        total = self._missing.total
        with QSignalBlocker(self.limit):
            self.limit.setMaximum(total)
            self.limit.setValue(min(self._missing.limit, total))
        self.total.setText(f"most used of {total:,} missing")
        self.setHidden(not total)
