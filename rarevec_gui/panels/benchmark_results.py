"""The results of a benchmark: its tables, and the pairs behind a score."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import cast

from PySide6.QtCore import QSignalBlocker, Signal
from PySide6.QtWidgets import QCheckBox, QComboBox, QWidget

from rarevec import Pair
from rarevec.evaluation.report import SetCosines
from rarevec.evaluation.scores import ScoredPair, worst_first
from rarevec.evaluation.tables import SUFFIXES, ResultTable, Row, records
from rarevec_gui import dialogs
from rarevec_gui.plots.charts import RatingPlot
from rarevec_gui.widgets.columns import Cell, Column
from rarevec_gui.widgets.controls import Button
from rarevec_gui.widgets.displays import Label, described
from rarevec_gui.widgets.layouts import column, row, side_by_side, tabbed
from rarevec_gui.widgets.table import Table, TableModel

Export = Callable[[ResultTable, Path], object]

_FORMATS = ";;".join(f"{name} (*{suffix})" for suffix, name in SUFFIXES.items())

_HINT = "Click a dot, or press Enter on a row, to see the evidence for its words."
_ERROR_HELP = "How many places higher (+) or lower (−) the cosine ranks the pair than people do"


class NameBox(QComboBox):
    """Keeps the user's choice while the list around it changes."""

    def __init__(self, name: str, on_change: Callable[[], None]) -> None:
        super().__init__(sizeAdjustPolicy=QComboBox.SizeAdjustPolicy.AdjustToContents)
        self._picked = ""
        self.currentTextChanged.connect(self._remember)
        self.currentIndexChanged.connect(on_change)
        self.setAccessibleName(name)
        self.setMaximumWidth(40 * self.fontMetrics().horizontalAdvance("n"))

    def offer(self, names: Sequence[str], default: int = 0) -> None:
        with QSignalBlocker(self):
            self.clear()
            self.addItems(names)
            self.setCurrentIndex(names.index(self._picked) if self._picked in names else default)

    def _remember(self, name: str) -> None:
        self._picked = name


class TablesView(QWidget):
    """One of several tables of results, with its note and a way to export it."""

    turned = Signal()
    """Another table is shown."""

    def __init__(self, name: str, export: Export) -> None:
        super().__init__()
        self._name, self._export = name, export
        self._tables: tuple[ResultTable, ...] = ()
        self.shown: ResultTable | None = None
        self.chooser = NameBox("Table", self._draw)
        tip = "What the paper reports, on its own data"
        self.published = described(QCheckBox("Published rows"), tip=tip)
        self.export = Button("Export…", self._choose_file, "As CSV, Markdown or LaTeX")
        self.table: Table[Row] = Table(name, TableModel([], lambda row: row.published))
        self.table.horizontalHeader().setResizeContentsPrecision(-1)
        self._title, self._note = Label(role="section"), Label(role="muted", wrap=True)
        header = row(self._title, self.chooser, None, self.published, self.export)
        self.setLayout(column(header, self.table, self._note, grow=self.table))
        self.published.toggled.connect(self._draw)

    def show_tables(self, tables: tuple[ResultTable, ...]) -> None:
        if tables != self._tables:
            self._tables = tables
            self.chooser.offer([table.title for table in tables])
            self.chooser.setVisible(len(tables) > 1)
            self._title.setVisible(len(tables) == 1)
            self._draw()

    def _draw(self) -> None:
        if not self._tables:
            return
        whole = self._tables[self.chooser.currentIndex()]
        self.shown = shown = whole if self.published.isChecked() else whole.without_published()
        self.published.setVisible(whole.has_published)
        self._title.setText(shown.title)
        self._note.setText(shown.caption)
        self.table.items.set_rows([])  # They may not fit the new columns.
        self.table.set_columns(_columns(shown))
        self.table.items.set_rows(shown.rows)
        self.turned.emit()

    def _choose_file(self) -> None:
        if self.shown is not None:
            export = partial(self._export, self.shown)
            dialogs.choose_output(self, self._name.lower(), export, "Export the table", _FORMATS)


def _words(scored: ScoredPair) -> str:
    return f"{scored.pair.first} – {scored.pair.second}"


_BOTH_WORDS: dict[str, Callable[[ScoredPair], str]] = {
    "First word": lambda scored: scored.pair.first,
    "Second word": lambda scored: scored.pair.second,
}
_COLUMNS: list[Column[ScoredPair]] = [
    Column("Pair", _words, stretch=True, saved_as=_BOTH_WORDS),
    Column("Rating", lambda scored: scored.pair.rating, ".2f"),
    Column("Cosine", lambda scored: scored.cosine, "z.2f"),
    Column("Off by", lambda scored: scored.rank_error, "+,.0f", _ERROR_HELP),
]


def _columns(table: ResultTable) -> list[Column[Row]]:
    """A cell shows a figure with its interval. A spreadsheet gets a column for each number."""
    by_row = dict(zip(table.rows, records(table), strict=True))

    def text(at: int, row: Row) -> str:
        return table.texts(row)[at]

    def value(name: str, row: Row) -> Cell:
        return cast(Cell, by_row[row].get(name))

    columns: list[Column[Row]] = [
        Column(title, partial(text, at), "" if at < len(table.label_headings) else ">", saved_as={})
        for at, title in enumerate(table.headings)
    ]
    fields = {name: partial(value, name) for record in by_row.values() for name in record}
    # The last takes the spare width.
    return [*columns, Column("", lambda _: "", stretch=True, saved_as=fields)]


class PairsView(QWidget):
    """Rating against cosine, the worst pairs and the missed ones."""

    def __init__(self, open_pair: Callable[[Pair], object]) -> None:
        super().__init__()
        self._sets: tuple[SetCosines, ...] = ()
        self.set, self.method = NameBox("Set", self._draw), NameBox("Method", self._draw)
        self.plot = RatingPlot()
        self.worst = Table("Worst pairs", _COLUMNS, sortable=True)
        self.missed = Table("Missed pairs", _COLUMNS[:2], sortable=True)
        self.lists = tabbed("Lists of pairs", {"Worst first": self.worst, "Missed": self.missed})
        self.missed.advice = "No pair is missed: every word has a vector."
        self.worst.activated.connect(lambda at: open_pair(self.worst.items.rows[at.row()].pair))
        self.missed.activated.connect(lambda at: open_pair(self.missed.items.rows[at.row()].pair))
        body = side_by_side(self.plot, self.lists, 46)
        header = row(Label("Set"), self.set, Label("Method"), self.method, None)
        self.setLayout(column(header, body, Label(_HINT, "muted"), grow=body))
        self.plot.clicked.connect(lambda scored: open_pair(scored.pair))
        self.worst.selection_changed.connect(lambda: self.plot.ring(self.worst.selected_rows()))

    def show_sets(self, sets: tuple[SetCosines, ...]) -> None:
        if sets != self._sets:
            self._sets = sets
            self.set.offer([each.pair_set.name for each in sets])
            self._draw()

    def _draw(self) -> None:
        if not self._sets:
            return
        chosen = self._sets[self.set.currentIndex()]
        self.method.offer(chosen.methods, default=len(chosen.methods) - 1)
        pairs = worst_first(chosen.pair_set, chosen.cosines[self.method.currentIndex()])
        self.plot.show_pairs(pairs)
        self.worst.items.set_rows(each for each in pairs if each.cosine is not None)
        self.missed.items.set_rows(each for each in pairs if each.cosine is None)
        self.lists.setTabText(1, f"Missed ({self.missed.items.rowCount():,})")
