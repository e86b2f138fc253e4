"""A project's words with their edits and results. This is where a result is judged out of date.

The list is kept in columns, so that counting, filtering or removing a million words takes
milliseconds.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping
from copy import copy
from dataclasses import dataclass
from enum import Enum, auto
from hashlib import blake2b
from threading import Lock
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import DTypeLike, NDArray

from rarevec.inference.confidence import STATED_RATES
from rarevec.inference.result import Confidence, Inference, Status
from rarevec.inference.settings import NO_EDITS, Edits
from rarevec.monitor import Monitor
from rarevec.project.recipe import Provenance, Recipe
from rarevec.project.usage import Usage
from rarevec.terms.review import Decision
from rarevec.terms.term import TermKind
from rarevec.text.words import fold
from rarevec.vectors.arrays import Longs, Mask

NOT_INFERRED, OUT_OF_DATE = "not inferred", "out of date"
INCOMPLETE, EDITED = "incomplete", "edited"
LABELS = (NOT_INFERRED, OUT_OF_DATE, INCOMPLETE, EDITED, *map(str, Status))
"""All that the list can say of a word. It is incomplete if it has a vector but a source failed."""
SEVERAL_SENSES, WITHOUT_VECTOR = "several senses", "without a vector"
"""A query may ask for one of these in place of a label."""

_RESULT_COLUMNS: dict[str, DTypeLike] = {
    "label": np.int8,  # Its place in `LABELS` while the result is up to date; 0 with no result.
    "recipe": np.int64,  # The `_code` of the result's fingerprint; 0 once the word is edited.
    "sources": np.int64,  # The `_code` of the fingerprint of the result's sources.
    "chance": np.float32,  # For a result of an earlier release, the least of its level.
    "confidence": np.int8,  # Its place in `_CONFIDENCES`.
    **dict.fromkeys(("vector", "failed", "exported", "senses"), np.bool_),
}
_COLUMNS: dict[str, DTypeLike] = {
    "place": np.int64,
    "decision": np.int8,  # Its place in `_DECISIONS`.
    **dict.fromkeys(("listed", "suggested", "dismissed"), np.bool_),
    **_RESULT_COLUMNS,
}
_CONFIDENCES, _DECISIONS = (None, *Confidence), tuple(Decision)
_SUGGESTED_PLACE = 1 << 48
"""Suggestions come after all of the user's own words."""
_WORDS_PER_CHECK = 5000
_DIGEST_BYTES = 5
"""Enough to tell a million words apart, and too few to give away a password."""

_registering = Lock()


class WordResult(NamedTuple):
    inference: Inference
    provenance: Provenance
    edits: Edits
    """Those that `inference` was made with."""


class WordEntry(NamedTuple):
    word: str
    edits: Edits
    result: WordResult | None
    exported: bool
    suggested: bool
    """It is listed only because the base is missing it, and not at the user's request."""
    decision: Decision

    @property
    def inference(self) -> Inference | None:
        return self.result.inference if self.result else None


class SortKey(Enum):
    LISTED = auto()
    DECISION = auto()
    WORD = auto()
    KIND = auto()
    USES = auto()
    LABEL = auto()
    CONFIDENCE = auto()


@dataclass(frozen=True)
class WordQuery:
    text: str = ""
    """Folded. Only words that hold it are wanted."""
    label: str | None = None
    kind: TermKind | None = None
    confidence: Confidence | None = None
    decision: Decision | None = None
    key: SortKey = SortKey.LISTED
    descending: bool = False

    @property
    def is_filter(self) -> bool:
        return any((self.text, self.label, self.kind, self.confidence, self.decision))


