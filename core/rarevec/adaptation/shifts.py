"""The test for a known word that the corpus uses in another meaning.

Such a word's base vector fits its contexts far less than those of other words with as many uses
do. It is also likelier among the words that the corpus overuses.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from rarevec.vectors.arrays import Doubles, Floats, Longs, unit

FEWEST_USES = 10

_FEWEST_WORDS = 50
_LEAST_SPREAD, _MOST_USUAL_FIT = 0.1, 0.42
"""Of ordinary words. A word that fits moderately is not shifted because all others fit better."""
_REMAINING_FIT, _SHIFTED_SPREAD = 0.2, 0.09
"""A shifted word keeps this share of an ordinary word's fit, with this standard deviation."""
_PRIOR, _PER_KEYNESS, _MOST_KEYNESS = -1.6, 0.8, 5.0
"""The log odds of a shift, before the contexts are seen."""
_ENOUGH_USES, _ENOUGH_WORDS = 30, 1500
"""With fewer, the odds are lower: the vector that the word would get is a poor one."""
_SMOOTHING = 3
_SHARE_OF_SUBJECT, _LEAST_TOPICAL = 0.05, 0.3


class SharedWords(NamedTuple):
    """Words that both the corpus and the base have, of which most are ordinary."""

    fits: Floats
    """The cosine of each one's base vector to what its contexts predict."""
    directions: Floats
    families: Longs
    uses: Longs
    expected_uses: Doubles
    """By the base's counts."""


def are_shifted(words: SharedWords) -> NDArray[np.bool_]:
    uses, is_tested = words.uses, words.uses >= FEWEST_USES
    if np.count_nonzero(is_tested) < _FEWEST_WORDS:
        return np.zeros(len(uses), bool)
    inputs = np.column_stack([np.ones(len(uses)), np.log(np.minimum(uses, 100))])
    usual = inputs @ np.linalg.lstsq(inputs, words.fits)[0]
    spread = max(float(np.std((words.fits - usual)[is_tested])), _LEAST_SPREAD)
    usual = usual.clip(0, _MOST_USUAL_FIT)
    keyness = np.log((uses + _SMOOTHING) / (words.expected_uses + _SMOOTHING))
    prior = _PRIOR + _PER_KEYNESS * np.minimum(keyness, _MOST_KEYNESS)
    prior += 2 * np.log(np.minimum(uses / _ENOUGH_USES, 1))
    prior += 1.5 * np.log(min(np.count_nonzero(is_tested) / _ENOUGH_WORDS, 1))

    remaining = _REMAINING_FIT * usual
    # Beyond these, the wider of the two bell curves would win on the wrong side.
    fits = np.clip(words.fits.astype(float), remaining - _SHIFTED_SPREAD, usual + spread)
    evidence = _log_density(fits, remaining, _SHIFTED_SPREAD)
    evidence -= _log_density(fits, usual, spread)
    suspects = is_tested & (evidence + prior > 0)

    # The words of the corpus's own subject stand everywhere in it, so their contexts tell little.
    weights = np.sqrt(uses) * np.maximum(keyness, 0) ** 2 * ~suspects
    topical = _topic_fits(words, weights.astype(np.float32))
    least = max(float(np.quantile(topical[is_tested], 1 - _SHARE_OF_SUBJECT)), _LEAST_TOPICAL)
    return suspects & (topical < least)


def _topic_fits(words: SharedWords, weights: Floats) -> Floats:
    """The cosine of each base vector to the weighted sum of those of all other families."""
    weighted = words.directions * weights[:, None]
    families = np.unique(words.families, return_inverse=True)[1]
    sums = np.zeros_like(weighted)
    np.add.at(sums, families, weighted)
    others = unit(weighted.sum(axis=0) - sums[families])
    fits: Floats = np.einsum("ij,ij->i", others, words.directions)
    return fits


def _log_density(values: Doubles, mean: Doubles, spread: float) -> Doubles:
    density: Doubles = -np.square((values - mean) / spread) / 2 - np.log(spread)
    return density
