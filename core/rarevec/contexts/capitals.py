"""Where the words of a corpus are written with capitals."""

from collections.abc import Sequence

import numpy as np

from rarevec.contexts.indexed import IndexedCorpus
from rarevec.contexts.packing import FLAGS_SHIFT
from rarevec.contexts.postings import NO_USES, Postings, Uses
from rarevec.contexts.repeats import BLOCK
from rarevec.corpus.encoded import read_marks
from rarevec.monitor import Monitor
from rarevec.text.marks import CAPITAL, CAPITALS, PAUSE, case_marks
from rarevec.vectors.arrays import Doubles


def uses_in_capitals(corpus: IndexedCorpus, monitor: Monitor) -> tuple[Doubles, Doubles]:
    """For each id: its distinct uses so, and those beside a word in small letters, as in prose."""
    uses, in_prose = np.zeros((2, len(corpus.words)))
    has_letters = np.array([*(word.upper() != word for word in corpus.words), False])
    for start in monitor.track(range(0, corpus.length, BLOCK), "Finding words in capitals"):
        span = start - 1, min(start + BLOCK, corpus.length) + 1
        ids, marks = corpus.read_ids(*span), read_marks(corpus, *span)
        places = 1 + np.flatnonzero(marks[1:-1] & CAPITALS)
        beside = places[:, None] + (-1, 1)
        is_prose = (has_letters[ids[beside]] & (marks[beside] & CAPITAL == 0)).any(axis=1)
        shares = corpus.postings.read_weights(*span)[places].astype(float)
        np.add.at(uses, ids[places], shares)
        np.add.at(in_prose, ids[places], shares * is_prose)
    return uses, in_prose


def has_case_of(corpus: IndexedCorpus, token: int, spelling: str) -> bool:
    """Whether some use of the token has capitals as `spelling` has."""
    packed = corpus.postings.packed[corpus.postings.places([token])]
    return case_marks(spelling) in packed >> FLAGS_SHIFT & (CAPITAL | CAPITALS)


def capitalised_shares(postings: Postings, words: Sequence[Uses]) -> Doubles:
    """The share of each one's uses that are written as a name is.

    A phrase is judged by its last word, and a word where it follows one in small letters.
    """
    sizes = [len(uses.places) for uses in words]
    owners = np.arange(len(words)).repeat(sizes)
    further = np.array([len(uses.tokens) - 1 for uses in words], np.int64)[owners]
    places = np.concatenate([NO_USES.places, *(uses.places for uses in words)]) + further
    marks, before = (postings.packed[at] >> FLAGS_SHIFT for at in (places, places - 1))
    is_telling = (further > 0) | ((marks & PAUSE == 0) & (before >= 0) & (before & CAPITAL == 0))
    capitalised = np.bincount(owners, is_telling & (marks & CAPITAL > 0), len(words))
    shares: Doubles = capitalised / (np.bincount(owners, is_telling, len(words)) + 0.5)
    return shares
