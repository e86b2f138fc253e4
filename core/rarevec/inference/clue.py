"""One piece of evidence, as a direction with a few figures that tell how far to trust it."""

from enum import Enum, auto
from typing import NamedTuple, Self

from rarevec.inference.settings import Evidence
from rarevec.inference.space import Bag
from rarevec.vectors.arrays import Floats

FEATURES = 4


class Kind(Enum):
    """The kinds of clue, each with its own fitted map and weight."""

    TITLES = 0
    CONTEXTS = auto()
    DEFINITION = auto()
    SYNONYMS = auto()
    NGRAMS = auto()
    RELATIVES = auto()
    PARTS = auto()
    COMPOUND = auto()
    TYPO = auto()

    @property
    def evidence(self) -> Evidence:
        if self in (Kind.DEFINITION, Kind.SYNONYMS):
            return Evidence.DEFINITIONS
        if self == Kind.TITLES:
            return Evidence.TITLES
        return Evidence.CONTEXTS if self == Kind.CONTEXTS else Evidence.SPELLING


class Clue(NamedTuple):
    kind: Kind
    direction: Floats
    features: tuple[float, ...]
    """`FEATURES` numbers of about unit size. What they mean depends on the kind."""
    words: tuple[str, ...]

    @classmethod
    def of(cls, kind: Kind, bag: Bag | None, *features: float) -> list[Self]:
        """The clue that `bag` gives, if any. Its coherence is the first feature."""
        if bag is None:
            return []
        padded = (bag.coherence, *features, *[0.0] * FEATURES)[:FEATURES]
        return [cls(kind, bag.direction, padded, bag.words)]
