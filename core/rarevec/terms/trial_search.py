"""Searching a corpus with and without a rule of synonyms, to find the rules that rank it worse.

Solr's `text_en` expands a term to the *words* of its synonym, wherever they stand in a document,
and adds up their scores. Several common words thus outweigh the one that was asked for.
"""

from collections.abc import Sequence
from itertools import chain

import numpy as np

from rarevec.corpus.encoded import Corpus, written_text
from rarevec.monitor import Monitor
from rarevec.terms.analyzer import stems
from rarevec.vectors.arrays import Doubles, Longs

_K1 = 1.2
"""BM25's saturation of a word's count: Lucene's default."""
_B = 0.75
"""BM25's weight of a document's length: Lucene's default."""
_RESULTS = 10
"""Documents on the first page of results: the default of Solr and of Elasticsearch."""
_LEAST_GAIN_KEPT = 0.8
"""Share of the first page's gain. Above it, on two corpora, good results mostly changed places."""
_BLOCK = 1 << 20
"""Token ids that are read at once."""


class TrialIndex:
    """The places of the words of `terms` in a corpus, as `text_en` would index them."""

    def __init__(self, corpus: Corpus, terms: Sequence[str], monitor: Monitor) -> None:
        wanted = dict.fromkeys(chain.from_iterable(map(stems, terms)))
        self._numbers = {stem: number for number, stem in enumerate(wanted)}
        # A word of the corpus has no stem, one, or one for each part. A line end, id -1, has none.
        of_words = [
            [self._numbers.get(stem, -1) for stem in stems(word)]
            for word in monitor.track(corpus.words, "Trying the synonyms", "words")
        ]
        sizes = np.array([*map(len, of_words), 0])
        ends, of_parts = sizes.cumsum(), np.array([*chain.from_iterable(of_words)], np.int32)
        starts, length = written_text(corpus).document_starts(), 0
        self._starts = np.zeros(len(starts), np.int64)
        places, numbers = [], []
        for start in monitor.track(range(0, corpus.length + 1, _BLOCK), "Trying the synonyms"):
            ids = corpus.read_ids(start, start + _BLOCK)
            after = sizes[ids].cumsum()
            block = of_parts[np.repeat(ends[ids] - after, sizes[ids]) + np.arange(after[-1])]
            self._starts += np.append(0, after)[np.clip(starts - start, 0, _BLOCK)]
            places.append(length + np.flatnonzero(block >= 0))
            numbers.append(block[block >= 0])
            length += len(block)
        found = np.concatenate(numbers)
        bounds = np.bincount(found, minlength=len(wanted)).cumsum()
        self._places = np.split(np.concatenate(places)[found.argsort(kind="stable")], bounds)
        lengths = np.diff(self._starts, append=length)
        self._norms = _K1 * (1 - _B + _B * lengths * len(lengths) / max(length, 1))

    def harmed_term(self, terms: Sequence[str]) -> str | None:
        """One of these synonyms whose first page of results is worse with the rule than without.

        It is worse if it loses the best document, or much of its discounted gain (Järvelin and
        Kekäläinen, 2002). A document's gain is its BM25 score with all the terms as one word.
        """
        phrases = [stems(term) for term in terms]
        if all(len(phrase) == 1 for phrase in phrases):  # Lucene does score these as one word.
            return None
        found = {stem: self._documents_of([stem]) for phrase in phrases for stem in phrase}
        documents = np.unique(np.concatenate([*found.values()]))
        if not len(documents):
            return None
        bm25 = {stem: self._bm25(uses, documents) for stem, uses in found.items()}
        gains = self._bm25(np.concatenate([*map(self._documents_of, set(phrases))]), documents)
        scores = [np.array([bm25[stem] for stem in phrase]) for phrase in phrases]
        after = _first_page(np.sum([row.sum(axis=0) * row.all(axis=0) for row in scores], axis=0))
        for term, of_words in zip(terms, scores, strict=True):
            before = _first_page(of_words.sum(axis=0))
            loses_best = gains[before].max(initial=0) == gains.max() > gains[after].max(initial=0)
            kept, had = _discounted(gains[after]), _discounted(gains[before])
            if loses_best or kept < _LEAST_GAIN_KEPT * had:
                return term
        return None

    def _documents_of(self, phrase: Sequence[str]) -> Longs:
        """The document of each use of these stems in a row."""
        places = self._places[self._numbers[phrase[0]]]
        for distance, stem in enumerate(phrase[1:], 1):
            following = self._places[self._numbers[stem]] - distance
            places = np.intersect1d(places, following, assume_unique=True)
        return self._starts.searchsorted(places, "right") - 1

    def _bm25(self, uses: Longs, documents: Longs) -> Doubles:
        """The scores of `documents` for a word that has a use in each document of `uses`."""
        counts = np.bincount(documents.searchsorted(uses), minlength=len(documents))
        idf = np.log((len(self._starts) + 1) / (np.count_nonzero(counts) + 0.5))
        scores: Doubles = idf * counts / (counts + self._norms[documents])
        return scores


def _first_page(scores: Doubles) -> Longs:
    matching = np.flatnonzero(scores)
    return matching[np.argsort(-scores[matching], kind="stable")[:_RESULTS]]


def _discounted(gains: Doubles) -> float:
    return float((gains / np.log2(np.arange(len(gains)) + 2)).sum())
