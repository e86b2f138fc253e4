"""The candidates that are mostly the beginning or the end of one longer term."""

from collections.abc import Iterator, Sequence

import numpy as np

from rarevec.terms.candidates import Candidates
from rarevec.terms.shapes import Shapes
from rarevec.terms.tally import LONGEST, WordFacts
from rarevec.vectors.arrays import Doubles, Hashes, Ids, Mask

_LEAST_CHANCE = 0.01
"""Of the shape of a longer term."""


class Nesting:
    def __init__(self, batches: Sequence[Candidates], facts: WordFacts, shapes: Shapes) -> None:
        self._keys = np.sort(np.concatenate([np.zeros(1, np.uint64), *(b.keys for b in batches)]))
        self._most_uses = np.zeros(len(self._keys))
        for batch in batches:
            rows = np.flatnonzero(batch.distinct > 1)
            rows = rows[shapes.fit(batch.heads[rows]).chances >= _LEAST_CHANCE]
            # Any use is within some longer run, so the first proves nothing.
            uses = batch.distinct[rows].astype(float) - 1
            for keys, is_shorter in _keys_of_ends(batch.heads[rows], facts):
                places = self._keys.searchsorted(keys).clip(max=len(self._keys) - 1)
                is_found = is_shorter & (self._keys[places] == keys)
                np.maximum.at(self._most_uses, places[is_found], uses[is_found])

    def shares(self, candidates: Candidates) -> Doubles:
        """Of each one's uses, that within the commonest such term."""
        uses = self._most_uses[self._keys.searchsorted(candidates.keys)]
        shares: Doubles = (uses / candidates.distinct.clip(1)).clip(max=1)
        return shares


def _keys_of_ends(tokens: Ids, facts: WordFacts) -> Iterator[tuple[Hashes, Mask]]:
    """Those of the words before each cut and after it, with the rows that are longer."""
    for cut in range(1, LONGEST):
        for side in (tokens[:, :cut], tokens[:, cut:]):
            keys = np.zeros(len(tokens), np.uint64)
            for column in side.T:  # The padding leaves a key as it is.
                keys = keys * facts.shifts[column] + facts.keys[column]
            yield keys, tokens[:, cut] >= 0
