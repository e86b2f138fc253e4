"""Searching a corpus by words and by meaning at once."""

from dataclasses import replace

import numpy as np
from scipy import sparse

from rarevec.errors import SettingError
from rarevec.monitor import Monitor
from rarevec.retrieval.encoder import without_surrogates
from rarevec.retrieval.index import PassageIndex
from rarevec.retrieval.matches import Matcher
from rarevec.retrieval.material import Material
from rarevec.retrieval.queries import QueryReader
from rarevec.retrieval.results import FoundPassage, SearchResult
from rarevec.retrieval.stems import Query
from rarevec.vectors.arrays import Floats, Mask, top, unit

_FEEDBACK_HITS = 10
"""The query's vector moves towards those of so many first hits (Rocchio 1971)."""
_OF_FEEDBACK = 1.5
"""The weight of their mean, where the query's has 1."""
_FEEDBACK_POWER = 4
"""Each counts by its score to this power. These three were chosen on judged collections."""
_FEEDBACK_CANDIDATES = 500
"""Those hits are among so many best by BM25, so that all the vectors are read only once."""
_LEAST_COSINE = 0.25
"""Of a hit that has none of the query's words, nor any of their alternatives."""
_LARGE_SHARE = 0.02
"""A document with more of the corpus's passages than this may give several hits."""


class Searcher:
    """A passage's score is its BM25 score as a share of the query's weight, plus its cosine."""

    def __init__(self, material: Material, index: PassageIndex, reader: QueryReader) -> None:
        self._material, self._index, self._reader = material, index, reader
        documents, passages = index.documents, np.arange(len(index.documents))
        is_large = np.bincount(documents)[documents] > _LARGE_SHARE * len(documents)
        self._groups = np.where(is_large, passages, documents.searchsorted(documents))
        """Of the passages with one number here, only the best is a hit."""

    def search(
        self, query: str, language: str | None, limit: int, monitor: Monitor
    ) -> SearchResult:
        """Without a `language`, the query's words tell it."""
        read = self._reader.read(without_surrogates(query), language, monitor)
        replaced = {word.typed: word.main_terms for word in read.words if word.is_lacking}
        hits = self._hits(read, self._scores(read), limit, monitor)
        return SearchResult(query, hits, replaced, read.language, read.is_translated)

    def more_like(self, number: int, limit: int, monitor: Monitor) -> SearchResult:
        """The passage is the query, and is not among the hits."""
        if number not in (numbers := range(len(self._groups))):
            raise SettingError(
                f"The passages are numbered 0 to {numbers[-1]:,}, and none is {number}."
            )
        text, language = self._material.passages.text(number), self._material.splitter.language
        read = self._reader.read(text, language.code, monitor)
        scores = self._scores(read)
        scores[number] = 0
        return SearchResult(
            text, self._hits(read, scores, limit, monitor), {}, read.language, False
        )

    def _scores(self, query: Query) -> Floats:
        """0 for a passage that is no hit."""
        index, (by_words, is_hit) = self._index, self._by_words(query)
        found = top(by_words * is_hit, min(_FEEDBACK_CANDIDATES, int(np.count_nonzero(is_hit))))
        vectors = index.vectors[found]
        first = by_words[found] + (vectors @ query.vector).clip(0)
        pull = first[best := top(first, _FEEDBACK_HITS)] ** _FEEDBACK_POWER
        feedback = pull @ vectors[best] / (pull.sum() or 1)
        cosines = index.cosines(unit(query.vector + _OF_FEEDBACK * feedback))
        is_hit |= cosines >= _LEAST_COSINE
        return np.where(is_hit, by_words + cosines.clip(0), np.float32(0))

    def _by_words(self, query: Query) -> tuple[Floats, Mask]:
        """Each passage's BM25 score, and whether it has one of the words."""
        is_hit = np.zeros(len(self._groups), bool)
        if not (words := [word for word in query.words if word.weight and word.alternatives]):
            return is_hit.astype(np.float32), is_hit
        terms = [other for word in words for other in word.alternatives]
        starts = np.cumsum([0, *(len(word.alternatives) for word in words)])
        strengths = np.array([term.strength for term in terms], np.float32)
        mixing = sparse.csr_array((strengths, np.arange(len(terms)), starts))
        uses = mixing @ self._index.uses([term.stems for term in terms])
        weights = np.array([word.weight for word in words], np.float32)
        is_hit[uses.indices] = True
        return self._index.bm25(uses, weights / weights.sum()), is_hit

    def _hits(
        self, query: Query, scores: Floats, limit: int, monitor: Monitor
    ) -> tuple[FoundPassage, ...]:
        best = np.zeros_like(scores)
        np.maximum.at(best, self._groups, scores)
        passages, matcher, hits = self._material.passages, Matcher(query, self._reader), []
        for group in top(best, min(limit, int(np.count_nonzero(best)))).tolist():
            monitor.check()
            stop = self._groups.searchsorted(group, "right")
            number = group + int(scores[group:stop].argmax())
            text, document = passages.text(number), int(passages.documents[number])
            heading, score = passages.heading(number), float(scores[number])
            hit = FoundPassage(number, document, *heading, score, text, matcher.matches(text))
            start = hit.excerpt()[0]
            shown = next((match.start for match in hit.matches if match.start >= start), start)
            hits.append(replace(hit, place=passages.place(number, shown)))
        return tuple(hits)
