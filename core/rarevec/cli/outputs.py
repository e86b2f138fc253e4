"""Refusing, before any work, an output that cannot be written or would replace an input."""

from collections.abc import Iterable
from pathlib import Path

from rarevec.corpus.files import files_under
from rarevec.errors import FileError
from rarevec.evaluation.tables import check_table_output
from rarevec.files.paths import is_folder
from rarevec.files.writing import check_output
from rarevec.vectors.files import VectorFormat, files_read, files_written


def check_vectors_out(
    out: Path, format: VectorFormat | None, inputs: Iterable[Path | None]
) -> None:
    files = _files(inputs)
    for written in files_written(out, format):
        check_output(written, files)


def check_file_out(out: Path, inputs: Iterable[Path | None]) -> None:
    check_output(out, _files(inputs))


def check_tables_out(out: Path | None, inputs: Iterable[Path | None]) -> None:
    if out:
        check_table_output(out, _files(inputs))


def check_folder_out(out: Path, inputs: Iterable[Path]) -> None:
    if any(path.exists() and path.resolve().is_relative_to(out.resolve()) for path in inputs):
        raise FileError(
            out, "it is or holds one of the inputs, which would be lost. Choose another name."
        )


def _files(inputs: Iterable[Path | None]) -> list[Path]:
    """With what is in folders, and what is read along with a file of vectors."""
    found = (files_under(path) if is_folder(path) else files_read(path) for path in inputs if path)
    return [file for files in found for file in files]
