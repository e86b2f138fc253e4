"""A word's hits, compressed until somebody looks at them, and without the user's own text.

As objects they would take ten times the memory, and most results are only ever exported. Projects
store the same bytes, so the records here are part of their format.
"""

import json
import zlib
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from difflib import get_close_matches
from functools import cache, cached_property, partial
from typing import Annotated, Literal, NamedTuple, Protocol, Self

import msgspec
import numpy as np
from msgspec import Meta, Struct, structs

from rarevec.errors import SettingError
from rarevec.inference.paper import FineTuning, Move, ReadHit, RelatedWord, tune_related
from rarevec.inference.settings import InferenceSettings
from rarevec.monitor import Monitor
from rarevec.search.source import Definition, Example, Hit, Passage, TypedDefinition, UnreadHit
from rarevec.text.words import parts
from rarevec.vectors.table import Vectors

UNREAD = "(This passage cannot be read: its corpus has changed, or is not at hand.)"

_LARGEST = 1 << 27
"""Bytes that a record may unpack to."""
# msgspec's own encoder refuses the lone surrogates of file names.
_ENCODER = json.JSONEncoder(separators=(",", ":"), check_circular=False)
_TextKind = Literal["hit", "definition", "typed", "passage"]
_TEXT_KINDS: dict[_TextKind, type[Hit]] = {
    "passage": Passage,
    "definition": Definition,
    "typed": TypedDefinition,
    "hit": Hit,
}


class _HitRecord(Struct, array_like=True):
    source: str
    words: tuple[str, ...]
    dropped: str | None


class TextRecord(_HitRecord, tag="text"):
    kind: _TextKind
    title: str
    snippet: str
    location: str


class PassageRecord(_HitRecord, tag="passage"):
    query: str
    limit: Annotated[int, Meta(ge=0, le=1 << 31)]
    checksum: int


class ExampleRecord(_HitRecord, tag="example"):
    place: int


class ExampleOrigin(NamedTuple):
    corpus: str
    """A fingerprint of the text in which the places are counted."""
    tokens: tuple[str, ...]


class TuningPlan(NamedTuple):
    """What it takes to fine-tune, besides the related words and the base."""

    leading: tuple[str, ...]
    """Words that come before the related ones."""
    related_words: int
    epochs: int
    step: float


class TuningRecord(NamedTuple):
    """A fine-tuning that cannot be repeated, since its base is not at hand."""

    words: tuple[str, ...]
    targets: list[list[float]]
    step: float
    moves: list[tuple[int, int, int]]
    converged: bool


class EvidenceRecord(Struct, omit_defaults=True):
    hits: list[TextRecord | PassageRecord | ExampleRecord] = []
    related: list[tuple[str, int, Annotated[int, Meta(ge=1)]]] = []
    """Each word with its numbers of titles and of senses, most relevant first."""
    origin: ExampleOrigin | None = None
    plan: TuningPlan | None = None
    tuning: TuningRecord | None = None

    def pack(self) -> bytes:
        return zlib.compress(_ENCODER.encode(msgspec.to_builtins(self)).encode(), 1)

    @classmethod
    def unpack(cls, body: bytes) -> Self:
        """Raises `ValueError` or `zlib.error` for bytes that `pack` did not make."""
        text = zlib.decompressobj().decompress(body, _LARGEST) if body else "{}"
        record = msgspec.convert(json.loads(text), cls)
        if tuning := record.tuning:
            targets, named = np.array(tuning.targets), range(len(tuning.words))
            is_sound = targets.ndim == 2 and len(targets) == len(named)
            is_sound &= all(at in named for move in tuning.moves for at in move[1:])
            if not (is_sound and np.isfinite(targets).all()):
                raise ValueError("a fine-tuning contradicts itself")
        return record


def hit_record(read: ReadHit) -> TextRecord | PassageRecord | ExampleRecord:
    hit = read.hit
    if isinstance(hit, Example):
        return ExampleRecord(hit.source, (), read.dropped, hit.place)
    if isinstance(hit, Passage):  # In their own order, the words would spell out the passage.
        words = tuple(sorted(read.words))
        return PassageRecord(hit.source, words, read.dropped, hit.query, hit.limit, hash(hit))
    return _text_record(read)


def _text_record(read: ReadHit) -> TextRecord:
    hit = read.hit
    kind = next(name for name, kind in _TEXT_KINDS.items() if isinstance(hit, kind))
    return TextRecord(
        hit.source, read.words, read.dropped, kind, hit.title, hit.snippet, hit.location
    )


class Library(Protocol):
    """Where the text of passages and examples is read."""

    @property
    def base(self) -> Vectors | None: ...

    def search(self, source: str, query: str, limit: int, monitor: Monitor) -> Iterable[Hit]: ...

    def quote(
        self, origin: ExampleOrigin, places: Sequence[int], monitor: Monitor
    ) -> Iterable[Example]: ...


