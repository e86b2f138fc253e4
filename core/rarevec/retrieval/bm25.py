"""Okapi BM25 (Robertson and Zaragoza 2009), with Lucene's settings."""

from rarevec.vectors.arrays import Floats

_K1 = 1.2
"""How soon more uses of a word stop counting."""
_B = 0.75
"""How much a text's length counts against it."""


def saturated(uses: Floats, relative_lengths: Floats) -> Floats:
    """What a word's uses in texts are worth. One use in a text of average length is worth 1."""
    return uses * (_K1 + 1) / (uses + _K1 * (1 - _B + _B * relative_lengths))
