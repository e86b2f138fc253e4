"""A project as the rows of its file. A row has a part, a key and a compressed body."""

import json
import sqlite3
import zlib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
from msgspec import structs

from rarevec.errors import SettingError
from rarevec.inference.evidence import EvidenceRecord, WordEvidence
from rarevec.inference.neighbours import NeighbourLimits
from rarevec.inference.settings import InferenceSettings
from rarevec.monitor import Monitor
from rarevec.project.benchmarks import BenchmarkSetup
from rarevec.project.comparisons import KeptComparison
from rarevec.project.contents import ListBasis, ProjectFile, SavedProject, Setup, Work
from rarevec.project.fingerprints import fingerprint_or_none
from rarevec.project.places import FilePlace
from rarevec.project.recipe import PROJECT_SETTINGS, Provenance, Recipe
from rarevec.project.records import (
    BenchmarksRecord,
    EditsRecord,
    EntryRecord,
    HeadRecord,
    RefRecord,
    SenseRecord,
    SettingsRecord,
    TableRecord,
    WorkRecord,
    convert,
    encode,
    parse,
)
from rarevec.project.refs import BaseRef, FileRef
from rarevec.terms.glossary.edits import EntryEdit, GlossaryEdits
from rarevec.terms.review import ReviewedGroup
from rarevec.training.settings import TrainingSettings
from rarevec.vectors.table import Vectors

Item = TypeVar("Item")

SCHEMA = "CREATE TABLE records (part TEXT, key, body BLOB, PRIMARY KEY (part, key))"
DAMAGE = (
    zlib.error, ArithmeticError, AttributeError, LookupError, RecursionError, SettingError,
    TypeError, ValueError,
)  # fmt: skip
"""What reading raises for a record that RareVec did not write."""

_LISTS = ("words", "suggested", "dismissed", "accepted", "rejected")
_WORDS_PER_ROW = 5000
_LARGEST_RECORD = 1 << 27
"""Bytes that a row may unpack to."""


@dataclass(frozen=True)
class Parts:
    database: sqlite3.Connection
    monitor: Monitor
    stage: str

    def keys(self, part: str) -> list[Any]:
        query = "SELECT key FROM records WHERE part = ? ORDER BY key"
        return [key for (key,) in self.database.execute(query, [part])]

    def packed(self, part: str, key: object) -> bytes:
        """Empty if there is no such row."""
        self.monitor.check()
        query = "SELECT body FROM records WHERE part = ? AND key = ?"
        return b"".join(self.database.execute(query, (part, key)).fetchone() or ())

    def unpacked(self, part: str, key: object) -> bytes:
        unpacker = zlib.decompressobj()
        data = unpacker.decompress(self.packed(part, key), _LARGEST_RECORD)
        if not unpacker.eof:
            raise ValueError("a record is missing, cut short or far too long")
        return data

    def get(self, part: str, key: object = 0) -> Any:  # noqa: ANN401 (unchecked JSON)
        return parse(self.unpacked(part, key))

    def get_list(self, part: str, kind: type[list[Item]]) -> list[Item]:
        return [item for key in self.keys(part) for item in convert(self.get(part, key), kind)]

    def put_packed(self, part: str, key: object, body: bytes) -> None:
        self.monitor.check()
        self.database.execute("REPLACE INTO records VALUES (?, ?, ?)", (part, key, body))

    def put(self, part: str, record: object, key: object = 0) -> None:
        self.put_packed(part, key, zlib.compress(encode(record), 1))

    def put_list(self, part: str, items: Sequence[object]) -> None:
        self.clear(part)
        for start in range(0, len(items), _WORDS_PER_ROW):
            self.put(part, items[start : start + _WORDS_PER_ROW], start)

    def remove(self, part: str, keys: Iterable[object]) -> None:
        rows = ((part, key) for key in keys)
        self.database.executemany("DELETE FROM records WHERE part = ? AND key = ?", rows)

    def clear(self, *parts: str) -> None:
        self.database.executemany("DELETE FROM records WHERE part = ?", zip(parts))


def evidence_key(word: str, sense: int) -> str:
    return json.dumps([word, sense])