class WordList(Mapping[str, WordEntry]):
    """A word gets a number when it is first listed, and keeps that and its work when removed.

    One thread changes the list. Another may `register` or `select` meanwhile.
    """

    def __init__(self) -> None:
        self.words: list[str] = []
        self.numbers: dict[str, int] = {}
        self.edits: dict[int, Edits] = {}
        self.dismissed_earlier = frozenset[str]()
        """The digests that the project was opened with. It does not store removed words."""
        self.revision = 0
        """Rises with every change but a suggestion or an export, neither of which is work."""
        self._columns = {name: np.zeros(0, dtype) for name, dtype in _COLUMNS.items()}
        self._results: dict[int, WordResult] = {}
        self._places_taken = self._results_revision = 0

    def __len__(self) -> int:
        return int(np.count_nonzero(self.listed))

    def __iter__(self) -> Iterator[str]:
        return (self.words[number] for number in self.in_order(self.listed))

    def __getitem__(self, word: str) -> WordEntry:
        number = self.numbers[word]
        if number >= len(self.listed) or not self.listed[number]:
            raise KeyError(word)
        return self.entry(number)

    def entry(self, number: int) -> WordEntry:
        edits, columns = self.edits.get(number, NO_EDITS), self._columns
        flags = columns["exported"].item(number), columns["suggested"].item(number)
        decision = _DECISIONS[columns["decision"].item(number)]
        return WordEntry(self.words[number], edits, self._results.get(number), *flags, decision)

    def in_order(self, chosen: Mask) -> Longs:
        numbers = np.flatnonzero(chosen)
        return numbers[np.argsort(self._columns["place"][numbers], kind="stable")]

    @property
    def listed(self) -> Mask:
        return self._columns["listed"]

    @property
    def wanted(self) -> Mask:
        """Listed, and not rejected."""
        return self.listed & ~self.decided(Decision.REJECTED)

    def decided(self, decision: Decision) -> Mask:
        """Listed, with this decision."""
        chosen: Mask = self.listed & (self._columns["decision"] == _DECISIONS.index(decision))
        return chosen

    def words_of(self, chosen: Mask) -> list[str]:
        return [self.words[number] for number in self.in_order(chosen).tolist()]

    @property
    def inferences(self) -> list[Inference]:
        """The results of the words that are not rejected."""
        numbers = self.in_order(self.wanted & (self._columns["label"] > 0))
        return [self._results[number].inference for number in numbers.tolist()]

    @property
    def vectors_version(self) -> object:
        """Equal to an earlier one only if `inferences` is as it was then."""
        return id(self.words), self._results_revision, self.wanted.tobytes()

    @property
    def dismissed(self) -> frozenset[str]:
        """The digests of the words that the user removed, which are not suggested again."""
        numbers = np.flatnonzero(self._columns["dismissed"]).tolist()
        return self.dismissed_earlier | {word_digest(self.words[number]) for number in numbers}

    @property
    def plain_suggestions(self) -> Mask:
        """The listed words that the user has not asked for, edited or decided on."""
        is_plain: Mask = self.decided(Decision.UNDECIDED) & self._columns["suggested"]
        is_plain[list(self.edits)] = False
        return is_plain

    def without_dismissed(self, words: Iterable[str]) -> Iterable[str]:
        """Without those that were removed before the project was opened."""
        digests = self.dismissed_earlier
        return (word for word in words if word_digest(word) not in digests) if digests else words

    @property
    def with_vector(self) -> int:
        return self._count(self._columns["vector"] & self.wanted)

    @property
    def with_senses(self) -> int:
        """How many words have several."""
        return self._count(self._columns["senses"] & self.wanted)

    @property
    def made(self) -> Mask:
        """Wanted, with a vector that is not the base's own."""
        columns = self._columns
        made: Mask = columns["vector"] & (columns["label"] != LABELS.index(Status.KNOWN))
        return made & self.wanted

    @property
    def mean_chance(self) -> float | None:
        """That a vector which was `made` is right, if the method tells."""
        chances = self._columns["chance"][self.made & (self._columns["confidence"] > 0)]
        return float(chances.mean()) if len(chances) else None

    @property
    def unexported(self) -> int:
        return self._count(self.made & ~self._columns["exported"])

    @property
    def own_without_vector(self) -> int:
        """The words that the user listed and that an export would leave out."""
        return self._count(~self._columns["suggested"] & (self._columns["label"] == 0))

    def labels(self, recipe: Recipe, numbers: Longs | slice = slice(None)) -> Longs:
        """The place in `LABELS` of each word."""
        labels = self._columns["label"][numbers]
        is_stale = (labels > 0) & (self._columns["recipe"][numbers] != _code(recipe.fingerprint))
        return np.where(is_stale, LABELS.index(OUT_OF_DATE), labels)

    def label(self, word: str, recipe: Recipe) -> str:
        return LABELS[int(self.labels(recipe, np.array([self.numbers[word]]))[0])]

    def count_stale(self, recipe: Recipe) -> int:
        return self._count(self.labels(recipe) == LABELS.index(OUT_OF_DATE))

    def pending(self, recipe: Recipe, numbers: Longs | slice = slice(None)) -> Mask:
        """Listed with no result, one that is out of date, or one that a source failed."""
        is_due = self.labels(recipe, numbers) <= LABELS.index(OUT_OF_DATE)
        pending: Mask = self.listed[numbers] & (is_due | self._columns["failed"][numbers])
        return pending

    def held(self, recipe: Recipe, numbers: Longs | slice = slice(None)) -> Mask:
        """Pending, but with a vector that may rest on a source that cannot be used just now."""
        columns, unavailable = self._columns, recipe.unavailable
        held: Mask = self.pending(recipe, numbers) & bool(unavailable)
        held &= columns["vector"][numbers] & ~columns["failed"][numbers]
        if recipe.lexicon not in unavailable:
            held &= columns["sources"][numbers] != _code(recipe.provenance.sources)
        return held

    def due(self, recipe: Recipe, numbers: Longs | slice = slice(None)) -> Mask:
        """Pending, and not `held`: inferring them again loses nothing."""
        return self.pending(recipe, numbers) & ~self.held(recipe, numbers)

    def is_pending(self, number: int, fingerprint: str) -> bool:
        """`pending` for one word under the recipe with this fingerprint, from any thread."""
        if number >= len((columns := self._columns)["listed"]):
            return True  # The step that lists it has yet to be applied.
        label, code, has_failed, is_dismissed = (
            columns[name].item(number) for name in ("label", "recipe", "failed", "dismissed")
        )
        return not is_dismissed and bool(not label or code != _code(fingerprint) or has_failed)

    def snapshot(self) -> Self:
        """A copy for another thread to read. It shares the words, which are only ever added to.

        It shares each column too, until either list changes that: copying them all at once would
        stall a window.
        """
        other = copy(self)
        for column in self._columns.values():
            column.flags.writeable = False
        other._columns = self._columns.copy()
        other.edits, other._results = self.edits.copy(), self._results.copy()
        return other

    def register(self, words: Iterable[str]) -> Longs:
        """Number the distinct `words`, without listing them. Any thread may do so."""

        def number(word: str) -> int:
            if word not in self.numbers:
                with _registering:
                    if word not in self.numbers:
                        self.words.append(word)
                        self.numbers[word] = len(self.words) - 1
            return self.numbers[word]

        numbers = np.fromiter(map(number, words), np.int64)
        return numbers[np.sort(np.unique(numbers, return_index=True)[1])]

    def add(self, numbers: Longs) -> None:
        """List the user's own words, after those that are there."""
        self._make_room()
        columns = self._to_change("suggested", "decision")
        new = numbers[~columns["listed"][numbers] | columns["suggested"][numbers]]
        columns["suggested"][new] = False
        columns["decision"][new[~columns["listed"][new]]] = 0
        self._append(new, 0)
        self.set_listed(new, True)

    def suggest(self, numbers: Longs, withdrawn: Longs | None = None) -> None:
        """List words for a corpus, before its earlier ones. Withdrawn ones keep their results."""
        self._make_room()
        columns = self._to_change("listed", "suggested")
        if withdrawn is not None:
            columns["listed"][withdrawn[self.plain_suggestions[withdrawn]]] = False
        is_own = columns["listed"] & ~columns["suggested"]
        new = numbers[~(is_own | columns["dismissed"])[numbers]]
        earlier = np.setdiff1d(self.in_order(columns["suggested"]), new, assume_unique=True)
        self._append(np.concatenate([new, earlier]), _SUGGESTED_PLACE)
        columns["listed"][new] = columns["suggested"][new] = True

    def set_listed(self, numbers: Longs, listed: bool) -> None:
        """Remove words, or bring them back to their places with all their work."""
        self._make_room()
        columns = self._to_change("listed", "dismissed")
        columns["listed"][numbers], columns["dismissed"][numbers] = listed, not listed
        self.revision += len(numbers) > 0

    def decide(self, numbers: Longs, decision: Decision) -> None:
        self._make_room()
        self._to_change("decision")["decision"][numbers] = _DECISIONS.index(decision)
        self.revision += len(numbers) > 0

    def set_edits(self, number: int, edits: Edits) -> None:
        self.edits[number] = edits
        if edits == NO_EDITS:
            del self.edits[number]
        self._describe(number)

    def store(self, result: WordResult) -> None:
        number = self.numbers[result.inference.word]
        self._results[number] = result
        self._results_revision += 1
        self._to_change("exported")["exported"][number] = False
        self._describe(number)

    def mark_exported(self, inferences: Iterable[Inference]) -> None:
        for inference in inferences:
            if self.entry(number := self.numbers[inference.word]).inference is inference:
                self._to_change("exported")["exported"][number] = True

    def clear_results(self) -> None:
        self._results = {}
        self._results_revision += 1
        for name in _RESULT_COLUMNS:
            self._columns[name] = np.zeros(len(self.listed), _COLUMNS[name])

    def matching(self, query: WordQuery, recipe: Recipe) -> Mask:
        """By all that `query` wants but its kind and its text, which take longer."""
        chosen = self.decided(query.decision) if query.decision else self.listed
        if query.confidence:
            chosen = chosen & (self._columns["confidence"] == _CONFIDENCES.index(query.confidence))
        if query.label == SEVERAL_SENSES:
            return chosen & self._columns["senses"]
        if query.label == WITHOUT_VECTOR:
            return chosen & ~self._columns["vector"]
        return (
            chosen & (self.labels(recipe) == LABELS.index(query.label)) if query.label else chosen
        )

    def select(self, query: WordQuery, recipe: Recipe, usage: Usage, monitor: Monitor) -> Longs:
        """The numbers of the words that `query` wants, in its order.

        It sorts in NumPy, because Python's own sort would hold the GIL and stall a window.
        """

        def of_each_word(value: Callable[[str], object], dtype: DTypeLike) -> NDArray[Any]:
            values = np.empty(len(rows), dtype)
            for start in range(0, len(rows), _WORDS_PER_CHECK):
                monitor.check()
                part = slice(start, start + _WORDS_PER_CHECK)
                values[part] = [value(self.words[number]) for number in rows[part].tolist()]
            return values

        rows = self.in_order(self.matching(query, recipe))
        if query.kind:
            rows = rows[of_each_word(lambda word: usage.kind(word) == query.kind, bool)]
        if query.text:
            rows = rows[of_each_word(lambda word: query.text in fold(word), bool)]
        if query.descending and query.key != SortKey.LISTED:
            rows = rows[::-1]  # Reversed twice, so that equal words keep the order of the list.
        match query.key:
            case SortKey.LISTED:
                return rows
            case SortKey.WORD:
                keys = of_each_word(fold, np.dtypes.StringDType())
            case SortKey.USES:
                keys = of_each_word(lambda word: usage.count(word) or 0, np.int64)
            case SortKey.KIND:
                keys = of_each_word(lambda word: usage.kind(word).value, np.dtypes.StringDType())
            case SortKey.DECISION:
                keys = self._columns["decision"][rows]
            case SortKey.LABEL:
                keys = np.argsort(np.argsort(LABELS))[self.labels(recipe, rows)]
            case SortKey.CONFIDENCE:  # Words that have none come last either way.
                keys = self._columns["chance"][rows]
                keys[self._columns["confidence"][rows] == 0] = (
                    -np.inf if query.descending else np.inf
                )
        rows = rows[np.argsort(keys, kind="stable")]
        return rows[::-1] if query.descending else rows

    def _count(self, chosen: Mask) -> int:
        return int(np.count_nonzero(self.listed & chosen))

    def _append(self, numbers: Longs, offset: int) -> None:
        places = self._to_change("place")["place"]
        places[numbers] = offset + self._places_taken + np.arange(len(numbers))
        self._places_taken += len(numbers)

    def _describe(self, number: int) -> None:
        self.revision += 1
        if (result := self._results.get(number)) is None:
            return
        inference, label = result.inference, str(result.inference.status)
        columns = self._to_change(*_RESULT_COLUMNS)
        if inference.vector is not None and inference.failures:
            label = INCOMPLETE
        elif inference.vector is not None and result.edits != NO_EDITS:
            label = EDITED
        has_same_edits = result.edits == self.edits.get(number, NO_EDITS)
        columns["label"][number] = LABELS.index(label)
        columns["recipe"][number] = _code(result.provenance.fingerprint) if has_same_edits else 0
        columns["sources"][number] = _code(result.provenance.sources)
        least = STATED_RATES.get(inference.confidence or Confidence.LOW, 0)
        columns["chance"][number] = inference.chance or least
        columns["confidence"][number] = _CONFIDENCES.index(inference.confidence)
        columns["vector"][number] = inference.vector is not None
        columns["senses"][number] = len(inference.senses) > 1
        columns["failed"][number] = bool(inference.failures)

    def _make_room(self) -> None:
        if (size := len(self.words)) > len(self.listed):
            size += size // 8  # So that adding word after word does not copy each time.
            larger = {name: np.zeros(size, dtype) for name, dtype in _COLUMNS.items()}
            for name, column in self._columns.items():
                larger[name][: len(column)] = column
            self._columns = larger

    def _to_change(self, *names: str) -> dict[str, NDArray[Any]]:
        """All the columns. No snapshot shares those that are named."""
        for name in names:
            if not self._columns[name].flags.writeable:
                self._columns[name] = self._columns[name].copy()
        return self._columns


def word_digest(word: str) -> str:
    return blake2b(word.encode(errors="replace"), digest_size=_DIGEST_BYTES).hexdigest()


def _code(fingerprint: str) -> int:
    """A fingerprint as a number that fits a column. It is used only within one process."""
    return hash(fingerprint)
