"""A clue from spelling: ridge regression from character n-grams to the base's directions.

The regression is solved afresh for each word, on the few base words that share most n-grams with
it. That needs no stored model, names the words that it leaned on, and can leave any word out.
"""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from rarevec.inference.fused import clues
from rarevec.inference.settings import Evidence
from rarevec.vectors.arrays import Floats, Longs, top

NGRAMS = clues.ClueKind("ngrams", Evidence.SPELLING)

_SIZES = range(3, 7)
_NEIGHBOURS = 48
_RIDGE = 0.5
_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)


def _find(batch: clues.WordBatch) -> Iterator[list[clues.Clue]]:
    index = batch.space.from_spellings(NgramIndex, batch.monitor)
    for query in batch.queries:
        if query.is_phrase:
            yield []
            continue
        rows, likeness, weights = index.regress(query.spelling, query.hidden)
        if bag := batch.space.mix(rows, weights):
            # One faint look-alike agrees with itself perfectly. The estimate's length tells more.
            bag = bag._replace(coherence=2 * bag.coherence * float(np.abs(weights).sum()))
        explained, best = float(likeness @ weights), float(likeness.max(initial=0))
        yield NGRAMS.clue(bag, 2 * explained, 2 * best, clues.length_feature(query.spelling))


class NgramIndex:
    """`words` are folded spellings."""

    def __init__(self, words: Sequence[str]) -> None:
        from scipy import sparse

        rows, hashes = _ngrams(words)
        known, columns, frequencies = np.unique(hashes, return_inverse=True, return_counts=True)
        # One more column, which is empty, stands for every n-gram that no word has.
        self._hashes = np.append(known, np.uint64(2**64 - 1))
        self._rarity = np.log1p(len(words) / np.append(frequencies, 1), dtype=np.float32)
        values = self._rarity[columns]
        values /= np.sqrt(np.bincount(rows, values**2, len(words)), dtype=np.float32)[rows]
        self._by_word = sparse.csr_array((values, (rows, columns)), (len(words), len(known) + 1))
        self._by_ngram = self._by_word.tocsc()

    def regress(self, word: str, hidden: frozenset[int]) -> tuple[Longs, Floats, Floats]:
        """The rows of the most alike words, how alike each is, and its weight in the estimate."""
        hashes, repeats = np.unique(_ngrams([word])[1], return_counts=True)
        places = np.searchsorted(self._hashes, hashes)
        places[self._hashes[places] != hashes] = len(self._hashes) - 1
        values = self._rarity[places] * repeats.astype(np.float32)
        likeness = self._by_ngram[:, places] @ (values / (np.linalg.norm(values) or 1))
        likeness[[row for row in hidden if row < len(likeness)]] = 0
        candidates = np.flatnonzero(likeness)
        rows = candidates[top(likeness[candidates], _NEIGHBOURS)]

        neighbours = self._by_word[rows]
        used, columns = np.unique(neighbours.indices, return_inverse=True)
        dense = np.zeros((len(rows), len(used)), np.float32)
        owners = np.repeat(np.arange(len(rows)), np.diff(neighbours.indptr))
        dense[owners, columns] = neighbours.data
        gram = dense @ dense.T + _RIDGE * np.eye(len(rows), dtype=np.float32)
        return rows, likeness[rows], np.linalg.solve(gram, likeness[rows])


def _ngrams(words: Sequence[str]) -> tuple[Longs, NDArray[np.uint64]]:
    """The word and the 64-bit hash of every n-gram of every `<word>`."""
    marked = [f"<{word[: clues.LONGEST_WORD]}>" for word in words]
    letters = np.frombuffer("".join(marked).encode("utf-32-le", "replace"), np.uint32)
    owners = np.repeat(np.arange(len(words)), list(map(len, marked)))
    # In a script of thousands of characters, one character already means something.
    is_ideograph = (letters >= 0x3400) & (letters < 0xA000)
    hashes = np.zeros(len(letters) + 1, np.uint64)
    rows, found = [], []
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
