"""The compiled loops that index a corpus and count contexts."""

import numpy as np
from numpy.typing import NDArray

from rarevec.contexts.packing import CAPITALS, ID_BITS, PAUSE, REPEAT
from rarevec.vectors.arrays import Floats, Hashes, Ids, Longs, Mask
from rarevec.vectors.compiled import hot_kernel, inlined, kernel

_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)


@kernel
def hash_surroundings(ids: Ids, in_capitals: Mask, reach: int) -> Hashes:
    """For each place but the first and last `reach`: of the ids so far around it in its line."""
    hashes = np.empty(len(ids) - 2 * reach, np.uint64)
    for place in range(reach, len(ids) - reach):
        hashed = np.uint64(2 * ids[place] + in_capitals[place] + 3)
        before = after = np.uint64(0)
        for distance in range(1, reach + 1):
            if ids[place - distance] < 0:
                break
            before = (before + np.uint64(ids[place - distance] + 1)) * _MULTIPLIER
        for distance in range(1, reach + 1):
            if ids[place + distance] < 0:
                break
            after = (after + np.uint64(ids[place + distance] + 1)) * _MULTIPLIER
        hashes[place - reach] = mixed(mixed(mixed(hashed) + before) + after)
    return hashes


@inlined
def mixed(value: np.uint64) -> np.uint64:
    value = (value ^ (value >> np.uint64(31))) * _MULTIPLIER
    return value ^ (value >> np.uint64(29))


@inlined
def first_slot(hashed: np.uint64, slots: Ids) -> np.int64:
    """`slots` is a hash table from `empty_slots`."""
    return np.int64(hashed >> np.uint64(32)) & (len(slots) - 1)


@hot_kernel
def number_hashes(hashes: Hashes, slots: Ids, numbers: Longs, firsts: Longs) -> int:
    """Number the distinct hashes as they come, and note where each is first. Returns how many."""
    count = 0
    for at in range(len(hashes)):
        slot = first_slot(mixed(hashes[at]), slots)
        while slots[slot] >= 0 and hashes[firsts[slots[slot]]] != hashes[at]:
            slot = (slot + 1) & (len(slots) - 1)
        if slots[slot] < 0:
            slots[slot], firsts[count] = count, at
            count += 1
        numbers[at] = slots[slot]
    return count


@kernel
def sort_places(
    packed: Ids, start: int, ends: Longs, places: NDArray[np.uint32], first: int
) -> None:
    """Add the places of a block of text to their lists, by counting sort.

    `ends` has the position at which each list ends so far. Only the positions from `first` on that
    `places` has room for are written, so with no room it merely counts.
    """
    for at, token in enumerate(packed):
        if token >= 0:
            is_repeat, in_capitals = token & REPEAT > 0, token & CAPITALS > 0
            number = 4 * (token & ID_BITS) + (2 + is_repeat if in_capitals else 1 - is_repeat)
            if 0 <= ends[number] - first < len(places):
                places[ends[number] - first] = start + at
            ends[number] += 1


@inlined
def _id_of(token: int, in_capitals: Ids) -> int:
    return int(in_capitals[token & ID_BITS]) if token & CAPITALS else token & ID_BITS


@kernel
def matching(
    packed: Ids, in_capitals: Ids, places: Longs, tokens: Longs, forbidden: int, may_pause: bool
) -> Longs:
    """Those of `places` at which the `tokens` follow one another, with no `forbidden` flag."""
    found, count = np.empty(len(places), np.int64), 0
    for place in places:
        if place < 0 or place + len(tokens) > len(packed):
            continue
        for distance, wanted in enumerate(tokens):
            token = packed[place + distance]
            if token < 0 or token & forbidden or _id_of(token, in_capitals) != wanted:
                break
            if distance and token & PAUSE and not may_pause:
                break
        else:
            found[count] = place
            count += 1
    return found[:count]


@kernel
def ids_around(
    packed: Ids, in_capitals: Ids, firsts: Longs, lasts: Longs, reach: int, forbidden: int
) -> Ids:
    """For each use and side, nearest first. Line ends and ids with a `forbidden` flag are -1."""
    ids = np.empty((len(firsts), 2, reach), np.int32)
    for use in range(len(firsts)):
        for side in range(2):
            for distance in range(reach):
                place = lasts[use] + 1 + distance if side else firsts[use] - 1 - distance
                token = packed[place] if 0 <= place < len(packed) else -1
                is_word = token >= 0 and not token & forbidden
                ids[use, side, distance] = _id_of(token, in_capitals) if is_word else -1
    return ids


@kernel
def add_up(
    around: Ids,
    starts: Longs,
    own_families: Ids,
    weights: Floats,
    across_lines: float,
    columns: Ids,
    families: Ids,
    width: int,
) -> tuple[Floats, Ids, Longs]:
    """The arrays of a sparse matrix with the summed weights of each row's contexts."""
    most = len(around) * weights.size
    data, indices = np.empty(most, np.float32), np.empty(most, np.int32)
    indptr, entries, used = np.zeros(len(starts), np.int64), np.full(width, -1, np.int32), 0
    for row in range(len(starts) - 1):
        for use in range(starts[row], starts[row + 1]):
            for side in range(2):
                factor = 1.0
                for distance in range(weights.shape[1]):
                    token = around[use, side, distance]
                    if token < 0:
                        factor = across_lines
                        continue
                    weight, column = factor * weights[side, distance], columns[token]
                    if column < 0 or not weight or families[token] == own_families[row]:
                        continue
                    if entries[column] < indptr[row]:
                        entries[column], indices[used], data[used] = used, column, 0
                        used += 1
                    data[entries[column]] += weight
        indptr[row + 1] = used
    return data[:used].copy(), indices[:used].copy(), indptr


@kernel
def multiply(data: Floats, rows: Ids, indptr: Longs, table: Floats) -> Floats:
    """A sparse matrix times `table`. An entry whose row is -1 adds nothing."""
    product = np.zeros((len(indptr) - 1, table.shape[1]), np.float32)
    for at in range(len(product)):
        total = product[at]
        for entry in range(indptr[at], indptr[at + 1]):
            if data[entry] > 0 and rows[entry] >= 0:
                weight, vector = data[entry], table[rows[entry]]
                for dimension in range(len(total)):
                    total[dimension] += weight * vector[dimension]
    return product


@kernel
def largest_columns(data: Floats, indices: Ids, indptr: Longs, count: int) -> Ids:
    """For each row of a sparse matrix, those of its largest positive entries, filled up with -1."""
    columns = np.full((len(indptr) - 1, count), -1, np.int32)
    values = np.zeros(columns.shape, np.float32)
    for row in range(len(columns)):
        for entry in range(indptr[row], indptr[row + 1]):
            value, column = data[entry], indices[entry]
            if value > values[row, -1]:
                for rank in range(count):
                    if value > values[row, rank]:
                        value, values[row, rank] = values[row, rank], value
                        column, columns[row, rank] = columns[row, rank], column
    return columns
