"""The list of words, kept in columns so that counting or removing a million takes milliseconds."""

from collections.abc import Iterable, Iterator, Mapping
from copy import copy
from dataclasses import dataclass
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import DTypeLike, NDArray

from rarevec import Edits, Inference, Status
from rarevec.vectors.arrays import Longs
from rarevec_gui.state.recipe import Recipe

Mask = NDArray[np.bool_]

NO_EDITS = Edits()
NOT_INFERRED, OUT_OF_DATE, INCOMPLETE, EDITED = (
    "not inferred",
    "out of date",
    "incomplete",
    "edited",
)
STANDINGS = (NOT_INFERRED, OUT_OF_DATE, INCOMPLETE, EDITED, *map(str, Status))
"""All that the list can say of a word. It is incomplete if it has a vector but a source failed."""

_COLUMNS: dict[str, DTypeLike] = {
    "place": np.int64,
    "cosine": np.float32,
    "recipe": np.int32,  # From 1 in `_recipes`; 0 if the result fits none, or has newer edits.
    "standing": np.int8,  # In `STANDINGS`, were the result up to date.
    **dict.fromkeys(("listed", "suggested", "dismissed", "vector", "failed", "exported"), np.bool_),
}
_SUGGESTED_PLACE = 1 << 48
"""Suggestions come after all of the user's own words."""


@dataclass(frozen=True, slots=True)
class WordEntry:
    word: str
    inference: Inference | None = None
    recipe: Recipe | None = None
    exported: bool = False
    suggested: bool = False
    """It is listed only because the base is missing it, and not at the user's request."""
    edits: Edits = NO_EDITS
    applied_edits: Edits = NO_EDITS
    """The edits that `inference` was made with."""

    @property
    def is_edited(self) -> bool:
        return self.edits != NO_EDITS


class Result(NamedTuple):
    inference: Inference
    recipe: Recipe | None
    edits: Edits


