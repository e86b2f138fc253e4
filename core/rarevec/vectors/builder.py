"""Collecting the rows that a reader finds into a table, with the checks that all formats share."""

import numpy as np

from rarevec.arrays import Floats
from rarevec.errors import FileError, counted
from rarevec.monitor import Monitor
from rarevec.reading import InputFile
from rarevec.vectors.table import Vectors

MAX_DIM = 100_000


class TableBuilder:
    """`announced` is the header's number of words. It is checked, and never trusted for memory."""

    def __init__(self, file: InputFile, dim: int, announced: int | None, monitor: Monitor) -> None:
        if not 0 < dim <= MAX_DIM:
            raise FileError(file.path, f"it has {dim:,} dimensions; the range is 1 to {MAX_DIM:,}.")
        self.words: list[str] = []
        self._file = file
        self._dim = dim
        self._announced = announced
        self._monitor = monitor
        self._values = bytearray()

    def add(self, words: list[str], rows: Floats) -> None:
        self.words += words
        self._values += rows.tobytes()
        file = self._file
        self._monitor.report(f"Reading {file.path.name}", file.position, file.size, "bytes")

    def finish(self) -> Vectors:
        path, words = self._file.path, self.words
        if not words:
            raise FileError(path, "it has a header but no vectors. Download or copy it again.")
        if self._announced not in (None, len(words)):
            self._monitor.warn(
                f"{path}: the header says {self._announced:,} words, but {len(words):,} were found."
            )
        matrix = np.frombuffer(self._values, np.float32).reshape(len(words), self._dim)
        distinct = list(dict.fromkeys(words))
        if len(distinct) < len(words):
            self._monitor.warn(
                f"{path} has {counted(len(words) - len(distinct), 'duplicate word')}. "
                "The first vector of each was kept."
            )
            first_rows = dict(zip(words[::-1], range(len(words))[::-1], strict=True))
            matrix = matrix[[first_rows[word] for word in distinct]]
        return Vectors(distinct, matrix)
