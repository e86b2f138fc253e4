"""Sorting more records than memory holds into buckets, and finding the equal ones in a bucket."""

from collections.abc import Iterator
from contextlib import contextmanager
from tempfile import SpooledTemporaryFile
from typing import IO, Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from rarevec.files.cache import cache_folder, make_private_folder, unwritable_cache
from rarevec.vectors.arrays import Hashes, Ids, Longs

_BYTES_IN_MEMORY = 1 << 25


class Buckets:
    """`open_buckets` makes them. Each keeps its records in the order in which they came."""

    def __init__(self, count: int, dtype: DTypeLike, file: IO[bytes]) -> None:
        self._count, self._dtype, self._file = count, np.dtype(dtype), file
        self._bounds: list[list[int]] = []
        """For each call of `add`, the bytes of the file at which the buckets begin and end."""

    def add(self, records: NDArray[Any], numbers: NDArray[np.integer]) -> None:
        """Put each record in the bucket of its number."""
        sizes = np.array([len(records)])
        if self._count > 1:
            small = numbers.astype(np.min_scalar_type(self._count))  # NumPy then sorts by radix.
            records = records.take(np.argsort(small, kind="stable"))
            sizes = np.bincount(small, minlength=self._count)
        bounds = self._file.tell() + np.append(0, sizes.cumsum()) * self._dtype.itemsize
        self._bounds.append(bounds.tolist())
        make_private_folder(cache_folder())  # It may be deleted at any moment.
        try:
            self._file.write(np.ascontiguousarray(records, self._dtype).view(np.uint8).data)
            self._file.flush()
        except OSError as error:
            raise unwritable_cache(error.strerror or str(error)) from error

    def __iter__(self) -> Iterator[NDArray[Any]]:
        """The records of each bucket in turn. Nothing can be added afterwards."""
        for bucket in range(self._count):
            pieces = bytearray()
            for bounds in self._bounds:
                self._file.seek(bounds[bucket])
                pieces += self._file.read(bounds[bucket + 1] - bounds[bucket])
            yield np.frombuffer(pieces, self._dtype)


@contextmanager
def open_buckets(count: int, dtype: DTypeLike) -> Iterator[Buckets]:
    """Their file has no name, and is on the cache's disk: the system's `/tmp` may be memory."""
    with SpooledTemporaryFile(_BYTES_IN_MEMORY, dir=str(cache_folder())) as file:
        yield Buckets(count, dtype, file)


def numbered(hashes: Hashes) -> tuple[Longs, Longs]:
    """For each hash a number that equal ones share, and for each number its first position."""
    from rarevec.contexts.kernels import number_hashes

    numbers, firsts = np.empty((2, len(hashes)), np.int64)
    count = number_hashes(hashes.copy(), empty_slots(2 * len(hashes)), numbers, firsts)
    return numbers, firsts[:count]


def empty_slots(rows: int) -> Ids:
    """A hash table for so many row numbers. Its size is a power of two."""
    return np.full(1 << rows.bit_length(), -1, np.int32)