class Ledger(Mapping[str, WordEntry]):
    """A word gets a number when it is first listed, and keeps that and its work when removed."""

    def __init__(self) -> None:
        self.words: list[str] = []
        self.numbers: dict[str, int] = {}
        self.columns = {name: np.zeros(0, dtype) for name, dtype in _COLUMNS.items()}
        self.edits: dict[int, Edits] = {}
        self._results: dict[int, Result] = {}
        self._recipes: list[Recipe] = []
        self._places_taken = self._size = 0

    def __len__(self) -> int:
        return self._size

    def __iter__(self) -> Iterator[str]:
        return (self.words[number] for number in self.in_order(self.columns["listed"]))

    def __getitem__(self, word: str) -> WordEntry:
        number = self.numbers[word]
        if number >= len(self.columns["listed"]) or not self.columns["listed"][number]:
            raise KeyError(word)
        return self.entry(number)

    @property
    def inferences(self) -> list[Inference]:
        numbers = self.in_order(self.columns["listed"] & (self.columns["standing"] > 0))
        return [self._results[number].inference for number in numbers.tolist()]

    @property
    def dismissed(self) -> list[str]:
        """The words that the user removed, which are not suggested again."""
        return [self.words[number] for number in np.flatnonzero(self.columns["dismissed"])]

    def entry(self, number: int) -> WordEntry:
        inference, recipe, applied = self._results.get(number) or (None, None, NO_EDITS)
        exported = self.columns["exported"].item(number)
        suggested = self.columns["suggested"].item(number)
        edits = self.edits.get(number, NO_EDITS)
        return WordEntry(self.words[number], inference, recipe, exported, suggested, edits, applied)

    def in_order(self, chosen: Mask) -> Longs:
        numbers = np.flatnonzero(chosen)
        return numbers[np.argsort(self.columns["place"][numbers], kind="stable")]

    def standings(self, recipe: Recipe | None, rows: Longs | slice = slice(None)) -> Longs:
        """The place in `STANDINGS` of each word, now that `recipe` is in use."""
        standings = self.columns["standing"][rows]
        is_outdated = (standings > 0) & (self.columns["recipe"][rows] != self._number_of(recipe))
        return np.where(is_outdated, STANDINGS.index(OUT_OF_DATE), standings)

    def pending(self, recipe: Recipe | None, rows: Longs | slice = slice(None)) -> Mask:
        """Listed with no result, one that is out of date, or one that a source failed."""
        is_settled = self.columns["recipe"][rows] == self._number_of(recipe)
        pending: Mask = self.columns["listed"][rows] & (~is_settled | self.columns["failed"][rows])
        return pending

    def snapshot(self) -> Self:
        """A copy for a job to read. It shares the words, since those are only ever added to."""
        other = copy(self)
        other.columns = {name: column.copy() for name, column in self.columns.items()}
        other.edits = self.edits.copy()
        other._results, other._recipes = self._results.copy(), self._recipes.copy()
        return other

    def register(self, words: Iterable[str]) -> Longs:
        """Number the distinct `words`. This alone is slow, and one job at a time may do it."""

        def number(word: str) -> int:
            if word not in self.numbers:
                self.numbers[word] = len(self.words)
                self.words.append(word)
            return self.numbers[word]

        numbers = np.fromiter(map(number, words), np.int64)
        return numbers[np.sort(np.unique(numbers, return_index=True)[1])]

    def add(self, numbers: Longs) -> None:
        columns = self._with_room()
        new = numbers[~columns["listed"][numbers] | columns["suggested"][numbers]]
        columns["place"][new] = self._places_taken + np.arange(len(new))
        columns["suggested"][new] = False
        self._places_taken += len(new)
        self.set_listed(new, True)

    def suggest(self, numbers: Longs) -> None:
        """List these in place of earlier suggestions, except those that hold any work."""
        columns = self._with_room()
        is_own = columns["listed"] & ~columns["suggested"]
        is_kept = is_own | (columns["standing"] > 0)
        is_kept[list(self.edits)] = True
        columns["listed"] &= is_kept
        columns["place"][columns["suggested"]] += len(numbers)
        new = numbers[~(is_own | columns["dismissed"])[numbers]]
        columns["listed"][new] = columns["suggested"][new] = True
        columns["place"][new] = _SUGGESTED_PLACE + np.arange(len(new))
        self._size = int(np.count_nonzero(columns["listed"]))

    def set_listed(self, numbers: Longs, listed: bool) -> None:
        columns = self._with_room()
        columns["listed"][numbers], columns["dismissed"][numbers] = listed, not listed
        self._size = int(np.count_nonzero(columns["listed"]))

    def set_edits(self, number: int, edits: Edits) -> None:
        self.edits[number] = edits
        if edits == NO_EDITS:
            del self.edits[number]
        if result := self._results.get(number):
            self._describe(number, result)

    def store(self, number: int, result: Result) -> None:
        if result.recipe and result.recipe not in self._recipes:
            self._recipes.append(result.recipe)
        self._results[number] = result
        self.columns["exported"][number] = False
        self._describe(number, result)

    def mark_exported(self, inferences: Iterable[Inference]) -> None:
        numbers = ((self.numbers.get(each.word, -1), each) for each in inferences)
        same = [n for n, each in numbers if n in self._results and self._results[n][0] is each]
        self.columns["exported"][same] = True

    def take_results(self) -> dict[int, Result]:
        taken, self._results, self._recipes = self._results, {}, []
        for name in ("cosine", "recipe", "standing", "vector", "failed", "exported"):
            self.columns[name].fill(0)
        return taken

    @classmethod
    def of(cls, entries: Iterable[WordEntry], dismissed: Iterable[str]) -> Self:
        ledger, given = cls(), {entry.word: entry for entry in entries}
        numbers = ledger.register(given)
        ledger.set_listed(ledger.register(dismissed), False)
        ledger.add(numbers)
        for number, entry in zip(numbers, given.values(), strict=True):
            if entry.suggested:
                ledger.columns["suggested"][number] = True
                ledger.columns["place"][number] += _SUGGESTED_PLACE
            if entry.is_edited:
                ledger.set_edits(int(number), entry.edits)
            if entry.inference:
                result = Result(entry.inference, entry.recipe, entry.applied_edits)
                ledger.store(int(number), result)
                ledger.columns["exported"][number] = entry.exported
        return ledger

    def _describe(self, number: int, result: Result) -> None:
        inference, columns = result.inference, self.columns
        is_applied = result.edits == self.edits.get(number, NO_EDITS)
        standing = str(inference.status)
        if inference.vector is not None and inference.failures:
            standing = INCOMPLETE
        elif inference.vector is not None and result.edits != NO_EDITS:
            standing = EDITED
        columns["standing"][number] = STANDINGS.index(standing)
        columns["recipe"][number] = (
            self._number_of(result.recipe) if result.recipe and is_applied else 0
        )
        columns["cosine"][number] = inference.expected_cosine or 0
        columns["vector"][number] = inference.vector is not None
        columns["failed"][number] = bool(inference.failures)

    def _number_of(self, recipe: Recipe | None) -> int:
        return next((number for number, of in enumerate(self._recipes, 1) if of == recipe), -1)

    def _with_room(self) -> dict[str, NDArray[Any]]:
        if (more := len(self.words) - len(self.columns["listed"])) > 0:
            more += len(self.words) // 8  # So that adding word after word does not copy each time.
            self.columns = {name: np.pad(old, (0, more)) for name, old in self.columns.items()}
        return self.columns
