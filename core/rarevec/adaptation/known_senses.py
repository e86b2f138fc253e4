"""What the base and the glossary know of a word's meanings before any corpus is read."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from rarevec.model.space import Space
from rarevec.search.glossary import Glossary, GlossarySense
from rarevec.vectors.arrays import Floats, Longs, lengths

_NEIGHBOURS = 60
"""Enough to reach past a word's main meaning."""
_COMMON_WORDS = 30_000
"""Of the base. Neighbours are sought among them."""
_MOST_DEFINITIONS = 12
"""The glossary has up to six of a word, and as many of its singular."""
_STEM = 4
"""Letters. A keyword that shares so many with the word would suit all its senses."""
_WORDS_AT_ONCE = 128


class KnownSenses(NamedTuple):
    """Directions in the base. Those that the word lacks are zeros."""

    word: Floats
    neighbours: Floats
    defined: Floats
    definitions: list[GlossarySense]
    """The first rows of `defined` are theirs."""


def known_senses(
    words: Sequence[str], space: Space, glossary: Glossary | None
) -> dict[str, KnownSenses]:
    rows = np.array([-1 if (row := space.base.find(word)) is None else row for word in words], int)
    own = space.directions(rows) * (rows >= 0)[:, None]
    known = {}
    for word, direction, nearest in zip(words, own, _nearest(own, space), strict=True):
        forms = dict.fromkeys([word, word.removesuffix("s")])  # The glossary is English.
        senses = [sense for form in forms if glossary for sense in glossary.senses(form)]
        senses = senses[:_MOST_DEFINITIONS]
        neighbours = space.directions(nearest) * direction.any()
        known[word] = KnownSenses(direction, neighbours, _defined(word, senses, space), senses)
    return known


def _nearest(directions: Floats, space: Space) -> list[Longs]:
    common, found = space.base.matrix[:_COMMON_WORDS], list[Longs]()
    count = min(_NEIGHBOURS, len(common))
    for start in range(0, len(directions), _WORDS_AT_ONCE):
        cosines = directions[start : start + _WORDS_AT_ONCE] @ common.T / lengths(common)
        found += list(np.argpartition(cosines, -count)[:, -count:].copy())
    return found


def _defined(word: str, senses: Sequence[GlossarySense], space: Space) -> Floats:
    texts = ((*sense.synonyms, *sense.keywords) for sense in senses)
    weighted = ([(key, 1.0) for key in text if key[:_STEM] != word[:_STEM]] for text in texts)
    bags = space.mix([space.weigh(keys, frozenset()) for keys in weighted], space.importance)
    directions = np.zeros((_MOST_DEFINITIONS, space.base.dim), np.float32)
    for at, bag in enumerate(bags):
        directions[at] = bag.direction if bag else 0
    return directions
