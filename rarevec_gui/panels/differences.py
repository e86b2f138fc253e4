"""The result of a comparison: the table, the figure, and each side's use of the selected word."""

from textwrap import shorten

from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QFont, QGuiApplication, QTextBlockFormat, QTextCharFormat, QTextCursor
from PySide6.QtWidgets import QLineEdit, QTextBrowser, QWidget

from rarevec.comparison.result import CorpusComparison, WordDifference, WordUse
from rarevec.corpus.document import cite
from rarevec.errors import counted
from rarevec.text.words import fold
from rarevec_gui.plots.comparison import DifferencePlot
from rarevec_gui.widgets.columns import Column
from rarevec_gui.widgets.displays import ElidedLabel, described
from rarevec_gui.widgets.layouts import column, row, side_by_side, stacked
from rarevec_gui.widgets.table import Table, TableModel

_LONGEST_TITLE = 50
_SCORE_HELP = (
    "How far the meaning differs: near 0 for the same, and near 1 for unrelated meanings with "
    "many uses. Frequency, and what sets all of a side's text apart, do not count."
)
_P_HELP = (
    "The p-value, adjusted for the false discovery rate. A grey word is not significant: "
    "chance, or a few documents, could explain its difference."
)
_RATIO_HELP = "How many times as frequent it is in A as in B, for the same amount of text"
_COLUMNS: list[Column[WordDifference]] = [
    Column("Word", lambda word: word.term, stretch=True, tooltip=lambda word: word.term),
    Column("Score", lambda word: word.score, ".2f", _SCORE_HELP),
    Column("Adjusted p", lambda word: word.p_adjusted, ".2g", _P_HELP),
    Column("Uses in A", lambda word: word.sides[0].uses, ","),
    Column("Uses in B", lambda word: word.sides[1].uses, ","),
    Column("Ratio", lambda word: word.frequency_ratio, ".2f", _RATIO_HELP),
]


class SideView(QWidget):
    """Written with a text cursor, so that it can be selected and copied but is never parsed."""

    def __init__(self, letter: str) -> None:
        super().__init__()
        self._letter = letter
        self._use: WordUse | None = None
        self.heading = ElidedLabel("section")
        self.text = described(QTextBrowser(), f"Neighbours and examples in {letter}")
        self.text.document().setDocumentMargin(8)
        self.setLayout(column(self.heading, self.text, gap=4))

    def show_use(self, name: str, term: str = "", use: WordUse | None = None) -> None:
        heading = f"{self._letter}  ·  {name}"
        if use:
            rate = f"{use.per_million:,.{0 if use.per_million >= 10 else 1}f} per million"
            heading += f"  ·  {term}  ·  {counted(use.uses, 'use')}, {rate}"
        self.heading.setText(heading)
        self._use = use
        self._write()

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.PaletteChange and self._use:
            self._write()
        super().changeEvent(event)

    def _write(self) -> None:
        self.text.clear()
        if not self._use:
            return
        palette, cursor = QGuiApplication.palette(), QTextCursor(self.text.document())
        plain, muted, marked = QTextCharFormat(), QTextCharFormat(), QTextCharFormat()
        muted.setForeground(palette.placeholderText())
        marked.setForeground(palette.accent())
        marked.setFontWeight(QFont.Weight.Bold)
        paragraph = QTextBlockFormat()
        paragraph.setTopMargin(8)
        cursor.insertText("Neighbours: ", muted)
        cursor.insertText(", ".join(self._use.neighbours) or "none", plain)
        for example in self._use.examples:
            cursor.insertBlock(paragraph)
            cursor.insertText(example.before, plain)
            cursor.insertText(example.word, marked)
            cursor.insertText(example.after, plain)
            title = shorten(example.title or example.file, _LONGEST_TITLE, placeholder="…")
            cursor.insertText(f"  ·  {cite(title, example.place)}", muted)
        self.text.moveCursor(QTextCursor.MoveOperation.Start)


class DifferencesView(QWidget):
    def __init__(self, find_word: QLineEdit, save: QWidget) -> None:
        super().__init__()
        self._find_word = find_word
        self._comparison = CorpusComparison(("", ""), ())
        self.summary = ElidedLabel("muted")
        items = TableModel(_COLUMNS, lambda word: not word.is_significant)
        self.table = Table("Compared words", items, sortable=True, single=True)
        self.table.follow(find_word)
        self.plot = DifferencePlot()
        self.sides = SideView("A"), SideView("B")
        listing = column(row(find_word, save, grow=find_word), self.table)
        body = stacked(side_by_side(listing, self.plot, 46), row(*self.sides, gap=16), 62)
        self.setLayout(column(self.summary, body, grow=body))
        find_word.textChanged.connect(self._narrow)
        self.table.selection_changed.connect(self._show_selected)
        items.modelReset.connect(self._select_first, Qt.ConnectionType.QueuedConnection)
        self.plot.clicked.connect(self._select)

    def show_comparison(self, comparison: CorpusComparison) -> None:
        if comparison is not self._comparison:
            self._comparison = comparison
            self.summary.setText(comparison.summary)
            self.plot.show_comparison(comparison)
            self._find_word.clear()
            self._narrow()

    def _narrow(self) -> None:
        """The word itself comes before those that only hold it."""
        wanted = fold(self._find_word.text().strip())
        found = (word for word in self._comparison.words if wanted in word.term)
        self.table.items.set_rows(sorted(found, key=lambda word: word.term != wanted))

    def _select_first(self) -> None:
        if not self.table.selected_rows():
            self.table.selectRow(0)
        self._show_selected()

    def _select(self, word: WordDifference) -> None:
        if word not in self.table.items.rows:
            self._find_word.clear()
        self.table.selectRow(self.table.items.rows.index(word))

    def _show_selected(self) -> None:
        selected = self.table.selected_rows()
        self.plot.ring(selected)
        for at, (view, name) in enumerate(zip(self.sides, self._comparison.names, strict=True)):
            if selected:
                view.show_use(name, selected[0].term, selected[0].sides[at])
            else:
                view.show_use(name)
