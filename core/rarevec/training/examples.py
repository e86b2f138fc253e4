"""What skip-gram learns from: each word's input row, and each position's window and targets.

A word's vector is its input row times W (Sergienya and Schütze 2015, section 2).

The targets are the word's Huffman path, or the word and some noise words. Both objectives come down
to a list of output rows, on each of which a context should score either high or low.
"""

import math
from concurrent.futures import Executor
from typing import NamedTuple

import numpy as np

from rarevec.monitor import Monitor
from rarevec.training.settings import Scaling, TrainingSettings, Weighting
from rarevec.training.vocabulary import LINE_END, REACH, Vocabulary
from rarevec.vectors.arrays import Doubles, Floats, Ids, Longs
from rarevec.vectors.compiled import inlined, kernel

_BLOCK_SIZE = 1 << 18
_WORDS_PER_TASK = 1 << 13

_NOISE_EXPONENT = 0.75
_NOISE_USES = 4
"""Positions that share one draw of noise words, whose rows are then in the processor's cache."""
_NOISE_SPACING = 32
"""Positions between two uses of a draw. No context of a usual window is in both."""

# SplitMix64 (Steele et al. 2014).
_GOLDEN_GAMMA = np.uint64(0x9E3779B97F4A7C15)
_FIRST_MIXER = np.uint64(0xBF58476D1CE4E5B9)
_SECOND_MIXER = np.uint64(0x94D049BB133111EB)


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
    room = ends[-1] - begins[0] + len(begins)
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


class Windows(NamedTuple):
    """`words[first + i]` is predicted from each other word in `words[lefts[i]:rights[i]]`."""

    words: Ids
    first: int
    lefts: Ids
    rights: Ids

    @property
    def centres(self) -> Ids:
        return self.words[self.first : self.first + len(self.lefts)]


def draw_windows(
    vocabulary: Vocabulary, block: range, window: int, keep: Floats, random: np.random.Generator
) -> Windows:
    """Windows for the positions in `block`. They reach into the blocks on either side."""
    margin = 2 * window
    tokens = vocabulary.read(block.start - margin, block.stop + margin)
    return Windows(*_draw(tokens, margin, window, keep, _new_stream(random)))


def _new_stream(random: np.random.Generator) -> int:
    return int(random.integers(1 << 62))


@inlined
def _uniform(place: int) -> float:
    """The random number from 0 to 1 at a place of a stream. An array of NumPy's takes longer."""
    bits = np.uint64(place) * _GOLDEN_GAMMA
    bits = (bits ^ (bits >> np.uint64(30))) * _FIRST_MIXER
    bits = (bits ^ (bits >> np.uint64(27))) * _SECOND_MIXER
    return float(np.int64(bits >> np.uint64(11))) / (1 << 53)


@kernel
def _draw(
    tokens: Ids, margin: int, window: int, keep: Floats, stream: int
) -> tuple[Ids, int, Ids, Ids]:
    words = np.empty(len(tokens), np.int32)
    lefts, rights = np.empty(len(tokens), np.int32), np.empty(len(tokens), np.int32)
    kept = first = last = line_start = 0
    for at in range(len(tokens) + 1):
        if at == margin:
            first = kept
        if at == len(tokens) - margin:
            last = kept
        if at == len(tokens) or tokens[at] == LINE_END:
            for centre in range(line_start, kept):
                # As in word2vec, a reach of 1 to `window` makes nearer words count for more.
                reach = 1 + int(_uniform(stream + len(tokens) + centre) * window)
                lefts[centre] = max(centre - reach, line_start)
                rights[centre] = min(centre + reach + 1, kept)
            line_start = kept
        elif tokens[at] >= 0:
            words[kept] = tokens[at]
            kept += _uniform(stream + at) < keep[tokens[at]]
    return words[:kept], first, lefts[first:last], rights[first:last]


class Targets(NamedTuple):
    """Position i has `codes[begins[i]:ends[i]]`. A code is 2 × row, plus 1 for a low score."""

    begins: Longs
    ends: Longs
    codes: Ids


class HierarchicalSoftmax:
    def __init__(self, counts: Doubles) -> None:
        self._starts, self._codes = _huffman_paths(counts)
        self.most_targets = int(np.diff(self._starts).max())

    def targets(self, words: Ids, random: np.random.Generator) -> Targets:
        return Targets(self._starts.take(words), self._starts.take(words + 1), self._codes)


