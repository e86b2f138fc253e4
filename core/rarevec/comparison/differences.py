"""How far two sets of context vectors differ, and whether chance could explain it.

Uses that stand near each other share a subject, so neither the measure nor the test takes them as
independent. Both compare only groups of uses: documents, or parts of long ones.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np
from scipy import special

from rarevec.model.language_pack import language_pack
from rarevec.vectors.arrays import Doubles, Floats, Longs

_FEWEST_GROUPS = 2
_LEAST_SHARE_OF_PAIRS = 0.3
"""Bounds the correction of a side whose weight is nearly all in one group."""
_SOFTNESS = 0.05
"""A share of the noise. Estimates of change below about this approach 0, and keep their order."""
_USUAL_SENSES = 5
"""A word with so many senses in the dictionary has its change of contexts counted once."""
_SENSES_EXPONENT = 0.3
"""More suits model-labelled real words, and less suits pseudo-words (docs/reference/results.md)."""
_LEAST_SKEW = 0.1
_LARGEST_GROUP = 25
"""Uses. Without a limit, a file of uses that is sorted by word would give a word one group."""
_USES_FOR_HALF = 5
"""A word with so many uses on each side keeps half its score, since a few uses say little."""


class GroupedUses(NamedTuple):
    """The uses of one word on one side."""

    means: Floats
    """The mean context vector of each group."""
    weights: Floats
    """They add up to 1. A group weighs as the square root of its uses."""

    @classmethod
    def of(cls, vectors: Floats, groups: Longs) -> Self:
        """`groups` has a number for each of the vectors."""
        members = (np.unique(groups)[:, None] == groups).astype(np.float32)
        sizes = members.sum(axis=1)
        return cls(members @ vectors / sizes[:, None], np.sqrt(sizes) / np.sqrt(sizes).sum())

    @classmethod
    def in_runs(cls, vectors: Floats, groups: Longs) -> Self:
        """As `of`, with each large group cut into equal runs of uses. `groups` are in order."""
        firsts, sizes = groups.searchsorted(groups), np.bincount(groups)[groups]
        runs = (np.arange(len(sizes)) - firsts) * -(-sizes // _LARGEST_GROUP) // sizes
        return cls.of(vectors, firsts + runs)

    @property
    def mean(self) -> Floats:
        return self.weights @ self.means

    @property
    def noise(self) -> float:
        """How much of the mean's squared length is owed to chance. For one group, all of it.

        The rest is estimated from products of different groups, to which chance adds nothing.
        """
        squares, mean = np.square(self.weights), self.mean
        shared = mean @ mean - squares @ np.vecdot(self.means, self.means)
        return float(mean @ mean - shared / max(1 - squares.sum(), _LEAST_SHARE_OF_PAIRS))


def change_score(first: GroupedUses, second: GroupedUses, senses: int | None = None) -> float:
    """The share of what marks out a word's contexts that the sides do not have in common.

    It is near 0 for the same contexts, and nears 1 for unrelated ones with many uses. Being a
    share, it compares words whose contexts are telling with words whose contexts are vague.

    New contexts of a word with one meaning are mostly a new subject, so the change counts for
    more the more `senses` a dictionary gives the word. `None` is for no dictionary.
    """
    one, other, noise = first.mean, second.mean, max(first.noise + second.noise, 0)
    estimate = float(np.square(one - other).sum()) - noise
    change = (estimate + math.hypot(estimate, 2 * _SOFTNESS * noise)) / 2
    if senses is not None:
        change *= (max(senses, 1) / _USUAL_SENSES) ** _SENSES_EXPONENT
    common = max(2 * float(one @ other), 0)
    return change / (change + common + noise) if change else 0.0


def weighed_score(first: GroupedUses, second: GroupedUses, pairs: int, senses: int | None) -> float:
    """The `change_score`, lower for few uses. `pairs` is the product of the sides' uses."""
    uses = math.sqrt(pairs)
    return change_score(first, second, senses) * uses / (uses + _USES_FOR_HALF)


def dictionary_senses(terms: Sequence[str], language: str) -> list[int | None]:
    """How many senses the dictionary gives each, or `None` if the language has no dictionary."""
    pack = language_pack(language)
    if not pack.has_starter or (starter := pack.starter()).sense_counts is None:
        return [None] * len(terms)
    return list(map(starter.senses, terms))


def p_value(first: GroupedUses, second: GroupedUses) -> float:
    """The chance of means so far apart, if both sides' groups have the same expected vector.

    The statistic is that of Chen and Qin (2010), with weights. Its null distribution is that of
    flipping the sign of each group, which holds also where one side's groups are the noisier.
    """
    if min(len(first.means), len(second.means)) < _FEWEST_GROUPS:
        return 1.0
    means, size = np.vstack([first.means, second.means]), len(first.means) + len(second.means)
    weights = np.append(first.weights, -second.weights)
    products = _u_centred((means @ means.T).astype(float)) * np.outer(weights, weights)
    # Centring took `size` of the products' degrees of freedom.
    return sign_flip_tail(products, float(products.sum()) * ((size - 3) / (size - 1)) ** 0.5)


def sign_flip_tail(products: Doubles, observed: float) -> float:
    """P(sᵀ·products·s ≥ observed) for random signs s, and a symmetric matrix with a zero diagonal.

    A chi-squared curve with the same three moments stands in for the flips, so nothing is drawn.
    """
    if not (variance := 2 * np.square(products).sum()):
        return 1.0
    skew = max(8 * np.sum(products @ products * products) / variance**1.5, _LEAST_SKEW)
    freedom = 8 / skew**2
    return float(
        special.chdtrc(freedom, max(freedom + observed * np.sqrt(2 * freedom / variance), 0))
    )


def adjusted_for_false_discoveries(p_values: Doubles) -> Doubles:
    """Benjamini and Hochberg (1995). scipy.stats has it too, but takes a second to import."""
    order = np.argsort(-p_values)
    adjusted = np.empty_like(p_values)
    adjusted[order] = np.minimum.accumulate(p_values[order] / np.arange(len(order), 0, -1))
    return np.minimum(adjusted * len(order), 1)


def _u_centred(products: Doubles) -> Doubles:
    """Without the diagonal, and with rows that add up to 0 (Székely and Rizzo 2014)."""
    size, others = len(products), 1 - np.eye(len(products))
    rows = (products * others).sum(axis=1) / (size - 2)
    centred: Doubles = (products - rows - rows[:, None] + rows.sum() / (size - 1)) * others
    return centred
