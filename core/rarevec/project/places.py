"""Large files stay outside a project, which knows them by path and by fingerprint."""

import os
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path, PureWindowsPath
from typing import Self

from rarevec.monitor import Monitor
from rarevec.project.fingerprints import has_fingerprint


@dataclass(frozen=True)
class FilePlace:
    path: Path
    """Absolute, unless the file is within the project's folder: a project may be sent to others."""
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
        is_within = relative and Path(relative).parts[:1] != ("..",)
        is_folder = os.path.isdir(path)  # noqa: PTH112 (never raises)
        return cls(Path(relative) if is_within else path, relative, fingerprint, is_folder)

    @property
    def name(self) -> str:
        """The project may have been saved on another system."""
        return PureWindowsPath(str(self.path)).name

    def last_place(self, project: Path) -> Path:
        """Where to go on expecting a file that was not found: never on a stranger's server."""
        if is_remote(self.path, project):
            return project.parent / self.name
        return project.parent / self.path if self.path == Path(self.relative) else self.path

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
            found.sort(key=lambda place: not has_fingerprint(place, self.fingerprint, monitor))
        return found[0] if found else None


def locate(
    places: Iterable[FilePlace], project: Path, monitor: Monitor, hint: Path | None = None
) -> dict[Path, Path]:
    """The present place of each file that can be found, by the path that `project` has for it."""
    found = ((stored.path, stored.find(project, monitor, hint)) for stored in places)
    return {path: place for path, place in found if place}


def is_remote(path: Path, trusted: Path) -> bool:
    """Whether `path` names a network share other than that of `trusted`.

    On Windows, merely looking for such a file sends the user's credentials to that computer.
    """
    named, own = (PureWindowsPath(str(place).casefold()) for place in (path, trusted))
    return named.as_posix().startswith(("//", "/??/")) and not named.drive == own.drive != ""


def _may_open(path: Path, trusted: Path) -> bool:
    with suppress(OSError, ValueError):
        return not is_remote(path, trusted) and (path.is_file() or path.is_dir())
    return False
