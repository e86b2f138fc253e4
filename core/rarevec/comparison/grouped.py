"""One text whose documents are in groups: each group's uses of a word, counted, sampled and quoted.

A use is a *span*: the places of its first and its last token.
"""

from collections.abc import Sequence
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import regex
from scipy import sparse

from rarevec.comparison.ordering import KeyedCorpus, sorted_by_content
from rarevec.contexts.concordance import all_places, token_runs
from rarevec.contexts.indexed import IndexedCorpus, indexed_prose
from rarevec.contexts.packing import ID_BITS
from rarevec.contexts.postings import evenly
from rarevec.contexts.repeats import BLOCK, REACH
from rarevec.contexts.windows import Surroundings
from rarevec.corpus.encoded import written_text
from rarevec.corpus.groups import DocumentGroups
from rarevec.corpus.written import Quotation
from rarevec.monitor import Monitor
from rarevec.text.words import underscored
from rarevec.vectors.arrays import Doubles, Floats, Longs

EXAMPLES = 3

_STRETCH = 16_000
"""Tokens. Most documents that were joined into one file are shorter."""
_FEWEST_STRETCHES = 16
_MOST_STRETCHES = 100
_MOST_POOLS = 64
"""Runs of short documents in a group. The time of a test grows with the cube of its units."""
_FEWEST_DOCUMENTS = 3
"""Of a group. Fewer show nothing of how its documents vary."""
_DOCUMENTS_TO_BORROW_FROM = 12
"""In all the groups. So many show how documents vary, for a group that has too few."""
_LONGEST_DOCUMENT = 50_000
"""Tokens. A longer one that makes up a group is taken to be many texts in one file."""
_EXAMPLES_TRIED = 6
_FRAGMENT_REACH = 5
"""A use with two line ends this near is in no whole sentence."""
_WHOLE = regex.compile(r".{10,400}\p{Sentence_Terminal}[\p{Pe}\p{Pf}\p{Pi}\"']*")
"""A sentence that ends, and is of a length to be read at a glance."""
_HASH_FACTORS = np.random.default_rng(0).integers(1 << 63, size=2 * REACH, dtype=np.uint64)


class Units(NamedTuple):
    """What is taken to be independent: a document, a run of short ones, or a part of a long one."""

    starts: Longs
    """The place at which each document or part begins."""
    numbers: Longs
    """The unit of each of those, or -1 if it is in no group."""
    groups: Longs
    """That of each unit. They are in the order of the groups."""
    are_cut: list[bool]
    """For each group, whether its units are parts of documents."""

    def at(self, places: Longs) -> Longs:
        return self.numbers[self.starts.searchsorted(places, "right") - 1]


class UnitCounts(NamedTuple):
    uses: sparse.csc_array
    """By unit and id."""
    tokens: Longs
    distinct_tokens: Doubles
    """Text that is repeated counts once in all."""

    def by_group(self, units: Units) -> sparse.csc_array:
        size = len(units.groups)
        members = np.ones(size, np.int64), (units.groups, np.arange(size))
        return (sparse.csr_array(members, (len(units.are_cut), size)) @ self.uses).tocsc()


