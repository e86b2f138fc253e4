"""The columns beside a corpus's text, and the groups that they put its documents in."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import takewhile
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np

from rarevec.corpus.cell_values import (
    CALENDAR_BINS,
    Condition,
    Value,
    are_named,
    binned,
    natural_order,
    on_axis,
    read_values,
    value_of,
)
from rarevec.corpus.files import CorpusFiles, preview
from rarevec.corpus.readers.columns import find_column
from rarevec.errors import (
    ChoiceError,
    FileError,
    SettingError,
    bad_setting,
    counted,
    one_or_many,
    require_at_least,
    require_type,
)
from rarevec.monitor import Monitor, WithoutWarnings
from rarevec.vectors.arrays import Ids, Longs, Mask

FILE_COLUMN = "file"
"""In a folder or an archive: the name of the file or the subfolder that holds a document."""
MOST_GROUPS = 500

_VALUES_NAMED = 20
_LONGEST_NAMED = 40
"""Characters of a value in a message."""
_LONGEST_CELL = 200
"""Characters. A longer cell is more text, and only its beginning is kept."""
_LONGEST_CITED = 80
"""Characters of a cell that is shown with an example."""
_MOST_CITED = 12
"""Cells that are shown with an example."""
_MOST_SUGGESTED = 12
"""Groups: as many as a figure names with ease."""
_YEARS = range(1000, 2100)
_USUAL_BINS = [step * 10**power for power in range(12) for step in (1, 2, 5)]
_WHOLE_NUMBER = re.compile(r"(?<=^\d{4})\.0$")
"""pandas writes the years of a column with gaps as 1990.0."""


@dataclass(frozen=True, eq=False)
class RowCells:
    """The cells beside each document's text."""

    path: Path
    cells: Mapping[str, Sequence[str]]
    """The distinct ones of each column."""
    codes: Ids
    """By document and column, the number of its cell."""
    text_column: str | None
    has_file_column: bool

    @classmethod
    def read(cls, files: CorpusFiles, monitor: Monitor) -> Self:
        root, seen = files.paths[0], preview(files.paths[0], files.options)
        cells = {name: dict[str, int]() for name in seen.columns if name != seen.text_column}
        paths, codes, stage = dict[Path, int](), list[int](), f"Reading the columns of {files.name}"
        for path, document in files.documents(stage, WithoutWarnings(monitor)):
            if not document.continues:
                fields = document.read_fields()
                for name, known in cells.items():
                    codes.append(known.setdefault(_tidied(fields.get(name, "")), len(known)))
                codes.append(paths.setdefault(path, len(paths)))
        table = np.array(codes, np.int32).reshape(-1, len(cells) + 1)
        listed = {name: list(known) for name, known in cells.items()}
        if has_files := len(paths) > 1 and FILE_COLUMN not in cells:
            names, numbers = np.unique(_top_names(list(paths)), return_inverse=True)
            listed[FILE_COLUMN], table[:, -1] = names.tolist(), numbers[table[:, -1]]
        return cls(root, listed, table[:, : len(listed)], seen.text_column, has_files)

    def of_document(self, number: int) -> tuple[tuple[str, str], ...]:
        """The headings and the cells that say where an example is from."""
        columns = zip(self.cells.items(), self.codes[number].tolist(), strict=True)
        row = [(name, cells[code]) for (name, cells), code in columns]
        row = row[: len(row) - self.has_file_column]
        return tuple(pair for pair in row if 0 < len(pair[1]) <= _LONGEST_CITED)[:_MOST_CITED]

    def column(self, name: str, setting: str = "by") -> tuple[str, Sequence[str], Ids]:
        """Its heading, its distinct cells, and the number of each document's."""
        if not (names := list(self.cells)):
            raise FileError(
                self.path, "it has no columns. Give a CSV file, a workbook or JSON records."
            )
        if (at := find_column(names, name)) is None or (name.isdecimal() and names[at] != name):
            is_text = name.casefold() == (self.text_column or "").casefold()
            problem = (
                f"the column “{name}” is the text." if is_text else f"it has no column “{name}”."
            )
            if setting == "by":
                raise ChoiceError(self.path, problem, setting, names)
            raise FileError(self.path, f"{problem} It has {_listed(names)}.", settings=(setting,))
        return names[at], self.cells[names[at]], self.codes[:, at]

    def meeting(self, conditions: Sequence[str]) -> Mask:
        """For each document, whether it meets them all."""
        meets = np.ones(len(self.codes), bool)
        for condition in map(Condition.parse, conditions):
            name, cells, codes = self.column(condition.column, "where")
            values = read_values(cells)
            if condition.is_order:
                if not any(values):
                    raise self.error(
                        name, f"has no numbers or dates, but {_listed(cells)}.", "where"
                    )
                meets &= np.array(condition.in_order(values))[codes]
                continue
            is_named = np.zeros(len(cells), bool)
            for wanted in (
                [condition.wanted] if condition.wanted in cells else condition.wanted.split("|")
            ):
                if not any(found := are_named(wanted.strip(), cells, values)) and wanted:
                    raise self.error(
                        name, f"has no value “{wanted}”. It has {_listed(cells)}.", "where"
                    )
                is_named |= found
            meets &= is_named[codes] == (condition.sign == "=")
        if not meets.any():
            text = f"no row has {' and '.join(conditions)}. For either of two values, write a|b."
            raise FileError(self.path, text, settings=("where",))
        return meets

    def suggested_column(self, *, prefers_time: bool) -> str:
        """The first with years or dates if so preferred, or else the one with fewest values."""
        sizes = {name: sum(map(bool, cells)) for name, cells in self.cells.items()}
        usable = [name for name, size in sizes.items() if size > 1] or list(sizes)
        dated = (name for name in usable if prefers_time and _are_dates(self.cells[name]))
        return next(dated, None) or min(usable, key=sizes.__getitem__)

    def suggested_bin(self, column: str) -> int | str | None:
        """The narrowest that leaves few enough groups, if the column has many numbers or dates."""
        values = set(filter(None, read_values(self.cells[column])))
        if len(self.cells[column]) > _MOST_SUGGESTED and values:
            for width in (*CALENDAR_BINS[::-1] * (max(map(len, values)) > 1), *_USUAL_BINS):
                if (
                    len({binned(value, width, is_whole=True) for value in values})
                    <= _MOST_SUGGESTED
                ):
                    return width
        return None

    def error(self, column: str, problem: str, setting: str) -> FileError:
        return FileError(self.path, f"the column “{column}” {problem}", settings=(setting,))


