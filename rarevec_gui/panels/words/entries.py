"""The list of terms as a glossary: deciding on entries, merging and splitting them."""

from collections.abc import Sequence
from dataclasses import replace

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtWidgets import QCheckBox, QWidget

from rarevec import Decision, SettingError, Term, TermKind
from rarevec.errors import counted
from rarevec.project.glossary import with_split
from rarevec.project.views import TermView
from rarevec.terms.glossary.compiling import Compiled
from rarevec_gui import dialogs
from rarevec_gui.panels.review import add_key, decision_buttons, decision_column
from rarevec_gui.state.corrections import VERBS, quoted
from rarevec_gui.state.glossary import EntryQuery, EntryRow, QtGlossary
from rarevec_gui.widgets.columns import Column
from rarevec_gui.widgets.controls import Button, Entry, FormDialog, count_box
from rarevec_gui.widgets.displays import Label
from rarevec_gui.widgets.layouts import column, row
from rarevec_gui.widgets.table import Table, TableModel
from rarevec_gui.wording import USES

_MOST_AT_ONCE = 5000
"""Rows that one decision may cover."""


def _name(row: EntryRow) -> str:
    if isinstance(row, Term):
        return row.headword
    return row.entry.headword + (f" ({row.entry.sense})" if row.entry.sense else "")


def _state(row: EntryRow) -> str:
    if isinstance(row, Term):
        return "not listed"
    defined = "defined" if row.entry.definition else "undefined"
    return f"{row.entry.novelty}, {defined}" if row.entry.novelty else defined


def _key(row: EntryRow) -> object:
    return (row.text, (), 0) if isinstance(row, Term) else row.concept.edit.key


def _is_left_out(row: EntryRow) -> bool:
    return isinstance(row, Term) or row.entry.decision == Decision.REJECTED


_COLUMNS: list[Column[EntryRow]] = [
    decision_column(
        lambda row: Decision.UNDECIDED if isinstance(row, Term) else row.entry.decision
    ),
    Column("Term", _name, stretch=True, tooltip=_name),
    Column(USES[0], lambda row: (row if isinstance(row, Term) else row.entry).uses, ",", USES[1]),
    Column("Entry", _state, help="Accept a term that is not listed to give it an entry"),
]


class _EntryModel(TableModel[EntryRow]):
    def sort(self, column: int, order: Qt.SortOrder = Qt.SortOrder.AscendingOrder) -> None:
        """A job does that."""


