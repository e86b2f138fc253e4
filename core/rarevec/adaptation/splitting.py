"""Dividing uses among meanings: into many small clusters, which merge until the rest differ.

Every array has a block of words on its first axis, each with the same number of uses.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple, Self

import numpy as np

from rarevec.vectors.arrays import Floats, Mask, unit

_NEAREST = 10
"""Each use is linked to so many others, or to an eighth of them."""
_CLUSTERS_PER_ROOT = 0.7
"""Times the square root of the uses. More clusters are purer, but each is judged less surely."""
_ROUNDS = 5
"""Of k-means."""
FEWEST_PASSAGES = 4
"""A cluster of fewer always merges."""
_CHANCE_LIKENESS = 0.02
"""A cosine that is added on both sides of a ratio, so that two shapeless clusters are alike."""
_MOST_OVERLAP = 1.3
_NEIGHBOURS_TELLING = 3
FAR = np.float32(100)
"""Log-odds beyond any that the signs can give."""


class Signs(NamedTuple):
    """For each pair of a word's clusters, the signs that they are different meanings."""

    overlap: Floats
    """The mean cosine between their uses, over that within the looser one.

    A fixed phrase or a subject adds to what all of a meaning's uses share, and so leaves this high.
    """
    links: Floats
    """The logarithm of how often their uses are each other's nearest, over what chance gives."""
    smallness: Floats
    """1 ÷ √passages of the smaller."""
    is_known: Floats
    """1 if the base has the word, and so the next sign can tell."""
    neighbours: Floats
    """How far each suits other neighbours of the word in the base, beyond the word itself."""
    definitions: Floats
    """How much better some definition suits one of them than the other."""


WEIGHTS = 5.84, -9.91, -0.27, -14.22, -2.02, 4.2, 1.82
"""The log-odds of different meanings: a constant, and a weight for each of the `Signs`."""
MAP_WEIGHTS = 1.92, 0.91, -9.85
"""The same from those log-odds, and the cosine between the clusters' estimated directions.

`benchmarks/senses.py` can fit both, by logistic regression.
"""


class Knowledge(NamedTuple):
    """Probes of what is known of each word beforehand. Those that it lacks are zeros."""

    word: Floats
    neighbours: Floats
    definitions: Floats


class Clusters(NamedTuple):
    """The sums by which each word's clusters are judged. They add up when clusters merge.

    Pairs of uses from one passage are left out, since they share their contexts.
    """

    members: Floats
    """By cluster and use: 1 or 0."""
    passages: Floats
    contexts: Floats
    """The sum of each one's wide contexts."""
    between: Floats
    """For each two clusters: their pairs of uses, the sum of those cosines, and their links."""
    estimates: Floats
    """What the corpus's map makes of each one's uses, times their number. Zeros until then."""

    @classmethod
    def of(cls, vectors: Floats, is_near: Mask, wide_size: int, base_size: int) -> Self:
        """`is_near` tells which uses share a passage. Wide contexts come first in `vectors`."""
        cosines = vectors @ vectors.mT
        centred = _centred_cosines(cosines)
        links = _nearest_links(centred)
        members = _k_means(_smoothed(centred, links))
        is_apart = ~is_near
        by_pair = is_apart.astype(np.float32), cosines * is_apart, (links > 0) & is_apart
        between = np.stack([members @ values @ members.mT for values in by_pair], axis=1)
        passages = np.vecdot(members, 1 / is_near.sum(axis=2, dtype=np.float32)[:, None])
        estimates = np.zeros((*passages.shape, base_size), np.float32)
        return cls(members, passages, members @ vectors[:, :, :wide_size], between, estimates)

    def signs(self, known: Knowledge | None) -> Signs:
        pairs, cosines, links = self.between.swapaxes(0, 1)
        likeness = (cosines / pairs.clip(1)).clip(0) + _CHANCE_LIKENESS
        overlap = likeness / _lesser(likeness.diagonal(axis1=1, axis2=2))
        degrees = links.sum(axis=2, keepdims=True) + 1
        expected = degrees * degrees.mT / degrees.sum(axis=1, keepdims=True)
        nothing = np.zeros_like(overlap)
        signs = Signs(
            overlap.clip(max=_MOST_OVERLAP),
            np.log((links + 1) / (expected + 1)),
            _lesser(self.passages).clip(1) ** -0.5,
            *(nothing,) * 3,
        )
        if known is None:
            return signs
        contexts = unit(self.contexts)
        leads = np.sort(_leads(contexts, known.neighbours))[..., -_NEIGHBOURS_TELLING:].mean(axis=3)
        defined = _leads(contexts, known.definitions).max(axis=3)
        return signs._replace(
            is_known=nothing + known.word.any(axis=1).reshape(-1, 1, 1),
            neighbours=leads + leads.mT - _lesser(np.vecdot(contexts, known.word[:, None])),
            definitions=np.maximum(defined, defined.mT),
        )

    def odds(self, known: Knowledge | None) -> Floats:
        """For each pair, the log-odds that they are different meanings."""
        return _weighted(WEIGHTS, self.signs(known))

    def map_signs(self, known: Knowledge | None) -> tuple[Floats, Floats]:
        directions = unit(self.estimates)
        return self.odds(known), directions @ directions.mT

    def odds_with_map(self, known: Knowledge | None) -> Floats:
        """Surer than `odds`, once there are `estimates`."""
        return _weighted(MAP_WEIGHTS, self.map_signs(known))

    def merge(self, judge: Callable[[], Floats], least_odds: float) -> Floats:
        """Until `judge` gives each pair that is left at least these log-odds. Returns those."""
        while self.merge_likest(odds := judge(), least_odds):
            pass
        return odds

    def merge_likest(self, odds: Floats, least_odds: float) -> bool:
        """One step for each word. Returns whether any merged. A cluster that goes stays, empty."""
        least, size = _lesser(self.passages), self.passages.shape[1]
        is_pair = (least > 0) & np.tri(size, k=-1, dtype=bool)
        odds = np.where(is_pair, odds - FAR * (least < FEWEST_PASSAGES), FAR)
        odds = odds.reshape(len(odds), -1)
        words = np.flatnonzero(odds.min(axis=1) < least_odds)
        gone, kept = np.divmod(odds[words].argmin(axis=1), size)
        by_row, by_column = self.between.swapaxes(1, 2), self.between.swapaxes(1, 3)
        for sums in (self.members, self.passages, self.contexts, self.estimates, by_row, by_column):
            sums[words, kept] += sums[words, gone]
            sums[words, gone] = 0
        return bool(len(words))

    @property
    def are_divided(self) -> Mask:
        """For each word, whether it has several clusters left."""
        return np.array(np.count_nonzero(self.passages, axis=1) > 1)


