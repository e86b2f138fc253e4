"""The compiled loops of reading vectors: decimal numbers, and fastText's n-grams."""

import math

import numpy as np

from rarevec.vectors.arrays import Bytes, Floats, Ids, Longs
from rarevec.vectors.compiled import inlined, kernel

_TAB, _NEWLINE, _SPACE, _PLUS, _MINUS, _POINT, _ZERO, _NINE, _E, _CAPITAL_E = b"\t\n +-.09eE"
_LARGEST_EXPONENT = 300
_POWERS = np.array([float(f"1e{n}") for n in range(-_LARGEST_EXPONENT, _LARGEST_EXPONENT + 1)])

_FNV_START, _FNV_PRIME, _LOW_32_BITS = 2166136261, 16777619, 0xFFFFFFFF


@kernel
def parse_rows(
    text: Bytes, ends: Longs, rows: Floats, words: Bytes, line_rows: Longs
) -> tuple[int, int, int]:
    """Parse the lines that stop at `ends`. Each is a word, then as many numbers as `rows` is wide.

    The words go to `words`, each followed by a newline, and each row's line to `line_rows`. Returns
    the rows filled, the bytes of `words` used, and the first line that cannot be parsed or -1.
    """
    filled = used = start = 0
    for line, newline in enumerate(ends):
        end = int(newline)
        stop = _skip_blanks_back(text, start, end)
        if stop > start:
            for column in range(rows.shape[1] - 1, -1, -1):
                first = stop
                while first > start and not _is_blank(text[first - 1]):
                    first -= 1
                rows[filled, column] = _parse_number(text, first, stop)
                stop = _skip_blanks_back(text, start, first)
                if first == start or not math.isfinite(rows[filled, column]):
                    return filled, used, line
            if stop == start:  # gensim writes a token that is a space as it is.
                if first < start + 2 or text[start] != _SPACE:
                    return filled, used, line
                stop = start + 1
            while _is_blank(text[start]) and start + 1 < stop:
                start += 1
            for at in range(start, stop):
                words[used] = text[at]
                used += 1
            words[used] = _NEWLINE
            used += 1
            line_rows[filled] = line
            filled += 1
        start = end + 1
    return filled, used, -1


@inlined
def _is_blank(byte: int) -> bool:
    return (byte == _SPACE) | (byte == _TAB)


@inlined
def _skip_blanks_back(text: Bytes, start: int, stop: int) -> int:
    while stop > start and _is_blank(text[stop - 1]):
        stop -= 1
    return stop


@inlined
def _power_of_ten(exponent: int) -> float:
    bounded = max(-_LARGEST_EXPONENT, min(exponent, _LARGEST_EXPONENT))
    power: float = _POWERS[bounded + _LARGEST_EXPONENT]
    return power


@inlined
def _parse_digits(text: Bytes, at: int, value: float) -> tuple[float, int]:
    while _ZERO <= text[at] <= _NINE:
        value = value * 10 + (text[at] - _ZERO)
        at += 1
    return value, at


@inlined
def _parse_sign(text: Bytes, at: int) -> tuple[int, int]:
    return (-1 if text[at] == _MINUS else 1), at + (text[at] == _MINUS) + (text[at] == _PLUS)


@inlined
def _parse_number(text: Bytes, start: int, stop: int) -> float:
    """The number in `text[start:stop]`, which a blank or newline follows; NaN if there is none."""
    sign, first = _parse_sign(text, start)
    value, at = _parse_digits(text, first, 0.0)
    digits, exponent = at - first, 0
    if text[at] == _POINT:
        first = at + 1
        value, at = _parse_digits(text, first, value)
        digits += at - first
        exponent = first - at
    if text[at] == _E or text[at] == _CAPITAL_E:
        exponent_sign, first = _parse_sign(text, at + 1)
        written, at = _parse_digits(text, first, 0.0)
        if at == first:
            return math.nan
        exponent += exponent_sign * int(min(written, 1e6))
    return sign * value * _power_of_ten(exponent) if digits and at == stop else math.nan


@kernel
def words_by_bucket(
    spelled: Bytes, shortest: int, longest: int, buckets: int
) -> tuple[Longs, Ids, Floats]:
    """Which words have an n-gram in each bucket: `owners[starts[b] : starts[b + 1]]`.

    `spelled` holds each word as `<word>` and a zero byte. Returns the starts, the owners, and the
    number of rows of which each word is the mean (Bojanowski et al. 2017, section 3.2).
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
