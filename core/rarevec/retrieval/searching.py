"""Searching a corpus by words and by meaning at once."""

import numpy as np

from rarevec.errors import SettingError
from rarevec.monitor import Monitor
from rarevec.retrieval.encoder import without_surrogates
from rarevec.retrieval.index import PassageIndex
from rarevec.retrieval.matches import Matcher
from rarevec.retrieval.material import Material
from rarevec.retrieval.queries import Query, QueryReader
from rarevec.retrieval.results import FoundPassage, SearchResult
from rarevec.vectors.arrays import Floats, top, unit

_FEEDBACK_HITS = 10
"""The query's vector moves towards those of so many first hits (Rocchio 1971)."""
_OF_FEEDBACK = 2
"""The weight of their mean, where the query's has 1."""
_FEEDBACK_POWER = 4
"""Each counts by its score to this power. These three were chosen on judged collections."""
_LEAST_COSINE = 0.25
"""Of a hit that has none of the query's words, nor any of their alternatives."""
_LARGE_SHARE = 0.02
"""A document with more of the corpus's passages than this may give several hits."""
_TERMS_NAMED = 3


class Searcher:
    """A passage's score is its BM25 score as a share of the query's weight, plus its cosine."""

    def __init__(self, material: Material, index: PassageIndex, reader: QueryReader) -> None:
        self._material, self._index, self._reader = material, index, reader
        documents, passages = index.documents, np.arange(len(index.documents))
        is_large = np.bincount(documents)[documents] > _LARGE_SHARE * len(documents)
        self._groups = np.where(is_large, passages, documents.searchsorted(documents))
        """Of the passages with one number here, only the best is a hit."""

    def search(self, query: str, limit: int, monitor: Monitor) -> SearchResult:
        read = self._reader.read(without_surrogates(query), monitor)
        replaced = {
            word.typed: tuple(other.term for other in word.alternatives[:_TERMS_NAMED])
            for word in read.words
            if word.is_lacking
        }
        return SearchResult(query, self._hits(read, self._scores(read), limit, monitor), replaced)

    def more_like(self, number: int, limit: int, monitor: Monitor) -> SearchResult:
        """The passage is the query, and is not among the hits."""
        if not 0 <= number < (size := len(self._groups)):
            raise SettingError(
                f"The passages are numbered 0 to {size - 1:,}, and none is {number}."
            )
        read = self._reader.read(text := self._material.passages.text(number), monitor)
        scores = self._scores(read)
        scores[number] = 0
        return SearchResult(text, self._hits(read, scores, limit, monitor), {})

    def _scores(self, query: Query) -> Floats:
        """0 for a passage that is no hit."""
        index, by_words = self._index, np.zeros(len(self._groups), np.float32)
        total, is_hit = sum(word.weight for word in query.words), by_words > 0
        for word in (word for word in query.words if word.weight):
            uses = np.zeros_like(by_words)
            for other in word.alternatives:
                uses += np.float32(other.strength) * index.uses(other.stems)
            by_words += np.float32(word.weight / total) * index.bm25(uses)
            is_hit |= uses > 0
        cosines = index.cosines(query.vector)
        is_hit |= cosines >= _LEAST_COSINE
        first = np.where(is_hit, by_words + cosines, 0).clip(0)
        pull = first[best := top(first, _FEEDBACK_HITS)] ** _FEEDBACK_POWER
        feedback = pull @ index.vectors[best] / (pull.sum() or 1)
        cosines = index.cosines(unit(query.vector + _OF_FEEDBACK * feedback))
        return np.where(is_hit, by_words + cosines.clip(0), np.float32(0))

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
            hits.append(
                FoundPassage(number, document, *heading, score, text, matcher.matches(text))
            )
        return tuple(hits)
