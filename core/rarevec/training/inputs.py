"""The input rows of Sergienya and Schütze (2015, section 2): a word's vector is its row times W."""

import math
from concurrent.futures import Executor
from typing import NamedTuple

import numpy as np

from rarevec.monitor import Monitor
from rarevec.training.settings import Scaling, TrainingSettings, Weighting
from rarevec.training.vocabulary import LINE_END, REACH, Vocabulary
from rarevec.vectors.arrays import Floats, Ids, Longs
from rarevec.vectors.compiled import kernel

_BLOCK_SIZE = 1 << 18
_WORDS_PER_TASK = 1 << 13


class Inputs(NamedTuple):
    """Words below `frequent` are one-hot. Word `frequent + i` has sparse row i."""

    frequent: int
    starts: Longs
    columns: Ids
    weights: Floats
    squares: Floats
    """The squared length of each sparse row."""


def build_inputs(
    vocabulary: Vocabulary, settings: TrainingSettings, pool: Executor, monitor: Monitor
) -> Inputs:
    frequent = vocabulary.count_frequent(settings)
    rare = len(vocabulary.words) - frequent
    if not rare:
        no_values = np.zeros(0, np.float32)
        return Inputs(frequent, np.zeros(1, np.int64), np.zeros(0, np.int32), no_values, no_values)

    ends = np.cumsum(2 * REACH * vocabulary.counts[frequent:])
    begins = np.append(0, ends[:-1])
    contexts, filled = np.empty(ends[-1], np.int32), begins.copy()
    totals = np.zeros(len(vocabulary.words), np.int64)
    length = vocabulary.corpus.length
    for start in range(0, length, _BLOCK_SIZE):
        monitor.report("Collecting the contexts of rare words", start, length, "tokens")
        tokens = vocabulary.read(start - REACH, start + _BLOCK_SIZE + REACH)
        _collect_contexts(tokens, frequent, contexts, filled, totals)

    log_shares = np.log(np.maximum(totals, 1) / max(totals.sum(), 1)).astype(np.float32)
    is_ppmi = settings.weighting == Weighting.PPMI

    def weigh(first: int) -> tuple[Longs, Ids, Floats]:
        part = slice(first, first + _WORDS_PER_TASK)
        return _weigh(contexts, begins[part], filled[part], frequent + first, log_shares, is_ppmi)

    pieces: list[tuple[Longs, Ids, Floats]] = []
    for piece in pool.map(weigh, range(0, rare, _WORDS_PER_TASK)):
        monitor.report("Weighing the contexts", len(pieces) * _WORDS_PER_TASK, rare, "words")
        pieces.append(piece)
    sizes, columns, weights = map(np.concatenate, zip(*pieces, strict=True))
    starts = np.append(0, np.cumsum(sizes))
    columns += vocabulary.count_columns(settings) - len(vocabulary.words)
    squares = _scale(starts, weights, settings.scaling == Scaling.UNIT, weights.max())
    return Inputs(frequent, starts, columns, weights, squares)


@kernel
def _collect_contexts(
    tokens: Ids, frequent: int, contexts: Ids, filled: Longs, totals: Longs
) -> None:
    """Append each rare word's neighbours to its list, and count every word's neighbours."""
    words_before = np.zeros(len(tokens) + 1, np.int32)
    for at, token in enumerate(tokens):
        words_before[at + 1] = words_before[at] + (token >= 0)
    line_start = 0
    for line_end in range(len(tokens) + 1):
        if line_end < len(tokens) and tokens[line_end] != LINE_END:
            continue
        for at in range(max(line_start, REACH), min(line_end, len(tokens) - REACH)):
            word = tokens[at]
            if word < 0:
                continue
            left, right = max(at - REACH, line_start), min(at + REACH + 1, line_end)
            totals[word] += words_before[right] - words_before[left] - 1
            if word >= frequent:
                end = filled[word - frequent]
                for other in range(left, right):
                    if other != at and tokens[other] >= 0:
                        contexts[end] = tokens[other]
                        end += 1
                filled[word - frequent] = end
        line_start = line_end + 1


@kernel
def _weigh(
    contexts: Ids, begins: Longs, ends: Longs, first_word: int, log_shares: Floats, is_ppmi: bool
) -> tuple[Longs, Ids, Floats]:
    """Turn lists of neighbours into rows. PPMI(w, c) = max(0, log(P(c | w) / P(c)))."""
    room = (ends - begins).sum() + len(begins)
    sizes = np.empty(len(begins), np.int64)
    columns, weights = np.empty(room, np.int32), np.empty(room, np.float32)
    counts = np.zeros(len(log_shares), np.int32)
    used = 0
    for row in range(len(begins)):
        row_start, log_total = used, math.log(max(ends[row] - begins[row], 1))
        for at in range(begins[row], ends[row]):
            counts[contexts[at]] += 1
        for at in range(begins[row], ends[row]):
            context = contexts[at]
            count, counts[context] = counts[context], 0
            if count:
                log_count = math.log(count) if count > 1 else 0.0
                weight = log_count - log_total - log_shares[context] if is_ppmi else 1.0
                columns[used], weights[used] = context, weight
                used += weight > 0
        if used == row_start:  # A word with no telling context still needs a vector: its own.
            columns[used], weights[used] = first_word + row, 1
            used += 1
        sizes[row] = used - row_start
    return sizes, columns[:used], weights[:used]


@kernel
def _scale(starts: Longs, weights: Floats, to_unit_length: bool, maximum: np.float32) -> Floats:
    squares = np.empty(len(starts) - 1, np.float32)
    for row in range(len(squares)):
        square = 0.0
        for at in range(starts[row], starts[row + 1]):
            square += weights[at] ** 2
        factor = 1 / (math.sqrt(square) if to_unit_length else maximum)
        for at in range(starts[row], starts[row + 1]):
            weights[at] *= factor
        squares[row] = square * factor**2
    return squares
