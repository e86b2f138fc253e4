"""Turning text into token ids at the speed of a compiled loop, by a language's rules.

A compiled loop splits the text into chunks at characters that no token holds, and numbers the
distinct chunks. Only a chunk's first occurrence is split into tokens.
"""

from array import array
from collections import defaultdict
from collections.abc import Callable
from itertools import count
from typing import NamedTuple

import numpy as np
from numba import types
from numba.typed import Dict

from rarevec.corpus.written import PIECE_END
from rarevec.text.marks import (
    CAPITAL,
    CAPITALS,
    PAUSE,
    SENTENCE_START,
    case_marks,
    punctuation_marks,
)
from rarevec.text.words import ASCII_BREAKS
from rarevec.vectors.arrays import Bytes, Ids, Longs
from rarevec.vectors.compiled import kernel

LINE_END = -1

_NEWLINE, _SPACE, _POINT, _COMMA, _EXCLAMATION, _SMALL_A, _SMALL_Z = b"\n .,!az"
_PIECE_END, _BREAK = ord(PIECE_END), -2
_FNV_START, _FNV_PRIME = np.uint64(0xCBF29CE484222325), np.uint64(0x100000001B3)


class EncodedText(NamedTuple):
    ids: Ids
    """With `LINE_END` for each run of line ends."""
    breaks: Longs
    """How many of the ids stand before each line end and each `PIECE_END`, and with it."""
    marks: Bytes
    """The flags of `text.marks` for each id."""


class Encoder:
    """Gives words the ids 0, 1, 2… in order of first appearance."""

    def __init__(self, split: Callable[[str], list[str]]) -> None:
        self._split = split
        self.ids: defaultdict[str, int] = defaultdict(count().__next__)
        self._lower = np.frombuffer(bytes(range(256)).lower(), np.uint8).copy()
        self._lower[list(ASCII_BREAKS)] = 0
        self._chunk_numbers = _new_chunk_numbers()
        self._chunk_starts = array("i", [0])
        self._chunk_tokens = array("i")
        self._token_marks, self._chunk_endings = bytearray(), bytearray()
        # These arrays cannot grow while viewed, and compiling keeps its callers' variables alive.
        # So their views are never named, and the kernel that takes them is compiled on others.
        no_ids, no_marks = np.empty(0, np.int32), np.empty(0, np.uint8)
        _expand(no_ids, no_marks, (no_ids, no_ids, no_marks, no_marks), 0)

    def encode(self, text: str) -> EncodedText:
        data = np.frombuffer(text.encode() + b" ", np.uint8)
        chunks, marks, fresh = _number_chunks(data, self._lower, self._chunk_numbers)
        for chunk in fresh.tobytes().decode().split("\n")[:-1]:
            if chunk.isascii() and chunk.isalnum():
                self._chunk_tokens.append(self.ids[chunk])
                self._token_marks.append(0)
                self._chunk_endings.append(0)
            else:
                self._learn(chunk)
            self._chunk_starts.append(len(self._chunk_tokens))
        return EncodedText(*_expand(chunks, marks, self._views(), len(data)))

    def _learn(self, chunk: str) -> None:
        tokens = self._split(chunk)
        *marks, ending = punctuation_marks(chunk, tokens)
        case = 0 if chunk.isascii() else case_marks(chunk)  # The compiled loop knows only A to Z.
        self._chunk_tokens.extend(map(self.ids.__getitem__, tokens))
        self._token_marks.extend(mark | case for mark in marks)
        self._chunk_endings.append(ending)

    def _views(self) -> tuple[Ids, Ids, Bytes, Bytes]:
        return (
            np.frombuffer(self._chunk_starts, np.int32),
            np.frombuffer(self._chunk_tokens, np.int32),
            np.frombuffer(self._token_marks, np.uint8),
            np.frombuffer(self._chunk_endings, np.uint8),
        )


@kernel
def _new_chunk_numbers() -> dict[np.uint64, np.int32]:
    numbers: dict[np.uint64, np.int32] = Dict.empty(types.uint64, types.int32)
    return numbers


@kernel
def _number_chunks(
    text: Bytes, lower: Bytes, numbers: dict[np.uint64, np.int32]
) -> tuple[Ids, Bytes, Bytes]:
    """Return each chunk's number and marks, and the newline-ended spellings of the new chunks.

    A chunk is known by a 64-bit hash alone: among ten million distinct chunks, the chance that any
    two collide is about three in a million.
    """
    chunks, fresh = np.empty(len(text), np.int32), np.empty(len(text), np.uint8)
    marks = np.zeros(len(text), np.uint8)
    found = used = start = pending = 0
    for at in range(len(text)):
        if lower[text[at]]:
            continue
        stop = at
        while stop > start and (text[stop - 1] == _POINT or text[stop - 1] == _COMMA):
            stop -= 1
        if stop > start:
            key, capitals, small = _FNV_START, 0, 0
            for inside in range(start, stop):
                key = (key ^ np.uint64(lower[text[inside]])) * _FNV_PRIME
                capitals += lower[text[inside]] != text[inside]
                small += _SMALL_A <= text[inside] <= _SMALL_Z
            marks[found] = pending | CAPITAL * (capitals > 0) | CAPITALS * (capitals > 1 >= small)
            pending = 0
            chunks[found] = numbers.get(key, np.int32(-1))
            if chunks[found] < 0:
                chunks[found] = len(numbers)
                numbers[key] = chunks[found]
                for inside in range(start, stop):
                    fresh[used] = lower[text[inside]]
                    used += 1
                fresh[used] = _NEWLINE
                used += 1
            found += 1
        if text[at] in (_NEWLINE, _EXCLAMATION) or (stop < at and text[at - 1] == _POINT):
            pending = PAUSE | SENTENCE_START
        elif stop < at or text[at] not in (_SPACE, _PIECE_END):
            pending |= PAUSE
        if text[at] == _NEWLINE or text[at] == _PIECE_END:
            chunks[found] = LINE_END if text[at] == _NEWLINE else _BREAK
            found += 1
        start = at + 1
    return chunks[:found], marks[:found], fresh[:used]


@kernel
def _expand(
    chunks: Ids, chunk_marks: Bytes, known: tuple[Ids, Ids, Bytes, Bytes], most: int
) -> tuple[Ids, Longs, Bytes]:
    starts, chunk_tokens, token_marks, endings = known
    tokens, breaks = np.empty(most, np.int32), np.empty(len(chunks), np.int64)
    marks = np.zeros(most, np.uint8)
    found = passed = pending = 0
    for number, chunk in enumerate(chunks):
        if chunk >= 0:
            pending |= chunk_marks[number] & (PAUSE | SENTENCE_START)
            case = chunk_marks[number] & (CAPITAL | CAPITALS)
            for at in range(starts[chunk], starts[chunk + 1]):
                tokens[found], marks[found] = chunk_tokens[at], pending | case | token_marks[at]
                found, pending = found + 1, 0
            pending |= endings[chunk]
            continue
        if chunk == LINE_END and (found == 0 or tokens[found - 1] != LINE_END):
            tokens[found] = LINE_END
            found += 1
        breaks[passed] = found
        passed += 1
    return tokens[:found], breaks[:passed], marks[:found]