def _weighted(weights: Sequence[float], signs: Sequence[Floats]) -> Floats:
    odds: Floats = weights[0] + np.tensordot(np.array(weights[1:], np.float32), signs, 1)
    return odds


def _lesser(values: Floats) -> Floats:
    """For each pair of clusters."""
    return np.minimum(values[:, :, None], values[:, None])


def _leads(contexts: Floats, probes: Floats) -> Floats:
    """For two clusters and each probe: how much better it suits the first than the second."""
    fits = contexts @ probes.mT
    leads: Floats = fits[:, :, None] - fits[:, None].clip(0)
    return leads


def _as_cosines(products: Floats) -> Floats:
    scales = products.diagonal(axis1=1, axis2=2).clip(1e-9) ** -0.5
    products *= scales[:, :, None]
    products *= scales[:, None]
    return products


def _centred_cosines(products: Floats) -> Floats:
    """Between the uses, once their mean is taken from each."""
    means = products.mean(axis=2, keepdims=True)
    centred = products - means
    centred -= means.mT - means.mean(axis=1, keepdims=True)
    return _as_cosines(centred)


def _nearest_links(cosines: Floats) -> Floats:
    """The graph that links each use to its nearest, weighted by their cosines."""
    size = cosines.shape[1]
    rank = size - 1 - min(_NEAREST, size // 8)
    links = cosines.clip(1e-3) * (cosines >= np.partition(cosines, rank)[:, :, rank, None])
    links[:, range(size), range(size)] = 0
    both_ways: Floats = links + links.mT
    return both_ways


def _smoothed(cosines: Floats, links: Floats) -> Floats:
    """The cosines between uses that each stand for those one and two links away."""
    step = links / links.sum(axis=2, keepdims=True).clip(1e-9)
    spread = step + step @ step
    return _as_cosines(spread @ cosines @ spread.mT)


def _k_means(cosines: Floats) -> Floats:
    """The members of spherical k-means. Each seed is the use furthest from the earlier ones."""
    count, words = round(_CLUSTERS_PER_ROOT * cosines.shape[1] ** 0.5), np.arange(len(cosines))
    nearest, to_seeds = cosines[:, 0], list[Floats]()
    for _ in range(count):
        to_seeds.append(cosines[words, nearest.argmin(axis=1)])
        nearest = np.max(to_seeds, axis=0)
    fits = np.stack(to_seeds, axis=1)
    members: Floats
    for _ in range(_ROUNDS):
        members = (fits.argmax(axis=1)[:, None] == np.arange(count)[:, None]).astype(np.float32)
        fits = members @ cosines
        fits /= np.sqrt(np.vecdot(fits, members).clip(1e-9))[:, :, None]
    return members
