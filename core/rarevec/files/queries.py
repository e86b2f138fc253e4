"""Lists of queries: one on each line, or a column of a search log."""

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from pathlib import Path

from rarevec.errors import ChoiceError
from rarevec.files.limits import MAX_QUERIES, MAX_QUERY
from rarevec.files.paths import content_suffix
from rarevec.files.reading import AnyPath, InputFile, ReadOptions, open_chosen
from rarevec.files.signatures import Signature
from rarevec.files.spreadsheets import (
    MOST_LINES_OF_A_NOTE,
    NO_SEPARATOR,
    SheetRow,
    only_sheet,
    split_rows,
    usual_width,
)
from rarevec.monitor import Monitor

_HEADINGS = (
    re.compile(r"(top |search |user )?quer(y|ies)( text| string)?|search ?(term|phrase|keyword)s?"),
    re.compile(r"q|search(es)?|keywords?|questions?|terms?|phrases?|text"),
)
"""Those that surely name the queries, and then those that may."""
_TABLE_SUFFIXES = (".csv", ".tsv", ".tab")
_JSON_SUFFIXES = (".json", ".jsonl", ".ndjson")
_JSON_RECORD = re.compile(r'\s*\[?\s*\{\s*"[^"\n]*"\s*:')
_SEPARATORS = "\t;,"
_SAMPLED = 50
"""Rows in which the header is sought, and by which the column is chosen."""
_BLANKS = " \t\r\n\xa0\u3000\ufeff\u200b\x1a\0"
_REMEDY = "Give a file with one query on each line."


def read_queries(
    path: AnyPath, options: ReadOptions | None = None, monitor: Monitor | None = None
) -> list[str]:
    """The queries in order, as they were typed, with repeats and without blank ones.

    Of a table or of JSON, they are the column that `options` name, or else the one that is headed
    like queries, or else the only one with text.
    """
    options, monitor = options or ReadOptions(), monitor or Monitor()
    queries: list[str] = []
    with open_chosen(Path(path), options, monitor, lambda _: True) as file:
        for line, typed in _entries(file):
            monitor.report("Reading the queries", file.position, file.size, "bytes")
            if len(typed) > MAX_QUERY:
                text = f"the query has over {MAX_QUERY:,} characters, which is the limit."
                raise file.error(f"{text} {_REMEDY}", line)
            if query := typed.strip(_BLANKS):
                queries.append(query)
            if len(queries) > MAX_QUERIES:
                text = f"it has over {MAX_QUERIES:,} queries, which is the limit."
                raise file.error(f"{text} Give a part of them, such as the latest.")
        if not queries:
            raise file.error(f"it has no queries. {_REMEDY}")
    return queries


def _entries(file: InputFile) -> Iterable[tuple[int | None, str]]:
    """Each with its line, if it has one."""
    if file.kind == Signature.WORKBOOK:
        return _column(file, only_sheet(file, lambda rows: _header(file, rows[:_SAMPLED])))
    file.refuse_other_kinds("a list of queries", _REMEDY)
    suffix = content_suffix(file.path)
    if suffix in _JSON_SUFFIXES or _JSON_RECORD.match(file.opening()):
        return _field(file)
    rest = file.lines()
    first = list(islice(rest, _SAMPLED))
    lines = chain(first, rest)
    if separator := _separator(file, first, is_table=suffix in _TABLE_SUFFIXES):
        return _column(file, split_rows(lines, separator, MOST_LINES_OF_A_NOTE))
    return enumerate(lines, 1)


def _separator(file: InputFile, lines: list[str], *, is_table: bool) -> str | None:
    """`None` for plain lines. In a file that is not named as a table, only a header makes one."""
    tables = {
        mark: [row for row in split_rows(lines, mark, MOST_LINES_OF_A_NOTE) if row.width]
        for mark in _SEPARATORS
    }
    is_table = is_table or bool(file.options.text_column)
    even = [
        mark
        for mark, rows in tables.items()
        if (usual := usual_width(rows))[0] > 1 and usual[1] == len(rows)
    ]
    for mark, rows in tables.items():
        found = _header(file, rows)
        if found and len(rows[found[0]].cells) > 1 and (is_table or mark in even):
            return mark
    if is_table and even:
        return even[0]
    return NO_SEPARATOR if content_suffix(file.path) in _TABLE_SUFFIXES else None


