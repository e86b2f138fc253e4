"""Writing results so that a fault or a kill never leaves half a file, or harms an earlier one."""

import json
import os
import secrets
import shutil
import sys
import threading
import time
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from functools import partial
from pathlib import Path
from typing import BinaryIO

from rarevec.errors import FileError

_ABANDONED_SECONDS = 24 * 3600
_SECONDS_BETWEEN_SYNCS = 0.02


def check_output(path: Path, inputs: Iterable[Path] = ()) -> None:
    """Raise now, not after hours of work, if a file cannot be written or would replace an input."""
    with _reporting_write_errors(path):
        if path.is_dir():
            raise FileError(path, "it is a folder. Give the name of a file to write.")
        if path.exists() and not path.is_file():
            raise FileError(path, "it is a pipe or a device. Give the name of a file to write.")
        if path.exists() and not os.access(path, os.W_OK):
            raise FileError(path, "it is read-only. Choose another name.")
        if path.exists() and any(other.exists() and path.samefile(other) for other in inputs):
            raise FileError(path, "it is one of the inputs and would be lost. Choose another name.")
        try_writing_in(path.resolve().parent)


def check_folder_output(path: Path, inputs: Iterable[Path] = ()) -> None:
    """As `check_output`, for a folder."""
    with _reporting_write_errors(path):
        if path.exists() and not path.is_dir():
            raise FileError(path, "it is a file. Give the name of a folder to write.")
        if any(
            other.exists() and other.resolve().is_relative_to(path.resolve()) for other in inputs
        ):
            raise FileError(
                path, "it is or holds one of the inputs, which would be lost. Choose another name."
            )
        try_writing_in(path.resolve().parent)


def try_writing_in(folder: Path) -> None:
    """Raise `OSError` if no file can be made there.

    On Windows, `os.access` ignores a folder's permissions, so `tempfile` tries names for hours.
    """
    trial = _temporary_beside(folder / "trial")
    trial.touch(exist_ok=False)
    trial.unlink()


@contextmanager
def replacing_file(
    path: Path, *, private: bool = False, guard: AbstractContextManager[None] | None = None
) -> Iterator[BinaryIO]:
    """Yield a temporary file that becomes `path` once the block has ended without an error.

    The renaming happens within `guard`, which can prevent it by raising.
    """
    check_output(path)
    target = path.resolve()
    temporary = _temporary_beside(target)
    remove_abandoned(target.parent)
    with _reporting_write_errors(path):
        try:
            opener = partial(os.open, mode=0o600 if private else 0o666)
            with open(temporary, "xb", opener=opener) as file:
                yield file
                file.flush()
                os.fsync(file.fileno())
            if target.exists() and not private:
                shutil.copymode(target, temporary)
            with guard or nullcontext():
                temporary.replace(target)
        finally:
            temporary.unlink(missing_ok=True)


@contextmanager
def syncing_meanwhile(file: BinaryIO) -> Iterator[None]:
    """Put a large file on disk while the block writes it, so that little is left at its end."""
    ended = threading.Event()

    def sync() -> None:
        while not ended.wait(_SECONDS_BETWEEN_SYNCS):
            os.fsync(file.fileno())
            if sys.platform == "linux":  # Its pages serve again, which is quicker than new ones.
                os.posix_fadvise(file.fileno(), 0, 0, os.POSIX_FADV_DONTNEED)

    with ThreadPoolExecutor(1, "rarevec-syncing") as thread:
        syncing = thread.submit(sync)
        try:
            yield
        finally:
            ended.set()
        syncing.result()  # The system reports a failed write only once.


@contextmanager
def replacing_folder(
    path: Path, *, keep_earlier: bool = False, private: bool = False
) -> Iterator[Path]:
    """Yield a temporary folder that becomes `path` once the block has ended without an error.

    If another program makes `path` at that very moment, or at any time with `keep_earlier`, its
    folder stays.
    """
    target = path.resolve()
    temporary, previous = _temporary_beside(target), _temporary_beside(target, ".old")
    remove_abandoned(target.parent)
    with _reporting_write_errors(path):
        try:
            temporary.mkdir(0o700 if private else 0o777)
            if target.is_dir() and not private:
                shutil.copymode(target, temporary)
            yield temporary
            if not keep_earlier:
                with suppress(FileNotFoundError):
                    target.rename(previous)
            try:
                temporary.rename(target)
            except OSError:
                if not target.is_dir():
                    raise
        finally:
            shutil.rmtree(temporary, ignore_errors=True)
            if previous.exists() and not target.exists():
                previous.rename(target)
        shutil.rmtree(previous, ignore_errors=True)


def write_json(records: object, path: Path) -> None:
    with replacing_file(path) as file:
        text = json.dumps(records, indent=1, ensure_ascii=False)
        file.write(text.encode(errors="backslashreplace"))  # Valid JSON for a lone surrogate.


def _temporary_beside(path: Path, suffix: str = ".part") -> Path:
    return path.parent / f".rarevec-{secrets.token_hex(6)}{suffix}"


def remove_abandoned(folder: Path) -> None:
    """Remove the halves that killed runs left, once nothing has written to them for a day."""
    with suppress(OSError):
        for part in folder.glob(".rarevec-*.part"):
            written = max(each.stat().st_mtime for each in (part, *part.glob("*")))
            if time.time() - written > _ABANDONED_SECONDS:
                shutil.rmtree(part) if part.is_dir() else part.unlink()


def remove_whole(path: Path) -> bool:
    """Remove a file or a folder so that no other program finds half of it. False if it stays."""
    try:
        path = path.rename(_temporary_beside(path))
    except PermissionError:  # As on Windows, while a file in it is open.
        return not os.path.lexists(path)
    except OSError:  # It is gone already, or the disk has no room even for a name.
        pass
    shutil.rmtree(path, ignore_errors=True)
    with suppress(OSError):
        path.unlink()
    return not os.path.lexists(path)


@contextmanager
def _reporting_write_errors(path: Path) -> Iterator[None]:
    try:
        yield
    except (FileNotFoundError, NotADirectoryError) as error:
        raise FileError(
            path, f"it cannot be written, because there is no folder {path.parent}."
        ) from error
    except OSError as error:
        raise FileError(path, f"it cannot be written ({error.strerror or error}).") from error
