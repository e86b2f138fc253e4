"""Learning from one position: every context predicts every target.

That is three small matrix products on rows that sit in the first-level cache: the scores, the step
of the contexts, and the step of the targets. Both steps use the values from before the position; a
step that saw the other would diverge.
"""

import math

import numpy as np

from rarevec.training.layout import Rows, ThreadBuffers
from rarevec.training.simd import (
    Strip,
    address,
    item,
    lane_count,
    larger,
    load,
    multiply_add,
    prefetch,
    smaller,
    store,
    strip_count,
)
from rarevec.training.tiles import (
    TILE_WIDTH,
    Shape,
    score_height,
    score_tile,
    step_contexts,
    step_height,
    step_targets,
)
from rarevec.vectors.arrays import Ids
from rarevec.vectors.compiled import inlined

_LARGEST_SCORE = 16.0
_EXP_TERMS = tuple(1 / (32**power * math.factorial(power)) for power in (4, 3, 2, 1, 0))
"""The Taylor series of exp(s / 32), highest power first."""


@inlined
def train_position(
    outputs: Rows,
    codes: Ids,
    upcoming: Ids,
    contexts: int,
    rate: np.float32,
    wants_loss: bool,
    work: ThreadBuffers,
) -> float:
    """Learn from the first `contexts` of `work.contexts`. Return their summed loss, or else 0.

    `upcoming` are the next position's codes. Their rows are fetched one at a time between the
    tiles: all at once, they would stall the processor.
    """
    lanes, height, unfetched = lane_count(outputs), step_height(work), len(upcoming)
    shape = Shape(len(codes), contexts, (contexts + lanes - 1) // lanes * lanes)
    for padding in range(TILE_WIDTH - 1):  # The scores of these are never used.
        work.contexts[contexts + padding] = work.contexts[0]
    for target in range(shape.targets):
        row, copies = item(codes, target) >> 1, work.replicas.rows
        work.targets[target] = address(copies, row) if row < len(copies) else address(outputs, row)

    for target in range(0, shape.targets, score_height(work)):
        unfetched = _fetch_one(outputs, upcoming, unfetched, work)
        for context in range(0, contexts, TILE_WIDTH):
            score_tile(work, shape, target, context)
    loss = _loss(codes, shape, work) if wants_loss else 0.0
    _turn_scores_into_factors(codes, shape.stride // lanes, rate, work.score_vectors)
    for strip in range(strip_count(outputs)):
        for context in range(0, contexts, height):
            unfetched = _fetch_one(outputs, upcoming, unfetched, work)
            step_contexts(work, shape, context, strip)
        for target in range(0, shape.targets, height):
            unfetched = _fetch_one(outputs, upcoming, unfetched, work)
            step_targets(work, shape, target, strip)
    return loss


@inlined
def _turn_scores_into_factors(codes: Ids, vectors: int, rate: np.float32, scores: Rows) -> None:
    """Replace each score s by rate · (1 - σ(s)) if it should be high, or else by rate · -σ(s)."""
    for vector in range(vectors):
        for target in range(len(codes)):
            at = target * vectors + vector
            factor = rate / _one_plus_exp(load(scores, at, 0))
            store(scores, at, 0, factor - (rate if item(codes, target) & 1 else np.float32(0)))


@inlined
def _fetch_one(outputs: Rows, codes: Ids, unfetched: int, work: ThreadBuffers) -> int:
    """From the end, where a path has its rarest rows."""
    if not unfetched:
        return 0
    row = item(codes, unfetched - 1) >> 1
    if row >= len(work.replicas.rows):
        prefetch(outputs, row)
    return unfetched - 1


@inlined
def _loss(codes: Ids, shape: Shape, work: ThreadBuffers) -> float:
    """The sum of -log σ(±s) = log(1 + exp(∓s))."""
    loss = 0.0
    for target in range(shape.targets):
        for context in range(shape.contexts):
            wrong = work.scores[target * shape.stride + context] * (2 * (codes[target] & 1) - 1)
            # In this form it cannot overflow, and a NaN is kept.
            loss += (wrong + abs(wrong)) / 2 + math.log1p(math.exp(-abs(wrong)))
    return loss


@inlined
def _one_plus_exp(score: Strip) -> Strip:
    """exp(s) is exp(s / 32), squared five times."""
    score = larger(smaller(score, _LARGEST_SCORE), -_LARGEST_SCORE)
    power = multiply_add(score, _EXP_TERMS[0], _EXP_TERMS[1])
    for term in _EXP_TERMS[2:]:
        power = multiply_add(power, score, term)
    for _ in range(4):
        power = power * power
    return multiply_add(power, power, 1)
