"""The Neighbours tab: the nearest words, by which a user judges a vector."""

from collections.abc import Callable

from PySide6.QtCore import QModelIndex
from PySide6.QtWidgets import QCheckBox, QWidget

from rarevec.inference.neighbours import NeighbourLimits
from rarevec.project.inspection import NEIGHBOURS, Opinion
from rarevec_gui.plots.plot import WordMap
from rarevec_gui.state.inspection import Neighbours, Similarity
from rarevec_gui.state.workspace import Workspace
from rarevec_gui.widgets.columns import Cell, Column, RowPainter
from rarevec_gui.widgets.controls import CountBox, Entry
from rarevec_gui.widgets.displays import RIGHT, ElidedLabel, Label, described, redraw_on
from rarevec_gui.widgets.layouts import OrPlaceholder, Watched, boxed, column, row, side_by_side
from rarevec_gui.widgets.table import Table
from rarevec_gui.wording import describe_progress

_NARROWEST_COLUMN = 116
_COSINE_HELP = "A cosine of 1 means alike, and one near 0 unrelated."
_INFLECTIONS_HELP = (
    "Also list the word's own forms, the phrases that contain it, and every form of a neighbour"
)
_COUNT_HELP = "In your corpora, and in the text of the base unless only their words are wanted"


class SimilarityBar(QWidget):
    def __init__(self, similarity: Similarity) -> None:
        super().__init__()
        self._similarity = similarity
        self.first = Entry("First word to compare", "A word")
        self.second = Entry("Second word to compare", "Any other word")
        self.answer = ElidedLabel("section")
        for entry in (self.first, self.second):
            entry.setMaximumWidth(200)
            entry.textChanged.connect(self._compare)
        label = described(Label("Similarity of"), tip=f"By the vectors in use. {_COSINE_HELP}")
        parts = (label, self.first, Label("and"), self.second, self.answer)
        self.setLayout(row(*parts, grow={self.first: 3, self.second: 3, self.answer: 2}))
        similarity.changed.connect(self._refresh)

    def _compare(self) -> None:
        self._similarity.compare(self.first.text(), self.second.text())

    def _refresh(self) -> None:
        cosine, lacking = self._similarity.value or (None, "")
        if cosine is None:
            self.answer.show_as("muted", f"“{lacking}” has no vector yet." if lacking else "")
        else:
            self.answer.show_as("section", f"{cosine:.3f}")


