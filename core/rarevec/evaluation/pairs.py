"""Sets of rated word pairs, in their published layouts or as a user's own table."""

import csv
import re
from collections.abc import Sequence
from contextlib import suppress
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
_PHRASE = re.compile(r"\S+( \S+){0,7}")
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

    def numbers(self, columns: list[int]) -> int:
        return sum(bool(_NUMBER.fullmatch(self.cell(column))) for column in columns)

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
        rows = _rows(list(file.text()))
    if (layout := _layout(rows)) is None:
        raise FileError(path, f"no word pairs were found. {_LAYOUT}")
    preamble, data, columns = layout
    if preamble and _is_unlabelled(preamble[-1], columns):
        monitor.warn(f"{path}, line {preamble[-1].line} has no rating and was taken as a header.")
    pairs = [_pair(path, row, columns) for row in data]
    if all(_PART_OF_SPEECH.fullmatch(word) for pair in pairs for word in pair[:2]):
        monitor.warn(f"{path}: the part-of-speech suffixes -n, -v and -j were removed.")
        pairs = [Pair(first[:-2], second[:-2], rating) for first, second, rating in pairs]
    return PairSet(path.name.partition(".")[0] or path.name, tuple(pairs))


def find_pair_sets(folder: AnyPath, *, options: ReadOptions | None = None) -> list[Path]:
    """The files under `folder` that hold pairs. Licences, readmes and the like are passed over."""
    from rarevec.corpus.files import CorpusFiles

    found = []
    for path in CorpusFiles.find(folder).files:
        quiet = Monitor(on_warning=lambda _: None)
        with suppress(FileError), open_input(path, options or ReadOptions(), quiet) as file:
            if looks_like_pairs(file.opening().splitlines()):
                found.append(path)
    if not found:
        raise FileError(Path(folder), f"the folder has no tables of word pairs. {_LAYOUT}")
    return found


def looks_like_pairs(lines: list[str]) -> bool:
    """Whether most of a file's first lines are pairs. The rest may be faults, or a title."""
    rows = _rows(lines)
    if (layout := _layout(rows)) is None:
        return False
    _, data, columns = layout
    pairs = sum(
        bool(_PHRASE.fullmatch(first) and _PHRASE.fullmatch(second) and _NUMBER.fullmatch(rating))
        for first, second, rating in (map(row.cell, columns) for row in data)
    )
    # Any one sentence with a number in it can be read as a pair.
    return pairs > 1 and 2 * pairs > len(rows)


def _rows(lines: list[str]) -> list[_Row]:
    return max(
        (_split(lines, delimiter) for delimiter in _DELIMITERS),
        key=lambda rows: sum(row.could_be_pair for row in rows),
    )


def _split(lines: list[str], delimiter: str) -> list[_Row]:
    rows = []
    for number, line in enumerate(lines, 1):
        if line.startswith("# "):
            continue
        try:
            cells = next(
                csv.reader([line], delimiter=delimiter, skipinitialspace=True, strict=True)
            )
        except csv.Error:  # A quotation mark that is only a character.
            cells = line.split(delimiter)
        row = _Row(number, [" ".join(cell.split()) for cell in cells])
        is_blank = not any(map(str.isalnum, line))  # Perhaps with separators, or a rule.
        if not is_blank and (row.could_be_pair or not line.startswith("#")):
            rows.append(row)
    return rows


def _layout(rows: list[_Row]) -> tuple[list[_Row], list[_Row], tuple[int, int, int]] | None:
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
        return None

    first = next(n for n, row in enumerate(rows) if row.could_be_pair and row.numbers(numeric))
    header = rows[first - 1] if first else _Row(0, [])
    # A header that names the words is trusted, even if it numbers the raters' columns or is
    # followed by a pair with no rating.
    for at, row in enumerate(rows[: first + 1]):
        named = [column for column in textual if _WORD_HEADING.search(row.cell(column))]
        if len(named) >= 2 and row.numbers(numeric) < len(numeric):
            header = row
            below = range(at + 1, len(rows))
            first = next((n for n in below if any(map(rows[n].cell, named))), len(rows))
    if first == len(rows):
        return None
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
