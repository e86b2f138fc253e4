"""The skip-gram kernel: a window that slides over a block of the corpus.

A word's input x·W is composed once, as the word enters the window. It then learns in the window,
and its whole change goes back to the rows of W that x touches as it leaves.
"""

from typing import NamedTuple

import numpy as np

from rarevec.training.examples import Inputs, Targets, Windows
from rarevec.training.layout import Rows, ThreadBuffers, merge, merge_when_due
from rarevec.training.position import train_position
from rarevec.training.simd import (
    Strip,
    address,
    item,
    load,
    multiply_add,
    prefetch,
    store,
    strip_count,
    zeros,
)
from rarevec.vectors.arrays import Ids
from rarevec.vectors.compiled import hot_kernel, inlined

_LOSS_SAMPLES = 64
_RARE_OVERLAP = 0.1
"""Copies of a word in one window share their step. A rare neighbour is this much of a copy."""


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

    Returns the summed loss and the number of word-context pairs, for a sample of evenly spaced
    positions: the loss would take longer than the learning.
    """
    words, positions = windows.words, len(windows.lefts)
    loss, pairs, next_sample, last_place = 0.0, 0, 0, len(work.entered) - 1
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

        contexts = _list_contexts(windows.lefts[at], centre, windows.rights[at], work)
        if contexts:
            rate = np.float32(rates[0] + (rates[1] - rates[0]) / positions * at)
            following, later = min(at + 1, positions - 1), min(at + 3, positions - 1)
            prefetch(targets.codes, targets.begins[later])
            prefetch(targets.codes, targets.ends[later] - 1)
            codes = targets.codes[targets.begins[at] : targets.ends[at]]
            upcoming = targets.codes[targets.begins[following] : targets.ends[following]]
            is_sampled = at >= next_sample
            loss += train_position(
                weights.outputs, codes, upcoming, contexts, rate, is_sampled, work
            )
            if is_sampled:
                pairs, next_sample = pairs + contexts, at + positions // _LOSS_SAMPLES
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
def _list_contexts(left: int, centre: int, right: int, work: ThreadBuffers) -> int:
    for at in range(right - left - 1):
        other = left + at + (left + at >= centre)
        work.contexts[at] = address(work.window, other & (len(work.window) - 1))
    return right - left - 1


@inlined
def _compose(matrix: Rows, inputs: Inputs, word: int, strip: int) -> Strip:
    if word < inputs.frequent:
        return load(matrix, word, strip)
    vector, columns, weights = zeros(matrix), inputs.columns, inputs.weights
    row = word - inputs.frequent
    for at in range(inputs.starts[row], inputs.starts[row + 1]):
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
