"""The Neighbours tab: the nearest words, by which a user judges a vector."""

from PySide6.QtWidgets import QWidget

from rarevec_gui.state.inspection import Inspection
from rarevec_gui.widgets.basics import column
from rarevec_gui.widgets.placeholder import OrPlaceholder
from rarevec_gui.widgets.table import BarDelegate, Table
from rarevec_gui.widgets.table_model import Column, TableModel

_COLUMNS: list[Column[tuple[str, float]]] = [
    Column("Nearest words", lambda pair: pair[0], stretch=True),
    Column("Cosine", lambda pair: pair[1], ".3f", "1 is alike, 0 is unrelated", stretch=True),
]


class NeighboursView(QWidget):
    def __init__(self, inspection: Inspection) -> None:
        super().__init__()
        self._inspection = inspection
        self.table = Table("Nearest words", TableModel(_COLUMNS))
        self.table.setItemDelegateForColumn(1, BarDelegate(self.table))
        self._body = OrPlaceholder(self.table)
        self.setLayout(column(self._body))
        inspection.neighbours_changed.connect(self._refresh)

    def _refresh(self) -> None:
        inference = self._inspection.inference
        self.table.items.set_rows(self._inspection.neighbours)
        if inference and inference.vector is not None:
            self._body.show_content()
        else:
            self._body.show_advice(
                "Without a vector it has no neighbours", "Add a source that uses the word."
            )
