"""The words that the user wants vectors for, and what has been inferred for each."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import partial
from io import StringIO
from itertools import compress
from typing import TypeVar

import numpy as np
from PySide6.QtCore import QObject, QTimer, Signal

from rarevec import Edits, Inference, Monitor, Status
from rarevec.files.word_lists import split_typed_words
from rarevec.vectors.arrays import Longs
from rarevec_gui.jobs import Jobs, Lane
from rarevec_gui.state.ledger import (
    NO_EDITS,
    OUT_OF_DATE,
    STANDINGS,
    Ledger,
    Mask,
    Result,
    WordEntry,
)
from rarevec_gui.state.recipe import Recipe, Setup

Made = TypeVar("Made")

FEW = 5000
"""So many words are dealt with at once. More are left to a job."""
_ANNOUNCE_MS = 100
_NONE: Longs = np.zeros(0, np.int64)


@dataclass(frozen=True)
class _Chosen(Collection[str]):
    """Quick to count, which is mostly all that is asked of it."""

    words: list[str]
    mask: Mask

    def __len__(self) -> int:
        return int(np.count_nonzero(self.mask))

    def __iter__(self) -> Iterator[str]:
        return compress(self.words, self.mask)

    def __contains__(self, word: object) -> bool:
        return any(each == word for each in self)


_WORDS_PER_ENTRY = 25
"""An entry with a result takes as long to list, or to free, as so many bare words."""


class Request(Mapping[str, Edits]):
    """Words to infer. Going through it skips those since removed, edited or inferred otherwise."""

    def __init__(self, ledger: Ledger, numbers: Longs, recipe: Recipe | None) -> None:
        self.ledger, self.numbers, self.recipe = ledger, numbers, recipe
        self._edits = ledger.edits.copy()

    def __len__(self) -> int:
        return len(self.numbers)

    def __iter__(self) -> Iterator[str]:
        for number in self.numbers:
            if self.ledger.pending(self.recipe, slice(number, number + 1)) and self.stands(number):
                yield self.ledger.words[number]

    def __getitem__(self, word: str) -> Edits:
        return self._edits.get(self.ledger.numbers[word], NO_EDITS)

    def stands(self, number: int) -> bool:
        return self._edits.get(number) == self.ledger.edits.get(number)


class Words(QObject):
    listed = Signal()
    """Words were added or removed."""
    updated = Signal()
    """Results arrived or went out of date. A batch shares one signal among many results."""
    changed = Signal()
    """Something happened that a saved project would show."""
    added = Signal()
    """The user added words. It comes before `listed`."""
    restored = Signal()
    selection_changed = Signal()
    """Another word was selected, or the selected one has other edits or another result."""

    def __init__(self, jobs: Jobs, setup: Setup) -> None:
        super().__init__(jobs)
        self.setup = setup
        self.lane = jobs.new_lane()
        self.editing = jobs.new_lane()
        """For single words, so that an edit neither waits for a batch nor cancels it."""
        self.listing = jobs.new_lane()
        self._freeing = jobs.new_lane(quiet=True)
        self.entries = Ledger()
        self._selected: str | None = None
        self._last_added = _NONE
        self._base = setup.recipe.base if setup.recipe else None
        self._news = QTimer(self, singleShot=True, interval=_ANNOUNCE_MS)
        self._news.timeout.connect(self._announce)
        self.lane.changed.connect(self._announce_early)
        self.editing.changed.connect(self._announce_early)
        setup.changed.connect(self._invalidate)
        setup.settings_changed.connect(self._refresh_selected)

    @property
    def selected(self) -> WordEntry | None:
        return None if self._selected is None else self.entries.get(self._selected)

    @property
    def inferences(self) -> list[Inference]:
        return self.entries.inferences

    @property
    def pending(self) -> Collection[str]:
        """The words that have no result, one that is out of date, or one that a source failed."""
        return _Chosen(self.entries.words, self.entries.pending(self.setup.recipe))

    @property
    def with_vector(self) -> int:
        columns = self.entries.columns
        return int(np.count_nonzero(columns["listed"] & columns["vector"]))

    @property
    def unexported(self) -> int:
        columns = self.entries.columns
        is_new = columns["vector"] & (columns["standing"] != STANDINGS.index(Status.KNOWN))
        return int(np.count_nonzero(columns["listed"] & is_new & ~columns["exported"]))

    @property
    def outdated(self) -> int:
        is_outdated = self.entries.standings(self.setup.recipe) == STANDINGS.index(OUT_OF_DATE)
        return int(np.count_nonzero(self.entries.columns["listed"] & is_outdated))

    @property
    def dismissed(self) -> list[str]:
        return self.entries.dismissed

    def snapshot(self) -> Ledger:
        return self.entries.snapshot()

    def is_outdated(self, entry: WordEntry) -> bool:
        if entry.inference is None:
            return False
        is_same = entry.recipe is not None and entry.recipe == self.setup.recipe
        return not is_same or entry.edits != entry.applied_edits

    def add(self, words: Collection[str]) -> None:
        self._register(words, len(words), self._add)

    def add_text(self, text: str) -> None:
        """Add typed or pasted words. Splitting a long text in one call would hold the GIL."""
        words = (word for line in StringIO(text) for word in split_typed_words(line))
        self._register(words, len(text), self._add)

    def show(self, word: str) -> None:
        """List, select and infer one word."""

        def finish(numbers: Longs) -> None:
            self._add(numbers)
            self._infer(numbers, self.editing)

        self._register([word], 1, finish)

    def suggest(self, words: Collection[str]) -> None:
        """List `words` in place of earlier suggestions, except those that hold any work."""

        def finish(numbers: Longs) -> None:
            self.entries.suggest(numbers)
            self._show_list(None if self.selected else numbers)

        self._register(words, len(words), finish)

    def set_listed(self, numbers: Longs, listed: bool) -> None:
        """Remove words, or bring them back to their places with all their work."""
        self.entries.set_listed(numbers, listed)
        self._show_list(numbers if listed else None)
        self.changed.emit()

    def restore(self, entries: Collection[WordEntry], dismissed: Collection[str] = ()) -> None:
        """Replace the whole list. A result is up to date if its recipe is the present one."""

        def finish(ledger: Ledger) -> None:
            self.lane.start_over()
            self.editing.start_over()
            self._free(self.entries.take_results())
            self.entries, self._selected, self._last_added = ledger, None, _NONE
            self.restored.emit()
            self._show_list(np.flatnonzero(ledger.columns["listed"]))
            self.updated.emit()
            self.selection_changed.emit()

        self.listing.cancel()
        size = _WORDS_PER_ENTRY * len(entries) + len(dismissed)
        self._list(size, partial(Ledger.of, entries, dismissed), finish)

    def select(self, word: str | None) -> None:
        if word != self._selected:
            self._selected = word
            self.selection_changed.emit()

    def infer_pending(self) -> None:
        """Start with the word that the user is looking at."""
        numbers = self.entries.in_order(self.entries.pending(self.setup.recipe))
        is_first = numbers == self.entries.numbers.get(self._selected or "", -1)
        self.lane.start_over()
        self._infer(np.concatenate([numbers[is_first], numbers[~is_first]]), self.lane)

    def infer(self, numbers: Longs) -> None:
        """Infer those of these words that need it. One word does not wait for a batch."""
        self._infer(numbers, self.editing if len(numbers) == 1 else self.lane)

    def infer_last_added(self) -> None:
        self.infer(self._last_added)

    def infer_selected(self) -> None:
        if entry := self.selected:
            self.editing.jobs.started_over.emit(self.editing)
            self.infer(np.array([self.entries.numbers[entry.word]]))

    def edit(self, word: str, edits: Edits) -> None:
        """Change the edits of a listed word, select it, and infer it again."""
        self.entries.set_edits(self.entries.numbers[word], edits)
        self._selected = word
        self.infer_selected()
        self._announce()
        self.selection_changed.emit()

    def mark_exported(self, inferences: Iterable[Inference]) -> None:
        self.entries.mark_exported(inferences)
        self.changed.emit()

    def _register(self, words: Iterable[str], size: int, then: Callable[[Longs], None]) -> None:
        self._list(size, lambda: self.entries.register(words), then)

    def _list(self, size: int, work: Callable[[], Made], then: Callable[[Made], None]) -> None:
        if size <= FEW and not self.listing.current:
            then(work())
        else:
            self.listing.submit("Listing words", lambda _: work(), then)

    def _add(self, numbers: Longs) -> None:
        if len(numbers):
            self.entries.add(numbers)
            self._last_added = numbers
            self.added.emit()
            self._show_list(numbers)
            self.changed.emit()

    def _show_list(self, to_select: Longs | None) -> None:
        """Announce the list, with the first of `to_select` that is in it selected."""
        if to_select is not None and (is_listed := self.entries.columns["listed"][to_select]).any():
            self.select(self.entries.words[to_select[is_listed.argmax()]])
        elif not self.selected:
            self.select(None)
        self.listed.emit()

    def _infer(self, numbers: Longs, lane: Lane) -> None:
        recipe = self.setup.recipe
        request = Request(self.entries, numbers[self.entries.pending(recipe, numbers)], recipe)
        if recipe and request:
            lane.stream("Inferring", partial(recipe.infer, request), partial(self._store, request))

    def _store(self, request: Request, inference: Inference) -> None:
        word, number = inference.word, self.entries.numbers[inference.word]
        if request.stands(number):
            self.entries.store(number, Result(inference, request.recipe, request[word]))
            if not self._news.isActive():
                self._news.start()
            if word == self._selected:
                self.selection_changed.emit()

    def _announce(self) -> None:
        self._news.stop()
        self.updated.emit()
        self.changed.emit()

    def _announce_early(self) -> None:
        if self._news.isActive():
            self._announce()

    def _invalidate(self) -> None:
        """A result outlives its sources and settings, but means nothing beside another base."""
        self.lane.cancel()
        self.editing.cancel()
        if (recipe := self.setup.recipe) and recipe.base is not self._base:
            if self._base is not None:
                self._free(self.entries.take_results())
            self._base = recipe.base
        self.updated.emit()
        self.selection_changed.emit()

    def _free(self, results: dict[int, Result]) -> None:
        """Letting go of thousands of results, each with its hits, would stall the window."""

        def work(_: Monitor) -> None:
            while results:
                results.popitem()

        if _WORDS_PER_ENTRY * len(results) > FEW:
            self._freeing.submit("Clearing results", work, lambda _: None)

    def _refresh_selected(self) -> None:
        """Show the effect of a setting at once, but never send a word to a new source unasked."""
        entry, recipe = self.selected, self.setup.recipe
        if entry and entry.recipe and recipe and entry.recipe.sources == recipe.sources:
            self.infer_selected()
