"""The geometry in which evidence is added up, and the way back to the base's own vectors."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import accumulate, chain, islice, pairwise
from typing import NamedTuple, TypeAlias, TypeVar

import numpy as np

from rarevec.errors import SettingError
from rarevec.monitor import Memo, Monitor
from rarevec.text.words import fold, simplified
from rarevec.vectors.arrays import Floats, Longs, unit
from rarevec.vectors.table import Vectors, plain_words, rows_of_word

Made = TypeVar("Made")
Weighted: TypeAlias = Iterable[tuple[str, float]]

COMMON_WORDS = 200_000
"""Statistics and spellings come from this many first words: the tail of a large table is noise."""
PLACE_OF_COMMON_WORDS = 0.35
"""On the axis of commonness, where a base has one. A word of middling frequency is at 0."""

_SMOOTHING = 1e-4
_LEAST_COUNT, _WORDS_PER_OCCURRENCE, _ZIPF_EXPONENT = 10, 5000, 1.2
_WORDS_NAMED = 5
_ROWS_REMEMBERED = 1 << 18
_LEAST_GAP = 1e-6
"""A squared distance from the mean that is smaller than this is rounding."""
_VALUES_PER_CHUNK = 1 << 18


class Bag(NamedTuple):
    """A weighted sum of base words."""

    direction: Floats
    coherence: float
    """The length of the mean: 1 if all the words point the same way."""
    size: int
    words: tuple[str, ...]
    """The words that weigh most."""


class _Rows(dict[str, int | None]):
    """`Vectors.find`, remembered. `lru_cache` would take twice as long for each token."""

    def __init__(self, base: Vectors) -> None:
        self._find = base.find

    def __missing__(self, word: str) -> int | None:
        row = self._find(word)
        if len(self) < _ROWS_REMEMBERED:
            self[word] = row
        return row


class Space:
    """A word's *direction* is its unit vector less the mean of all, at length 1 again.

    All vectors of a model share a large mean, which would swamp any average of many words.
    `commonness` is an axis that shows only how common a word is, and is no part of a direction.
    """

    def __init__(self, base: Vectors, monitor: Monitor, commonness: Floats | None = None) -> None:
        squares = _squared_lengths(base, monitor)
        self.base, self._memo, self._commonness = base, Memo(), commonness
        self.words = plain_words(base)
        """As a text spells them, where the base has keys such as `otter_NOUN`."""
        self.counts = occurrences(base)
        self.total_count = int(self.counts.sum())
        shares = self.counts / self.total_count
        self.importance: Floats = (_SMOOTHING / (_SMOOTHING + shares)).astype(np.float32)
        """Near 0 for the commonest words and near 1 for rare ones (Arora et al. 2017)."""
        self.row = _Rows(base).__getitem__
        common, sizes = base.matrix[:COMMON_WORDS], np.sqrt(squares + (squares == 0))
        # BLAS would round this sum differently for each number of threads.
        mean = np.einsum("i,ij", 1 / (sizes[:COMMON_WORDS] * len(common)), common)
        self._mean = self._without_commonness(mean)
        self._radius = np.float32(max(1 - float(self._mean @ self._mean), 1e-6) ** 0.5)
        self._length = float(np.median(sizes[:COMMON_WORDS]))
        products = np.vecdot(base.matrix, self._mean) / sizes
        gaps = (squares > 0) - 2 * products + self._mean @ self._mean
        if commonness is not None:
            gaps -= np.square(np.vecdot(base.matrix, commonness) / sizes)
        self._of_mean: Floats = 1 / np.sqrt(np.maximum(gaps, _LEAST_GAP))
        self._of_vector: Floats = self._of_mean / sizes
        """A row's direction is its vector times this, less the mean times `_of_mean`."""

    def from_spellings(self, build: Callable[[list[str]], Made], monitor: Monitor) -> Made:
        """What `build` makes of the common words' folded spellings. It is called only once."""
        return self._memo.get(build, lambda: build(self._spellings), monitor)

    @cached_property
    def _spellings(self) -> list[str]:
        words = islice(self.words, COMMON_WORDS)
        return [word.lower() if word.isascii() else fold(simplified(word)) for word in words]

    def visible(self, folded: str, hidden: frozenset[int] = frozenset()) -> int | None:
        """The row of a folded spelling, unless it is hidden."""
        row = self.base.find_folded(folded)
        return None if row in hidden else row

    def rows_of(self, word: str) -> frozenset[int]:
        """The rows of `word` as it is typed, in lower case, in capitals and capitalised."""
        if word.isascii() and self.row(word) is None:
            return frozenset()
        spellings = (word, word.lower(), word.upper(), word.capitalize())
        return frozenset(row for each in set(spellings) for row in rows_of_word(self.base, each))

    def directions(self, rows: Sequence[int] | Longs) -> Floats:
        if len(rows) == 1:  # The commonest case, which one vector's path does more quickly.
            return self.direction(self.base.matrix[rows[0]])[np.newaxis]
        return self.direction(self.base.matrix[rows])

    def direction(self, vector: Floats) -> Floats:
        return unit(self._without_commonness(unit(vector)) - self._mean)

    def vector(self, direction: Floats, *, is_common: bool = False) -> Floats:
        """A vector with that direction, and with the mean and the length of the base's own."""
        vector = self._mean + self._radius * unit(self._without_commonness(direction))
        if is_common and self._commonness is not None:
            vector += np.float32(PLACE_OF_COMMON_WORDS) * self._commonness
        return unit(vector) * np.float32(self._length)

    def _without_commonness(self, vectors: Floats) -> Floats:
        if (axis := self._commonness) is None:
            return vectors
        rest: Floats = vectors - np.vecdot(vectors, axis)[..., None] * axis
        return rest

    def bag(self, weighted: Weighted, hidden: frozenset[int]) -> Bag | None:
        """Sum words, each times its weight and its importance. `hidden` rows are left out."""
        return self.mix([self.weigh(weighted, hidden)], self.importance)[0]

    def weigh(self, weighted: Weighted, hidden: frozenset[int]) -> dict[int, float]:
        """The summed weight of each row that is not hidden."""
        weights: dict[int, float] = {}
        row_of = self.row
        for word, weight in weighted:
            if (row := row_of(word)) is not None and row not in hidden:
                weights[row] = weights.get(row, 0.0) + weight
        return weights

    def mix(
        self, bags: Sequence[Mapping[int, float]], factors: Floats | None = None
    ) -> list[Bag | None]:
        """Sum the rows of each bag, times their weights there and any `factors` of the rows."""
        if not any(sizes := list(map(len, bags))):
            return [None] * len(bags)
        rows = np.fromiter(chain.from_iterable(bags), np.intp)
        weights = np.fromiter(chain.from_iterable([each.values() for each in bags]), np.float32)
        if factors is not None:
            weights *= factors[rows]
        owners, starts = np.arange(len(bags)).repeat(sizes), list(accumulate(sizes, initial=0))
        scaled = weights * self._of_vector[rows]
        sums = np.zeros((len(bags), self.base.dim), np.float32)
        for at, (start, stop) in enumerate(pairwise(starts)):
            if stop > start:
                np.dot(scaled[start:stop], self.base.matrix.take(rows[start:stop], 0), sums[at])
        of_mean = np.bincount(owners, weights * self._of_mean[rows], len(bags)).astype(np.float32)
        sums = self._without_commonness(sums) - of_mean[:, None] * self._mean
        totals = np.bincount(owners, np.abs(weights), len(bags)).tolist()
        sum_lengths = np.sqrt(np.vecdot(sums, sums)).tolist()
        named = self._leading_words(rows, weights, owners, starts)
        return [
            Bag(direction, length / total, size, words) if total else None
            for direction, length, total, size, words in zip(
                unit(sums), sum_lengths, totals, sizes, named, strict=True
            )
        ]

    def _leading_words(
        self, rows: Longs, weights: Floats, owners: Longs, starts: list[int]
    ) -> list[tuple[str, ...]]:
        # One key sorts by bag and then by falling weight, since positive floats sort as their bits.
        keys = owners << 32 | ~(weights.clip(0) + 0).view(np.uint32)
        order, firsts = keys.argsort(kind="stable"), np.array(starts)[owners]
        is_heavy = weights[order] >= weights[order[firsts]] / 4
        named = order[is_heavy & (np.arange(len(rows)) < firsts + _WORDS_NAMED)]
        words = tuple(map(self.words.__getitem__, rows[named].tolist()))
        limits = owners[named].searchsorted(np.arange(len(starts))).tolist()
        return [words[start:stop] for start, stop in pairwise(limits)]


