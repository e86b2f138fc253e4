"""Tables as spreadsheets save and open them."""

import csv
import io
from collections.abc import Iterable, Sequence
from pathlib import Path

from rarevec.reading import AnyPath
from rarevec.writing import replacing_file

_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


def write_csv(path: AnyPath, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Write a table that Excel opens rightly. `None` and NaN are empty cells.

    Text that a spreadsheet would run as a formula gets the apostrophe that marks it as text.
    """
    with replacing_file(Path(path)) as file:
        # Without the byte order mark, Excel takes UTF-8 for the local code page.
        text = io.TextIOWrapper(file, "utf-8-sig", "replace", newline="")
        table = csv.writer(text)
        table.writerow(map(_as_cell, header))
        table.writerows(map(_as_cell, row) for row in rows)
        text.detach()


def _as_cell(value: object) -> object:
    if isinstance(value, str):
        return f"'{value}" if value.lstrip(" ").startswith(_FORMULA_STARTS) else value
    return None if value != value else value