class DocumentGroups(NamedTuple):
    names: tuple[str, ...]
    numbers: Longs
    """For each document, that of its group, or -1."""
    positions: tuple[float, ...] = ()
    """Where each group lies on an axis, if they are numbers or dates."""
    column: str = ""
    is_sequence: bool = False
    """They are in the order of their values, and not of the alphabet."""

    @classmethod
    def in_order(
        cls, values: Mapping[str, Value | None], cells: Sequence[str], codes: Longs
    ) -> Self:
        """`values` has the name of each group. `codes` are places in `cells`, or -1."""
        names = sorted(values, key=lambda name: natural_order(name, values[name]))
        places = {name: at for at, name in enumerate(names)}
        numbers = np.array([*(places.get(cell, -1) for cell in cells), -1], np.int64)[codes]
        positions = tuple(on_axis(value) for name in names if (value := values[name]))
        is_axis = len(set(positions)) == len(names)
        return cls(tuple(names), numbers, positions if is_axis else (), is_sequence=bool(positions))

    @property
    def suggested_pair(self) -> tuple[str, ...]:
        """The first and the last of a sequence, and otherwise the two with the most documents."""
        if self.is_sequence:
            return self.names[0], self.names[-1]
        sizes = np.bincount(self.numbers[self.numbers >= 0])
        return tuple(self.names[at] for at in sorted(np.argsort(-sizes, kind="stable")[:2]))

    def only(self, chosen: Sequence[int]) -> Self:
        """With these groups, in this order."""
        numbers = np.full(len(self.names) + 1, -1)
        numbers[list(chosen)] = range(len(chosen))
        return self._replace(
            names=tuple(self.names[at] for at in chosen),
            numbers=numbers[self.numbers],
            positions=self.positions and tuple(self.positions[at] for at in chosen),
        )


