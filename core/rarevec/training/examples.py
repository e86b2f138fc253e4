"""The examples that skip-gram learns from: each position's context window, and its targets.

The targets are the word's Huffman path, or the word and some noise words. Both objectives come down
to a list of output rows, on each of which a context should score either high or low.
"""

from typing import NamedTuple, Protocol

import numpy as np

from rarevec.training.vocabulary import LINE_END, Vocabulary
from rarevec.vectors.arrays import Doubles, Floats, Ids, Longs
from rarevec.vectors.compiled import kernel

_NOISE_EXPONENT = 0.75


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
    draws = random.random((2, len(tokens)), np.float32)
    return Windows(*_draw(tokens, margin, window, keep, draws[0], draws[1]))


@kernel
def _draw(
    tokens: Ids, margin: int, window: int, keep: Floats, keep_draws: Floats, reach_draws: Floats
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
                reach = 1 + int(reach_draws[centre] * window)
                lefts[centre] = max(centre - reach, line_start)
                rights[centre] = min(centre + reach + 1, kept)
            line_start = kept
        elif tokens[at] >= 0:
            words[kept] = tokens[at]
            kept += keep_draws[at] < keep[tokens[at]]
    return words[:kept], first, lefts[first:last], rights[first:last]


class Targets(NamedTuple):
    """Position i has `codes[begins[i]:ends[i]]`. A code is 2 × row, plus 1 for a low score."""

    begins: Longs
    ends: Longs
    codes: Ids


class Predictor(Protocol):
    most_targets: int

    def targets(self, words: Ids, random: np.random.Generator) -> Targets: ...


class HierarchicalSoftmax:
    def __init__(self, counts: Doubles) -> None:
        self._starts, self._codes = _huffman_paths(counts)
        self.most_targets = int(np.diff(self._starts).max())

    def targets(self, words: Ids, random: np.random.Generator) -> Targets:
        return Targets(self._starts.take(words), self._starts.take(words + 1), self._codes)


class NegativeSampling:
    """All the contexts of a position share its noise words, drawn by count to the power 0.75."""

    def __init__(self, counts: Longs, negatives: int) -> None:
        self._chances, self._aliases = _alias_table(np.float_power(counts, _NOISE_EXPONENT))
        self.most_targets = negatives + 1

    def targets(self, words: Ids, random: np.random.Generator) -> Targets:
        draws = random.random((len(words), self.most_targets - 1))
        starts, codes = _add_noise(words, draws, self._chances, self._aliases)
        return Targets(starts[:-1], starts[1:], codes)


@kernel
def _huffman_paths(counts: Doubles) -> tuple[Longs, Ids]:
    """Huffman's algorithm with two queues, for `counts` in descending order. Row 0 is the root."""
    leaves = len(counts)
    root = 2 * leaves - 2
    weights = np.zeros(root + 1)
    weights[:leaves] = counts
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
def _alias_table(weights: Doubles) -> tuple[Floats, Ids]:
    """Vose's alias method: slot i gives i with its chance, and otherwise its alias."""
    chances = weights * (len(weights) / weights.sum())
    aliases = np.arange(len(weights)).astype(np.int32)
    small = [slot for slot in range(len(weights)) if chances[slot] < 1]
    large = [slot for slot in range(len(weights)) if chances[slot] >= 1]
    while small and large:
        slot, donor = small.pop(), large[-1]
        aliases[slot] = donor
        chances[donor] -= 1 - chances[slot]
        if chances[donor] < 1:
            small.append(large.pop())
    return chances.astype(np.float32), aliases


@kernel
def _add_noise(words: Ids, draws: Doubles, chances: Floats, aliases: Ids) -> tuple[Longs, Ids]:
    """Each word, then its noise words. A draw of the word itself is passed over, as in word2vec."""
    starts, used = np.zeros(len(words) + 1, np.int64), 0
    codes = np.empty(len(words) + draws.size, np.int32)
    for at, word in enumerate(words):
        codes[used] = 2 * word
        used += 1
        for draw in range(draws.shape[1]):
            scaled = draws[at, draw] * len(chances)
            slot = int(scaled)
            alias = aliases[slot]
            noise = alias + (slot - alias) * (scaled - slot < chances[slot])  # No branch to guess.
            codes[used] = 2 * noise + 1
            used += noise != word
        starts[at + 1] = used
    return starts, codes[:used]