def row_chunks(matrix: Floats) -> Iterator[slice]:
    """One call on a whole large matrix could not be cancelled, and might stall the window."""
    step = max(_VALUES_PER_CHUNK // max(matrix.shape[1], 1), 1)
    return (slice(start, start + step) for start in range(0, len(matrix), step))


def _squared_lengths(base: Vectors, monitor: Monitor) -> Floats:
    """Refuses a base that is not usable."""
    if not base.matrix.size:
        raise SettingError(f"The base is empty ({len(base)} words × {base.dim}). Choose another.")
    squares = np.empty(len(base), np.float32)
    for rows in row_chunks(base.matrix):
        monitor.report("Preparing the base")
        squares[rows] = np.einsum("ij,ij->i", base.matrix[rows], base.matrix[rows])
    if not (is_finite := np.isfinite(squares)).all():
        raise SettingError(
            f"The base's vector for “{base.words[is_finite.argmin()]}” has a value that "
            "is NaN, infinite or too large. Remove that word, or choose another base."
        )
    return squares


def occurrences(base: Vectors) -> Longs:
    """How often the base saw each word. Files do not say, so Zipf's law guesses from the order."""
    if base.counts is not None:
        return np.maximum(base.counts, 1)
    rarity = len(base) / np.arange(1, len(base) + 1)
    # A larger table comes from a larger corpus, in which even its last word is common.
    least = max(_LEAST_COUNT, len(base) / _WORDS_PER_OCCURRENCE)
    return (least * rarity**_ZIPF_EXPONENT).astype(np.int64)