def write_changes(parts: Parts, path: Path, old: SavedProject, new: SavedProject) -> None:
    """Turn the rows that hold `old` into those of `new`, for a file at `path`."""
    _write_setup(parts, path, new)
    for part in _LISTS:
        if getattr(new, part) != getattr(old, part):
            parts.put_list(part, getattr(new, part))
    if new.setup.queries != old.setup.queries:
        parts.put_list("queries", new.setup.queries)
    if (entries := new.setup.glossary.entries) != old.setup.glossary.entries:
        parts.put_list("entries", [convert(entry, EntryRecord) for entry in entries])
    for word, work in old.work.items():
        if work != new.work.get(word):
            parts.remove("work", [json.dumps(word)])
            parts.remove("evidence", (evidence_key(word, result.sense) for result in work.senses))
    for word, work in parts.monitor.track(new.work.items(), parts.stage):
        if work != old.work.get(word):
            _write_work(parts, word, work)
    for part, table in _tables(new).items():
        _write_table(parts, part, _tables(old)[part], table)


def read_parts(parts: Parts) -> SavedProject:
    head = convert(parts.get("head"), HeadRecord)
    setup = _read_setup(parts, head)
    places = convert(head.places, tuple[FilePlace, ...])
    places = tuple(place for place in places if place.path in setup.files)
    if len({place.path for place in places}) != len(setup.files):
        raise ValueError("it does not list the files that it uses")
    words = (
        convert(parse(key), str) for key in parts.monitor.track(parts.keys("work"), parts.stage)
    )
    lists: dict[str, Any] = {part: parts.get_list(part, list[str]) for part in _LISTS}
    return SavedProject(
        setup=setup,
        work={word: _read_work(parts, word) for word in words},
        selected=head.selected,
        list_basis=ListBasis(*head.list_basis),
        origin=head.origin and ProjectFile(Path(head.origin[0]), head.origin[1]),
        places=places,
        **lists,
    )


def _write_setup(parts: Parts, path: Path, project: SavedProject) -> None:
    setup, recipe, origin = project.setup, project.setup.recipe, project.origin
    places = {
        file: FilePlace.to(file, path, content or fingerprint_or_none(file, parts.monitor) or "")
        for file, content in setup.files.items()
    }
    paths = {file: place.path for file, place in places.items()}
    head = {
        "base": recipe.base.file and RefRecord.of(recipe.base.file, paths),
        "vectors_fingerprint": recipe.base.space,
        "fixed_starter": recipe.base.language if recipe.base.is_fixed else None,
        "sources": [RefRecord.of(source, paths) for source in recipe.sources],
        "lexicon": recipe.lexicon and RefRecord.of(recipe.lexicon, paths),
        "adapts": recipe.adapts,
        "is_language_named": setup.is_language_named,
        "most_suggested": setup.most_suggested,
        "min_count": setup.min_count,
        "list_basis": project.list_basis,
        "training": setup.training,
        "places": list(places.values()),
        "comparisons": setup.comparisons,
        "selected": project.selected,
        "origin": origin and (origin.path, origin.revision),
        "neighbours": setup.neighbours,
        "synonyms": setup.synonyms,
        "glossary_size": setup.glossary.size,
        "glossary_min_count": setup.glossary.min_count,
    }
    parts.put("head", convert(head, HeadRecord))
    parts.put("settings", convert(recipe.settings, SettingsRecord))
    benchmarks = vars(setup.benchmarks)
    files = {
        name: [RefRecord.of(f, paths) for f in benchmarks[name]] for name in ("sets", "rivals")
    }
    parts.put("benchmarks", convert(benchmarks | files, BenchmarksRecord))


def _read_setup(parts: Parts, head: HeadRecord) -> Setup:
    base, settings, benchmarks = _read_table(parts, "base"), PROJECT_SETTINGS, BenchmarkSetup()
    if not base and head.base:
        base = BaseRef(name=head.base.name, file=_file_ref(head.base))
    elif not base and head.fixed_starter:
        base = BaseRef.starter(head.fixed_starter, is_fixed=True)
    stored_settings, stored_benchmarks = parts.get("settings"), parts.get("benchmarks")
    with _resetting_if_damaged(parts.monitor):
        settings = convert(convert(stored_settings, SettingsRecord), InferenceSettings)
    with _resetting_if_damaged(parts.monitor):
        record = convert(stored_benchmarks, BenchmarksRecord)
        benchmarks = replace(
            convert(structs.replace(record, sets=(), rivals=()), BenchmarkSetup),
            sets=tuple(map(_file_ref, record.sets)),
            rivals=tuple(map(_file_ref, record.rivals)),
        )
    recipe = Recipe(
        base=replace(base or BaseRef(), space=head.vectors_fingerprint),
        sources=tuple(source.restored() for source in head.sources),
        lexicon=head.lexicon.restored() if head.lexicon else None,
        settings=settings,
        adapts=head.adapts,
    )
    entries = (
        convert(record, EntryEdit) for record in parts.get_list("entries", list[EntryRecord])
    )
    return Setup(
        recipe=recipe,
        most_suggested=head.most_suggested,
        min_count=head.min_count,
        is_language_named=head.is_language_named,
        training=convert(head.training, TrainingSettings),
        waiting=_read_table(parts, "waiting"),
        comparisons=convert(head.comparisons, tuple[KeptComparison, ...]),
        benchmarks=benchmarks,
        neighbours=convert(head.neighbours, NeighbourLimits),
        synonyms=convert(head.synonyms, tuple[ReviewedGroup, ...]),
        queries=tuple(parts.get_list("queries", list[str])),
        glossary=GlossaryEdits(head.glossary_size, tuple(entries), head.glossary_min_count),
    )


