"""The list of words with all that acts on it: adding, filtering, deciding, editing and removing."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import QSignalBlocker
from PySide6.QtGui import QGuiApplication, QKeyEvent, QKeySequence
from PySide6.QtWidgets import QWidget

from rarevec.errors import counted
from rarevec.project.word_list import WordEntry
from rarevec.terms.review import Decision
from rarevec_gui import dialogs
from rarevec_gui.commands import Commands
from rarevec_gui.panels.review import add_key, decision_buttons
from rarevec_gui.panels.words.table import WordListTable
from rarevec_gui.state.missing import Missing
from rarevec_gui.state.words import FEW, Words
from rarevec_gui.state.workspace import Workspace
from rarevec_gui.widgets.controls import Button, CountBox, Entry, FormDialog
from rarevec_gui.widgets.displays import ElidedLabel, Label, redraw_on
from rarevec_gui.widgets.layouts import column, form, row
from rarevec_gui.wording import plain_tooltip

_LONGEST_TYPED = 200
_MISSING_HELP = (
    "The terms of your corpora are listed, most characteristic first. Without adapting, only the "
    "words that need a vector are, most used first. Words that you have added, edited or decided "
    "on always stay, and so do the known words that adapting has changed."
)


class _NewWordsEntry(Entry):
    """A pasted list goes straight into the table, since one line could not show it."""

    def __init__(self, words: Words) -> None:
        tip = "Enter adds the words, and a second Enter infers them"
        super().__init__("Add words", "Type or paste words", tip)
        self._words = words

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
        self.arrangement = workspace.arrangement
        self.entry = _NewWordsEntry(words)
        self.entry.returnPressed.connect(self._add_or_infer)
        importing = Button(
            "Import…", commands.import_words, "Add a file with one word on each line"
        )
        adding = Button("Add", self._add)
        self.table = table = WordListTable(workspace)
        self.accept, self.reject = decision_buttons(table, self._decide)
        add_key(table, "Edit…", self._edit, "E", "F2")
        add_key(table, "Clear edits", lambda: self._corrections.clear_each(self._editable()))
        add_key(table, "Infer", self._infer, "Return", "Enter")
        add_key(table, "Remove", self._remove, "Del", "Backspace")
        table.doubleClicked.connect(self._infer)
        self.missing = MissingLimit(workspace.missing)
        self.total = ElidedLabel("muted")
        self.edit = Button("Edit…", self._edit, "Say what the selected words mean. Key: E")
        self.remove = Button("Remove", self._remove, "Take the selected words off the list")
        self._buttons = self.accept, self.reject, self.edit, self.remove
        footer = row(*self._buttons, self.total, grow=self.total)
        self.setLayout(column(table, footer, row(self.entry, adding, importing, self.missing)))
        arranging = (self.arrangement.changed, self.arrangement.lane.changed)
        redraw_on(self._refresh, *arranging, table.selection_changed, words.decided)

    def select_words(self, words: list[str]) -> None:
        def select() -> None:
            if len(rows := self.arrangement.rows_of(words)):
                self.table.select_rows(rows)

        self.arrangement.lane.jobs.when_idle([self.arrangement.lane], select)

    def select_some(self) -> None:
        """The first row, unless one is selected, so that the details are of a word in view."""

        def select() -> None:
            if self.isVisible() and not self.table.selected_spans():
                self.table.selectRow(0)

        self.arrangement.lane.jobs.when_idle([self.arrangement.lane], select)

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

    def _decide(self, decision: Decision) -> None:
        """Then select the next word, so that a key can be pressed for each."""
        if spans := self.table.selected_spans():
            rows = self.table.items.rows
            following = rows[min(spans[-1].stop, len(rows) - 1)].word
            self._corrections.decide(self.table.selected_numbers(), decision, following)
            self.table.setFocus()

    def _editable(self) -> list[WordEntry]:
        return self.table.selected_rows() if len(self.arrangement.selected) <= FEW else []

    def _edit(self) -> None:
        self._corrections.enter_draft()
        if entries := self._editable():
            dialogs.show(EditDialog(self, entries, partial(self._corrections.edit, entries)))

    def _refresh(self) -> None:
        arrangement, entries = self.arrangement, self._words.entries
        total = counted(len(entries), "term")
        if arrangement.lane.current:
            total = f"Arranging {total}…"
        elif arrangement.query.is_filter:
            total = f"{len(arrangement.rows):,} of {total}"
        if decided := len(entries) - int(entries.decided(Decision.UNDECIDED).sum()):
            total += f", {decided:,} decided"
        self.total.setText(total)
        for button in self._buttons:
            button.setEnabled(bool(self.table.selected_spans()))
        self.edit.setEnabled(0 < len(arrangement.selected) <= FEW)


class MissingLimit(QWidget):
    """The choice of how many of the missing words to list."""

    def __init__(self, missing: Missing) -> None:
        super().__init__()
        self._missing = missing
        self.limit = CountBox("Most missing words to list", missing.set_limit)
        self.limit.setSingleStep(500)
        self.limit.setGroupSeparatorShown(True)
        self.total = Label(role="muted")
        self.setToolTip(plain_tooltip(_MISSING_HELP))
        self.setLayout(row(Label("List", "muted"), self.limit, self.total))
        redraw_on(self._refresh, missing.changed)

    def _refresh(self) -> None:
        total = self._missing.total
        with QSignalBlocker(self.limit):
            self.limit.setMaximum(total)
            self.limit.setValue(min(self._missing.limit, total))
        has_terms = self._missing.usage.terms
        self.total.setText(f"{'best' if has_terms else 'most used'} of {total:,}")
        self.setHidden(not total)


class EditDialog(FormDialog):
    """A definition and related words, for one word or for many."""

    def __init__(
        self,
        parent: QWidget,
        entries: Sequence[WordEntry],
        apply: Callable[[str | None, str], None],
    ) -> None:
        """`apply` takes the definition, if it was changed, and the related words."""
        definitions = {entry.edits.definition for entry in entries}
        shared = definitions.pop() if len(definitions) == 1 else ""
        self.definition = meaning = Entry("What it means", "A few plain words")
        meaning.setText(shared)
        self.related = related = Entry("Related words to add", "Words of the base, with commas")
        title = ElidedLabel("section")
        title.setText(entries[0].word if len(entries) == 1 else counted(len(entries), "word"))

        def finish() -> None:
            apply(None if meaning.text() == shared else meaning.text(), related.text())

        fields = form({"Means": meaning, "Related words": related})
        super().__init__(parent, "Edit", [title, fields], finish, "Apply")
