"""Writing tables of results for a terminal, a spreadsheet, Markdown and LaTeX."""

import re
import textwrap
from collections.abc import Callable, Sequence
from pathlib import Path

from rich.cells import cell_len

from rarevec.errors import FileError
from rarevec.evaluation.comparison import distinct_names
from rarevec.evaluation.tables import Figure, ResultTable, Row
from rarevec.files.spreadsheets import write_csv
from rarevec.files.writing import check_output, replacing_file

SUFFIXES = {".csv": "CSV", ".md": "Markdown", ".tex": "LaTeX"}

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
