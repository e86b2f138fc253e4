"""A vector in the making, and the two things that can be mixed into it afterwards."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from rarevec.inference.result import Confidence, Share
from rarevec.inference.settings import Evidence
from rarevec.vectors.arrays import Floats, unit

BARELY_KNOWN = 50
"""Below this many occurrences, a word of the base is offered for refining."""
WELL_KNOWN = 1000
"""From this many occurrences on, refining leaves a word as it is."""
_EVEN_COUNT, _USUAL_COSINE = 200, 0.5
"""A base vector from this many occurrences is worth as much as an estimate of this confidence."""


@dataclass(frozen=True, eq=False)
class Estimate:
    vector: Floats
    shares: tuple[Share, ...]
    confidence: Confidence | None = None
    expected_cosine: float | None = None

    @property
    def is_guess(self) -> bool:
        return [share.evidence for share in self.shares] == [Evidence.SPELLING]

    def mixed_with(self, vector: Floats, share: Share) -> Self:
        """Give `share` of the direction to `vector`, whose length the result takes."""
        rest = 1 - share.share
        direction = unit(share.share * unit(vector) + rest * unit(self.vector))
        shares = [share, *(replace(each, share=each.share * rest) for each in self.shares)]
        return replace(
            self,
            vector=direction * (np.linalg.norm(vector) or np.linalg.norm(self.vector)),
            shares=tuple(sorted(shares, key=lambda each: -each.share)),
        )

    def refining(self, known: Floats, count: int) -> Self:
        """Mix with the base's own vector, which counts for more the more often it was seen."""
        trust = 1 if self.expected_cosine is None else (self.expected_cosine / _USUAL_COSINE) ** 2
        return self.mixed_with(
            known, Share(Evidence.BASE, count / (count + trust * _EVEN_COUNT), ())
        )
