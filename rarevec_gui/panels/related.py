"""The words that the titles relate to a word, and how each came by its score."""

from PySide6.QtWidgets import QWidget

from rarevec import Inference, RelatedWord
from rarevec_gui.widgets.basics import Label, column
from rarevec_gui.widgets.table import BarDelegate, Table
from rarevec_gui.widgets.table_model import Column, TableModel

_COLUMNS: list[Column[RelatedWord]] = [
    Column("Word", lambda related: related.word, stretch=True, tooltip=lambda each: each.word),
    Column("Titles", lambda related: related.titles, ",", "How many titles have the word"),
    Column("÷ Senses", lambda related: related.senses, ",", "How many meanings the word has"),
    Column("= Score", lambda related: related.score, ".2f", stretch=True),
]


class RelatedSection(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._used: tuple[str, ...] = ()
        self._heading = Label(role="section")
        model = TableModel(_COLUMNS, lambda related: related.word not in self._used)
        self.table = Table("Related words", model)
        self._bars = BarDelegate(self.table)
        self.table.setItemDelegateForColumn(len(_COLUMNS) - 1, self._bars)
        self.setLayout(column(self._heading, self.table))

    def show_inference(self, inference: Inference) -> None:
        related = inference.related
        self._used = inference.fine_tuning.words if inference.fine_tuning else ()
        self._bars.maximum = max((candidate.score for candidate in related), default=1.0)
        self._heading.setText(f"Related words: {len(self._used)} of {len(related):,} used")
        self.table.items.set_rows(related)
