"""Tables of results, as data, and written as text, CSV, Markdown or LaTeX."""

import re
import textwrap
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self, TypeAlias

from rich.cells import cell_len

from rarevec.errors import FileError
from rarevec.evaluation.scores import SIGNIFICANCE, Interval
from rarevec.files.spreadsheets import write_csv
from rarevec.files.writing import check_output, replacing_file

Curve: TypeAlias = list[tuple[int, float, float, float]]
"""Points: x, the value, and the ends of its error bar."""

HIGHER, LOWER = "*", "†"
SUFFIXES = {".csv": "CSV", ".md": "Markdown", ".tex": "LaTeX"}

_MOST_DECIMALS = 15
_NOTE_WIDTH = 100
_MARKDOWN_MARKUP = re.compile(r"[\\`*\[\]<>|~&$#]|(?<![^\W_])_|_(?![^\W_])")
_LATEX = {
    **{character: f"\\{character}" for character in "&%$#_{}"},
    # After the \\ that ends a row, a bare [ or * would be read as its argument.
    **{character: f"{{{character}}}" for character in "[]*"},
    "\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}",
    "<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}",
    "θ": r"$\theta$", "×": r"$\times$", "±": r"$\pm$", "†": r"$^\dagger$", "–": "--",
}  # fmt: skip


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


def distinct_names(names: Iterable[str]) -> list[str]:
    """Number the repeats, since files in two folders may have one name."""
    distinct: list[str] = []
    for name in names:
        numbered = (f"{name} ({number})" for number in range(2, len(distinct) + 2))
        distinct.append(next(each for each in (name, *numbered) if each not in distinct))
    return distinct


def mark_of(difference: float | None, p: float | None) -> str:
    """The mark of a difference that is significant, and otherwise nothing."""
    if not difference or p is None or p >= SIGNIFICANCE:
        return ""
    return HIGHER if difference > 0 else LOWER


def check_table_output(path: Path, inputs: Sequence[Path] = ()) -> None:
    """Raise now, and not after the work, if tables cannot be written there."""
    if path.suffix.lower() not in SUFFIXES:
        raise FileError(path, "its name must end in .csv, .md or .tex, which chooses the format.")
    check_output(path, inputs)


def write_tables(tables: Sequence[ResultTable], path: Path) -> None:
    """The suffix of `path` chooses the format."""
    check_table_output(path)
    if (suffix := path.suffix.lower()) == ".csv":
        # A spreadsheet has one header, so several tables share the columns that they can.
        rows = [
            {"Table": table.title, **record} if len(tables) > 1 else record
            for table in tables
            for record in records(table)
        ]
        header = list(dict.fromkeys(name for row in rows for name in row))
        write_csv(path, header, ([row.get(name) for name in header] for row in rows))
    else:
        text = "\n\n".join(map(as_markdown if suffix == ".md" else as_latex, tables))
        with replacing_file(path) as file:
            file.write(f"{text}\n".encode(errors="replace"))


def records(table: ResultTable) -> list[dict[str, object]]:
    """Each row with every number under a name of its own, and none rounded."""
    headings = distinct_names(table.headings)  # A set may be called "Method".

    def record(row: Row) -> dict[str, object]:
        leading = [*row.labels, *[row.x] * bool(table.x_heading)]
        named: dict[str, object] = dict(zip(headings, leading, strict=False))
        for heading, figure in zip(headings[len(leading) :], row.figures, strict=True):
            named[heading] = figure and figure.value
            named |= {f"{heading}, {name}": value for name, value in _details(figure)}
        return named

    return list(map(record, table.rows))


def _details(figure: Figure | None) -> list[tuple[str, float]]:
    figure = figure or Figure(None)
    low, high = figure.interval or (None, None)
    names = ("low", "high", "deviation", "missed %", "p")
    values = (low, high, figure.deviation, figure.missed_percent, figure.p)
    return [(name, value) for name, value in zip(names, values, strict=True) if value is not None]


def as_text(table: ResultTable) -> str:
    lines = [table.headings, *map(table.texts, table.rows)]
    widths = [max(map(cell_len, column)) for column in zip(*lines, strict=True)]

    def padded(at: int, text: str) -> str:
        padding = " " * (widths[at] - cell_len(text))
        return text + padding if at < len(table.label_headings) else padding + text

    body = ["  ".join(padded(*each) for each in enumerate(line)).rstrip() for line in lines]
    return "\n".join([table.title, "", *body, "", textwrap.fill(table.caption, _NOTE_WIDTH)])


def as_markdown(table: ResultTable) -> str:
    def escaped(text: str) -> str:
        return _MARKDOWN_MARKUP.sub(r"\\\g<0>", " ".join(text.split()))

    rule = ["---" if side == "l" else "--:" for side in _sides(table)]
    header, *rows = _cells(table, escaped, "*{}*")
    lines = [f"| {' | '.join(cells)} |" for cells in (header, rule, *rows)]
    return "\n".join([f"**{escaped(table.title)}**", "", *lines, "", escaped(table.caption)])


def as_latex(table: ResultTable) -> str:
    """A table that needs no package."""

    def escaped(text: str) -> str:
        return " ".join(text.split()).translate(str.maketrans(_LATEX))

    header, *rows = (
        " & ".join(cells) + r" \\" for cells in _cells(table, escaped, r"\textit{{{}}}")
    )
    lines = [
        *(r"\begin{table}", r"\centering", rf"\begin{{tabular}}{{{_sides(table)}}}"),
        *(r"\hline", header, r"\hline", *rows, r"\hline", r"\end{tabular}"),
        *(rf"\caption{{{escaped(table.title)}. {escaped(table.caption)}}}", r"\end{table}"),
    ]
    return "\n".join(lines)


def _cells(table: ResultTable, escaped: Callable[[str], str], italic: str) -> list[list[str]]:
    def cell(row: Row, text: str) -> str:
        return italic.format(escaped(text)) if row.published and text else escaped(text)

    rows = ([cell(row, text) for text in table.texts(row)] for row in table.rows)
    return [list(map(escaped, table.headings)), *rows]


def _sides(table: ResultTable) -> str:
    return ("l" * len(table.label_headings)).ljust(len(table.headings), "r")
