"""Repeated text, such as boilerplate or a second copy of a document, which counts only once."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from rarevec.contexts.buckets import numbered, open_buckets
from rarevec.corpus.encoded import Corpus, read_marks
from rarevec.monitor import Monitor, part
from rarevec.runtime.executor import THIS_PROCESS, map_on_threads
from rarevec.text.marks import CAPITALS
from rarevec.vectors.arrays import Floats, Longs

REACH = 6
"""Two uses are one if they have the same words this far on each side in their lines."""
BLOCK = 1 << 19
"""Places that are worked on at once."""
_STAGE = "Finding repeated text"
_PLACES_PER_BUCKET = 1 << 20
_ROUNDING = 1e-6
"""A share of a sum of weights, above the error of their 32 bits."""
_HASHED = np.dtype([("hash", np.uint64), ("place", np.int64)])
_WEIGHED = np.dtype([("weight", np.float32), ("place", np.int64)])


def signed_weights(corpus: Corpus, monitor: Monitor) -> Iterator[Floats]:
    """For each place, block by block: 1 ÷ the number of places with its surroundings.

    It is negative for all but the first of those. Memory holds one bucket of hashes at a time.
    """
    starts, count = range(0, corpus.length, BLOCK), -(-corpus.length // _PLACES_PER_BUCKET)
    hashing, weighing, giving = part(monitor, 0.45), part(monitor, 0.3), part(monitor, 0.25)
    with open_buckets(len(starts), _WEIGHED) as by_block:
        with open_buckets(count, _HASHED) as by_hash:
            blocks = hashing.track(starts, _STAGE)
            for hashed in map_on_threads(partial(_hash, corpus), blocks, THIS_PROCESS, monitor):
                by_hash.add(hashed, hashed["hash"].astype(np.uint32) % count)
            for _, hashed in zip(weighing.track(range(count), _STAGE), by_hash, strict=True):
                weighed = _weigh_repeated(hashed)
                by_block.add(weighed, weighed["place"] // BLOCK)
        for start, weighed in zip(giving.track(starts, _STAGE), by_block, strict=True):
            weights = np.ones(min(BLOCK, corpus.length - start), np.float32)
            weights[weighed["place"] - start] = weighed["weight"]
            yield weights


def whole_uses(weight_sums: ArrayLike) -> Longs:
    """Sums of weights as numbers of distinct uses. Any use at all makes one."""
    uses: Longs = np.ceil(np.multiply(weight_sums, 1 - _ROUNDING)).astype(np.int64)
    return uses


def _hash(corpus: Corpus, start: int) -> NDArray[Any]:
    from rarevec.contexts.kernels import hash_surroundings

    span = start - REACH, min(start + BLOCK, corpus.length) + REACH
    ids = corpus.read_ids(*span)
    hashes = hash_surroundings(ids, read_marks(corpus, *span) & CAPITALS > 0, REACH)
    places = np.flatnonzero(ids[REACH:-REACH] >= 0)
    records = np.empty(len(places), _HASHED)
    records["hash"], records["place"] = hashes[places], start + places
    return records


def _weigh_repeated(hashed: NDArray[Any]) -> NDArray[Any]:
    numbers, firsts = numbered(hashed["hash"])
    weights = -1 / np.bincount(numbers)[numbers]
    weights[firsts] *= -1
    repeated = np.flatnonzero(weights != 1)
    records = np.empty(len(repeated), _WEIGHED)
    records["weight"], records["place"] = weights[repeated], hashed["place"][repeated]
    return records
