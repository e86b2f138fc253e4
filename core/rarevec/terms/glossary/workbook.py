"""A glossary as a workbook that is ready to send."""

import io
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, TypeAlias

from rich.cells import cell_len

from rarevec.errors import FileError
from rarevec.files.writing import replacing_file
from rarevec.monitor import Monitor
from rarevec.terms.glossary.cells import FIELDS, cell_of, join_names
from rarevec.terms.glossary.entry import GlossaryEntry, Novelty
from rarevec.terms.term import TermKind
from rarevec.text.alphabet import alphabetical
from rarevec.text.language import Language

if TYPE_CHECKING:
    from xlsxwriter import Workbook
    from xlsxwriter.worksheet import Worksheet

Cells: TypeAlias = Mapping[str, str | int]
"""A row, by field."""

TERMS_SHEET, NAMES_SHEET, ABBREVIATIONS_SHEET = "Terms", "Names", "Abbreviations"
ABOUT_SHEET = "About"

_MOST_ROWS = 1_048_575
"""Excel's limit for a sheet, without the headings."""
_LONGEST_CELL = 32_767
"""Excel's limit, in units of UTF-16."""
_WIDEST_COLUMN = 255
"""Excel's limit, in characters."""
_MOST_LINES = 24
"""Excel's highest row shows 27. The rest allows for the room that wrapping wastes."""
_HIGHEST_ROW = 409
"""Excel's limit, in points."""
_LINE_HEIGHT = 15
"""Points, of the default font in Excel."""
_ROW_PADDING = 4
"""Points."""
_BOLD_SHARE = 0.85
"""Of the characters that fit in a column, so many do in bold."""
_PAGE_WIDTH = 122
"""Characters across a page of A4 or Letter on its side, within the margins, at full size."""
_SMALLEST_PRINT = 0.7
"""A sheet that would have to shrink further is printed two pages wide."""
_MARGIN = 0.5
"""Inches."""
_BUTTON_WIDTH = 4
"""Characters beside a heading, for its filter's button."""
_ABOUT_WIDTHS = 24, 80
_DARK, _GREY, _LINE = "#1F3A5F", "#595959", "#D0D5DB"


class _SheetColumn(NamedTuple):
    field: str
    heading: str
    width: int
    """The most characters, unless its cells would then be too high."""


_ENTRY_COLUMNS = (
    _SheetColumn("sense", "Sense", 6),
    _SheetColumn("abbreviation", "Abbreviation", 14),
    _SheetColumn("definition", "Definition", 62),
    _SheetColumn("definition_source", "Source of definition", 28),
    _SheetColumn("other_names", "Synonyms", 20),
    _SheetColumn("related", "See also", 24),
    _SheetColumn("example", "Example", 56),
    _SheetColumn("example_source", "Source of example", 28),
    _SheetColumn("variants", "Variants", 22),
    _SheetColumn("uses", "Uses", 10),
    _SheetColumn("novelty", "Change", 8),
    _SheetColumn("note", "Note", 28),
)
COLUMNS = {
    TERMS_SHEET: (_SheetColumn("headword", "Term", 26), *_ENTRY_COLUMNS),
    NAMES_SHEET: (_SheetColumn("headword", "Name", 26), *_ENTRY_COLUMNS),
    ABBREVIATIONS_SHEET: (
        _SheetColumn("abbreviation", "Abbreviation", 16),
        _SheetColumn("long_form", "Stands for", 44),
        _SheetColumn("definition", "Definition", 70),
    ),
}
_EXPLANATIONS = {
    "definition": "One with a source is a sentence quoted from that source. One without was "
    "written for this glossary, or comes from an earlier one.",
    "example": "A sentence quoted from the source that is named beside it.",
    "sense": "A word with several meanings has a numbered entry for each.",
    "uses": "How often the texts use the term, in all its forms and under its other names.",
    "novelty": "Since the earlier glossary: new, kept, or gone, which means that the texts no "
    "longer use the term.",
}


def write_workbook(
    entries: Sequence[GlossaryEntry], path: Path, language: Language, title: str, monitor: Monitor
) -> None:
    from xlsxwriter import Workbook

    sheets = _sheets(entries, language)
    _check_limits(sheets, title, path)
    # In memory, it leaves no copy of the text in the temporary folder.
    book = Workbook(packed := io.BytesIO(), {"in_memory": True})
    book.set_properties({"title": title})
    for name, rows in sheets.items():
        _write_sheet(book, name, rows, monitor)
    _write_about(book, title, language, sheets)
    book.close()
    monitor.check()
    with replacing_file(path) as file:
        file.write(packed.getbuffer())


