"""The pairs behind a score: rating against cosine, the worst pairs and the missed ones."""

from collections.abc import Callable

from PySide6.QtWidgets import QTabWidget, QWidget

from rarevec import Pair
from rarevec.evaluation.report import SetCosines
from rarevec.evaluation.scores import ScoredPair, worst_first
from rarevec_gui.panels.benchmarks.tables import NameBox
from rarevec_gui.plots.ratings import RatingPlot
from rarevec_gui.widgets.basics import Label, column, row, side_by_side
from rarevec_gui.widgets.table import Table
from rarevec_gui.widgets.table_model import Column, TableModel

_HINT = "Click a dot, or double-click a row, to see the evidence for its words."
_ERROR_HELP = "How many places higher (+) or lower (−) the cosine ranks the pair than people do"


def _words(scored: ScoredPair) -> str:
    return f"{scored.pair.first} – {scored.pair.second}"


_COLUMNS: list[Column[ScoredPair]] = [
    Column("Pair", _words, stretch=True, tooltip=_words),
    Column("Rating", lambda scored: scored.pair.rating, ".2f"),
    Column("Cosine", lambda scored: scored.cosine, "z.2f"),
    Column("Off by", lambda scored: scored.rank_error, "+,.0f", _ERROR_HELP),
]


class PairsView(QWidget):
    def __init__(self, open_pair: Callable[[Pair], object]) -> None:
        super().__init__()
        self._sets: tuple[SetCosines, ...] = ()
        self.set, self.method = NameBox("Set"), NameBox("Method")
        self.plot = RatingPlot()
        self.worst = Table("Worst pairs", TableModel(_COLUMNS), sortable=True)
        self.missed = Table("Missed pairs", TableModel(_COLUMNS[:2]), sortable=True)
        self.lists = QTabWidget()
        self.lists.addTab(self.worst, "Worst first")
        self.lists.addTab(self.missed, "Missed")
        self.worst.activated.connect(lambda at: open_pair(self.worst.items.rows[at.row()].pair))
        self.missed.activated.connect(lambda at: open_pair(self.missed.items.rows[at.row()].pair))
        body = side_by_side(self.plot, self.lists, 46)
        header = row(Label("Set"), self.set, Label("Method"), self.method, None)
        self.setLayout(column(header, body, Label(_HINT, "muted"), grow=body))
        self.set.currentIndexChanged.connect(self._draw)
        self.method.currentIndexChanged.connect(self._draw)
        self.plot.clicked.connect(lambda scored: open_pair(scored.pair))
        self.worst.selectionModel().selectionChanged.connect(
            lambda: self.plot.ring(self.worst.selected_rows())
        )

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
