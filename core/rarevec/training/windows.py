"""Subsampling a stretch of the corpus, and drawing the context window of each position."""

from typing import NamedTuple

import numpy as np

from rarevec.training.vocabulary import LINE_END, Vocabulary
from rarevec.vectors.arrays import Floats, Ids
from rarevec.vectors.compiled import kernel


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