class LimitsBar(QWidget):
    """Which words may be neighbours: here, in the list and in reports."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._nearby = workspace.nearby
        self.own_only = QCheckBox("Only my corpus's words")
        self.own_only.clicked.connect(self._choose)
        self.with_inflections = described(QCheckBox("Inflections"), tip=_INFLECTIONS_HELP)
        self.with_inflections.clicked.connect(self._choose)
        self.min_count = CountBox("Fewest uses of a neighbour", self._choose, _COUNT_HELP)
        self.min_count.setMaximumWidth(80)
        uses = row(Label("Used at least"), self.min_count, Label("times"), None)
        self.setLayout(column(row(self.own_only, self.with_inflections, None), uses, gap=4))
        redraw_on(self._refresh, workspace.project.changed, workspace.missing.usage_changed)

    def _choose(self, _: int) -> None:
        own_only, with_inflections = self.own_only.isChecked(), self.with_inflections.isChecked()
        self._nearby.set_limits(NeighbourLimits(own_only, self.min_count.value(), with_inflections))

    def _refresh(self) -> None:
        limits = self._nearby.limits
        self.own_only.setChecked(limits.own_only)
        self.own_only.setEnabled(limits.own_only or bool(self._nearby.usage.corpora))
        self.with_inflections.setChecked(limits.with_inflections)
        self.min_count.show_count(limits.min_count)


class NeighboursView(Watched):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._inspection = inspection = workspace.inspection
        self._neighbours = neighbours = Neighbours(workspace.words, inspection)
        self._word = ""
        self.table: Table[int] = Table("Nearest words under each method", [], single=True)
        self.table.setSelectionBehavior(Table.SelectionBehavior.SelectItems)
        self.table.selectionModel().currentChanged.connect(self._choose)
        self.table.horizontalHeader().setSectionsClickable(True)
        self.table.horizontalHeader().setToolTip("Click a column to map it")
        self.table.setHorizontalScrollMode(Table.ScrollMode.ScrollPerPixel)
        self.table.horizontalHeader().sectionClicked.connect(self._show_map)
        self.with_new_words = QCheckBox("Include my new words")
        self.with_new_words.toggled.connect(neighbours.include_new_words)
        self._has_chosen = False
        self.with_new_words.clicked.connect(lambda: setattr(self, "_has_chosen", True))
        self.progress = ElidedLabel("muted")
        self.limits = LimitsBar(workspace)
        self.map = WordMap()
        self.map_title = Label(role="section")
        self.map_note = ElidedLabel("muted")
        self._map = OrPlaceholder(self.map)
        self.similarity = SimilarityBar(Similarity(workspace.words))
        heading = Label("Nearest words by each method", "section")
        above = row(heading, self.progress, self.with_new_words, grow=self.progress)
        below = row(self.map_title, self.map_note, grow=self.map_note)
        lists = column(above, self.limits, self.table, gap=4)
        self.beside = boxed(column(below, self._map, grow=self._map))
        body = side_by_side(lists, self.beside, 66)
        self.setLayout(column(body, self.similarity, grow=body))
        neighbours.changed.connect(self._refresh)
        self.watched.connect(self._watch)
        redraw_on(self._show_progress, neighbours.lane.changed, neighbours.lane.progressed)

    def _watch(self, is_watched: bool) -> None:
        if is_watched and self._inspection.is_adapted and not self._has_chosen:
            self.with_new_words.setChecked(True)
        self._neighbours.watch(is_watched)

    def _refresh(self) -> None:
        opinions, inference = self._neighbours.opinions, self._inspection.inference
        self.table.set_columns(list(map(_column, opinions)))
        found = (len(opinion.found.nearest) for opinion in opinions if opinion.found)
        self.table.items.set_rows(range(min(NEIGHBOURS, max(found, default=0))))
        widths = map(self.table.sizeHintForColumn, range(len(opinions)))
        self.table.horizontalHeader().setMinimumSectionSize(max([_NARROWEST_COLUMN, *widths]))
        if inference and inference.word != self._word:
            self._word = inference.word
            self.similarity.first.setText(inference.word)
            self.similarity.first.setCursorPosition(0)
        if len(opinions) <= 1:
            self._show_map(0)

    def _choose(self, index: QModelIndex) -> None:
        if index.isValid():
            self._show_map(index.column())
            opinion = self._neighbours.opinions[index.column()]
            if not opinion.is_english and (pair := _nearest(opinion, index.row())):
                self.similarity.second.setText(pair[0])

    def _show_map(self, place: int) -> None:
        if not self._neighbours.opinions:
            self.map.show_neighbourhood(None)
            return
        opinion = self._neighbours.opinions[place]
        self.map_title.setText(f"Map: {opinion.title}")
        if opinion.found:
            self.map.show_neighbourhood(opinion.found)
            self.map_note.setText(f"It keeps {opinion.found.kept:.0%} of the differences.")
            self._map.show_content()
        else:
            self.map_note.clear()
            self._map.show_advice("This method gives no vector", opinion.note)

    def _show_progress(self) -> None:
        job = self._neighbours.lane.current
        self.progress.setText(describe_progress(job.progress) if job else "")


def _nearest(opinion: Opinion, rank: int) -> tuple[str, float] | None:
    nearest = opinion.found.nearest if opinion.found else []
    return nearest[rank] if rank < len(nearest) else None


def _column(opinion: Opinion) -> Column[int]:
    def word(rank: int) -> str | None:
        return pair[0] if (pair := _nearest(opinion, rank)) else None

    def cosine(rank: int) -> float | None:
        return pair[1] if (pair := _nearest(opinion, rank)) else None

    def tooltip(rank: int) -> str:
        pair = _nearest(opinion, rank)
        return f"{pair[0]}: {pair[1]:.3f}\n{_COSINE_HELP}" if pair else opinion.note

    def decorate(painter: RowPainter, rank: int) -> None:
        """A rule, and the cosine where the word leaves room for it."""
        painter.setPen(painter.palette.mid().color())
        painter.drawLine(painter.area.topRight(), painter.area.bottomRight())
        if pair := _nearest(opinion, rank):
            area, number = painter.area.adjusted(8, 0, -6, 0), f"{pair[1]:.2f}"
            if painter.metrics.horizontalAdvance(f"{pair[0]} {number}") <= area.width():
                painter.setPen(painter.palette.placeholderText().color())
                painter.drawText(area, RIGHT, number)

    title, note = opinion.title, opinion.note
    fields: dict[str, Callable[[int], Cell]] = {title: word, f"{title}, cosine": cosine}
    return Column(
        title, word, help=note, stretch=True, tooltip=tooltip, saved_as=fields, decorate=decorate
    )
