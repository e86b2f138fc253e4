"""The Embedding Projector's two files: rows of numbers, and "metadata" that holds their words."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import IO

from rarevec.errors import FileError
from rarevec.files.reading import InputFile, open_input
from rarevec.monitor import Monitor
from rarevec.vectors.arrays import Floats
from rarevec.vectors.table import Vectors
from rarevec.vectors.text_format import format_text_rows, read_text

_NUMBERS = re.compile(r"\s*(?:[-+]?\.?[0-9][-+.0-9eE]*+\s*+)+-?")
_HEADER = re.compile(r"\s*[0-9]+ +[0-9]+\s*")
_LINE_START = re.compile(r"^(?=[ \t]*\S)", re.MULTILINE)


def metadata_path(path: Path) -> Path:
    """`a_metadata.tsv` for `a.tsv`, and for gensim's `a_tensor.tsv`."""
    name = re.sub(r"(_tensor)?(\.tsv(\.\w+)?|\.\w+)?$", "", path.name, count=1)
    return path.with_name(f"{name}_metadata.tsv")


def find_metadata(path: Path) -> Path | None:
    return next(filter(Path.is_file, (metadata_path(path), path.with_name("metadata.tsv"))), None)


def has_no_words(file: InputFile) -> bool:
    """Whether the rows are numbers alone. Whole numbers in front may be ids, which are words."""
    lines = file.opening_lines()
    if not lines or _HEADER.fullmatch(lines[0]) or not all(map(_NUMBERS.fullmatch, lines)):
        return False
    if " " not in lines[0] and metadata_path(file.path).is_file():
        return True
    return 2 * sum(not line.split()[0].isdigit() for line in lines) > len(lines)


def read_projector(file: InputFile, monitor: Monitor) -> Vectors:
    if (path := find_metadata(file.path)) is None:
        raise FileError(
            file.path,
            "it has numbers but no words. If it is for the Embedding Projector, put its words "
            f"beside it as {metadata_path(file.path).name}.",
        )
    with open_input(path, file.options, monitor) as metadata:
        lines = [line.rstrip("\n") for line in metadata.lines() if line != "\n"]
    # The Projector takes the first line for a header if there are several columns.
    rows = lines[bool(lines and "\t" in lines[0]) :]
    words = [row.partition("\t")[0].strip(" ") or "_" for row in rows]
    unused = iter(words)

    def with_words(block: str) -> str:
        return _LINE_START.sub(lambda _: f"{next(unused)}\t", block)

    mismatch = FileError(
        file.path, f"it does not have a row for each of the {len(words):,} words in {path.name}."
    )
    try:
        vectors = read_text(file, monitor, with_words)
    except StopIteration:
        raise mismatch from None
    if not file.options.first_words and next(unused, None) is not None:
        raise mismatch
    return vectors


def write_projector_rows(words: Sequence[str], rows: Floats, out: IO[bytes]) -> None:
    text = b"\n" + format_text_rows([""] * len(words), rows).tobytes()
    out.write(text.replace(b"\n ", b"\n").replace(b" ", b"\t")[1:])
