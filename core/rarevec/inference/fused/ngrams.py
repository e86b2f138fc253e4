"""A clue from spelling: ridge regression from character n-grams to the base's directions.

The regression is solved afresh for each word, on the few base words that share most n-grams with
it. That needs no stored model, names the words that it leaned on, and can leave any word out.
"""

import math
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from rarevec.inference.fused import clues
from rarevec.inference.fused.stored import Arrays, stored_arrays
from rarevec.inference.settings import Evidence
from rarevec.vectors.arrays import Floats, Longs, Mask, top

NGRAMS = clues.ClueKind("ngrams", Evidence.SPELLING)

_SIZES = range(3, 7)
_NEIGHBOURS = 48
_ROWS_READ = 1000
_RIDGE = 0.5
_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)


class _Regression(NamedTuple):
    weights: dict[int, float]
    """Of the rows of the most alike words."""
    explained: float
    best_likeness: float


def _find(batch: clues.WordBatch) -> Iterator[list[clues.Clue]]:
    queries = [query for query in batch.queries if not query.is_phrase]
    fitted = batch.space.from_spellings(NgramIndex, batch.monitor).regress(queries)
    bags = batch.space.mix([each.weights for each in fitted])
    found = {}
    for query, (weights, explained, best), bag in zip(queries, fitted, bags, strict=True):
        if bag:
            # One faint look-alike agrees with itself perfectly. The estimate's length tells more.
            bag = bag._replace(coherence=2 * bag.coherence * sum(map(abs, weights.values())))
        length = clues.length_feature(query.spelling)
        found[query] = NGRAMS.clue(bag, 2 * explained, 2 * best, length)
    return (found.get(query, []) for query in batch.queries)


class NgramIndex:
    """Folded spellings as vectors of length 1, in which each n-gram counts as much as it is rare.

    N-grams are numbered in the order of their hashes.
    """

    def __init__(self, words: Sequence[str]) -> None:
        arrays = stored_arrays("ngrams 1", words, _index)
        self._hashes, self._squares = arrays["hashes"], arrays["squares"]
        """The square of each n-gram's rarity."""
        self._scales = arrays["scales"]
        """What brings each row to length 1."""
        self._words, self._word_starts = arrays["words"], arrays["word_starts"]
        """The rows that have each n-gram, one n-gram after another."""
        self._ngrams, self._ngram_starts = arrays["ngrams"], arrays["ngram_starts"]
        """The n-grams of each row, one row after another."""

    def _ngrams_of(self, words: Sequence[str]) -> list[Longs]:
        """The numbers of each word's distinct n-grams, with -1 for each that no base word has."""
        owners, hashes = _hash_ngrams(words)
        order = np.lexsort((hashes, owners))
        owners, hashes = owners[order], hashes[order]
        is_first = _differ_from_previous(owners) | _differ_from_previous(hashes)
        owners, hashes = owners[is_first], hashes[is_first]
        numbers = np.searchsorted(self._hashes, hashes)
        numbers[self._hashes[numbers] != hashes] = -1
        starts = np.searchsorted(owners, np.arange(len(words) + 1)).tolist()
        return [numbers[start:stop] for start, stop in pairwise(starts)]

    def regress(self, queries: Sequence[clues.ClueQuery]) -> list[_Regression]:
        """Each step is taken for all words before the next, which keeps it in the CPU's cache."""
        ngrams = self._ngrams_of([query.spelling for query in queries])
        known = [own[own >= 0] for own in ngrams]
        alike = list(map(self._most_alike, known, [query.hidden for query in queries]))
        products = list(map(self._products, alike, known))
        # A word with fewer look-alikes has equations that give the others the weight 0.
        grams = np.zeros((len(queries), _NEIGHBOURS, _NEIGHBOURS), np.float32)
        likeness, scales = np.zeros((2, len(queries), _NEIGHBOURS), np.float32)
        for at, (rows, own) in enumerate(zip(alike, products, strict=True)):
            size, unknown = len(rows), len(ngrams[at]) - len(known[at])
            square = self._squares[known[at]].sum() + unknown * math.log1p(len(self._scales)) ** 2
            grams[at, :size, :size], scales[at, :size] = own[:-1, :-1], self._scales[rows]
            likeness[at, :size] = own[-1, :-1] / (math.sqrt(square) or 1)
        likeness *= scales
        grams *= scales[:, :, None] * scales[:, None]
        grams[:, np.eye(_NEIGHBOURS, dtype=bool)] = 1 + _RIDGE
        weights = np.linalg.solve(grams, likeness[..., None])[..., 0]
        by_row = (
            dict(zip(rows.tolist(), own, strict=False))
            for rows, own in zip(alike, weights.tolist(), strict=True)
        )
        explained, best = np.vecdot(likeness, weights).tolist(), likeness.max(axis=1).tolist()
        return list(map(_Regression, by_row, explained, best))

    def _most_alike(self, ngrams: Longs, hidden: frozenset[int]) -> Longs:
        """By the rarest of the n-grams. The others would take most of the time, and tell little."""
        ngrams = ngrams[(-self._squares[ngrams]).argsort(kind="stable")]
        starts, stops = self._word_starts[ngrams], self._word_starts[ngrams + 1]
        sizes = stops - starts
        used = sizes.cumsum().searchsorted(_ROWS_READ) + 1
        spans = map(slice, starts[:used].tolist(), stops[:used].tolist())
        lists = map(self._words.__getitem__, spans)
        rows = np.concatenate([self._words[:0], *lists], dtype=np.intp)
        # Each row's products are summed at one of its places, so no array of all rows is filled.
        places = np.empty(len(self._scales), np.int32)
        places[rows] = np.arange(len(rows), dtype=np.int32)
        sums = np.bincount(places.take(rows), self._squares[ngrams[:used]].repeat(sizes[:used]))
        rows = rows.take(summed := (sums > 0).nonzero()[0])
        likeness = sums.take(summed).astype(np.float32) * self._scales.take(rows)
        rows = rows[top(likeness, _NEIGHBOURS + len(hidden))]
        return rows[[row not in hidden for row in rows.tolist()]][:_NEIGHBOURS] if hidden else rows

    def _products(self, rows: Longs, last: Longs) -> Floats:
        """Between these words and a `last` one with these n-grams. The diagonal is incomplete."""
        starts = self._ngram_starts[rows]
        sizes = self._ngram_starts[rows + 1] - starts
        owners = np.arange(len(rows)).repeat(sizes)
        places = np.arange(len(owners)) + (starts + sizes - sizes.cumsum())[owners]
        keys = self._ngrams.take(places).astype(np.int64) << 32 | owners
        keys = np.sort(np.concatenate([keys, last << 32 | len(rows)]))
        ngrams, owners = keys >> 32, keys & 0xFFFFFFFF
        # Only the n-grams that two of the words share matter, and those are few.
        pairs = (ngrams[1:] == ngrams[:-1]).nonzero()[0]
        is_first = _differ_from_previous(shared := ngrams[pairs])
        columns, rarities = is_first.cumsum() - 1, np.sqrt(self._squares[shared[is_first]])
        has = np.zeros((len(rarities), len(rows) + 1), np.float32)
        has[columns, owners[pairs]] = has[columns, owners[pairs + 1]] = rarities[columns]
        products: Floats = has.T @ has
        return products


