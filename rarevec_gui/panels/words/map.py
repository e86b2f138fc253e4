"""The map of all the listed words, with its search box."""

from collections.abc import Collection
from functools import partial

import numpy as np
from PySide6.QtCore import Signal

from rarevec.errors import counted
from rarevec_gui import dialogs
from rarevec_gui.plots.pictures import PICTURE_FORMATS
from rarevec_gui.plots.term_map import TermMapPlot
from rarevec_gui.state.term_map import QtTermMap
from rarevec_gui.state.workspace import Workspace
from rarevec_gui.widgets.controls import Button, Entry
from rarevec_gui.widgets.displays import ElidedLabel, Label, described
from rarevec_gui.widgets.layouts import OrPlaceholder, Watched, column, row
from rarevec_gui.wording import describe_progress

_HINT = "Scroll for more names, drag to move, Shift+drag to select."
_CAVEAT = (
    "Words that are near each other have like vectors. The sizes of clusters, and the gaps "
    "between them, mean little."
)


class MapView(Watched):
    chosen = Signal(list)
    """Carries the words that the user picked on the map: one or more, all of them listed."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        words = workspace.words
        self.model = model = QtTermMap(words)
        self._selection: Collection[str] = ()
        self._only: Collection[str] | None = None
        self.plot = TermMapPlot()
        self.search = Entry("Find on the map", "Find on the map", "Enter selects what is found")
        self.search.setClearButtonEnabled(True)
        self.found = Label(role="muted")
        self.whole = Button("Whole map", self.plot.show_whole, "Zoom out (Home)")
        self.save = Button("Save…", self._choose_file, "Save this view as a figure: PNG or SVG")
        self.total = described(Label(role="muted"), tip=_CAVEAT)
        self.note = ElidedLabel("muted")
        self.again = Button("Make the map", model.try_again)
        self.update_map = Button("Update", model.try_again)
        header = row(self.search, self.found, self.whole, self.save, grow=self.search)
        footer = row(self.note, self.update_map, self.total, grow=self.note)
        self._body = OrPlaceholder(column(header, self.plot, footer, grow=self.plot), self.again)
        self.setLayout(column(self._body))
        self.plot.chosen.connect(self._choose)
        self.search.textChanged.connect(self._highlight)
        self.search.returnPressed.connect(self._go_to_found)
        self.watched.connect(self._watch)
        model.changed.connect(self._show_map)
        work = (model.lane.changed, model.lane.progressed, words.lane.changed)
        for signal in (*work, words.editing.changed, words.listed, words.updated):
            signal.connect(self._refresh)

    def show_selection(self, words: Collection[str]) -> None:
        """Highlight `words`, and bring a single one into view."""
        self._selection = words
        if self.isVisible():
            self._highlight()
            self._reveal_selection()

    def show_only(self, words: Collection[str] | None) -> None:
        """Dim all other words, or none."""
        self._only = words
        if self.isVisible():
            self._dim()

    def _watch(self, is_watched: bool) -> None:
        self.model.watch(is_watched)
        if is_watched:
            self._show_map()
            self._reveal_selection()

    def _show_map(self) -> None:
        self.plot.show_map(self.model.value)
        self._dim()
        self._refresh()

    def _dim(self) -> None:
        if term_map := self.model.value:
            self.plot.light(None if self._only is None else term_map.rows_of(self._only))
            self._highlight()

    def _highlight(self) -> None:
        if term_map := self.model.value:
            text = self.search.text().strip()
            found = term_map.find(text)
            self.plot.mark(np.union1d(found, term_map.rows_of(self._selection)))
            self.found.setText(f"{len(found):,} found")
            self.found.setVisible(bool(text))

    def _reveal_selection(self) -> None:
        if (term_map := self.model.value) and len(self._selection) == 1:
            for each in term_map.rows_of(self._selection):
                self.plot.bring_into_view(each)

    def _go_to_found(self) -> None:
        if term_map := self.model.value:
            rows = term_map.best_matches(self.search.text())
            self.plot.zoom_to(rows)
            self.plot.choose(rows)

    def _choose(self, words: list[str]) -> None:
        """A map that is being made again may still show words that have been removed."""
        if listed := [word for word in words if word in self._workspace.words.entries]:
            self.show_selection(listed)
            self.chosen.emit(listed)

    def _choose_file(self) -> None:
        if scene := self.plot.scene:
            save = partial(self._workspace.exporter.view, "the map", scene.save)
            dialogs.choose_output(self, "map", save, "Save the map", PICTURE_FORMATS)

    def _refresh(self) -> None:
        if not self.isVisible():
            return
        model, job = self.model, self.model.lane.current
        total, advise = self._workspace.words.entries.with_vector, self._body.show_advice
        is_stopped = bool(total) and not (job or model.awaits_inference) and model.is_stale
        self.again.setVisible(is_stopped)
        self.update_map.setVisible(is_stopped)
        if model.value:
            shown = len(model.value.words)
            is_cut = shown < total and not model.is_stale
            self.total.setText(
                f"First {shown:,} of {total:,}" if is_cut else counted(shown, "word")
            )
            if job:
                self.note.setText(f"Updating: {describe_progress(job.progress)}")
            elif model.awaits_inference:
                self.note.setText("The map is updated when inference ends.")
            else:
                self.note.setText("The map is out of date." if is_stopped else _HINT)
            self._body.show_content()
        elif model.awaits_inference:
            advise("Inferring…", "The map is made when that ends.")
        elif job:
            advise(f"Mapping {counted(total, 'word')}…", describe_progress(job.progress))
        elif is_stopped:
            advise("The map was not finished", "It was cancelled, or it failed.")
        else:
            advise("There is nothing to map yet", "Words appear here once they have a vector.")
