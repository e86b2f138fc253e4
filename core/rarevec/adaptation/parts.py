"""A phrase as the sum of its words, of which the more telling count for more.

An abbreviation stands for the words of its long form, alone and as a part.
"""

from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from rarevec.adaptation.model import AdaptedModel, Naming
from rarevec.adaptation.words import not_noun_shares
from rarevec.corpus.encoded import token_id
from rarevec.inference.fused.parts import split_phrase
from rarevec.model.model import Model
from rarevec.text.words import fold
from rarevec.vectors.arrays import Doubles, Floats, Longs, lengths, unit, whitening

_DEEPEST = 2
"""A long form may hold an abbreviation, whose own long form is taken as it stands."""
_PASSAGE = 200
"""Uses within so many places are of one passage."""
_USES_SAMPLED = 500
_LEAST_SHARES = 2e-5, 1e-7
"""Of the corpus and of the base's text. A word is no more telling for being rarer than this."""
_WHITENING, _WORDS_WHITENED = 0.3, 4000
_NEAREST_PART = 0.77
"""A cosine. It is about that of two vectors for one word, from different uses."""
_STEPS = 12
_RIDGE = 30.0
"""The usual weights count as much as a few hundred phrases."""


class _PartSigns(NamedTuple):
    """What makes a part telling: numbers for it, or their weights in the log of its weight."""

    in_corpus: float
    """The log of the share of the corpus that it has, with its other forms."""
    in_base: float
    burstiness: float
    """The log of its uses in each passage that has it. A word of the subject comes in bursts."""
    not_noun: float
    is_forename: float = 0.0
    """It stands before the last word of a name."""


_USUAL_WEIGHTS = np.array(_PartSigns(-0.08, -0.13, 0.6, -0.2, -1.0))


class PartVector(NamedTuple):
    direction: Floats
    soundness: float
    """From 0 to 1. It is 1 for a word that the base knows well."""


class PartTable(NamedTuple):
    """The parts of several phrases, with a row for each part."""

    owners: Longs
    words: list[str]
    directions: Floats
    soundness: Doubles
    signs: Doubles
    capitalised: Doubles
    """For each phrase, the share of its uses that are written as a name is."""

    def weights(self, coefficients: Doubles) -> Floats:
        return np.exp(self.signs @ coefficients).astype(np.float32) * self.directions.any(axis=1)

    def sums(self, weights: Floats) -> Floats:
        members = np.zeros((len(self.capitalised), len(weights)), np.float32)
        members[self.owners, np.arange(len(weights))] = weights
        return members @ self.directions

    def mean_soundness(self, weights: Floats) -> Doubles:
        sums, totals = (
            np.bincount(self.owners, own, len(self.capitalised))
            for own in (weights * self.soundness, weights)
        )
        return np.asarray(sums / (totals + (totals == 0)))

    def kept_apart(self, phrases: Floats) -> Floats:
        """The phrases' directions, with none so near to one of its words as to stand in for it."""
        cosines = np.vecdot(self.directions, phrases[self.owners])
        cosines[np.bincount(self.owners)[self.owners] < 2] = 0
        order = np.lexsort((-cosines, self.owners))
        nearest = order[np.unique(self.owners, return_index=True)[1]]
        nearest = nearest[cosines[nearest] > _NEAREST_PART]
        words, rows, apart = self.directions[nearest], self.owners[nearest], phrases.copy()
        rest = unit(phrases[rows] - cosines[nearest, None] * words)
        apart[rows] = unit(_NEAREST_PART * words + (1 - _NEAREST_PART**2) ** 0.5 * rest)
        # Where its words are alike, leaving one would only bring it as near to another.
        is_near = np.vecdot(self.directions, apart[self.owners]) > _NEAREST_PART + 1e-3
        apart[self.owners[is_near]] = phrases[self.owners[is_near]]
        return apart


