"""The geometry in which evidence is added up, and the way back to the base's own vectors."""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import islice
from typing import NamedTuple, TypeAlias, TypeVar

import numpy as np

from rarevec.errors import SettingError
from rarevec.monitor import Memo, Monitor
from rarevec.text.words import fold, simplified
from rarevec.vectors.arrays import Floats, Longs, lengths, unit
from rarevec.vectors.table import Vectors, plain_words, rows_of_word

Made = TypeVar("Made")
Weighted: TypeAlias = Iterable[tuple[str, float]]

COMMON_WORDS = 200_000
"""Statistics and spellings come from this many first words: the tail of a large table is noise."""

_SMOOTHING = 1e-4
_LEAST_COUNT, _WORDS_PER_OCCURRENCE, _ZIPF_EXPONENT = 10, 5000, 1.2
_WORDS_NAMED = 5
_VALUES_PER_CHUNK = 1 << 18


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

    def __init__(self, base: Vectors, monitor: Monitor) -> None:
        _require_usable(base, monitor)
        self.base, self._memo = base, Memo()
        self.words = plain_words(base)
        """As a text spells them, where the base has keys such as `otter_NOUN`."""
        self.counts = occurrences(base)
        self.total_count = int(self.counts.sum())
        shares = self.counts / self.total_count
        self.importance: Floats = (_SMOOTHING / (_SMOOTHING + shares)).astype(np.float32)
        """Near 0 for the commonest words and near 1 for rare ones (Arora et al. 2017)."""
        self.row = lru_cache(maxsize=1 << 18)(base.find)
        common = base.matrix[:COMMON_WORDS]
        sizes = lengths(common)
        self._mean: Floats = np.reciprocal(sizes * len(common)) @ common
        self._radius = np.float32(max(1 - float(self._mean @ self._mean), 1e-6) ** 0.5)
        self._length = float(np.median(sizes))

    def from_spellings(self, build: Callable[[list[str]], Made], monitor: Monitor) -> Made:
        """What `build` makes of the common words' folded spellings. It is called only once."""
        folded = (fold(simplified(word)) for word in islice(self.words, COMMON_WORDS))
        return self._memo.get(build, lambda: build(list(folded)), monitor)

    def visible(self, folded: str, hidden: frozenset[int] = frozenset()) -> int | None:
        """The row of a folded spelling, unless it is hidden."""
        row = self.base.find_folded(folded)
        return None if row in hidden else row

    def rows_of(self, word: str) -> frozenset[int]:
        """The rows of `word` as it is typed, in lower case, in capitals and capitalised."""
        spellings = (word, word.lower(), word.upper(), word.capitalize())
        return frozenset(row for each in spellings for row in rows_of_word(self.base, each))

    def directions(self, rows: Sequence[int] | Longs) -> Floats:
        if len(rows) == 1:  # The commonest case, which one vector's path does more quickly.
            return self.direction(self.base.matrix[rows[0]])[np.newaxis]
        return self.direction(self.base.matrix[rows])

    def direction(self, vector: Floats) -> Floats:
        return unit(unit(vector) - self._mean)

    def vector(self, direction: Floats) -> Floats:
        """A vector with that direction, and with the mean and the length of the base's own."""
        return unit(self._mean + self._radius * unit(direction)) * np.float32(self._length)

    def bag(self, weighted: Weighted, hidden: frozenset[int]) -> Bag | None:
        """Sum words, each times its weight and its importance. `hidden` rows are left out."""
        weights: dict[int, float] = {}
        for word, weight in weighted:
            if (row := self.row(word)) is not None and row not in hidden:
                weights[row] = weights.get(row, 0.0) + weight
        if not (rows := list(weights)):
            return None
        return self.mix(rows, np.array(list(weights.values()), np.float32) * self.importance[rows])

    def mix(self, rows: Sequence[int] | Longs, weights: Floats) -> Bag | None:
        if not len(rows) or not (total := float(np.abs(weights).sum())):
            return None
        mean, sizes = weights @ self.directions(rows) / np.float32(total), weights.tolist()
        leading = sorted(range(len(sizes)), key=sizes.__getitem__, reverse=True)[:_WORDS_NAMED]
        least = sizes[leading[0]] / 4
        named = tuple(self.words[rows[at]] for at in leading if sizes[at] >= least)
        return Bag(unit(mean), math.sqrt(mean @ mean), len(rows), named)


def row_chunks(matrix: Floats) -> Iterator[slice]:
    """One call on a whole large matrix could not be cancelled, and might stall the window."""
    step = max(_VALUES_PER_CHUNK // max(matrix.shape[1], 1), 1)
    return (slice(start, start + step) for start in range(0, len(matrix), step))


def _require_usable(base: Vectors, monitor: Monitor) -> None:
    if not base.matrix.size:
        raise SettingError(f"The base is empty ({len(base)} words × {base.dim}). Choose another.")
    for rows in row_chunks(base.matrix):
        monitor.report("Preparing the base")
        is_finite = np.isfinite(np.einsum("ij,ij->i", base.matrix[rows], base.matrix[rows]))
        if not is_finite.all():
            raise SettingError(
                f"The base's vector for “{base.words[rows][is_finite.argmin()]}” has a value that "
                "is NaN, infinite or too large. Remove that word, or choose another base."
            )


def occurrences(base: Vectors) -> Longs:
    """How often the base saw each word. Files do not say, so Zipf's law guesses from the order."""
    if base.counts is not None:
        return np.maximum(base.counts, 1)
    rarity = len(base) / np.arange(1, len(base) + 1)
    # A larger table comes from a larger corpus, in which even its last word is common.
    least = max(_LEAST_COUNT, len(base) / _WORDS_PER_OCCURRENCE)
    return (least * rarity**_ZIPF_EXPONENT).astype(np.int64)
