"""Repeated text, such as boilerplate or a second copy of a document, which counts only once."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from rarevec.corpus.encoded import Corpus, CorpusView
from rarevec.monitor import Monitor
from rarevec.vectors.arrays import Floats, Ids, Longs

REACH = 6
"""Two uses are one if they have the same words this far on each side in their lines."""
_BLOCK = 1 << 18
_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)
_ROUNDING = 1e-6
"""A share of a sum of weights, above the error of their 32 bits."""


class Recounted(CorpusView):
    """The same text with other `counts`."""

    def read_ids(self, start: int, stop: int) -> Ids:
        return self.whole.read_ids(start, stop)


def first_uses(ids: Ids, monitor: Monitor) -> NDArray[np.bool_]:
    """Whether each place is the first to have its surroundings."""
    hashes, padded = np.empty(len(ids), np.uint64), np.pad(ids, REACH, constant_values=-1)
    for start in range(0, len(ids), _BLOCK):
        monitor.report("Setting repeated text aside", start, len(ids), "tokens")
        hashes[start : start + _BLOCK] = _hash_surroundings(padded[start:][: _BLOCK + 2 * REACH])
    is_first = np.zeros(len(ids), bool)
    is_first[np.unique(hashes, return_index=True)[1]] = True
    monitor.check()
    return is_first


def use_weights(corpus: Corpus, monitor: Monitor) -> Floats:
    """For each place, 1 ÷ the number of places with its surroundings.

    A word's weights add up to its distinct uses, whichever copy of a passage comes first.
    """
    starts = range(0, corpus.length, _BLOCK)
    hashes = np.empty(corpus.length, np.uint64)
    for start in monitor.track(starts, "Finding repeated text"):
        ids = corpus.read_ids(start - REACH, min(start + _BLOCK, corpus.length) + REACH)
        hashes[start : start + _BLOCK] = _hash_surroundings(ids)
    ordered, weights = np.sort(hashes), np.empty(corpus.length, np.float32)
    for start in monitor.track(starts, "Weighing repeated text"):
        block, places = np.unique(hashes[start : start + _BLOCK], return_inverse=True)
        copies = ordered.searchsorted(block, "right") - ordered.searchsorted(block)
        weights[start : start + _BLOCK] = 1 / copies[places]
    return weights


def whole_uses(weight_sums: ArrayLike) -> Longs:
    """Sums of `use_weights` as numbers of distinct uses. Any use at all makes one."""
    uses: Longs = np.ceil(np.multiply(weight_sums, 1 - _ROUNDING)).astype(np.int64)
    return uses


def with_distinct_counts(corpus: Corpus, weights: Floats, monitor: Monitor) -> Corpus:
    """The same text, whose `counts` are of distinct uses."""
    sums = np.zeros(len(corpus.words) + 1)
    for start in monitor.track(range(0, corpus.length, _BLOCK), "Counting distinct uses"):
        ids = corpus.read_ids(start, min(start + _BLOCK, corpus.length))
        np.add.at(sums, ids, weights[start : start + _BLOCK].astype(float))
    return Recounted.over(corpus, counts=whole_uses(sums[:-1]))


def _hash_surroundings(ids: Ids) -> NDArray[np.uint64]:
    """For each place but the first and last `REACH`."""
    lines, size = np.cumsum(ids < 0), len(ids) - 2 * REACH
    hashes = np.zeros(size, np.uint64)
    for start in range(2 * REACH + 1):
        in_line = lines[start : start + size] == lines[REACH:-REACH]
        hashes += np.where(in_line, ids[start : start + size], -1).astype(np.uint64)
        hashes *= _MULTIPLIER
        hashes ^= hashes >> np.uint64(29)
    return hashes
