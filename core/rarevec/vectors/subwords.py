"""Compiled loops for fastText's character n-grams (Bojanowski et al. 2017, section 3.2)."""

import numpy as np

from rarevec.vectors.arrays import Bytes, Floats, Ids, Longs
from rarevec.vectors.compiled import kernel

_FNV_START, _FNV_PRIME, _LOW_32_BITS = 2166136261, 16777619, 0xFFFFFFFF


@kernel
def words_by_bucket(
    spelled: Bytes, shortest: int, longest: int, buckets: int
) -> tuple[Longs, Ids, Floats]:
    """Which words have an n-gram in each bucket: `owners[starts[b] : starts[b + 1]]`.

    `spelled` holds each word as `<word>` and a zero byte. Returns the starts, the owners, and the
    number of rows of which each word is the mean.
    """
    ends = np.flatnonzero(spelled == 0)
    words = len(ends)
    starts, sizes = np.zeros(buckets + 1, np.int64), np.ones(words, np.float32)
    for word in range(words):
        for hashed in _ngram_hashes(spelled, ends, word, shortest, longest):
            starts[hashed % buckets] += 1
            sizes[word] += 1
    starts = np.cumsum(starts)
    owners = np.empty(starts[-1], np.int32)
    for word in range(words):
        for hashed in _ngram_hashes(spelled, ends, word, shortest, longest):
            starts[hashed % buckets] -= 1
            owners[starts[hashed % buckets]] = word
    return starts, owners, sizes


@kernel
def add_bucket_rows(rows: Floats, starts: Longs, owners: Ids, matrix: Floats) -> None:
    for bucket in range(len(rows)):
        for word in owners[starts[bucket] : starts[bucket + 1]]:
            for column in range(rows.shape[1]):
                matrix[word, column] += rows[bucket, column]


@kernel
def _ngram_hashes(spelled: Bytes, ends: Longs, word: int, shortest: int, longest: int) -> list[int]:
    text = spelled[ends[word - 1] + 1 if word else 0 : ends[word]]
    hashes = [0][:0]  # Empty, and of a type that numba knows.
    for first in range(len(text)):
        hashed, letters, at = _FNV_START, 0, first
        while at < len(text) and letters < longest and not _continues(text[first]):
            # fastText hashes signed bytes.
            hashed = ((hashed ^ int(np.int8(text[at]))) & _LOW_32_BITS) * _FNV_PRIME & _LOW_32_BITS
            at += 1
            if at == len(text) or not _continues(text[at]):
                letters += 1
                if letters >= shortest and (letters > 1 or (first > 0 and at < len(text))):
                    hashes.append(hashed)
    return hashes


@kernel
def _continues(byte: int) -> bool:
    """Whether a byte of UTF-8 is inside a character."""
    return byte & 0xC0 == 0x80
