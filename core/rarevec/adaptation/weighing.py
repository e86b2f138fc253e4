"""Weighing other evidence against what the contexts say, for a block of words."""

from collections.abc import Sequence
from itertools import compress
from typing import NamedTuple

import numpy as np

from rarevec.adaptation.estimates import Estimates
from rarevec.inference.confidence import logistic
from rarevec.inference.fused.clues import ClueQuery, ParsedHit
from rarevec.inference.fused.fusion import FusedClues
from rarevec.inference.fused.hits import defining_words
from rarevec.model.space import Space
from rarevec.vectors.arrays import Doubles, Floats, lengths, unit

USUAL_RELEVANCE = 0.6
"""The share of some evidence that has a corpus's own meaning, until the corpus shows otherwise."""

_CHANCE, _AGREEMENT, _SPREAD = 0.04, 0.65, 0.13
"""The cosine of two estimates is about `_CHANCE`, with the standard deviation `_SPREAD`. If they
are of one meaning, it is higher by `_AGREEMENT` times the product of their expected cosines."""
_PRIOR_WORDS, _ROUNDS = 10, 20
"""Of the fit of a share of relevant evidence."""
_ROTATION = np.float32(0.85)
"""Of the rotated description, beside 1 for the contexts. It keeps new words from crowding."""
_USUAL_DEFINITION = 0.5
_SAME_SENSE, _LEAST_RELEVANCE = 0.5, 0.5
_LEAST_SHARE = 0.02
_EXPECTED = 0.01, 0.7
"""The limits of another estimate's expected cosine. A base that learned from a dictionary
overrates its definitions."""


class Weighed(NamedTuple):
    """Each has a row for each word."""

    directions: Floats
    expected_cosines: Doubles
    weights: Doubles
    """Of the contexts, and then of each other estimate. They add up to 1, or to 0 with none."""


def relevance(
    agreement: Floats, expected: Doubles | float, of_contexts: Doubles, prior: Doubles | float
) -> Doubles:
    """The chance that evidence with this cosine to the contexts has the same meaning as they.

    `expected` and `of_contexts` are the expected cosines of the two.
    """
    usual = _AGREEMENT * expected * of_contexts
    log_odds = np.log(prior / (1 - prior)) + usual * (agreement - _CHANCE - usual / 2) / _SPREAD**2
    return logistic(log_odds)


def fit_relevance(contexts: Estimates, others: Sequence[FusedClues]) -> Doubles:
    """For each other estimate, the share of these words for which it is relevant, by EM."""
    directions, expected = _stacked(others)
    own, priors = contexts.expected_cosines[:, None], np.full(len(others), USUAL_RELEVANCE)
    agreements = np.vecdot(directions, contexts.directions[:, None])
    is_known = directions.any(axis=2) & (own > 0)
    for _ in range(_ROUNDS):
        relevant = (relevance(agreements, expected, own, priors) * is_known).sum(axis=0)
        priors = (relevant + _PRIOR_WORDS * USUAL_RELEVANCE) / (is_known.sum(axis=0) + _PRIOR_WORDS)
    return priors


def other_senses(
    queries: Sequence[ClueQuery], contexts: Estimates, space: Space, priors: Doubles
) -> list[list[ParsedHit]]:
    """The definitions to set aside: all but the one that fits best and any that say the same."""
    definitions = [
        (at, hit)
        for at, query in enumerate(queries)
        for hit in query.hits
        if (hit.has_keywords or hit.other_names is not None) and contexts.expected_cosines[at]
    ]
    words = [
        space.weigh(defining_words(hit.passages[0]), queries[at].hidden) for at, hit in definitions
    ]
    bags, set_aside = space.mix(words, space.importance), [list[ParsedHit]() for _ in queries]
    if not (definitions := [pair for pair, bag in zip(definitions, bags, strict=True) if bag]):
        return set_aside
    owners = np.array([at for at, _ in definitions])
    senses = np.array([bag.direction for bag in bags if bag])
    agreements = np.vecdot(senses, contexts.directions[owners])
    best = np.lexsort((-agreements, owners))[owners.searchsorted(owners)]
    of_contexts = contexts.expected_cosines[owners]
    chances = relevance(agreements[best], _USUAL_DEFINITION, of_contexts, priors[owners])
    is_other = (chances < _LEAST_RELEVANCE) | (np.vecdot(senses, senses[best]) < _SAME_SENSE)
    for at, hit in compress(definitions, is_other):
        set_aside[at].append(hit)
    return set_aside


def weigh(contexts: Estimates, others: Sequence[FusedClues], priors: Doubles) -> Weighed:
    """Add up the contexts and the other estimates, as far as those are likely to be relevant."""
    (directions, expected), own = _stacked(others), contexts.expected_cosines[:, None]
    agreements = np.vecdot(directions, contexts.directions[:, None])
    expected *= relevance(agreements, expected, own, priors)
    weights = _precision(expected)
    weights *= directions.any(axis=2) & (weights > _LEAST_SHARE * _precision(own))
    weights, expected = np.hstack([_precision(own), weights]), np.hstack([own, expected])
    totals = weights.sum(axis=1, keepdims=True)
    weights /= totals + (totals == 0)
    directions = np.concatenate([contexts.directions[:, None], directions], axis=1)
    sums = (weights[:, None].astype(np.float32) @ directions)[:, 0]
    # Without the rotation, new words would lie nearer to the base's than those do to each other.
    apart = _ROTATION * (weights[:, 0] / lengths(sums)).astype(np.float32)[:, None]
    found = unit(unit(sums) + apart * contexts.rotated)
    return Weighed(found, np.minimum(np.vecdot(weights, expected) / lengths(sums), 1), weights)


def _stacked(others: Sequence[FusedClues]) -> tuple[Floats, Doubles]:
    """The directions and the expected cosines, by word and estimate."""
    expected = np.column_stack([other.expected_cosines for other in others])
    return np.stack([other.directions for other in others], axis=1), expected.clip(*_EXPECTED)


def _precision(expected_cosines: Doubles) -> Doubles:
    """The best weight of an estimate whose errors are independent of the others'."""
    weights: Doubles = expected_cosines / (1 - np.minimum(expected_cosines, 0.9) ** 2)
    return weights
