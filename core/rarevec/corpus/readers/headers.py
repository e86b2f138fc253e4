"""Finding the header of a corpus's table, which may be below a preamble, or absent."""

import re
from collections import Counter
from collections.abc import Iterable

from rarevec.corpus.readers.columns import TEXT_NAMES, TITLE_NAMES, plain_name, plain_names
from rarevec.files.reading import InputFile
from rarevec.files.spreadsheets import SheetRow, usual_width

_LONGEST_PREAMBLE, _SHARE_OF_LONG = 40, 0.25
# Up to four words, with a letter, and not a sentence.
_HEADING = re.compile(r"(?=.{,60}$)(?![\d\W]+$)\S+( \S+){,3}(?<![.!?。])")
_LONGEST_HEADING = 80
_MOST_HEADING_ROWS = 2
"""Below the header: a survey's questions, and their ids or the choices."""
_FEWEST_WORDED, _FEWEST_BLANK = 2, 3
"""Columns of figures in which a row of headings has words or nothing. A record may lack fewer."""
_DATE = re.compile(r"\d+[./-]\d+[./-]\d+\b")
_FIGURES = re.compile(r"[-+]?\d[\d\s.,:/TZ+-]*([AP]M)?")


def named_header(file: InputFile, rows: list[SheetRow]) -> int | None:
    """The widest row above the data that has a usual heading, or the one asked for."""
    asked = plain_name(file.options.text_column or "")
    names = {*TEXT_NAMES, TITLE_NAMES[0]} | ({asked} if asked and not asked.isdigit() else set())
    if not any(_usual_headings(row, names) for row in rows[:_LONGEST_PREAMBLE]):
        return None
    top = [row.tidied() for row in rows[:_LONGEST_PREAMBLE]]
    found = [at for at in range(len(top)) if _is_header(top, at, _usual_headings(top[at], names))]
    return max(found, key=lambda at: top[at].width, default=None)


def _is_header(rows: list[SheetRow], at: int, named: list[int]) -> bool:
    """Whether the row whose cells `named` are usual headings is neither preamble nor data."""
    row, below = rows[at], rows[at + 1 :]
    if not named or _has_label(row, named, below) or (at > 0 and not _could_head(row)):
        return False
    as_wide = [each for each in rows[:at] if each.width >= row.width]
    unlike_headings = sum(not _could_head(each) for each in as_wide)
    # Above a narrow table, one such row may be its title or the query.
    if unlike_headings > (row.width <= 2) or any(_has_label(each, [0], below) for each in as_wide):
        return False
    # A preamble's "Title" is alone in its row, or is a key before its value.
    if sum(map(bool, row.cells)) == 1:
        return not any(each.width > 1 and _could_head(each) for each in below)
    is_key = row.width == 2 and named == [0] and _commonest_width(below[1:]) > 2
    return not (is_key and any(each.width > 2 and _could_head(each) for each in below[:-1]))


def _commonest_width(rows: list[SheetRow]) -> int:
    """Without the empty cells that a spreadsheet adds to the rows of a preamble."""
    return max(Counter(row.width for row in rows).items(), key=lambda n: n[::-1], default=(0,))[0]


def _usual_headings(row: SheetRow, names: set[str]) -> list[int]:
    short = [cell[:_LONGEST_HEADING].strip("\ufeff\u200b \t") for cell in row.cells]
    plain = enumerate(plain_names(short))
    return [at for at, name in plain if name in names and _HEADING.fullmatch(short[at])]


def other_header(rows: list[SheetRow]) -> int | None:
    """The first full row, if its cells are short names and those of the rest are not all so."""
    least = max(min(usual_width(rows)[0], 2), _commonest_width(rows) - 1)
    full = [at for at, row in enumerate(rows) if row.width >= least]
    if len(full) < 2 or full[0] >= _LONGEST_PREAMBLE:
        return None
    header, *below = (rows[at].tidied() for at in full)
    is_phrase = header.width == 1 and " " in header.cells[0]
    # A survey's headings may be whole questions, and may come again in the next row.
    if _are_words(_over_figures(header, below[_MOST_HEADING_ROWS:] or below[-1:])):
        return full[0]
    if is_phrase or _has_label(header, range(header.width), below):
        return None
    return full[0] if _could_head(header) and not all(map(_could_head, below)) else None


def heading_rows(rows: list[SheetRow]) -> list[SheetRow]:
    """The further rows of headings below the header, which is the first of `rows`."""
    header, *below = (row.tidied() for row in rows)
    for count in range(min(_MOST_HEADING_ROWS, len(below)), 0, -1):
        row, data = below[count - 1], below[count:]
        cells = _over_figures(row, data)
        are_ids = all(cell.startswith('{"ImportId"') for cell in row.cells)
        # A record that lacks its figures still has a name or a date. Its answers are long.
        dated = (
            at for other in data[:1] for at, cell in enumerate(other.cells) if _DATE.match(cell)
        )
        is_unnamed = not all(map(row.cell, [0, *dated])) and any(map(_HEADING.fullmatch, row.cells))
        is_blank = is_unnamed and len(cells) >= _FEWEST_BLANK and not any(cells)
        is_worded = _are_words(cells) and (
            is_unnamed
            or len(set(cells) - {""}) > _FEWEST_WORDED
            or all(_FIGURES.fullmatch(other.cell(0)) for other in data)
        )
        # As "Start Date" is below "StartDate".
        names = [name.lower() for name in _over_figures(header, data)]
        repeats = any(cell and cell.replace(" ", "").lower() in names for cell in cells)
        is_first_or_follows = (
            count == 1 or are_ids or not any(map(_FIGURES.fullmatch, below[0].cells))
        )
        if (are_ids or is_blank or repeats or is_worded) and is_first_or_follows:
            return below[:count]
    return []


def _over_figures(row: SheetRow, data: list[SheetRow]) -> list[str]:
    """Its cells in the columns where every row of `data` has a number or a date."""
    columns = range(min((len(other.cells) for other in data), default=0))
    return [
        row.cell(at) for at in columns if all(_FIGURES.fullmatch(other.cells[at]) for other in data)
    ]


def _are_words(cells: list[str]) -> bool:
    """Different ones, unlike a record's "NA"."""
    return len(set(cells) - {""}) >= _FEWEST_WORDED and not any(
        cell[:1].isdigit() for cell in cells
    )


def _could_head(row: SheetRow) -> bool:
    """Among many headings a few may be long, but none is a number."""
    odd = [cell for cell in row.cells if cell and not _HEADING.fullmatch(cell)]
    has_letters = all(any(map(str.isalpha, cell)) or cell in ("#", "%") for cell in odd)
    return not odd or (has_letters and len(odd) <= _SHARE_OF_LONG * sum(map(bool, row.cells)))


def _has_label(row: SheetRow, columns: Iterable[int], below: list[SheetRow]) -> bool:
    """Whether one of these cells comes again in another row, as a label does and no heading."""
    others = [other for other in below if other.cells != row.cells]
    return any(row.cell(at) == other.cell(at) != "" for at in columns for other in others)
