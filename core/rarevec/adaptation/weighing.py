"""Weighing definitions and spelling against what a word's contexts say."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from rarevec.adaptation.model import ContextEstimate
from rarevec.inference.fused.clues import ClueQuery, ParsedHit
from rarevec.inference.fused.hits import defining_words
from rarevec.inference.result import Share, VectorEstimate, pooled_shares, scaled_share
from rarevec.inference.settings import Evidence
from rarevec.model.space import Space
from rarevec.vectors.arrays import Floats, unit

_CHANCE, _AGREEMENT, _SPREAD = 0.08, 0.9, 0.085
"""The cosine of two estimates is about `_CHANCE`, with the standard deviation `_SPREAD`. If they
are of one meaning, it is higher by `_AGREEMENT` times the product of their expected cosines."""
_EVEN_USES = 5
"""Other evidence weighs √(this ÷ (this + uses)) of what it otherwise would."""
_ROTATION = np.float32(0.85)
_USUAL_DEFINITION = 0.5
_SAME_SENSE, _LEAST_RELEVANCE = 0.5, 0.3
_LEAST_SHARE, _LEAST_EXPECTED = 0.02, 0.01


def relevance(agreement: float, expected_cosine: float, from_contexts: ContextEstimate) -> float:
    """The chance that evidence with this cosine to the contexts has the same meaning as they."""
    usual = _AGREEMENT * expected_cosine * from_contexts.expected_cosine
    log_odds = usual * (agreement - _CHANCE - usual / 2) / _SPREAD**2
    return (1 + math.tanh(log_odds / 2)) / 2


def other_senses(query: ClueQuery, from_contexts: ContextEstimate, space: Space) -> list[ParsedHit]:
    """The definitions to set aside: all but the one that fits best and any that say the same."""
    hits = [hit for hit in query.hits if hit.has_keywords or hit.other_names is not None]
    weights = [space.weigh(defining_words(hit.passages[0]), query.hidden) for hit in hits]
    bags = space.mix(weights, space.importance)
    senses = {hit: bag.direction for hit, bag in zip(hits, bags, strict=True) if bag}
    if not (senses and from_contexts.expected_cosine):
        return []
    best = max(senses.values(), key=lambda direction: float(direction @ from_contexts.direction))
    if (
        relevance(float(best @ from_contexts.direction), _USUAL_DEFINITION, from_contexts)
        < _LEAST_RELEVANCE
    ):
        return list(senses)
    return [hit for hit, direction in senses.items() if direction @ best < _SAME_SENSE]


def weighed(
    from_contexts: ContextEstimate, others: Sequence[VectorEstimate]
) -> VectorEstimate | None:
    """A direction from the contexts and from other estimates, as far as those fit the contexts."""
    estimates, weights = [], []
    if from_contexts.expected_cosine:
        own = Share(Evidence.CONTEXTS, 1.0, from_contexts.contexts)
        estimates.append(
            VectorEstimate(from_contexts.direction, (own,), None, from_contexts.expected_cosine)
        )
        weights.append(_precision(from_contexts.expected_cosine))
    least = _LEAST_SHARE * sum(weights)
    for other in others:
        expected = max(other.expected_cosine or 0.0, _LEAST_EXPECTED)
        expected *= relevance(
            float(other.vector @ from_contexts.direction), expected, from_contexts
        )
        weight = _precision(expected) * math.sqrt(_EVEN_USES / (_EVEN_USES + from_contexts.uses))
        if weight > least:
            estimates.append(replace(other, expected_cosine=expected))
            weights.append(weight)
    if not estimates:
        return None
    weights = [weight / sum(weights) for weight in weights]
    pairs = list(zip(weights, estimates, strict=True))
    total: Floats = np.array(weights, np.float32) @ np.array([each.vector for each in estimates])
    length = float(np.linalg.norm(total)) or 1.0
    expected = sum(weight * (each.expected_cosine or 0.0) for weight, each in pairs) / length
    shares = (scaled_share(s, weight) for weight, each in pairs for s in each.shares)
    # Without the rotation, new words would lie nearer to the base's than those do to each other.
    direction = unit(total / length + _ROTATION * from_contexts.rotated)
    return VectorEstimate(direction, pooled_shares(shares), None, min(expected, 1.0))


def _precision(expected_cosine: float) -> float:
    """The best weight of an estimate whose errors are independent of the others'."""
    return expected_cosine / (1 - min(expected_cosine, 0.9) ** 2)
