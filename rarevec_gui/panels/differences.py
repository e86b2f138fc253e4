"""The result of a comparison: its table, its figure, and the evidence for the selected row."""

from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Generic, NamedTuple

from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QBoxLayout, QLineEdit, QWidget

from rarevec import (
    CorpusComparison,
    Estimated,
    GroupUse,
    Quotation,
    SettingError,
    WordDifference,
    WordTrend,
    WordTrends,
)
from rarevec.comparison.result import source_of
from rarevec.errors import counted
from rarevec.files.word_lists import split_typed_words
from rarevec.text.words import fold
from rarevec_gui import dialogs
from rarevec_gui.plots.comparison import DIFFERENCE_MEASURES, DifferenceDrawing
from rarevec_gui.plots.drawing import Drawing, DrawingView, PictureSize
from rarevec_gui.plots.pictures import PICTURE_FORMATS
from rarevec_gui.plots.trends import TREND_MEASURES, TrendDrawing, series_of
from rarevec_gui.state.comparison import QtComparison
from rarevec_gui.widgets.columns import Column, Row
from rarevec_gui.widgets.controls import Button, Entry, drop_down
from rarevec_gui.widgets.displays import ElidedLabel, described
from rarevec_gui.widgets.layouts import column, row, side_by_side, stacked
from rarevec_gui.widgets.table import Table, TableModel
from rarevec_gui.widgets.text import (
    ACCENT,
    MUTED,
    PLAIN,
    Piece,
    StyledText,
)
from rarevec_gui.wording import shortened

_FORMATS = "CSV (*.csv);;JSON (*.json)"
_SIZES = ("16 × 10 cm", "8.5 × 7 cm", "24 × 13.5 cm", "1600 × 1000 px")
_LONGEST_SIDE = 10
_SCORE_HELP = (
    "How far the meaning differs: near 0 for the same, and near 1 for unrelated meanings with "
    "many uses. Frequency, and what sets all of a group's text apart, do not count."
)
_P_HELP = (
    "The p-value, adjusted for the false discovery rate. A grey word is significant neither in "
    "meaning nor in frequency: chance, or a few documents, could explain it."
)
_RATIO_HELP = "The binary logarithm of A's rate over B's: +1 is twice as frequent in A"


class UseView(StyledText):
    def show_use(
        self, heading: str, facts: Mapping[str, str], examples: Sequence[Quotation]
    ) -> None:
        head: list[Piece] = [(heading, ACCENT)]
        for name, fact in facts.items():
            head += [(f"\n{name}: ", MUTED), (fact, PLAIN)] if fact else []
        self.show_paragraphs([head, *map(_quoted, examples)])


def _quoted(use: Quotation) -> list[Piece]:
    source = f"  ·  {source_of(use)}"
    return [(use.before, PLAIN), (use.word, ACCENT), (use.after, PLAIN), (source, MUTED)]


