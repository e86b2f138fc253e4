"""Giving every use of a word to one of the senses that a sample of its uses has shown."""

from typing import NamedTuple

import numpy as np

from rarevec.adaptation.splitting import FEWEST_PASSAGES
from rarevec.adaptation.use_vectors import UseEncoder
from rarevec.contexts.packing import REPEAT
from rarevec.contexts.postings import Postings, Uses
from rarevec.monitor import Monitor
from rarevec.vectors.arrays import Doubles, Floats, Longs, Mask, unit

_SHARPNESS = 20
"""Times a use's cosine to a cluster, it gives the log-odds of belonging there."""
_SURE = 0.9
"""A use is clear from this chance, or if it is among the surer half of its sense's."""
_USES_AT_ONCE = 2048


class Prototypes(NamedTuple):
    """The small clusters of a word's sample. Several describe a sense better than its mean does."""

    mean: Floats
    centres: Floats
    """Of the uses less their `mean`."""
    members: Floats
    """By small cluster and use: 1 or 0."""

    @classmethod
    def of(cls, vectors: Floats, members: Floats) -> "Prototypes":
        mean = vectors.mean(axis=0)
        return cls(mean, unit(members @ unit(vectors - mean)), members.copy())


class Assignment(NamedTuple):
    clusters: Longs
    """Those that became senses, commonest first."""
    senses: Longs
    """For each use."""
    are_clear: Mask
    """For each use: whether it is distinct, and sure enough to stand for its sense."""

    @classmethod
    def of(cls, chances: Doubles, places: Longs, postings: Postings) -> "Assignment":
        """A cluster that wins hardly any use is no sense."""
        sizes = np.bincount(chances.argmax(axis=1))
        count = max(int(np.count_nonzero(sizes >= FEWEST_PASSAGES)), 1)
        clusters = np.argsort(-sizes, kind="stable")[:count]
        senses, sureness = chances[:, clusters].argmax(axis=1), chances[:, clusters].max(axis=1)
        are_clear = postings.packed[places] & REPEAT == 0
        for sense in range(count):
            if (own := are_clear & (senses == sense)).any():
                are_clear[own] = sureness[own] >= min(np.median(sureness[own]), _SURE)
        return cls(clusters, senses, are_clear)


def cluster_chances(
    uses: Uses, prototypes: Prototypes, merged: Floats, encoder: UseEncoder, monitor: Monitor
) -> Doubles:
    """By use and cluster, of which `merged` has the members.

    Half comes from the use's nearest prototypes, and half from all the uses in its passage, since
    a passage seldom has two senses of a word (Gale, Church and Yarowsky 1992).
    """
    belongs, blocks = prototypes.members @ merged.T > 0, []
    for places in np.split(uses.places, range(_USES_AT_ONCE, len(uses.places), _USES_AT_ONCE)):
        monitor.check()
        around = encoder.surroundings([uses._replace(places=places)], with_repeats=True)
        cosines = unit(encoder.encode(around) - prototypes.mean) @ prototypes.centres.T
        odds = np.exp(_SHARPNESS * cosines) @ belongs
        blocks.append(odds / odds.sum(axis=1, keepdims=True))
    chances = np.vstack(blocks)
    firsts, lasts = encoder.passages.around(uses.places)
    starts, stops = uses.places.searchsorted(firsts), uses.places.searchsorted(lasts, "right")
    totals = np.vstack([np.zeros(len(merged)), chances.cumsum(axis=0, dtype=float)])
    both: Doubles = (chances + (totals[stops] - totals[starts]) / (stops - starts)[:, None]) / 2
    return both
