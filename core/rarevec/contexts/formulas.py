"""Uses that tell nothing of a word's meaning: those in credits, citations and labels."""

from collections.abc import Sequence

import numpy as np

from rarevec.contexts.buckets import numbered
from rarevec.contexts.indexed import IndexedCorpus
from rarevec.contexts.packing import PAUSE
from rarevec.contexts.postings import Postings, Uses, evenly
from rarevec.contexts.windows import Surroundings
from rarevec.corpus.encoded import read_marks
from rarevec.text.marks import SENTENCE_START
from rarevec.vectors.arrays import Mask

_REACH = 3
"""A formula has so many words besides the one that is used."""
_MOST_USES = 5
"""Of one formula."""
_HASH_FACTOR = np.uint64(0x9E3779B97F4A7C15)
_USES_READ = 20


def without_formulas(postings: Postings, words: Sequence[Uses], is_stop_word: Mask) -> list[Uses]:
    """Of a word's many uses within the same four words, only the first few stay.

    Stop words alone make no formula: they are the grammar in which any such word stands.
    """
    frequent = [at for at, uses in enumerate(words) if len(uses.places) > _MOST_USES]
    ids, starts, _ = Surroundings.of(postings, [words[at] for at in frequent], _REACH)
    owners = np.arange(len(frequent), dtype=np.uint64).repeat(np.diff(starts))
    near, is_kept = np.vstack([ids[:, 0, ::-1].T, ids[:, 1].T]).copy(), np.ones(len(ids), bool)
    for start in range(_REACH + 1):
        run, keys = near[start : start + _REACH], owners
        for tokens in run:
            keys = keys * _HASH_FACTOR + tokens.astype(np.uint64)
        (uses,) = np.nonzero((run.min(axis=0) >= 0) & ~is_stop_word[run].all(axis=0))
        numbers, _ = numbered(keys[uses])
        (many,) = np.nonzero(np.bincount(numbers)[numbers] > _MOST_USES)
        many = many[np.argsort(numbers[many], kind="stable")]
        is_late = numbers[many[_MOST_USES:]] == numbers[many[:-_MOST_USES]]
        is_kept[uses[many[_MOST_USES:][is_late]]] = False
    kept = list(words)
    for owner in np.unique(owners[~is_kept]).tolist():
        at, own = frequent[owner], is_kept[starts[owner] : starts[owner + 1]]
        kept[at] = words[at]._replace(places=words[at].places[own])
    return kept


def is_label(text: IndexedCorpus, uses: Uses) -> bool:
    """Whether the word is mostly a sentence of its own, as in "(Source: …" or "Applause."."""
    places, packed = evenly(uses.places, _USES_READ), text.postings.packed
    is_set_off = (packed[places] & PAUSE > 0) | (packed[places - 1] < 0)
    if 2 * np.count_nonzero(is_set_off) <= len(places):
        return False
    following = (read_marks(text, at + 1, at + 2)[0] for at in places[is_set_off].tolist())
    return 2 * sum(bool(marks & SENTENCE_START) for marks in following) > len(places)
