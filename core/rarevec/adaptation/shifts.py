"""The test for a known word that the corpus uses in another meaning.

Such a word's base vector fits its contexts far less than those of other words with as many uses
do. So does that of a word which merely keeps other company, and further signs tell the two apart.
"""

from typing import NamedTuple

import numpy as np

from rarevec.vectors.arrays import Doubles, Floats, Longs, Mask, unit

FEWEST_USES = 10

_FEWEST_WORDS = 50
MOST_FIT = 0.3
"""A word that fits better has its usual meaning, whatever else speaks against that."""
_MOST_USUAL_FIT = 0.42
"""A word that fits moderately is not shifted because all others fit better."""
_POOR_FIT, _ENOUGH_USES = 0.12, 30
"""The share of words with so many uses that fit worse tells how technical the corpus is."""
_LEAST_AGREEMENT = 0.2
_SMOOTHING = 3
_RARE = 2e-5
"""A share of the base's text."""


class SharedWords(NamedTuple):
    """Words that both the corpus and the base have, of which most are ordinary."""

    fits: Floats
    """The cosine of each one's base vector to what its contexts predict."""
    directions: Floats
    families: Longs
    uses: Longs
    """Without formulas."""
    corpus_shares: Doubles
    base_shares: Doubles
    letters: Longs
    capitalised: Doubles
    """The share of its uses within sentences that have a capital."""
    not_noun: Doubles
    """The share of its uses in general text as another part of speech."""


class _ShiftSigns(NamedTuple):
    """What speaks for or against a shift: numbers for each word, or their weights in log odds."""

    constant: Doubles | float
    fit: Doubles | float
    """Times the usual fit: the better ordinary words fit, the more a poor fit says."""
    family: Doubles | float
    """How much better its other forms and near relatives fit."""
    uses: Doubles | float
    keyness: Doubles | float
    subject: Doubles | float
    """The words of the corpus's subject stand everywhere in it, so their contexts tell little."""
    rarity: Doubles | float
    """A long and rare word seldom has a second meaning."""
    letters: Doubles | float
    capitalised: Doubles | float
    not_noun: Doubles | float
    """Verbs, adjectives and adverbs fit their contexts poorly in any text."""
    poor_fits: Doubles | float
    tested_words: Doubles | float
    """With few of them, the map is poor."""


_WEIGHTS = _ShiftSigns(
    constant=-11.3,
    fit=-54.5,
    family=-3.3,
    uses=1.07,
    keyness=0.85,
    subject=-1.6,
    rarity=-0.25,
    letters=-0.48,
    capitalised=0.75,
    not_noun=-0.37,
    poor_fits=0.57,
    tested_words=1.34,
)
"""By logistic regression on planted and model-labelled words, as `docs/results.md` says."""


def are_shifted(words: SharedWords, tokens: int) -> Mask:
    """`tokens` is the size of the corpus."""
    is_tested = words.uses >= FEWEST_USES
    if np.count_nonzero(is_tested) < _FEWEST_WORDS:
        return np.zeros(len(is_tested), bool)
    signs = _signs(SharedWords._make(field[is_tested] for field in words), tokens)
    log_odds = sum(weight * sign for weight, sign in zip(_WEIGHTS, signs, strict=True))
    is_tested[is_tested] = np.greater(log_odds, 0)
    return is_tested & (words.fits < MOST_FIT)


def goes_along(fits: Floats, agreements: Floats) -> Mask:
    """Whether each of these forms of a shifted word shifts with it.

    Its contexts must suit the word's better than its own base vector. `agreements` say how well.
    """
    goes: Mask = (fits < MOST_FIT) & (agreements > np.maximum(fits, 0) + _LEAST_AGREEMENT)
    return goes


def _signs(words: SharedWords, tokens: int) -> _ShiftSigns:
    fits, capped = words.fits.astype(float), words.uses.clip(max=100)
    inputs = np.column_stack([np.ones(len(fits)), np.log(capped)])
    usual = (inputs @ np.linalg.lstsq(inputs, fits)[0]).clip(0, _MOST_USUAL_FIT)
    families, trust = np.unique(words.families, return_inverse=True)[1], np.sqrt(capped)
    family_fits = np.bincount(families, trust * fits) / np.bincount(families, trust)
    uses, expected = words.corpus_shares * tokens, words.base_shares * tokens
    keyness = np.log((uses + _SMOOTHING) / (expected + _SMOOTHING)).clip(0)
    subject = _topic_fits(words.directions, families, np.sqrt(uses) * keyness**2)
    is_poor = fits[words.uses > _ENOUGH_USES] < _POOR_FIT
    return _ShiftSigns(
        constant=1,
        fit=fits * usual,
        family=(family_fits[families] - fits).clip(0),
        uses=np.log(capped),
        keyness=keyness.clip(max=4),
        subject=(subject - 0.15).clip(0) * keyness.clip(max=4),
        rarity=np.log(_RARE / words.base_shares).clip(0, 3) * (words.letters > 3),
        letters=np.log(words.letters),
        capitalised=words.capitalised,
        not_noun=words.not_noun,
        poor_fits=np.log(np.clip(is_poor.sum() / max(len(is_poor), 1), 0.005, 0.15)),
        tested_words=np.log(np.clip(len(fits), 600, 3000)),
    )


def _topic_fits(directions: Floats, families: Longs, weights: Doubles) -> Doubles:
    """The cosine of each base vector to the weighted sum of those of all other families."""
    weighted = directions * weights.astype(np.float32)[:, None]
    sums = np.zeros_like(weighted)
    np.add.at(sums, families, weighted)
    fits: Doubles = np.vecdot(unit(weighted.sum(axis=0) - sums[families]), directions).astype(float)
    return fits
