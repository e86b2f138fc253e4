"""Large lists of words: an index of their rows, their repeats, and walking them in chunks."""

from collections.abc import Iterator, Mapping, Sequence
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from rarevec.monitor import Monitor

Word = TypeVar("Word", str, int)

_EMPTY = -1
_WORDS_PER_CHUNK = 10_000


def in_chunks(words: Sequence[str]) -> Iterator[Sequence[str]]:
    """Slices of `words`. One built-in call on them all would hold the GIL and stall the window."""
    return (words[at : at + _WORDS_PER_CHUNK] for at in range(0, len(words), _WORDS_PER_CHUNK))


def tracked(words: Sequence[Word], stage: str, monitor: Monitor) -> Iterator[Word]:
    """As `Monitor.track`, for words or their ids, with one report for each chunk."""
    for start in range(0, len(words), _WORDS_PER_CHUNK):
        monitor.report(stage, start, len(words), "words")
        yield from words[start : start + _WORDS_PER_CHUNK]
    monitor.report(stage, len(words), len(words), "words")


class WordIndex(Mapping[str, int]):
    """A hash table of row numbers, in a seventh of the memory of a `dict` and quicker to build.

    A word has the first free slot from its hash onwards.
    """

    def __init__(self, words: tuple[str, ...]) -> None:
        if repeated := repeated_rows(words):
            raise ValueError(f"Words must be distinct, but {words[repeated[0]]!r} is repeated.")
        slots = np.full(1 << (2 * len(words)).bit_length(), _EMPTY, np.int32)
        self._words, self._slots, self._mask = words, slots.data, len(slots) - 1
        start = 0
        for chunk in in_chunks(words):
            rows, places = np.arange(start, start + len(chunk)), _hashes(chunk) & self._mask
            while len(rows):
                is_free = slots[places] == _EMPTY
                slots[places[is_free]] = rows[is_free]
                waits = slots[places] != rows
                rows, places = rows[waits], (places[waits] + 1) & self._mask
            start += len(chunk)

    def __reduce__(self) -> tuple[type["WordIndex"], tuple[tuple[str, ...]]]:
        """Another process has other hashes."""
        return WordIndex, (self._words,)

    def __len__(self) -> int:
        return len(self._words)

    def __iter__(self) -> Iterator[str]:
        return iter(self._words)

    def __getitem__(self, word: str) -> int:
        if (row := self.row(word)) is None:
            raise KeyError(word)
        return row

    def row(self, word: str) -> int | None:
        """`get`, without the cost of an exception for a missing word."""
        place = hash(word) & self._mask
        while (row := self._slots[place]) != _EMPTY:
            if self._words[row] == word:
                return row
            place = (place + 1) & self._mask
        return None


def repeated_rows(words: Sequence[str]) -> list[int]:
    """The positions of the words that have come before."""
    hashes = np.concatenate([_hashes(()), *map(_hashes, in_chunks(words))])
    hashes.sort()
    if not (shared := set(hashes[1:][hashes[1:] == hashes[:-1]].tolist())):
        return []
    first: dict[str, int] = {}
    suspects = ((row, word) for row, word in enumerate(words) if hash(word) in shared)
    return [row for row, word in suspects if first.setdefault(word, row) != row]


def _hashes(words: Sequence[str]) -> NDArray[np.int64]:
    return np.fromiter(map(hash, words), np.int64, len(words))
