"""Turning text into token ids at the speed of a compiled loop, by a language's rules.

A compiled loop splits the text into chunks at characters that no token holds, and numbers the
distinct chunks. Only a chunk's first occurrence is split into tokens. Chunks that differ only
in the case of A to Z are one, unless they hold a point, a slash or a dash, which capitals can join.
"""

from array import array
from collections import defaultdict
from collections.abc import Callable
from itertools import count
from typing import NamedTuple

import numpy as np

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
from rarevec.vectors.arrays import Bytes, Hashes, Ids, Longs
from rarevec.vectors.compiled import inlined, kernel

LINE_END = -1

_NEWLINE, _SPACE, _POINT, _COMMA, _EXCLAMATION, _SMALL_A, _SMALL_Z = b"\n .,!az"
_SLASH = ord("/")
_DASH_START = "\N{EN DASH}".encode()[0]
_PIECE_END, _BREAK = ord(PIECE_END), -2
_FNV_START, _FNV_PRIME = np.uint64(0xCBF29CE484222325), np.uint64(0x100000001B3)
_FNV_INVERSE = np.uint64(pow(int(_FNV_PRIME), -1, 1 << 64))
"""Takes the last byte out of a hash again."""


class EncodedText(NamedTuple):
    ids: Ids
    """With `LINE_END` for each run of line ends."""
    breaks: Longs
    """How many of the ids stand before each line end and each `PIECE_END`, and with it."""
    marks: Bytes
    """The flags of `text.marks` for each id."""


class Chunks(NamedTuple):
    numbers: Ids
    """With `LINE_END` for each line end, and `_BREAK` for each `PIECE_END`."""
    marks: Bytes
    fresh: list[str]
    """The chunks that no earlier text had, in the order of their numbers."""
    size: int
    """The bytes of the text."""


class Chunker:
    """Gives chunks the numbers 0, 1, 2… in order of first appearance, mostly without the GIL.

    A chunk is known by a 64-bit hash alone: among ten million distinct chunks, the chance that any
    two collide is about three in a million.
    """

    def __init__(self) -> None:
        self._lower = np.frombuffer(bytes(range(256)).lower(), np.uint8).copy()
        self._lower[list(ASCII_BREAKS)] = 0
        self._table = np.zeros((2, 2), np.uint64)
        """A hash and its number in each slot; a hash of 0 in an empty one."""
        self._count = 0

    def cut(self, text: str) -> Chunks:
        data = np.frombuffer(text.encode() + b" ", np.uint8)
        numbers, marks, spelled, self._table = _cut(data, self._lower, self._table, self._count)
        fresh = spelled.tobytes().decode().split("\n")[:-1]
        self._count += len(fresh)
        return Chunks(numbers, marks, fresh, len(data))


class Encoder:
    """Gives words the ids 0, 1, 2… in order of first appearance."""

    def __init__(self, split: Callable[[str], list[str]]) -> None:
        self._split = split
        self.ids: defaultdict[str, int] = defaultdict(count().__next__)
        self._chunk_starts = array("i", [0])
        self._chunk_tokens = array("i")
        self._token_marks, self._chunk_endings = bytearray(), bytearray()
        # These arrays cannot grow while viewed, and compiling keeps its callers' variables alive.
        # So their views are never named, and the kernel that takes them is compiled on others.
        no_ids, no_marks = np.empty(0, np.int32), np.empty(0, np.uint8)
        _expand(no_ids, no_marks, (no_ids, no_ids, no_marks, no_marks), 0)

    def encode(self, chunks: Chunks) -> EncodedText:
        """Take all that one `Chunker` cuts, in the same order."""
        for chunk in chunks.fresh:
            is_ascii = chunk.isascii()
            tokens = [chunk] if is_ascii and chunk.isalnum() else self._split(chunk)
            if is_ascii and tokens == [chunk]:
                self._chunk_tokens.append(self.ids[chunk])
                self._token_marks.append(0)
                self._chunk_endings.append(0)
            else:
                self._learn(chunk, tokens)
            self._chunk_starts.append(len(self._chunk_tokens))
        return EncodedText(*_expand(chunks.numbers, chunks.marks, self._views(), chunks.size))

    def _learn(self, chunk: str, tokens: list[str]) -> None:
        *marks, ending = punctuation_marks(chunk, tokens)
        case = 0 if chunk.isascii() else case_marks(chunk)  # The compiled loop knows only A to Z.
        self._chunk_tokens.extend(map(self.ids.__getitem__, tokens))
        self._token_marks.extend([mark | case for mark in marks])
        self._chunk_endings.append(ending)

    def _views(self) -> tuple[Ids, Ids, Bytes, Bytes]:
        return (
            np.frombuffer(self._chunk_starts, np.int32),
            np.frombuffer(self._chunk_tokens, np.int32),
            np.frombuffer(self._token_marks, np.uint8),
            np.frombuffer(self._chunk_endings, np.uint8),
        )


