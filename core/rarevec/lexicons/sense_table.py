"""The user's own table of words and their numbers of senses."""

import re
from collections import Counter

from rarevec.errors import FileError
from rarevec.files.reading import InputFile
from rarevec.files.spreadsheets import Row
from rarevec.files.word_lists import read_rows
from rarevec.lexicons.listed import headword

_LAYOUT = "Each row needs a word and its number of senses."
_COUNT = re.compile(r"(\d{1,6})([.,]0{1,2})?")
_HEADING = re.compile(r".*\b(senses?|meanings?)\b.*|义项数?", re.IGNORECASE)
_MOST_TITLE_ROWS = 5


class SenseTable:
    def __init__(self, counts: Counter[str]) -> None:
        self._counts = counts

    def senses(self, word: str) -> int:
        return self._counts[headword(word)]


def read_sense_table(file: InputFile) -> SenseTable:
    """A word in several rows, such as one for each part of speech, has the sum of their counts."""
    counts: Counter[str] = Counter()
    column = None
    for number, row in enumerate(read_rows(file, "a lexicon", _LAYOUT)):
        word, cell = _word_and_count(row, column)
        if word and (count := _COUNT.fullmatch(cell)):
            counts[headword(word)] += int(count[1])
        elif not counts and (headed := _headed_column(row)) is not None:
            column = headed
        elif counts or column is not None or number >= _MOST_TITLE_ROWS:
            found = f"“{cell[:40]}” is not a number of senses. " if word and cell else ""
            raise FileError(file.path, f"{found}{_LAYOUT}", row.line)
    if not counts:
        raise FileError(
            file.path,
            f"it is not MeSH, Cilin or a table of senses. {_LAYOUT} "
            "If there are other columns too, head that of the numbers “senses”.",
        )
    return SenseTable(counts)


def _headed_column(row: Row) -> int | None:
    """The first cell counts last, and never alone: it may be the table's title."""
    places = [*range(1, row.width), 0] if row.width > 1 else []
    return next((at for at in places if _HEADING.fullmatch(row.cell(at))), None)


def _word_and_count(row: Row, column: int | None) -> tuple[str, str]:
    if column is not None:
        words = list(filter(None, row.cells[:column] if column else row.cells[1:]))
        return min(words, key=str.isdigit, default=""), row.cell(column)  # Rows may be numbered.
    cells = [cell for cell in row.cells if cell]
    if len(cells) == 1:  # Typed by hand, with a space or a comma between the two.
        cells = re.split(r"[ ,]+(?=[^ ,]*$)", cells[0])
    return (cells[0], cells[1]) if len(cells) == 2 else ("", "")