class PhraseParts:
    def __init__(self, model: AdaptedModel, base: Model, naming: Naming) -> None:
        self._text, self._words, self._base, self._naming = model.text, model.words, base, naming
        self._signs: dict[str, _PartSigns] = {}

    def long_form(self, word: str) -> str | None:
        """Of an abbreviation that the corpus defines."""
        long_forms = self._naming.long_forms
        if word in long_forms or word in self._text.in_capitals:
            return long_forms.get(word)
        return long_forms.get(fold(word))

    def has_parts(self, word: str) -> bool:
        return len(split_phrase(word)) > 1 or self.long_form(word) is not None

    def of(self, word: str, excluded: Collection[str] = ()) -> list[str]:
        return list(self._expanded(word, _DEEPEST, excluded)) if self.has_parts(word) else []

    def table(
        self, phrases: Sequence[list[str]], capitalised: Doubles, vectors: Mapping[str, PartVector]
    ) -> PartTable:
        owners = np.arange(len(phrases)).repeat(list(map(len, phrases)))
        words = [word for parts in phrases for word in parts]
        self._describe([word for word in dict.fromkeys(words) if word not in self._signs])
        signs = np.reshape([self._signs[word] for word in words], (-1, len(_USUAL_WEIGHTS)))
        signs[:, -1] = capitalised[owners] * (np.diff(owners, append=-1) == 0)
        directions = np.array([vectors[word].direction for word in words], np.float32)
        directions = directions.reshape(-1, self._base.dim)
        soundness = np.array([vectors[word].soundness for word in words])
        return PartTable(owners, words, directions, soundness, signs, capitalised)

    def sharpened(self, sums: Floats) -> Floats:
        """A sum keeps most of what all of a corpus's words share. Slight whitening undoes that."""
        return unit(sums @ self._sharpening)

    @cached_property
    def _sharpening(self) -> Floats:
        return whitening(self._words.directions(self._words.shared[:_WORDS_WHITENED]), _WHITENING)

    @cached_property
    def _family_shares(self) -> Doubles:
        """For each id, those of its family in the corpus and in the base's text."""
        text, words = self._text.distinct, self._words
        in_base = words.space.counts[words.rows] * (words.rows >= 0) / words.space.total_count
        sums = [np.bincount(words.families, own) for own in (text.counts / text.tokens, in_base)]
        return np.column_stack(sums).astype(float)[words.families]

    def _expanded(self, text: str, depth: int, excluded: Collection[str]) -> Iterator[str]:
        if depth and (long_form := self.long_form(text)):
            text, depth = long_form, depth - 1
        pieces = text.split() if " " in text else split_phrase(text)
        for piece in (piece for piece in pieces if fold(piece) not in excluded):
            yield from self._expanded(piece, depth, excluded) if len(pieces) > 1 else [piece]

    def _describe(self, words: list[str]) -> None:
        text, space = self._text, self._words.space
        tokens, rows = [token_id(text, word) for word in words], list(map(space.row, words))
        sampled = iter(text.postings.sample([t for t in tokens if t is not None], _USES_SAMPLED))
        not_noun = not_noun_shares(self._base, np.array([row or 0 for row in rows], np.int64))
        for word, token, row, share in zip(words, tokens, rows, not_noun.tolist(), strict=True):
            if token is None:
                shares, burst = (
                    (0, 0 if row is None else space.counts[row] / space.total_count),
                    1.0,
                )
            else:
                shares, places = self._family_shares[token], next(sampled).places
                burst = (len(places) + 1) / (len(np.unique(places // _PASSAGE)) + 1)
            logs = np.log([*np.add(shares, _LEAST_SHARES), burst]).tolist()
            self._signs[word] = _PartSigns._make([*logs, 0 if row is None else share, 0])


def fit_weights(table: PartTable, targets: Floats) -> Doubles:
    """The coefficients that bring the sums nearest to the `targets`, by gradient ascent.

    A target is the direction of a phrase's contexts, at the length of its expected cosine.
    """
    spreads = table.signs.var(axis=0) + 0.1 if len(table.signs) else 1
    # A third of the targets' summed length is above the curvature, so no step overshoots.
    step = 1 / (np.linalg.norm(targets, axis=1).sum() / 3 + _RIDGE)
    coefficients = _USUAL_WEIGHTS.copy()
    for _ in range(_STEPS):
        sums = table.sums(weights := table.weights(coefficients))
        sizes = lengths(sums)[:, None]
        pulls = (targets - sums * np.vecdot(sums, targets)[:, None] / sizes**2) / sizes
        slope = weights * np.vecdot(table.directions, pulls[table.owners]) @ table.signs
        coefficients += step * (slope / spreads - _RIDGE * (coefficients - _USUAL_WEIGHTS))
    return coefficients
