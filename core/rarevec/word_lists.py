"""Lists of words, as people type, paste and save them."""

import csv
import re
from collections.abc import Iterable
from itertools import dropwhile
from operator import not_
from pathlib import Path

from rarevec.errors import FileError
from rarevec.monitor import Monitor
from rarevec.reading import AnyPath, ReadOptions, content_suffix, open_input

_HEADING = re.compile(r"(word|term|token|phrase)s?", re.IGNORECASE)
_MOST_TITLE_ROWS = 5


def distinct_words(entries: Iterable[str]) -> list[str]:
    """Trim each entry, and drop blank and repeated ones. An entry may be a phrase."""
    return list(dict.fromkeys(filter(None, (" ".join(entry.split()) for entry in entries))))


def split_typed_words(text: str) -> list[str]:
    """Split typed text at line ends, tabs, semicolons, and commas that are not in a number."""
    return distinct_words(re.split(r"[\n\r\t;，；]|(?<!\d),|,(?!\d)", text))


def read_words(
    path: AnyPath, *, options: ReadOptions | None = None, monitor: Monitor | None = None
) -> list[str]:
    """Read one word or phrase a line; of a table, the column headed "word", or else the first."""
    path, monitor = Path(path), monitor or Monitor()
    with open_input(path, options or ReadOptions(), monitor) as file:
        file.refuse_other_kinds("a list of words", "Give a text file with one word on each line.")
        lines = [line.strip(" \n") for line in file.text() if line.strip(" \t\n,;")]
    separator = _separator(lines, is_csv=content_suffix(path) == ".csv")
    rows = [_cells(line, separator) for line in lines if not re.fullmatch("sep=.", line)]
    start, column = _below_heading(rows)
    if not start:  # Indentation and empty columns come before the words.
        rows = [list(dropwhile(not_, row)) for row in rows]
        if any(len(row) > 1 for row in rows):
            monitor.warn(f"{path} has several columns. Only the first was read.")
    if not (words := distinct_words(row[column] for row in rows[start:] if column < len(row))):
        raise FileError(path, "it has no words. Put one word or phrase on each line.")
    return words


def _separator(lines: list[str], *, is_csv: bool) -> str:
    """The mark that most lines have. Outside a CSV file, the comma of "2,4-D" is not one."""
    most = max(len(lines) // 2, 0 if is_csv else 1)
    for mark, pattern in (("\t", "\t"), (";", ";"), (",", "," if is_csv else r"\D,|,(?!\d)")):
        if sum(bool(re.search(pattern, line)) for line in lines) > most:
            return mark
    return "\t"


def _cells(line: str, separator: str) -> list[str]:
    """Undo what a spreadsheet adds: quotes, and separators before empty cells."""
    line = line.rstrip(",; \t")
    try:
        cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True, strict=True))
    except csv.Error:  # A quotation mark that is only a character.
        cells = line.split(separator)
    return [cell.strip() for cell in cells]


def _below_heading(rows: list[list[str]]) -> tuple[int, int]:
    """The row and column at which the words start. In a single column, "word" is a word."""
    for number, row in enumerate(rows[:_MOST_TITLE_ROWS], 1):
        for column, cell in enumerate(row):
            # "word,512" is a line of a frequency list.
            if len(row) > 1 and _HEADING.fullmatch(cell) and not any(map(str.isdigit, row)):
                return number, column
    return 0, 0
