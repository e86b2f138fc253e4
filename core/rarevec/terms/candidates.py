"""The runs of words that could be terms, counted with their variants together."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from rarevec.adaptation.text import first_uses
from rarevec.corpus.encoded import Corpus, read_marks
from rarevec.monitor import Monitor
from rarevec.terms.reference import WordClass
from rarevec.text.marks import APOSTROPHE, CAPITAL, CAPITALS, PAUSE, SENTENCE_START
from rarevec.text.word_index import in_chunks
from rarevec.vectors.arrays import Bytes, Doubles, Floats, Ids, Longs, Mask

Hashes = NDArray[np.uint64]

LONGEST, _MOST_WORDS = 6, 4
"""In tokens, and in words other than links."""
_BLOCK, _MOST_BLOCKS = 1 << 18, 16
"""Terms are sought in so many blocks, spread over the corpus, and are then counted in all."""
_PROSE_WINDOW = 9
"""A heading or a list has capitals too, but no stop word among so many tokens."""
_BASE = 0x9E3779B97F4A7C15
_AS_MODIFIER = np.array([1, 0.7, 0, 0.3, 0], np.float32)
"""By `WordClass`: how likely a word before a run is to be part of the same noun phrase."""


class WordFacts(NamedTuple):
    """Each has an entry for each id, and then one for a line end."""

    is_content: Mask
    is_link: Mask
    is_stop_word: Mask
    is_ordinary: Mask
    classes: Floats
    keys: Sequence[str]
    """From `Variants.keys`."""


class _Runs(NamedTuple):
    starts: Longs
    sizes: Longs
    forms: Hashes
    keys: Hashes


@dataclass(frozen=True, eq=False)
class Candidates:
    """A *form* is a run of tokens, and a *group* is the forms that are variants of one another."""

    tokens: Ids
    """A row for each form, padded with -1."""
    apostrophes: Mask
    """Which of those tokens have one, in its first use."""
    uses: Longs
    groups: Longs
    """Each form's group. The forms are in order of group, and then most used first."""
    # The rest have an entry for each group, and leave out repeated stretches of text.
    distinct: Doubles
    whole: Doubles
    """The uses in which it is not part of a longer noun phrase."""
    capitalised: Doubles
    """The share of its uses that are written as a name is."""
    in_capitals: Doubles

    @property
    def heads(self) -> Longs:
        """The most used form of each group."""
        return np.flatnonzero(np.diff(self.groups, prepend=-1))


