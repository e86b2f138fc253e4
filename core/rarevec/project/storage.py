"""The project file: an SQLite database of compressed JSON records and blocks of vectors."""

import json
import sqlite3
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, closing, contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
from msgspec import structs

from rarevec.errors import FileError, SettingError
from rarevec.files.cache import fingerprint
from rarevec.files.paths import sqlite_uri
from rarevec.files.reading import ReadOptions, open_input
from rarevec.files.writing import check_output, replacing_file
from rarevec.inference.evidence import unpack
from rarevec.inference.result import Inference, with_evidence, without_evidence
from rarevec.monitor import Monitor
from rarevec.project.benchmarks import BenchmarkSetup
from rarevec.project.contents import ProjectFile, SavedProject, Setup, Work
from rarevec.project.fingerprints import fingerprint_or_none
from rarevec.project.inputs import Base, Input, InputKind
from rarevec.project.recipe import PROJECT_SETTINGS, Recipe
from rarevec.project.references import Reference
from rarevec.project.schema import Head, TableHead, convert, convert_or, encode, parse
from rarevec.project.version1 import Version1
from rarevec.vectors.table import Vectors

Item = TypeVar("Item")

FORMAT_VERSION = 3
SUFFIX = ".rarevec"

_APPLICATION_ID = b"RVec"
_SCHEMA = "CREATE TABLE records (part TEXT, key, body BLOB, PRIMARY KEY (part, key))"
_LISTS = ("words", "suggested", "dismissed", "accepted", "rejected")
_WORDS_PER_RECORD = 5000
_LARGEST_RECORD = 1 << 27
_EARLIER_USUAL_LIMIT = 1000
"""Formats 1 and 2 stored it in every project that does not adapt, unless another was chosen."""
_DAMAGE = (
    sqlite3.DatabaseError, zlib.error, ArithmeticError, LookupError, RecursionError, SettingError,
    TypeError, ValueError,
)  # fmt: skip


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
        database.execute(_SCHEMA)
        _write_changes(database, path, SavedProject(), project, monitor)


def update_project(
    project: SavedProject, path: Path, previous: SavedProject, monitor: Monitor
) -> None:
    """Turn the file that holds `previous` into `project`, wholly or not at all.

    Only what differs is written, so an edit costs little beside a gigabyte of trained vectors.
    """
    with _writing(path, path) as database:
        _write_changes(database, path, previous, project, monitor)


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
            if schema != [(_SCHEMA,)]:
                raise ValueError("its tables are not those of a project")
            if database.execute("PRAGMA integrity_check(1)").fetchall() != [("ok",)]:
                raise ValueError("some of its records cannot be found")
            return replace(_read(database, version, f"Opening {path.name}", monitor), file=file)
    except _DAMAGE as error:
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


