"""The project file: an SQLite database of compressed JSON records and blocks of vectors."""

import sqlite3
from collections.abc import Iterator
from contextlib import AbstractContextManager, closing, contextmanager
from dataclasses import replace
from pathlib import Path

from rarevec.errors import FileError
from rarevec.files.cache import fingerprint
from rarevec.files.paths import sqlite_uri
from rarevec.files.reading import ReadOptions, open_input
from rarevec.files.writing import check_output, replacing_file
from rarevec.monitor import Monitor
from rarevec.project.contents import ProjectFile, SavedProject
from rarevec.project.migrations import upgrade
from rarevec.project.parts import DAMAGE, SCHEMA, Parts, read_parts, write_changes

FORMAT_VERSION = 3
SUFFIX = ".rarevec"

_APPLICATION_ID = b"RVec"


class ChangedElsewhereError(FileError):
    """Saving would replace a version of the project's file that this work has never seen."""


def save_project(
    project: SavedProject, path: Path, expected: ProjectFile, monitor: Monitor
) -> ProjectFile:
    """Write the project, unless another file than the `expected` one is there at any moment."""
    from filelock import SoftFileLease  # It works on any file system, and outlives no crash.

    saved = expected

    def require_expected() -> None:
        if path.exists() and ProjectFile.at(path, monitor).revision != expected.revision:
            raise ChangedElsewhereError(
                path,
                "it has been changed by another window or program since this work began. "
                "Saving over it would lose those changes.",
            )

    @contextmanager
    def alone() -> Iterator[None]:
        nonlocal saved
        target = path.resolve()
        lock = target.with_name(f".rarevec-{fingerprint(target.name.casefold())}.lock")
        with SoftFileLease(lock):
            require_expected()
            yield
            saved = ProjectFile.at(path, Monitor())

    require_expected()  # Before the long work too.
    write_project(project, path.absolute(), monitor, alone())
    return saved


def write_project(
    project: SavedProject,
    path: Path,
    monitor: Monitor,
    guard: AbstractContextManager[None] | None = None,
) -> None:
    """An earlier file is replaced, within `guard`, only once the new one is whole."""
    check_output(path, project.setup.files)
    with replacing_file(path, guard=guard) as file, _writing(Path(file.name), path) as database:
        database.execute("PRAGMA journal_mode = OFF")
        database.execute(f"PRAGMA application_id = {int.from_bytes(_APPLICATION_ID)}")
        database.execute(f"PRAGMA user_version = {FORMAT_VERSION}")
        database.execute(SCHEMA)
        write_changes(
            Parts(database, monitor, f"Saving {path.name}"), path, SavedProject(), project
        )


def update_project(
    project: SavedProject, path: Path, previous: SavedProject, monitor: Monitor
) -> None:
    """Turn the file that holds `previous` into `project`, wholly or not at all.

    Only what differs is written, so an edit costs little beside a gigabyte of trained vectors.
    """
    with _writing(path, path) as database:
        write_changes(Parts(database, monitor, f"Saving {path.name}"), path, previous, project)


def read_project(path: Path, monitor: Monitor) -> SavedProject:
    """Read any version of the format. None of the files that the project names is touched."""
    version = _read_version(path, monitor)
    file = ProjectFile.at(path, monitor)  # First, so that a save during the reading is noticed.
    try:
        with closing(_connect(path)) as database:
            database.execute("PRAGMA trusted_schema = OFF")
            database.execute("BEGIN")
            # Or a query could run a view of someone else's making.
            schema = database.execute("SELECT sql FROM sqlite_master WHERE sql NOT NULL").fetchall()
            if schema != [(SCHEMA,)]:
                raise ValueError("its tables are not those of a project")
            if database.execute("PRAGMA integrity_check(1)").fetchall() != [("ok",)]:
                raise ValueError("some of its records cannot be found")
            parts = Parts(database, monitor, f"Opening {path.name}")
            if version < FORMAT_VERSION:
                parts = upgrade(parts, version)
            return replace(read_parts(parts), file=file)
    except (sqlite3.DatabaseError, *DAMAGE) as error:
        if _is_systems_fault(error):
            text = f"it cannot be read just now ({error}). Close any program that has it open."
            raise FileError(path, text) from error
        raise FileError(
            path, f"the project is damaged ({error}). Open an earlier copy of it."
        ) from error


def _read_version(path: Path, monitor: Monitor) -> int:
    with open_input(path, ReadOptions(), monitor) as file:
        head = file.head
    if not head.startswith(b"SQLite format 3\0") or head[68:72] != _APPLICATION_ID:
        raise FileError(path, "it is not a RareVec project. Choose a file that RareVec saved.")
    if (version := int.from_bytes(head[60:64])) > FORMAT_VERSION:
        raise FileError(path, "a newer RareVec saved this project. Upgrade to open it.")
    return version


def _connect(path: Path) -> sqlite3.Connection:
    """Without SQLite's locks, which many network drives refuse.

    None is needed: a save replaces the whole file, and only one window writes to an autosave.
    """
    # Even to read: SQLite must be able to undo an update that a kill cut short.
    return sqlite3.connect(sqlite_uri(path, "mode=rw&nolock=1"), uri=True)


def _is_systems_fault(error: Exception) -> bool:
    name = getattr(error, "sqlite_errorname", "").removeprefix("SQLITE_")
    return name.startswith(("BUSY", "LOCKED", "IOERR", "CANTOPEN", "PERM", "READONLY", "PROTOCOL"))


@contextmanager
def _writing(file: Path, path: Path) -> Iterator[sqlite3.Connection]:
    try:
        with closing(_connect(file)) as database, database:
            yield database
    except sqlite3.Error as error:
        raise FileError(path, f"it cannot be written ({error}).") from error