def _sheets(entries: Sequence[GlossaryEntry], language: Language) -> dict[str, list[Cells]]:
    """The sheet of abbreviations is an index: each of its entries is on another sheet too."""
    key, sheets = alphabetical(language), {name: list[Cells]() for name in COLUMNS}
    shorts: dict[tuple[str, str], str] = {}
    for entry in sorted(entries, key=lambda entry: (key(entry.headword), entry.sense)):
        name = NAMES_SHEET if entry.kind == TermKind.NAME else TERMS_SHEET
        sheets[name].append({field: cell_of(entry, field) for field in FIELDS})
        if entry.abbreviation:
            shorts.setdefault((entry.abbreviation, entry.headword), entry.definition)
        if entry.kind == TermKind.ABBREVIATION:
            shorts.setdefault((entry.headword, join_names(entry.other_names)), entry.definition)
    sheets[ABBREVIATIONS_SHEET] = [
        {"abbreviation": short, "long_form": long, "definition": shorts[short, long]}
        for short, long in sorted(shorts, key=lambda pair: key(pair[0]))
    ]
    return {name: rows for name, rows in sheets.items() if rows} or {TERMS_SHEET: []}


def _check_limits(sheets: Mapping[str, Sequence[Cells]], title: str, path: Path) -> None:
    def check(text: str, what: str) -> None:
        if len(text.encode("utf-16-le")) > 2 * _LONGEST_CELL:
            raise FileError(
                path,
                f"{what} has over {_LONGEST_CELL:,} characters, which is the limit of a cell in "
                "Excel. Shorten it, or write a .tbx or .csv file.",
            )

    check(title, "the title")
    for name, rows in sheets.items():
        if len(rows) > _MOST_ROWS:
            raise FileError(
                path,
                f"the sheet “{name}” would have {len(rows):,} entries, and Excel's limit is "
                f"{_MOST_ROWS:,}. Write fewer, or a .tbx or .csv file.",
            )
        for row in rows:
            term = str(row[COLUMNS[name][0].field])[:60]
            for column in COLUMNS[name]:
                check(str(row[column.field]), f"the cell “{column.heading}” of “{term}”")


def _write_sheet(book: "Workbook", name: str, rows: Sequence[Cells], monitor: Monitor) -> None:
    first, *others = COLUMNS[name]
    columns = [first] + [
        column
        for column in others
        if column.field == "note" or any(row[column.field] for row in rows)
    ]
    sheet, widths = book.add_worksheet(name), [_width(column, rows) for column in columns]
    heading = book.add_format(
        {"bold": True, "font_color": "white", "bg_color": _DARK, "valign": "vcenter"}
    )
    ruled = {"bottom": 1, "bottom_color": _LINE}
    looks = [_look(column, is_first=column is first) for column in columns]
    formats = [book.add_format(look | ruled) for look in looks]
    sheet.set_row(0, 22)
    for at, column in enumerate(columns):
        sheet.set_column(at, at, widths[at], book.add_format(looks[at]))
        sheet.write_string(0, at, column.heading, heading)
    for line, row in enumerate(monitor.track(rows, f"Writing the {name.lower()}", "entries"), 1):
        texts = [str(row[column.field]) for column in columns]
        sheet.set_row(line, _height(texts, [widths[0] * _BOLD_SHARE, *widths[1:]]))
        for at, column in enumerate(columns):
            if not (value := row[column.field]):
                sheet.write_blank(line, at, None, formats[at])
            elif isinstance(value, int):
                sheet.write_number(line, at, value, formats[at])
            else:
                sheet.write_string(line, at, value, formats[at])
    sheet.freeze_panes(1, 1)
    sheet.autofilter(0, 0, len(rows), len(columns) - 1)
    sheet.ignore_errors({"number_stored_as_text": "A1:XFD1048576"})
    sheet.repeat_rows(0)
    _set_up_printing(sheet)
    _fit_pages(sheet, columns, widths)