class ComparisonView(QWidget, Generic[Row]):
    def __init__(
        self, model: QtComparison, items: TableModel[Row], measures: Sequence[str]
    ) -> None:
        super().__init__()
        self._model = model
        self.summary = ElidedLabel()
        self.table = Table("Compared words", items, sortable=True, single=True)
        self.plot = DrawingView("Figure")
        self.measure = drop_down("What the figure shows", measures)
        self.title = Entry("Title of the figure", "Title")
        self.named = Entry(
            "Words of the figure", "Words to show", "Only these, with commas between them"
        )
        self.picture = described(drop_down("", _SIZES), "Size of the figure", "In cm, mm, in or px")
        self.picture.setEditable(True)
        self.cite = Button("Copy the method", self._copy, "A paragraph to cite, with references")
        self.save = Button("Save the table…", self._choose_table, "As CSV or JSON")
        self.save_figure = Button(
            "Save the figure…", self._choose_picture, "On white, as PNG or SVG"
        )
        self._head = row(self.summary, self.cite, self.save, grow=self.summary)
        self._figure = column(
            self.plot,
            row(self.measure, self.named, self.picture),
            row(self.title, self.save_figure),
            grow=self.plot,
            gap=6,
        )
        self.measure.activated.connect(self._redraw)
        self.title.textChanged.connect(self._redraw)
        self.named.textChanged.connect(self._redraw)
        self.table.selection_changed.connect(self._show_selected)
        items.modelReset.connect(self._select_first, Qt.ConnectionType.QueuedConnection)

    def _lay_out(self, body: QWidget, page: QBoxLayout) -> None:
        self.setLayout(column(self._head, body, grow=body))
        page.addWidget(self)
        for child in self.findChildren(QWidget):
            child.setAcceptDrops(False)  # The window takes drops.

    def _drawing(self, named: set[str]) -> Drawing:
        raise NotImplementedError

    def _show_selected(self) -> None:
        raise NotImplementedError

    def _redraw(self) -> None:
        self.plot.show_drawing(self._drawing(set(map(fold, split_typed_words(self.named.text())))))

    def _select_first(self) -> None:
        if not self.table.selected_rows():
            self.table.selectRow(0)
        self._show_selected()

    def _copy(self) -> None:
        if result := self._model.result:
            QGuiApplication.clipboard().setText(result.method)
            self._model.tell("The paragraph on the method is copied, with its references.")

    def _choose_table(self) -> None:
        dialogs.choose_output(self, "comparison", self._model.save, "Save the table", _FORMATS)

    def _choose_picture(self) -> None:
        def save(size: PictureSize, path: Path) -> None:
            if drawing := self.plot.drawing:
                self._model.exporter.view("the figure", partial(drawing.save, size), path)

        try:
            then = partial(save, PictureSize.parse(self.picture.currentText()))
        except SettingError as error:
            dialogs.inform(self, str(error))
        else:
            dialogs.choose_output(self, "figure", then, "Save the figure", PICTURE_FORMATS)


class TrendRow(NamedTuple):
    word: WordTrend
    use: GroupUse


_TREND_COLUMNS: list[Column[TrendRow]] = [
    Column("Word", lambda row: row.word.term),
    Column("Group", lambda row: row.use.name),
    Column("Uses", lambda row: row.use.uses, ","),
    Column("Per million", lambda row: row.use.per_million.value, ",.1f"),
    Column("Change", lambda row: row.use.change, ".2f", f"From the group before. {_SCORE_HELP}"),
    Column(
        "Neighbours",
        lambda row: "● " * row.use.is_changed + ", ".join(row.use.neighbours) or None,
        help="A dot marks a group at which the word's use changes beyond chance",
        stretch=True,
        is_list=True,
        tooltip=lambda row: ", ".join(row.use.neighbours) or row.use.reason,
    ),
]


class TrendsView(ComparisonView[TrendRow]):
    def __init__(self, model: QtComparison, page: QBoxLayout) -> None:
        items = TableModel(_TREND_COLUMNS, lambda row: not row.use.uses)
        super().__init__(model, items, list(TREND_MEASURES))
        self._trends = WordTrends(column="", names=(), positions=(), near=(), words=(), method="")
        self.use = UseView("Neighbours, senses and examples")
        self._lay_out(side_by_side(stacked(self.table, self.use, 58), self._figure, 57), page)
        self.plot.clicked.connect(
            lambda use: self.table.selectRow([row.use for row in items.rows].index(use))
        )

    def show_result(self, trends: WordTrends) -> None:
        if trends is not self._trends:
            self._trends = trends
            self.table.items.set_rows(TrendRow(w, use) for w in trends.words for use in w.groups)
            self.named.clear()
            if not series_of(trends.words, self.measure.currentText()):
                self.measure.setCurrentIndex(0)
            self._redraw()

    def _drawing(self, named: set[str]) -> Drawing:
        words = [word for word in self._trends.words if fold(word.term) in named]
        series = series_of(words or self._trends.words, measure := self.measure.currentText())
        return TrendDrawing(
            title=self.title.text(), trends=self._trends, measure=measure, series=series
        )

    def _show_selected(self) -> None:
        for word, use in self.table.selected_rows():
            self.summary.setText(f"{word.term}: {word.verdict}" if word.uses else word.verdict)
            self.plot.ring([use])
            shares = zip(word.senses, use.senses, strict=False)
            forms = ", ".join(f"{form} {uses:,}" for form, uses in word.forms.items())
            facts = {
                "Per million": _bounded(use.per_million, ",.1f"),
                "Neighbours": ", ".join(use.neighbours),
                **{f"Near “{near}”": _bounded(own, ".2f") for near, own in use.nearness.items()},
                **{f"Sense {s.number} ({s.name})": _bounded(share, ".0%") for s, share in shares},
                "Forms in all groups": forms * (list(word.forms) != [word.term]),
                "Note": use.reason,
            }
            size = f"{counted(use.uses, 'use')} in the group's {counted(use.documents, 'document')}"
            self.use.show_use(f"{word.term}  ·  {use.name}  ·  {size}", facts, use.examples)


