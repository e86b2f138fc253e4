"""All the uses of a term as the rows of a concordance, which are sorted and quoted by place."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from itertools import combinations
from typing import Self, TypeAlias, overload

import numpy as np

from rarevec.contexts.concordance import all_places, token_runs
from rarevec.contexts.indexed import IndexedCorpus, indexed
from rarevec.contexts.packing import ID_BITS
from rarevec.contexts.postings import NO_USES
from rarevec.corpus.encoded import Corpus, token_id, written_text
from rarevec.corpus.written import Quotation
from rarevec.monitor import Monitor
from rarevec.text.alphabet import alphabetical
from rarevec.text.language import get_language
from rarevec.text.words import HAN_RUN
from rarevec.vectors.arrays import Longs

PlacesByRun: TypeAlias = dict[tuple[int, ...], Longs]

_TOKENS_COMPARED = 5
"""On one side of a use. A row of the window shows about so many."""
_MOST_CUTS = 8
"""Ways of cutting one form into words, among which those that were counted are sought."""
_QUOTED_AT_ONCE = 1000
"""Uses, when all are read in turn."""


class UseOrder(StrEnum):
    """Words are compared from the nearest on, and uses that tie stay in the order of the text."""

    TEXT = "text"
    LEFT = "left"
    FORM = "form"
    RIGHT = "right"


@dataclass(frozen=True, eq=False)
class UseList(Sequence[Quotation]):
    """It holds 16 bytes for each use, and reads the text only of those that are asked for."""

    text: IndexedCorpus
    runs: Sequence[tuple[int, ...]]
    """The tokens of each form."""
    places: Longs
    forms: Longs
    """For each place, which of the `runs` begins there."""

    @classmethod
    def of_forms(cls, corpus: Corpus, forms: Iterable[str], monitor: Monitor) -> Self:
        """In the order of the text. Forms that begin at one place are one use, of the longer.

        Given `Term.forms`, which has their counts, it finds just the uses that were counted.
        """
        text, found = indexed(corpus, monitor), PlacesByRun()
        for form in forms:
            monitor.check()
            found |= _uses_of(text, form, forms[form] if isinstance(forms, Mapping) else None)
        return cls.at_places(text, found.items(), monitor)

    @classmethod
    def at_places(
        cls, corpus: Corpus, found: Iterable[tuple[tuple[int, ...], Longs]], monitor: Monitor
    ) -> Self:
        """`found` has runs of tokens, each with the places at which it begins."""
        longest_first = sorted(found, key=lambda pair: -len(pair[0]))
        every = np.concatenate([NO_USES.places, *(places for _, places in longest_first)])
        forms = np.repeat(np.arange(len(longest_first)), [len(own) for _, own in longest_first])
        places, firsts = np.unique(every, return_index=True)
        runs = [run for run, _ in longest_first]
        return cls(indexed(corpus, monitor), runs, places, forms[firsts])

    def sorted(self, order: UseOrder, *, reverse: bool = False) -> Self:
        keys = self._ranks(self._compared(order))
        rows = np.lexsort((self.places, *keys[::-1]))
        return self.select(rows[::-1] if reverse else rows)

    def select(self, rows: Longs | slice) -> Self:
        return replace(self, places=self.places[rows], forms=self.forms[rows])

    def __len__(self) -> int:
        return len(self.places)

    @overload
    def __getitem__(self, at: int) -> Quotation: ...
    @overload
    def __getitem__(self, at: slice) -> Self: ...
    def __getitem__(self, at: int | slice) -> Quotation | Self:
        return self.select(at) if isinstance(at, slice) else next(iter(self.select(np.array([at]))))

    def __iter__(self) -> Iterator[Quotation]:
        return self.quotations()

    def quotations(self, *, whole: bool = False) -> Iterator[Quotation]:
        """A `whole` one is just its sentence."""
        written = written_text(self.text)
        for start in range(0, len(self), _QUOTED_AT_ONCE):
            some, quoted = self[start : start + _QUOTED_AT_ONCE], dict[int, Quotation]()
            for form in set(some.forms.tolist()):
                rows = np.flatnonzero(some.forms == form)
                tokens = [self.text.words[token] for token in self.runs[form]]
                uses = written.quote(some.places[rows], tokens, exactly=True, whole=whole)
                quoted |= zip(rows.tolist(), uses, strict=True)
            yield from map(quoted.__getitem__, range(len(some)))

    def _compared(self, order: UseOrder) -> Longs:
        """The ids to sort by, in a row for each distance. Beyond the line they are -1."""
        if order == UseOrder.TEXT or not len(self):
            return np.zeros((0, len(self)), np.int64)
        lengths = np.array([len(run) for run in self.runs])[self.forms]
        steps = np.arange(lengths.max() if order == UseOrder.FORM else _TOKENS_COMPARED)[:, None]
        if order == UseOrder.LEFT:
            places = self.places - 1 - steps
        elif order == UseOrder.RIGHT:
            places = self.places + lengths + steps
        else:
            places = np.where(steps < lengths, self.places + steps, -1)
        packed = self.text.postings.packed
        tokens = packed.take(places, mode="clip")
        is_beyond = (tokens < 0) | (places < 0) | (places >= len(packed))
        return np.where(np.logical_or.accumulate(is_beyond), np.int64(-1), tokens & ID_BITS)

    def _ranks(self, ids: Longs) -> Longs:
        """The place of each id's word in the alphabet, after -1."""
        is_used = np.zeros(len(self.text.words) + 1, bool)
        is_used[ids] = True
        key = alphabetical(get_language(self.text.files.options.language))
        keys = {at: key(self.text.words[at]) for at in np.flatnonzero(is_used[:-1]).tolist()}
        ranks = np.zeros(len(is_used), np.int64)
        ranks[sorted(keys, key=keys.__getitem__)] = np.arange(1, len(keys) + 1)
        return ranks[ids]


