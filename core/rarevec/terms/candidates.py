"""The runs of words that could be terms, counted with their variants together."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from rarevec.contexts.indexed import IndexedCorpus
from rarevec.contexts.repeats import whole_uses
from rarevec.corpus.encoded import read_marks
from rarevec.model.language_pack import WordClass
from rarevec.monitor import Monitor
from rarevec.text.marks import APOSTROPHE, CAPITAL, CAPITALS, PAUSE, SENTENCE_START
from rarevec.vectors.arrays import Bytes, Doubles, Floats, Ids, Longs, Mask

Hashes = NDArray[np.uint64]

LONGEST, _MOST_WORDS = 6, 4
"""In tokens, and in words other than links."""
_BLOCK = 1 << 18
_PROSE_WINDOW = 9
"""A heading or a list has capitals too, but no stop word among so many tokens."""
_MARGIN = LONGEST + _PROSE_WINDOW
"""The tokens read on each side of a block, so that a run at its edge is judged as any other."""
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


class _Block(NamedTuple):
    ids: Ids
    marks: Bytes
    runs: _Runs
    weights: Floats
    """For each run, its share of one distinct use."""


@dataclass(frozen=True, eq=False)
class Candidates:
    """A *form* is a run of tokens, and a *group* is the forms that are variants of one another."""

    tokens: Ids
    """A row for each form, padded with -1."""
    apostrophes: Mask
    """Which of those tokens have one, in at least half of its uses."""
    uses: Longs
    distinct_uses: Longs
    groups: Longs
    """Each form's group. The forms are in order of group, and then by distinct uses."""
    # The rest have an entry for each group, and count repeated text once.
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
    corpus: IndexedCorpus, facts: WordFacts, min_count: int, monitor: Monitor
) -> Candidates:
    """Those with `min_count` distinct uses in the whole corpus."""
    hasher = _Hasher(facts)

    def blocks(stage: str, keys: Hashes | None = None) -> Iterator[_Block]:
        for start in monitor.track(range(0, corpus.length, _BLOCK), stage):
            yield _read_block(corpus, hasher, start, keys, monitor)

    # Most runs are used once. Three passes keep no more than a hash of those in memory.
    keys = _frequent([block.runs.keys for block in blocks("Finding terms")], min_count)
    forms = _frequent([block.runs.forms for block in blocks("Finding variants", keys)], 1)
    tally = _Tally(keys, forms, facts)
    for block in blocks("Counting terms", keys):
        tally.add(block)
    return tally.candidates(corpus.words, min_count)


def _read_block(
    corpus: IndexedCorpus,
    hasher: "_Hasher",
    start: int,
    keys: Hashes | None,
    monitor: Monitor,
) -> _Block:
    """With the runs that begin in it, and have one of the sorted `keys` if those are given."""
    span = start - _MARGIN, min(start + _BLOCK, corpus.length) + _MARGIN
    ids, marks = corpus.read_ids(*span), read_marks(corpus, *span)
    runs = hasher.runs(ids, marks, monitor)
    if keys is not None:
        is_kept = _positions(runs.keys, keys) >= 0
        runs = _Runs._make(column[is_kept] for column in runs)
    places, weights = runs.starts, corpus.postings.read_weights(*span)
    return _Block(ids, marks, runs, np.minimum(weights[places], weights[places + runs.sizes - 1]))


def _frequent(parts: list[Hashes], min_count: int) -> Hashes:
    """The hashes that occur so often, sorted."""
    hashes = np.concatenate(parts)
    parts.clear()
    hashes.sort()
    firsts = hashes[: max(len(hashes) - min_count + 1, 0)]
    is_kept = firsts == hashes[min_count - 1 :]
    is_kept[1:] &= firsts[1:] != firsts[:-1]
    frequent: Hashes = firsts[is_kept]
    return frequent


def _positions(hashes: Hashes, ordered: Hashes) -> Longs:
    """Of each hash in `ordered`, or -1. Searching in order is several times as quick."""
    distinct, inverse = np.unique(hashes, return_inverse=True)
    positions = ordered.searchsorted(distinct)
    return np.where(ordered.searchsorted(distinct, "right") > positions, positions, -1)[inverse]