def _difference_columns(names: Sequence[str]) -> list[Column[WordDifference]]:
    def uses(side: int) -> Column[WordDifference]:
        title = f"Uses in {'AB'[side]}\n{shortened(names[side].rpartition(': ')[2], _LONGEST_SIDE)}"
        return Column(title, lambda word: word.sides[side].uses, ",", names[side])

    return [
        Column("Word", lambda word: word.term, stretch=True),
        Column("Meaning\nscore", lambda w: None if w.reason else w.score, ".2f", _SCORE_HELP),
        Column("Meaning\np-value", lambda w: None if w.reason else w.p_adjusted, ".2g", _P_HELP),
        *map(uses, range(2)),
        Column("Frequency\nlog ratio", lambda word: word.log_ratio.value, "+z.1f", _RATIO_HELP),
        Column("Frequency\np-value", lambda word: word.frequency_p_adjusted, ".2g", _P_HELP),
    ]


class DifferencesView(ComparisonView[WordDifference]):
    def __init__(self, model: QtComparison, page: QBoxLayout, find_word: QLineEdit) -> None:
        items = TableModel(
            _difference_columns("AB"),
            lambda w: not (w.is_significant or w.is_frequency_significant),
        )
        super().__init__(model, items, list(DIFFERENCE_MEASURES))
        self._find_word, self._comparison = find_word, CorpusComparison(("", ""), ())
        self.sides = [UseView(f"Neighbours and examples in {letter}") for letter in "AB"]
        listing = stacked(column(find_word, self.table), row(*self.sides), 56)
        self._lay_out(side_by_side(listing, self._figure, 62), page)
        self.table.follow(find_word)
        find_word.textChanged.connect(self._narrow)
        self.plot.clicked.connect(self._select)

    def show_result(self, comparison: CorpusComparison) -> None:
        if comparison is not self._comparison:
            self._comparison = comparison
            self.summary.setText(comparison.summary)
            self.table.set_columns(_difference_columns(comparison.names))
            self._find_word.clear()
            self._narrow()
            self._redraw()

    def _drawing(self, named: set[str]) -> Drawing:
        return DifferenceDrawing(
            title=self.title.text(),
            comparison=self._comparison,
            measure=self.measure.currentText(),
            named=frozenset(named),
        )

    def _narrow(self) -> None:
        """First come the word itself and those asked for, and then the significant ones."""
        wanted = fold(self._find_word.text().strip())
        first = {wanted, *map(fold, self._model.chosen.words)}
        found = (word for word in self._comparison.words if wanted in word.term)
        self.table.items.set_rows(
            sorted(found, key=lambda word: (word.term not in first, not word.is_significant))
        )

    def _select(self, word: WordDifference) -> None:
        if word not in self.table.items.rows:
            self._find_word.clear()
        self.table.selectRow(self.table.items.rows.index(word))

    def _show_selected(self) -> None:
        word = next(iter(self.table.selected_rows()), None)
        self.plot.ring([word])
        for at, (view, name) in enumerate(zip(self.sides, self._comparison.names, strict=True)):
            if not word:
                advice = "Add the word above, and compare again. Only frequent ones are listed."
                view.show_use(f"{'AB'[at]}  ·  {name}", {"Not found": advice * (not at)}, ())
                continue
            use = word.sides[at]
            facts = {
                word.term: f"{counted(use.uses, 'use')}, {use.per_million:,.1f} per million",
                "Log ratio": _bounded(word.log_ratio, "+z.1f") * (not at),
                "Neighbours": ", ".join(use.neighbours),
                "Note": word.reason * (use.uses <= word.sides[1 - at].uses),
            }
            view.show_use(f"{'AB'[at]}  ·  {name}", facts, use.examples)


def _bounded(figure: Estimated, style: str) -> str:
    return f"{figure.value:{style}} (95% interval {figure.low:{style}} to {figure.high:{style}})"
