"""Tables of results, as data. `table_formats` writes them, and the window draws them."""

from dataclasses import dataclass, replace
from typing import Self, TypeAlias

from rarevec.evaluation.statistics import SIGNIFICANCE, Interval

Curve: TypeAlias = list[tuple[int, float, float, float]]
"""Points: x, the value, and the ends of its error bar."""

HIGHER, LOWER = "*", "†"

_MOST_DECIMALS = 15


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

    def __post_init__(self) -> None:
        if not 0 <= self.decimals <= _MOST_DECIMALS:
            raise ValueError(f"A figure cannot have {self.decimals} decimals.")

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
    origin: str = ""
    """Where the published rows are from."""

    def __post_init__(self) -> None:
        shape = (len(self.label_headings), not self.x_heading, len(self.figure_headings))
        shapes = {(len(row.labels), row.x is None, len(row.figures)) for row in self.rows}
        if shapes - {shape} or not self.figure_headings:
            raise ValueError("A row does not fit its table.")

    @property
    def has_published(self) -> bool:
        return any(row.published for row in self.rows)

    @property
    def caption(self) -> str:
        return f"{self.note} {self.origin}" if self.has_published else self.note

    @property
    def headings(self) -> list[str]:
        return [*self.label_headings, *filter(None, [self.x_heading]), *self.figure_headings]

    def texts(self, row: Row) -> list[str]:
        """What stands under each heading."""
        x = [str(row.x)] if self.x_heading else []
        return [*row.labels, *x, *("" if each is None else str(each) for each in row.figures)]

    def curves(self, column: int) -> dict[str, Curve]:
        """Our own figures in one column of a sweep, by the label of their rows."""
        curves: dict[str, Curve] = {}
        for row in self.without_published().rows:
            if row.x is not None and (figure := row.figures[column]) and figure.value is not None:
                value, deviation = figure.value, figure.deviation or 0
                low, high = figure.interval or (value - deviation, value + deviation)
                curves.setdefault(", ".join(row.labels), []).append((row.x, value, low, high))
        return curves

    def without_published(self) -> Self:
        return replace(self, rows=tuple(row for row in self.rows if not row.published))
