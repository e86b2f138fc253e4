"""Lists of words, as people type, paste and save them."""

import re
import unicodedata
from collections.abc import Iterable
from pathlib import Path

from rarevec.files.paths import content_suffix
from rarevec.files.reading import AnyPath, InputFile, ReadOptions, open_chosen
from rarevec.files.signatures import Signature
from rarevec.files.spreadsheets import MOST_LINES_OF_A_NOTE, SheetRow, only_sheet, split_rows
from rarevec.monitor import Monitor

_HEADING = re.compile(r"(key|head)?words?|terms?|tokens?|phrases?|lemmas?|词语?", re.IGNORECASE)
_NUMBER = re.compile(r"[-+]?[0-9][0-9.,]*")
_FENCE = re.compile(r"```\w*")  # Around a list that was copied from a chat.
_MOST_TITLE_ROWS = 5
_SAMPLED_LINES = 1000


def distinct_words(entries: Iterable[str]) -> list[str]:
    """Trim each entry, and drop blank and repeated ones. An entry may be a phrase."""
    words: dict[str, str] = {}
    for entry in entries:
        if word := " ".join(entry.split()):
            words.setdefault(unicodedata.normalize("NFC", word), word)
    return list(words.values())


def split_typed_words(text: str) -> list[str]:
    """Split typed text at line ends, tabs, semicolons, and commas that are not in a number."""
    return distinct_words(re.split(r"[\n\r\t;，；]|(?<!\d),|,(?!\d)", text))


def read_words(
    path: AnyPath, *, options: ReadOptions | None = None, monitor: Monitor | None = None
) -> list[str]:
    """Read one word or phrase a line; of a table, the column headed "word", or else the first.

    Args:
        path: A text file, table or workbook.
        options: How to read the file.
        monitor: Receives progress and warnings, and can cancel.

    Example:
        >>> rarevec.read_words("drugs.txt")
        ['apixaban', 'zorvex']
    """
    options, monitor = options or ReadOptions(), monitor or Monitor()
    with open_chosen(Path(path), options, monitor, lambda _: True) as file:
        rows = read_rows(file, "a list of words", "Give a file with one word on each line.")
        if heading := find_heading(rows):
            entries = [row.cell(heading[1]) for row in rows[heading[0] + 1 :]]
        else:
            entries = _first_column(file, rows)
        if not (words := distinct_words(entries)):
            raise file.error("it has no words. Put one word or phrase on each line.")
    return words


def read_rows(file: InputFile, wanted: str, remedy: str) -> list[SheetRow]:
    """The tidied rows, without empty ones, of a workbook or of text with any separator."""
    if file.kind == Signature.WORKBOOK:
        rows = only_sheet(file, find_heading)
    else:
        file.refuse_other_kinds(wanted, remedy)
        rows = list_rows(list(file.lines()), is_csv=content_suffix(file.path) == ".csv")
    return [
        row
        for row in map(SheetRow.tidied, rows)
        if row.width and not _FENCE.fullmatch(row.cells[0])
    ]


def list_rows(lines: list[str], *, is_csv: bool) -> list[SheetRow]:
    """Split at the mark that most lines have. Outside a CSV file, the comma of "2,4-D" is none."""
    sample = [line for line in lines[:_SAMPLED_LINES] if line.strip(" \t\n,;")]
    most = max(len(sample) // 2, 0 if is_csv else 1)
    for mark, pattern in (("\t", "\t"), (";", ";"), (",", "," if is_csv else r"\D,|,(?!\d)")):
        if sum(bool(re.search(pattern, line)) for line in sample) > most:
            return list(split_rows(lines, mark, MOST_LINES_OF_A_NOTE))
    # Spreadsheets leave separators before empty cells.
    trimmed = (line.rstrip(",; \t\n") + "\n" for line in lines)
    return list(split_rows(trimmed, "\t", MOST_LINES_OF_A_NOTE if is_csv else 1))


def find_heading(rows: list[SheetRow]) -> tuple[int, int] | None:
    """The row and column of the words' heading in a table of several columns."""
    for number, row in enumerate(rows[:_MOST_TITLE_ROWS]):
        is_counted = any(map(str.isdigit, row.cells))  # "word,512" is a line of a frequency list.
        for column, cell in enumerate(row.cells):
            if row.width > 1 and _HEADING.fullmatch(cell.strip()) and not is_counted:
                return number, column
    return None


def _first_column(file: InputFile, rows: list[SheetRow]) -> list[str]:
    # Indentation, empty columns and row numbers come before the words.
    filled = [[cell for cell in row.cells if cell] for row in rows]
    if all(len(cells) > 1 and _NUMBER.fullmatch(cells[0]) for cells in filled[1:] or filled):
        filled = [cells[1:] for cells in filled if len(cells) > 1]
    is_counted = [len(cells) > 1 and bool(_NUMBER.fullmatch(cells[-1])) for cells in filled]
    if len(filled) > 2 and len(filled[0]) > 1 and not is_counted[0] and all(is_counted[1:]):
        filled = filled[1:]  # Text on top of a column of numbers is a heading.
    if any(len(cells) > 1 for cells in filled):
        file.warn("it has several columns. Only the first that holds words was read.")
    entries = [cells[0] for cells in filled]
    # In a plain list "word" is a word, but on top of a spreadsheet's column it is a heading.
    is_table = file.kind == Signature.WORKBOOK or content_suffix(file.path) in (".csv", ".tsv")
    for at, entry in enumerate(entries[: 2 if is_table else 0]):
        if _HEADING.fullmatch(entry) and (not at or " " in entries[0]):
            return entries[at + 1 :]
    return entries
