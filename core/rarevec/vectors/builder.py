"""Collecting the rows that a reader finds into a table, with the checks that all formats share."""

import re
from collections.abc import Sequence

import numpy as np

from rarevec.arrays import Floats
from rarevec.errors import FileError, counted
from rarevec.limits import MAX_DIM
from rarevec.monitor import Monitor
from rarevec.reading import InputFile
from rarevec.vectors.table import Vectors

BAD_BYTES = "surrogateescape"
"""How readers decode words, so that the builder can find and count the damaged ones."""

_ESCAPED_BYTES = re.compile("[\udc80-\udcff]+")


class TableBuilder:
    """`announced` is the header's number of words. It is checked, and never trusted for memory.

    A value takes at least `value_size` bytes of the file.
    """

    def __init__(
        self, file: InputFile, dim: int, announced: int | None, value_size: int, monitor: Monitor
    ) -> None:
        if not 0 < dim <= MAX_DIM:
            raise FileError(file.path, f"it has {dim:,} dimensions; the range is 1 to {MAX_DIM:,}.")
        self.rows_read = 0
        self._file = file
        self._dim = dim
        self._announced = announced
        self._row_size = dim * value_size
        self._monitor = monitor
        self._words: dict[str, None] = {}
        self._values = bytearray()
        self._damaged = self._beyond_ascii = 0
        self._check_claim()

    @property
    def is_full(self) -> bool:
        """Whether as many words as the user asked for have been read."""
        return self.rows_read == self._file.options.first_words

    def wanted(self, rows: int) -> int:
        """How many of `rows` further rows the user asked for."""
        most = self._file.options.first_words
        return rows if most is None else min(rows, most - self.rows_read)

    def add(self, words: list[str], rows: Floats) -> Sequence[int]:
        """Returns which of the rows were kept: all but duplicates and those past the wanted."""
        words = words[: self.wanted(len(words))]
        rows = rows[: len(words)]
        self.check_finite(rows)
        self.rows_read += len(words)
        self._beyond_ascii += len(words) - sum(map(str.isascii, words))
        if _ESCAPED_BYTES.search("".join(words)):
            self._damaged += sum(bool(_ESCAPED_BYTES.search(word)) for word in words)
            words = [_ESCAPED_BYTES.sub("\ufffd", word) for word in words]
        fresh = dict.fromkeys(words)
        kept: Sequence[int] = range(len(words))
        if len(fresh) < len(words) or not self._words.keys().isdisjoint(fresh):
            first_rows = {word: row for row, word in reversed(list(enumerate(words)))}
            kept = [first_rows[word] for word in fresh if word not in self._words]
            rows = rows[kept]
        self._words.update(fresh)
        self._values += rows.tobytes()
        self.report()
        return kept

    def matrix(self) -> Floats:
        """The rows so far. They may be changed, but no more can be added while they are held."""
        return np.frombuffer(self._values, np.float32).reshape(-1, self._dim)

    def check_finite(self, rows: Floats) -> None:
        if rows.size and not np.isfinite([rows.min(), rows.max()]).all():
            raise FileError(
                self._file.path,
                "the values are NaN or infinite. The file is damaged, or its training diverged.",
            )

    def report(self) -> None:
        file = self._file
        self._monitor.report(f"Reading {file.path.name}", file.position, file.size, "bytes")

    def finish(self) -> Vectors:
        file, found = self._file, self.rows_read
        if not found:
            raise FileError(file.path, "it has a header but no vectors. Download or copy it again.")
        if not self.is_full and self._announced not in (None, found):
            self._check_claim()
            file.warn(f"the header says {self._announced:,} words, but {found:,} were found.")
        if self._damaged:
            self._report_damage()
        if duplicates := found - len(self._words):
            file.warn(
                f"it has {counted(duplicates, 'duplicate word')}. The first of each was kept."
            )
        words = list(self._words)
        self._words.clear()
        return Vectors(words, self.matrix())

    def _check_claim(self) -> None:
        file, length = self._file, self._file.length()
        if file.options.first_words or length is None or self._announced is None:
            return
        if self._announced * self._row_size > length:
            raise FileError(
                file.path,
                f"the header says {self._announced:,} words of {self._dim:,} values, which is more "
                f"than its {length:,} bytes can hold. Download or copy it again. If it was cut on "
                "purpose, say how many words to read (--first-words).",
            )

    def _report_damage(self) -> None:
        """word2vec cuts long words inside a character, but that harms only a few."""
        file = self._file
        problem = f"it has {counted(self._damaged, 'word')} with invalid {file.encoding or 'UTF-8'}"
        if not file.options.encoding and self._damaged > max(1, self._beyond_ascii // 2):
            raise FileError(file.path, f"{problem}. Name its encoding (--encoding).")
        file.warn(f"{problem}, kept with “\ufffd” for the bad bytes.")
