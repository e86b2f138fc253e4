"""Large files stay outside a project, which knows them by path and by fingerprint."""

import hashlib
import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PureWindowsPath
from typing import Self

from rarevec.corpus.files import CorpusFiles
from rarevec.errors import FileError
from rarevec.files.paths import unreadable
from rarevec.monitor import Monitor
from rarevec.vectors.numpy_formats import word_files

_MOST_BYTES = 1 << 25
_BLOCK = 1 << 16


@dataclass(frozen=True)
class Reference:
    path: Path
    relative: str
    """From the project's folder, with forward slashes. It is empty for another drive."""
    fingerprint: str
    """Empty if the file could not be read."""
    is_folder: bool = False

    @classmethod
    def to(cls, path: Path, project: Path, fingerprint: str) -> Self:
        try:
            relative = Path(os.path.relpath(path, project.parent)).as_posix()
        except ValueError:
            relative = ""
        return cls(path, relative, fingerprint, os.path.isdir(path))  # noqa: PTH112 (never raises)

    @property
    def name(self) -> str:
        """The project may have been saved on another system."""
        return PureWindowsPath(str(self.path)).name

    def last_place(self, project: Path) -> Path:
        """Where to go on expecting a file that was not found: never on a stranger's server."""
        return project.parent / self.name if is_remote(self.path, project) else self.path

    def find(self, project: Path, monitor: Monitor, hint: Path | None = None) -> Path | None:
        """Where the file is now. A place with the same content wins over one with the same name.

        `hint` is a folder that another of the project's files has moved to.
        """
        places = [
            Path(os.path.normpath(project.parent / self.relative)) if self.relative else None,
            self.path if self.path.is_absolute() else None,
            project.parent / self.name,
            hint and hint / self.name,
        ]
        found = [place for place in places if place and _may_open(place, hint or project)]
        if len(set(found)) > 1:
            found.sort(key=lambda place: fingerprint_or_none(place, monitor) != self.fingerprint)
        return found[0] if found else None


def locate(
    references: Iterable[Reference], project: Path, monitor: Monitor, hint: Path | None = None
) -> dict[Path, Path]:
    """The present place of each file that can be found, by the path that `project` has for it."""
    found = ((each.path, each.find(project, monitor, hint)) for each in references)
    return {path: place for path, place in found if place}


def fingerprint_file(path: Path, monitor: Monitor, *, whole: bool = False) -> str:
    """A hash of the content of a file or folder, which copying it does not change.

    Unless `whole`, past 32 MB it covers the sizes and evenly spread blocks, so that it takes a
    moment at any size. That of a NumPy matrix covers the list of its words too.
    """
    files, digest = CorpusFiles.find(path).files, hashlib.sha256()
    blocks = sys.maxsize if whole else max(2, _MOST_BYTES // _BLOCK // len(files))
    for file in files:
        digest.update(file.relative_to(path).as_posix().encode(errors="replace"))
        try:
            for block in _spread_blocks(file, blocks):
                monitor.check()
                digest.update(block)
        except OSError as error:
            if file == path:
                raise unreadable(path, error) from error
    for words in word_files(path):
        digest.update((fingerprint_or_none(words, monitor) or "").encode())
    return digest.hexdigest()[:24]


def fingerprint_or_none(path: Path, monitor: Monitor) -> str | None:
    with suppress(FileError):
        return fingerprint_file(path, monitor)
    return None


class ContentCache:
    """`fingerprint_file` for frequent checks: it reads only the files that were touched."""

    def __init__(self) -> None:
        self._known: dict[Path, tuple[str, str]] = {}

    def __call__(self, path: Path, monitor: Monitor) -> str:
        state = CorpusFiles.find(path).fingerprint
        if path not in self._known or self._known[path][0] != state:
            self._known[path] = state, fingerprint_file(path, monitor)
        return self._known[path][1]


def is_remote(path: Path, trusted: Path) -> bool:
    """Whether `path` names a network share other than that of `trusted`.

    On Windows, merely looking for such a file sends the user's credentials to that computer.
    """
    named, own = (PureWindowsPath(str(each).casefold()) for each in (path, trusted))
    return named.as_posix().startswith(("//", "/??/")) and not named.drive == own.drive != ""


def _may_open(path: Path, trusted: Path) -> bool:
    with suppress(OSError, ValueError):
        return not is_remote(path, trusted) and (path.is_file() or path.is_dir())
    return False


def _spread_blocks(path: Path, count: int) -> Iterator[bytes]:
    if not path.is_file():
        raise FileError(path, "it is a pipe or a device, not a file.")
    size = path.stat().st_size
    yield b"%d\n" % size
    with path.open("rb") as file:
        if size <= count * _BLOCK:
            yield from iter(partial(file.read, _BLOCK), b"")
            return
        for number in range(count):
            file.seek((size - _BLOCK) * number // (count - 1))
            yield file.read(_BLOCK)
