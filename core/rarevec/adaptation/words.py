"""A corpus's words as the base knows them."""

from collections import defaultdict
from collections.abc import Mapping, Set
from functools import cached_property

import numpy as np

from rarevec.corpus.encoded import Corpus
from rarevec.model.space import Space
from rarevec.monitor import Monitor
from rarevec.text.words import fold
from rarevec.vectors.arrays import Floats, Longs
from rarevec.vectors.table import plain_words

_SHARED_LETTERS, _RELATED_COSINE = 3, 0.4
_MOST_HEADS = 4096
"""Of the words that begin alike, so many can head a family. Only codes and logs have more."""
_WORDS_PER_BLOCK = 1024


class CorpusWords:
    """Each array has an entry for each of the corpus's ids."""

    def __init__(
        self, corpus: Corpus, space: Space, stop_words: Set[str], monitor: Monitor
    ) -> None:
        self.space = space
        facts = np.zeros((len(corpus.words), 3), np.int64)
        for at, word in enumerate(monitor.track(corpus.words, "Comparing with the base", "words")):
            row = space.base.find_folded(word)
            facts[at] = -1 if row is None else row, word in stop_words, any(map(str.isalpha, word))
        self.rows: Longs = facts[:, 0].copy()
        """In the base, or -1."""
        self.is_stop_word = facts[:, 1] > 0
        shared = np.flatnonzero((self.rows >= 0) & ~self.is_stop_word & (facts[:, 2] > 0))
        self.shared: Longs = shared[np.argsort(-corpus.counts[shared], kind="stable")]
        """The ids that the base has, most used first, without stop words and numbers."""
        self.families: Longs = np.arange(len(corpus.words))
        """The id of the most used word that begins alike and means much the same in the base.

        The forms of a word change their meaning together, so one must not vouch for another.
        """
        alike: defaultdict[str, list[int]] = defaultdict(list)
        for at in self.shared.tolist():
            alike[corpus.words[at][:_SHARED_LETTERS]].append(at)
        for group in map(np.array, alike.values()):
            heads = self.directions(group[:_MOST_HEADS])
            for start in range(0, len(group), _WORDS_PER_BLOCK):
                monitor.check()
                block = group[start : start + _WORDS_PER_BLOCK]
                is_related = self.directions(block) @ heads.T > _RELATED_COSINE
                has_head = is_related.any(axis=1)
                self.families[block[has_head]] = group[is_related.argmax(axis=1)[has_head]]

    def directions(self, ids: Longs) -> Floats:
        """Zeros for a word that the base lacks."""
        directions = self.space.directions(self.rows[ids])
        directions[self.rows[ids] < 0] = 0
        return directions

    def are_related(self, row: int, other_row: int) -> bool:
        """Whether two rows of the base mean much the same."""
        first, second = self.space.directions([row, other_row])
        return bool(first @ second > _RELATED_COSINE)

    @cached_property
    def with_capitals(self) -> Mapping[str, list[str]]:
        """The base's words that have capitals, by their spelling in small letters."""
        spellings: dict[str, list[str]] = {}
        for word in plain_words(self.space.base):
            if word != word.lower():
                spellings.setdefault(fold(word), []).append(word)
        return spellings
