"""CSV, TSV and workbooks: each row is a document."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain, islice

from rarevec.corpus.columns import (
    SAMPLED,
    TEXT_NAMES,
    TITLE_NAMES,
    Columns,
    choose_columns,
    plain_name,
)
from rarevec.corpus.document import Document, DocumentStream
from rarevec.errors import FileError, counted
from rarevec.files.paths import content_suffix
from rarevec.files.reading import InputFile
from rarevec.files.spreadsheets import NO_SEPARATOR, Row, sheets, split_rows, usual_width

_SUFFIXES = (".csv", ".tsv", ".tab")
_SEPARATORS = "\t;,|"
_MOST_TITLE_ROWS = 8
# Up to four words, with a letter, and not a sentence.
_HEADING = re.compile(r"(?=.{,60}$)(?![\d\W]+$)\S+( \S+){,3}(?<![.!?。])")
_LEAST_AGREEMENT = 0.6
_SAMPLED_LINES = 500


def is_table(file: InputFile) -> bool:
    """By its name, or by a header that names the text, above rows of the same width."""
    if content_suffix(file.path) in _SUFFIXES:
        return True
    lines = file.opening_lines()[:SAMPLED]
    for separator in _SEPARATORS:
        rows = [row for row in split_rows(lines, separator) if row.width]
        width, matching = usual_width(rows)
        if width > 1 and 2 * matching > len(rows) > 1 and _named_header(file, rows) is not None:
            return True
    return False


def read_table(file: InputFile) -> DocumentStream:
    lines = file.lines()
    first = list(islice(lines, _SAMPLED_LINES))
    separator = _separator(file, first)
    rows = split_rows(chain(first, lines), separator)
    return _read_rows(file, "TSV" if separator == "\t" else "CSV", rows, separator)


def read_workbook(file: InputFile) -> DocumentStream:
    """The sheets that have a usual heading for the text, or else all that can be read."""
    readings, faults = {}, {}
    for name, rows in sheets(file):
        try:
            readings[name] = _read_rows(file, "spreadsheet", rows, "")
        except FileError as error:
            faults[name] = error
    if not readings:
        raise next(iter(faults.values()))
    chosen = [name for name, each in readings.items() if _is_headed(each.columns)] or [*readings]
    for name in [*faults, *readings]:
        if name not in chosen:
            file.warn(f"the sheet “{name}” was passed over. To read it, name it.", "member", [name])
    documents = chain.from_iterable(readings[name].documents for name in chosen)
    return replace(readings[chosen[0]], documents=documents)


def _is_headed(columns: Columns | None) -> bool:
    return columns is not None and plain_name(columns.names[columns.text]) in TEXT_NAMES


def _separator(file: InputFile, lines: list[str]) -> str:
    """The mark that sets off a usual heading, or else splits the most rows to one width."""

    def merit(separator: str) -> tuple[bool, float, int]:
        rows = [row for row in islice(split_rows(lines, separator), SAMPLED) if row.width]
        width, matching = usual_width(rows)
        header = _named_header(file, rows)
        if separator == NO_SEPARATOR:  # Any other needs most rows to agree.
            return header == 0, _LEAST_AGREEMENT, 1
        is_named = header is not None and len(rows[header].cells) > 1
        return is_named, matching / len(rows) if width > 1 else 0, -_SEPARATORS.index(separator)

    return max(_SEPARATORS + NO_SEPARATOR, key=merit)


def _read_rows(file: InputFile, format: str, rows: Iterator[Row], separator: str) -> DocumentStream:
    rows = (row for row in rows if row.width)
    if not (first := list(islice(rows, SAMPLED))):
        raise file.error("the table has no rows.")
    header = _named_header(file, first)
    header = _other_header(first) if header is None else header
    if header is None:
        headings = [""] * usual_width(first)[0]
    else:
        headings, first = first[header].tidied().cells, first[header + 1 :]
    names = [heading or str(number) for number, heading in enumerate(headings, 1)]
    columns = choose_columns(file, names, [row.cells for row in first])
    documents = _documents(file, chain(first, rows), columns, separator, headings)
    return DocumentStream(format, documents, columns)


def _documents(
    file: InputFile, rows: Iterator[Row], columns: Columns, separator: str, headings: list[str]
) -> Iterator[Document]:
    width, heading = len(columns.names), headings[columns.text]
    short_lines = []
    for row in rows:
        if len(row.cells) <= columns.text:
            short_lines.append(row.line)
        text = row.cell(columns.text)
        if len(row.cells) > width and row.width > width:
            if columns.text < width - 1:
                raise file.error(
                    f"the row has {row.width} cells, not {width}. "
                    f"Put quotation marks around text that holds “{separator}”.",
                    row.line,
                )
            text = f"{separator} ".join(row.cells[columns.text : row.width])
        title = "" if columns.title is None else " ".join(row.cell(columns.title).split())
        # Files that were joined end to end repeat their header.
        is_header = text == heading and row.tidied().cells == headings
        if (text or title) and not is_header:
            yield Document(text, title)
    if short_lines:
        file.warn(
            f"{counted(len(short_lines), 'row')} ended before the text column, the first on line "
            f"{short_lines[0]}. Put quotation marks around text that has line breaks."
        )


def _named_header(file: InputFile, rows: list[Row]) -> int | None:
    """The first row with a usual heading, or the one asked for, that is not a title above."""
    asked = plain_name(file.options.text_column or "")
    names = {*TEXT_NAMES, TITLE_NAMES[0]} | ({asked} if asked and not asked.isdigit() else set())
    top = [row.tidied() for row in rows[:_MOST_TITLE_ROWS]]
    for at, row in enumerate(top):
        filled, below = sum(map(bool, row.cells)), top[at + 1 :]
        named = [n for n, cell in enumerate(row.cells) if _is_among(cell, names)]
        is_title = filled == 1 and any(each.width > 1 and _could_head(each) for each in below)
        is_data = _has_label(row, named, below) or (at > 0 and not _could_head(row))
        if named and not (is_title or is_data):
            return at
        if filled > 2 and not _could_head(row):  # The data has begun.
            break
    return None


def _other_header(rows: list[Row]) -> int | None:
    """The first full row, if its cells are short names and those of the rest are not all so."""
    least = min(usual_width(rows)[0], 2)
    full = [at for at, row in enumerate(rows) if row.width >= least]
    if len(full) < 2 or full[0] >= _MOST_TITLE_ROWS:
        return None
    header, *below = (rows[at].tidied() for at in full)
    is_phrase = header.width == 1 and " " in header.cells[0]
    if is_phrase or _has_label(header, range(header.width), below):
        return None
    return full[0] if _could_head(header) and not all(map(_could_head, below)) else None


def _could_head(row: Row) -> bool:
    return all(not cell or _HEADING.fullmatch(cell) for cell in row.cells)


def _is_among(cell: str, names: set[str]) -> bool:
    return plain_name(cell) in names and bool(_HEADING.fullmatch(cell))


def _has_label(row: Row, columns: Iterable[int], below: list[Row]) -> bool:
    """Whether one of these cells comes again in another row, as a label does and no heading."""
    others = [other for other in below if other.cells != row.cells]
    return any(row.cell(at) == other.cell(at) != "" for at in columns for other in others)
