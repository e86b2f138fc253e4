"""The project file: an SQLite database of compressed JSON records and blocks of vectors."""

import json
import sqlite3
import zlib
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

from rarevec.errors import FileError, SettingError
from rarevec.files.reading import ReadOptions, open_input
from rarevec.files.writing import check_output, replacing_file
from rarevec.inference.result import Inference
from rarevec.monitor import Monitor
from rarevec.project.contents import Project, ProjectSettings, Trained, Work
from rarevec.project.records import from_plain, to_plain
from rarevec.project.references import Reference, fingerprint_or_none, paths_in
from rarevec.vectors.table import Vectors

Item = TypeVar("Item")

FORMAT_VERSION = 1
SUFFIX = ".rarevec"

_APPLICATION_ID = b"RVec"
_SCHEMA = "CREATE TABLE records (part TEXT, key, body BLOB, PRIMARY KEY (part, key))"
_LISTS = ("words", "suggested", "dismissed")
_TABLES = ("base", "waiting")
_WORDS_PER_RECORD = 5000
_LARGEST_RECORD = 1 << 27
_DAMAGE = (
    sqlite3.DatabaseError, zlib.error, ArithmeticError, LookupError, RecursionError, SettingError,
    TypeError, ValueError,
)  # fmt: skip


@dataclass(frozen=True)
class _Head:
    settings: ProjectSettings
    references: tuple[Reference, ...]
    starter: str
    selected: str
    origin: Path | None


@dataclass(frozen=True)
class _TableHead:
    name: str
    exported: bool
    dim: int


def write_project(project: Project, path: Path, monitor: Monitor) -> None:
    """An earlier file is replaced only once the new one is whole."""
    check_output(path, paths_in(project.settings))
    with replacing_file(path) as file, _writing(Path(file.name), path) as database:
        database.execute("PRAGMA journal_mode = OFF")
        database.execute(f"PRAGMA application_id = {int.from_bytes(_APPLICATION_ID)}")
        database.execute(f"PRAGMA user_version = {FORMAT_VERSION}")
        database.execute(_SCHEMA)
        _write_changes(database, path, Project(), project, monitor)


def update_project(project: Project, path: Path, previous: Project, monitor: Monitor) -> None:
    """Turn the file that holds `previous` into `project`, wholly or not at all.

    Only what differs is written, so an edit costs little beside a gigabyte of trained vectors.
    """
    with _writing(path, path) as database:
        _write_changes(database, path, previous, project, monitor)


def read_project(path: Path, monitor: Monitor) -> tuple[Project, tuple[Reference, ...]]:
    """The project, and a reference for each file that it names. None of those is touched."""
    _check_signature(path, monitor)
    try:
        with closing(_connect(path)) as database:
            database.execute("PRAGMA trusted_schema = OFF")
            database.execute("BEGIN")
            # Or a query could run a view of someone else's making.
            schema = database.execute("SELECT sql FROM sqlite_master WHERE sql NOT NULL").fetchall()
            if schema != [(_SCHEMA,)]:
                raise ValueError("its tables are not those of a project")
            if database.execute("PRAGMA integrity_check(1)").fetchall() != [("ok",)]:
                raise ValueError("some of its records cannot be found")
            return _read(database, f"Opening {path.name}", monitor)
    except _DAMAGE as error:
        raise damaged(path, error) from error


def damaged(path: Path, error: Exception) -> FileError:
    return FileError(path, f"the project is damaged ({error}). Open an earlier copy of it.")


def _check_signature(path: Path, monitor: Monitor) -> None:
    with open_input(path, ReadOptions(), monitor) as file:
        head = file.head
    if not head.startswith(b"SQLite format 3\0") or head[68:72] != _APPLICATION_ID:
        raise FileError(path, "it is not a RareVec project. Choose a file that RareVec saved.")
    if int.from_bytes(head[60:64]) > FORMAT_VERSION:
        raise FileError(path, "a newer RareVec saved this project. Upgrade to open it.")


def _connect(path: Path) -> sqlite3.Connection:
    # Even to read: SQLite must be able to undo an update that a kill cut short.
    return sqlite3.connect(f"{path.absolute().as_uri()}?mode=rw", uri=True)


@contextmanager
def _writing(file: Path, path: Path) -> Iterator[sqlite3.Connection]:
    try:
        with closing(_connect(file)) as database, database:
            yield database
    except sqlite3.Error as error:
        raise FileError(path, f"it cannot be written ({error}).") from error


