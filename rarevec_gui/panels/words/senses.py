"""The Senses tab: the meanings in which the corpus uses a word, to name, merge and choose."""

from PySide6.QtWidgets import QWidget

from rarevec.errors import counted
from rarevec_gui.panels.words.hits import marked_excerpt
from rarevec_gui.state.senses import SenseRow
from rarevec_gui.state.workspace import Workspace
from rarevec_gui.widgets.columns import Column
from rarevec_gui.widgets.controls import Button, Entry
from rarevec_gui.widgets.displays import Label, redraw_on
from rarevec_gui.widgets.layouts import column, row
from rarevec_gui.widgets.table import Table
from rarevec_gui.widgets.text import (
    MUTED,
    StyledText,
)

_MOST_ROWS_SHOWN = 5
_LONGEST_NAME = 60
_NUMBER_HELP = "The plain word stands for the first. An export can add the others as word#2."


def _title(sense: SenseRow) -> str:
    edit = sense.usage.edit
    return " ".join(filter(None, [f"#{sense.number}", edit.name, "(chosen)" * edit.is_chosen]))


_COLUMNS: list[Column[SenseRow]] = [
    Column("Sense", _title, help=_NUMBER_HELP),
    Column("Share", lambda sense: sense.usage.share, ".0%", "Of all the uses of this spelling"),
    Column("Nearest words", lambda sense: ", ".join(sense.nearest), stretch=True, is_list=True),
]


class SensesView(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._senses, self._corrections = workspace.senses, workspace.corrections
        self._named: SenseRow | None = None
        """The sense whose name is in the box."""
        self.table = Table("Senses", _COLUMNS)
        self.name = Entry("The sense's name", "Name it, then Enter")
        self.name.setMaxLength(_LONGEST_NAME)
        self.name.editingFinished.connect(self._rename)
        self.choose = Button("Choose", self._choose, "Give the plain word this sense's vector")
        self.merge = Button("Merge", self._merge, "Make the selected senses one")
        self.reset = Button(
            "Reset", self._corrections.reset_senses, "Drop names, merges and choice"
        )
        self.heading = Label(role="section", wrap=True)
        self.examples = StyledText("Examples of the sense")
        controls = row(self.name, self.choose, self.merge, self.reset, grow=self.name)
        parts = self.table, controls, self.heading, self.examples
        self.setLayout(column(*parts, grow=self.examples))
        redraw_on(self._refresh, self._senses.changed, workspace.inspection.changed)
        self.table.selection_changed.connect(self._show_selection)

    def _refresh(self) -> None:
        """The selection follows its sense, which an edit may have given another number."""
        table, rows, earlier = self.table, self._senses.rows, self._named
        table.items.set_rows(rows)
        table.fit_rows(_MOST_ROWS_SHOWN)
        if not table.selected_rows():
            same = (at for at, sense in enumerate(rows) if earlier and _is_same(earlier, sense))
            table.selectRow(next(same, 0))
        self._show_selection()

    def _show_selection(self) -> None:
        selected = self.table.selected_rows()
        sense, is_one = next(iter(selected), None), len(selected) == 1
        self.name.setEnabled(is_one)
        if not (self.name.isModified() and sense and self._named and _is_same(sense, self._named)):
            self.name.setText(sense.usage.edit.name if sense and is_one else "")
        self._named = sense or self._named
        can_choose = len(self.table.items.rows) > 1 and sense and not sense.usage.edit.is_chosen
        self.choose.setEnabled(is_one and bool(can_choose))
        self.merge.setEnabled(len(selected) > 1)
        self.reset.setEnabled(bool(self._corrections.edits.senses))
        self.heading.setText(_describe(sense) if sense else "")
        self.examples.show_paragraphs(
            [*marked_excerpt(own.word, example.snippet), (f"  ·  {example.citation}", MUTED)]
            for own in selected[:1]
            for example in own.examples
        )

    def _rename(self) -> None:
        if self._named and self.name.isModified():
            self.name.setText(name := self.name.text())  # Undo now takes back the whole edit.
            self._corrections.name_sense(self._named.word, self._named.usage.edit, name)

    def _choose(self) -> None:
        self._corrections.choose_sense(self.table.selected_rows()[0].usage.edit)

    def _merge(self) -> None:
        self._corrections.merge_senses([sense.usage.edit for sense in self.table.selected_rows()])


def _is_same(first: SenseRow, second: SenseRow) -> bool:
    shared = set(first.usage.edit.cues) & set(second.usage.edit.cues)
    return first.word == second.word and bool(shared)


def _describe(sense: SenseRow) -> str:
    keywords = ", ".join(sense.usage.keywords)
    known = f". In a dictionary: {keywords}" if keywords else ""
    return f"Sense {sense.number}: {counted(sense.usage.uses, 'use')} as spelled{known}"
