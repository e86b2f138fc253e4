"""How two terms are used in a corpus: in place of each other, or side by side.

Synonyms fill the same places and seldom meet. Siblings and opposites fill the same places too, but
are listed and contrasted (Justeson and Katz 1991).
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from rarevec.contexts.concordance import find_uses
from rarevec.contexts.indexed import IndexedCorpus
from rarevec.contexts.packing import ID_BITS
from rarevec.contexts.postings import NO_USES
from rarevec.monitor import Monitor
from rarevec.vectors.arrays import Ids, Longs

_MOST_USES = 400
"""Of a term. They are sampled evenly."""
_BESIDE = 3
"""Tokens. It takes in "x, y", "x and y" and "x or the y"."""
_AROUND = 30
"""Tokens: a sentence or two."""


class Company(NamedTuple):
    """The shares are of the rarer term's uses."""

    beside: float
    """The share that have the other term within a few words."""
    around: float
    """The share that have it within a sentence or two."""
    by_chance: float
    """What `around` would be if the words were shuffled."""
    same_places: float
    """The cosine of the terms' neighbours to the left and to the right, by their PPMI."""


class Companies:
    """The tokens around the uses of `terms`. Words with one number in `classes` count as one."""

    def __init__(
        self, corpus: IndexedCorpus, terms: Sequence[str], classes: Longs, monitor: Monitor
    ) -> None:
        found = find_uses(corpus, terms, _MOST_USES)
        self._uses = {term: uses or NO_USES for term, uses in zip(terms, found, strict=True)}
        self._packed, self._classes = corpus.postings.packed, np.append(classes, -1)
        self._shares = np.bincount(classes, corpus.distinct.counts) / corpus.distinct.tokens
        tracked = monitor.track(terms, "Comparing the uses", "words")
        self._neighbours = {term: self._weigh_neighbours(term) for term in tracked}

    def company(self, first: str, second: str) -> Company:
        rarer, other = sorted((first, second), key=lambda term: self._uses[term].total)
        if not self._uses[rarer].total:
            return Company(0, 0, 0, 0)
        wanted, own = (self._classes[list(self._uses[term].tokens)] for term in (other, rarer))
        window = self._window(
            rarer, -_AROUND - len(wanted) + 1, len(own) + _AROUND + len(wanted) - 1
        )
        runs = np.lib.stride_tricks.sliding_window_view(window, len(wanted), axis=1)
        met = (runs == wanted).all(axis=2)
        before, after = met[:, :_AROUND][:, ::-1], met[:, -_AROUND:]
        met = before | after
        share = self._shares[wanted[0]] if len(wanted) == 1 else 0
        share = max(share, self._uses[other].total / len(self._packed))
        one, two = self._neighbours[first], self._neighbours[second]
        return Company(
            float(met[:, :_BESIDE].any(axis=1).mean()),
            float(met.any(axis=1).mean()),
            float(1 - (1 - share) ** (2 * _AROUND)),
            sum(one[key] * two[key] for key in one.keys() & two.keys()),
        )

    def _window(self, term: str, start: int, stop: int) -> Longs:
        """For each use, the classes at these distances from its start. A line end is -1."""
        places = self._uses[term].places[:, None] + np.arange(start, stop)
        packed: Ids = self._packed.take(places, mode="clip")
        is_token = (packed >= 0) & (places >= 0) & (places < len(self._packed))
        return self._classes[np.where(is_token, packed & ID_BITS, -1)]

    def _weigh_neighbours(self, term: str) -> dict[int, float]:
        """At length 1, by twice the neighbour's class, plus 1 on the right."""
        sides = self._window(term, -1, len(self._uses[term].tokens) + 1)[:, [0, -1]]
        numbered: Longs = 2 * sides + np.arange(2)
        keys, counts = np.unique(numbered[sides >= 0], return_counts=True)
        weights = np.log(counts / len(sides) / self._shares[keys // 2]).clip(0) * np.sqrt(counts)
        weights /= np.linalg.norm(weights) or 1
        return dict(zip(keys.tolist(), weights.tolist(), strict=True))
