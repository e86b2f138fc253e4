"""The project's list of words: adding to it, deciding on it, and inferring it in jobs."""

from collections.abc import Callable, Collection, Iterable, Mapping
from functools import partial
from io import StringIO
from pathlib import Path
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QObject, Signal

from rarevec import Edits, Problem, ReadOptions, read_words
from rarevec.errors import counted
from rarevec.files.word_lists import split_typed_words
from rarevec.project.listing import ListChange, needs_completing
from rarevec.project.state import Checked, ListLanguage, Step
from rarevec.project.updating import update_steps
from rarevec.project.word_list import (
    OUT_OF_DATE,
    WordEntry,
    WordList,
)
from rarevec.runtime.executor import Workers
from rarevec.terms.review import Decision
from rarevec.vectors.arrays import Longs
from rarevec_gui.jobs import Call, Lane
from rarevec_gui.state.project import QtProject
from rarevec_gui.throttle import Throttle

FEW = 5000
"""So many words are dealt with at once. More are left to a job."""
_ANNOUNCE_MS = 100
_NONE: Longs = np.zeros(0, np.int64)


class Draft(NamedTuple):
    """What the user is typing about a word, and has not entered yet."""

    word: str
    definition: str


class Words(QObject):
    listed = Signal()
    """Words were added or removed."""
    updated = Signal()
    """Results arrived or went out of date. A batch shares one signal among many results."""
    added = Signal()
    """The user added words. It comes before `listed`."""
    decided = Signal()
    """Words were accepted, rejected or made undecided. `updated` follows."""
    drafted = Signal()
    leaving = Signal()
    """Another word is about to be selected."""
    selection_changed = Signal()
    """Another word was selected, or the selected one has other edits or another result."""

    def __init__(self, project: QtProject) -> None:
        super().__init__(project)
        self.project = project
        self.lane = project.new_lane()
        self.editing = project.new_lane()
        """For single words, so that an edit neither waits for a batch nor cancels it."""
        self.listing = project.new_lane()
        self.draft: Draft | None = None
        self._last_added = _NONE
        self._awaiting_base: Call | None = None
        self._recipe = project.recipe
        self._news = Throttle(self, _ANNOUNCE_MS, self.updated.emit)
        self.lane.changed.connect(self._announce_early)
        self.editing.changed.connect(self._announce_early)
        project.replaced.connect(self._show_project)
        project.changed.connect(self._follow_recipe)

    @property
    def entries(self) -> WordList:
        return self.project.state.words

    @property
    def selected(self) -> WordEntry | None:
        return self.entries.get(self.project.state.selected)

    @property
    def pending(self) -> int:
        return int(np.count_nonzero(self.entries.due(self.project.recipe)))

    @property
    def can_adapt(self) -> bool:
        """A corpus with no new word may still use known ones in other meanings."""
        state = self.project.state
        is_due = self.pending > 0 or needs_completing(state.setup, state.list_basis)
        return bool(state.recipe.adapted) and is_due and not self.lane.current

    def is_held(self, entry: WordEntry) -> bool:
        number = np.array([self.entries.numbers[entry.word]])
        return bool(self.entries.held(self.project.recipe, number)[0])

    def is_stale(self, entry: WordEntry) -> bool:
        return self.entries.label(entry.word, self.project.recipe) == OUT_OF_DATE

    def add(self, words: Collection[str]) -> None:
        self._register(words, len(words), self._add)

    def add_text(self, text: str) -> None:
        """Add typed or pasted words. Splitting a long text in one call would hold the GIL."""
        words = (word for line in StringIO(text) for word in split_typed_words(line))
        self._register(words, len(text), self._add)

    def add_file(self, path: Path, options: ReadOptions) -> None:
        register = self.entries.register
        self.listing.submit(
            f"Reading {path.name}",
            lambda monitor: register(read_words(path, options=options, monitor=monitor)),
            self._add,
        )

    def try_text(self, text: str) -> None:
        """List typed words and infer them, as soon as there is a base."""
        if not self.project.has_base:
            self._awaiting_base = self.infer_last_added
            self.add_text(text)
            return
        self.add(typed := split_typed_words(text))  # All of them tell the language.
        for word in reversed(typed):
            self.show(word)

    def show(self, word: str) -> None:
        """List, select and infer one word."""

        def finish(numbers: Longs) -> None:
            self.select(word)
            self._add(numbers)
            self._update(numbers, self.editing)

        self._register([word], 1, finish)

    def set_listed(self, numbers: Longs, listed: bool) -> None:
        """Remove words, or bring them back to their places with all their work."""
        self.leaving.emit()
        self.entries.set_listed(numbers, listed)
        self._show_list(numbers if listed else _NONE)

    def decide(self, decisions: Mapping[Decision, Longs], then_select: str) -> None:
        for decision, numbers in decisions.items():
            self.entries.decide(numbers, decision)
        self.select(then_select)
        self.decided.emit()
        self.updated.emit()

    def select(self, word: str) -> None:
        if word != self.project.state.selected:
            self.leaving.emit()
            self.project.state.selected = word
            self.selection_changed.emit()

    def set_draft(self, draft: Draft | None) -> None:
        self.draft = draft
        self.drafted.emit()

    def infer_pending(self) -> None:
        """Run the project's whole update, as soon as there is a base."""
        if not self.project.has_base:
            self._awaiting_base = self.infer_pending
        self.lane.start_over()
        self._update(None, self.lane)

    def take(self, step: Step) -> None:
        """Apply a step of an update, and announce what it did."""
        state, before = self.project.state, self.project.recipe
        if isinstance(step, ListChange) and len(step.withdrawn):
            self.leaving.emit()
        change = state.apply(step)
        if isinstance(step, Checked | ListLanguage) and (before, before.absent) != (
            state.recipe,
            state.recipe.absent,
        ):
            self._recipe = state.recipe  # The update goes on with it.
            self.project.changed.emit()
        elif isinstance(step, ListChange):
            is_chosen = self.selected and (self.selected.result or not self.selected.suggested)
            is_first_due = not self.selected or (self.lane.current and not is_chosen)
            self._show_list(step.suggested if is_first_due else _NONE)
            self.updated.emit()
        elif change and change.after is change.before:
            text = f"{' '.join(change.failures)} Words that had a vector keep it."
            self.lane.jobs.warned.emit(self.lane, Problem(text))
        elif change:
            self._news.request()
            if change.after.word == state.selected:
                self.selection_changed.emit()

    def infer(self, numbers: Longs) -> None:
        """Infer those of these words that need it. One word does not wait for a batch."""
        self._update(numbers, self.editing if len(numbers) == 1 else self.lane)

    def infer_last_added(self) -> None:
        self.infer(self._last_added)

    def infer_selected(self) -> None:
        if entry := self.selected:
            self.editing.jobs.started_over.emit(self.editing)
            self.infer(np.array([self.entries.numbers[entry.word]]))

    def stop_inferring(self) -> None:
        self.lane.cancel()
        self.editing.cancel()

    def edit(self, edits: Mapping[str, Edits]) -> None:
        """Change the edits of listed words, select one of them, and infer them again."""
        numbers = np.array([self.entries.numbers[word] for word in edits])
        for number, own in zip(numbers.tolist(), edits.values(), strict=True):
            self.entries.set_edits(number, own)
        if self.project.state.selected not in edits:
            self.project.state.selected = next(iter(edits))
        self.editing.jobs.started_over.emit(self.editing)
        self.infer(numbers)
        self.updated.emit()
        self.selection_changed.emit()

    def _register(self, words: Iterable[str], size: int, then: Callable[[Longs], None]) -> None:
        register = self.entries.register
        if size <= FEW and not self.listing.current:
            then(register(words))
        else:
            self.listing.submit("Listing words", lambda _: register(words), then)

    def _add(self, numbers: Longs) -> None:
        if len(numbers):
            self.entries.add(numbers)
            self._last_added = numbers
            self.added.emit()
            self._show_list(numbers)

    def _show_list(self, to_select: Longs) -> None:
        """Select the first listed word of `to_select`, unless the user is typing about another."""
        is_listed = self.entries.listed[to_select]
        if is_listed.any() and not self.draft:
            self.select(self.entries.words[to_select[is_listed.argmax()]])
        elif not self.selected:
            self.select("")
        self.selection_changed.emit()
        self.listed.emit()

    def _show_project(self) -> None:
        self.draft, self._last_added, self._recipe = None, _NONE, self.project.recipe
        self._awaiting_base = None
        self._show_list(_NONE if self.selected else self.entries.in_order(self.entries.listed)[:1])
        self.updated.emit()

    def _update(self, only: Longs | None, lane: Lane) -> None:
        state = self.project.state
        if self.project.has_base and (only is None or state.words.due(state.recipe, only).any()):
            work = partial(
                update_steps,
                state.snapshot(),
                only=only,
                workers=Workers(jobs=None),
                is_still_due=state.words.is_pending,
            )
            lane.stream("Inferring", work, self.take)

    def _announce_early(self) -> None:
        if self._news.isActive():
            self._news.stop()
            self.updated.emit()

    def _follow_recipe(self) -> None:
        before, recipe = self._recipe, self.project.recipe
        self._recipe = recipe
        if recipe.fingerprint == before.fingerprint:
            return
        self.stop_inferring()
        self.updated.emit()
        self.selection_changed.emit()
        if self.project.has_base and (awaiting := self._awaiting_base):
            self._awaiting_base = None
            awaiting()
        # Show the effect of a setting at once, but never send a word to a new source unasked.
        result = self.selected and self.selected.result
        has_same_sources = result and result.provenance.sources == recipe.provenance.sources
        if has_same_sources and recipe.settings != before.settings:
            self.infer_selected()


def main_action(words: Words) -> str:
    """What `infer_pending` would do now, as a button says it. Empty if there is nothing to do."""
    if words.project.recipe.adapted:
        return "Adapt to the corpus" if words.can_adapt else ""
    pending = 0 if words.lane.current else words.pending
    return f"Infer {counted(pending, 'word')}" if pending else ""
