"""A corpus's words as the base knows them."""

from collections import defaultdict
from collections.abc import Mapping, Set
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from rarevec.corpus.encoded import Corpus
from rarevec.model.language_pack import WordClass, language_pack
from rarevec.model.model import Model
from rarevec.model.space import Space
from rarevec.monitor import Monitor
from rarevec.text.words import fold
from rarevec.vectors.arrays import Doubles, Floats, Longs, Mask
from rarevec.vectors.table import plain_words

_SHARED_LETTERS, _RELATED_COSINE = 3, 0.4
_MOST_HEADS = 4096
"""Of the words that begin alike, so many can head a family. Only codes and logs have more."""
_WORDS_PER_BLOCK = 1024
_USUALLY_NOT_NOUN = 0.35


@dataclass(frozen=True, eq=False)
class CorpusWords:
    space: Space
    rows: Longs
    """For each of the corpus's ids, its row in the base, or -1."""
    is_stop_word: Mask
    shared: Longs
    """The ids that the base has, most used first, without stop words and numbers."""
    families: Longs
    """For each id, that of the most used word that begins alike and means much the same.

    The forms of a word change their meaning together, so one must not vouch for another.
    """

    @classmethod
    def of(cls, corpus: Corpus, space: Space, stop_words: Set[str], monitor: Monitor) -> Self:
        facts = np.zeros((len(corpus.words), 3), np.int64)
        for at, word in enumerate(monitor.track(corpus.words, "Comparing with the base", "words")):
            row = space.base.find_folded(word)
            facts[at] = -1 if row is None else row, word in stop_words, any(map(str.isalpha, word))
        rows, is_stop_word = facts[:, 0].copy(), facts[:, 1] > 0
        shared = np.flatnonzero((rows >= 0) & ~is_stop_word & (facts[:, 2] > 0))
        shared = shared[np.argsort(-corpus.counts[shared], kind="stable")]
        words = cls(space, rows, is_stop_word, shared, np.arange(len(corpus.words)))
        words._join_families(corpus, monitor)
        return words

    def _join_families(self, corpus: Corpus, monitor: Monitor) -> None:
        alike: defaultdict[str, list[int]] = defaultdict(list)
        pack = language_pack(corpus.files.language)
        for at in self.shared.tolist():
            alike[pack.folded_lemma(corpus.words[at])[:_SHARED_LETTERS]].append(at)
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


def not_noun_shares(base: Model, rows: Longs) -> Doubles:
    """For each row, the share of its uses as another part of speech. Only a starter knows them."""
    pack = language_pack(base.language)
    if not pack.is_starter(base) or pack.word_classes is None:
        return np.full(len(rows), _USUALLY_NOT_NOUN)
    shares: Doubles = np.delete(pack.word_classes[rows], WordClass.NOUN, axis=1).sum(axis=1) / 255
    return shares
