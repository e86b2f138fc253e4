"""Finding the words of a corpus that a base lacks or barely knows."""

import math
from collections.abc import Sequence
from enum import IntEnum
from itertools import compress
from typing import NamedTuple

import numpy as np

from rarevec.corpus.encoded import Corpus
from rarevec.errors import one_or_many, require_at_least
from rarevec.inference.result import BARELY_KNOWN
from rarevec.model.space import occurrences
from rarevec.monitor import Monitor
from rarevec.text.word_index import WordIndex, tracked
from rarevec.text.words import EMOJI
from rarevec.vectors.arrays import Longs
from rarevec.vectors.table import Vectors, folded_rows


class Familiarity(IntEnum):
    KNOWN = 0
    BARELY_KNOWN = 1
    MISSING = 2
    NUMBER = 3
    """Not in the base, and not worth inferring: a number or a placeholder."""


class MissingWord(NamedTuple):
    """A word of a corpus that needs a vector.

    Attributes:
        word: The word.
        uses: Its occurrences in the corpus.
        in_base: The base has it, but saw it seldom, and less often than the corpus uses it.

    Example:
        >>> word, uses, in_base = rarevec.MissingWord("otter", 12, False)
    """

    word: str
    uses: int
    in_base: bool


def missing_words(
    corpus: Corpus | Sequence[Corpus],
    base: Vectors,
    *,
    min_count: int = 1,
    monitor: Monitor | None = None,
) -> list[MissingWord]:
    """The words that the base lacks or barely knows, most used first. Numbers are left out.

    Args:
        corpus: One corpus, or several whose counts are added up.
        base: The vectors to compare with.
        min_count: The fewest uses that a word must have.
        monitor: Follows and cancels the work.

    Example:
        >>> base = rarevec.read_vectors("glove.txt")
        >>> words = [m.word for m in rarevec.missing_words(rarevec.read_corpus("papers"), base)]
    """
    require_at_least(1, min_count=min_count)
    monitor = monitor or Monitor()
    words, counts = _pooled(one_or_many(Corpus, corpus=corpus), monitor)
    ids = np.flatnonzero(counts >= min_count)
    ids = ids[np.argsort(-counts[ids], kind="stable")]
    used = [words[at] for at in ids.tolist()]
    levels = familiarity_of(used, counts[ids], base, monitor).tolist()
    weak = Familiarity.BARELY_KNOWN, Familiarity.MISSING
    return [
        MissingWord(word, uses, level != Familiarity.MISSING)
        for word, uses, level in zip(used, counts[ids].tolist(), levels, strict=True)
        if level in weak
    ]


def usual_min_count(tokens: int) -> int:
    """In a few pages, a word that is used once matters. In a large corpus, it is mostly noise."""
    return min(max(round(math.sqrt(math.sqrt(tokens)) / 8), 1), 4)


def familiarity_of(words: Sequence[str], counts: Longs, base: Vectors, monitor: Monitor) -> Longs:
    """The `Familiarity` of each of a corpus's words, which has these `counts`."""
    rows = folded_rows(base, tracked(words, "Comparing with the base", monitor))
    is_absent, is_weak = rows < 0, rows < 0
    known = occurrences(base)[rows[~is_absent]]
    is_weak[~is_absent] = known < np.minimum(BARELY_KNOWN, counts[~is_absent])
    weak = np.flatnonzero(is_weak)
    needs_vector = np.zeros(len(words), bool)
    needs_vector[weak] = [_is_word(words[at]) for at in weak.tolist()]
    return np.select(
        [needs_vector & is_absent, needs_vector, is_absent],
        [Familiarity.MISSING, Familiarity.BARELY_KNOWN, Familiarity.NUMBER],
        Familiarity.KNOWN,
    )


def _is_word(token: str) -> bool:
    """It is no number and no placeholder."""
    return (any(map(str.isalpha, token)) and not token.startswith("<")) or bool(EMOJI.match(token))


def _pooled(corpora: Sequence[Corpus], monitor: Monitor) -> tuple[tuple[str, ...], Longs]:
    """The words of all the corpora and their total counts. A `dict` would stall as it grew."""
    if not corpora:
        return (), np.zeros(0, np.int64)
    words, counts = corpora[0].words, corpora[0].counts.copy()
    for corpus in corpora[1:]:
        found = map(WordIndex(words).row, tracked(corpus.words, "Pooling the words", monitor))
        rows = np.fromiter((-1 if row is None else row for row in found), np.int64)
        is_new = rows < 0
        counts[rows[~is_new]] += corpus.counts[~is_new]
        words += tuple(compress(corpus.words, is_new.tolist()))
        counts = np.append(counts, corpus.counts[is_new])
    return words, counts