def _header(file: InputFile, rows: Sequence[SheetRow]) -> tuple[int, int] | None:
    """The row and column of the queries' heading. Only narrower rows or comments stand above it."""
    widest = 0
    for at, row in enumerate(rows):
        if row.width > widest and (column := _named(file, row.tidied().cells)) is not None:
            return at, column
        widest = widest if row.cell(0).startswith("#") else max(widest, row.width)
    return None


def _named(file: InputFile, names: Sequence[str]) -> int | None:
    def plain(name: str) -> str:
        return name.lower().replace("_", " ").strip()

    if asked := file.options.text_column:
        return next((at for at, name in enumerate(names) if plain(name) == plain(asked)), None)
    last_parts = [plain(name.rpartition(".")[2]) for name in names]
    found = (at for form in _HEADINGS for at, name in enumerate(last_parts) if form.fullmatch(name))
    return next(found, None)


def _unnamed(file: InputFile, names: Sequence[str], rows: Sequence[Sequence[str]]) -> int:
    """The column that is asked for by its number, or the only one with text."""
    if asked := file.options.text_column:
        if asked not in (numbers := [str(at + 1) for at in range(len(names))]):
            raise ChoiceError(file.path, f"it has no column “{asked}”.", "text_column", names)
        return numbers.index(asked)
    texts = {at for row in rows for at, cell in enumerate(row) if _is_text(cell)}
    if len(choices := [names[at] for at in sorted(texts)] or list(names)) > 1:
        raise ChoiceError(
            file.path, "several columns might be the queries.", "text_column", choices
        )
    return min(texts, default=0)


def _is_text(cell: str) -> bool:
    """Not a number, a time or a code such as "q17"."""
    return any(word.isalpha() for word in re.findall(r"\w+", cell))


def _column(file: InputFile, all_rows: Iterable[SheetRow]) -> Iterator[tuple[int, str]]:
    rows = (row for row in all_rows if row.width)
    if not (first := list(islice(rows, _SAMPLED))):
        return
    if found := _header(file, first):
        column, first = found[1], first[found[0] + 1 :]
    else:
        numbers = [str(at + 1) for at in range(max(len(row.cells) for row in first))]
        top, below = first[0].tidied().cells, [row.cells for row in first[1:]]
        # Text on top of a column of numbers is a heading.
        is_headed = bool(below) and any(
            _is_text(cell) and not any(_is_text(row.cell(at)) for row in first[1:])
            for at, cell in enumerate(top)
        )
        names = [*top, *numbers[len(top) :]] if is_headed else numbers
        first = first[is_headed:]
        column = _unnamed(file, names, [row.cells for row in first])
    yield from ((row.line, row.cell(column)) for row in chain(first, rows))


def _field(file: InputFile) -> Iterator[tuple[int | None, str]]:
    records = _json_records(file)
    if not (first := list(islice(records, _SAMPLED))):
        return
    names = list(dict.fromkeys(name for _, record in first for name in record))
    if (column := _named(file, names)) is None:
        column = _unnamed(file, names, [[one.get(name, "") for name in names] for _, one in first])
    name = names[column] if names else ""
    yield from ((line, record.get(name, "")) for line, record in chain(first, records))


def _json_records(file: InputFile) -> Iterator[tuple[int | None, dict[str, str]]]:
    """Those of one list, or one on each line. A bare string is a record with one field."""
    is_list = file.opening().lstrip().startswith("[")
    texts = [(1, "".join(file.lines()))] if is_list else enumerate(file.lines(), 1)
    for line, text in texts:
        try:
            value = json.loads(text) if text.strip(_BLANKS) else []
            for record in value if isinstance(value, list) else [value]:
                fields = _fields(record if isinstance(record, dict) else {"query": record})
                yield None if is_list else line, dict(fields)
        except (ValueError, RecursionError) as error:
            line += getattr(error, "lineno", 1) - 1 if is_list else 0
            remedy = "Give one list, or one record on each line."
            raise file.error(f"it is not valid JSON. {remedy}", line) from error


def _fields(record: dict[str, object], prefix: str = "") -> Iterator[tuple[str, str]]:
    for name, value in record.items():
        if isinstance(value, dict):
            yield from _fields(value, f"{prefix}{name}.")
        elif isinstance(value, str | int | float) and not isinstance(value, bool):
            # JSON can spell half of a character, which no file could be written with.
            yield prefix + name, str(value).encode(errors="replace").decode()
