"""Sets of rated word pairs, in their published layouts or as a user's own table."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from rarevec.corpus.files import files_under
from rarevec.errors import FileError
from rarevec.evaluation.pair_layout import (
    NUMBER,
    SAMPLED_LINES,
    filled_rows,
    find_layout,
    is_unlabelled,
    rows_are_pairs,
    split_lines,
)
from rarevec.files.reading import AnyPath, InputFile, ReadOptions, open_chosen, open_input
from rarevec.files.signatures import Signature
from rarevec.files.spreadsheets import Row, only_sheet, sheets
from rarevec.monitor import Monitor

_PLAIN_SIGNS = str.maketrans(",．−", "..-")
_PART_OF_SPEECH = re.compile(r".+-[nvj]")
_THOUSANDS = re.compile(r"[1-9][0-9]{,2},[0-9]{3}")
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


def read_pairs(
    path: AnyPath, *, options: ReadOptions | None = None, monitor: Monitor | None = None
) -> PairSet:
    """Read a table of two words and a rating. The separator, header and columns are found."""
    options, monitor = options or ReadOptions(), monitor or Monitor()
    with open_chosen(Path(path), options, monitor, holds_pairs) as file:
        if file.kind == Signature.WORKBOOK:
            separator, rows = "", filled_rows(only_sheet(file, rows_are_pairs))
        else:
            file.refuse_other_kinds("a table of word pairs", _LAYOUT)
            separator, rows = split_lines(list(file.lines()))
    if (layout := find_layout(rows)) is None:
        raise FileError(file.path, f"no word pairs were found. {_LAYOUT}")
    preamble, data, columns = layout
    if preamble and is_unlabelled(preamble[-1], columns):
        file.warn(f"line {preamble[-1].line} has no rating and was taken as a header.")
    pairs = [_pair(file.path, row, columns) for row in data]
    _refuse_unclear_commas(file.path, preamble, data, columns[2], separator)
    if all(_PART_OF_SPEECH.fullmatch(word) for pair in pairs for word in pair[:2]):
        file.warn("the part-of-speech suffixes -n, -v and -j were removed.")
        pairs = [Pair(first[:-2], second[:-2], rating) for first, second, rating in pairs]
    return PairSet(_name(file.path), tuple(pairs))


def find_pair_sets(folder: AnyPath, *, options: ReadOptions | None = None) -> list[Path]:
    """The files under `folder` that hold pairs. Licences, readmes and the like are passed over."""
    found = []
    for path in files_under(Path(folder)):
        with suppress(FileError), open_input(path, options or ReadOptions()) as file:
            found += [path] if holds_pairs(file) else []
    if not found:
        raise FileError(Path(folder), f"the folder has no tables of word pairs. {_LAYOUT}")
    return found


def holds_pairs(file: InputFile) -> bool:
    if file.kind == Signature.WORKBOOK:
        return any(rows_are_pairs(rows) for _, rows in sheets(file))
    lines = [] if file.kind else [f"{line}\n" for line in file.opening_lines()[:SAMPLED_LINES]]
    return rows_are_pairs(split_lines(lines)[1])


def _name(path: Path) -> str:
    """`rw` for `rw.txt.gz`, and `set.v2` for `set.v2.csv`."""
    return re.sub(r"(?<=.)(\.[a-zA-Z]{2,4})?(\.(gz|bz2|xz|zst))?$", "", path.name, count=1)


def _pair(path: Path, row: Row, columns: Sequence[int]) -> Pair:
    first, second, rating = map(row.cell, columns)
    if not (first and second and rating):
        raise FileError(path, f"a word or the rating is missing. {_LAYOUT}", row.line)
    if not NUMBER.fullmatch(rating):
        raise FileError(path, f"the rating “{rating}” is not a number.", row.line)
    return Pair(first, second, float(rating.translate(_PLAIN_SIGNS)))


def _refuse_unclear_commas(
    path: Path, preamble: list[Row], data: list[Row], column: int, separator: str
) -> None:
    """A comma between digits may start decimals, the next column, or the last three digits."""
    with_points = [row for row in data if "." in row.cell(column)]
    header = preamble[-1] if preamble and preamble[-1].cell(column) else None
    # The header, or else the rows that cannot have been split, show how wide the table is.
    width = header.width if header else max((row.width for row in with_points), default=column + 1)
    for row in data:
        rating, after = row.cell(column), row.cell(column + 1)
        is_split = rating.lstrip("-+").isdigit() and after.isdigit() and row.width > width
        if separator == "," and is_split:
            raise FileError(
                path,
                f"“{rating},{after}” may be one rating with a decimal comma, or two columns. "
                "Use decimal points or another separator, or give every column a heading.",
                row.line,
            )
        if with_points and _THOUSANDS.fullmatch(rating):
            raise FileError(
                path,
                f"the comma in “{rating}” may mark decimals or thousands. Write it without one.",
                row.line,
            )
