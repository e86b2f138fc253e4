"""How well runs of words fit the shapes of a language's terms, and where their heads are."""

from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

import numpy as np

from rarevec.model.language_pack import TermRules
from rarevec.terms.tally import LONGEST
from rarevec.vectors.arrays import Doubles, Floats, Ids, Longs

_OF_A_RARE_SHAPE = 0.2
_OF_A_USUAL_LINK = 0.5
_OF_A_RARE_LINK = 0.15
"""These are weights, where a usual shape has 1."""
_OF_ANY_SHAPE = 0.002
"""The word classes may be wrong."""
_LETTERS = {
    "n": np.array([1, 0, 0, 0, 0]),
    "a": np.array([0, 1, 0, 0.3, 0]),
    "v": np.array([0, 0, 1, 0, 0]),
    "r": np.array([0, 0, 0, 0, 1]),
}
"""How far each `WordClass` fits a letter of a shape."""
_MOST_WITHIN_A_PHRASE = 0.8
"""The chance that a word which fits beside a noun belongs to its phrase."""


class ShapeFit(NamedTuple):
    """An entry for each run."""

    chances: Doubles
    """0 if its links are none of the language's."""
    heads: Longs
    """The place of its head, in the part before any link."""


class Shapes:
    """`classes` has each word's shares by `WordClass`."""

    def __init__(self, words: Sequence[str], classes: Floats, rules: TermRules) -> None:
        self._shapes = dict.fromkeys(sorted(rules.shapes), 1.0)
        self._shapes |= dict.fromkeys(sorted(rules.rare_shapes), _OF_A_RARE_SHAPE)
        self._fits = {letter: classes @ fits for letter, fits in _LETTERS.items()}
        ids = {word: at for at, word in enumerate(words) if word in rules.linking_words}
        self._is_link = np.zeros(len(words) + 1, bool)
        self._is_link[list(ids.values())] = True

        def by_ids(links: frozenset[str], weight: float) -> dict[tuple[int, ...], float]:
            runs = (tuple(ids.get(word, -1) for word in link.split("_")) for link in links)
            return dict.fromkeys(runs, weight)

        self._first_links = by_ids(rules.links, _OF_A_USUAL_LINK)
        self._first_links |= by_ids(rules.rare_links, _OF_A_RARE_LINK)
        self._later_links = self._first_links | by_ids(rules.conjunctions, _OF_A_RARE_LINK)

    @property
    def before_a_noun(self) -> Floats:
        """By `WordClass`: how likely a word there is to be part of the same noun phrase."""
        return self._beside_a_noun("{}n")

    @property
    def after_a_noun(self) -> Floats:
        """As `before_a_noun`."""
        return self._beside_a_noun("n{}")

    def fit(self, tokens: Ids, as_name: Floats | None = None) -> ShapeFit:
        """Of rows that are padded with -1. As far as one is a name, its words may be any."""
        found = ShapeFit(np.ones(len(tokens)), np.zeros(len(tokens), np.int64))
        layouts = ((tokens >= 0) * (1 + self._is_link[tokens])) @ 3 ** np.arange(LONGEST)
        for layout in np.unique(layouts):
            rows, start = np.flatnonzero(layouts == layout), 0
            first = tokens[rows[0]]
            for number, (is_link, run) in enumerate(groupby(self._is_link[first[first >= 0]])):
                own = tokens[rows, start : (start := start + len(list(run)))]
                if is_link:
                    found.chances[rows] *= self._of_links(own, is_first=number == 1)
                    continue
                chances, heads = self._of_part(own, needs_noun=bool(self._is_link[first].any()))
                if as_name is not None:
                    chances = np.maximum(chances, as_name[rows])
                found.chances[rows] *= chances
                if not number:
                    found.heads[rows] = heads
        return found

    def _of_part(self, tokens: Ids, *, needs_noun: bool) -> ShapeFit:
        first_nouns = (self._fits["n"][tokens] > 0.5).argmax(axis=1)
        chances, heads = [np.full(len(tokens), _OF_ANY_SHAPE)], [0]
        for shape, weight in self._shapes.items():
            if len(shape) == tokens.shape[1] and ("n" in shape.lower() or not needs_noun):
                fits = [
                    self._fits[letter][own]
                    for letter, own in zip(shape.lower(), tokens.T, strict=True)
                ]
                chances.append(weight * np.prod(fits, axis=0))
                heads.append(next(at for at, letter in enumerate(shape) if letter.isupper()))
        best = np.argmax(chances, axis=0)
        return ShapeFit(np.sum(chances, axis=0), np.where(best, np.array(heads)[best], first_nouns))

    def _of_links(self, tokens: Ids, *, is_first: bool) -> Doubles:
        weights = self._first_links if is_first else self._later_links
        return np.array([weights.get(tuple(run), 0.0) for run in tokens.tolist()])

    def _beside_a_noun(self, pattern: str) -> Floats:
        weights = {shape.lower(): weight for shape, weight in self._shapes.items()}
        fits = [weights.get(pattern.format(letter), 0) * own for letter, own in _LETTERS.items()]
        return np.asarray(_MOST_WITHIN_A_PHRASE * np.sum(fits, axis=0), np.float32)
