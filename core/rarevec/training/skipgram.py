"""The skip-gram kernel: a window that slides over a block of the corpus.

A word's input x·W is composed once, as the word enters the window. It then learns in the window,
and its whole change goes back to the rows of W that x touches as it leaves.

All the contexts of a position predict the same targets, so a position is three small matrix
products on rows that sit in the first-level cache: the scores, the step of the targets, and the
step of the contexts. Both steps use the values from before the position; a step that saw the other
would diverge.
"""

from typing import NamedTuple

import numpy as np

from rarevec.training.examples import Inputs, Targets, Windows
from rarevec.training.layout import Rows, ThreadBuffers, matrix_holding, merge, merge_when_due
from rarevec.training.simd import (
    TILE_COLUMNS,
    TILE_ROWS,
    Strip,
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
from rarevec.vectors.arrays import Ids
from rarevec.vectors.compiled import hot_kernel, inlined

_PREFETCH_AHEAD = 6
_RARE_OVERLAP = 0.1

_LARGEST_SCORE = 16.0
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


@hot_kernel
def train_windows(
    weights: Weights,
    inputs: Inputs,
    windows: Windows,
    targets: Targets,
    window: int,
    rates: tuple[float, float],
    work: ThreadBuffers,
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
            _leave(weights.inputs, inputs, words, left, window, work)
            left += 1
        while entered < min(centre + window + 1, len(words)):
            _enter(weights.inputs, inputs, words[entered], entered & last_place, work)
            entered += 1
        if entered < len(words) and words[entered] < inputs.frequent:
            prefetch(weights.inputs, words[entered])
        merge_when_due(at, weights.outputs, work.replicas)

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
            loss += train_position(weights.outputs, codes, upcoming, contexts, rate, work)
            pairs += contexts
    for last in range(left, entered):
        _leave(weights.inputs, inputs, words, last, window, work)
    for row in range(len(work.replicas.rows)):
        merge(row, weights.outputs, work.replicas)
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
def _enter(matrix: Rows, inputs: Inputs, word: int, place: int, work: ThreadBuffers) -> None:
    for strip in range(strip_count(matrix)):
        vector = _compose(matrix, inputs, word, strip)
        store(work.window, place, strip, vector)
        store(work.entered, place, strip, vector)


@inlined
def _leave(
    matrix: Rows, inputs: Inputs, words: Ids, position: int, window: int, work: ThreadBuffers
) -> None:
    word, place = words[position], position & (len(work.entered) - 1)
    copies = _count_copies(words, position, window, inputs.frequent)
    for strip in range(strip_count(matrix)):
        change = load(work.window, place, strip) - load(work.entered, place, strip)
        if word < inputs.frequent:
            store(matrix, word, strip, multiply_add(1 / copies, change, load(matrix, word, strip)))
            continue
        row = word - inputs.frequent
        # This moves x·W by the squared length of x times the change. Past 1 that would diverge.
        change = change * (1 / (copies * max(inputs.squares[row], 1)))
        for at in range(inputs.starts[row], inputs.starts[row + 1]):
            column = item(inputs.columns, at)
            moved = multiply_add(item(inputs.weights, at), change, load(matrix, column, strip))
            store(matrix, column, strip, moved)


@inlined
def _count_copies(words: Ids, position: int, window: int, frequent: int) -> float:
    """How many words near `position` write to the same rows of W as its word does.

    They learn side by side, unaware of each other, so the sum of their changes would overshoot and
    repetitive text would diverge. Rare neighbours count in part: they share the contexts here.
    """
    same = rare = 0
    for other in range(max(position - window, 0), min(position + window + 1, len(words))):
        same += item(words, other) == words[position]
        rare += item(words, other) >= frequent
    return same if words[position] < frequent else same + (rare - same) * _RARE_OVERLAP


@inlined
def train_position(
    outputs: Rows, codes: Ids, upcoming: Ids, contexts: int, rate: float, work: ThreadBuffers
) -> float:
    """Learn from the first `contexts` of `work.contexts`, and return their summed loss.

    `upcoming` are the next position's codes, whose rows are fetched meanwhile.
    """
    for padding in range(TILE_COLUMNS - 1):
        work.contexts[contexts + padding] = len(work.entered)
    stride = _round_up(contexts, TILE_COLUMNS)
    for target in range(0, len(codes), TILE_ROWS):
        _copy_targets(outputs, codes, target, work)
        _score_targets(target, stride, work)
    loss, scored = _turn_scores_into_steps(_round_up(len(codes), TILE_ROWS) * stride, rate, work)
    for target in range(0, len(codes), 2):
        for ahead in range(target, min(target + 2, len(upcoming))):
            _prefetch_target(outputs, item(upcoming, ahead), work)
        _step_targets(outputs, codes, target, contexts, stride, work)
    for ahead in range(_round_up(len(codes), 2), len(upcoming)):
        _prefetch_target(outputs, item(upcoming, ahead), work)
    for context in range(0, contexts, 2):
        _step_contexts(context, len(codes), stride, work)
    # Whatever only fills up a tile or a vector has scored 0, which costs log 2.
    return loss - (scored - len(codes) * contexts) * _LOSS_AT_ZERO


@inlined
def _prefetch_target(outputs: Rows, code: int, work: ThreadBuffers) -> None:
    prefetch(matrix_holding(code >> 1, outputs, work.replicas.rows), code >> 1)


@inlined
def _copy_targets(outputs: Rows, codes: Ids, first: int, work: ThreadBuffers) -> None:
    for target in range(first, first + TILE_ROWS):
        code = item(codes, min(target, len(codes) - 1))
        home, sign = (
            matrix_holding(code >> 1, outputs, work.replicas.rows),
            _sign(code) * (target < len(codes)),
        )
        for strip in range(strip_count(outputs)):
            store(work.targets, target, strip, load(home, code >> 1, strip) * sign)


@inlined
def _score_targets(first: int, stride: int, work: ThreadBuffers) -> None:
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
def _turn_scores_into_steps(size: int, rate: float, work: ThreadBuffers) -> tuple[float, int]:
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
    outputs: Rows, codes: Ids, first: int, contexts: int, stride: int, work: ThreadBuffers
) -> None:
    """Two at a time, so that each context is loaded once for both."""
    for strip in range(strip_count(outputs)):
        step = next_step = zeros(outputs)
        for context in range(contexts):
            vector = load(work.window, item(work.contexts, context), strip)
            at = first * stride + context
            step = multiply_add(item(work.scores, at), vector, step)
            next_step = multiply_add(item(work.scores, at + stride), vector, next_step)
        _move_target(outputs, item(codes, first), strip, step, work)
        if first + 1 < len(codes):
            _move_target(outputs, item(codes, first + 1), strip, next_step, work)


@inlined
def _move_target(outputs: Rows, code: int, strip: int, step: Strip, work: ThreadBuffers) -> None:
    row, home = code >> 1, matrix_holding(code >> 1, outputs, work.replicas.rows)
    store(home, row, strip, multiply_add(_sign(code), step, load(home, row, strip)))


@inlined
def _step_contexts(first: int, targets: int, stride: int, work: ThreadBuffers) -> None:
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
