"""Writing float32 values as the shortest decimals that read back the same, in a compiled loop.

The method is that of Giulietti's Schubfach (2020). Scale a value by the power of ten that makes the
gap to the next float lie between 1 and 10. Then the nearest whole number reads back as that value,
and at most one multiple of ten does, which is shorter. Doubles are exact enough for float32.
"""

from collections.abc import Sequence
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from rarevec.vectors.arrays import Bytes, Floats
from rarevec.vectors.compiled import inlined, kernel

Unsigned: TypeAlias = NDArray[np.uint32]
Octets: TypeAlias = NDArray[np.uint64]

_NEWLINE, _SPACE, _MINUS, _POINT, _ZERO, _E = b"\n -.0e"
_PLACES = 12
"""The most decimal places. A value that needs more, or is 10 or over, is given an exponent."""
_VALUE_BYTES = 24
"""Room for the longest value, in whole octets."""
_SLOT_BITS = 11
"""The table of recent values fits in the first-level cache."""
_HASH_FACTOR = 0x9E3779B1
"""Knuth's multiplicative hash: 2 ** 32 over the golden ratio."""
_NAN_BITS = 0xFFFFFFFF

# By the eight bits of a float's exponent.
_GAPS = 2.0 ** (np.arange(256).clip(1) - 150)
_SHIFTS = np.ceil(-np.log10(_GAPS)).astype(np.int64)
_SCALES = 10.0**_SHIFTS
_REACHES = 0.499999 * _GAPS * _SCALES
"""Just under half a scaled gap, so that no rounding of a double matters."""
_TO_PLACES = np.rint(10.0 ** (_PLACES - _SHIFTS))
_EXPONENT_OF_ONE = 127

# By a group of four digits.
_GROUP = np.uint64(10_000)
_DIGITS = (np.arange(10_000)[:, None] // [1000, 100, 10, 1] % 10 + _ZERO).astype(np.uint8)
_LAST_DIGITS = np.where(_DIGITS > _ZERO, [1, 2, 3, 4], -_PLACES).max(axis=1).astype(np.int8)
"""The place of the last digit that is not zero. Far below zero if there is none."""


def compiled_text_rows(words: Sequence[str], rows: Floats) -> memoryview:
    """A line for each word and its row. The values must be finite, and the words on one line."""
    spelled = np.frombuffer("\n".join([*words, ""]).encode(), np.uint8)
    values = np.ascontiguousarray(rows)
    text = np.empty(len(spelled) + _VALUE_BYTES * values.size, np.uint8)
    octets = np.ndarray(max(len(text) - 7, 0), np.uint64, text, strides=(1,))
    return text[: _write_rows(spelled, values, values.view(np.uint32), text, octets)].data


@kernel
def _write_rows(words: Bytes, rows: Floats, bits: Unsigned, text: Bytes, octets: Octets) -> int:
    """`bits` is the memory of `rows`, and `octets[i]` that of `text[i : i + 8]`.

    A row of a quantised table has few distinct values, so the text of a recent value is copied.
    """
    recent = np.full(1 << _SLOT_BITS, _NAN_BITS, np.uint32)
    starts, sizes = np.empty_like(recent), np.empty_like(recent)
    end = letter = 0
    for row in range(len(rows)):
        while words[letter] != _NEWLINE:
            text[end] = words[letter]
            end, letter = end + 1, letter + 1
        for column in range(rows.shape[1]):
            key, start = bits[row, column], np.uint32(end)  # An unsigned index is quicker.
            slot = np.uint32(key * _HASH_FACTOR) >> (32 - _SLOT_BITS)
            if recent[slot] == key:
                earlier, end = starts[slot], end + sizes[slot]
                for at in range(0, _VALUE_BYTES, 8):
                    octets[start + at] = octets[earlier + at]
            else:
                end = _write_value(rows[row, column], key, text, end)
                recent[slot], starts[slot], sizes[slot] = key, start, end - start
        text[end] = _NEWLINE
        end, letter = end + 1, letter + 1
    return end


@inlined
def _write_value(value: float, bits: int, text: Bytes, end: int) -> int:
    # Less one, because the gap below a power of two is that of the exponent before.
    binary = ((bits - 1) >> 23) & 0xFF if value else _EXPONENT_OF_ONE
    scaled = abs(value) * _SCALES[binary]
    tens = 10 * np.rint(0.1 * scaled)
    digits = tens if abs(tens - scaled) < _REACHES[binary] else np.rint(scaled)
    text[np.uint32(end)], text[np.uint32(end) + 1] = _SPACE, _MINUS
    end += 1 + (bits >> 31)
    if _SHIFTS[binary] <= _PLACES and abs(value) < 10:
        return _write_fixed(digits * _TO_PLACES[binary], text, end)
    exponent = _PLACES - _SHIFTS[binary]
    while digits < 10**_PLACES:
        digits, exponent = 10 * digits, exponent - 1
    return _write_exponent(exponent, text, _write_fixed(digits, text, end))


@inlined
def _write_fixed(digits: float, text: Bytes, end: int) -> int:
    """Write `digits` over ten to the `_PLACES`, which is below 10, without its last zeros."""
    rest, places, start = np.uint64(int(digits)), 1, np.uint32(end)
    for before in (8, 4, 0):
        rest, group = rest // _GROUP, rest % _GROUP
        for place in range(4):
            text[start + 2 + before + place] = _DIGITS[group, place]
        places = max(places, before + _LAST_DIGITS[group])
    text[start], text[start + 1] = _DIGITS[rest, 3], _POINT
    return end + 2 + places


@inlined
def _write_exponent(exponent: int, text: Bytes, end: int) -> int:
    text[end], text[end + 1] = _E, _MINUS
    end += 1 + (exponent < 0)
    for place in range(3 - (abs(exponent) > 9), 4):
        text[end] = _DIGITS[abs(exponent), place]
        end += 1
    return end
