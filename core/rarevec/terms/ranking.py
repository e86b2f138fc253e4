"""How characteristic of the corpus each candidate is.

The score adds up a few signs, each with a round weight. Above 0, most candidates are terms.
"""

import re
from collections.abc import Sequence
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from rarevec.model.language_pack import WordClass
from rarevec.monitor import Monitor, part
from rarevec.terms.candidates import Candidates
from rarevec.terms.junk import odd_shares
from rarevec.terms.nesting import Nesting
from rarevec.terms.tally import LONGEST
from rarevec.terms.words import DescribedWords
from rarevec.vectors.arrays import Doubles, Floats, Ids, Longs, top, unit

Count = TypeVar("Count", float, Doubles)

_WEIGHTS = {
    "whole uses": 0.6,
    "many uses": 0.5,
    "keyness": 0.25,
    "in the subject": 2,
    "only in the subject": 4,
    "generality": -5,
    "ends in a noun": 0.5,
    "has modifiers": 0.25,
    "usual head": 0.7,
    "name": 1.5,
    "stray signs": -2,
    "length": -1,
}
_OFFSET = -1.0
_WEIGHTS_WITH_SHAPES = _WEIGHTS | {
    "whole uses": 0.4,
    "many uses": 0.8,
    "shape": 0.5,
    "outside longer terms": 1,
    "cohesion": 2,
    "uses of a phrase": 0.5,
    "letters of a word": 0.7,
    "odd letters": -4,
    "usual head": 0.25,
    "length": -0.8,
}
"""Where the shapes of terms are known. They were chosen on the tuning third of the French and Dutch
terms, and by reading the first terms of manuals."""
_OFFSET_WITH_SHAPES = -1.75
IN_GLOSSARY, IS_DEFINED = 2.0, 2.0
"""Added for a phrase that reference works have, and for a term to which the text gives a name."""

_MANY_USES = 50
_IMPOSSIBLE = 1e-15
"""The chance of a shape that no term has."""
_AS_MODIFIER = np.array([1, 1, 0, 0.3, 0])
_AS_SUBJECT = np.array([1, 0.5, 0, 0, 0])
"""Both by `WordClass`."""
_SUBJECT_WORDS = 5000
"""The key words whose centre is the corpus's subject."""
_ORDINARY_ROWS = range(200, 20_000, 2)
"""Of the general vectors: a sample of the words that are neither grammar nor rare."""
_SHRINKAGE = 0.3
"""Of the ordinary words' scatter, as a share of its mean variance."""
_OF_UNKNOWN_WORD = 0.15, 0.1, 0.0
"""The cosines of `_meanings` for a word that has no vector."""
_WORDS_PER_BLOCK = 1024
"""Their vectors fit in the processor's cache."""
_STRAY_SIGN = re.compile(r"[0-9.]")
_STAGE = "Ranking terms"


def score_candidates(
    batches: Sequence[Candidates], words: DescribedWords, monitor: Monitor
) -> list[Doubles]:
    """For each batch, a score for each group of variants."""
    scorer = _Scorer(batches, words, part(monitor, 0.5))
    return [scorer.score(batch) for batch in part(monitor, 0.5).track(batches, _STAGE)]