def _write_changes(
    database: sqlite3.Connection, path: Path, old: Project, new: Project, monitor: Monitor
) -> None:
    def put(part: str, key: object, body: bytes) -> None:
        monitor.check()
        database.execute("REPLACE INTO records VALUES (?, ?, ?)", (part, key, body))

    def clear(*parts: str) -> None:
        database.executemany("DELETE FROM records WHERE part = ?", zip(parts))

    def put_list(part: str, items: Sequence[object]) -> None:
        for start in range(0, len(items), _WORDS_PER_RECORD):
            put(part, start, _pack(items[start : start + _WORDS_PER_RECORD]))

    stage = f"Saving {path.name}"
    references = tuple(_refer(new, each, path, monitor) for each in paths_in(new.settings))
    head = _Head(new.settings, references, new.starter, new.selected, new.origin)
    put("head", 0, _pack(to_plain(head)))
    for part in _LISTS:
        if getattr(new, part) != getattr(old, part):
            clear(part)
            put_list(part, getattr(new, part))
    for word in old.work.keys() - new.work.keys():
        database.execute("DELETE FROM records WHERE part = 'work' AND key = ?", [json.dumps(word)])
    for word, work in monitor.track(new.work.items(), stage):
        if work != old.work.get(word):
            put("work", json.dumps(word), _pack(to_plain(work)))
    for part in _TABLES:
        trained, before = getattr(new, part), getattr(old, part)
        if not (trained and before and trained.vectors is before.vectors):
            clear(part, f"{part} words", f"{part} counts", f"{part} rows")
            if trained:
                vectors = trained.vectors
                put_list(f"{part} words", vectors.words)
                put_list(
                    f"{part} counts", [] if vectors.counts is None else vectors.counts.tolist()
                )
                for start in monitor.track(range(0, len(vectors), _WORDS_PER_RECORD), stage):
                    rows = vectors.matrix[start : start + _WORDS_PER_RECORD].astype("<f4")
                    # Floats do not compress, but zlib adds a checksum.
                    put(f"{part} rows", start, zlib.compress(rows.tobytes(), 0))
        if trained:
            table = _TableHead(trained.name, trained.exported, trained.vectors.dim)
            put(part, 0, _pack(to_plain(table)))


def _refer(project: Project, file: Path, path: Path, monitor: Monitor) -> Reference:
    known = project.fingerprints.get(file) or fingerprint_or_none(file, monitor)
    return Reference.to(file, path, known or "")


def _read(
    database: sqlite3.Connection, stage: str, monitor: Monitor
) -> tuple[Project, tuple[Reference, ...]]:
    def keys(part: str) -> list[Any]:
        query = "SELECT key FROM records WHERE part = ? ORDER BY key"
        return [key for (key,) in database.execute(query, [part])]

    def body(part: str, key: object) -> bytes:
        monitor.check()
        query = "SELECT body FROM records WHERE part = ? AND key = ?"
        return _unpack(database.execute(query, (part, key)).fetchone()[0])

    def items(part: str, kind: type[list[Item]]) -> list[Item]:
        records = (from_plain(kind, json.loads(body(part, key))) for key in keys(part))
        return [item for record in records for item in record]

    def table(part: str) -> Trained | None:
        if not keys(part):
            return None
        head = from_plain(_TableHead, json.loads(body(part, 0)))
        words, counts = items(f"{part} words", list[str]), items(f"{part} counts", list[int])
        rows = f"{part} rows"
        blocks = [np.frombuffer(body(rows, key), "<f4") for key in monitor.track(keys(rows), stage)]
        matrix = np.concatenate(blocks).reshape(len(words), head.dim)
        if len(counts) not in (0, len(words)) or not np.isfinite(matrix.sum(dtype=float)):
            raise ValueError("the trained vectors are not whole")
        return Trained(Vectors(words, matrix, counts or None), head.name, head.exported)

    head = from_plain(_Head, json.loads(body("head", 0)))
    if {each.path for each in head.references} != set(paths_in(head.settings)):
        raise ValueError("it does not list the files that it uses")
    work = {}
    for key in monitor.track(keys("work"), stage):
        word = from_plain(str, json.loads(key))
        work[word] = from_plain(Work, json.loads(body("work", key)))
        if inference := work[word].inference:
            _check_inference(word, inference)
    project = Project(
        settings=head.settings,
        fingerprints={each.path: each.fingerprint for each in head.references},
        starter=head.starter,
        words=items("words", list[str]),
        suggested=items("suggested", list[str]),
        dismissed=items("dismissed", list[str]),
        work=work,
        selected=head.selected,
        base=table("base"),
        waiting=table("waiting"),
        origin=head.origin,
    )
    return project, head.references


def _check_inference(word: str, inference: Inference) -> None:
    is_sound = inference.word == word and all(each.senses > 0 for each in inference.related)
    is_sound &= inference.vector is None or inference.vector.ndim == 1
    if tuning := inference.fine_tuning:
        places = range(len(tuning.words))
        is_sound &= tuning.targets.ndim == 2 and len(tuning.targets) == len(places) > 0
        is_sound &= all(move.toward in places and move.away_from in places for move in tuning.moves)
    if not is_sound:
        raise ValueError(f"the result for “{word}” contradicts itself")


def _pack(plain: object) -> bytes:
    return zlib.compress(json.dumps(plain, separators=(",", ":")).encode(), 1)


def _unpack(body: bytes) -> bytes:
    unpacker = zlib.decompressobj()
    data = unpacker.decompress(body, _LARGEST_RECORD)
    if not unpacker.eof:
        raise ValueError("a record is cut short or far too long")
    return data