@contextmanager
def _resetting_if_damaged(monitor: Monitor) -> Iterator[None]:
    """For settings, which are quick to choose again, and must not keep the words from opening."""
    try:
        yield
    except (ValueError, SettingError) as error:
        monitor.warn(f"Some of the project's settings are damaged ({error}), and have been reset.")


def _file_ref(record: RefRecord) -> FileRef:
    if not isinstance(ref := record.restored(), FileRef):
        raise ValueError(f"“{record.name}” has no path")
    return ref


def _write_work(parts: Parts, word: str, work: Work) -> None:
    senses = tuple(map(SenseRecord.of, work.senses))
    record = WorkRecord(EditsRecord.of(work.edits), senses, work.provenance, work.exported)
    parts.put("work", record, json.dumps(word))
    for result in work.senses:
        if result.evidence.body:
            parts.put_packed("evidence", evidence_key(word, result.sense), result.evidence.body)


def _read_work(parts: Parts, word: str) -> Work:
    record, senses = convert(parts.get("work", json.dumps(word)), WorkRecord), []
    for sense, result in enumerate(record.senses):
        body = parts.packed("evidence", evidence_key(word, sense))
        EvidenceRecord.unpack(body)  # Damage must show now, and not when the word is looked at.
        senses.append(replace(result.restored(word, sense), evidence=WordEvidence(body)))
    provenance = convert(record.provenance, Provenance)
    return Work(record.edits.restored(), tuple(senses), provenance, record.exported)


def _tables(project: SavedProject) -> Mapping[str, BaseRef | None]:
    base = project.setup.recipe.base
    return {"base": base if base.is_trained else None, "waiting": project.setup.waiting}


def _write_table(parts: Parts, part: str, old: BaseRef | None, new: BaseRef | None) -> None:
    vectors = new.model if new else None
    if vectors is not (old and old.model):
        parts.clear(part, f"{part} words", f"{part} counts", f"{part} rows")
        if vectors is not None:
            parts.put_list(f"{part} words", vectors.words)
            counts = vectors.counts
            parts.put_list(f"{part} counts", [] if counts is None else counts.tolist())
            for start in parts.monitor.track(range(0, len(vectors), _WORDS_PER_ROW), parts.stage):
                rows = vectors.matrix[start : start + _WORDS_PER_ROW].astype("<f4")
                # Floats do not compress, but zlib adds a checksum.
                parts.put_packed(f"{part} rows", start, zlib.compress(rows.tobytes(), 0))
    if new and vectors is not None:
        parts.put(part, TableRecord(new.name, new.is_exported, vectors.dim))


def _read_table(parts: Parts, part: str) -> BaseRef | None:
    if not parts.keys(part):
        return None
    head, rows = convert(parts.get(part), TableRecord), f"{part} rows"
    words = parts.get_list(f"{part} words", list[str])
    counts = parts.get_list(f"{part} counts", list[int])
    keys = parts.monitor.track(parts.keys(rows), parts.stage)
    blocks = [np.frombuffer(parts.unpacked(rows, key), "<f4") for key in keys]
    matrix = np.concatenate(blocks).reshape(len(words), head.dim)
    if len(counts) not in (0, len(words)) or not np.isfinite(matrix.sum(dtype=float)):
        raise ValueError("the trained vectors are not whole")
    vectors = Vectors(words, matrix, counts or None)
    return BaseRef.trained(vectors, head.name, is_exported=head.exported)