class _Tally:
    """Adds up the uses of these sorted `keys` and `forms`, block by block."""

    def __init__(self, keys: Hashes, forms: Hashes, facts: WordFacts) -> None:
        self._keys, self._forms, self._facts = keys, forms, facts
        self._tokens, self._apostrophes = np.zeros((2, len(forms), LONGEST), np.int32)
        self._groups, self._uses = np.zeros((2, len(forms)), np.int64)
        self._distinct = np.zeros(len(forms))
        self._signs = np.zeros((4, len(keys)))
        """Distinct uses: whole, whose capitals could tell, as a name, and in capitals."""

    def add(self, block: _Block) -> None:
        ids, marks, runs, _ = block
        starts, ends, weights = (
            runs.starts,
            runs.starts + runs.sizes - 1,
            block.weights.astype(float),
        )
        forms, groups = _positions(runs.forms, self._forms), _positions(runs.keys, self._keys)
        places = starts[:, None] + np.arange(LONGEST)
        is_inside = places <= ends[:, None]
        self._tokens[forms], self._groups[forms] = np.where(is_inside, ids[places], -1), groups
        with_apostrophe, offsets = np.nonzero(is_inside & (marks[places] & APOSTROPHE > 0))
        np.add.at(self._apostrophes, (forms[with_apostrophe], offsets), 1)
        np.add.at(self._uses, forms, 1)
        np.add.at(self._distinct, forms, weights)
        opens, closes = _edges(ids, marks, self._facts)
        tells, is_name = _written_as_names(starts, ends, ids, marks, self._facts)
        signs = opens[starts] * closes[ends], tells, is_name, marks[starts] & CAPITALS > 0
        for totals, sign in zip(self._signs, signs, strict=True):
            np.add.at(totals, groups, weights * sign)

    def candidates(self, words: Sequence[str], min_count: int) -> Candidates:
        distinct = np.bincount(self._groups, self._distinct, len(self._keys)).astype(float)
        is_kept = whole_uses(distinct) >= min_count
        forms = np.flatnonzero(is_kept[self._groups])
        tokens, form_uses = self._tokens[forms], whole_uses(self._distinct[forms])
        # Of equally used forms, that with the fewest letters leads. Then the alphabet decides.
        letters = np.array([*map(len, words), 0], np.int32)[tokens].sum(axis=1)
        by_alphabet = np.argsort([*sorted(range(len(words)), key=words.__getitem__), len(words)])
        spelling = by_alphabet.astype(np.int32)[tokens].T[::-1]
        order = np.lexsort((*spelling, letters, -form_uses, self._groups[forms]))
        forms = forms[order]
        whole, tells, as_name, in_capitals = self._signs[:, is_kept]
        return Candidates(
            tokens=tokens[order],
            apostrophes=2 * self._apostrophes[forms] >= self._uses[forms, None],
            uses=self._uses[forms],
            distinct_uses=form_uses[order],
            groups=(np.cumsum(is_kept) - 1)[self._groups[forms]],
            distinct=distinct[is_kept],
            whole=whole,
            capitalised=as_name / np.maximum(tells, 1),
            in_capitals=in_capitals / np.maximum(distinct[is_kept], 1),
        )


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
        sizes = np.fromiter((len(key.encode()) for key in facts.keys), np.int64)
        powers = np.cumprod(np.append(np.uint64(1), np.full(sizes.max(), _BASE, np.uint64)))
        ends = np.cumsum(sizes)
        terms = np.frombuffer("".join(facts.keys).encode(), np.uint8).astype(np.uint64)
        terms *= powers[np.repeat(ends - 1, sizes) - np.arange(len(terms))]
        sums = np.append(np.uint64(0), np.cumsum(terms))
        self._hashes, self._shifts = sums[ends] - sums[ends - sizes], powers[sizes]

    def runs(self, ids: Ids, marks: Bytes, monitor: Monitor) -> _Runs:
        """Those that begin between the margins."""
        is_content, is_link = self._facts.is_content[ids], self._facts.is_link[ids]
        goes_on = (is_content | is_link) & (marks & PAUSE == 0)
        starts = _MARGIN + np.flatnonzero(is_content[_MARGIN:-_MARGIN])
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
