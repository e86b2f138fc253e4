"""Reading files that may be deleted or replaced meanwhile, as any entry of the cache may."""

import mmap
import os
import weakref
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from rarevec.errors import FileError
from rarevec.files.paths import unreadable

_LARGEST_IN_MEMORY = 1 << 21
"""A window may have hundreds of small corpora, and macOS lets a program open only 256 files."""


class Snapshot:
    """Files of a folder as they are now: small ones are kept in memory, and the others open.

    A pickled copy holds only their names and sizes, and opens them when it is first read.
    """

    def __init__(self, folder: Path, names: Iterable[str]) -> None:
        self.folder = folder
        self.sizes: dict[str, int] = {}
        self._files = {name: self._open(name) for name in names}

    def __getstate__(self) -> dict[str, object]:
        return vars(self) | {"_files": {}, "folder": self.folder.absolute()}

    def _open(self, name: str) -> bytes | int:
        """The file's content, or a descriptor."""
        with (self.folder / name).open("rb") as file:
            size = self.sizes[name] = os.fstat(file.fileno()).st_size
            if size <= _LARGEST_IN_MEMORY:
                return file.read()
            descriptor = os.dup(file.fileno())
            weakref.finalize(self, os.close, descriptor)
            return descriptor

    def read(self, name: str, start: int, stop: int) -> bytes:
        return self.fill(name, start, np.empty(stop - start, np.uint8)).tobytes()

    def fill(self, name: str, start: int, values: NDArray[Any]) -> NDArray[Any]:
        """Read into `values` from item `start`. Those outside the file stay as they are."""
        out, offset = values[max(-start, 0) :].view(np.uint8), max(start, 0) * values.itemsize
        if (size := min(len(out), self.sizes[name] - offset)) > 0:
            out[:size] = self._map(name, offset, size)
        return values

    def mapped(self, name: str, dtype: DTypeLike) -> NDArray[Any]:
        """The whole file, read-only. The pages that are touched count as memory while it lives."""
        return self._map(name, 0, self.sizes[name]).view(dtype)

    def _map(self, name: str, offset: int, size: int) -> NDArray[np.uint8]:
        if name not in self._files:
            try:
                self._files[name] = self._open(name)
            except OSError as error:
                raise unreadable(self.folder, error) from error
        if isinstance(file := self._files[name], bytes):
            return np.frombuffer(file, np.uint8, size, offset)
        # Mapping needs no position in the file, which threads and forked programs would share.
        lead = offset % mmap.ALLOCATIONGRANULARITY
        try:
            part = mmap.mmap(file, lead + size, access=mmap.ACCESS_READ, offset=offset - lead)
        except (OSError, ValueError) as error:
            problem = f"it can no longer be read ({error}). Open the corpus again."
            raise FileError(self.folder / name, problem) from error
        return np.frombuffer(part, np.uint8, size, lead)
