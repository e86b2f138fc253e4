"""Finding the words of a corpus that a base lacks or barely knows."""

from typing import NamedTuple

import numpy as np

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
    corpus: Corpus, base: Vectors, *, min_count: int = 1, monitor: Monitor | None = None
) -> list[MissingWord]:
    """The words that the base lacks or barely knows, most used first. Numbers are left out."""
    require_at_least(1, min_count=min_count)
    known, missing = occurrences(base), []
    used = np.argsort(-corpus.counts, kind="stable")[: np.count_nonzero(corpus.counts >= min_count)]
    for at in (monitor or Monitor()).track(used.tolist(), "Finding missing words", "words"):
        word, uses = corpus.words[at], int(corpus.counts[at])
        row = base.find_folded(word)
        is_wanted = row is None or known[row] < min(BARELY_KNOWN, uses)
        if is_wanted and any(map(str.isalpha, word)) and not word.startswith("<"):
            missing.append(MissingWord(word, uses, row is not None))
    return missing
