"""The records of a project file, apart from the classes that they are made from.

msgspec checks every record against these types. `tests/project/test_records.py` holds their JSON
Schema, so that no change can alter the format unnoticed.
"""

import base64
import json
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, Literal, NoReturn, Self, TypeVar

import msgspec
import numpy as np
from msgspec import Meta, Struct, structs

from rarevec.evaluation.report import Report
from rarevec.files.reading import ReadOptions
from rarevec.inference.evidence import UNREAD, EvidenceRecord
from rarevec.inference.result import Confidence, Inference, SenseUsage, Share, Status
from rarevec.inference.settings import Edits, Evidence, SenseEdit
from rarevec.project.benchmarks import FinishedExperiment
from rarevec.project.refs import (
    BuiltInRef,
    CorpusRef,
    DictionaryRef,
    FileRef,
    IndexRef,
    Ref,
    ServiceRef,
    ZimRef,
)
from rarevec.search.source import Hit, UnreadHit
from rarevec.vectors.arrays import Floats

Value = TypeVar("Value")
_Count = Annotated[int, Meta(ge=0)]
_RefKind = Literal["built in", "service", "file", "corpus", "index", "zim", "dictionary"]
_REF_KINDS: dict[_RefKind, type[Ref]] = {
    "built in": BuiltInRef,
    "service": ServiceRef,
    "file": FileRef,
    "corpus": CorpusRef,
    "index": IndexRef,
    "zim": ZimRef,
    "dictionary": DictionaryRef,
}


class OptionsRecord(Struct):
    """Anyone can write a project, so it cannot vouch for a pickle."""

    encoding: str | None = None
    language: str | None = None
    text_column: str | None = None
    title_column: str | None = None
    member: str | None = None
    first_words: int | None = None
    keep: tuple[str, ...] = ()
    format: str | None = None


class RefRecord(Struct, omit_defaults=True):
    kind: _RefKind
    name: str
    is_used: bool = True
    is_default: bool = False
    refresh: str = ""
    path: str | None = None
    """As in the file's `PlaceRecord`."""
    options: OptionsRecord | None = None
    content: str = ""
    for_training: bool = False
    lists_words: bool = False
    limit: _Count | None = None
    tokens: _Count = 0

    @classmethod
    def of(cls, ref: Ref, stored_paths: Mapping[Path, Path]) -> Self:
        if isinstance(ref, ServiceRef):
            ref.require_no_password()
        kind = next(name for name, kind in _REF_KINDS.items() if type(ref) is kind)
        path = stored_paths[ref.path].as_posix() if isinstance(ref, FileRef) else None
        return convert(vars(ref) | {"kind": kind, "path": path}, cls)

    def restored(self) -> Ref:
        if self.kind == "built in" and self.name not in ("glossary", "wordnet", "none"):
            raise ValueError(f"“{self.name}” has no path")  # It would be opened as one.
        options = convert(self.options or OptionsRecord(), ReadOptions)
        fields = structs.asdict(self) | {"options": options}
        return convert(fields, _REF_KINDS[self.kind])


class PlaceRecord(Struct):
    path: str
    relative: str
    fingerprint: str
    is_folder: bool = False


class GroupRecord(Struct):
    terms: tuple[str, ...]
    reason: str
    evidence: str = ""
    ordinary_word: str = ""
    only_from: str = ""


class ReviewRecord(Struct):
    group: GroupRecord
    decision: str


class EntryRecord(Struct, omit_defaults=True):
    names: Annotated[tuple[str, ...], Meta(min_length=1)]
    senses: tuple[tuple[str, ...], ...] = ()
    twin: _Count = 0
    single_forms: tuple[str, ...] = ()
    merged_senses: tuple[tuple[str, tuple[tuple[str, ...], ...]], ...] = ()
    headword: str | None = None
    definition: str | None = None
    definition_source: str = ""
    example: str | None = None
    example_source: str = ""
    related: tuple[str, ...] | None = None
    note: str = ""
    decision: str = "undecided"
    is_imported: bool = False


