"""What `evaluate` and `experiment` share: their sets of pairs, and showing and saving tables."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

from typer import Option

from rarevec import Monitor, PairSet, ReadOptions, read_pairs
from rarevec.evaluation.pairs import find_pair_sets
from rarevec.evaluation.tables import ResultTable, as_text, write_tables

PAIRS_HELP = "Tables of rated word pairs, or folders of them."

TableOut = Annotated[
    Path | None, Option("--out", "-o", help="Also write the tables to a .csv, .md or .tex file.")
]


def pair_files(paths: Sequence[Path], options: ReadOptions) -> list[Path]:
    found = (find_pair_sets(path, options=options) if path.is_dir() else [path] for path in paths)
    return [file for files in found for file in files]


def read_sets(files: Sequence[Path], options: ReadOptions, monitor: Monitor) -> tuple[PairSet, ...]:
    return tuple(read_pairs(file, options=options, monitor=monitor) for file in files)


def show(tables: Sequence[ResultTable], as_json: object | None, out: Path | None) -> None:
    """Print first, so that a file that cannot be written loses nothing."""
    print("\n\n".join(map(as_text, tables)) if as_json is None else json.dumps(as_json))
    if out:
        write_tables(tables, out)
