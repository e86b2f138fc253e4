"""Adding, filtering, selecting and removing words."""

from PySide6.QtCore import QModelIndex, Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QWidget

from rarevec.errors import counted
from rarevec.words import fold
from rarevec_gui.commands import Commands
from rarevec_gui.panels.missing import MissingLimit
from rarevec_gui.state.words import WordEntry
from rarevec_gui.state.workspace import Workspace
from rarevec_gui.widgets.basics import Button, ElidedLabel, Entry, column, row
from rarevec_gui.widgets.table import Table
from rarevec_gui.widgets.table_model import Column, TableModel
from rarevec_gui.widgets.throttle import Throttle
from rarevec_gui.wording import CONFIDENCE_HELP

_REDRAW_MS = 100
_LONGEST_PASTE = 1 << 30


class WordList(QWidget):
    def __init__(self, workspace: Workspace, commands: Commands) -> None:
        super().__init__()
        self._words = words = workspace.words
        self._commands = commands
        self.entry = Entry("Add words", "Type or paste words, with commas")
        self.entry.setMaxLength(_LONGEST_PASTE)
        self.entry.returnPressed.connect(self._add)
        self.filter = Entry("Filter the words", "Filter by word or status")
        self.filter.setClearButtonEnabled(True)
        self.filter.textChanged.connect(self._list)
        count = workspace.corpora.count
        columns: list[Column[WordEntry]] = [
            Column("Word", lambda e: e.word, stretch=True, tooltip=lambda e: e.word),
            Column(
                "Uses",
                lambda e: count(e.word),
                ",",
                "Uses in your corpora. Phrases are not counted.",
            ),
            Column(
                "Status", self._status, tooltip=lambda e: e.inference.summary if e.inference else ""
            ),
            Column(
                "Confidence",
                lambda e: e.inference.confidence if e.inference else None,
                help=CONFIDENCE_HELP,
                sort_by=lambda e: e.inference.expected_cosine if e.inference else None,
            ),
        ]
        self.missing = MissingLimit(workspace.missing)
        self.table = Table("Words", TableModel(columns, _lacks_vector), sortable=True)
        self._add_remove_action()
        self._total = ElidedLabel("muted")
        footer = row(
            self._total,
            Button("Remove", self._remove, "Take the selected words off the list"),
            Button("Import…", commands.import_words, "Add a file with one word on each line"),
            grow=self._total,
        )
        self.setLayout(
            column(
                row(self.entry, Button("Add", self._add)),
                self.filter,
                self.table,
                self.missing,
                footer,
            )
        )

        # Results can arrive by the thousand each second.
        redraw = Throttle(self, _REDRAW_MS, self.table.items.refresh)
        words.updated.connect(redraw.request)
        workspace.corpora.changed.connect(redraw.request)
        words.listed.connect(self._list)
        words.lane.changed.connect(self._list)  # New results change what is sorted and filtered.
        words.selection_changed.connect(self._show_selection)
        self.table.items.modelReset.connect(self._show_selection)
        self.table.selectionModel().currentRowChanged.connect(self._select)
        self._list()

    def _add_remove_action(self) -> None:
        action = QAction("Remove", self.table)
        action.setShortcut(QKeySequence.StandardKey.Delete)
        action.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
        action.triggered.connect(self._remove)
        self.table.addAction(action)
        self.table.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)

    def _status(self, entry: WordEntry) -> str:
        if entry.inference is None:
            return "not inferred"
        if self._words.is_outdated(entry):
            return "out of date"
        return "edited" if entry.is_edited else str(entry.inference.status)

    def _add(self) -> None:
        self.filter.clear()
        self._commands.add_words(self.entry.text())
        self.entry.clear()

    def _remove(self) -> None:
        self._words.remove(self.table.selected_rows())

    def _list(self) -> None:
        entries, wanted = list(self._words.entries.values()), fold(self.filter.text().strip())
        shown = entries
        if wanted:
            shown = [e for e in entries if wanted in fold(e.word) or wanted == self._status(e)]
        self.table.items.set_rows(shown)
        total = counted(len(entries), "word")
        self._total.setText(f"{len(shown):,} of {total}" if wanted else total)

    def _select(self, index: QModelIndex) -> None:
        if index.isValid():
            self._words.select(self.table.items.rows[index.row()])

    def _show_selection(self) -> None:
        rows, selected = self.table.items.rows, self._words.selected
        if selected and selected in rows:
            place = rows.index(selected)
            if place != self.table.currentIndex().row():
                self.table.setCurrentIndex(self.table.items.index(place, 0))


def _lacks_vector(entry: WordEntry) -> bool:
    return entry.inference is not None and entry.inference.vector is None
