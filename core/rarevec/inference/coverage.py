"""How much of a corpus a base covers, word by word."""

from collections.abc import Collection
from dataclasses import dataclass
from enum import IntEnum

import numpy as np

from rarevec.arrays import Longs
from rarevec.corpus.encoded import Corpus
from rarevec.corpus.frequencies import Frequencies, Portion
from rarevec.inference.missing import missing_words
from rarevec.monitor import Monitor
from rarevec.vectors.table import Vectors

_WORDS_PER_CHECK = 1 << 12


class Standing(IntEnum):
    KNOWN = 0
    BARELY_KNOWN = 1
    MISSING = 2
    NUMBER = 3
    """Not in the base, and not worth inferring: a number or a placeholder."""


@dataclass(frozen=True, eq=False)
class Coverage:
    corpus: Corpus
    frequencies: Frequencies
    ranked: Longs
    """The ids of the corpus's words, most used first."""
    standings: Longs
    """The `Standing` of each id."""

    def portion(self, standing: Standing) -> Portion:
        counts = self.corpus.counts[self.standings == standing]
        return Portion(len(counts), int(counts.sum()))

    def select(
        self,
        monitor: Monitor,
        *,
        standings: Collection[Standing] = tuple(Standing),
        most_uses: int | None = None,
        containing: str = "",
    ) -> Longs:
        """Ids, most used first, except that a word that equals `containing` leads."""
        ids = self.ranked[np.isin(self.standings[self.ranked], list(standings))]
        if most_uses is not None:
            ids = ids[self.corpus.counts[ids] <= most_uses]
        if not containing:
            return ids
        words, found = self.corpus.words, list[int]()
        for start in range(0, len(ids), _WORDS_PER_CHECK):
            monitor.check()
            some = ids[start : start + _WORDS_PER_CHECK].tolist()
            found += (each for each in some if containing in words[each])
        return np.array(sorted(found, key=lambda each: words[each] != containing), np.int64)


def measure_coverage(corpus: Corpus, base: Vectors, monitor: Monitor) -> Coverage:
    missing, wanted = missing_words(corpus, base, monitor=monitor), dict[str, bool]()
    while missing:  # One by one, because freeing them in one call would keep other threads waiting.
        word, _, in_base = missing.pop()
        wanted[word] = in_base

    def standing(word: str) -> Standing:
        if word in wanted:
            return Standing.BARELY_KNOWN if wanted[word] else Standing.MISSING
        return Standing.NUMBER if base.find_folded(word) is None else Standing.KNOWN

    words = monitor.track(corpus.words, "Comparing with the base", "words")
    standings = np.fromiter(map(standing, words), np.int64)
    ranked = np.argsort(-corpus.counts, kind="stable")
    return Coverage(corpus, Frequencies.of(corpus.counts), ranked, standings)