@dataclass(frozen=True, eq=False)
class WordEvidence:
    """What the sources gave for a word."""

    packed: bytes | Callable[[], bytes] = b""
    """A packed `EvidenceRecord`, or what makes that when it is first asked for."""
    library: Library | None = None

    @cached_property
    def body(self) -> bytes:
        return self.packed if isinstance(self.packed, bytes) else self.packed()

    def __reduce__(self) -> tuple[object, ...]:
        """With all its text, and without the library, which holds the base and open files."""
        if self.library is None or not self.body:
            return WordEvidence, (self.body,)
        record = structs.replace(self._record, hits=list(map(_text_record, self.hits(Monitor()))))
        if tuning := self.fine_tuning:
            moves, targets = list(tuning.moves), tuning.targets.tolist()
            record.tuning = TuningRecord(
                tuning.words, targets, tuning.step, [*moves], tuning.converged
            )
        return WordEvidence, (record.pack(),)

    @property
    def related(self) -> tuple[RelatedWord, ...]:
        return tuple(RelatedWord(*fields) for fields in self._record.related)

    @property
    def leading(self) -> tuple[str, ...]:
        """The words that fine-tuning takes before the related ones."""
        return plan.leading if (plan := self._record.plan) else ()

    @property
    def holds_passages(self) -> bool:
        """Project formats 1 and 2 stored the text of the user's corpus."""
        return any(map(_is_held_passage, self._record.hits))

    @cached_property
    def fine_tuning(self) -> FineTuning | None:
        record, base = self._record, self.library.base if self.library else None
        if tuning := record.tuning:
            targets, moves = np.array(tuning.targets, np.float32), map(Move._make, tuning.moves)
            return FineTuning(tuning.words, targets, tuning.step, tuple(moves), tuning.converged)
        if base is None or (plan := record.plan) is None:
            return None
        candidates = [*plan.leading, *(word for word, _, _ in record.related)]
        try:
            settings = InferenceSettings(
                related_words=plan.related_words, epochs=plan.epochs, step=plan.step
            )
            # The results of an earlier starter may name words that this one lacks.
            return tune_related(filter(base.__contains__, candidates), base, settings)
        except SettingError:  # It does not settle.
            return None

    def hits(self, monitor: Monitor) -> tuple[ReadHit, ...]:
        """A passage or an example that the library cannot give is an `UnreadHit`."""
        record, library = self._record, self.library
        places = [hit.place for hit in record.hits if isinstance(hit, ExampleRecord)]
        quoted = library.quote(record.origin, places, monitor) if library and record.origin else ()
        examples = {example.place: example for example in quoted}

        @cache
        def search(source: str, query: str, limit: int) -> dict[int, Hit]:
            found = library.search(source, query, limit, monitor) if library else ()
            return {hash(hit): hit for hit in found}

        def read(stored: TextRecord | PassageRecord | ExampleRecord) -> ReadHit:
            unread = partial(UnreadHit, "", UNREAD, stored.source, "")
            if isinstance(stored, TextRecord):
                kind = _TEXT_KINDS[stored.kind]
                hit = kind(stored.title, stored.snippet, stored.source, stored.location)
            elif isinstance(stored, PassageRecord):
                found = search(stored.source, stored.query, stored.limit)
                hit = found.get(stored.checksum) or unread(stored.checksum)
            else:
                hit = examples.get(stored.place) or unread(stored.place)
            return ReadHit(hit, stored.words, stored.dropped)

        return tuple(map(read, record.hits))

    def without_passages(self, word: str, limit: int, *, keep: bool) -> Self:
        """Without the text of the passages that it holds. With `keep`, a search finds them."""
        record, hits = self._record, replace(self, library=None).hits(Monitor())
        for at, read in reversed(list(enumerate(hits))):
            if isinstance(read.hit, Passage) and _is_held_passage(record.hits[at]):
                findable = replace(read.hit, query=_form_in(read.hit, word), limit=limit)
                record.hits[at : at + 1] = [hit_record(replace(read, hit=findable))] if keep else []
        return replace(self, packed=record.pack())

    @property
    def _record(self) -> EvidenceRecord:
        return EvidenceRecord.unpack(self.body)


def _is_held_passage(stored: object) -> bool:
    return isinstance(stored, TextRecord) and stored.kind == "passage"


def _form_in(hit: Hit, word: str) -> str:
    """What was searched for to find `hit`: the word, or another form of it such as the singular."""
    own, tokens = parts(word), parts(f"{hit.title} {hit.snippet}")
    if " ".join(own) in " ".join(tokens):
        return word
    runs = [" ".join(tokens[at : at + len(own)]) for at in range(len(tokens))]
    return next(iter(get_close_matches(" ".join(own), runs, 1)), word)
