"""A word's hits, compressed until somebody looks at them.

As objects, with their related words and fine-tuning, they would take ten times the memory, and
most results are only ever exported. Projects store the same bytes.
"""

import json
import zlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Annotated, NamedTuple

import msgspec

from rarevec.errors import SettingError
from rarevec.inference.paper import FineTuning, ReadHit, RelatedWord, rank_related, tune_related
from rarevec.inference.settings import InferenceSettings
from rarevec.search.source import Hit
from rarevec.vectors.table import Vectors

_LARGEST = 1 << 27
# msgspec's own encoder refuses the lone surrogates of file names.
_ENCODER = json.JSONEncoder(separators=(",", ":"), check_circular=False)


class TuningPlan(NamedTuple):
    """What it takes to fine-tune, besides the related words and the base."""

    leading: tuple[str, ...]
    """Words that come before the related ones."""
    related_words: int
    epochs: int
    step: float


class EvidenceRecord(NamedTuple):
    hits: list[tuple[str, str, str, str, tuple[str, ...], str | None]]
    """The fields of each `Hit`, and then the others of its `ReadHit`."""
    senses: dict[str, Annotated[int, msgspec.Meta(ge=1)]]
    """Of each word of the hits."""
    plan: TuningPlan | None


def pack(hits: Sequence[ReadHit], senses: Mapping[str, int], plan: TuningPlan | None) -> bytes:
    record = EvidenceRecord(
        [
            (hit.title, hit.snippet, hit.source, hit.location, read.words, read.dropped)
            for read in hits
            for hit in [read.hit]
        ],
        {word: int(senses[word]) for read in hits for word in read.words},
        plan,
    )
    return zlib.compress(_ENCODER.encode(record).encode(), 1)


def unpack(body: bytes) -> EvidenceRecord:
    """Raises `ValueError` or `zlib.error` for bytes that `pack` did not make."""
    text = zlib.decompressobj().decompress(body, _LARGEST)
    record = msgspec.convert(json.loads(text), EvidenceRecord)
    if not record.senses.keys() >= {word for hit in record.hits for word in hit[4]}:
        raise ValueError("a related word has no number of senses")
    return record


@dataclass(frozen=True, eq=False)
class PackedEvidence:
    """It has the fields of `Inference` that it stands for."""

    body: bytes
    base: Vectors | None

    @property
    def hits(self) -> tuple[ReadHit, ...]:
        return _as_objects(self.body)[0]

    @property
    def related(self) -> tuple[RelatedWord, ...]:
        return _as_objects(self.body)[1]

    @cached_property
    def fine_tuning(self) -> FineTuning | None:
        """The paper's view of the same evidence. The word's vector does not depend on it."""
        if self.base is None or (plan := unpack(self.body).plan) is None:
            return None
        candidates = [*plan.leading, *(each.word for each in self.related)]
        try:
            settings = InferenceSettings(
                related_words=plan.related_words, epochs=plan.epochs, step=plan.step
            )
            # The results of an earlier starter may name words that this one lacks.
            return tune_related(filter(self.base.__contains__, candidates), self.base, settings)
        except SettingError:  # It does not settle.
            return None


@lru_cache(maxsize=16)
def _as_objects(body: bytes) -> tuple[tuple[ReadHit, ...], tuple[RelatedWord, ...]]:
    record = unpack(body)
    hits = tuple(ReadHit(Hit(*each[:4]), *each[4:]) for each in record.hits)
    return hits, tuple(rank_related(hits, record.senses))