def find_candidates(
    corpus: Corpus, facts: WordFacts, min_count: int, monitor: Monitor
) -> Candidates:
    hasher, blocks = _Hasher(facts), range(0, corpus.length, _BLOCK)
    sampled = blocks[:: -(-len(blocks) // _MOST_BLOCKS)]
    is_whole = len(sampled) == len(blocks)
    spans = [(0, corpus.length)] if is_whole else [(start, start + _BLOCK) for start in sampled]
    ids, marks = map(np.concatenate, zip(*(_read(corpus, *span) for span in spans), strict=True))
    runs = hasher.runs(ids, marks, monitor)
    _, groups, uses = np.unique(runs.keys, return_inverse=True, return_counts=True)
    is_kept = uses[groups] >= min_count
    runs = _Runs._make(each[is_kept] for each in runs)
    groups = (np.cumsum(uses >= min_count) - 1)[groups[is_kept]]
    monitor.check()
    forms, first, uses = np.unique(runs.forms, return_index=True, return_counts=True)
    if len(forms) and not is_whole:
        uses = np.zeros(len(forms), np.int64)
        for start in monitor.track(blocks, "Counting terms"):
            block = hasher.runs(*_read(corpus, start, start + _BLOCK + LONGEST), monitor)
            found = block.forms[block.starts < _BLOCK]
            at = forms.searchsorted(found).clip(max=len(forms) - 1)
            uses += np.bincount(at[forms[at] == found], minlength=len(forms))
    order = np.lexsort((runs.starts[first], -uses, groups[first]))
    first, offsets = first[order], np.arange(LONGEST)
    places = (runs.starts[first, None] + offsets).clip(max=len(ids) - 1)
    is_inside = offsets < runs.sizes[first, None]

    is_new = first_uses(ids, monitor)
    starts, ends = runs.starts, runs.starts + runs.sizes - 1
    counts = is_new[starts] & is_new[ends]

    def total(values: NDArray[np.generic]) -> Doubles:
        return np.bincount(groups, values * counts).astype(float)

    opens, closes = _edges(ids, marks, facts)
    distinct = total(counts)
    tells, is_name = _written_as_names(starts, ends, ids, marks, facts)
    return Candidates(
        tokens=np.where(is_inside, ids[places], -1),
        apostrophes=is_inside & (marks[places] & APOSTROPHE > 0),
        uses=uses[order],
        groups=groups[first],
        distinct=distinct,
        whole=total(opens[starts] * closes[ends]),
        capitalised=total(is_name) / np.maximum(total(tells), 1),
        in_capitals=total(marks[starts] & CAPITALS > 0) / np.maximum(distinct, 1),
    )


def _read(corpus: Corpus, start: int, stop: int) -> tuple[Ids, Bytes]:
    """With a line end after them."""
    ids, marks = corpus.read_ids(start, stop + 1), read_marks(corpus, start, stop + 1)
    ids[-1] = -1
    return ids, marks


def _edges(ids: Ids, marks: Bytes, facts: WordFacts) -> tuple[Floats, Floats]:
    """For each place, the chance that a noun phrase can begin there, and that one can end there."""
    classes, is_joined = facts.classes, marks & PAUSE == 0
    modifies = (classes @ _AS_MODIFIER * facts.is_content)[ids]
    continues = (classes[:, [WordClass.NOUN, WordClass.ADJECTIVE]].sum(axis=1))[ids]
    continues *= facts.is_content[ids] & is_joined
    return 1 - np.roll(modifies, 1) * is_joined, 1 - np.roll(continues, -1)


def _written_as_names(
    starts: Longs, ends: Longs, ids: Ids, marks: Bytes, facts: WordFacts
) -> tuple[Mask, Mask]:
    """For each run, whether its capitals could tell, and whether they show it to be a name."""
    has_capital, is_link = marks & CAPITAL > 0, facts.is_link[ids]
    tells = (marks[ends] & SENTENCE_START == 0) | (marks[ends] & CAPITALS > 0)
    small_words = np.cumsum(~(has_capital | is_link))
    is_name = tells & has_capital[starts] & (small_words[ends] == small_words[starts])

    is_named = has_capital & facts.is_content[ids]
    goes_on = is_named & np.roll(is_named, 1) & (marks & PAUSE == 0)
    is_grammar = facts.is_stop_word[ids] & ~(has_capital | is_link)
    in_prose = np.convolve(is_grammar, np.ones(_PROSE_WINDOW, np.int8))[_PROSE_WINDOW // 2 :] > 0
    is_no_heading = in_prose[starts] | in_prose[ends] | ~facts.is_ordinary[ids[ends]]
    is_whole_name = ~goes_on[starts] & ~goes_on[ends + 1] & is_no_heading
    return tells, is_name & ((starts == ends) | is_whole_name)


class _Hasher:
    """A run's key is a polynomial hash of its words' keys, so it ignores where the spaces are."""

    def __init__(self, facts: WordFacts) -> None:
        self._facts = facts
        data = ["".join(chunk).encode() for chunk in in_chunks(facts.keys)]
        sizes = np.fromiter((len(key.encode()) for key in facts.keys), np.int64)
        powers = np.cumprod(np.append(np.uint64(1), np.full(sizes.max(), _BASE, np.uint64)))
        ends = np.cumsum(sizes)
        terms = np.frombuffer(b"".join(data), np.uint8).astype(np.uint64)
        terms *= powers[np.repeat(ends - 1, sizes) - np.arange(len(terms))]
        sums = np.append(np.uint64(0), np.cumsum(terms))
        self._hashes, self._shifts = sums[ends] - sums[ends - sizes], powers[sizes]

    def runs(self, ids: Ids, marks: Bytes, monitor: Monitor) -> _Runs:
        """`ids` end with a line end."""
        is_content, is_link = self._facts.is_content[ids], self._facts.is_link[ids]
        goes_on = (is_content | is_link) & (marks & PAUSE == 0)
        starts = np.flatnonzero(is_content)
        forms, keys = np.zeros((2, len(starts)), np.uint64)
        words, found = np.zeros(len(starts), np.int8), []
        for size in range(1, LONGEST + 1):
            monitor.check()
            last = ids[starts + size - 1]
            forms = (forms + last.astype(np.uint64) + np.uint64(1)) * np.uint64(_BASE)
            forms ^= forms >> np.uint64(29)
            keys = keys * self._shifts[last] + self._hashes[last]
            words += (ends := is_content[starts + size - 1])
            found.append((starts[ends], np.full(ends.sum(), size), forms[ends], keys[ends]))
            is_open = goes_on[starts + size] & (words < _MOST_WORDS)
            starts, forms, keys, words = (each[is_open] for each in (starts, forms, keys, words))
        return _Runs(*map(np.concatenate, zip(*found, strict=True)))