@kernel
def _cut(text: Bytes, lower: Bytes, table: Hashes, known: int) -> tuple[Ids, Bytes, Bytes, Hashes]:
    """Return each chunk's number and marks, a line for each new chunk, and the table.

    The chunks are looked up in a loop of their own, where the misses of the cache can overlap.
    """
    numbers, marks = np.empty(len(text), np.int32), np.empty(len(text), np.uint8)
    hashes, spans = np.empty(len(text), np.uint64), np.empty((len(text), 2), np.int64)
    found = _find_chunks(text, lower, numbers, marks, hashes, spans)
    fresh, used = np.empty(len(text), np.uint8), 0
    for at in range(found):
        if numbers[at] < 0:
            continue
        slot = _slot(table, hashes[at])
        if table[slot, 0]:
            numbers[at] = table[slot, 1]
            continue
        table[slot, 0], table[slot, 1], numbers[at] = hashes[at], known, known
        known += 1
        is_cased = _case_matters(text, spans[at, 0], spans[at, 1])
        for inside in range(spans[at, 0], spans[at, 1]):
            fresh[used] = text[inside] if is_cased else lower[text[inside]]
            used += 1
        fresh[used] = _NEWLINE
        used += 1
        if 2 * known > len(table):
            old, table = table, np.zeros((2 * len(table), 2), np.uint64)
            _copy_table(old, table)
    return numbers[:found], marks[:found], fresh[:used], table


@inlined
def _find_chunks(
    text: Bytes, lower: Bytes, numbers: Ids, marks: Bytes, hashes: Hashes, spans: Longs
) -> int:
    """Describe each chunk and break of a text that ends in a space, and return how many there are.

    A chunk's number is left at 0.
    """
    found = start = pending = 0
    while start < len(text):
        at, hashed, changed = start, _FNV_START, 0
        while lower[text[at]]:
            hashed = (hashed ^ lower[text[at]]) * _FNV_PRIME
            changed |= lower[text[at]] ^ text[at]
            at += 1
        stop = at
        while stop > start and (text[stop - 1] == _POINT or text[stop - 1] == _COMMA):
            stop -= 1
            hashed = (hashed * _FNV_INVERSE) ^ text[stop]
        if changed and _case_matters(text, start, stop):
            for inside in range(start, stop):
                hashed = (hashed ^ text[inside]) * _FNV_PRIME
        if stop > start:
            numbers[found], hashes[found] = 0, hashed
            spans[found, 0], spans[found, 1] = start, stop
            marks[found] = pending | (_case_marks(text, lower, start, stop) if changed else 0)
            found, pending = found + 1, 0
        end = text[at]
        if end in (_NEWLINE, _EXCLAMATION) or (stop < at and text[at - 1] == _POINT):
            pending = PAUSE | SENTENCE_START
        elif stop < at or end not in (_SPACE, _PIECE_END):
            pending |= PAUSE
        if end in (_NEWLINE, _PIECE_END):
            numbers[found] = LINE_END if end == _NEWLINE else _BREAK
            found += 1
        start = at + 1
    return found


@inlined
def _case_matters(text: Bytes, start: int, stop: int) -> bool:
    signs = 0
    for at in range(start, stop):
        signs += (text[at] == _POINT) | (text[at] == _SLASH) | (text[at] == _DASH_START)
    return signs > 0


@inlined
def _case_marks(text: Bytes, lower: Bytes, start: int, stop: int) -> int:
    capitals = small = 0
    for at in range(start, stop):
        capitals += lower[text[at]] != text[at]
        small += _SMALL_A <= text[at] <= _SMALL_Z
    return CAPITAL * (capitals > 0) | CAPITALS * (capitals > 1 >= small)


@inlined
def _copy_table(old: Hashes, new: Hashes) -> None:
    for at in range(len(old)):
        if old[at, 0]:
            slot = _slot(new, old[at, 0])
            new[slot, 0], new[slot, 1] = old[at, 0], old[at, 1]


@inlined
def _slot(table: Hashes, hashed: np.uint64) -> int:
    """The slot that holds the hash, or the empty one where it belongs."""
    slot = np.int64(hashed ^ (hashed >> np.uint64(32))) & (len(table) - 1)
    while table[slot, 0] != hashed and table[slot, 0]:
        slot = (slot + 1) & (len(table) - 1)
    return int(slot)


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
