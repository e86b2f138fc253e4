"""Sets of rated word pairs, in their published layouts or as a user's own table."""

import csv
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from rarevec.errors import FileError
from rarevec.monitor import Monitor
from rarevec.reading import AnyPath, ReadOptions, open_input

_DELIMITERS = "\t;,| "
_NUMBER = re.compile(r"[-+]?([0-9]+[.,]?[0-9]*|[.,][0-9]+)([eE][-+]?[0-9]{1,2})?")
_WORD_HEADING = re.compile(r"word|term|^w[12]$", re.IGNORECASE)
_RATING_HEADING = re.compile(r"score|rating|mean|human|sim|related|gold", re.IGNORECASE)
_PART_OF_SPEECH = re.compile(r".+-[nvj]")
_LAYOUT = "Each line needs two words and a rating, separated by tabs, commas or semicolons."


class Pair(NamedTuple):
    first: str
    second: str
    rating: float


@dataclass(frozen=True)
class PairSet:
    name: str
    pairs: tuple[Pair, ...]

    @property
    def words(self) -> list[str]:
        return list(dict.fromkeys(word for pair in self.pairs for word in pair[:2]))


class _Row(NamedTuple):
    line: int
    cells: list[str]

    def cell(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""

    @property
    def could_be_pair(self) -> bool:
        return sum(map(bool, self.cells)) >= 3 and any(map(_NUMBER.fullmatch, self.cells))


def read_pairs(
    path: AnyPath, *, options: ReadOptions | None = None, monitor: Monitor | None = None
) -> PairSet:
    """Read a table of two words and a rating. The separator, header and columns are found."""
    path, monitor = Path(path), monitor or Monitor()
    with open_input(path, options or ReadOptions(), monitor) as file:
        file.refuse_other_kinds("a table of word pairs", _LAYOUT)
        lines = [(n, line) for n, line in enumerate(file.text(), 1) if not line.startswith("# ")]
    rows = max(
        (_split(lines, delimiter) for delimiter in _DELIMITERS),
        key=lambda rows: sum(row.could_be_pair for row in rows),
    )
    preamble, data, columns = _layout(path, rows)
    if preamble and _is_unlabelled(preamble[-1], columns):
        monitor.warn(f"{path}, line {preamble[-1].line} has no rating and was taken as a header.")
    pairs = [_pair(path, row, columns) for row in data]
    if all(_PART_OF_SPEECH.fullmatch(word) for pair in pairs for word in pair[:2]):
        monitor.warn(f"{path}: the part-of-speech suffixes -n, -v and -j were removed.")
        pairs = [Pair(first[:-2], second[:-2], rating) for first, second, rating in pairs]
    return PairSet(path.name.partition(".")[0] or path.name, tuple(pairs))


def _split(lines: list[tuple[int, str]], delimiter: str) -> list[_Row]:
    rows = []
    for number, line in lines:
        try:
            cells = next(
                csv.reader([line], delimiter=delimiter, skipinitialspace=True, strict=True)
            )
        except csv.Error:  # A quotation mark that is only a character.
            cells = line.split(delimiter)
        row = _Row(number, [" ".join(cell.split()) for cell in cells])
        if any(row.cells) and (row.could_be_pair or not line.startswith("#")):
            rows.append(row)
    return rows


def _layout(path: Path, rows: list[_Row]) -> tuple[list[_Row], list[_Row], tuple[int, int, int]]:
    """Split off the title and header, and find the columns of the two words and the rating."""
    likely = [row for row in rows if row.could_be_pair]
    numeric, textual = [], []
    for column in range(max((len(row.cells) for row in likely), default=0)):
        cells = [cell for row in likely if (cell := row.cell(column))]
        if 2 * sum(bool(_NUMBER.fullmatch(cell)) for cell in cells) > len(likely):
            numeric.append(column)
        elif 2 * len(cells) > len(likely):
            textual.append(column)
    if len(textual) < 2 or not numeric:
        raise FileError(path, f"no word pairs were found. {_LAYOUT}")

    first = rows.index(
        next(r for r in likely if any(_NUMBER.fullmatch(r.cell(c)) for c in numeric))
    )
    header = rows[first - 1] if first else _Row(0, [])
    words = _preferring(textual, [c for c in textual if _WORD_HEADING.search(header.cell(c))], 2)
    # With no heading to go by, a number before the words is more likely a row number.
    unnamed = _preferring(numeric, [column for column in numeric if column > words[1]], 1)
    ratings = _preferring(
        unnamed, [c for c in numeric if _RATING_HEADING.search(header.cell(c))], 1
    )
    return rows[:first], rows[first:], (words[0], words[1], ratings[0])


def _preferring(columns: list[int], preferred: list[int], needed: int) -> list[int]:
    return preferred if len(preferred) >= needed else columns


def _is_unlabelled(header: _Row, columns: Sequence[int]) -> bool:
    """Whether what stands above the data might be a pair whose rating is missing."""
    first, second, rating = map(header.cell, columns)
    is_labelled = _WORD_HEADING.search(first) or _RATING_HEADING.search(rating)
    return bool(first and second and not is_labelled)


def _pair(path: Path, row: _Row, columns: Sequence[int]) -> Pair:
    first, second, rating = map(row.cell, columns)
    if not (first and second and rating):
        raise FileError(path, f"a word or the rating is missing. {_LAYOUT}", row.line)
    if not _NUMBER.fullmatch(rating):
        raise FileError(path, f"the rating “{rating}” is not a number.", row.line)
    return Pair(first, second, float(rating.replace(",", ".")))
