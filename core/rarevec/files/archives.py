"""The members of zip and tar archives, as streams. Nothing is ever unpacked under its own name."""

import io
import re
import stat
import tarfile
import zipfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import IO, cast

from rarevec.errors import FileError, RareVecError
from rarevec.files.limits import FREE_EXPANSION, MAX_EXPANSION
from rarevec.monitor import Monitor

# What systems and programs leave among users' files.
_CLUTTER = re.compile(r"\..*|~\$.*|__MACOSX|Thumbs\.db|desktop\.ini|mimetype", re.IGNORECASE)
_CLUTTER_SUFFIXES = (
    *(".css", ".js"),  # Parts of saved web pages.
    *(".sty", ".cls", ".bst", ".aux", ".bbl", ".blg", ".toc"),  # LaTeX's styles and working files.
    ".msf",  # Thunderbird's index of a mailbox.
    *(".rarevec", ".rarevec-journal", ".rarevec-wal", ".rarevec-shm"),  # With SQLite's own files.
)
_TWEETS = re.compile(r"((note-)?tweets?(-part\d+)?|\d{4}_\d\d)\.js")
_ENCRYPTED = 1


@dataclass(frozen=True)
class Member:
    """A file in an archive. One in a tar can be opened only until the next is asked for."""

    name: str
    size: int
    open: Callable[[], IO[bytes]]


@dataclass
class FileOnDisk:
    """An open file, and how much was unpacked from it, at all its levels together."""

    path: Path
    raw: IO[bytes]
    size: int
    monitor: Monitor | None
    _spent: int = 0
    _furthest: int = 0

    def require_room(self, size: int) -> None:
        """Refuse beforehand what is declared to be too large."""
        self._compare(self._spent + size, self.size)

    def spend(self, size: int) -> None:
        """Count against the part of the file that was read, so that a refusal comes early."""
        self._spent += size
        self._furthest = max(self._furthest, self.raw.tell())
        self._compare(self._spent, self._furthest)

    def _compare(self, unpacked: int, packed: int) -> None:
        if unpacked > max(FREE_EXPANSION, MAX_EXPANSION * packed):
            raise FileError(
                self.path,
                f"it unpacks to over {MAX_EXPANSION} times its size, which is the limit. "
                "If it is sound, unpack it with another program first.",
            )


class UnpackedStream(io.RawIOBase):
    """A stream that counts its bytes against `origin`, and raises its errors as `FileError`."""

    def __init__(self, path: Path, stream: IO[bytes], origin: FileOnDisk | None = None) -> None:
        self.bytes_read = 0
        self._path = path
        self._stream = stream
        self._origin = origin

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: memoryview) -> int:  # type: ignore[override]
        with reporting_damage(self._path):
            size = cast(io.BufferedIOBase, self._stream).readinto(buffer)
        if self._origin:
            self._origin.spend(size)
        self.bytes_read += size
        return size


@contextmanager
def reporting_damage(path: Path, what: str = "file") -> Iterator[None]:
    """Raise `FileError` in place of any exception of the libraries that unpack and parse."""
    try:
        yield
    except (RareVecError, MemoryError):
        raise
    except EOFError as error:
        raise FileError(
            path, "the compressed file is incomplete. Download or copy it again."
        ) from error
    except Exception as error:
        raise FileError(
            path, f"the {what} is incomplete or damaged ({error}). Download or copy it again."
        ) from error


def is_clutter(name: str, *, is_folder: bool = False) -> bool:
    has_suffix = not is_folder and name.lower().endswith(_CLUTTER_SUFFIXES)
    return (has_suffix and not _TWEETS.fullmatch(name)) or bool(_CLUTTER.fullmatch(name))


def zip_members(path: Path, archive: zipfile.ZipFile) -> Iterator[Member]:
    for entry in sorted(archive.infolist(), key=lambda entry: entry.filename):
        is_link = stat.S_ISLNK(entry.external_attr >> 16)
        is_folder = entry.filename.endswith(("/", "\\"))
        if not (is_link or is_folder) and (name := _plain_name(entry.filename)):
            yield Member(name, entry.file_size, partial(_open_entry, path / name, archive, entry))


def zip_member(path: Path, archive: zipfile.ZipFile, name: str) -> Member:
    """A part that a document names. Raises `KeyError` if it is absent."""
    entry, name = archive.getinfo(name), _plain_name(name)
    return Member(name, entry.file_size, partial(_open_entry, path / name, archive, entry))


def tar_members(path: Path, stream: IO[bytes]) -> Iterator[Member]:
    """Regular files only: a link could point anywhere."""
    with reporting_damage(path, "archive"), tarfile.open(fileobj=stream, mode="r|") as archive:
        for entry in archive:
            if entry.isfile() and (name := _plain_name(entry.name)):
                opener = cast(Callable[[], IO[bytes]], partial(archive.extractfile, entry))
                yield Member(name, entry.size, opener)
        # tarfile takes a cut or damaged header for the end, which is really two blocks of zeros.
        if archive.fileobj.read(tarfile.BLOCKSIZE) != bytes(tarfile.BLOCKSIZE):
            raise tarfile.ReadError("it has no proper end")


def _open_entry(path: Path, archive: zipfile.ZipFile, entry: zipfile.ZipInfo) -> IO[bytes]:
    if entry.flag_bits & _ENCRYPTED:
        raise FileError(path, "it needs a password. Unpack the archive with another program.")
    try:
        return archive.open(entry)
    except NotImplementedError as error:
        raise FileError(
            path, "it is packed by an unusual method. Unpack the archive with another program."
        ) from error


def _plain_name(name: str) -> str:
    """`name` as a path that stays below the archive's; empty for clutter."""
    parts = [part for part in re.split(r"[/\\:]", name) if part.strip(".")]
    is_unwanted = any(
        is_clutter(part, is_folder=at < len(parts)) for at, part in enumerate(parts, 1)
    )
    return "" if is_unwanted else "/".join(parts)
