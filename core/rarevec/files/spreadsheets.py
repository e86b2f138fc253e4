"""Tables as spreadsheets save and open them."""

import csv
import io
import re
from collections import Counter, deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from datetime import date, time, timedelta
from itertools import chain
from pathlib import Path
from typing import NamedTuple

import numpy as np

from rarevec.errors import ChoiceError
from rarevec.files.archives import reporting_damage
from rarevec.files.limits import MAX_LINE
from rarevec.files.reading import AnyPath, InputFile
from rarevec.files.writing import replacing_file

NO_SEPARATOR = "\x1f"
"""The separator of a table that has one column."""
MOST_LINES_OF_A_NOTE = 10
"""In a table of words, a quotation mark that stays open for longer is itself a word."""

_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")
_SEPARATOR_HINT = re.compile(r'"?sep=.?"?\W*')
_TEXT_MARK = re.compile(r"^'(?=[-=+@])")
_INVISIBLE = "\ufeff\u200b\x1a\0 "


class SheetRow(NamedTuple):
    line: int
    cells: list[str]

    def cell(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""

    @property
    def width(self) -> int:
        """The number of cells up to the last that is not blank."""
        return next((n for n in range(len(self.cells), 0, -1) if self.cells[n - 1].strip()), 0)

    def tidied(self, *, keeps_lines: bool = False) -> "SheetRow":
        """Without what a spreadsheet would not show, and with single spaces or else its lines."""
        cells = (cell.strip() if keeps_lines else " ".join(cell.split()) for cell in self.cells)
        return SheetRow(self.line, [_TEXT_MARK.sub("", cell.strip(_INVISIBLE)) for cell in cells])


def split_rows(
    lines: Iterable[str], separator: str, most_lines: int = MAX_LINE
) -> Iterator[SheetRow]:
    """Split lines into cells as a spreadsheet does. A quoted cell may span `most_lines` lines.

    A line whose quotation marks do not pair up is split as it stands, so they swallow no others.
    """
    source, number = iter(lines), 1
    taken: list[str] = []
    returned: deque[str] = deque()

    def feed() -> Iterator[str]:
        while len(taken) < most_lines:
            if (line := returned.popleft() if returned else next(source, None)) is None:
                return
            taken.append(line)
            yield line

    csv.field_size_limit(MAX_LINE)
    while True:
        try:
            cells = next(
                csv.reader(feed(), delimiter=separator, skipinitialspace=True, strict=True)
            )
        except StopIteration:
            return
        except csv.Error:
            cells = taken[0].rstrip("\n").split(separator)
            returned.extendleft(reversed(taken[1:]))
            del taken[1:]
        if not (number == 1 and _SEPARATOR_HINT.fullmatch(taken[0])):
            yield SheetRow(number, cells)
        number += len(taken)
        taken.clear()


def usual_width(rows: Iterable[SheetRow]) -> tuple[int, int]:
    """The commonest number of cells in `rows` (the larger, in a tie), and how many rows have it."""
    widths = Counter(len(row.cells) for row in rows)
    return max(widths.items(), key=lambda item: (item[1], item[0]), default=(0, 0))


def sheets(file: InputFile) -> Iterator[tuple[str, Iterator[SheetRow]]]:
    """The name and rows of each visible sheet that is not empty, or of the one that is named."""
    from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

    with reporting_damage(file.path, "workbook"):
        file.seekable.seek(0)
        book = CalamineWorkbook.from_filelike(file.seekable)
    names = [each.name for each in book.sheets_metadata if each.visible == SheetVisibleEnum.Visible]
    if (wanted := file.options.member) is not None:
        if wanted not in book.sheet_names:
            raise ChoiceError(file.path, f"it has no sheet “{wanted}”.", "member", names)
        names = [wanted]
    is_empty = True
    for name in names:
        with reporting_damage(file.path, "workbook"):
            try:
                sheet = book.get_sheet_by_name(name)
            except CalamineError as error:
                if "Cell limit" not in str(error):
                    raise
                raise file.error(
                    f"the sheet “{name}” spans over 100 million cells, which is the limit. "
                    "Delete any stray cell far from the table."
                ) from error
        if sheet.start is not None:
            is_empty, rows = False, enumerate(sheet.iter_rows(), 1)
            yield name, (SheetRow(number, list(map(_as_text, cells))) for number, cells in rows)
    if is_empty:
        raise file.error("the workbook is empty.")


def only_sheet(file: InputFile, suits: Callable[[list[SheetRow]], object]) -> list[SheetRow]:
    """The rows of the named sheet, the only one, or the one that `suits`."""
    found = {name: list(rows) for name, rows in sheets(file)}
    if len(choices := [name for name in found if suits(found[name])] or list(found)) > 1:
        raise ChoiceError(file.path, "the workbook has several sheets.", "member", choices)
    return found[choices[0]]


def write_csv(path: AnyPath, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Write a table that Excel opens rightly. `None` and NaN are empty cells.

    Text that a spreadsheet would run as a formula gets the apostrophe that marks it as text.
    """
    with replacing_file(Path(path)) as file:
        # Without the byte order mark, Excel takes UTF-8 for the local code page.
        text = io.TextIOWrapper(file, "utf-8-sig", "replace", newline="")
        table = csv.writer(text)
        table.writerow(map(as_cell, header))
        table.writerows(map(as_cell, row) for row in rows)
        text.detach()


def tab_separated(
    header: Sequence[str], rows: Iterable[Sequence[object]], decimal_point: str = "."
) -> str:
    """The cells that `write_csv` would write, as spreadsheets paste them. `header` may be empty."""

    def cell(value: object) -> object:
        is_fraction = isinstance(value := as_cell(value), float | np.floating)
        return str(value).replace(".", decimal_point) if is_fraction else value

    text = io.StringIO()
    table = csv.writer(text, csv.excel_tab)
    table.writerows(map(cell, row) for row in chain([header] if header else [], rows))
    return text.getvalue().removesuffix(csv.excel_tab.lineterminator)


def as_cell(value: object) -> object:
    if isinstance(value, str):
        return f"'{value}" if value.lstrip(" ").startswith(_FORMULA_STARTS) else value
    return None if value != value else value


def _as_text(value: str | float | date | time | timedelta) -> str:
    """A workbook stores each number as a float, though it shows 1984 and not 1984.0."""
    return str(value).removesuffix(".0") if isinstance(value, float) else str(value)
