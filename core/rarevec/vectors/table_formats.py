"""Vectors in tables: CSV and its kin, as R and pandas write them, and workbooks."""

import re
from collections.abc import Iterator
from itertools import islice

import numpy as np

from rarevec.errors import counted
from rarevec.files.reading import InputFile
from rarevec.files.spreadsheets import SheetRow, only_sheet
from rarevec.monitor import Monitor
from rarevec.vectors.arrays import Floats
from rarevec.vectors.builder import BAD_BYTES, TableBuilder
from rarevec.vectors.table import Vectors
from rarevec.vectors.table_layout import (
    MISSING,
    NUMBER,
    SAMPLED_ROWS,
    TableLayout,
    find_layout,
    split_cells,
)

_VALUES_PER_BLOCK = 1 << 16
# Between spaces, "pier 7" and "web 2.0" are phrases.
_SURE_VALUE = re.compile(r"-[0-9].*|[0-9]+[.,][0-9]{2}.*|.*[0-9]e-[0-9]+")


def read_table(file: InputFile, layout: TableLayout, monitor: Monitor) -> Vectors:
    rows = (
        SheetRow(number, split_cells(line, layout.separator, is_quoted=layout.is_quoted))
        for number, line in enumerate(file_lines(file), 1)
    )
    return _read_rows(file, layout, rows, monitor)


def read_workbook(file: InputFile, monitor: Monitor) -> Vectors:
    rows = only_sheet(file, rows_are_vectors)
    if (layout := find_layout(rows[:SAMPLED_ROWS], "")) is None:
        raise file.error("it is a spreadsheet, but its rows are not a word and its numbers.")
    return _read_rows(file, layout, iter(rows), monitor)


def rows_are_vectors(rows: list[SheetRow]) -> bool:
    layout = find_layout(rows[:SAMPLED_ROWS], "")
    return bool(layout and layout.holds_vectors)


def file_lines(file: InputFile) -> Iterator[str]:
    """Without their ends. Bad bytes are left for the `TableBuilder` to count."""
    return (line.rstrip(" \n") for line in file.lines(BAD_BYTES))


def _read_rows(
    file: InputFile, layout: TableLayout, rows: Iterator[SheetRow], monitor: Monitor
) -> Vectors:
    if (column := layout.word) is None:
        raise file.error(
            "it has numbers but no words. Save it again with the words as a column, as the "
            "names of the rows in R, or as the index in pandas."
        )
    table = TableBuilder(file, len(layout.values), None, monitor)
    fitted = (
        SheetRow(row.line, _fitted(file, layout, column, row))
        for row in rows
        if row.line >= layout.first_line and row.width
    )
    nameless: list[int] = []
    step = _VALUES_PER_BLOCK // layout.width + 1
    while block := list(islice(fitted, table.wanted(step))):
        nameless += (row.line for row in block if not row.cells[column])
        block = [row for row in block if row.cells[column]]
        words = [row.cells[column].strip(" ") or " " for row in block]
        table.add(words, _values(file, layout, block))
    _report_what_is_left(file, layout)
    if nameless:
        file.warn(
            f"{counted(len(nameless), 'row')} had no word, the first on line {nameless[0]}. "
            "pandas loses words such as “null” unless it reads with na_filter=False."
        )
    return table.finish()


def _report_what_is_left(file: InputFile, layout: TableLayout) -> None:
    if layout.first_line > 1 and not (layout.headings and layout.holds_vectors):
        file.warn(f"line {layout.first_line - 1} was taken for the headings of the columns.")
    unread = [
        f"“{heading}”" if heading else str(at + 1)
        for at, heading in enumerate(layout.headings or [""] * layout.width)
        if at > (layout.word or 0) and at not in layout.values and layout.sample[0][at]
    ]
    if unread:
        file.warn(f"these columns are no part of the vectors: {', '.join(unread)}.")


def _fitted(file: InputFile, layout: TableLayout, column: int, row: SheetRow) -> list[str]:
    """One cell for each column. Without quotation marks, a word may have been split."""
    cells = row.cells
    if len(cells) > layout.width:
        cells = cells[: max(row.width, layout.width)]
    if (surplus := len(cells) - layout.width) < 0:
        raise file.error(
            f"the row is incomplete ({len(cells)} of {layout.width} cells). "
            "A value is missing, or the file was cut short.",
            row.line,
        )
    if not surplus:
        return cells
    pieces = cells[column : column + surplus + 1]
    is_value = _SURE_VALUE.fullmatch if layout.separator == " " else NUMBER.fullmatch
    edge = pieces[-1 if column < layout.values.start else 0].strip()
    if is_value(edge) and not all(map(str.isdigit, pieces)):  # "10,000" is a word.
        raise file.error(
            f"the row has {len(cells)} cells, not {layout.width}. If its word or its numbers hold "
            f"“{layout.separator}”, put quotation marks around them.",
            row.line,
        )
    return [*cells[:column], layout.separator.join(pieces), *cells[column + surplus + 1 :]]


def _values(file: InputFile, layout: TableLayout, rows: list[SheetRow]) -> Floats:
    """Parsed as GloVe's lines, in which each row's word is "w"."""
    from rarevec.vectors.kernels import parse_rows

    own = slice(layout.values.start, layout.values.stop)
    lines = "".join(f"w {' '.join(row.cells[own])}\n" for row in rows)
    text = np.frombuffer(lines.replace(",", ".").encode(errors=BAD_BYTES), np.uint8)
    ends = np.flatnonzero(text == ord("\n"))
    values = np.empty((len(ends), len(layout.values)), np.float32)
    filled, used, _ = parse_rows(text, ends, values, np.empty_like(text), np.empty_like(ends))
    # A cell with a space in it would lengthen a word, or make up for an empty one.
    is_whole = filled == len(ends) == len(rows) and used == len("w\n") * filled
    if is_whole and all(all(row.cells[own]) for row in rows):
        return values
    for row in rows:
        for at in layout.values:
            if fault := _fault(row.cells[at].strip(" \t")):
                raise file.error(f"in column {at + 1}, {fault}", row.line)
    raise file.error("a number has too many digits.", rows[filled].line)


def _fault(cell: str) -> str:
    if MISSING.fullmatch(cell):
        return f"the value is missing{cell and f' (“{cell}”)'}. Fill it in, or remove the row."
    if not NUMBER.fullmatch(cell):
        return f"“{cell[:40]}” is not a number."
    is_finite = abs(float(cell.replace(",", "."))) <= float(np.finfo(np.float32).max)
    return "" if is_finite else f"“{cell[:40]}” is too large."
