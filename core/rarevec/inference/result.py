"""What inference returns: a vector together with its evidence."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from enum import StrEnum

from rarevec.inference.paper import FineTuning, ReadHit, RelatedWord
from rarevec.inference.settings import Evidence
from rarevec.vectors.arrays import Floats
from rarevec.vectors.overlay import Overlay
from rarevec.vectors.table import Vectors


class Status(StrEnum):
    KNOWN = "known"
    """The base has the word, and its vector is unchanged."""
    INFERRED = "inferred"
    REFINED = "refined"
    GUESSED = "guessed"
    """The vector rests on spelling alone."""
    NO_EVIDENCE = "no evidence"
    FAILED = "failed"
    """There is no vector, but a source could not answer, so there may be evidence after all."""


class Confidence(StrEnum):
    """The third of the base's own words, hidden and inferred, that a result can be compared to."""

    LOW = "low"
    MEDIUM = "medium"
    HIGH = "high"


@dataclass(frozen=True, slots=True)
class Share:
    """What one kind of evidence gave. The shares of a vector add up to 1."""

    evidence: Evidence
    share: float
    words: tuple[str, ...]
    """The base words that weighed most in it."""


@dataclass(frozen=True, kw_only=True, eq=False)
class Inference:
    word: str
    status: Status
    vector: Floats | None = field(repr=False)
    summary: str
    """One sentence on where the vector came from, or on why there is none."""
    shares: tuple[Share, ...] = field(default=(), repr=False)
    """Largest first."""
    confidence: Confidence | None = None
    """`None` for the paper's two methods, which are not fitted, and for unchanged base words."""
    expected_cosine: float | None = None
    """How near hidden words with such evidence came to their true direction."""
    hits: tuple[ReadHit, ...] = field(default=(), repr=False)
    related: tuple[RelatedWord, ...] = field(default=(), repr=False)
    """Every candidate from the titles, most relevant first."""
    fine_tuning: FineTuning | None = field(default=None, repr=False)
    """Algorithm 2 on the first n of `related`. Its first state is the coarse vector."""
    failures: tuple[str, ...] = ()
    """Why a source could not answer, for each that could not."""


def overlay(base: Vectors, inferences: Iterable[Inference]) -> Overlay:
    """The words that have a vector, over `base`."""
    return Overlay(base, {each.word: each.vector for each in inferences if each.vector is not None})
