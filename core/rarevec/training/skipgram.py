"""The skip-gram kernel.

All the contexts of a position predict the same targets, so a position is three small matrix
products on rows that sit in the first-level cache: the scores, the step of the targets, and the
step of the contexts. Both steps use the values from before the position.

A word's input x·W is composed once, as the word enters the sliding window. It then learns in the
window, and its whole change goes back to the rows of W that x touches as it leaves.
"""

import math
from typing import Any, NamedTuple, Self, TypeAlias

import numpy as np

from rarevec.arrays import Floats, Longs
from rarevec.compiled import inlined, kernel
from rarevec.training.inputs import Inputs
from rarevec.training.layout import Rows, values, vector_type, zero_rows
from rarevec.training.simd import (
    TILE_COLUMNS,
    TILE_ROWS,
    add_products,
    lane_count,
    larger,
    load,
    multiply_add,
    prefetch,
    smaller,
    store,
    store_tile,
    strip_count,
    total,
    zero_tile,
    zeros,
)
from rarevec.training.targets import Targets
from rarevec.training.windows import Windows

Strip: TypeAlias = Any

_LARGEST_SCORE = 16.0
_PREFETCH_AHEAD = 6
# -log(1 - u) for u from 0 to 1/2, highest power first; the error is below 1e-6.
_LOG_TERMS = tuple(
    np.polynomial.Chebyshev.interpolate(lambda u: -np.log1p(-u), 7, (0, 0.5))
    .convert(kind=np.polynomial.Polynomial)
    .coef[::-1]
)


class Weights(NamedTuple):
    inputs: Rows
    """W: one row for each column of the input rows."""
    outputs: Rows


class Workspace(NamedTuple):
    """One thread's working memory."""

    rows: Rows
    """The window's words, in a ring; the same as they entered; then the position's targets."""
    ring: int
    gains: Floats
    """For each place in the ring, how far its word moves when its gradient is 1."""
    contexts: Longs
    scores: Floats
    """Targets × contexts: first dot products, then the factors of the steps."""
    signs: Floats
    score_vectors: Rows
    sign_vectors: Rows

    @classmethod
    def create(cls, row: np.dtype[np.void], window: int, most_targets: int) -> Self:
        ring = 1 << (2 * window).bit_length()
        contexts, targets = 2 * window + TILE_COLUMNS, most_targets + TILE_ROWS
        vector = vector_type(row)
        count = math.ceil(contexts * targets * 4 / vector.itemsize) + 1
        scores, signs = zero_rows(count, vector), zero_rows(count, vector)
        return cls(
            rows=zero_rows(2 * ring + targets, row),
            ring=ring,
            gains=np.ones(ring, np.float32),
            contexts=np.zeros(contexts, np.int64),
            scores=values(scores).ravel(),
            signs=values(signs).ravel(),
            score_vectors=scores,
            sign_vectors=signs,
        )


@kernel
def train_windows(
    weights: Weights,
    inputs: Inputs,
    windows: Windows,
    targets: Targets,
    window: int,
    rates: tuple[float, float],
    work: Workspace,
) -> tuple[float, int]:
    """Learn from `windows`, at a rate that falls from `rates[0]` to `rates[1]`.

    Returns the summed loss and the number of word-context pairs.
    """
    words, positions = windows.words, len(windows.lefts)
    loss, pairs = 0.0, 0
    entered = left = max(windows.first - window, 0)
    for at in range(positions):
        centre = windows.first + at
        while left < centre - window:
            _leave(weights.inputs, inputs, words[left], left & (work.ring - 1), work)
            left += 1
        while entered < min(centre + window + 1, len(words)):
            _enter(weights.inputs, inputs, words[entered], entered & (work.ring - 1), work)
            entered += 1
        if entered < len(words) and words[entered] < inputs.frequent:
            prefetch(weights.inputs, words[entered])

        contexts = 0
        for other in range(windows.lefts[at], windows.rights[at]):
            work.contexts[contexts] = other & (work.ring - 1)
            contexts += other != centre
        if contexts:
            rate = rates[0] + (rates[1] - rates[0]) * at / positions
            loss += _train_position(weights.outputs, targets, at, contexts, rate, work)
            pairs += contexts
    for last in range(left, entered):
        _leave(weights.inputs, inputs, words[last], last & (work.ring - 1), work)
    return loss, pairs


@kernel
def compose_words(matrix: Rows, inputs: Inputs, first: int, out: Rows) -> None:
    """Write x·W for the words from `first` on."""
    for row in range(len(out)):
        for strip in range(strip_count(matrix)):
            store(out, row, strip, _compose(matrix, inputs, first + row, strip))


@inlined
def _compose(matrix: Rows, inputs: Inputs, word: int, strip: int) -> Strip:
    if word < inputs.frequent:
        return load(matrix, word, strip)
    vector = zeros(matrix)
    stop = inputs.starts[word - inputs.frequent + 1]
    for at in range(inputs.starts[word - inputs.frequent], stop):
        if strip == 0 and at + _PREFETCH_AHEAD < stop:
            prefetch(matrix, inputs.columns[at + _PREFETCH_AHEAD])
        vector = multiply_add(inputs.weights[at], load(matrix, inputs.columns[at], strip), vector)
    return vector


