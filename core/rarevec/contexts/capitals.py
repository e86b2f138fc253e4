"""Where the words of a corpus are written with capitals."""

import numpy as np

from rarevec.contexts.indexed import IndexedCorpus
from rarevec.contexts.packing import FLAGS_SHIFT
from rarevec.contexts.repeats import BLOCK
from rarevec.corpus.encoded import read_marks
from rarevec.monitor import Monitor
from rarevec.text.marks import CAPITAL, CAPITALS, case_marks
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
