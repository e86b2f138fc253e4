"""How the uses of a corpus are spread over its words."""

from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from rarevec.vectors.arrays import Longs


class Portion(NamedTuple):
    """Some of a corpus's distinct words, and all their uses."""

    words: int
    tokens: int


@dataclass(frozen=True, eq=False)
class Frequencies:
    """Each count that occurs, highest first, and how many words have it: a few thousand at most."""

    counts: Longs
    words: Longs

    @classmethod
    def of(cls, counts: Longs) -> Self:
        distinct, words = np.unique(counts, return_counts=True)
        return cls(distinct[::-1], words[::-1])

    def curve(self) -> tuple[Longs, Longs]:
        """Ranks and counts: the first and the last rank of each run of equal counts."""
        last = np.cumsum(self.words)
        return np.column_stack([last - self.words + 1, last]).ravel(), self.counts.repeat(2)

    def rare(self, theta: int) -> Portion:
        """The words that occur at most θ times."""
        is_rare = self.counts <= theta
        return Portion(
            int(self.words[is_rare].sum()), int(self.words[is_rare] @ self.counts[is_rare])
        )