def _uses_of(text: IndexedCorpus, form: str, count: int | None) -> PlacesByRun:
    """The first reading that has the `count`, or else the first that has any uses."""
    first = PlacesByRun()
    for reading in _readings(text, form):
        if (total := sum(map(len, reading.values()))) and count in (None, total):
            return reading
        if total and not first:
            first = reading
    return first or (_within_a_token(text, form, count) if count else {})


def _readings(text: IndexedCorpus, form: str) -> Iterator[PlacesByRun]:
    """The ways in which a form may have been counted: it does not say what its tokens were."""
    if HAN_RUN.search(form):
        yield (cuts := _segmented(text, form))
        commonest = sorted(cuts, key=lambda run: -len(cuts[run]))[:_MOST_CUTS]
        for size in range(1, len(commonest)):
            yield from ({run: cuts[run] for run in some} for some in combinations(commonest, size))
    for run in token_runs(text, form):
        yield {run: all_places(text, run, form)}
        yield from ({run: text.postings.places(run, may_pause=may)} for may in (False, True))


def _within_a_token(text: IndexedCorpus, form: str, count: int) -> PlacesByRun:
    """A long form that the text gives may stand only in a compound, and is then counted once."""
    normal = get_language(text.files.options.language).normalise(form)
    for token, word in enumerate(text.words):
        if normal in word and len(places := text.postings.places([token])):
            return {(token,): places[:count]}
    return {}


def _segmented(text: IndexedCorpus, form: str) -> PlacesByRun:
    """Its surroundings decide where Chinese is cut into words."""
    found = PlacesByRun()
    waiting: list[tuple[tuple[int, ...], str]] = [((), form)]
    while waiting:
        begun, rest = waiting.pop()
        for end in range(1, len(rest.partition(" ")[0]) + 1):
            may_cut = rest[end : end + 1] in ("", " ") or HAN_RUN.search(rest[end - 1 : end + 1])
            token = token_id(text, rest[:end]) if may_cut else None
            if token is None or not len(places := all_places(text, run := (*begun, token), form)):
                continue
            if left := rest[end:].lstrip():
                waiting.append((run, left))
            else:
                found[run] = places
    return found