class EntryList(QWidget):
    chosen = Signal(object)
    """Carries the selected entry as it now is, or `None`."""

    def __init__(self, glossary: QtGlossary) -> None:
        super().__init__()
        self._glossary = glossary
        self._wanted: list[object] = []
        """The keys of the rows to select when the next rows arrive, in order of preference."""
        self.table = table = Table("Terms", _EntryModel(_COLUMNS, _is_left_out), sortable=True)
        self.accept, self.reject = decision_buttons(table, self._decide)
        add_key(table, "Merge…", self._merge, "M")
        add_key(table, "Split…", self._split, "S")
        self.merge = Button("Merge…", self._merge, "Make several entries one. Key: M")
        self.split = Button("Split…", self._split, "Make a name or a sense its own entry. Key: S")
        self._buttons = self.accept, self.reject, self.merge, self.split
        self.size_box = count_box("How many terms get an entry", self._resize)
        self.size_box.setSingleStep(50)
        self.size_box.setMaximumWidth(90)
        sizing = row(
            Label("Entries for the best", "muted"), self.size_box, Label("terms", "muted"), None
        )
        self.setLayout(column(table, row(*self._buttons, None), sizing))
        table.horizontalHeader().sortIndicatorChanged.connect(
            lambda: self.narrow(*glossary.query[:2])
        )
        table.selection_changed.connect(self._announce)
        glossary.rows.changed.connect(self._show_rows)

    def narrow(self, view: TermView, text: str) -> None:
        header = self.table.horizontalHeader()
        section = header.sortIndicatorSection()
        key = _COLUMNS[section].sort_key if section >= 0 else None
        is_reversed = header.sortIndicatorOrder() == Qt.SortOrder.DescendingOrder
        self._glossary.ask(EntryQuery(view, text, key, is_reversed))

    def _show_rows(self) -> None:
        glossary, table = self._glossary, self.table
        rows, top = glossary.rows.value or [], table.verticalScrollBar().value()
        shown = [*map(table.items.rows.__getitem__, (s.start for s in table.selected_spans()[:1]))]
        wanted, self._wanted = [*self._wanted, *map(_key, shown)], []
        places = {_key(row): at for at, row in enumerate(rows[:_MOST_AT_ONCE])}
        by_name = {
            _name(row).partition(" (")[0]: at
            for at, row in [*enumerate(rows[:_MOST_AT_ONCE])][::-1]
        }
        found = [*map(places.get, wanted), *(by_name.get(_name(row)) for row in shown)]
        with QSignalBlocker(table.selectionModel()):
            table.items.show(rows)
        table.verticalScrollBar().setValue(top)
        table.selectRow(next((at for at in found if at is not None), 0))
        listed = sum(own.entry.kind != TermKind.NAME for own in glossary.compiled.value or ())
        with QSignalBlocker(self.size_box):
            self.size_box.setValue(listed if glossary.edits.size is None else glossary.edits.size)
        self._announce()

    def _selected(self) -> list[Compiled]:
        spans = self.table.selected_spans()
        is_few = self._glossary.compiler and sum(s.stop - s.start for s in spans) <= _MOST_AT_ONCE
        return list(map(self._glossary.whole, self.table.selected_rows())) if is_few else []

    def _announce(self) -> None:
        selected = self._selected()
        for button in self._buttons:
            button.setEnabled(len(selected) == 1 if button is self.split else bool(selected))
        self.chosen.emit(next(iter(selected), None))

    def _resize(self, size: int) -> None:
        self._glossary.change("the glossary's size", replace(self._glossary.edits, size=size))

    def _decide(self, decision: Decision) -> None:
        """Then select the next entry, so that a key can be pressed for each."""
        if selected := self._selected():
            edits = self._glossary.edits.changed(
                [own.concept.edit for own in selected], decision=decision
            )
            self._glossary.change(f"{VERBS[decision]} {_named(selected)}", edits)
            following = self.table.selected_spans()[-1].stop
            self.table.selectRow(min(following, len(self.table.items.rows) - 1))
            self.table.setFocus()

    def _merge(self) -> None:
        glossary = self._glossary
        if not (selected := self._selected()):
            return
        other = Entry("The term to merge into it", "Any term of the text")

        def merge() -> None:
            assert glossary.compiler
            term, everything = (
                glossary.compiler.index.find(other.text().strip()),
                glossary.compiled.value,
            )
            typed = [
                own
                for own in everything or ()
                if own.entry.headword == other.text().strip() or term in own.concept.terms
            ]
            typed = typed[:1] or ([glossary.whole(term)] if term else [])
            if not typed and len(selected) == 1:
                raise SettingError(f"The text has no term {quoted(other.text())}.")
            edits = glossary.edits.merged([own.concept.edit for own in (*selected, *typed)])
            glossary.change(f"merge into {_named(selected[:1])}", edits)

        if len(selected) > 1:
            merge()
        else:
            asking = Label(f"Which term is another name of {_named(selected)}?", wrap=True)
            dialogs.show(FormDialog(self, "Merge", [asking, other], merge))

    def _split(self) -> None:
        if len(selected := self._selected()) != 1:
            return
        [own], glossary = selected, self._glossary
        names = [*(term.headword for term in own.concept.terms[1:]), *own.entry.variants]
        boxes = {name: QCheckBox(name.replace("&", "&&")) for name in names}
        hint = "Tick those that mean something else. With none ticked, the" if names else "The"
        asking = Label(f"{hint} term gets a further entry, for another sense.", wrap=True)

        def split() -> None:
            ticked = [name for name, box in boxes.items() if box.isChecked()]
            glossary.change(f"split {_named([own])}", with_split(glossary.edits, own, ticked))

        dialogs.show(FormDialog(self, "Split", [asking, *boxes.values()], split))


def _named(entries: Sequence[Compiled]) -> str:
    return quoted(entries[0].entry.headword) if len(entries) == 1 else counted(len(entries), "term")
