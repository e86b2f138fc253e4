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

from rarevec.arrays import Floats, Ids, Longs
from rarevec.compiled import hot_kernel, inlined
from rarevec.training.inputs import Inputs
from rarevec.training.layout import Rows, values, vector_type, zero_rows
from rarevec.training.simd import (
    TILE_COLUMNS,
    TILE_ROWS,
    add_products,
    item,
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
_LOSS_AT_ZERO = float(np.polyval(_LOG_TERMS, 0.5))


class Weights(NamedTuple):
    inputs: Rows
    """W: one row for each column of the input rows."""
    outputs: Rows


class Workspace(NamedTuple):
    """One thread's working memory."""

    window: Rows
    """The words in the window, in a ring whose size is a power of two; then a row of zeros."""
    entered: Rows
    """The same words as they were when they entered."""
    contexts: Longs
    """The places in `window` of the position's contexts."""
    targets: Rows
    """The position's targets, each times its sign, so that a high score is always right."""
    scores: Floats
    """Targets × contexts: first the dot products, then the factors of the steps."""
    score_vectors: Rows
    """The same memory as `scores`."""

    @classmethod
    def create(cls, row: np.dtype[np.void], window: int, most_targets: int) -> Self:
        ring = 1 << (2 * window).bit_length()
        contexts, targets = 2 * window + TILE_COLUMNS, most_targets + TILE_ROWS
        vector = vector_type(row)
        scores = zero_rows(math.ceil(contexts * targets * 4 / vector.itemsize), vector)
        return cls(
            window=zero_rows(ring + 1, row),
            entered=zero_rows(ring, row),
            contexts=np.zeros(contexts, np.int64),
            targets=zero_rows(targets, row),
            scores=values(scores).ravel(),
            score_vectors=scores,
        )


@hot_kernel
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
    loss, pairs, last_place = 0.0, 0, len(work.entered) - 1
    entered = left = max(windows.first - window, 0)
    for at in range(positions):
        centre = windows.first + at
        while left < centre - window:
            _leave(weights.inputs, inputs, words[left], left & last_place, work)
            left += 1
        while entered < min(centre + window + 1, len(words)):
            _enter(weights.inputs, inputs, words[entered], entered & last_place, work)
            entered += 1
        if entered < len(words) and words[entered] < inputs.frequent:
            prefetch(weights.inputs, words[entered])

        contexts = 0
        for other in range(windows.lefts[at], windows.rights[at]):
            work.contexts[contexts] = other & last_place
            contexts += other != centre
        if contexts:
            rate = rates[0] + (rates[1] - rates[0]) * at / positions
            prefetch(targets.codes, targets.begins[min(at + 3, positions - 1)])
            following = min(at + 1, positions - 1)
            codes = targets.codes[targets.begins[at] : targets.ends[at]]
            upcoming = targets.codes[targets.begins[following] : targets.ends[following]]
            loss += _train_position(weights.outputs, codes, upcoming, contexts, rate, work)
            pairs += contexts
    for last in range(left, entered):
        _leave(weights.inputs, inputs, words[last], last & last_place, work)
    return loss, pairs


@hot_kernel
def compose_words(matrix: Rows, inputs: Inputs, first: int, out: Rows) -> None:
    """Write x·W for the words from `first` on."""
    for row in range(len(out)):
        for strip in range(strip_count(matrix)):
            store(out, row, strip, _compose(matrix, inputs, first + row, strip))


@inlined
def _compose(matrix: Rows, inputs: Inputs, word: int, strip: int) -> Strip:
    if word < inputs.frequent:
        return load(matrix, word, strip)
    vector, columns, weights = zeros(matrix), inputs.columns, inputs.weights
    stop = inputs.starts[word - inputs.frequent + 1]
    for at in range(inputs.starts[word - inputs.frequent], stop):
        if strip == 0 and at + _PREFETCH_AHEAD < stop:
            prefetch(matrix, item(columns, at + _PREFETCH_AHEAD))
        vector = multiply_add(item(weights, at), load(matrix, item(columns, at), strip), vector)
    return vector


@inlined
def _enter(matrix: Rows, inputs: Inputs, word: int, place: int, work: Workspace) -> None:
    for strip in range(strip_count(matrix)):
        vector = _compose(matrix, inputs, word, strip)
        store(work.window, place, strip, vector)
        store(work.entered, place, strip, vector)


@inlined
def _leave(matrix: Rows, inputs: Inputs, word: int, place: int, work: Workspace) -> None:
    for strip in range(strip_count(matrix)):
        change = load(work.window, place, strip) - load(work.entered, place, strip)
        if word < inputs.frequent:
            store(matrix, word, strip, load(matrix, word, strip) + change)
            continue
        row = word - inputs.frequent
        # This moves x·W by the squared length of x times the change. Past 1 that would diverge.
        change = change * (1 / max(inputs.squares[row], 1))
        for at in range(inputs.starts[row], inputs.starts[row + 1]):
            column = item(inputs.columns, at)
            moved = multiply_add(item(inputs.weights, at), change, load(matrix, column, strip))
            store(matrix, column, strip, moved)


@inlined
def _train_position(
    outputs: Rows, codes: Ids, upcoming: Ids, contexts: int, rate: float, work: Workspace
) -> float:
    for padding in range(TILE_COLUMNS - 1):
        work.contexts[contexts + padding] = len(work.entered)
    stride = _round_up(contexts, TILE_COLUMNS)
    for target in range(0, len(codes), TILE_ROWS):
        _copy_targets(outputs, codes, target, work)
        _score_targets(target, stride, work)
    loss, scored = _turn_scores_into_steps(_round_up(len(codes), TILE_ROWS) * stride, rate, work)
    for target in range(0, len(codes), 2):
        for ahead in range(target, min(target + 2, len(upcoming))):
            prefetch(outputs, item(upcoming, ahead) >> 1)
        _step_targets(outputs, codes, target, contexts, stride, work)
    for ahead in range(_round_up(len(codes), 2), len(upcoming)):
        prefetch(outputs, item(upcoming, ahead) >> 1)
    for context in range(0, contexts, 2):
        _step_contexts(context, len(codes), stride, work)
    # Whatever only fills up a tile or a vector has scored 0, which costs log 2.
    return loss - (scored - len(codes) * contexts) * _LOSS_AT_ZERO


@inlined
def _copy_targets(outputs: Rows, codes: Ids, first: int, work: Workspace) -> None:
    for target in range(first, first + TILE_ROWS):
        code = item(codes, min(target, len(codes) - 1))
        sign = _sign(code) * (target < len(codes))
        for strip in range(strip_count(outputs)):
            store(work.targets, target, strip, load(outputs, code >> 1, strip) * sign)


@inlined
def _score_targets(first: int, stride: int, work: Workspace) -> None:
    targets, places = (first, first + 1), work.contexts
    for at in range(0, stride, TILE_COLUMNS):
        contexts = (
            item(places, at),
            item(places, at + 1),
            item(places, at + 2),
            item(places, at + 3),
        )
        tile = zero_tile(work.window)
        for strip in range(strip_count(work.window)):
            tile = add_products(tile, work.targets, targets, work.window, contexts, strip)
        store_tile(work.scores, first * stride + at, stride, tile)


@inlined
def _turn_scores_into_steps(size: int, rate: float, work: Workspace) -> tuple[float, int]:
    """Replace each score s by rate · σ(-s). Returns the sum of -log σ(s), and over how many."""
    lanes = lane_count(work.window)
    scored = _round_up(size, lanes)
    work.scores[size:scored] = 0
    loss = zeros(work.score_vectors)
    for at in range(scored // lanes):
        score = load(work.score_vectors, at, 0)
        wrong = 1 / (1 + _exp(larger(smaller(score, _LARGEST_SCORE), -_LARGEST_SCORE)))
        store(work.score_vectors, at, 0, wrong * rate)
        # -log σ(s) = -log σ(|s|) - min(0, s). With the arguments in this order, a NaN is kept.
        loss = loss + (_minus_log_of_rest(smaller(wrong, 1 - wrong)) - smaller(0, score))
    return float(total(loss)), scored


@inlined
def _step_targets(
    outputs: Rows, codes: Ids, first: int, contexts: int, stride: int, work: Workspace
) -> None:
    """Two at a time, so that each context is loaded once for both."""
    for strip in range(strip_count(outputs)):
        step = next_step = zeros(outputs)
        for context in range(contexts):
            vector = load(work.window, item(work.contexts, context), strip)
            at = first * stride + context
            step = multiply_add(item(work.scores, at), vector, step)
            next_step = multiply_add(item(work.scores, at + stride), vector, next_step)
        _move_target(outputs, item(codes, first), strip, step)
        if first + 1 < len(codes):
            _move_target(outputs, item(codes, first + 1), strip, next_step)


@inlined
def _move_target(outputs: Rows, code: int, strip: int, step: Strip) -> None:
    row = code >> 1
    store(outputs, row, strip, multiply_add(_sign(code), step, load(outputs, row, strip)))


@inlined
def _step_contexts(first: int, targets: int, stride: int, work: Workspace) -> None:
    """Two at a time, as above. After an odd number, the second is the row of zeros: not stored."""
    place, next_place = item(work.contexts, first), item(work.contexts, first + 1)
    for strip in range(strip_count(work.window)):
        moved, next_moved = load(work.window, place, strip), load(work.window, next_place, strip)
        for target in range(targets):
            vector = load(work.targets, target, strip)
            at = target * stride + first
            moved = multiply_add(item(work.scores, at), vector, moved)
            next_moved = multiply_add(item(work.scores, at + 1), vector, next_moved)
        store(work.window, place, strip, moved)
        if next_place < len(work.entered):
            store(work.window, next_place, strip, next_moved)


@inlined
def _sign(code: int) -> int:
    return 1 - 2 * (code & 1)


@inlined
def _round_up(number: int, multiple: int) -> int:
    return (number + multiple - 1) // multiple * multiple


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
