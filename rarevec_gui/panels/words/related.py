"""The words that the titles relate to a word, and how each came by its score."""

from PySide6.QtWidgets import QHeaderView, QWidget

from rarevec import Inference, RelatedWord
from rarevec.errors import counted
from rarevec_gui.state.corrections import Corrections
from rarevec_gui.widgets.basics import Label, column
from rarevec_gui.widgets.table import BarDelegate, Table
from rarevec_gui.widgets.table_model import Column, TableModel

_SCORE_HELP = (
    "How relevant the word is: many titles raise it, and many meanings lower it. Coarse and Fine "
    "use the words that score highest."
)
_COLUMNS: list[Column[RelatedWord]] = [
    Column("Word", lambda related: related.word, stretch=True, tooltip=lambda each: each.word),
    Column("Titles", lambda related: related.titles, ",", "How many titles have the word"),
    Column("÷ Senses", lambda related: related.senses, ",", "How many meanings the word has"),
    Column("= Score", lambda related: related.score, ".2f", _SCORE_HELP),
]
_SCORE = 4
"""Its place in the table, whose first column has the tick boxes."""


class RelatedSection(QWidget):
    def __init__(self, corrections: Corrections) -> None:
        super().__init__()
        self._word = ""
        self._unused: set[str] = set()
        self.heading = Label(role="section")
        use: Column[RelatedWord] = Column(
            "",
            lambda related: related.word not in corrections.edits.excluded_words,
            help="Untick a word to leave it out",
            on_tick=lambda related, used: corrections.use_word(related.word, used),
        )
        model = TableModel([use, *_COLUMNS], lambda related: related.word in self._unused)
        self.table = Table("Related words", model)
        self._bars = BarDelegate(self.table)
        self.table.setItemDelegateForColumn(_SCORE, self._bars)
        self.table.horizontalHeader().setSectionResizeMode(_SCORE, QHeaderView.ResizeMode.Fixed)
        self.table.setColumnWidth(_SCORE, self.fontMetrics().horizontalAdvance("0" * 11))
        self.setLayout(column(self.heading, self.table))

    def show_inference(self, inference: Inference, *, fitted: bool) -> None:
        words = {candidate.word for candidate in inference.related}
        self._bars.maximum = max((candidate.score for candidate in inference.related), default=1.0)
        if fitted:
            self._unused = set()
            self.heading.setText(f"{counted(len(words), 'related word')} in the titles")
        else:
            self._unused = words.difference(
                inference.fine_tuning.words if inference.fine_tuning else ()
            )
            used = len(words) - len(self._unused)
            self.heading.setText(f"Related words: {used} of {len(words):,} used")
        place, scrolled = self.table.currentIndex().row(), self.table.verticalScrollBar().value()
        self.table.items.set_rows(inference.related)
        if inference.word == self._word:  # The user is going down the list, unticking words.
            self.table.setCurrentIndex(self.table.items.index(min(place, len(words) - 1), 0))
            self.table.verticalScrollBar().setValue(scrolled)
        else:
            self.table.scrollToTop()
        self._word = inference.word
