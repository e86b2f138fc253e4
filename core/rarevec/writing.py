"""Writing results so that a fault or a kill never leaves half a file, or harms an earlier one."""

import os
import secrets
import shutil
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from rarevec.errors import FileError


def check_output(path: Path, inputs: Iterable[Path] = ()) -> None:
    """Raise now, not after hours of work, if a file cannot be written or would replace an input."""
    with _naming_faults(path):
        if path.is_dir():
            raise FileError(path, "it is a folder. Give the name of a file to write.")
        if path.exists() and not path.is_file():
            raise FileError(path, "it is a pipe or a device. Give the name of a file to write.")
        if path.exists() and not os.access(path, os.W_OK):
            raise FileError(path, "it is read-only. Choose another name.")
        if path.exists() and any(other.exists() and path.samefile(other) for other in inputs):
            raise FileError(path, "it is one of the inputs and would be lost. Choose another name.")
        tempfile.TemporaryFile(dir=path.resolve().parent).close()


@contextmanager
def replacing_file(path: Path) -> Iterator[BinaryIO]:
    """Yield a temporary file that becomes `path` once the block has ended without an error."""
    check_output(path)
    target = path.resolve()
    temporary = _temporary_beside(target)
    with _naming_faults(path):
        try:
            with temporary.open("xb") as file:
                yield file
                file.flush()
                os.fsync(file.fileno())
            if target.exists():
                shutil.copymode(target, temporary)
            temporary.replace(target)
        finally:
            temporary.unlink(missing_ok=True)


@contextmanager
def replacing_folder(path: Path, *, parents: bool = False) -> Iterator[Path]:
    """Yield a temporary folder that becomes `path` once the block has ended without an error."""
    target = path.resolve()
    temporary, previous = _temporary_beside(target), _temporary_beside(target)
    with _naming_faults(path):
        try:
            temporary.mkdir(parents=parents)
            yield temporary
            if target.exists():
                target.rename(previous)
            temporary.rename(target)
        finally:
            shutil.rmtree(temporary, ignore_errors=True)
            if previous.exists() and not target.exists():
                previous.rename(target)
        shutil.rmtree(previous, ignore_errors=True)


def _temporary_beside(path: Path) -> Path:
    return path.parent / f".rarevec-{secrets.token_hex(6)}.part"


@contextmanager
def _naming_faults(path: Path) -> Iterator[None]:
    try:
        yield
    except (FileNotFoundError, NotADirectoryError) as error:
        raise FileError(
            path, f"it cannot be written, because there is no folder {path.parent}."
        ) from error
    except OSError as error:
        raise FileError(path, f"it cannot be written ({error.strerror or error}).") from error
