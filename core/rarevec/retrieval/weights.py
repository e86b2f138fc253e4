"""How much each stem says about the subject of a text.

The powers and the factors were chosen together on three judged collections, on which each is worth
less than a point of nDCG@10.
"""

from typing import NamedTuple, Self

import numpy as np
from scipy import sparse

from rarevec.model.language_pack import language_pack
from rarevec.model.model import Model
from rarevec.monitor import Monitor
from rarevec.retrieval.tokens import TokenSet
from rarevec.terms.reference import GeneralLanguage
from rarevec.vectors.arrays import Doubles, Floats

_OF_CLASSES = np.array([1, 1, 0.75, 0.75, 0.5])
"""The factor of each `WordClass`: nouns and adjectives name subjects."""
_OF_STOP_WORDS = 0.1
_OF_GENERAL_WORDS = 0.3
_OF_LETTERS = 0.2
"""A lone letter, digit or Chinese character."""
_OF_PHRASES = 0.15
"""On top of the weights of its words."""
_RAREST_SHARE = 1e-6
"""Of general text. Rarer words than this are all alike."""
_POWER = 0.25
"""Of rarity in general text, and of burstiness."""
_GENERAL_PASSAGES = 30
"""Imagined passages of general text, which are counted with a corpus's. A few pages need them."""
_WORDS_PER_PASSAGE = 150
_USUAL_BURSTINESS = 1.25
_PRIOR_PASSAGES = 3
"""A stem's burstiness is as if it had so many more passages with the usual one."""
_LENGTHS = 20
"""Quantiles that stand for the lengths of all the passages."""


class Generality(NamedTuple):
    """What the language says of each stem, whatever the corpus."""

    shares: Doubles
    """Of the tokens of general text."""
    factors: Doubles

    @classmethod
    def of(cls, tokens: TokenSet, uses: Doubles, general: Model | None, monitor: Monitor) -> Self:
        """A stem is like its tokens, each of which counts by its `uses`."""
        splitter, pack = tokens.splitter, language_pack(tokens.splitter.language.code)
        language = GeneralLanguage(tokens.tokens, splitter.language, general, monitor)
        factors = np.vecdot(language.classes, _OF_CLASSES) / language.classes.sum(axis=1)
        shares = language.shares.copy()

        def set_factor(words: list[str], factor: float) -> None:
            factors[[tokens.ids[word] for word in words if word in tokens.ids]] = factor

        set_factor(list(filter(tokens.is_phrase, tokens.phrases)), _OF_PHRASES)
        set_factor(list(pack.term_rules.general), _OF_GENERAL_WORDS)
        set_factor(
            [word for word in tokens.tokens if len(word) == 1 and word.isalnum()], _OF_LETTERS
        )
        set_factor(list(tokens.stop_words), _OF_STOP_WORDS)
        set_factor(tokens.capitals, 1)
        shares[[tokens.ids[word] for word in tokens.capitals]] = 0
        stems, counted = tokens.own_stems, uses + 1
        means = np.bincount(stems, factors * counted) / np.bincount(stems, counted)
        return cls(np.bincount(stems, shares).astype(float), means)

    def weights(self, passages: int, counts: sparse.csr_array | None = None) -> Floats:
        """Inverse document frequency, times the factors. `counts` has a row for each passage."""
        found, burstiness = np.zeros(len(self.shares)), np.full(len(self.shares), _USUAL_BURSTINESS)
        if counts is not None:
            found += np.bincount(counts.indices, minlength=len(found))
            burstiness = _burstiness(counts, found)
        imagined = _GENERAL_PASSAGES * -np.expm1(-_WORDS_PER_PASSAGE * self.shares)
        idf = np.log((passages + _GENERAL_PASSAGES + 1) / (found + imagined + 0.5))
        rarity = np.log(self.shares.clip(_RAREST_SHARE, 0.5)) / np.log(_RAREST_SHARE)
        return np.asarray(idf * self.factors * (rarity * burstiness) ** _POWER, np.float32)


def _burstiness(counts: sparse.csr_array, found: Doubles) -> Doubles:
    """The passages that a stem's uses would be in by chance, over those that they are in.

    A word that names a subject comes in bursts (Church and Gale 1995).
    """
    lengths, uses = counts.sum(axis=1, dtype=float), counts.sum(axis=0, dtype=float)
    shares = np.quantile(lengths, (np.arange(_LENGTHS) + 0.5) / _LENGTHS) / max(lengths.sum(), 1)
    expected = len(lengths) * sum(-np.expm1(-uses * share) for share in shares) / _LENGTHS
    ratios: Doubles = (expected + _PRIOR_PASSAGES * _USUAL_BURSTINESS) / (found + _PRIOR_PASSAGES)
    return ratios
