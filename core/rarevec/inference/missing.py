"""Finding the words of a corpus that a base lacks or barely knows."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from rarevec.arrays import in_chunks
from rarevec.corpus.encoded import Corpus
from rarevec.errors import require_at_least
from rarevec.inference.estimate import BARELY_KNOWN
from rarevec.inference.space import occurrences
from rarevec.monitor import Monitor
from rarevec.vectors.table import Vectors


class MissingWord(NamedTuple):
    word: str
    uses: int
    """Its occurrences in the corpus."""
    in_base: bool
    """The base has it, but saw it seldom, and less often than the corpus uses it."""


def missing_words(
    corpus: Corpus | Sequence[Corpus],
    base: Vectors,
    *,
    min_count: int = 1,
    monitor: Monitor | None = None,
) -> list[MissingWord]:
    """The words that the base lacks or barely knows, most used first. Numbers are left out."""
    require_at_least(1, min_count=min_count)
    monitor, counts = monitor or Monitor(), dict[str, int]()
    # Word by word and with numpy's sort, because one long call would keep other threads waiting.
    for each in [corpus] if isinstance(corpus, Corpus) else corpus:
        for pairs in zip(in_chunks(each.words), in_chunks(each.counts.tolist()), strict=True):
            monitor.check()
            for word, uses in zip(*pairs, strict=True):
                counts[word] = counts.get(word, 0) + uses
    words, totals = list(counts), np.fromiter(counts.values(), np.int64, len(counts))
    order = np.argsort(-totals, kind="stable")[: np.count_nonzero(totals >= min_count)]
    known, missing = occurrences(base), []
    for place in monitor.track(order, "Finding missing words", "words"):
        word = words[place]
        row, uses = base.find_folded(word), counts[word]
        is_wanted = row is None or known[row] < min(BARELY_KNOWN, uses)
        if is_wanted and any(map(str.isalpha, word)) and not word.startswith("<"):
            missing.append(MissingWord(word, uses, row is not None))
    return missing
