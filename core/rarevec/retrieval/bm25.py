"""Okapi BM25 (Robertson and Zaragoza 2009), with Lucene's settings."""

import numpy as np

from rarevec.vectors.arrays import Doubles, Floats, Longs

_K1 = 1.2
"""How soon more uses of a word stop counting."""
_B = 0.75
"""How much a text's length counts against it."""


def idf(frequencies: Longs, texts: int) -> Doubles:
    """The inverse document frequency of words that are in so many of the `texts`."""
    return np.log1p((texts - frequencies + 0.5) / (frequencies + 0.5))


def saturated(uses: Floats, relative_lengths: Floats) -> Floats:
    """What a word's uses in texts are worth. One use in a text of average length is worth 1."""
    return uses * (_K1 + 1) / (uses + _K1 * (1 - _B + _B * relative_lengths))
