"""Collecting the rows that a reader finds into a table, with the checks that all formats share."""

import re

import numpy as np

from rarevec.errors import counted
from rarevec.files.limits import MAX_DIM
from rarevec.files.reading import InputFile
from rarevec.monitor import Monitor
from rarevec.text.word_index import repeated_rows
from rarevec.vectors.arrays import Floats, all_finite
from rarevec.vectors.table import Vectors

BAD_BYTES = "surrogateescape"
"""How readers decode words, so that the builder can find and count the damaged ones."""

_ESCAPED_BYTES = re.compile("[\udc80-\udcff]+")
_VALUES_MOVED = 1 << 18


class TableBuilder:
    """`announced` is the header's number of words. It is checked, and never trusted for memory."""

    def __init__(self, file: InputFile, dim: int, announced: int | None, monitor: Monitor) -> None:
        if not 0 < dim <= MAX_DIM:
            raise file.error(f"it has {dim:,} dimensions; the range is 1 to {MAX_DIM:,}.")
        self._file = file
        self.dim = dim
        self._announced = announced
        self._monitor = monitor
        self.words: list[str] = []
        self._values = bytearray()
        self._damaged = self._beyond_ascii = 0

    @property
    def rows_read(self) -> int:
        return len(self.words)

    @property
    def is_full(self) -> bool:
        """Whether as many words as the user asked for have been read."""
        return self.rows_read == self._file.options.first_words

    def wanted(self, rows: int) -> int:
        """How many of `rows` further rows the user asked for."""
        most = self._file.options.first_words
        return rows if most is None else min(rows, most - self.rows_read)

    def add(self, words: list[str], rows: Floats) -> None:
        """Rows past the wanted are left out."""
        words = words[: self.wanted(len(words))]
        rows = rows[: len(words)]
        self.check_finite(rows)
        self._beyond_ascii += len(words) - sum(map(str.isascii, words))
        if _ESCAPED_BYTES.search("".join(words)):
            self._damaged += sum(bool(_ESCAPED_BYTES.search(word)) for word in words)
            words = [_ESCAPED_BYTES.sub("\ufffd", word) for word in words]
        self.words += words
        self._values += rows.tobytes()
        self.report()

    def matrix(self) -> Floats:
        """The rows so far. They may be changed, but no more can be added while they are held."""
        return np.frombuffer(self._values, np.float32).reshape(-1, self.dim)

    def check_finite(self, rows: Floats) -> None:
        if not all_finite(rows):
            raise self._file.error(
                "the values are NaN or infinite. The file is damaged, or its training diverged."
            )

    def report(self) -> None:
        file = self._file
        self._monitor.report(f"Reading {file.path.name}", file.position, file.size, "bytes")

    def finish(self) -> Vectors:
        file, found = self._file, self.rows_read
        if not found:
            raise file.error("it has a header but no vectors. Download or copy it again.")
        if not self.is_full and self._announced not in (None, found):
            file.warn(f"the header says {self._announced:,} words, but the file has {found:,}.")
        if self._damaged:
            self._report_damage()
        if repeated := repeated_rows(self.words):
            file.warn(
                f"it has {counted(len(repeated), 'duplicate word')}. The first of each was kept."
            )
            self._remove(repeated)
        return Vectors(self.words, self.matrix()[: self.rows_read])

    def check_claim(self, value_size: int) -> None:
        """Refuse a header that the file is too short for, at `value_size` bytes a value."""
        file, length = self._file, self._file.length()
        if file.options.first_words or length is None or self._announced is None:
            return
        if self._announced * self.dim * value_size > length:
            raise file.error(
                f"the header says {self._announced:,} words of {self.dim:,} values, which is more "
                f"than its {length:,} bytes can hold. Download or copy it again. If it was cut on "
                "purpose, say how many words to read.",
                settings=("first_words",),
            )

    def _remove(self, rows: list[int]) -> None:
        """Close the gaps in place, since a copy would double the memory."""
        kept, matrix = np.delete(np.arange(self.rows_read), rows), self.matrix()
        self.words = [self.words[row] for row in kept]
        step = max(1, _VALUES_MOVED // self.dim)
        for start in range(0, len(kept), step):
            moved = matrix[kept[start : start + step]]
            matrix[start : start + len(moved)] = moved

    def _report_damage(self) -> None:
        """word2vec cuts long words inside a character, but that harms only a few."""
        file = self._file
        problem = f"it has {counted(self._damaged, 'word')} with invalid {file.encoding or 'UTF-8'}"
        if not file.options.encoding and self._damaged > max(1, self._beyond_ascii // 2):
            raise file.error(f"{problem}. Name its encoding.", settings=("encoding",))
        file.warn(f"{problem}, kept with “\ufffd” for the bad bytes.", "encoding")