class GroupedText:
    def __init__(
        self, parts: Sequence[KeyedCorpus], groups: DocumentGroups, monitor: Monitor
    ) -> None:
        """`groups` numbers the documents through the `parts` in turn."""
        corpus, self._order = sorted_by_content(parts, monitor)
        self.text: IndexedCorpus = indexed_prose(corpus, monitor)
        self.groups, self.names, self._parts = groups, groups.names, parts
        self._written = written_text(self.text)
        self._starts = np.array(self._written.document_starts())
        self._sizes = np.diff(self._starts, append=self.text.length)
        self._numbers = groups.numbers[self._order]
        self._first_documents = np.cumsum([0, *(len(part.keys) for part in parts)])
        self.documents: list[int] = self._by_group(np.ones_like(self._sizes))[:-1].tolist()
        """How many each group has."""

    def text_keys(self, group: int) -> list[int]:
        """The hashes of its documents' texts, in order."""
        keys = np.concatenate([part.keys[:, 0] for part in self._parts])
        return sorted(keys[self.groups.numbers == group].tolist())

    @cached_property
    def stretches(self) -> Units:
        """Each document that is a large share of its group is cut."""
        return self._units(self._cuts())

    @cached_property
    def units(self) -> Units:
        """Documents are cut only if their group has too few, and no others can stand in."""
        is_few = np.array([*self.documents, _FEWEST_DOCUMENTS]) < _FEWEST_DOCUMENTS
        is_alone = sum(self.documents) < _DOCUMENTS_TO_BORROW_FROM
        is_cut = is_few[self._numbers] & (is_alone | (self._sizes > _LONGEST_DOCUMENT))
        return self._units(np.where(is_cut, self._cuts(), 1))

    def count(self, units: Units, monitor: Monitor) -> UnitCounts:
        text, size = self.text, len(units.groups)
        uses = sparse.csr_array((size, len(text.words)), dtype=np.int64)
        distinct = np.zeros(size)
        for start in monitor.track(range(0, text.length, BLOCK), "Counting words"):
            stop = min(start + BLOCK, text.length)
            ids, numbers = text.read_ids(start, stop), units.at(np.arange(start, stop))
            kept = np.flatnonzero((ids >= 0) & (numbers >= 0))
            ones = np.ones(len(kept), np.int64)
            uses += sparse.csr_array((ones, (numbers[kept], ids[kept])), uses.shape)
            weights = text.postings.read_weights(start, stop)[kept]
            distinct += np.bincount(numbers[kept], weights, size)
        return UnitCounts(uses.tocsc(), uses.sum(axis=1), distinct)

    def find(self, phrase: str) -> Longs:
        """The spans of all the uses of a word or a phrase, as the concordance finds them."""
        for spelling in (phrase, underscored(phrase)):
            for tokens in token_runs(self.text, spelling):
                if len(places := all_places(self.text, tokens, phrase)):
                    return np.column_stack([places, places + len(tokens) - 1])
        return np.zeros((0, 2), np.int64)

    def find_token(self, token: int) -> Longs:
        return self.text.postings.places([token]).repeat(2).reshape(-1, 2)

    def group_at(self, places: Longs) -> Longs:
        return self._numbers[self._document_at(places)]

    def sample(self, spans: Longs, most: int) -> list[Longs]:
        """For each group, at most so many of these uses, at even steps.

        A passage that a group repeats counts once there, whether or not other groups have it.
        """
        groups = self.group_at(spans[:, 0])
        repeated = np.flatnonzero(self.text.postings.weights_at(spans[:, 0]) < 1)
        if len(repeated) > 1:
            ids = self.surroundings(spans[repeated], REACH).ids
            in_line = np.where(np.minimum.accumulate(ids, axis=2) < 0, -1, ids)
            hashes = in_line.reshape(len(ids), -1).astype(np.uint64) @ _HASH_FACTORS
            firsts = np.unique(hashes + groups[repeated].astype(np.uint64), return_index=True)[1]
            groups[np.delete(repeated, firsts)] = -1
        order = np.argsort(groups, kind="stable")
        edges = groups[order].searchsorted(np.arange(len(self.names) + 1)).tolist()
        return [spans[evenly(order[start:stop], most)] for start, stop in pairwise(edges)]

    def surroundings(self, spans: Longs, reach: int) -> Surroundings:
        """With each use as a word of its own."""
        from rarevec.contexts.kernels import ids_around

        postings, (firsts, lasts) = self.text.postings, np.array(spans.T, order="C")
        ids = ids_around(postings.packed, postings.in_capitals, firsts, lasts, reach, 0)
        tokens = np.where(firsts == lasts, postings.packed[firsts] & ID_BITS, -1).astype(np.int64)
        return Surroundings(ids, np.arange(len(spans) + 1), tokens)

    def examples(self, spans: Longs, fits: Floats) -> tuple[Quotation, ...]:
        """Those that fit best: whole sentences, and from different stretches."""
        ends = (self.surroundings(spans, _FRAGMENT_REACH).ids < 0).sum(axis=(1, 2))
        ranked = spans[np.lexsort((-fits, ends > 1))]
        is_later = np.ones(len(ranked), bool)
        is_later[np.unique(self.stretches.at(ranked[:, 0]), return_index=True)[1]] = False
        whole, cut = list[Quotation](), list[Quotation]()
        for first, last in ranked[np.argsort(is_later, kind="stable")[:_EXAMPLES_TRIED]].tolist():
            example = self._quote(first, last)
            if all(example.text != other.text for other in whole + cut):
                is_whole = not example.text[:1].islower() and _WHOLE.fullmatch(example.text)
                (whole if is_whole else cut).append(example)
            if len(whole) == EXAMPLES:
                break
        return tuple(whole + cut)[:EXAMPLES]

    def _quote(self, first: int, last: int) -> Quotation:
        ids = (self.text.postings.packed[first : last + 1] & ID_BITS).tolist()
        places = np.array([first])
        [use] = self._written.quote(places, [self.text.words[token] for token in ids], whole=True)
        number = int(self._order[self._document_at(places)[0]])
        part = int(self._first_documents.searchsorted(number, "right")) - 1
        row = self._parts[part].rows.of_document(number - self._first_documents[part])
        return use._replace(columns=row)

    def _document_at(self, places: Longs) -> Longs:
        return self._starts.searchsorted(places, "right") - 1

    def _by_group(self, amounts: Longs) -> Longs:
        """The sums of the documents' amounts, and last that of those in no group."""
        size = len(self.names) + 1
        return np.bincount(self._numbers % size, amounts, size).astype(np.int64)

    def _cuts(self) -> Longs:
        """Into how many stretches each document falls."""
        lengths = self._by_group(self._sizes).clip(1)[self._numbers]
        parts = (lengths // _STRETCH).clip(_FEWEST_STRETCHES, _MOST_STRETCHES)
        cuts: Longs = (-(-self._sizes * parts // lengths)).clip(1)
        return cuts

    def _units(self, cuts: Longs) -> Units:
        documents = np.arange(len(cuts)).repeat(cuts)
        within = np.arange(len(documents)) - (cuts.cumsum() - cuts)[documents]
        starts = self._starts[documents] + within * self._sizes[documents] // cuts[documents]
        sizes, groups = np.diff(starts, append=self.text.length), self._numbers[documents]
        numbers, owners, are_cut = np.full(len(starts), -1), list[int](), []
        for group in range(len(self.names)):
            own = np.flatnonzero(groups == group)
            pools = (sizes[own].cumsum() - sizes[own]) * _MOST_POOLS // max(sizes[own].sum(), 1)
            is_part = cuts[documents[own]] > 1
            is_new = (np.diff(pools, prepend=-1) > 0) | is_part | (len(own) <= _MOST_POOLS)
            numbers[own] = len(owners) + is_new.cumsum() - 1
            owners += [group] * int(is_new.sum())
            are_cut.append(bool(is_part.any()))
        return Units(starts, numbers, np.array(owners, np.int64), are_cut)
