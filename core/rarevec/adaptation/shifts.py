"""The test for a known word that the corpus uses in another meaning.

Such a word's base vector fits its contexts far less than those of other words with as many uses
do. So does that of a word which merely keeps other company, and further signs tell the two apart.
"""

from typing import NamedTuple

import numpy as np

from rarevec.adaptation.descriptions import MOST_USES
from rarevec.adaptation.words import CorpusWords, not_noun_shares
from rarevec.contexts.capitals import capitalised_shares
from rarevec.contexts.formulas import is_label, without_formulas
from rarevec.contexts.indexed import IndexedCorpus
from rarevec.corpus.encoded import Corpus
from rarevec.model.inflections import Inflections
from rarevec.model.language_pack import language_pack
from rarevec.model.model import Model
from rarevec.vectors.arrays import Doubles, Floats, Longs, Mask, unit

FEWEST_USES = 10

_FEWEST_WORDS = 50
"""That can be tested. A corpus with fewer does not show how well a word usually fits."""
_MOST_FIT = 0.3
"""A word that fits better has its usual meaning, whatever else speaks against that."""
_MOST_USUAL_FIT = 0.42
"""A word that fits moderately is not shifted because all others fit better."""
_POOR_FIT, _ENOUGH_USES = 0.12, 30
"""The share of words with so many uses that fit worse tells how technical the corpus is."""
_PASSAGE, _FEWEST_PASSAGES = 1000, 7
"""Few uses in fewer passages of so many tokens show only the company of an example or two."""
_LEAST_LOG_ODDS_IN_A_PACK = 1.5
"""A vector that was made from translations fits its contexts less well, whatever the word means.
Chosen by reading the shifted words of three corpora."""
_USES_SAMPLED = 200
_LEAST_AGREEMENT = 0.2
_SMOOTHING = 3
_RARE = 2e-5
"""A share of the base's text."""


class _ShiftSigns(NamedTuple):
    """What speaks for or against a shift: numbers for each word, or their weights in log odds."""

    constant: Doubles | float
    fit: Doubles | float
    """Times the usual fit: the better ordinary words fit, the more a poor fit says."""
    usual_fit: Doubles | float
    """That of ordinary words with as many uses, as far as it is better than in most corpora."""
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
    """The share of its uses within sentences that have a capital."""
    not_noun: Doubles | float
    """Verbs, adjectives and adverbs fit their contexts poorly in any text."""
    poor_fits: Doubles | float
    tested_words: Doubles | float
    """With few of them, the map is poor."""


_WEIGHTS = _ShiftSigns(
    constant=-9.6,
    fit=-56,
    usual_fit=6.3,
    family=-3.35,
    uses=1.06,
    keyness=0.85,
    subject=-1.45,
    rarity=-0.29,
    letters=-0.41,
    capitalised=0.8,
    not_noun=-0.37,
    poor_fits=0.65,
    tested_words=1.16,
)
"""By logistic regression on planted and model-labelled words (`docs/reference/results.md`)."""


def shifted_tokens(
    text: IndexedCorpus, base: Model, words: CorpusWords, tokens: Longs, fits: Floats, uses: Longs
) -> list[int]:
    """Of these shared words, most of which are ordinary.

    `fits` are their base vectors' cosines to what their contexts predict, from so many `uses`.
    """
    is_tested = uses >= FEWEST_USES
    tokens, fits, uses = tokens[is_tested], fits[is_tested], uses[is_tested]
    if len(tokens) < _FEWEST_WORDS:
        return []
    signs = _signs(text, base, words, tokens, fits.astype(float), uses)
    log_odds = sum(weight * sign for weight, sign in zip(_WEIGHTS, signs, strict=True))
    pack = language_pack(text.files.language)
    least = _LEAST_LOG_ODDS_IN_A_PACK if pack.is_packed_starter(base) else 0
    suspects = tokens[np.greater(log_odds, least) & (fits < _MOST_FIT)].tolist()
    sampled = text.postings.sample(suspects, _USES_SAMPLED)
    sampled = without_formulas(text.postings, sampled, words.is_stop_word)
    # Words such as "following" fit their contexts badly everywhere, and mean nothing else here.
    vague = pack.term_rules.general
    return [
        token
        for token, own in zip(suspects, sampled, strict=True)
        if text.words[token].isalnum() and text.words[token] not in vague
        if own.total >= _ENOUGH_USES or len(np.unique(own.places // _PASSAGE)) >= _FEWEST_PASSAGES
        if not is_label(text, own)
    ]


def other_forms(text: Corpus, base: Model, words: CorpusWords, tokens: list[int]) -> dict[int, int]:
    """Each other form that the corpus has of these words, with the first that it is one of."""
    inflections, found = Inflections(text.files.language, base), dict[int, int]()
    for token in tokens:
        family = np.flatnonzero((words.families == words.families[token]) & (text.counts > 0))
        for other in family.tolist() if token not in found else ():
            if other != token and inflections.are_forms(text.words[token], text.words[other]):
                found.setdefault(other, token)
    return found


def goes_along(fits: Floats, agreements: Floats) -> Mask:
    """Whether each of these forms of a shifted word shifts with it.

    Its contexts must suit the word's better than its own base vector. `agreements` say how well.
    """
    goes: Mask = (fits < _MOST_FIT) & (agreements > np.maximum(fits, 0) + _LEAST_AGREEMENT)
    return goes


def _signs(
    text: IndexedCorpus, base: Model, words: CorpusWords, tokens: Longs, fits: Doubles, uses: Longs
) -> _ShiftSigns:
    capped, rows, counts = uses.clip(max=100), words.rows[tokens], text.distinct.counts[tokens]
    counts = counts * uses / counts.clip(max=MOST_USES)  # Without formulas.
    inputs = np.column_stack([np.ones(len(fits)), np.log(capped)])
    usual = inputs @ np.linalg.lstsq(inputs, fits)[0]
    families, trust = np.unique(words.families[tokens], return_inverse=True)[1], np.sqrt(capped)
    family_fits = np.bincount(families, trust * fits) / np.bincount(families, trust)
    shares = words.space.counts[rows] / words.space.total_count
    keyness = np.log((counts + _SMOOTHING) / (shares * text.distinct.tokens + _SMOOTHING)).clip(0)
    subject = _topic_fits(words.directions(tokens), families, np.sqrt(counts) * keyness**2)
    letters = np.array([len(text.words[token]) for token in tokens.tolist()])
    capitalised, may_shift = np.zeros(len(fits)), fits < _MOST_FIT
    sampled = text.postings.sample(tokens[may_shift].tolist(), _USES_SAMPLED)
    capitalised[may_shift] = capitalised_shares(text.postings, sampled)
    if language_pack(text.files.language).capitalises_nouns:
        capitalised *= not_noun_shares(base, rows)
    is_poor = fits[uses > _ENOUGH_USES] < _POOR_FIT
    return _ShiftSigns(
        constant=1,
        fit=fits * usual.clip(0, _MOST_USUAL_FIT),
        usual_fit=(usual - 0.38).clip(0, 0.2),
        family=(family_fits[families] - fits).clip(0),
        uses=np.log(capped),
        keyness=keyness.clip(max=4),
        subject=(subject - 0.15).clip(0) * keyness.clip(max=4),
        rarity=np.log(_RARE / shares).clip(0, 3) * (letters > 3),
        letters=np.log(letters),
        capitalised=capitalised,
        not_noun=not_noun_shares(base, rows),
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
