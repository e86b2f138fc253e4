"""Jupyter notebooks: the Markdown cells, without the code and what it printed."""

import re
from collections.abc import Iterator
from typing import Any

from rarevec.corpus.document import Document
from rarevec.corpus.readers.json_records import json_values
from rarevec.corpus.readers.latex import without_formulas
from rarevec.corpus.readers.pages import rendered_markdown
from rarevec.files.left_out import Extra
from rarevec.files.reading import InputFile

_OPENING = re.compile(r'\s*\{\s*"(cells|metadata|nbformat|nbformat_minor)"\s*:')
# A price is no formula: the closing sign has no space before it, and no digit after it.
_FORMULA = re.compile(
    r"""
    `[^`\n]++` | (?P<formula> \$\$[^$]++\$\$ | \$(?!\s)[^$\n]++(?<!\s)\$(?!\d) )
    | (?P<environment> \\begin\{(?P<name>\w++\*?)\}
        (?:(?!\\(?:begin|end)\{(?P=name)\}).)*+ \\end\{(?P=name)\} )
    """,
    re.VERBOSE | re.DOTALL,
)


def is_notebook(file: InputFile) -> bool:
    return b'"cell_type"' in file.head and bool(_OPENING.match(file.opening()))


def read_notebook(file: InputFile) -> Iterator[Document]:
    """The notebook is one document, with a piece for each cell. Its title is its first heading."""
    pieces, title = [], ""
    for number, cell in enumerate(_cells(file), 1):
        source = cell.get("source", cell.get("input", ""))
        text = "".join(map(str, source)) if isinstance(source, list) else str(source)
        text = text.encode(errors="replace").decode()
        if cell.get("cell_type") in ("markdown", "heading"):
            page = rendered_markdown(file, _FORMULA.sub(_printed, text))
            text, title = page.text, title or page.heading
        elif file.leaves_out(Extra.CODE, text):
            continue
        if text.strip():
            pieces.append((f"{text}\n", f"cell {number}"))
    for at, (text, place) in enumerate(pieces):
        yield Document(text, title, continues=at > 0, place=place)


def _printed(found: re.Match[str]) -> str:
    return without_formulas(found[0]) if found["formula"] else " " if found["name"] else found[0]


def _cells(file: InputFile) -> Iterator[dict[str, Any]]:
    """Before version 4 of the format, they were on worksheets."""
    for notebook in json_values(file):
        sheets = notebook.get("worksheets", [notebook]) if isinstance(notebook, dict) else None
        for sheet in sheets if isinstance(sheets, list) else [None]:
            if not (isinstance(sheet, dict) and isinstance(cells := sheet.get("cells"), list)):
                raise file.error("it has no cells, so it is not a notebook.", settings=("format",))
            yield from (cell for cell in cells if isinstance(cell, dict))
