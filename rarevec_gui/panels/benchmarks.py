"""The Benchmarks page: how well the vectors agree with people's ratings of word pairs."""

from PySide6.QtWidgets import QComboBox, QWidget

from rarevec import Method
from rarevec_gui.commands import Commands
from rarevec_gui.state.benchmarks import Measurement, PairSetEntry
from rarevec_gui.state.workspace import Workspace
from rarevec_gui.widgets.basics import Button, Label, boxed, column, row, side_by_side
from rarevec_gui.widgets.placeholder import OrPlaceholder
from rarevec_gui.widgets.table import Table
from rarevec_gui.widgets.table_model import Column, TableModel
from rarevec_gui.wording import name_of

_METHODS = (None, *Method)
_EXPLANATION = (
    "Spearman is the agreement with people's ratings, from −100 to 100. A pair is missed when one "
    "of its words has no vector: “all” counts it as unrelated, and “covered” leaves it out. "
    "Methods use the settings of the Words page."
)


def _method_name(method: Method | None, refined: bool = False) -> str:
    if method is None:
        return "Base alone"
    return f"{name_of(method)}, refining" if refined else name_of(method)


_RESULT_COLUMNS: list[Column[Measurement]] = [
    Column("Set", lambda m: m.score.name),
    Column("Base", lambda m: m.base, stretch=True, tooltip=lambda m: m.base),
    Column("Method", lambda m: _method_name(m.method, m.refined)),
    Column("Spearman, all", lambda m: m.score.spearman, ".1f"),
    Column("Spearman, covered", lambda m: m.score.spearman_covered, ".1f"),
    Column("Missed %", lambda m: m.score.missed_percent, ".1f"),
]


class BenchmarksPanel(QWidget):
    def __init__(self, workspace: Workspace, commands: Commands) -> None:
        super().__init__()
        self._base = workspace.base
        self._benchmarks = benchmarks = workspace.benchmarks
        set_columns: list[Column[PairSetEntry]] = [
            Column("Run", lambda entry: entry.chosen, on_tick=benchmarks.choose),
            Column("Set", lambda e: e.pair_set.name, stretch=True, tooltip=lambda e: str(e.path)),
            Column("Pairs", lambda entry: len(entry.pair_set.pairs), ","),
        ]
        self.sets = Table("Sets of word pairs", TableModel(set_columns))
        self.results = Table("Scores", TableModel(_RESULT_COLUMNS), sortable=True)
        self.method = QComboBox()
        self.method.setAccessibleName("Method")
        self.method.addItems([_method_name(method) for method in _METHODS])
        self.run = Button(
            "Run", lambda: benchmarks.run(_METHODS[self.method.currentIndex()]), primary=True
        )
        add = Button("Add set…", commands.add_pair_set, "A table of two words and a rating")
        explanation = Label(_EXPLANATION, "muted", wrap=True)
        footer = row(explanation, Button("Clear", benchmarks.clear), grow=explanation)
        self._scores = OrPlaceholder(boxed(column(self.results, footer)))
        header = row(Label("Benchmarks", "title"), None, Label("Method"), self.method, self.run)
        body = side_by_side(boxed(column(self.sets, row(add, None))), self._scores, 25)
        self.setLayout(column(header, body, grow=body))
        benchmarks.changed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        benchmarks, has_base = self._benchmarks, self._base.vectors is not None
        self.sets.items.set_rows(benchmarks.entries.values())
        self.results.items.set_rows(benchmarks.measurements)
        self.run.setEnabled(has_base and bool(benchmarks.chosen) and not benchmarks.lane.current)
        if benchmarks.measurements:
            self._scores.show_content()
        else:
            first = "Tick the sets" if has_base else "Train or drop some vectors, tick the sets"
            self._scores.show_advice(
                "How well do the vectors agree with people?", f"{first} to use, and press Run."
            )
