"""The geometry in which evidence is added up, and the way back to the base's own vectors."""

from collections.abc import Iterable, Sequence
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np

from rarevec.vectors.arrays import Doubles, Floats, Longs, lengths, top, unit
from rarevec.vectors.table import Vectors

COMMON_WORDS = 200_000
"""Statistics and spellings come from this many first words: the tail of a large table is noise."""

_SMOOTHING = 1e-4
_LEAST_COUNT, _WORDS_PER_OCCURRENCE, _ZIPF_EXPONENT = 10, 5000, 1.2
_WORDS_NAMED = 5


class Bag(NamedTuple):
    """A weighted sum of base words."""

    direction: Floats
    coherence: float
    """The length of the mean: 1 if all the words point the same way."""
    size: int
    words: tuple[str, ...]
    """The words that weigh most."""


class Space:
    """A word's *direction* is its unit vector less the mean of all, at length 1 again.

    All vectors of a model share a large mean, which would swamp any average of many words.
    """

    def __init__(self, base: Vectors) -> None:
        self.base = base
        self.counts = occurrences(base)
        self.row = lru_cache(maxsize=1 << 18)(base.find)
        common = base.matrix[:COMMON_WORDS]
        sizes = lengths(common)
        self._mean: Floats = np.reciprocal(sizes * len(common)) @ common
        self._radius = np.float32(max(1 - float(self._mean @ self._mean), 1e-6) ** 0.5)
        self._length = float(np.median(sizes))

    @cached_property
    def importance(self) -> Floats:
        """Near 0 for the commonest words and near 1 for rare ones (Arora et al. 2017)."""
        shares: Doubles = self.counts / self.counts.sum()
        return (_SMOOTHING / (_SMOOTHING + shares)).astype(np.float32)

    def rows_of(self, word: str) -> frozenset[int]:
        """The rows of `word` as it is typed, in lower case, in capitals and capitalised."""
        spellings = (word, word.lower(), word.upper(), word.capitalize())
        return frozenset(row for each in spellings if (row := self.base.find(each)) is not None)

    def directions(self, rows: Sequence[int] | Longs) -> Floats:
        return unit(unit(self.base.matrix[rows]) - self._mean)

    def vector(self, direction: Floats) -> Floats:
        """A vector with that direction, and with the mean and the length of the base's own."""
        return unit(self._mean + self._radius * unit(direction)) * np.float32(self._length)

    def bag(self, weighted: Iterable[tuple[str, float]], hidden: frozenset[int]) -> Bag | None:
        """Sum words, each times its weight and its importance. `hidden` rows are left out."""
        weights: dict[int, float] = {}
        for word, weight in weighted:
            if (row := self.row(word)) is not None and row not in hidden:
                weights[row] = weights.get(row, 0.0) + weight
        rows = list(weights)
        return self.mix(rows, np.array(list(weights.values()), np.float32) * self.importance[rows])

    def mix(self, rows: Sequence[int] | Longs, weights: Floats) -> Bag | None:
        if not (total := float(np.abs(weights).sum())):
            return None
        mean = weights @ self.directions(rows) / np.float32(total)
        leading, least = top(weights, _WORDS_NAMED), weights.max() / 4
        named = tuple(self.base.words[rows[at]] for at in leading if weights[at] >= least)
        return Bag(unit(mean), float(np.linalg.norm(mean)), len(rows), named)


def occurrences(base: Vectors) -> Longs:
    """How often the base saw each word. Files do not say, so Zipf's law guesses from the order."""
    if base.counts is not None:
        return np.maximum(base.counts, 1)
    rarity = len(base) / np.arange(1, len(base) + 1)
    # A larger table comes from a larger corpus, in which even its last word is common.
    least = max(_LEAST_COUNT, len(base) / _WORDS_PER_OCCURRENCE)
    return (least * rarity**_ZIPF_EXPONENT).astype(np.int64)
