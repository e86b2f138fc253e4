"""Tables of results, as data. `table_formats` writes them, and the window draws them."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Self

from rarevec.evaluation.statistics import SIGNIFICANCE, Interval

HIGHER, LOWER = "*", "†"


@dataclass(frozen=True)
class Figure:
    """A number, with whatever is known of how far it can be trusted."""

    value: float | None
    decimals: int = 1
    interval: Interval | None = None
    """95%, by bootstrap."""
    deviation: float | None = None
    """The standard deviation between runs."""
    missed_percent: float | None = None
    p: float | None = None
    """Of a test against the row that the table's note names."""
    mark: str = ""

    def __str__(self) -> str:
        parts = [self._written(self.value) + self.mark]
        if self.deviation is not None:
            parts.append(f"± {self._written(self.deviation)}")
        if self.interval:
            parts.append(f"[{', '.join(map(self._written, self.interval))}]")
        if self.missed_percent is not None:
            share = self.missed_percent  # A single missed pair must not be rounded away.
            parts.append(f"({share:.0f}%)" if share >= 1 else f"({share:.2g}%)")
        return " ".join(parts)

    def _written(self, number: float | None) -> str:
        return "–" if number is None else f"{number:z,.{self.decimals}f}"


def mark_of(difference: float | None, p: float | None) -> str:
    """The mark of a difference that is significant, and otherwise nothing."""
    if not difference or p is None or p >= SIGNIFICANCE:
        return ""
    return HIGHER if difference > 0 else LOWER


@dataclass(frozen=True)
class Row:
    labels: tuple[str, ...]
    figures: tuple[Figure | None, ...]
    x: int | None = None
    """In a sweep, the value of the quantity that is varied."""
    published: bool = False
    """Copied from a paper, whose authors used other data."""


@dataclass(frozen=True, kw_only=True)
class ResultTable:
    title: str
    label_headings: tuple[str, ...]
    x_heading: str = ""
    """Given for a sweep."""
    figure_headings: tuple[str, ...]
    rows: tuple[Row, ...]
    note: str

    @property
    def headings(self) -> list[str]:
        return [*self.label_headings, *filter(None, [self.x_heading]), *self.figure_headings]

    def texts(self, row: Row) -> list[str]:
        """What stands under each heading."""
        x = [str(row.x)] if self.x_heading else []
        return [*row.labels, *x, *("" if each is None else str(each) for each in row.figures)]

    @classmethod
    def from_plain(cls, saved: Mapping[str, Any]) -> Self:
        """The reverse of `asdict` and JSON. Raises `KeyError`, `TypeError` or `ValueError`."""
        table = cls(
            title=str(saved["title"]),
            label_headings=tuple(map(str, saved["label_headings"])),
            x_heading=str(saved["x_heading"]),
            figure_headings=tuple(map(str, saved["figure_headings"])),
            rows=tuple(map(_row_from_plain, saved["rows"])),
            note=str(saved["note"]),
        )
        shape = (len(table.label_headings), not table.x_heading, len(table.figure_headings))
        if any((len(row.labels), row.x is None, len(row.figures)) != shape for row in table.rows):
            raise ValueError("A row does not fit its table.")
        return table


def _row_from_plain(saved: Mapping[str, Any]) -> Row:
    figures = tuple(None if each is None else _figure_from_plain(each) for each in saved["figures"])
    x = None if saved["x"] is None else int(saved["x"])
    return Row(tuple(map(str, saved["labels"])), figures, x, bool(saved["published"]))


def _figure_from_plain(saved: Mapping[str, Any]) -> Figure:
    def number(name: str) -> float | None:
        return None if saved[name] is None else float(saved[name])

    low, high = saved["interval"] or (0, 0)
    return Figure(
        number("value"),
        range(10).index(saved["decimals"]),
        (float(low), float(high)) if saved["interval"] else None,
        number("deviation"),
        number("missed_percent"),
        number("p"),
        str(saved["mark"]),
    )
