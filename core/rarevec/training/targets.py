"""What a position predicts: its word's Huffman path, or its word and some noise words.

Both objectives come down to a list of output rows, on each of which a context should score either
high or low. The kernel knows nothing else about them.
"""

from typing import NamedTuple, Protocol

import numpy as np

from rarevec.vectors.arrays import Doubles, Floats, Ids, Longs
from rarevec.vectors.compiled import kernel

_NOISE_EXPONENT = 0.75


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
