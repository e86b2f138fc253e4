"""A clue from spelling: ridge regression from character n-grams to the base's directions.

The regression is solved afresh for each word, on the few base words that share most n-grams with
it. That needs no stored model, names the words that it leaned on, and can leave any word out.
"""

import math
from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from rarevec.inference.fused import clues
from rarevec.inference.fused.stored import Arrays, stored_arrays
from rarevec.inference.settings import Evidence
from rarevec.vectors.arrays import Floats, Longs, Mask, top

NGRAMS = clues.ClueKind("ngrams", Evidence.SPELLING)

_SIZES = range(3, 7)
_NEIGHBOURS = 48
_ROWS_READ = 1500
_RIDGE = 0.5
_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)


def _find(batch: clues.WordBatch) -> Iterator[list[clues.Clue]]:
    index = batch.space.from_spellings(NgramIndex, batch.monitor)
    ngrams = index.ngrams_of([query.spelling for query in batch.queries])
    for query, own in zip(batch.queries, ngrams, strict=True):
        if query.is_phrase:
            yield []
            continue
        rows, likeness, weights = index.regress(own, query.hidden)
        if bag := batch.space.mix(rows, weights):
            # One faint look-alike agrees with itself perfectly. The estimate's length tells more.
            bag = bag._replace(coherence=2 * bag.coherence * float(np.abs(weights).sum()))
        explained, best = float(likeness @ weights), float(likeness.max(initial=0))
        yield NGRAMS.clue(bag, 2 * explained, 2 * best, clues.length_feature(query.spelling))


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

    def ngrams_of(self, words: Sequence[str]) -> list[Longs]:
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

    def regress(self, ngrams: Longs, hidden: frozenset[int]) -> tuple[Longs, Floats, Floats]:
        """The rows of the most alike words, how alike each is, and its weight in the estimate."""
        known = ngrams[ngrams >= 0]
        unknown = (len(ngrams) - len(known)) * math.log1p(len(self._scales)) ** 2
        length = math.sqrt(self._squares[known].sum() + unknown) or 1
        rows = self._most_alike(known, _NEIGHBOURS + len(hidden))
        if hidden:
            rows = rows[[row not in hidden for row in rows.tolist()]][:_NEIGHBOURS]
        products, scales = self._products(rows, known), self._scales[rows]
        likeness, gram = products[-1, :-1] * scales / length, products[:-1, :-1] * scales
        gram *= scales[:, None]
        gram.flat[:: len(rows) + 1] = 1 + _RIDGE
        return rows, likeness, np.linalg.solve(gram, likeness)

    def _most_alike(self, ngrams: Longs, count: int) -> Longs:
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
        return rows[top(sums.take(summed).astype(np.float32) * self._scales.take(rows), count)]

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
        has = np.zeros((len(rows) + 1, len(rarities)), np.float32)
        has[owners[pairs], columns] = has[owners[pairs + 1], columns] = rarities[columns]
        products: Floats = has @ has.T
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
