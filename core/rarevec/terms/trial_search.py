"""Searching a corpus with and without rules of synonyms, as Solr's stock `text_en` would.

A document needs any one word of a query. A rule expands a term to the *words* of each synonym, all
of which a document must have, wherever they stand, and Lucene adds up their scores. Several common
words thus outweigh the one that was asked for. Only synonyms that are all single words are scored
as one word.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import permutations, product
from typing import NamedTuple

import numpy as np

from rarevec.corpus.encoded import Corpus
from rarevec.monitor import Monitor
from rarevec.terms.analyzer import rule_stems, standard_tokens, stems
from rarevec.terms.synonyms import SynonymGroup
from rarevec.terms.trial_index import Counts, TrialIndex, is_among, trial_index
from rarevec.vectors.arrays import Doubles, Longs

_K1 = 1.2
"""BM25's saturation of a word's count: Lucene's default."""
_B = 0.75
"""BM25's weight of a document's length: Lucene's default."""
_EXACT_LENGTHS = 24
"""Lucene stores a document's length in a byte. Of what is over this, it keeps the first 4 bits."""
_RESULTS = 10
"""Documents on the first page of results: the default of Solr and of Elasticsearch."""
_LEAST_GAIN_KEPT = 0.8
"""Share of the first page's gain. Above it, on two corpora, good results mostly changed places."""
_COUNTS_KEPT = 1 << 24
"""Many rules share the common words. This is 256 MB if each of those is in every document."""

Tokens = tuple[str, ...]


class Clause(NamedTuple):
    """A word of a query, or the words that a rule applies to."""

    typed: str
    terms: Tokens
    """What is searched for in its place, itself too."""


class Rules:
    """A file of synonyms as Lucene's SynonymGraphFilter reads it."""

    def __init__(self, groups: Iterable[SynonymGroup] = ()) -> None:
        self._outputs: defaultdict[str, dict[str, None]] = defaultdict(dict)
        self._keeps_input: set[str] = set()
        for group in groups:
            inputs, terms = (list(map(str.lower, side)) for side in (group.inputs, group.rule))
            for term, other in (
                product(inputs, terms) if group.only_from else permutations(terms, 2)
            ):
                self._outputs[term][other] = None
            self._keeps_input.update(() if group.only_from else inputs)
        self._longest = max((len(term.split()) for term in self._outputs), default=1)

    def clauses(self, query: str) -> Iterator[Clause]:
        """From left to right, the longest input of a rule applies. It matches before stemming."""
        tokens, at = standard_tokens(query.lower()), 0
        while at < len(tokens):
            runs = (" ".join(tokens[at : at + size]) for size in range(self._longest, 0, -1))
            typed = next(filter(self._outputs.__contains__, runs), tokens[at])
            kept = [typed] if typed in self._keeps_input or typed not in self._outputs else []
            yield Clause(typed, (*kept, *self._outputs.get(typed, ())))
            at += typed.count(" ") + 1


class Matches(NamedTuple):
    documents: Longs
    """In order of their numbers."""
    scores: Doubles

    def first_page(self) -> Longs:
        """Lucene's scores have 32 bits, and of two equal ones the earlier document comes first."""
        page: Longs = self.documents[np.argsort(-np.float32(self.scores), kind="stable")[:_RESULTS]]
        return page

    def scores_of(self, documents: Longs) -> Doubles:
        scores, is_found = np.zeros(len(documents)), is_among(documents, self.documents)
        scores[is_found] = self.scores[self.documents.searchsorted(documents[is_found])]
        return scores

    def count_without(self, other: "Matches") -> int:
        """How many of its documents `other` lacks."""
        return int(np.count_nonzero(~is_among(self.documents, other.documents)))


class Addition(NamedTuple):
    """The most documents that a search for one of a rule's terms finds only with the rule."""

    documents: int
    term: str


NO_RULES = Rules()
_NOTHING = Matches(np.zeros(0, np.int64), np.zeros(0))