def _index(words: Sequence[str]) -> Arrays:
    from scipy import sparse

    rows, hashes = _hash_ngrams(words)
    known, numbers = np.unique(hashes, return_inverse=True)
    places = rows.astype(np.int32), numbers.astype(np.int32)
    by_word = sparse.csr_array((np.ones(len(rows), bool), places), (len(words), len(known)))
    by_ngram = by_word.tocsc()
    squares = np.square(np.log1p(len(words) / np.diff(by_ngram.indptr)), dtype=np.float32)
    sums = by_word @ squares
    return {
        "hashes": np.append(known, np.uint64(2**64 - 1)),  # A search never runs past the end.
        "squares": squares,
        "scales": 1 / np.sqrt(sums + (sums == 0)),
        "words": by_ngram.indices,
        "word_starts": by_ngram.indptr,
        "ngrams": by_word.indices,
        "ngram_starts": by_word.indptr,
    }


def _differ_from_previous(values: NDArray[np.integer]) -> Mask:
    differs = np.ones(len(values), bool)
    differs[1:] = values[1:] != values[:-1]
    return differs


def _hash_ngrams(words: Sequence[str]) -> tuple[Longs, NDArray[np.uint64]]:
    """The word and the 64-bit hash of every n-gram of every `<word>`."""
    marked = [f"<{word[: clues.LONGEST_WORD]}>" for word in words]
    letters = np.frombuffer("".join(marked).encode("utf-32-le", "replace"), np.uint32)
    owners = np.repeat(np.arange(len(words)), list(map(len, marked)))
    # In a script of thousands of characters, one character already means something.
    is_ideograph = (letters >= 0x3400) & (letters < 0xA000)
    hashes = np.zeros(len(letters) + 1, np.uint64)
    rows, found = [owners[:0]], [hashes[:0]]
    for size in range(1, min(_SIZES.stop, len(letters) + 1)):
        hashes = (hashes[:-1] + letters[size - 1 :]) * _MULTIPLIER
        hashes ^= hashes >> np.uint64(29)
        within = owners[: len(hashes)] == owners[size - 1 :]
        if size < _SIZES.start:
            within &= is_ideograph[: len(hashes)] | is_ideograph[size - 1 :]
        rows.append(owners[: len(hashes)][within])
        found.append(hashes[within])
    return np.concatenate(rows), np.concatenate(found)


PROVIDER = clues.ClueProvider("ngrams", 2, (NGRAMS,), _find)
