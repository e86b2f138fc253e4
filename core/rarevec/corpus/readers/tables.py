"""CSV, TSV and workbooks, where each row is a document."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import chain, islice, repeat

from rarevec.corpus.document import Document, DocumentStream
from rarevec.corpus.readers.columns import SAMPLED, TEXT_NAMES, Columns, plain_name
from rarevec.corpus.readers.headers import heading_rows, named_header, other_header
from rarevec.errors import FileError, counted
from rarevec.files.left_out import Extra
from rarevec.files.paths import content_suffix
from rarevec.files.reading import InputFile
from rarevec.files.spreadsheets import NO_SEPARATOR, SheetRow, sheets, split_rows, usual_width

_SUFFIXES = (".csv", ".tsv", ".tab")
_SEPARATORS = "\t;,|"
_LEAST_AGREEMENT = 0.6
_SAMPLED_LINES, _SAMPLED_BYTES = 500, 1 << 17


def is_table(file: InputFile) -> bool:
    """By its name, or by a header that names the text, above rows that are most of the file."""
    if content_suffix(file.path) in _SUFFIXES:
        return True
    lines = [f"{line}\n" for line in file.opening_lines(_SAMPLED_BYTES)[:SAMPLED]]
    for separator in _SEPARATORS:
        rows = [row for row in split_rows(lines, separator) if row.width]
        if (at := named_header(file, rows)) is not None and (width := len(rows[at].cells)) > 1:
            fitting = [row for row in rows[at:] if rows[at].width <= len(row.cells)]
            fitting = [row for row in fitting if row.width <= width]
            if len(fitting) > 1 and 2 * _size(fitting) > _size(rows):
                return True
    return False


def _size(rows: list[SheetRow]) -> int:
    return sum(len(cell) + 1 for row in rows for cell in row.cells)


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
    headings = {name: plain_name(read.text_column or "") for name, read in readings.items()}
    chosen = [name for name in readings if headings[name] in TEXT_NAMES] or [*readings]
    for name in [*faults, *readings]:
        if name not in chosen:
            file.warn(f"the sheet “{name}” was passed over. To read it, name it.", "member", [name])
    documents = (
        replace(row, place=f"sheet “{name}”, {row.place}") if len(readings) > 1 else row
        for name in chosen
        for row in readings[name].documents
    )
    return replace(readings[chosen[0]], documents=documents)


def _separator(file: InputFile, lines: list[str]) -> str:
    """The mark that sets off a usual heading, or else splits the most rows to one width."""

    def merit(separator: str) -> tuple[bool, float, int]:
        rows = [row for row in islice(split_rows(lines, separator), SAMPLED) if row.width]
        width, matching = usual_width(rows)
        header = named_header(file, rows)
        if separator == NO_SEPARATOR:  # Any other needs most rows to agree.
            return header == 0, _LEAST_AGREEMENT, 1
        is_named = header is not None and len(rows[header].cells) > 1
        return is_named, matching / len(rows) if width > 1 else 0, -_SEPARATORS.index(separator)

    return max(_SEPARATORS + NO_SEPARATOR, key=merit)


def _read_rows(
    file: InputFile, format: str, rows: Iterator[SheetRow], separator: str
) -> DocumentStream:
    # A spreadsheet numbers the blank rows too, and gives a cell of several lines one number.
    numbered = ((number, row) for number, row in enumerate(rows, 1) if row.width)
    if not (sample := list(islice(numbered, SAMPLED))):
        raise file.error("the table has no rows.")
    first = [row for _, row in sample]
    header = named_header(file, first)
    header = other_header(first) if header is None else header
    if header is None:
        headings, start = [""] * usual_width(first)[0], 0
    else:
        headings, start = first[header].tidied().cells, header + 1
        for row in heading_rows(first[header:]):
            start += file.leaves_out(Extra.NOTICES, ", ".join(filter(None, row.cells)))
    names = _names(headings)
    columns = Columns.choose(file, names, [_fields(names, row) for row in first[start:]])
    documents = _documents(file, chain(sample[start:], numbered), separator, headings, columns)
    return columns.stream(format, documents)


def _documents(
    file: InputFile,
    rows: Iterator[tuple[int, SheetRow]],
    separator: str,
    headings: list[str],
    columns: Columns,
) -> Iterator[Document]:
    width, text_at = len(headings), columns.names.index(columns.text)
    title_at = None if columns.title is None else columns.names.index(columns.title)
    short_lines = []
    for number, row in rows:
        if len(row.cells) <= text_at:
            short_lines.append(row.line)
        text = row.cell(text_at)
        if len(row.cells) > width and row.width > width:
            if text_at < width - 1:
                raise file.error(
                    f"the row has {row.width} cells, not {width}. "
                    f"Put quotation marks around text that holds “{separator}”.",
                    row.line,
                )
            text = f"{separator} ".join(row.cells[text_at : row.width])
        title = "" if title_at is None else row.cell(title_at).strip()
        # Files that were joined end to end repeat their header.
        is_header = text == headings[text_at] and row.tidied().cells == headings
        if (text or title) and not is_header:
            read_fields = partial(_fields, columns.names, row)
            if document := columns.document(text, title, read_fields, f"row {number}"):
                yield document
    if short_lines:
        file.warn(
            f"{counted(len(short_lines), 'row')} ended before the text column, the first on line "
            f"{short_lines[0]}. Put quotation marks around text that has line breaks."
        )


def _names(headings: list[str]) -> tuple[str, ...]:
    """A column whose heading is blank, or is that of an earlier one, goes by its number."""
    names: dict[str, None] = {}
    for number, heading in enumerate(headings, 1):
        name = heading or str(number)
        names[f"{name} ({number})" if name in names else name] = None
    return tuple(names)


def _fields(names: Sequence[str], row: SheetRow) -> dict[str, str]:
    return dict(zip(names, chain(row.cells, repeat("")), strict=False))