class TrainingRecord(Struct):
    architecture: str
    init: str
    weighting: str
    scaling: str
    theta: int
    objective: str
    negatives: int
    dim: int
    window: int
    epochs: int | None
    min_count: int
    sample: float
    learning_rate: float | None
    paper_preprocessing: bool
    seed: int
    threads: int | None


class NeighboursRecord(Struct, frozen=True):
    own_only: bool = False
    min_count: int = 0
    with_inflections: bool = False


class GroupingRecord(Struct):
    by: str
    bin: Annotated[int, Meta(ge=1)] | Literal["month", "day"] | None
    where: tuple[str, ...]
    groups: tuple[str, ...]


class ComparedRecord(Struct):
    follows_words: bool
    grouping: GroupingRecord
    words: tuple[str, ...]
    near: tuple[str, ...]
    forms: bool


class ComparisonRecord(Struct):
    corpora: Annotated[tuple[str, ...], Meta(min_length=1)]
    settings: ComparedRecord


class HeadRecord(Struct, kw_only=True):
    base: RefRecord | None
    """`None` for a starter model, and for vectors that the project holds."""
    vectors_fingerprint: str
    """Of the space that the results are in."""
    sources: tuple[RefRecord, ...]
    lexicon: RefRecord | None
    adapts: bool
    is_language_named: bool
    most_suggested: _Count | None
    min_count: Annotated[int, Meta(ge=1)] | None
    list_basis: tuple[str, str, tuple[str, ...]]
    training: TrainingRecord
    places: tuple[PlaceRecord, ...]
    selected: str
    origin: tuple[str, str] | None
    """In an autosave: the path and the revision of the project's own file."""
    comparisons: tuple[ComparisonRecord, ...] = ()
    neighbours: NeighboursRecord = NeighboursRecord()
    synonyms: tuple[ReviewRecord, ...] = ()
    fixed_starter: str | None = None
    """The language of a starter that does not follow the project's."""
    glossary_size: _Count | None = None
    glossary_min_count: _Count | None = None


class SettingsRecord(Struct):
    method: str
    refine: bool
    hits: int
    related_words: int
    epochs: int
    step: float
    language: str
    stop_words: frozenset[str] | None
    noise_words: frozenset[str] | None


class BenchmarksRecord(Struct):
    sets: tuple[RefRecord, ...]
    rivals: tuple[RefRecord, ...]
    bundled: frozenset[str] | None
    hidden_words: bool
    base_alone: bool
    methods: frozenset[str]
    report: Report
    scored_with: str
    experiments: tuple[FinishedExperiment, ...]


class SenseEditRecord(Struct, omit_defaults=True):
    cues: Annotated[tuple[tuple[str, ...], ...], Meta(min_length=1)]
    name: str = ""
    is_chosen: bool = False


class UsageRecord(Struct):
    uses: _Count
    share: Annotated[float, Meta(ge=0, le=1)]
    keywords: tuple[str, ...]
    edit: SenseEditRecord


class EditsRecord(Struct, omit_defaults=True):
    excluded_hits: tuple[int, ...] = ()
    """Their checksums: the text may be from the user's corpus."""
    excluded_words: frozenset[str] = frozenset()
    excluded_evidence: frozenset[str] = frozenset()
    added_words: tuple[str, ...] = ()
    added_hits: tuple[tuple[str, str, str, str], ...] = ()
    """The title, snippet, source and location of each."""
    definition: str = ""
    meaning: str | None = None
    senses: tuple[SenseEditRecord, ...] = ()

    @classmethod
    def of(cls, edits: Edits) -> Self:
        added = [(hit.title, hit.snippet, hit.source, hit.location) for hit in edits.added_hits]
        hits = {"excluded_hits": sorted(map(hash, edits.excluded_hits)), "added_hits": added}
        return convert(vars(edits) | hits, cls)

    def restored(self) -> Edits:
        hits = frozenset(UnreadHit("", UNREAD, "", "", checksum) for checksum in self.excluded_hits)
        senses = tuple(convert(sense, SenseEdit) for sense in self.senses)
        added = tuple(Hit(*fields) for fields in self.added_hits)
        restored: dict[str, Any] = {"excluded_hits": hits, "added_hits": added, "senses": senses}
        return Edits(**structs.asdict(self) | restored)


