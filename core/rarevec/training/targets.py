"""What a position predicts: its word's Huffman path, or its word and some noise words.

Both objectives come down to a list of output rows, each with a sign: +1 where the context should
score high, -1 where it should score low. The kernel knows nothing else about them.
"""

from typing import NamedTuple, Protocol

import numpy as np

from rarevec.arrays import Doubles, Floats, Ids, Longs
from rarevec.compiled import kernel

_NOISE_EXPONENT = 0.75


class Targets(NamedTuple):
    """Item i has `rows[starts[i]:starts[i + 1]]`, and the same stretch of `signs`."""

    starts: Longs
    rows: Ids
    signs: Floats


class Predictor(Protocol):
    most_targets: int

    def targets(self, words: Ids, random: np.random.Generator) -> Targets: ...


class HierarchicalSoftmax:
    def __init__(self, counts: Longs) -> None:
        self.paths = Targets(*_huffman_paths(counts))
        self.most_targets = int(np.diff(self.paths.starts).max())

    def targets(self, words: Ids, random: np.random.Generator) -> Targets:
        return Targets(*_copy_paths(words, *self.paths))


class NegativeSampling:
    """All the contexts of a position share its noise words, drawn by count to the power 0.75."""

    def __init__(self, counts: Longs, negatives: int) -> None:
        self._chances, self._aliases = _alias_table(counts**_NOISE_EXPONENT)
        self.most_targets = negatives + 1

    def targets(self, words: Ids, random: np.random.Generator) -> Targets:
        draws = random.random((len(words), self.most_targets - 1))
        return Targets(*_add_noise(words, draws, self._chances, self._aliases))


@kernel
def _huffman_paths(counts: Longs) -> tuple[Longs, Ids, Floats]:
    """Huffman's algorithm with two queues, for `counts` in descending order. Row 0 is the root."""
    leaves = len(counts)
    root = 2 * leaves - 2
    weights = np.zeros(root + 1, np.int64)
    weights[:leaves] = counts
    parents, turns = np.zeros(root + 1, np.int64), np.zeros(root + 1, np.float32)
    leaf, inner = leaves - 1, leaves
    for node in range(leaves, root + 1):
        for turn in (1.0, -1.0):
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
    rows, signs = np.empty(starts[-1], np.int32), np.empty(starts[-1], np.float32)
    for word in range(leaves):
        node = word
        for at in range(starts[word + 1] - 1, starts[word] - 1, -1):
            rows[at], signs[at] = root - parents[node], turns[node]
            node = parents[node]
    return starts, rows, signs


@kernel
def _copy_paths(
    words: Ids, path_starts: Longs, path_rows: Ids, path_signs: Floats
) -> tuple[Longs, Ids, Floats]:
    starts = np.zeros(len(words) + 1, np.int64)
    for at, word in enumerate(words):
        starts[at + 1] = starts[at] + path_starts[word + 1] - path_starts[word]
    rows, signs = np.empty(starts[-1], np.int32), np.empty(starts[-1], np.float32)
    for at, word in enumerate(words):
        shift = path_starts[word] - starts[at]
        for step in range(starts[at], starts[at + 1]):
            rows[step], signs[step] = path_rows[step + shift], path_signs[step + shift]
    return starts, rows, signs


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
def _add_noise(
    words: Ids, draws: Doubles, chances: Floats, aliases: Ids
) -> tuple[Longs, Ids, Floats]:
    width = draws.shape[1] + 1
    rows, signs = np.empty(len(words) * width, np.int32), np.empty(len(words) * width, np.float32)
    for at, word in enumerate(words):
        rows[at * width], signs[at * width] = word, 1
        for draw in range(1, width):
            scaled = draws[at, draw - 1] * len(chances)
            slot = int(scaled)
            alias = aliases[slot]
            noise = slot if scaled - slot < chances[slot] else alias
            rows[at * width + draw], signs[at * width + draw] = noise, 0 if noise == word else -1
    return np.arange(len(words) + 1) * width, rows, signs
