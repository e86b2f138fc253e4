"""The runs of words that could be terms, counted with their variants together.

Each block of text is counted alone, and its counts go to buckets on disk, where variants meet.
Memory holds a few blocks or one bucket, and the candidates that are used often enough.
"""

from collections.abc import Sequence
from contextlib import closing
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from rarevec.contexts.buckets import empty_slots, numbered, open_buckets
from rarevec.contexts.indexed import IndexedCorpus
from rarevec.contexts.repeats import whole_uses
from rarevec.corpus.encoded import read_marks
from rarevec.monitor import Monitor, part
from rarevec.runtime.executor import Workers, map_on_threads
from rarevec.terms.tally import (
    AS_NAME,
    CASE_TELLS,
    DISTINCT,
    IN_A_TITLE,
    IN_CAPITALS,
    LONGEST,
    MARGIN,
    MOST_WORDS,
    OPENS,
    SUMS,
    USES,
    WHOLE,
    Tally,
    WordFacts,
)
from rarevec.vectors.arrays import Bytes, Floats, Hashes, Ids, Longs

_BLOCK = 1 << 18
"""Places that are counted at once."""
_BLOCKS_PER_BUCKET = 4
"""A bucket then holds about 40 MB."""
_TELLS_LITTLE = 1e-3
"""The weight of a capital in a title or at the start of a sentence."""
_STAGE = "Counting terms"
_ROW = np.dtype(
    [
        ("keys", np.uint64),
        ("forms", np.uint64),
        ("tokens", np.int32, LONGEST),
        ("apostrophes", np.uint8),
        ("capitals", np.uint8),
        ("sums", np.float32, SUMS),
    ]
)
"""One of a `Tally`, as it is stored."""


class Candidates(NamedTuple):
    """A *form* is a run of tokens, and a *group* is the forms that are variants of one another.

    The forms are in order of group, and each group's first is its *head*, which names it.
    """

    tokens: Ids
    """A row for each form, padded with -1."""
    apostrophes: Bytes
    """As in `Tally`: those that at least half of its uses have."""
    capitals: Bytes
    """A bit for each token that has one in most uses within prose, and `OPENS` if all have it."""
    uses: NDArray[np.uint32]
    distinct_uses: NDArray[np.uint32]
    bounds: Ids
    """Where each group's forms begin, and where the last one's end."""
    # The rest have an entry for each group, and count repeated text once.
    keys: Hashes
    distinct: Floats
    whole: Floats
    """The uses in which it is not part of a longer noun phrase."""
    capitalised: Floats
    """The share of its uses that are written as a name is."""
    in_capitals: Floats

    @property
    def heads(self) -> Ids:
        """The tokens of each group's head."""
        return self.tokens[self.bounds[:-1]]