class NegativeSampling:
    """Noise words are drawn by count to the power 0.75.

    All the contexts of a position share them, and so do a few later positions.
    """

    def __init__(self, counts: Longs, negatives: int) -> None:
        chances = np.float_power(counts, _NOISE_EXPONENT)
        chances /= chances.mean()
        self._outcomes = np.column_stack(
            [_find_aliases(chances), np.arange(len(counts), dtype=np.int32)]
        )
        self._chances = chances.astype(np.float32)
        self.most_targets = negatives + 1

    def targets(self, words: Ids, random: np.random.Generator) -> Targets:
        negatives, stream = self.most_targets - 1, _new_stream(random)
        starts, codes = _add_noise(words, negatives, stream, self._chances, self._outcomes)
        return Targets(starts[:-1], starts[1:], codes)


@kernel
def _huffman_paths(counts: Doubles) -> tuple[Longs, Ids]:
    """Huffman's algorithm with two queues, for `counts` in descending order. Row 0 is the root."""
    leaves = len(counts)
    root = 2 * leaves - 2
    weights = np.zeros(root + 1)
    for leaf in range(leaves):  # Assigning to a slice would take seconds to compile.
        weights[leaf] = counts[leaf]
    parents, turns = np.zeros(root + 1, np.int64), np.zeros(root + 1, np.int8)
    leaf, inner = leaves - 1, leaves
    for node in range(leaves, root + 1):
        for turn in (0, 1):
            if leaf >= 0 and (inner == node or weights[leaf] <= weights[inner]):
                child, leaf = leaf, leaf - 1
            else:
                child, inner = inner, inner + 1
            weights[node] += weights[child]
            parents[child], turns[child] = node, turn

    depths = np.zeros(root + 1, np.int64)
    for node in range(root - 1, -1, -1):
        depths[node] = depths[parents[node]] + 1
    starts = np.zeros(leaves + 1, np.int64)
    for word in range(leaves):
        starts[word + 1] = starts[word] + depths[word]
    codes = np.empty(starts[-1], np.int32)
    for word in range(leaves):
        node = word
        for at in range(starts[word + 1] - 1, starts[word] - 1, -1):
            codes[at] = 2 * (root - parents[node]) + turns[node]
            node = parents[node]
    return starts, codes


@kernel
def _find_aliases(chances: Doubles) -> Ids:
    """Vose's alias method: slot i gives i with its chance, and otherwise its alias.

    `chances` come as weights with a mean of 1, and are changed in place.
    """
    aliases = np.empty(len(chances), np.int32)
    # Two stacks in one array: slots with a chance below 1 from its start, the others from its end.
    slots, small, large = np.empty(len(chances), np.int32), 0, len(chances)
    for slot in range(len(chances)):
        aliases[slot] = slot
        if chances[slot] < 1:
            slots[small], small = slot, small + 1
        else:
            slots[large - 1], large = slot, large - 1
    while small and large < len(chances):
        slot, donor = slots[small - 1], slots[large]
        aliases[slot] = donor
        chances[donor] -= 1 - chances[slot]
        if chances[donor] < 1:
            slots[small - 1], large = donor, large + 1
        else:
            small -= 1
    return aliases


@kernel
def _add_noise(
    words: Ids, negatives: int, stream: int, chances: Floats, outcomes: Ids
) -> tuple[Longs, Ids]:
    """Each word, then its noise words. A draw of the word itself is passed over, as in word2vec."""
    starts, used = np.zeros(len(words) + 1, np.int64), 0
    codes = np.empty(len(words) * (1 + negatives), np.int32)
    drawn = np.empty(_NOISE_SPACING * negatives, np.int32)
    for at, word in enumerate(words):
        if at % (_NOISE_SPACING * _NOISE_USES) == 0:
            for draw in range(len(drawn)):
                scaled = _uniform(stream + at * negatives + draw) * len(chances)
                slot = np.uint32(scaled)
                # Its alias or the slot itself, by index: a branch would often be guessed wrong.
                drawn[draw] = outcomes[slot, np.uint8(scaled - slot < chances[slot])]
        codes[used] = 2 * word
        used += 1
        for draw in range(negatives):
            noise = drawn[at % _NOISE_SPACING * negatives + draw]
            codes[used] = 2 * noise + 1
            used += noise != word
        starts[at + 1] = used
    return starts, codes[:used]
