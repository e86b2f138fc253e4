"""The list of terms as a glossary: deciding on entries, merging and splitting them."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QCheckBox, QCompleter, QWidget

from rarevec import Decision, Term
from rarevec.errors import counted
from rarevec.project.entry_list import (
    EntryQuery,
    EntryRow,
    ShownEntries,
    edit_of,
    find_named,
    size_of_glossary,
)
from rarevec.project.glossary import with_split
from rarevec.project.views import TermView, advice_if_empty
from rarevec.terms.glossary.compiling import Compiled
from rarevec.terms.glossary.edits import EntryEdit
from rarevec_gui import dialogs
from rarevec_gui.panels.review import add_key, decision_buttons, decision_column
from rarevec_gui.state.corrections import VERBS, quoted
from rarevec_gui.state.glossary import QtGlossary
from rarevec_gui.state.words import FEW
from rarevec_gui.widgets.columns import Column
from rarevec_gui.widgets.controls import Button, CountBox, Entry, FormDialog
from rarevec_gui.widgets.displays import RIGHT, ElidedLabel, Label
from rarevec_gui.widgets.layouts import column, row
from rarevec_gui.widgets.table import Table, TableModel

_USES_HELP = "Of the entry: its term with all variants, and its other names"


def _name(row: EntryRow) -> str:
    if isinstance(row, Term):
        return row.headword
    return row.entry.headword + (f" ({row.entry.sense})" if row.entry.sense else "")


def _state(row: EntryRow) -> str:
    if isinstance(row, Term):
        return "not listed"
    defined = "defined" if row.entry.definition else "undefined"
    return f"{row.entry.novelty}, {defined}" if row.entry.novelty else defined


def _decision(row: EntryRow) -> Decision:
    return Decision.UNDECIDED if isinstance(row, Term) else row.entry.decision


_COLUMNS: list[Column[EntryRow]] = [
    decision_column(_decision),
    Column("Term", _name, stretch=True),
    Column("Uses", lambda row: (row if isinstance(row, Term) else row.entry).uses, ",", _USES_HELP),
    Column("Entry", _state, help="Accept a term that is not listed to give it an entry"),
]


class EntryList(QWidget):
    chosen = Signal(object)
    """Carries the selected entry as it now is, or `None`."""

    def __init__(self, glossary: QtGlossary) -> None:
        super().__init__()
        self._glossary, self._shown = glossary, ShownEntries()
        self._wanted: list[EntryEdit] = []
        """The entries to select when the next rows arrive."""
        model = TableModel(
            _COLUMNS, lambda row: isinstance(row, Term) or _decision(row) == Decision.REJECTED
        )
        self.table = table = Table("Terms", model, sortable=True)
        self.accept, self.reject = decision_buttons(table, self._decide)
        add_key(table, "Merge…", self._merge, "M")
        add_key(table, "Split…", self._split, "S")
        self.merge = Button("Merge…", self._merge, "Make several entries one. Key: M")
        self.split = Button("Split…", self._split, "Make a name or a sense its own entry. Key: S")
        self.size_box = CountBox("How many terms get an entry", self._resize)
        self.size_box.setSingleStep(50)
        self.size_box.setMaximumWidth(90)
        self.total = ElidedLabel("muted")
        self.total.setAlignment(RIGHT)
        sizing = Label("List the best", "muted"), self.size_box, Label("terms", "muted")
        buttons = row(self.accept, self.reject, self.merge, self.split, None)
        self.setLayout(column(table, buttons, row(*sizing, self.total, grow=self.total)))
        sorted_anew = table.horizontalHeader().sortIndicatorChanged
        sorted_anew.connect(lambda: self.narrow(glossary.query.view, glossary.query.text))
        table.selection_changed.connect(self._announce)
        glossary.rows.changed.connect(self._show_rows)
        glossary.restored.connect(self._want)

    def narrow(self, view: TermView, text: str) -> None:
        header = self.table.horizontalHeader()
        section = header.sortIndicatorSection()
        key = _COLUMNS[section].sort_key if section >= 0 else None
        is_reversed = header.sortIndicatorOrder() == Qt.SortOrder.DescendingOrder
        self._glossary.ask(EntryQuery(view, text, key, is_reversed))

    def _want(self, edit: EntryEdit) -> None:
        self._wanted = [edit]

    def _show_rows(self) -> None:
        """The selection stays with its entries, unless the user has asked for others."""
        glossary, table, before = self._glossary, self.table, self._shown.query
        self._shown = shown = glossary.rows.value or ShownEntries()
        places, current = set[int | None](), 0
        if shown.query in (before, before._replace(text="")):
            places = set(map(shown.place_of, self._wanted))
            current = table.currentIndex().row()
        rows = sorted(place for place in places if place is not None)
        table.advice = advice_if_empty(shown.query.view, shown.query.text)
        table.show_rows(shown.rows, np.array(rows or [max(min(current, len(shown.rows) - 1), 0)]))
        self._announce()
        size = size_of_glossary(glossary.compiler, glossary.edits) if glossary.compiler else 0
        self.size_box.show_count(size)

    def _selected(self) -> list[EntryRow]:
        """None while the rows are those of an earlier view, or if they are too many."""
        size = sum(span.stop - span.start for span in self.table.selected_spans())
        is_usable = size <= FEW and self._shown.query == self._glossary.query
        return self.table.selected_rows() if is_usable else []

    def _whole(self, row: EntryRow) -> Compiled:
        assert self._glossary.compiler
        return self._glossary.compiler.unlisted(row) if isinstance(row, Term) else row

    def _announce(self) -> None:
        selected, spans = self._selected(), self.table.selected_spans()
        self._wanted = list(map(edit_of, selected))
        for button in (self.accept, self.reject, self.merge):
            button.setEnabled(bool(selected))
        self.split.setEnabled(len(selected) == 1)
        is_refused = spans and not selected and self._shown.query == self._glossary.query
        total = f"{len(self._shown.rows):,} shown"
        self.total.setText(f"Select at most {FEW:,}" if is_refused else total)
        self.chosen.emit(self._whole(self._shown.rows[spans[0].start]) if spans else None)

    def _resize(self, size: int) -> None:
        self._glossary.change("the glossary's size", replace(self._glossary.edits, size=size))

    def _decide(self, decision: Decision) -> None:
        """Then select the next entry, so that a key can be pressed for each."""
        if selected := self._selected():
            edits = self._glossary.edits.changed(map(edit_of, selected), decision=decision)
            self._glossary.change(f"{VERBS[decision]} {_named(selected)}", edits)
            following = self.table.selected_spans()[-1].stop
            self.table.select_rows(np.array([min(following, len(self._shown.rows) - 1)]))
            self.table.setFocus()

    def _merge(self) -> None:
        """The selected entries, or the one with a term that the user names."""
        glossary, selected = self._glossary, self._selected()
        compiler, compiled = glossary.compiler, glossary.compiled.value or []

        def merge(*others: EntryRow) -> None:
            edits = glossary.edits.merged(list(map(edit_of, [*selected, *others])))
            glossary.change(f"merge into {_named(selected[:1])}", edits, self._whole(selected[0]))

        def merge_typed() -> None:
            assert compiler
            merge(find_named(compiler, compiled, other.text()))

        if len(selected) > 1:
            merge()
        elif selected:
            other = Entry("The term to merge into it", "Any term of the text")
            other.setCompleter(QCompleter(sorted({own.entry.headword for own in compiled}), other))
            asking = Label(f"Which term is another name of {_named(selected)}?", wrap=True)
            dialogs.show(FormDialog(self, "Merge", [asking, other], merge_typed))

    def _split(self) -> None:
        if len(selected := self._selected()) != 1:
            return
        own, glossary = self._whole(selected[0]), self._glossary
        names = filter(None, [own.entry.abbreviation, *own.entry.other_names, *own.entry.variants])
        boxes = {name: QCheckBox(name.replace("&", "&&")) for name in names}
        hint = "Tick those that mean something else. With none ticked, " if boxes else ""
        asking = Label(f"{hint}{_named([own])} gets a further entry, for another sense.", wrap=True)

        def split() -> None:
            ticked = [name for name, box in boxes.items() if box.isChecked()]
            glossary.change(f"split {_named([own])}", with_split(glossary.edits, own, ticked), own)

        dialogs.show(FormDialog(self, "Split", [asking, *boxes.values()], split))


def _named(rows: Sequence[EntryRow]) -> str:
    return quoted(_name(rows[0])) if len(rows) == 1 else counted(len(rows), "term")
