"""A corpus in which some words are other words when they are written in capitals."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from rarevec.corpus.encoded import Corpus, CorpusView, read_marks
from rarevec.files.cache import fingerprint
from rarevec.monitor import Monitor
from rarevec.text.marks import CAPITAL, CAPITALS
from rarevec.vectors.arrays import Doubles, Floats, Ids, Longs

_BLOCK = 1 << 20


@dataclass(frozen=True, eq=False)
class CasedCorpus(CorpusView):
    """Its words end with those in capitals, such as "WHO", which have ids of their own."""

    in_capitals: Ids = field(repr=False)
    """What each plain id becomes in capitals. The last entry is for a line end."""

    def read_ids(self, start: int, stop: int) -> Ids:
        ids = super().read_ids(start, stop)
        return np.where(read_marks(self, start, stop) & CAPITALS, self.in_capitals[ids], ids)


def uses_in_capitals(
    corpus: Corpus, monitor: Monitor, weights: Floats | None = None
) -> tuple[Doubles, Doubles]:
    """For each id: all such uses, and those beside a word in small letters, unlike a heading's.

    Each counts by the weight of its place, if there are `weights`.
    """
    uses, in_prose = np.zeros((2, len(corpus.words)))
    has_letters = np.array([*(word.upper() != word for word in corpus.words), False])
    for start in monitor.track(range(0, corpus.length, _BLOCK), "Finding words in capitals"):
        span = start - 1, min(start + _BLOCK, corpus.length) + 1
        ids, marks = corpus.read_ids(*span), read_marks(corpus, *span)
        is_small = has_letters[ids] & (marks & CAPITAL == 0)
        places = np.flatnonzero(marks[1:-1] & CAPITALS)
        is_beside = is_small[places] | is_small[places + 2]
        shares = 1.0 if weights is None else weights[start + places].astype(float)
        np.add.at(uses, ids[places + 1], shares)
        np.add.at(in_prose, ids[places + 1], shares * is_beside)
    return uses, in_prose


def with_capitals_apart(corpus: Corpus, ids: Sequence[int], uses: Longs) -> Corpus:
    """`uses` are those of each of these `ids` in capitals."""
    if not ids:
        return corpus
    size, counts = len(corpus.words), np.append(corpus.counts, uses)
    counts[ids] -= uses
    in_capitals = np.append(np.arange(size), -1).astype(np.int32)
    in_capitals[ids] = size + np.arange(len(ids))
    return CasedCorpus.over(
        corpus,
        words=(*corpus.words, *(corpus.words[at].upper() for at in ids)),
        counts=counts,
        digest=fingerprint(corpus.digest, ids, uses.tolist()),
        in_capitals=in_capitals,
    )
