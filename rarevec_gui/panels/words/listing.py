"""Adding, filtering, selecting and removing words."""

from collections.abc import Callable

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtGui import QAction, QGuiApplication, QKeyEvent, QKeySequence
from PySide6.QtWidgets import QComboBox, QWidget

from rarevec.errors import counted
from rarevec.project.word_list import LABELS
from rarevec_gui.commands import Commands
from rarevec_gui.panels.words.missing import MissingLimit
from rarevec_gui.panels.words.table import WordTable
from rarevec_gui.state.arrangement import Arrangement
from rarevec_gui.state.words import Words
from rarevec_gui.state.workspace import Workspace
from rarevec_gui.widgets.basics import Button, ElidedLabel, Entry, column, row
from rarevec_gui.wording import plain_tooltip

_LONGEST_TYPED = 200


class _WordEntry(Entry):
    """A pasted list goes straight into the table, since one line could not show it."""

    def __init__(self, words: Words) -> None:
        super().__init__("Add words", "Type or paste words, with commas")
        self._words = words
        self.setToolTip(plain_tooltip("Enter adds the words, and a second Enter infers them"))
        self.setMaxLength(1 << 30)  # Qt would cut a long text short without a word.

    def keyPressEvent(self, event: QKeyEvent) -> None:
        is_paste = event.matches(QKeySequence.StandardKey.Paste)
        text = QGuiApplication.clipboard().text().strip() if is_paste else ""
        if "\n" in text or len(text) > _LONGEST_TYPED:
            self._words.add_text(text)
        else:
            super().keyPressEvent(event)


class WordListView(QWidget):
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
        self.status = QComboBox()
        self.status.setAccessibleName("Filter by status")
        self.status.setMaxVisibleItems(len(LABELS) + 1)
        self.status.addItem("Any status", None)
        for label in LABELS:
            self.status.addItem(label.capitalize(), label)
        self.status.currentIndexChanged.connect(self._filter)
        self.table = WordTable(workspace, self.arrangement)
        self.table.follow(self.filter)
        self._add_action("Infer", ["Return", "Enter"], self._infer)
        self._add_action("Copy", ["Ctrl+C"], self.table.copy)
        self._add_action("Remove", ["Del", "Backspace"], self._remove)
        self.table.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        self.table.doubleClicked.connect(self._infer)
        self.missing = MissingLimit(workspace.missing)
        self.total = ElidedLabel("muted")
        self.remove = Button("Remove", self._remove, "Take the selected words off the list")
        importing = Button(
            "Import…", commands.import_words, "Add a file with one word on each line"
        )
        self.setLayout(
            column(
                row(self.entry, Button("Add", self._add)),
                row(self.filter, self.status),
                self.table,
                self.missing,
                row(self.total, self.remove, importing, grow=self.total),
            )
        )
        words.added.connect(self._show_all)
        workspace.project.replaced.connect(self._show_all)
        for signal in (
            self.arrangement.changed,
            self.arrangement.lane.changed,
            self.table.selectionModel().selectionChanged,
        ):
            signal.connect(self._refresh)
        self._refresh()

    def _add_action(self, text: str, keys: list[str], command: Callable[[], None]) -> None:
        action = QAction(text, self.table)
        action.setShortcuts([QKeySequence(key) for key in keys])
        action.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
        action.triggered.connect(command)
        self.table.addAction(action)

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