def _look(column: _SheetColumn, *, is_first: bool) -> dict[str, object]:
    if column.field == "sense":
        return {"valign": "top", "align": "left"}
    if column.field == "uses":
        return {"valign": "top", "align": "right", "indent": 2, "num_format": "#,##0"}
    # With the format "@", what is typed into a cell later stays text too.
    look: dict[str, object] = {"valign": "top", "text_wrap": True, "num_format": "@"}
    if column.field.endswith("source"):
        return look | {"font_color": _GREY, "font_size": 9}
    return look | {"bold": is_first}


def _width(column: _SheetColumn, rows: Sequence[Cells]) -> int:
    longest = max((cell_len(str(row[column.field])) for row in rows), default=0)
    usual = column.width if column.field == "note" else min(longest + 3, column.width)
    least = max(len(column.heading) + _BUTTON_WIDTH, longest // _MOST_LINES)
    return min(max(usual, least), _WIDEST_COLUMN)


def _height(texts: Sequence[str], widths: Sequence[float]) -> int:
    """In points. LibreOffice does not always fit a row to its text, so the lines are counted.

    A column's width is in digits, and prose is narrower than those, which leaves some room.
    """

    def lines(paragraph: str, width: float) -> int:
        count, used = 1, -1.0
        for length in map(cell_len, paragraph.split()):
            if used > 0 and used + 1 + length > width:
                count, used = count + 1, -1
            used += 1 + length
            while used > width:
                count, used = count + 1, used - width
        return count

    most = max(
        sum(lines(paragraph, width - 1) for paragraph in text.split("\n"))
        for text, width in zip(texts, widths, strict=True)
    )
    return min(most * _LINE_HEIGHT + _ROW_PADDING, _HIGHEST_ROW)


def _set_up_printing(sheet: "Worksheet") -> None:
    sheet.set_landscape()
    sheet.set_margins(left=_MARGIN, right=_MARGIN)
    sheet.set_footer("&L&A&R&P / &N")
    sheet.hide_gridlines(2)


def _fit_pages(sheet: "Worksheet", columns: Sequence[_SheetColumn], widths: Sequence[int]) -> None:
    """If they do not fit on one page, the examples and what follows get pages of their own."""
    fields = [column.field for column in columns]
    if sum(widths) * _SMALLEST_PRINT <= _PAGE_WIDTH or "example" not in fields:
        sheet.fit_to_pages(1, 0)
        return
    sheet.fit_to_pages(2, 0)
    sheet.set_v_pagebreaks([fields.index("example")])
    sheet.repeat_columns(0, int("sense" in fields))


def _write_about(
    book: "Workbook", title: str, language: Language, sheets: Mapping[str, Sequence[Cells]]
) -> None:
    rows = [row for name in (TERMS_SHEET, NAMES_SHEET) for row in sheets.get(name, ())]
    counts = {name: len(own) for name, own in sheets.items()} | {
        "With a definition": sum(bool(row["definition"]) for row in rows),
        "New": sum(row["novelty"] == Novelty.NEW for row in rows),
        "Gone": sum(row["novelty"] == Novelty.GONE for row in rows),
    }
    headings = {column.field: column.heading for column in _ENTRY_COLUMNS}
    lines: list[tuple[str, str | int]] = [("Language", language.name)]
    lines += [(label, count) for label, count in counts.items() if count]
    lines += [("", "")]
    lines += [
        (headings[field], explanation)
        for field, explanation in _EXPLANATIONS.items()
        if any(row[field] for row in rows)
    ]
    sheet, wrapped = book.add_worksheet(ABOUT_SHEET), {"valign": "top", "text_wrap": True}
    bold = book.add_format(wrapped | {"bold": True})
    plain = book.add_format(wrapped | {"align": "left", "num_format": "#,##0"})
    for at, width in enumerate(_ABOUT_WIDTHS):
        sheet.set_column(at, at, width)
    large = book.add_format(wrapped | {"bold": True, "font_size": 16, "font_color": _DARK})
    sheet.set_row(0, min(2 * _height([title], [_ABOUT_WIDTHS[1] / 2]), _HIGHEST_ROW))
    sheet.write_string(0, 0, "Title", bold)
    sheet.write_string(0, 1, title, large)
    for line, (label, value) in enumerate(lines, 2):
        if label:
            sheet.set_row(line, _height([label, str(value)], _ABOUT_WIDTHS))
            sheet.write_string(line, 0, label, bold)
            write = sheet.write_number if isinstance(value, int) else sheet.write_string
            write(line, 1, value, plain)
    _set_up_printing(sheet)
    sheet.fit_to_pages(1, 0)