def _write_changes(
    database: sqlite3.Connection, path: Path, old: SavedProject, new: SavedProject, monitor: Monitor
) -> None:
    def put(part: str, key: object, body: bytes) -> None:
        monitor.check()
        database.execute("REPLACE INTO records VALUES (?, ?, ?)", (part, key, body))

    def clear(*parts: str) -> None:
        database.executemany("DELETE FROM records WHERE part = ?", zip(parts))

    def remove(word: str) -> None:
        query = "DELETE FROM records WHERE part IN ('work', 'evidence') AND key = ?"
        database.execute(query, [json.dumps(word)])

    def put_list(part: str, items: Sequence[object]) -> None:
        for start in range(0, len(items), _WORDS_PER_RECORD):
            put(part, start, _pack(items[start : start + _WORDS_PER_RECORD]))

    stage = f"Saving {path.name}"
    put("head", 0, _pack(_head(new, path, monitor)))
    put("settings", 0, _pack(new.setup.recipe.settings))
    put("benchmarks", 0, _pack(new.setup.benchmarks))
    for part in _LISTS:
        if getattr(new, part) != getattr(old, part):
            clear(part)
            put_list(part, getattr(new, part))
    for word in old.work.keys() - new.work.keys():
        remove(word)
    for word, work in monitor.track(new.work.items(), stage):
        if work != old.work.get(word):
            remove(word)
            bare, evidence = without_evidence(work.inference) if work.inference else (None, b"")
            put("work", json.dumps(word), _pack(replace(work, inference=bare)))
            if evidence:
                put("evidence", json.dumps(word), evidence)
    for part, trained in _tables(new).items():
        vectors, before = trained.vectors if trained else None, _tables(old)[part]
        if vectors is not (before and before.vectors):
            clear(part, f"{part} words", f"{part} counts", f"{part} rows")
            if vectors is not None:
                put_list(f"{part} words", vectors.words)
                put_list(
                    f"{part} counts", [] if vectors.counts is None else vectors.counts.tolist()
                )
                for start in monitor.track(range(0, len(vectors), _WORDS_PER_RECORD), stage):
                    rows = vectors.matrix[start : start + _WORDS_PER_RECORD].astype("<f4")
                    # Floats do not compress, but zlib adds a checksum.
                    put(f"{part} rows", start, zlib.compress(rows.tobytes(), 0))
        if trained and vectors is not None:
            put(part, 0, _pack(TableHead(trained.name, trained.is_exported, vectors.dim)))


def _tables(project: SavedProject) -> dict[str, Base | None]:
    base = project.setup.recipe.base
    return {"base": base if base.is_trained else None, "waiting": project.setup.waiting}


def _head(project: SavedProject, path: Path, monitor: Monitor) -> Head:
    setup, recipe = project.setup, project.setup.recipe
    for source in recipe.sources:
        source.require_no_password()
    references = tuple(
        Reference.to(file, path, content or fingerprint_or_none(file, monitor) or "")
        for file, content in setup.files.items()
    )
    return Head(
        base=recipe.base.file,
        vectors_fingerprint=recipe.base.vectors_fingerprint,
        sources=recipe.sources,
        lexicon=recipe.lexicon,
        most_suggested=setup.most_suggested,
        min_count=setup.min_count,
        training=setup.training,
        references=references,
        selected=project.selected,
        origin=project.origin,
        adapts=recipe.adapts,
        neighbours=setup.neighbours,
        synonyms=setup.synonyms,
        unlisted=project.unlisted,
    )


