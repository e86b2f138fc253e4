"""A corpus's words as the base knows them."""

from collections import defaultdict
from collections.abc import Set

import numpy as np

from rarevec.corpus.encoded import Corpus
from rarevec.inference.space import Space
from rarevec.monitor import Monitor
from rarevec.vectors.arrays import Floats, Longs

_SHARED_LETTERS, _RELATED_COSINE = 3, 0.4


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
            monitor.check()
            directions = self.directions(group)
            is_related = directions @ directions.T > _RELATED_COSINE
            np.fill_diagonal(is_related, True)
            self.families[group] = group[is_related.argmax(axis=1)]

    def directions(self, ids: Longs) -> Floats:
        """Zeros for a word that the base lacks."""
        directions = self.space.directions(self.rows[ids])
        directions[self.rows[ids] < 0] = 0
        return directions
