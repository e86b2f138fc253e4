"""The words that the user wants vectors for, and what has been inferred for each."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import partial

from PySide6.QtCore import QObject, Signal

from rarevec import Edits, Inference, Status
from rarevec_gui.state.jobs import Jobs, Lane
from rarevec_gui.state.recipe import Recipe, Setup

_NO_EDITS = Edits()


@dataclass(eq=False)
class WordEntry:
    word: str
    inference: Inference | None = None
    recipe: Recipe | None = None
    exported: bool = False
    suggested: bool = False
    """It is listed only because the base is missing it, and not at the user's request."""
    edits: Edits = _NO_EDITS
    applied_edits: Edits = _NO_EDITS
    """The edits that `inference` was made with."""

    @property
    def is_edited(self) -> bool:
        return self.edits != _NO_EDITS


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
        self.editing = jobs.new_lane()
        """Apart from `lane`, so that an edit neither waits for a batch nor cancels it."""
        self._removed: set[str] = set()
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
        if entry.inference is None:
            return False
        return entry.recipe != self._setup.recipe or entry.edits != entry.applied_edits

    def add(self, words: list[str]) -> None:
        for word in words:
            self.entries.setdefault(word, WordEntry(word)).suggested = False
        self._list(sorted(self.entries.values(), key=lambda entry: entry.suggested))
        if words:
            self.select(self.entries[words[0]])

    def suggest(self, words: list[str]) -> None:
        """List `words` in place of earlier suggestions, except those that hold any work."""
        own = [entry for entry in self.entries.values() if not entry.suggested]
        worked_on = [each for each in self.entries.values() if each.inference or each.is_edited]
        suggested = [
            self.entries.get(word) or WordEntry(word, suggested=True)
            for word in words
            if word not in self._removed
        ]
        self._list([*own, *suggested, *worked_on])
        if suggested and not self.selected:
            self.select(suggested[0])

    def remove(self, entries: Iterable[WordEntry]) -> None:
        gone = {entry.word for entry in entries}
        self._removed |= gone
        self._list([entry for word, entry in self.entries.items() if word not in gone])

    def select(self, entry: WordEntry | None) -> None:
        if entry is not self.selected:
            self.selected = entry
            self.selection_changed.emit()

    def infer_pending(self) -> None:
        """Start with the word that the user is looking at."""
        entries = [self.entries[word] for word in self.pending]
        self.lane.start_over()
        self._infer(sorted(entries, key=lambda entry: entry is not self.selected), self.lane)

    def edit(self, entry: WordEntry, edits: Edits) -> None:
        entry.edits = edits
        self._infer([entry], self.editing)

    def mark_exported(self, inferences: Iterable[Inference]) -> None:
        for inference in inferences:
            entry = self.entries.get(inference.word)
            if entry and entry.inference is inference:
                entry.exported = True

    def _list(self, entries: list[WordEntry]) -> None:
        self.entries = {entry.word: entry for entry in entries}
        if self.selected and self.selected.word not in self.entries:
            self.select(None)
        self.listed.emit()

    def _infer(self, entries: list[WordEntry], lane: Lane) -> None:
        if (recipe := self._setup.recipe) and entries:
            asked = {entry.word: entry.edits for entry in entries}
            lane.stream("Inferring", partial(recipe.infer, asked), partial(self._store, asked))

    def _store(self, asked: dict[str, Edits], inference: Inference) -> None:
        entry = self.entries.get(inference.word)
        if entry and entry.edits == asked[entry.word]:
            entry.inference, entry.recipe, entry.exported = inference, self._setup.recipe, False
            entry.applied_edits = entry.edits
            self.updated.emit()
            if entry is self.selected:
                self.selection_changed.emit()

    def _invalidate(self) -> None:
        """A result outlives its sources and settings, but means nothing beside another base."""
        self.lane.cancel()
        self.editing.cancel()
        recipe = self._setup.recipe
        for entry in self.entries.values():
            if entry.recipe and recipe and entry.recipe.base is not recipe.base:
                entry.inference = entry.recipe = None
        self.updated.emit()
        self.selection_changed.emit()

    def _refresh_selected(self) -> None:
        """Show the effect of a setting at once, on the word that the user is looking at."""
        if self.selected and self.is_outdated(self.selected):
            self.lane.start_over()
            self._infer([self.selected], self.lane)