def _read(database: sqlite3.Connection, version: int, stage: str, monitor: Monitor) -> SavedProject:
    def keys(part: str) -> list[Any]:
        query = "SELECT key FROM records WHERE part = ? ORDER BY key"
        return [key for (key,) in database.execute(query, [part])]

    def body(part: str, key: object) -> bytes:
        monitor.check()
        query = "SELECT body FROM records WHERE part = ? AND key = ?"
        return _unpack(database.execute(query, (part, key)).fetchone()[0])

    def items(part: str, kind: type[list[Item]]) -> list[Item]:
        records = (convert(parse(body(part, key)), kind) for key in keys(part))
        return [item for record in records for item in record]

    def table(part: str) -> Base | None:
        if not keys(part):
            return None
        head = convert(parse(body(part, 0)), TableHead)
        words, counts = items(f"{part} words", list[str]), items(f"{part} counts", list[int])
        rows = f"{part} rows"
        blocks = [np.frombuffer(body(rows, key), "<f4") for key in monitor.track(keys(rows), stage)]
        matrix = np.concatenate(blocks).reshape(len(words), head.dim)
        if len(counts) not in (0, len(words)) or not np.isfinite(matrix.sum(dtype=float)):
            raise ValueError("the trained vectors are not whole")
        vectors = Vectors(words, matrix, counts or None)
        return Base.trained(vectors, head.name, is_exported=head.exported)

    read_work: Callable[[object], Work] = partial(convert, kind=Work)
    if version == 1:
        old = Version1(parse(body("head", 0)), monitor)
        head, settings, benchmarks, read_work = old.head, old.settings, old.benchmarks, old.work
    else:
        head = convert(parse(body("head", 0)), Head)
        settings = convert_or(PROJECT_SETTINGS, parse(body("settings", 0)), monitor)
        benchmarks = convert_or(BenchmarkSetup(), parse(body("benchmarks", 0)), monitor)
    if version < 3:
        head = _upgraded(head, has_suggestions=bool(keys("suggested") or keys("dismissed")))
    base = table("base") or (Base(name=head.base.name, file=head.base) if head.base else Base())
    base = replace(base, vectors_fingerprint=head.vectors_fingerprint)
    setup = Setup(
        recipe=Recipe(
            base=base,
            sources=head.sources,
            lexicon=head.lexicon,
            settings=settings,
            adapts=head.adapts,
        ),
        most_suggested=head.most_suggested,
        min_count=head.min_count,
        training=head.training,
        waiting=table("waiting"),
        benchmarks=benchmarks,
        neighbours=head.neighbours,
        synonyms=head.synonyms,
    ).with_each(_untrusted)
    references = tuple(each for each in head.references if each.path in setup.files)
    if len({each.path for each in references}) != len(setup.files):
        raise ValueError("it does not list the files that it uses")
    work = {}
    for key in monitor.track(keys("work"), stage):
        word = convert(parse(key), str)
        work[word] = read_work(parse(body("work", key)))
        if inference := work[word].inference:
            _check_inference(word, inference)
    for key, packed in database.execute("SELECT key, body FROM records WHERE part = 'evidence'"):
        monitor.check()
        unpack(packed)  # Damage must show now, and not when the word is looked at.
        if bare := work[word := convert(parse(key), str)].inference:
            work[word] = replace(work[word], inference=with_evidence(bare, packed, None))
    return SavedProject(
        setup=setup,
        words=items("words", list[str]),
        suggested=items("suggested", list[str]),
        dismissed=items("dismissed", list[str]),
        accepted=items("accepted", list[str]),
        rejected=items("rejected", list[str]),
        work=work,
        selected=head.selected,
        unlisted=head.unlisted,
        origin=head.origin,
        references=references,
    )


def _upgraded(head: Head, *, has_suggestions: bool) -> Head:
    """From format 2, which did not record that a run had stopped before it listed any word."""
    if head.adapts and not has_suggestions:
        return structs.replace(head, unlisted=tuple(source.content for source in head.sources))
    if not head.adapts and head.most_suggested == _EARLIER_USUAL_LIMIT:
        return structs.replace(head, most_suggested=None)
    return head


def _untrusted(each: Input) -> Input:
    """Anyone can write a project, so it cannot vouch for a pickle, or pass a path as a name."""
    is_named = each.kind == InputKind.ONLINE or each.name in ("glossary", "wordnet", "none")
    if each.path is None and not is_named:
        raise ValueError(f"“{each.name}” has no path")
    return replace(each, options=replace(each.options, trust_pickle=False))


def _check_inference(word: str, inference: Inference) -> None:
    is_sound = inference.word == word and all(each.senses > 0 for each in inference.related)
    is_sound &= inference.vector is None or inference.vector.ndim == 1
    if tuning := inference.fine_tuning:
        places = range(len(tuning.words))
        is_sound &= tuning.targets.ndim == 2 and len(tuning.targets) == len(places) > 0
        is_sound &= all(move.toward in places and move.away_from in places for move in tuning.moves)
    if not is_sound:
        raise ValueError(f"the result for “{word}” contradicts itself")


def _pack(record: object) -> bytes:
    return zlib.compress(encode(record), 1)


def _unpack(body: bytes) -> bytes:
    unpacker = zlib.decompressobj()
    data = unpacker.decompress(body, _LARGEST_RECORD)
    if not unpacker.eof:
        raise ValueError("a record is cut short or far too long")
    return data