@inlined
def _enter(matrix: Rows, inputs: Inputs, word: int, place: int, work: Workspace) -> None:
    for strip in range(strip_count(matrix)):
        vector = _compose(matrix, inputs, word, strip)
        store(work.rows, place, strip, vector)
        store(work.rows, work.ring + place, strip, vector)
    # A gradient step on W moves x·W by the squared length of x. Past 1 that would diverge.
    work.gains[place] = (
        1 if word < inputs.frequent else min(inputs.squares[word - inputs.frequent], 1)
    )


@inlined
def _leave(matrix: Rows, inputs: Inputs, word: int, place: int, work: Workspace) -> None:
    for strip in range(strip_count(matrix)):
        change = load(work.rows, place, strip) - load(work.rows, work.ring + place, strip)
        if word < inputs.frequent:
            store(matrix, word, strip, load(matrix, word, strip) + change)
            continue
        row = word - inputs.frequent
        change = change * (1 / inputs.squares[row])
        for at in range(inputs.starts[row], inputs.starts[row + 1]):
            column = inputs.columns[at]
            moved = multiply_add(inputs.weights[at], change, load(matrix, column, strip))
            store(matrix, column, strip, moved)


@inlined
def _train_position(
    outputs: Rows, targets: Targets, at: int, contexts: int, rate: float, work: Workspace
) -> float:
    rows, copies = work.rows, 2 * work.ring
    first, count = targets.starts[at], targets.starts[at + 1] - targets.starts[at]
    stride = -(-contexts // TILE_COLUMNS) * TILE_COLUMNS
    for target in range(count):
        for strip in range(strip_count(rows)):
            store(rows, copies + target, strip, load(outputs, targets.rows[first + target], strip))
    _score(count, stride, work)
    for target in range(count):
        for context in range(stride):
            work.signs[target * stride + context] = targets.signs[first + target] * (
                context < contexts
            )
    loss = _turn_scores_into_steps(count * stride, rate, work)

    upcoming = first + count
    for strip in range(strip_count(rows)):
        for target in range(count):
            if strip == 0 and upcoming + target < len(targets.rows):
                prefetch(outputs, targets.rows[upcoming + target])
            step = zeros(rows)
            for context in range(contexts):
                factor = work.scores[target * stride + context]
                step = multiply_add(factor, load(rows, work.contexts[context], strip), step)
            row = targets.rows[first + target]
            store(outputs, row, strip, load(outputs, row, strip) + step)
        for context in range(contexts):
            step = zeros(rows)
            for target in range(count):
                factor = work.scores[target * stride + context]
                step = multiply_add(factor, load(rows, copies + target, strip), step)
            place = work.contexts[context]
            store(
                rows, place, strip, multiply_add(work.gains[place], step, load(rows, place, strip))
            )
    return loss


@inlined
def _score(count: int, stride: int, work: Workspace) -> None:
    """Fill whole tiles. What lies past the last target or context is given the sign 0."""
    contexts, copies = work.contexts, 2 * work.ring
    for target in range(0, count, TILE_ROWS):
        for at in range(0, stride, TILE_COLUMNS):
            lefts = (copies + target, copies + target + 1)
            rights = (contexts[at], contexts[at + 1], contexts[at + 2], contexts[at + 3])
            tile = zero_tile(work.rows)
            for strip in range(strip_count(work.rows)):
                tile = add_products(tile, work.rows, lefts, rights, strip)
            store_tile(work.scores, target * stride + at, stride, tile)


@inlined
def _turn_scores_into_steps(size: int, rate: float, work: Workspace) -> float:
    """Replace each score s by rate · sign · σ(-sign · s). Returns the sum of -log σ(sign · s)."""
    lanes = lane_count(work.rows)
    for padding in range(size, size + lanes):
        work.signs[padding] = 0
    loss = zeros(work.score_vectors)
    for at in range(-(-size // lanes)):
        sign = load(work.sign_vectors, at, 0)
        margin = sign * load(work.score_vectors, at, 0)
        wrong = 1 / (1 + _exp(larger(smaller(margin, _LARGEST_SCORE), -_LARGEST_SCORE)))
        store(work.score_vectors, at, 0, wrong * (sign * rate))
        # -log σ(m) = max(-m, 0) - log σ(|m|). In this order, a NaN reaches the loss.
        surprise = _minus_log_of_rest(smaller(wrong, 1 - wrong)) - smaller(0, margin)
        loss = multiply_add(surprise, sign * sign, loss)
    return float(total(loss))


@inlined
def _exp(x: Strip) -> Strip:
    """The Taylor series of exp(x / 32), squared five times."""
    x = x * (1 / 32)
    power = multiply_add(multiply_add(multiply_add(x, 1 / 24, 1 / 6), x, 1 / 2), x, 1)
    power = multiply_add(power, x, 1)
    for _ in range(5):
        power = power * power
    return power


@inlined
def _minus_log_of_rest(u: Strip) -> Strip:
    result = multiply_add(u, _LOG_TERMS[0], _LOG_TERMS[1])
    for term in _LOG_TERMS[2:]:
        result = multiply_add(result, u, term)
    return result