def find_candidates(
    corpus: IndexedCorpus, facts: WordFacts, min_count: int, monitor: Monitor, workers: Workers
) -> list[Candidates]:
    """Those with `min_count` distinct uses in the whole corpus, in batches."""
    starts = range(0, corpus.length, _BLOCK)
    count = -(-len(starts) // _BLOCKS_PER_BUCKET)
    counting, adding = part(monitor, 0.6), part(monitor, 0.4)
    blocks = map_on_threads(partial(_count_block, corpus, facts), starts, workers, monitor)
    with open_buckets(count, _ROW) as buckets, closing(blocks):
        for _, rows in zip(counting.track(starts, _STAGE), blocks, strict=True):
            buckets.add(rows, (rows["keys"] >> np.uint64(32)) % np.uint64(count))
        spelling = _Spelling.of(corpus.words)
        return [
            _add_up(_frequent(rows, min_count), spelling)
            for _, rows in zip(adding.track(range(count), _STAGE), buckets, strict=True)
        ]


def _count_block(corpus: IndexedCorpus, facts: WordFacts, start: int) -> NDArray[Any]:
    from rarevec.terms.kernels import count_runs

    span = start - MARGIN, min(start + _BLOCK, corpus.length) + MARGIN
    ids, marks = corpus.read_ids(*span), read_marks(corpus, *span)
    most = MOST_WORDS * int(np.count_nonzero(facts.is_content[ids]))
    tally = Tally(
        keys=np.empty(most, np.uint64),
        forms=np.empty(most, np.uint64),
        tokens=np.empty((most, LONGEST), np.int32),
        apostrophes=np.empty(most, np.uint8),
        capitals=np.empty(most, np.uint8),
        sums=np.zeros((most, SUMS)),
    )
    used = count_runs(
        ids, marks, corpus.postings.read_weights(*span), facts, empty_slots(most), tally
    )
    rows = np.empty(used, _ROW)
    for name, column in tally._asdict().items():
        rows[name] = column[:used]
    return rows


def _frequent(rows: NDArray[Any], min_count: int) -> NDArray[Any]:
    """The rows of the groups that have so many distinct uses."""
    groups, _ = numbered(rows["keys"])
    uses = whole_uses(np.bincount(groups, rows["sums"][:, DISTINCT]))
    return rows.compress((uses >= min_count)[groups])


class _Spelling(NamedTuple):
    """Each array has an entry for each id, and then one for the padding."""

    letters: Ids
    by_alphabet: Ids

    @classmethod
    def of(cls, words: Sequence[str]) -> "_Spelling":
        by_alphabet = np.arange(len(words) + 1, dtype=np.int32)
        by_alphabet[sorted(range(len(words)), key=words.__getitem__)] = range(len(words))
        return cls(np.array([*map(len, words), 0], np.int32), by_alphabet)


def _add_up(rows: NDArray[Any], spelling: _Spelling) -> Candidates:
    forms, firsts = numbered(rows["forms"])
    sums = [np.bincount(forms, column) for column in rows["sums"].T]
    keys, tokens = rows["keys"][firsts], rows["tokens"][firsts]
    groups, first_forms = numbered(keys)
    distinct_uses = whole_uses(sums[DISTINCT])
    # Of equally used forms, that with the fewest letters leads. Then the alphabet decides.
    letters, alphabet = spelling.letters[tokens].sum(axis=1), spelling.by_alphabet[tokens].T[::-1]
    order = np.lexsort((*alphabet, letters, -distinct_uses, groups))
    of_groups = [np.bincount(groups, column).astype(np.float32) for column in sums]
    apostrophes, capitals = _usual_marks(rows, forms, sums[USES])
    return Candidates(
        tokens=tokens[order],
        apostrophes=apostrophes[order],
        capitals=capitals[order],
        uses=sums[USES][order].astype(np.uint32),
        distinct_uses=distinct_uses[order].astype(np.uint32),
        bounds=np.append(0, np.bincount(groups).cumsum()).astype(np.int32),
        keys=keys[first_forms],
        distinct=of_groups[DISTINCT],
        whole=of_groups[WHOLE],
        capitalised=of_groups[AS_NAME] / of_groups[CASE_TELLS].clip(1),
        in_capitals=of_groups[IN_CAPITALS] / of_groups[DISTINCT].clip(1),
    )


def _usual_marks(rows: NDArray[Any], forms: Longs, uses: NDArray[Any]) -> tuple[Bytes, Bytes]:
    """Each form's apostrophes and capitals. `forms` has the form of each row."""
    apostrophes, capitals = np.zeros((2, len(uses)), np.uint8)
    counts, marks = rows["sums"][:, USES], rows["capitals"]
    in_prose = counts * np.where(marks & (IN_A_TITLE | OPENS), _TELLS_LITTLE, 1)
    for bit in (np.uint8(1 << place) for place in range(LONGEST)):
        having = np.bincount(forms, counts * (rows["apostrophes"] & bit > 0))
        apostrophes |= bit * (2 * having >= uses)
        capitals |= bit * (np.bincount(forms, in_prose * np.where(marks & bit, 1, -1)) > 0)
    return apostrophes, capitals | np.uint8(OPENS) * (np.bincount(forms, marks & OPENS == 0) == 0)
