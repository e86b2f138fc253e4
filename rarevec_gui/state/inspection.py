"""What is worked out only for the selected word: its neighbours, and the replay of its tuning."""

from PySide6.QtCore import QObject, Signal

from rarevec import Inference, Method, overlay
from rarevec.inference.replay import Replay
from rarevec_gui.state.base import Base
from rarevec_gui.state.jobs import Jobs
from rarevec_gui.state.playback import Playback
from rarevec_gui.state.words import Words

_NEIGHBOURS = 50


class Inspection(QObject):
    changed = Signal()
    neighbours_changed = Signal()

    def __init__(self, jobs: Jobs, base: Base, words: Words) -> None:
        super().__init__(jobs)
        self._base = base
        self._words = words
        self._lane = jobs.new_lane(quiet=True)
        self.inference: Inference | None = None
        self.method: Method | None = None
        self.neighbours: list[tuple[str, float]] = []
        self.playback = Playback(self)
        words.selection_changed.connect(self._follow_selection)
        words.lane.changed.connect(self._follow_batch)
        words.listed.connect(self._find_neighbours)

    @property
    def is_fitted(self) -> bool:
        """The vector is not the paper's, so the related words and their tuning did not make it."""
        return self.method is not None and not self.method.is_papers

    def _follow_selection(self) -> None:
        entry = self._words.selected
        inference = entry.inference if entry else None
        if inference is self.inference:
            return
        self._lane.cancel()
        self.inference = inference
        self.method = entry.recipe.settings.method if entry and entry.recipe else None
        self._set_neighbours([])
        self.playback.load(None)
        self.changed.emit()
        if inference and (tuning := inference.fine_tuning):
            self._lane.submit("Replaying", lambda _: Replay(tuning), self.playback.load)
        self._find_neighbours()

    def _follow_batch(self) -> None:
        """Words that were inferred after the selected one may be among its neighbours."""
        if not self._words.lane.current:
            self._find_neighbours()

    def _find_neighbours(self) -> None:
        base, inference = self._base.vectors, self.inference
        if base is None or inference is None or inference.vector is None:
            return
        inferences = self._words.inferences
        self._lane.submit(
            "Finding neighbours",
            lambda _: overlay(base, inferences).most_similar(inference.word, _NEIGHBOURS),
            self._set_neighbours,
        )

    def _set_neighbours(self, neighbours: list[tuple[str, float]]) -> None:
        self.neighbours = neighbours
        self.neighbours_changed.emit()
