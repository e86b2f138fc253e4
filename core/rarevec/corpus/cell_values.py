"""What a column's cells mean as numbers or dates: their order, their bins, and tests on them."""

import math
import operator
import re
import unicodedata
from collections.abc import Sequence
from typing import NamedTuple, Self

from rarevec.errors import SettingError

Value = tuple[float, ...]
"""A number, or a year with its month and its day as far as those are given."""

CALENDAR_BINS = ("month", "day")

_LEAST_SHARE_READ = 0.7
"""Of a column's distinct cells. The others are such as "unknown"."""
_LONGEST_DATE = 40
"""Characters. A longer cell with a year in it is a title."""
_FIRST_SHORT_YEAR = 69
"""Two digits from here up are of the 1900s, as in POSIX."""
_NUMBER = re.compile(r"[-+]?\d{1,15}(?:[.,]\d+)?")
_THOUSANDS = re.compile(r"[1-9]\d{0,2}(?:,\d{3})+")
_COMPACT_DATE = re.compile(r"(1[5-9]\d\d|20\d\d)(0[1-9]|1[0-2])(0[1-9]|[12]\d|3[01])")
_YEAR_FIRST = re.compile(r"(\d{4})[-/.年] ?(1[0-2]|0?[1-9])(?!\d)(?:[-/.月] ?(\d\d?))?")
_YEAR_LAST = re.compile(r"(\d\d?)([-/.]) ?(\d\d?)\2 ?(\d{4}|\d\d)(?![\d.])")
_YEAR = re.compile(r"(?<![\d+])(?:1\d|20)\d\d(?!\d)")
_DAY = re.compile(r"(?<![\d:])\d\d?(?![\d:])")
_MONTHS = (
    "jan(?:uary)?", "feb(?:ruary)?", "mar(?:ch)?", "apr(?:il)?", "may", "june?", "july?",
    "aug(?:ust)?", "sept?(?:ember)?", "oct(?:ober)?", "nov(?:ember)?", "dec(?:ember)?",
)  # fmt: skip
_MONTH = re.compile(rf"\b(?:{'|'.join(f'({name})' for name in _MONTHS)})\b", re.IGNORECASE)
"""In English, as mail headers and programs write dates whatever the language of the text."""
_CONDITION = re.compile(r"(.+?)(>=|<=|!=|==|[=<>≥≤≠])(.*)", re.DOTALL)
_SPELLINGS = {"==": "=", "≥": ">=", "≤": "<=", "≠": "!="}
_ORDERS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}


def read_values(cells: Sequence[str]) -> list[Value | None]:
    """Of a column's distinct cells. If it is not mostly numbers or dates, none has a value."""
    dates = filter(None, map(_YEAR_LAST.match, cells))
    is_day_first = any(int(date[1]) > len(_MONTHS) or date[2] == "." for date in dates)
    values = [_read_value(cell, is_day_first) for cell in cells]
    read, filled = sum(map(bool, values)), sum(map(bool, cells))
    is_ordered = read >= _LEAST_SHARE_READ * filled or read == filled - 1 > 1
    return values if is_ordered else [None] * len(cells)


def _read_value(cell: str, is_day_first: bool) -> Value | None:
    if len(cell) > _LONGEST_DATE:
        return None
    if date := _COMPACT_DATE.fullmatch(cell):
        return tuple(map(int, date.groups()))
    if _THOUSANDS.fullmatch(cell):
        return (int(cell.replace(",", "")),)
    if _NUMBER.fullmatch(cell):
        return (float(cell.replace(",", ".")),)
    if date := _YEAR_FIRST.match(cell):
        return tuple(int(part) for part in date.groups() if part)
    if date := _YEAR_LAST.match(cell):
        first, second, number = int(date[1]), int(date[3]), int(date[4])
        if len(date[4]) == 2:
            number += 1900 if number >= _FIRST_SHORT_YEAR else 2000
        return (number, second, first) if is_day_first else (number, first, second)
    year, month = _YEAR.search(cell), _MONTH.search(cell)
    if year and month:
        return int(year[0]), month.lastindex or 0, *map(int, _DAY.findall(cell)[:1])
    if month and month[0] == cell:
        return (month.lastindex or 0,)
    return (int(year[0]),) if year else None


def natural_order(name: str, value: Value | None) -> tuple[object, ...]:
    """A key for sorting: by value, and then by the alphabet, with "part 2" before "part 10"."""
    letters = "".join(
        c for c in unicodedata.normalize("NFKD", name) if not unicodedata.combining(c)
    )
    pieces = re.split(r"(\d{1,15})", letters.casefold())
    return not value, value or (), [int(p) if at % 2 else p for at, p in enumerate(pieces)], name


def on_axis(value: Value) -> float:
    """A date is a year with a fraction."""
    year, month, day = (*value, 1, 1)[:3]
    return year + (month - 1) / 12 + (day - 1) / 372


def binned(value: Value, width: int | str, *, is_whole: bool) -> tuple[str, Value]:
    """The name of its bin, and where that begins. `is_whole` if the column has no fractions."""
    if isinstance(width, str):
        start = value[: 2 + CALENDAR_BINS.index(width)]
        return "-".join(f"{part:02.0f}" for part in start), start
    first = math.floor(value[0] / width) * width
    if not is_whole:
        return f"{first} to under {first + width}", (first,)
    dash = "–" if first >= 0 else " to "
    return str(first) if width == 1 else f"{first}{dash}{first + width - 1}", (first,)


def value_of(typed: str) -> Value | None:
    return read_values([typed])[0]


class Condition(NamedTuple):
    """Such as `year>=1980`, or `party=Green|Liberal` for either."""

    column: str
    sign: str
    wanted: str

    @classmethod
    def parse(cls, text: str) -> Self:
        if not (found := _CONDITION.fullmatch(text.strip())):
            raise SettingError(
                f"“{text}” is no condition on rows. Write one such as party=Green or year>=1980."
            )
        column, sign, wanted = (" ".join(part.split()).strip("\"'“”") for part in found.groups())
        condition = cls(column, _SPELLINGS.get(sign, sign), wanted)
        if condition.sign in _ORDERS and not value_of(wanted):
            raise SettingError(f"In “{text}”, “{wanted}” is neither a number nor a date.")
        return condition

    @property
    def is_order(self) -> bool:
        return self.sign in _ORDERS

    def in_order(self, values: Sequence[Value | None]) -> list[bool]:
        """A date is compared only as finely as the condition gives it, such as by its year."""
        limit, holds = value_of(self.wanted) or (), _ORDERS[self.sign]
        return [bool(value and holds(value[: len(limit)], limit[: len(value)])) for value in values]


def are_named(name: str, cells: Sequence[str], values: Sequence[Value | None]) -> list[bool]:
    """Which cells are `name`, in any case. If none is, those with its number or within its date."""
    if any(same := [cell.casefold() == name.casefold() for cell in cells]):
        return same
    wanted = value_of(name) if _NUMBER.fullmatch(name) or _YEAR_FIRST.fullmatch(name) else None
    return [bool(wanted and value and value[: len(wanted)] == wanted) for value in values]