class TrialSearch:
    def __init__(self, index: TrialIndex) -> None:
        self.index = index
        self.counts = lru_cache(max(_COUNTS_KEPT // len(index.starts), 1))(index.counts)
        self._additions: dict[tuple[Tokens, Tokens], Addition] = {}
        lengths = np.diff(index.starts)
        self._filled = int(np.count_nonzero(lengths))
        over = np.maximum(lengths - _EXACT_LENGTHS, 0)
        stored = lengths - over % (1 << np.maximum(np.frexp(over)[1].astype(np.int64) - 4, 0))
        self._norms = _K1 * (1 - _B + _B * stored * self._filled / max(lengths.sum(), 1))

    def matches(self, query: str, rules: Rules = NO_RULES) -> Matches:
        return _summed([self.of_terms(clause.terms) for clause in rules.clauses(query)])

    def of_terms(self, terms: Tokens) -> Matches:
        """Of one clause."""
        phrases = [[*map(self.counts, rule_stems(term))] for term in terms]
        if any(" " in term for term in terms):
            return _summed([self._with_all(words) for words in phrases if words])
        words = [word for phrase in phrases for word in phrase]
        return self._bm25(_together(words), max((len(word.documents) for word in words), default=0))

    def additions(
        self, groups: Sequence[SynonymGroup], monitor: Monitor
    ) -> dict[SynonymGroup, Addition]:
        tracked = monitor.track(groups, "Counting what the synonyms add", "groups")
        return {group: self._addition(group) for group in tracked}

    def is_needless(self, term: str, group: SynonymGroup) -> bool:
        """Whether the documents that use the term fill a page, and outnumber those that it lacks.

        The rule would then mostly lift the few documents with the rarer term over the others.
        """
        if all(" " not in own for own in group.rule):
            return False  # Lucene scores single words as one, which favours none of them.
        had = len(self.as_one_word([term]).documents)
        together = len(self.as_one_word(group.rule).documents)
        return had > _RESULTS and had > together - had

    def loses_more_than_it_adds(self, term: str, group: SynonymGroup) -> bool:
        """With a rule, a term of several words no longer finds the documents that lack one."""
        return len(self.matches(term, Rules([group])).documents) < len(self.matches(term).documents)

    def harmed_term(self, group: SynonymGroup) -> str | None:
        """One of its terms whose first page of results is worse with the rule than without.

        It is worse if it loses the best document, or much of its discounted gain (Järvelin and
        Kekäläinen, 2002). A document's gain is its BM25 score with all the terms as one word.
        """
        if all(len(stems(term)) < 2 for term in group.rule):  # Lucene does score these as one word.
            return None
        gains, rules = self._bm25(self.as_one_word(group.rule)), Rules([group])
        for term in group.inputs:
            before, after = (
                gains.scores_of(self.matches(term, own).first_page()) for own in (NO_RULES, rules)
            )
            loses_best = before.max(initial=0) == gains.scores.max(initial=0) > after.max(initial=0)
            if loses_best or _discounted(after) < _LEAST_GAIN_KEPT * _discounted(before):
                return term
        return None

    def as_one_word(self, terms: Sequence[str]) -> Counts:
        """The uses of any of these terms, each with its words in a row."""
        return _together([self.counts(*phrase) for phrase in set(map(stems, terms)) if phrase])

    def _addition(self, group: SynonymGroup) -> Addition:
        """It is remembered, since a list of groups is counted again after each edit."""
        if (key := (group.inputs, group.rule)) not in self._additions:
            rules, most = Rules([group]), Addition(0, "")
            for term in group.inputs:
                added = self.matches(term, rules).count_without(self.matches(term))
                most = Addition(added, term) if added > most.documents else most
            self._additions[key] = most
        return self._additions[key]

    def _with_all(self, words: Sequence[Counts]) -> Matches:
        documents = min((word.documents for word in words), key=len)
        for word in words:
            documents = documents[is_among(documents, word.documents)]
        scores = np.zeros(len(documents))
        for word in words:
            own = Counts(documents, word.uses[word.documents.searchsorted(documents)])
            scores += self._bm25(own, len(word.documents)).scores
        return Matches(documents, scores)

    def _bm25(self, word: Counts, frequency: int | None = None) -> Matches:
        """`frequency` is the number of documents that the word's weight goes by."""
        idf = np.log((self._filled + 1) / ((frequency or len(word.documents)) + 0.5))
        return Matches(word.documents, idf * word.uses / (word.uses + self._norms[word.documents]))


def trial_search(corpus: Corpus, monitor: Monitor) -> TrialSearch:
    return TrialSearch(trial_index(corpus, monitor))


def _summed(parts: Sequence[Matches]) -> Matches:
    """The documents of any of them."""
    if len(parts) < 2:
        return parts[0] if parts else _NOTHING
    documents, scores = map(np.concatenate, zip(*parts, strict=True))
    order = documents.argsort(kind="stable")  # It merges the runs that are in order.
    firsts = np.flatnonzero(np.diff(documents[order], prepend=-1))
    return Matches(documents[order[firsts]], np.add.reduceat(scores[order], firsts))


def _together(words: Sequence[Counts]) -> Counts:
    documents, uses = _summed([Matches(word.documents, word.uses.astype(float)) for word in words])
    return Counts(documents, uses.astype(np.int64))


def _discounted(gains: Doubles) -> float:
    return float((gains / np.log2(np.arange(len(gains)) + 2)).sum())