@dataclass(frozen=True)
class RowGrouping:
    """How a table's rows are put in groups. A row with nothing in the column is in none."""

    by: str = ""
    bin: int | str | None = None
    where: tuple[str, ...] = ()
    groups: tuple[str, ...] = ()

    @classmethod
    def checked(cls, by: object, bin: object, where: object, groups: object) -> Self:
        """From what a user gave."""
        require_type(str | None, "the name of a column", by=by)
        if isinstance(bin, str) and bin.isdecimal():
            bin = int(bin[:19])
        if isinstance(bin, str) and bin not in CALENDAR_BINS:
            raise bad_setting("bin", "a whole number, month or day", bin)
        if bin is not None and not isinstance(bin, str):
            require_at_least(1, bin=bin)  # type: ignore[arg-type]
            bin = int(bin)  # type: ignore[call-overload]
        conditions = one_or_many(str, where=where)
        for condition in conditions:
            Condition.parse(condition)
        return cls(str(by or ""), bin, conditions, one_or_many(str, groups=groups))

    def all_groups(self, rows: RowCells, monitor: Monitor) -> DocumentGroups:
        """Whichever of them are named."""
        column, cells, codes = rows.column(self.by)
        values, meets = read_values(cells), rows.meeting(self.where)
        if self.bin:
            cells, values = self._bins(rows, column, cells, values)
        used = np.unique(codes[meets]).tolist()
        named = {cells[at]: values[at] for at in used if cells[at]}
        groups = DocumentGroups.in_order(named, cells, np.where(meets, codes, -1).astype(np.int64))
        if len(named) < 2:
            has = f"only the value {_listed(groups.names)}" if named else "no values"
            scope = " in the chosen rows" * bool(self.where) + " once it is binned" * bool(self.bin)
            raise FileError(
                rows.path, f"the column “{column}” has {has}{scope}. Two groups are needed."
            )
        if blank := int(np.count_nonzero(meets & (groups.numbers < 0))):
            lacked = "no number or date" if self.bin else "nothing"
            monitor.warn(f"{counted(blank, 'row')} with {lacked} under “{column}” left out.")
        return groups._replace(column=column)

    def series(self, rows: RowCells, monitor: Monitor) -> DocumentGroups:
        """The named groups or else all, in natural order."""
        groups = self.all_groups(rows, monitor)
        if chosen := sorted({self._find(rows, groups, name) for name in self.groups}):
            groups = groups.only(chosen)
        if len(groups.names) > MOST_GROUPS:
            problem = f"makes {len(groups.names):,} groups, and the most is {MOST_GROUPS}."
            raise rows.error(groups.column, f"{problem} Bin it, or choose another.", "bin")
        return groups

    def pair(self, rows: RowCells, monitor: Monitor) -> DocumentGroups:
        """The two named groups, one and the rest, or with none named, the only two."""
        groups = self.all_groups(rows, monitor)
        chosen = [self._find(rows, groups, name) for name in self.groups]
        if len(groups.names) == 2 and len(chosen) < 2:
            chosen += [at for at in range(2) if at not in chosen]
        if not chosen:
            problem = f"has {len(groups.names):,} values: {_listed(groups.names)}."
            advice = "Name two groups, or one to compare with the rest."
            raise rows.error(groups.column, f"{problem} {advice}", "groups")
        if len(chosen) > 2 or len(set(chosen)) < len(chosen):
            raise SettingError("Name two different groups, or one to compare with the rest.")
        names, numbers, *_ = groups.only(chosen)
        if len(chosen) == 1:
            names = (*names, f"not {names[0]}")
            numbers[(numbers < 0) & (groups.numbers >= 0)] = 1
        names = tuple(f"{groups.column}: {name}" for name in names)
        return DocumentGroups(names, numbers, column=groups.column)

    def _bins(
        self, rows: RowCells, column: str, cells: Sequence[str], values: Sequence[Value | None]
    ) -> tuple[list[str], list[Value | None]]:
        known, width = list(filter(None, values)), self.bin or 1
        if not known or (width in CALENDAR_BINS and max(map(len, known)) == 1):
            kinds = "dates" if width in CALENDAR_BINS else "numbers or dates"
            raise rows.error(column, f"has no {kinds} to bin, but {_listed(cells)}.", "bin")
        is_whole = not any(value[0] % 1 for value in known)
        bins = [
            binned(value, width, is_whole=is_whole) if value else ("", None) for value in values
        ]
        return [name for name, _ in bins], [start for _, start in bins]

    def _find(self, rows: RowCells, groups: DocumentGroups, name: str) -> int:
        """A bin is also named by any value in it."""
        names = groups.names
        if name in names:
            return names.index(name)
        alike = [at for at, own in enumerate(names) if own.casefold() == name.casefold()]
        if not alike and self.bin and (value := value_of(name)):
            bins = {binned(value, self.bin, is_whole=is_whole)[0] for is_whole in (True, False)}
            alike = [at for at, own in enumerate(names) if own in bins]
        if len(alike) != 1:
            raise rows.error(
                groups.column, f"has no value “{name}”. It has {_listed(names)}.", "groups"
            )
        return alike[0]


def distinct_names(corpora: Sequence[CorpusFiles]) -> list[str]:
    """A name that several have gets its folder's, or else a number."""
    names = [files.name for files in corpora]
    counts = Counter(names)
    placed = [
        f"{files.paths[0].absolute().parent.name}/{name}" if counts[name] > 1 else name
        for files, name in zip(corpora, names, strict=True)
    ]
    counts = Counter(placed)
    return [
        f"{names[at]} ({at + 1})" if counts[name] > 1 else name for at, name in enumerate(placed)
    ]


def _are_dates(cells: Sequence[str]) -> bool:
    """Whether these are years or dates."""
    values = list(filter(None, read_values(cells)))
    return bool(values) and all(_YEARS.start <= value[0] < _YEARS.stop for value in values)


def _top_names(paths: Sequence[Path]) -> list[str]:
    """For each: its own name or its subfolder's, in the folder that holds them all."""
    levels = zip(*(path.parent.parts for path in paths), strict=False)
    depth = sum(1 for _ in takewhile(lambda names: len(set(names)) == 1, levels))
    names = (path.parts[depth] if path.parts[depth + 1 :] else path.stem for path in paths)
    return [name.encode(errors="replace").decode() for name in names]


def _tidied(cell: str) -> str:
    return _WHOLE_NUMBER.sub("", " ".join(cell[:_LONGEST_CELL].split()))


def _listed(values: Sequence[str]) -> str:
    values = list(filter(None, values))
    named = ", ".join(
        f"“{value[:_LONGEST_NAMED]}{'…' if len(value) > _LONGEST_NAMED else ''}”"
        for value in values[:_VALUES_NAMED]
    )
    rest = len(values) - _VALUES_NAMED
    return f"{named} and {rest:,} more" if rest > 0 else named or "nothing"
