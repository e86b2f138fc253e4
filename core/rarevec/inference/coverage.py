"""How much of a corpus a base covers, word by word."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass

import numpy as np

from rarevec.corpus.encoded import Corpus
from rarevec.corpus.frequencies import Frequencies, Portion
from rarevec.inference.missing import Standing, standings_of
from rarevec.monitor import Monitor
from rarevec.vectors.arrays import Longs
from rarevec.vectors.table import Vectors

_WORDS_PER_CHECK = 1 << 12


@dataclass(frozen=True, eq=False)
class Coverage:
    corpus: Corpus
    frequencies: Frequencies
    ranked: Longs
    """The ids of the corpus's words, most used first."""
    standings: Longs
    """The `Standing` of each id."""
    portions: Mapping[Standing, Portion]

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
    standings = standings_of(corpus.words, corpus.counts, base, monitor)
    ranked = np.argsort(-corpus.counts, kind="stable")
    uses = {standing: corpus.counts[standings == standing] for standing in Standing}
    portions = {standing: Portion(len(each), int(each.sum())) for standing, each in uses.items()}
    return Coverage(corpus, Frequencies.of(corpus.counts), ranked, standings, portions)
