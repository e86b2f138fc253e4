"""How characteristic of the corpus each candidate is.

The score adds up a few signs, each with a round weight. Above 0, most candidates are terms.
"""

from collections.abc import Set
from typing import TypeVar

import numpy as np

from rarevec.corpus.encoded import Corpus
from rarevec.model.language_pack import WordClass
from rarevec.monitor import Monitor
from rarevec.terms.candidates import LONGEST, Candidates, WordFacts
from rarevec.terms.reference import GeneralLanguage
from rarevec.vectors.arrays import Doubles, Floats, Longs, top, unit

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
IN_GLOSSARY, IS_DEFINED = 2.0, 2.0
"""Added for a phrase that reference works have, and for a term to which the text gives a name."""

_MANY_USES = 50
_AS_MODIFIER = np.array([1, 1, 0, 0.3, 0])
_AS_SUBJECT = np.array([1, 0.5, 0, 0, 0])
"""Both by `WordClass`."""
_SUBJECT_WORDS, _ORDINARY_ROWS, _SHRINKAGE = 5000, range(200, 20_000, 2), 0.3
_OF_UNKNOWN_WORD = 0.15, 0.1, 0.0
_WORDS_PER_BLOCK = 8192


def score_candidates(
    candidates: Candidates,
    corpus: Corpus,
    facts: WordFacts,
    general: GeneralLanguage,
    general_words: Set[str],
    monitor: Monitor,
) -> Doubles:
    """A score for each group of variants."""
    tokens = candidates.tokens[candidates.heads]
    is_word, sizes = facts.is_content[tokens], (tokens >= 0).sum(axis=1)
    words, last = is_word.sum(axis=1), tokens[np.arange(len(tokens)), sizes - 1]
    is_phrase, is_modifier = words > 1, is_word & (np.arange(LONGEST) < sizes[:, None] - 1)

    def least(values: Doubles | Floats) -> Doubles:
        found: Doubles = np.where(is_word, values[tokens], np.inf).min(axis=1)
        return found

    numbers: dict[str, int] = {}
    lemmas = np.array([numbers.setdefault(key, len(numbers)) for key in facts.keys[:-1]])
    counts, shares = (np.bincount(lemmas, each)[lemmas] for each in (corpus.counts, general.shares))
    keyness = np.log((counts + 0.5) / (shares * corpus.tokens + 0.5))
    weights = np.maximum(keyness, 0) ** 2 * np.log1p(counts) * (general.classes @ _AS_SUBJECT)
    weights *= facts.is_content[:-1] & (general.rows >= 0)
    topical, specific, generality = _meanings(weights, general, general_words, monitor).T
    as_head = np.bincount(lemmas[last], candidates.whole * is_phrase, len(lemmas))
    modifies = np.log(facts.classes @ _AS_MODIFIER + 0.05)
    is_stray = np.array(list(map(_has_stray_signs, corpus.words)), float)
    is_ordinary_word = ~is_phrase & general.is_ordinary[last]
    uses = candidates.distinct
    signs = {
        "whole uses": np.log(candidates.whole + 0.3),
        "many uses": np.log1p(candidates.whole / _MANY_USES),
        "keyness": least(keyness),
        "in the subject": (topical[tokens] * is_word).sum(axis=1) / words,
        "only in the subject": least(specific),
        "generality": least(generality) - least(-generality),
        "ends in a noun": is_phrase * np.log(general.classes[last, WordClass.NOUN] + 0.05),
        "has modifiers": (modifies[tokens] * is_modifier).sum(axis=1),
        "usual head": is_phrase * np.log((as_head[lemmas[last]] + 0.5) / (counts[last] + 1)),
        "name": candidates.capitalised * np.where(is_ordinary_word, 0.3, 1) * doubt(uses),
        "stray signs": -least(-is_stray) / (uses + 0.5),
        "length": (sizes - words) + (words == 1) + (words > 3),
    }
    return sum((_WEIGHTS[name] * sign for name, sign in signs.items()), np.full(len(last), _OFFSET))


def doubt(uses: Count) -> Count:
    """The weight of other signs than the counts, which speak for themselves once they are high."""
    return _MANY_USES / (_MANY_USES + uses)


def _has_stray_signs(word: str) -> bool:
    """Like the number of a section, or a symbol of a formula."""
    return word.isascii() and (len(word) < 3 or any(sign in word for sign in "0123456789."))


def _meanings(
    weights: Doubles, general: GeneralLanguage, general_words: Set[str], monitor: Monitor
) -> Floats:
    """Each word's cosine to three directions.

    They are the centre of the corpus's key words, Fisher's discriminant between those and ordinary
    words, and the centre of the words that say little, such as "various" and "following".
    """
    cosines = np.tile(np.array(_OF_UNKNOWN_WORD, np.float32), (len(weights), 1))
    if (space := general.space) is None:
        return cosines
    keys = top(weights.astype(np.float32), _SUBJECT_WORDS)
    subject = unit(weights[keys].astype(np.float32) @ general.directions(keys))
    ordinary = space.directions([row for row in _ORDINARY_ROWS if row < len(space.base)] or [0])
    scatter = ordinary.T @ ordinary
    scatter += np.eye(len(scatter)) * (_SHRINKAGE * np.trace(scatter) / len(scatter) + 1e-6)
    axes = np.array([subject, np.linalg.solve(scatter, subject), np.zeros_like(subject)])
    if rows := sorted(row for row in map(space.base.find, general_words) if row is not None):
        axes[2] = space.directions(rows).sum(axis=0)
    axes = unit(axes.astype(np.float32))
    for start in monitor.track(range(0, len(weights), _WORDS_PER_BLOCK), "Ranking terms"):
        ids: Longs = np.arange(start, min(start + _WORDS_PER_BLOCK, len(weights)))
        directions = general.directions(ids)
        is_known = directions.any(axis=1)
        cosines[ids[is_known]] = directions[is_known] @ axes.T
    return cosines
