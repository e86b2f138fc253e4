"""Groups of a table's rows, by the values of one column. Each can be read as a corpus."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Self

from rarevec.corpus.document import Document
from rarevec.corpus.files import CorpusFiles, preview
from rarevec.corpus.readers.columns import find_column
from rarevec.errors import ChoiceError, FileError, SettingError, counted
from rarevec.files.cache import fingerprint
from rarevec.monitor import Monitor
from rarevec.runtime.executor import THIS_PROCESS, Workers

_VALUES_NAMED, _LONGEST_NAMED = 20, 40


@dataclass(frozen=True)
class RowGroup(CorpusFiles):
    column: str
    value: str
    is_rest: bool
    """It is the rows that have any value but this one."""

    @cached_property
    def name(self) -> str:
        return f"{self.column}: {'not ' if self.is_rest else ''}{self.value}"

    def documents(
        self, stage: str, monitor: Monitor, workers: Workers = THIS_PROCESS
    ) -> Iterator[tuple[Path, Document]]:
        """Read in this process, since other `workers` send no fields."""
        for path, document in super().documents(stage, monitor):
            value = _value(document, self.column)
            if value and (value == self.value) != self.is_rest:
                yield path, document

    def no_words(self) -> FileError:
        return FileError(self.paths[0], f"the group “{self.name}” has no words.")


@dataclass(frozen=True, eq=False)
class Grouping:
    """A row with nothing in the column is in no group."""

    files: CorpusFiles
    column: str
    sizes: dict[str, int]
    """The number of rows with each value, largest first."""

    @classmethod
    def read(cls, files: CorpusFiles, column: str, monitor: Monitor) -> Self:
        path = files.paths[0]
        if not (columns := preview(path, files.options).columns):
            raise FileError(path, "it has no columns. Give a CSV file, a workbook or JSON records.")
        if (found := find_column(columns, column)) is None:
            raise ChoiceError(path, f"it has no column “{column}”.", "by", columns)
        column, documents = columns[found], files.documents(f"Reading {files.name}", monitor)
        sizes = Counter(_value(document, column) for _, document in documents)
        blank = sizes.pop("", 0)
        if len(sizes) < 2:
            has = f"only the value {_listed(list(sizes))}" if sizes else "no values"
            raise FileError(path, f"the column “{column}” has {has}. Choose another.")
        if blank:
            monitor.warn(f"{counted(blank, 'row')} with nothing under “{column}” left out.")
        return cls(files, column, dict(sizes.most_common()))

    def pair(self, named: Sequence[str]) -> tuple[RowGroup, RowGroup]:
        """The two named groups, one and the rest, or with none named, the only two."""
        values = list(map(self._find, named))
        if len(self.sizes) == 2 and len(values) < 2:
            values += sorted(self.sizes.keys() - values)
        if not values:
            problem = f"has {len(self.sizes):,} values: {_listed(list(self.sizes))}"
            raise self._error(f"{problem}. Name two groups, or one to compare with the rest.")
        if len(values) > 2 or len(set(values)) < len(values):
            raise SettingError("Name two different groups, or one to compare with the rest.")
        return self._group(values[0], False), self._group(values[-1], len(values) == 1)

    def _find(self, name: str) -> str:
        alike = [value for value in self.sizes if value.casefold() == name.casefold()]
        if name not in alike and len(alike) != 1:
            raise self._error(f"has no value “{name}”. It has {_listed(list(self.sizes))}.")
        return name if name in alike else alike[0]

    def _group(self, value: str, is_rest: bool) -> RowGroup:
        files = replace(
            self.files, fingerprint=fingerprint(self.files.fingerprint, self.column, value, is_rest)
        )
        return RowGroup(**vars(files), column=self.column, value=value, is_rest=is_rest)

    def _error(self, problem: str) -> FileError:
        text = f"the column “{self.column}” {problem}"
        return FileError(self.files.paths[0], text, settings=("groups",))


def _value(document: Document, column: str) -> str:
    return " ".join(document.read_fields().get(column, "").split())


def _listed(values: Sequence[str]) -> str:
    named = ", ".join(
        f"“{value[:_LONGEST_NAMED]}{'…' if len(value) > _LONGEST_NAMED else ''}”"
        for value in values[:_VALUES_NAMED]
    )
    rest = len(values) - _VALUES_NAMED
    return f"{named} and {rest:,} more" if rest > 0 else named
