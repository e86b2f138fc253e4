"""Making the trained vectors of rare words fit to stand beside those of frequent words."""

import numpy as np

from rarevec.training.examples import Inputs
from rarevec.vectors.arrays import Floats, Longs, lengths, unit

_OWN_SHARE, _MOST_OWN = 4.0, 0.85
"""The random share of a direction is 4 Σx⁴ ÷ √n for an input row x and n uses, up to 0.85."""
_ROWS_AT_ONCE = 1 << 13


def set_rare_words_apart(vectors: Floats, inputs: Inputs, counts: Longs, seed: int) -> None:
    """In place, for input rows of length 1. Lengths stay as they are.

    As sums of many rows of W, rare words share a mean, which is taken out. A word with few uses
    and few contexts is nearly a copy of those contexts, and would be their nearest neighbour. So a
    share of its direction becomes random: the more, the less was seen of it.
    """
    rare, uses = vectors[inputs.frequent :], counts[inputs.frequent :]
    if len(rare) < vectors.shape[1]:  # Too few to have a mean apart from their meanings.
        return
    mean = (uses / uses.sum() / lengths(rare)).astype(np.float32) @ rare
    concentration = np.add.reduceat(np.square(np.square(inputs.weights)), inputs.starts[:-1])
    shares = np.minimum(_OWN_SHARE * concentration / np.sqrt(uses), _MOST_OWN)[:, None]
    random = np.random.default_rng(seed)
    for start in range(0, len(rare), _ROWS_AT_ONCE):
        part, share = rare[start : start + _ROWS_AT_ONCE], shares[start : start + _ROWS_AT_ONCE]
        own = unit(random.standard_normal(part.shape, np.float32))
        mixed = np.sqrt(1 - share) * unit(unit(part) - mean) + np.sqrt(share) * own
        part[:] = unit(mixed) * lengths(part)[:, None]
