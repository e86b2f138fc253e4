"""Lists of words, as people type, paste and save them."""

import csv
import re
from collections.abc import Iterable
from pathlib import Path

from rarevec.errors import FileError
from rarevec.monitor import Monitor
from rarevec.reading import AnyPath, ReadOptions, open_input


def distinct_words(entries: Iterable[str]) -> list[str]:
    """Trim each entry, and drop blank and repeated ones. An entry may be a phrase."""
    return list(dict.fromkeys(filter(None, (" ".join(entry.split()) for entry in entries))))


def split_typed_words(text: str) -> list[str]:
    """Split typed text at line ends, tabs, semicolons, and commas that are not in a number."""
    return distinct_words(re.split(r"[\n\r\t;，；]|(?<!\d),|,(?!\d)", text))


def read_words(
    path: AnyPath, *, options: ReadOptions | None = None, monitor: Monitor | None = None
) -> list[str]:
    """Read a file with one word or phrase on each line; of a table, the first column."""
    with open_input(Path(path), options or ReadOptions(), monitor or Monitor()) as file:
        file.refuse_other_kinds("a list of words", "Give a text file with one word on each line.")
        words = distinct_words(_first_cell(line) for line in file.text())
    if not words:
        raise FileError(file.path, "it has no words. Put one word or phrase on each line.")
    return words


def _first_cell(line: str) -> str:
    """Undo what a spreadsheet adds to a column: quotes, and separators before empty cells."""
    cell = line.strip().partition("\t")[0].rstrip(",; ")
    is_quoted = re.fullmatch(r'"([^"]|"")*"', cell)
    return next(csv.reader([cell]))[0] if is_quoted else cell