class ShareRecord(Struct):
    evidence: str
    share: float
    words: tuple[str, ...]


class SenseRecord(Struct):
    """A vector of a word. Its place among the word's is the number of its sense."""

    status: str
    vector: str | None
    """Little-endian 32-bit floats, in base 64."""
    summary: str
    shares: tuple[ShareRecord, ...] = ()
    confidence: str | None = None
    expected_cosine: float | None = None
    failures: tuple[str, ...] = ()
    chance: float | None = None
    usage: UsageRecord | None = None

    @classmethod
    def of(cls, inference: Inference) -> Self:
        values = inference.vector
        vector = None if values is None else base64.b64encode(values.astype("<f4").data).decode()
        shares = tuple(ShareRecord(s.evidence, s.share, s.words) for s in inference.shares)
        judged = inference.confidence, inference.expected_cosine, inference.failures
        usage = convert(inference.usage, UsageRecord) if inference.usage else None
        return cls(
            inference.status, vector, inference.summary, shares, *judged, inference.chance, usage
        )

    def restored(self, word: str, sense: int) -> Inference:
        vector = None if self.vector is None else decode_floats(self.vector)
        shares = (Share(Evidence(s.evidence), s.share, s.words) for s in self.shares)
        return Inference(
            word=word,
            sense=sense,
            status=Status(self.status),
            vector=vector,
            summary=self.summary,
            shares=tuple(shares),
            confidence=Confidence(self.confidence) if self.confidence else None,
            expected_cosine=self.expected_cosine,
            failures=self.failures,
            chance=self.chance,
            usage=convert(self.usage, SenseUsage) if self.usage else None,
        )


class WorkRecord(Struct):
    edits: EditsRecord
    senses: tuple[SenseRecord, ...] = ()
    provenance: tuple[str, str, str, bool] = ("", "", "fused", False)
    exported: bool = False


class TableRecord(Struct):
    name: str
    exported: bool
    dim: int


RECORDS = {
    "head": HeadRecord,
    "settings": SettingsRecord,
    "benchmarks": BenchmarksRecord,
    "entries": list[EntryRecord],
    "work": WorkRecord,
    "evidence": EvidenceRecord,
    "base": TableRecord,
    "waiting": TableRecord,
}
"""The type of each part that is not a plain list or a block of floats."""


def encode(record: object) -> bytes:
    """Through `json`, since msgspec's own encoder refuses the lone surrogates of file names."""
    return json.dumps(_plain(record), separators=(",", ":")).encode()


def parse(body: bytes) -> Any:  # noqa: ANN401 (unchecked JSON)
    return json.loads(body, parse_constant=_refuse_constant)


def convert(source: object, kind: type[Value]) -> Value:
    """A `kind` from the fields of the same names. Raises `ValueError` or `SettingError`."""
    return msgspec.convert(_plain(source), kind, dec_hook=lambda _, text: Path(text))


def decode_floats(text: str) -> Floats:
    values = np.frombuffer(base64.b64decode(text), "<f4").astype(np.float32)
    if not np.isfinite(values).all():
        raise ValueError("a vector is not finite")
    return values


def _plain(source: object) -> object:
    return msgspec.to_builtins(source, enc_hook=_plain_other, order="deterministic")


def _plain_other(value: object) -> object:
    if isinstance(value, np.generic):
        return value.item()
    if isinstance(value, Path):
        return value.as_posix()
    raise TypeError(f"A project cannot hold a {type(value).__name__}.")


def _refuse_constant(name: str) -> NoReturn:
    raise ValueError(f"a number is {name}")