class _Scorer:
    """Holds the signs of single words. A *lemma* is a word together with its variants."""

    def __init__(
        self, batches: Sequence[Candidates], words: DescribedWords, monitor: Monitor
    ) -> None:
        corpus, general = words.corpus.distinct, words.general
        self._general, self._is_content = general, words.facts.is_content
        self._grammar, self._shapes = words.grammar, words.shapes
        self._nesting = Nesting(batches, words.facts, self._shapes) if self._shapes else None
        lemmas = np.unique(words.facts.keys[:-1], return_inverse=True)[1]
        self._counts = counts = np.bincount(lemmas, corpus.counts)[lemmas]
        shares = np.bincount(lemmas, general.shares)[lemmas]
        self._keyness = np.log((counts + 0.5) / (shares * corpus.tokens + 0.5))
        self._modifies = np.log(np.vecdot(general.classes, _AS_MODIFIER) + 0.05)

        as_head, is_used = np.zeros(len(lemmas)), np.zeros(len(lemmas) + 1, bool)
        for batch in batches:
            tokens = batch.heads
            is_used[tokens] = True
            ends_phrase = (batch.whole * (tokens[:, 1] >= 0)).astype(float)
            np.add.at(as_head, lemmas[self._heads(tokens)], ends_phrase)
        self._usual_head = np.log((as_head[lemmas] + 0.5) / (counts + 1))

        letters = np.log([*map(len, corpus.words), 1])
        self._letters = letters - np.median(letters)

        used = np.flatnonzero(is_used[:-1])
        self._is_stray = np.zeros(len(lemmas), bool)
        self._is_stray[used] = [_has_stray_signs(corpus.words[at]) for at in used.tolist()]
        self._oddness = np.zeros(len(lemmas))
        if general.analyser:
            unknown = used[general.rows[used] < 0]
            known = general.analyser.table.words
            self._oddness[unknown] = odd_shares([corpus.words[at] for at in unknown], known)
        weights = np.maximum(self._keyness, 0) ** 2 * np.log1p(counts)
        weights *= np.vecdot(words.classes, _AS_SUBJECT) * (
            self._is_content[:-1] & (general.rows >= 0)
        )
        self._meanings = _meanings(used, weights, words, monitor)

    def score(self, candidates: Candidates) -> Doubles:
        weights = _WEIGHTS_WITH_SHAPES if self._shapes else _WEIGHTS
        offset = _OFFSET_WITH_SHAPES if self._shapes else _OFFSET
        weighted = (weights[name] * sign for name, sign in self._signs(candidates).items())
        return sum(weighted, np.full(len(candidates.keys), offset))

    def _signs(self, candidates: Candidates) -> dict[str, NDArray[Any]]:
        tokens, general = candidates.heads, self._general
        is_word, sizes = self._is_content[tokens], (tokens >= 0).sum(axis=1)
        words, heads = is_word.sum(axis=1), self._heads(tokens)
        is_phrase, is_modifier = words > 1, is_word & (np.arange(LONGEST) < sizes[:, None] - 1)
        # The first word stands in for links and padding, which leaves each least and most as it is.
        content = np.where(is_word, tokens, tokens[:, :1]).T.copy()
        topical, specific, generality = self._meanings.T
        is_ordinary_word = ~is_phrase & general.is_ordinary[heads]
        uses, whole = candidates.distinct.astype(float), candidates.whole.astype(float)
        as_name = candidates.capitalised
        if self._grammar:
            as_name = self._grammar.as_names(tokens, as_name)
        if self._shapes and self._nesting:
            chances = self._shapes.fit(tokens, as_name * is_phrase).chances
            of_grammar = {
                "shape": np.log(chances + _IMPOSSIBLE),
                "outside longer terms": np.log(1.01 - self._nesting.shares(candidates) ** 2),
                "cohesion": is_phrase * uses / (self._counts[content].min(axis=0) + 2),
                "uses of a phrase": is_phrase * np.log(np.minimum(uses, _MANY_USES) + 0.3),
                "odd letters": self._oddness[content].max(axis=0) * doubt(uses),
                "letters of a word": ~is_phrase * self._letters[heads],
            }
        else:
            of_grammar = {
                "ends in a noun": is_phrase * np.log(general.classes[heads, WordClass.NOUN] + 0.05),
                "has modifiers": (self._modifies[tokens] * is_modifier).sum(axis=1),
            }
        return {
            "whole uses": np.log(whole + 0.3),
            "many uses": np.log1p(whole / _MANY_USES),
            "keyness": self._keyness[content].min(axis=0),
            "in the subject": (topical[tokens] * is_word).sum(axis=1) / words,
            "only in the subject": specific[content].min(axis=0),
            "generality": generality[content].min(axis=0) + generality[content].max(axis=0),
            **of_grammar,
            "usual head": is_phrase * self._usual_head[heads],
            "name": as_name * np.where(is_ordinary_word, 0.3, 1) * doubt(uses),
            "stray signs": self._is_stray[content].any(axis=0) / (uses + 0.5),
            "length": (sizes - words) + (words == 1) * (not self._shapes) + (words > 3),
        }

    def _heads(self, tokens: Ids) -> Ids:
        """The word of each row that tells what kind of thing it is. Without shapes, its last."""
        places = self._shapes.fit(tokens).heads if self._shapes else (tokens >= 0).sum(axis=1) - 1
        heads: Ids = tokens[np.arange(len(tokens)), places]
        return heads


def doubt(uses: Count) -> Count:
    """The weight of other signs than the counts, which speak for themselves once they are high."""
    return _MANY_USES / (_MANY_USES + uses)


def _has_stray_signs(word: str) -> bool:
    """Like the number of a section, or a symbol of a formula."""
    return word.isascii() and (len(word) < 3 or bool(_STRAY_SIGN.search(word)))


def _meanings(ids: Longs, weights: Doubles, words: DescribedWords, monitor: Monitor) -> Floats:
    """A row for each word. Those of the `ids` have its cosines to three directions.

    They are the centre of the corpus's key words, Fisher's discriminant between those and ordinary
    words, and the centre of the words that say little, such as "various" and "following".
    """
    cosines = np.tile(np.array(_OF_UNKNOWN_WORD, np.float32), (len(weights), 1))
    general, general_words = (
        words.general,
        words.pack.term_rules.general or words.pack.rules.stop_words,
    )
    if (space := general.space) is None:
        return cosines
    keys = top(weights.astype(np.float32), _SUBJECT_WORDS)
    subject = unit(weights[keys].astype(np.float32) @ general.directions(keys))
    ordinary = general.row_directions(
        [row for row in _ORDINARY_ROWS if row < len(space.base)] or [0]
    )
    scatter = ordinary.T @ ordinary
    scatter += np.eye(len(scatter)) * (_SHRINKAGE * np.trace(scatter) / len(scatter) + 1e-6)
    axes = np.array([subject, np.linalg.solve(scatter, subject), np.zeros_like(subject)])
    if rows := sorted(row for row in map(space.base.find, general_words) if row is not None):
        axes[2] = general.row_directions(rows).sum(axis=0)
    axes = unit(axes.astype(np.float32))
    for start in monitor.track(range(0, len(ids), _WORDS_PER_BLOCK), _STAGE):
        block = ids[start : start + _WORDS_PER_BLOCK]
        directions = general.directions(block)
        is_known = directions.any(axis=1)
        cosines[block[is_known]] = (directions @ axes.T)[is_known]
    return cosines
