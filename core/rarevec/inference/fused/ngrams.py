"""A clue from spelling: ridge regression from character n-grams to the base's directions.

The regression is solved afresh for each word, on the few base words that share most n-grams with
it. That needs no stored model, names the words that it leaned on, and can leave any word out.
"""

import math
from collections.abc import Iterator, Sequence
from itertools import pairwise, starmap
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from rarevec.inference.fused import clues
from rarevec.inference.fused.stored import Arrays, stored_arrays
from rarevec.inference.settings import Evidence
from rarevec.model.space import COMMON_WORDS
from rarevec.vectors.arrays import Floats, Ids, Longs, Mask, top

NGRAMS = clues.ClueKind("ngrams", Evidence.SPELLING)

_SIZES = range(3, 7)
_NEIGHBOURS = 32
_ROWS_READ = 500
_RIDGE = 0.5
_ROW_BITS, _MEMBER_BITS = COMMON_WORDS.bit_length(), _NEIGHBOURS.bit_length()
_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)


class _Ngrams(NamedTuple):
    """The distinct n-grams of some words, one word after another."""

    owners: Longs
    numbers: Longs


class _Regression(NamedTuple):
    weights: dict[int, float]
    """Of the rows of the most alike words."""
    explained: float
    best_likeness: float


def _find(batch: clues.WordBatch) -> Iterator[list[clues.Clue]]:
    queries = [query for query in batch.queries if not query.is_phrase]
    fitted = (
        batch.space.from_spellings(NgramIndex, batch.monitor).regress(queries) if queries else []
    )
    bags = batch.space.mix([regression.weights for regression in fitted])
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
        arrays = stored_arrays("ngrams 2", words, _index)
        self._hashes, self._squares = arrays["hashes"], arrays["squares"]
        """The square of each n-gram's rarity."""
        self._scales = arrays["scales"]
        """What brings each row to length 1."""
        self._words, self._word_starts = arrays["words"], arrays["word_starts"]
        """The rows that have each n-gram, one n-gram after another."""
        self._ngrams, self._ngram_starts = arrays["ngrams"], arrays["ngram_starts"]
        """The n-grams of each row, one row after another."""

    def regress(self, queries: Sequence[clues.ClueQuery]) -> list[_Regression]:
        """Each step is taken for all the words at once."""
        known, lengths = self._ngrams_of([query.spelling for query in queries])
        alike = self._most_alike(known, [query.hidden for query in queries])
        # A word with fewer look-alikes has equations that give the others the weight 0.
        products, scales = self._products(alike, known), self._scales[alike]
        likeness = products[:, -1, :-1] * scales / lengths[:, None]
        grams = products[:, :-1, :-1] * scales[:, :, None] * scales[:, None]
        grams[:, np.eye(_NEIGHBOURS, dtype=bool)] = 1 + _RIDGE
        weights = np.linalg.solve(grams, likeness[..., None])[..., 0]
        by_row = (
            dict(zip(rows[rows >= 0].tolist(), own, strict=False))
            for rows, own in zip(alike, weights.tolist(), strict=True)
        )
        explained, best = np.vecdot(likeness, weights).tolist(), likeness.max(axis=1).tolist()
        return list(map(_Regression, by_row, explained, best))

    def _ngrams_of(self, words: Sequence[str]) -> tuple[_Ngrams, Floats]:
        """Those that some base word has, rarest first, and the length of each word's vector."""
        owners, hashes = _hash_ngrams(words)
        order = np.lexsort((owners, hashes))
        owners, hashes = owners[order], hashes[order]
        is_first = _differ_from_previous(owners) | _differ_from_previous(hashes)
        owners, hashes = owners[is_first], hashes[is_first]
        numbers = np.searchsorted(self._hashes, hashes)
        is_known = self._hashes[numbers] == hashes
        squares = np.full(len(numbers), math.log1p(len(self._scales)) ** 2)
        squares[is_known] = self._squares[numbers[is_known]]
        sums = np.bincount(owners, squares, len(words))
        order = np.lexsort((-squares, owners))
        known = order[is_known[order]]
        return _Ngrams(owners[known], numbers[known]), np.sqrt(sums + (sums == 0), dtype=np.float32)

    def _most_alike(self, ngrams: _Ngrams, hidden: Sequence[frozenset[int]]) -> Longs:
        """`_NEIGHBOURS` rows for each word, with -1 for any that it lacks.

        Only its rarest n-grams count here. The others would take most of the time, and tell little.
        """
        owners, numbers = ngrams
        sizes = self._word_starts[numbers + 1] - self._word_starts[numbers]
        before = sizes.cumsum() - sizes
        is_read = before - before[owners.searchsorted(owners)] < _ROWS_READ
        owners, numbers = owners[is_read], numbers[is_read]
        rows, sizes = _lists(self._words, self._word_starts, numbers)
        # Sorting numbers that hold a word, a row and an n-gram brings each row's n-grams together.
        bits = len(numbers).bit_length()
        keys = (owners << _ROW_BITS + bits | np.arange(len(numbers))).repeat(sizes)
        keys |= rows.astype(np.int64) << bits
        keys.sort()
        firsts = _differ_from_previous(pairs := keys >> bits).nonzero()[0]
        sums = np.add.reduceat(self._squares[numbers].take(keys & (1 << bits) - 1), firsts)
        owners, rows = np.divmod(pairs.take(firsts), 1 << _ROW_BITS)
        likeness = sums * self._scales.take(rows)
        alike = np.full((len(hidden), _NEIGHBOURS), -1)
        spans = pairwise(owners.searchsorted(np.arange(len(hidden) + 1)).tolist())
        for own, left_out, (start, stop) in zip(alike, hidden, spans, strict=True):
            best = rows[start:stop][top(likeness[start:stop], _NEIGHBOURS + len(left_out))]
            if left_out:
                best = best[[row not in left_out for row in best.tolist()]][:_NEIGHBOURS]
            own[: len(best)] = best
        return alike

    def _products(self, alike: Longs, ngrams: _Ngrams) -> Floats:
        """For each word, between its look-alikes and, last, itself. The diagonal is incomplete."""
        owners, members = (alike >= 0).nonzero()
        numbers, sizes = _lists(self._ngrams, self._ngram_starts, alike[owners, members])
        keys = numbers.astype(np.uint32) << _MEMBER_BITS | members.astype(np.uint32).repeat(sizes)
        own_keys = (ngrams.numbers << _MEMBER_BITS | _NEIGHBOURS).astype(np.uint32)
        ends = np.bincount(owners, sizes, len(alike)).astype(np.int64).cumsum()
        own_ends = np.bincount(ngrams.owners, minlength=len(alike)).cumsum()
        products = np.zeros((len(alike), _NEIGHBOURS + 1, _NEIGHBOURS + 1), np.float32)
        spans = (starmap(slice, pairwise([0, *each.tolist()])) for each in (ends, own_ends))
        for product, theirs, own in zip(products, *spans, strict=True):
            has = self._shared(np.concatenate([keys[theirs], own_keys[own]]))
            np.matmul(has.T, has, out=product)
        return products

    def _shared(self, keys: NDArray[np.uint32]) -> Floats:
        """A row for each n-gram that two members have, which are few, with its rarity for each."""
        keys.sort()
        numbers = keys >> _MEMBER_BITS
        pairs = (numbers[1:] == numbers[:-1]).nonzero()[0]
        is_first = _differ_from_previous(shared := numbers.take(pairs))
        rarities = np.sqrt(self._squares.take(shared[is_first]))
        has = np.zeros((len(rarities), _NEIGHBOURS + 1), np.float32)
        members, starts = keys & (1 << _MEMBER_BITS) - 1, (is_first.cumsum() - 1) * has.shape[1]
        has.put(starts + members.take(pairs), 1)
        has.put(starts + members.take(pairs + 1), 1)
        has *= rarities[:, None]
        return has


