"""Finding the separator, the header and the three columns of a table of rated word pairs."""

import re
from collections.abc import Iterable, Sequence
from itertools import islice

from rarevec.files.spreadsheets import MOST_LINES_OF_A_NOTE, Row, split_rows

NUMBER = re.compile(r"[-+−]?(\d{1,30}([.,．]\d*)?|[.,]\d+)([eE][-+]?\d{1,2})?")
SAMPLED_LINES = 200

_DELIMITERS = "\t;,| "
_WORD_HEADING = re.compile(r"word|term|^w[12]$", re.IGNORECASE)
_RATING_HEADING = re.compile(r"score|rating|mean|human|sim|related|gold", re.IGNORECASE)
_SPREAD = re.compile(r"(?i)(?<![a-z])(sd|se|std|stdev|stddev|dev|deviation|var|variance)(?![a-z])")
_PHRASE = re.compile(r"(?!.*(\S \S.*[.!?]$|[。，！？]))\S{1,60}( \S+){0,5}")


def rows_are_pairs(table: Iterable[Row]) -> bool:
    """Whether most of a table's first rows are pairs. The rest may be faults, or a title."""
    rows = filled_rows(islice(table, SAMPLED_LINES))
    if (layout := find_layout(rows)) is None:
        return False
    preamble, data, columns = layout
    pairs = sum(
        bool(_PHRASE.fullmatch(first) and _PHRASE.fullmatch(second) and NUMBER.fullmatch(rating))
        for first, second, rating in (map(row.cell, columns) for row in data)
    )
    # Any one sentence with a number in it can be read as a pair.
    return pairs > 1 and 2 * pairs > len(data) + len(preamble[2:])


def split_lines(lines: list[str]) -> tuple[str, list[Row]]:
    """The separator that makes the most lines look like pairs, and the rows that it gives."""
    lines = ["\n" if line.startswith("# ") else line for line in lines]
    sample = list(islice(filter(str.strip, lines), SAMPLED_LINES))
    separator = max(
        _DELIMITERS,
        key=lambda mark: sum(map(_could_be_pair, filled_rows(split_rows(sample, mark, 1)))),
    )
    return separator, filled_rows(split_rows(lines, separator, MOST_LINES_OF_A_NOTE))


def filled_rows(rows: Iterable[Row]) -> list[Row]:
    """Without comments, and without rows that hold only separators or a rule."""
    return [
        row
        for row in map(Row.tidied, rows)
        if any(map(str.isalnum, "".join(row.cells)))
        and (_could_be_pair(row) or not row.cells[0].startswith("#"))
    ]


def _could_be_pair(row: Row) -> bool:
    return sum(map(bool, row.cells)) >= 3 and any(map(NUMBER.fullmatch, row.cells))


def _numbers(row: Row, columns: list[int]) -> int:
    return sum(bool(NUMBER.fullmatch(row.cell(column))) for column in columns)


def find_layout(rows: list[Row]) -> tuple[list[Row], list[Row], tuple[int, int, int]] | None:
    """Split off the title and header, and find the columns of the two words and the rating."""
    likely = [row for row in rows if _could_be_pair(row)]
    numeric, textual = [], []
    for column in range(max((len(row.cells) for row in likely), default=0)):
        cells = [cell for row in likely if (cell := row.cell(column))]
        if 2 * sum(bool(NUMBER.fullmatch(cell)) for cell in cells) > len(likely):
            numeric.append(column)
        elif 2 * len(cells) > len(likely):
            textual.append(column)
    if len(textual) < 2 or not numeric:
        return None

    first = next(n for n, row in enumerate(rows) if _could_be_pair(row) and _numbers(row, numeric))
    header = rows[first - 1] if first else Row(0, [])
    # A header that names the words is trusted, even if it numbers the raters' columns or is
    # followed by a pair with no rating.
    for at, row in enumerate(rows[: first + 1]):
        named = [column for column in textual if _WORD_HEADING.search(row.cell(column))]
        if len(named) >= 2 and _numbers(row, numeric) < len(numeric):
            header = row
            below = range(at + 1, len(rows))
            first = next((n for n in below if any(map(rows[n].cell, named))), len(rows))
    if first == len(rows):
        return None
    words = _preferring(textual, [c for c in textual if _WORD_HEADING.search(header.cell(c))], 2)
    if re.search(r"2\D*1$", "".join(map(header.cell, words[:2]))):  # "word2" before "word1".
        words = words[1::-1]
    # With no heading to go by, a number before the words is more likely a row number.
    unnamed = _preferring(numeric, [column for column in numeric if column > max(words[:2])], 1)
    rated = [c for c in numeric if _RATING_HEADING.search(header.cell(c))]
    candidates = _preferring(unnamed, rated, 1) + unnamed
    ratings = _preferring(
        candidates, [c for c in candidates if not _SPREAD.search(header.cell(c))], 1
    )
    return rows[:first], rows[first:], (words[0], words[1], ratings[0])


def _preferring(columns: list[int], preferred: list[int], needed: int) -> list[int]:
    return preferred if len(preferred) >= needed else columns


def is_unlabelled(header: Row, columns: Sequence[int]) -> bool:
    """Whether what stands above the data might be a pair whose rating is missing."""
    first, second, rating = map(header.cell, columns)
    is_labelled = _WORD_HEADING.search(first) or _RATING_HEADING.search(rating)
    return bool(first and second and not is_labelled)
