"""The words that the user wants vectors for, and what has been inferred for each."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from PySide6.QtCore import QObject, Signal

from rarevec import Inference, Monitor, Status
from rarevec_gui.state.jobs import Jobs
from rarevec_gui.state.recipe import Recipe, Setup


@dataclass(eq=False)
class WordEntry:
    word: str
    inference: Inference | None = None
    recipe: Recipe | None = None
    exported: bool = False


class Words(QObject):
    listed = Signal()
    """Words were added or removed."""
    updated = Signal()
    """Results arrived, or went out of date."""
    selection_changed = Signal()
    """Another word was selected, or the selected one has another result."""

    def __init__(self, jobs: Jobs, setup: Setup) -> None:
        super().__init__(jobs)
        self._setup = setup
        self.lane = jobs.new_lane()
        self.entries: dict[str, WordEntry] = {}
        self.selected: WordEntry | None = None
        setup.changed.connect(self._invalidate)
        setup.settings_changed.connect(self._refresh_selected)

    @property
    def inferences(self) -> list[Inference]:
        return [entry.inference for entry in self.entries.values() if entry.inference]

    @property
    def pending(self) -> list[str]:
        """The words that have no result, one that is out of date, or one that a source failed."""
        return [
            word
            for word, entry in self.entries.items()
            if not entry.inference or entry.inference.failures or self.is_outdated(entry)
        ]

    @property
    def unexported(self) -> int:
        return sum(
            entry.inference.vector is not None and entry.inference.status != Status.KNOWN
            for entry in self.entries.values()
            if entry.inference and not entry.exported
        )

    def is_outdated(self, entry: WordEntry) -> bool:
        return entry.inference is not None and entry.recipe != self._setup.recipe

    def add(self, words: list[str]) -> None:
        for word in words:
            self.entries.setdefault(word, WordEntry(word))
        self.listed.emit()
        if words:
            self.select(self.entries[words[0]])

    def remove(self, entries: Iterable[WordEntry]) -> None:
        for entry in entries:
            del self.entries[entry.word]
        if self.selected and self.selected.word not in self.entries:
            self.select(None)
        self.listed.emit()

    def select(self, entry: WordEntry | None) -> None:
        if entry is not self.selected:
            self.selected = entry
            self.selection_changed.emit()

    def infer_pending(self) -> None:
        self._infer(self.pending)

    def mark_exported(self, inferences: Iterable[Inference]) -> None:
        for inference in inferences:
            entry = self.entries.get(inference.word)
            if entry and entry.inference is inference:
                entry.exported = True

    def _infer(self, words: list[str]) -> None:
        recipe = self._setup.recipe
        if recipe is None or not words:
            return

        def infer(monitor: Monitor) -> Iterator[Inference]:
            inferrer = recipe.inferrer(monitor)
            for word in monitor.track(words, "Inferring", "words"):
                yield inferrer.infer(word, monitor=monitor)

        self.lane.start_over()
        self.lane.stream("Inferring", infer, self._store)

    def _store(self, inference: Inference) -> None:
        if entry := self.entries.get(inference.word):
            entry.inference, entry.recipe, entry.exported = inference, self._setup.recipe, False
            self.updated.emit()
            if entry is self.selected:
                self.selection_changed.emit()

    def _invalidate(self) -> None:
        """A result outlives its sources and settings, but means nothing beside another base."""
        self.lane.cancel()
        recipe = self._setup.recipe
        for entry in self.entries.values():
            if entry.recipe and recipe and entry.recipe.base is not recipe.base:
                entry.inference = entry.recipe = None
        self.updated.emit()
        self.selection_changed.emit()

    def _refresh_selected(self) -> None:
        """Show the effect of a setting at once, on the word that the user is looking at."""
        if self.selected and self.is_outdated(self.selected):
            self._infer([self.selected.word])