def _lists(values: Ids, starts: Longs, chosen: Longs) -> tuple[Ids, Longs]:
    """The chosen ones of the lists that stand one after another in `values`, and their sizes."""
    firsts = starts[chosen]
    sizes = starts[chosen + 1] - firsts
    places = (firsts + sizes - sizes.cumsum()).repeat(sizes)
    return values.take(places + np.arange(len(places))), sizes


def _index(words: Sequence[str]) -> Arrays:
    """Sorting numbers that hold both an n-gram and a row is much quicker than `np.argsort`."""
    rows, hashes = _hash_ngrams(words)
    keys = np.sort(hashes << _ROW_BITS | rows)
    hashes, rows = np.divmod(keys[_differ_from_previous(keys)], 1 << _ROW_BITS)
    is_first = _differ_from_previous(hashes)
    numbers, word_starts = is_first.cumsum() - 1, np.append(np.flatnonzero(is_first), len(rows))
    squares = np.square(np.log1p(len(words) / np.diff(word_starts)), dtype=np.float32)
    sums = np.bincount(rows, squares[numbers], len(words)).astype(np.float32)
    return {
        "hashes": np.append(hashes[is_first], 2**63 - 1),  # A search never runs past the end.
        "squares": squares,
        "scales": 1 / np.sqrt(sums + (sums == 0)),
        "words": rows.astype(np.int32),
        "word_starts": word_starts.astype(np.int32),
        "ngrams": np.sort(rows << 32 | numbers).astype(np.int32),
        "ngram_starts": np.append(0, np.bincount(rows, minlength=len(words)).cumsum()),
    }


def _differ_from_previous(values: NDArray[np.integer]) -> Mask:
    differs = np.ones(len(values), bool)
    differs[1:] = values[1:] != values[:-1]
    return differs


def _hash_ngrams(words: Sequence[str]) -> tuple[Longs, Longs]:
    """The word and the hash of every n-gram of every `<word>`. A hash leaves room for a row."""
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
    return np.concatenate(rows), (np.concatenate(found) >> np.uint64(_ROW_BITS + 1)).view(np.int64)


PROVIDER = clues.ClueProvider("ngrams", (NGRAMS,), _find)
