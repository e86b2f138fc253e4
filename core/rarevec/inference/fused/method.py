"""Inferring by `context`, by `spelling`, and by `fused`, which uses every kind of clue."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import chain
from typing import NamedTuple

import numpy as np

from rarevec.inference.fused import english
from rarevec.inference.fused.clues import (
    Clue,
    ClueQuery,
    ParsedHit,
    WordBatch,
    find_clues,
)
from rarevec.inference.fused.fusion import FusedClues, fuse, usable_providers
from rarevec.inference.fused.hits import DEFINITION, defining_words
from rarevec.inference.fused.keywords import CONTEXT_KEYWORDS
from rarevec.inference.fused.parts import PHRASE, unknown_parts
from rarevec.inference.fused.relatives import likeliest_forms
from rarevec.inference.fused.typos import is_likely_slip
from rarevec.inference.result import Share, VectorEstimate, pooled_shares
from rarevec.inference.settings import FOUND_EVIDENCE, Edits, Evidence, Method
from rarevec.model.fit import Fit
from rarevec.model.space import Space
from rarevec.monitor import Monitor
from rarevec.runtime.blas import one_blas_thread
from rarevec.search.source import Hit
from rarevec.text.language import Language, get_language
from rarevec.vectors.arrays import cosine, unit

_ONLY_EVIDENCE = {Method.CONTEXT: [Evidence.CONTEXTS], Method.SPELLING: [Evidence.SPELLING]}
_FEW_HITS = 5
"""A word with fewer, and no definition, borrows the hits of a word that it is a form of."""
_OTHER_FORMS_TRIED, _LIKELY_FORM, _SURE_FORM = 3, 0.3, 0.6
"""A less likely form is mostly another word that is spelled alike by chance."""
_SHARE_OF_EDITS = 0.6
"""What a user says outweighs what was found, since it is usually said to correct that."""
_CHANCE_AGREEMENT = 0.2
"""A cosine to the user's edits at which a guess counts for nothing. From 0.7 it counts fully."""


class SearchedWord(NamedTuple):
    query: ClueQuery
    parts: list[ClueQuery]
    """For the parts of a phrase that the base lacks."""
    hits: list[Hit]
    """Those of the word and then those of its parts, with the excluded ones."""


class FusedMethod:
    """`search` gathers the hits of one word, and `estimate` turns many such into vectors."""

    def __init__(self, space: Space, fit: Fit, method: Method, language: Language) -> None:
        self.fit, self._space, self._language = fit, space, language
        self._evidence = frozenset(_ONLY_EVIDENCE.get(method, FOUND_EVIDENCE))
        shared = [english.PROVIDER] if english.PROVIDER.name in fit.providers else []
        self._providers = [
            provider
            for provider in usable_providers(fit) + shared
            if any(kind.evidence in self._evidence for kind in provider.kinds)
        ]
        self._kinds = {kind for provider in self._providers for kind in provider.kinds}
        # The language's own stop words are so common that they weigh next to nothing anyway.
        self._stop_words = language.stop_words - get_language(language.code).stop_words

    def search(self, word: str, edits: Edits, search: Callable[[str], list[Hit]]) -> SearchedWord:
        unwanted = {*map(self._language.normalise, edits.excluded_words), *self._stop_words}
        parts = unknown_parts(word, self._space) if PHRASE in self._kinds else []
        queries, hits = [], list[Hit]()
        for each in [word, *(part for part in parts if part not in unwanted)]:
            found, seen = self._read(each, search), set(hits)
            hits += [parsed.hit for parsed in found if parsed.hit not in seen]
            queries.append(self._query(each, edits, found))
        return SearchedWord(queries[0], queries[1:], hits)

    def query(self, word: str, edits: Edits, hits: list[Hit]) -> ClueQuery:
        """For the word with its own hits alone, and none for its parts or its other forms."""
        return self._query(word, edits, [ParsedHit(word, hit, self._language) for hit in hits])

    @one_blas_thread()
    def estimate_apart(
        self, queries: list[ClueQuery], monitor: Monitor
    ) -> tuple[FusedClues, FusedClues]:
        """A direction from each word's spelling, and one from its hits."""
        words = self._clues(queries, monitor)
        spelled = [[c for c in own if c.kind.evidence == Evidence.SPELLING] for own in words]
        found = [[c for c in own if c.kind.evidence != Evidence.SPELLING] for own in words]
        return fuse(self.fit, spelled), fuse(self.fit, found)

    @one_blas_thread()
    def estimate(
        self, words: Sequence[SearchedWord], monitor: Monitor
    ) -> list[VectorEstimate | None]:
        parts = self._fuse([part for word in words for part in word.parts], monitor)
        queries = [
            replace(word.query, parts={p.word: found for p in word.parts if (found := parts[p])})
            if word.parts
            else word.query
            for word in words
        ]
        fused = self._fuse(queries, monitor).values()
        directions = [each.vector for each in fused if each]
        vectors = iter(self._space.vector(np.array(directions)) if directions else ())
        return [each and replace(each, vector=next(vectors)) for each in fused]

    def with_additions(self, found: VectorEstimate | None, edits: Edits) -> VectorEstimate | None:
        """Mix in the related words and the definition that the user gave."""
        if not (edits.added_words or edits.definition):
            return found
        return self._add(found, edits)

    @one_blas_thread()
    def _add(self, found: VectorEstimate | None, edits: Edits) -> VectorEstimate | None:
        space, fit = self._space, self.fit
        rows = [row for word in edits.added_words if (row := space.row(word)) is not None]
        directions, words = list(space.directions(rows)), [space.words[row] for row in rows]
        defining = defining_words(self._language.tokenize(edits.definition))
        if defining and (bag := space.bag(defining, self._excluded_rows(edits))):
            direction = bag.direction
            if DEFINITION.name in fit.kinds:
                direction = unit(direction @ fit.maps[fit.kinds.index(DEFINITION.name)])
            directions.append(direction)
            words += bag.words
        if not directions:
            return found
        vector = space.vector(np.sum(directions, axis=0))
        (share,) = pooled_shares([Share(Evidence.EDITS, 1.0, tuple(words))])
        if found is None:
            return VectorEstimate(vector, (share,))
        kept = 1 - _SHARE_OF_EDITS
        if found.is_guess:  # It counts only as far as it agrees with what the user knows.
            agreement = cosine(space.direction(found.vector), space.direction(vector))
            if (kept := kept * min(1, 2 * (agreement - _CHANCE_AGREEMENT))) <= 0:
                return VectorEstimate(vector, (share,))
        resized = unit(vector) * np.linalg.norm(found.vector)
        return found.mixed_with(resized, replace(share, share=1 - kept))

    def _query(self, word: str, edits: Edits, found: list[ParsedHit]) -> ClueQuery:
        excluded = edits.excluded_hits
        kept = [parsed for parsed in found if parsed.hit not in excluded] if excluded else found
        hidden = self._excluded_rows(edits) | self._space.rows_of(word)
        return ClueQuery(word, hidden, kept, self._evidence - edits.excluded_evidence)

    def _read(self, word: str, search: Callable[[str], list[Hit]]) -> list[ParsedHit]:
        """Search for the word, and for the word that it is a form of if that finds little."""
        if not any(provider.reads_hits for provider in self._providers):
            return []
        hits = [ParsedHit(word, hit, self._language) for hit in search(word)]
        if len(hits) >= _FEW_HITS or any(each.other_names is not None for each in hits):
            return hits
        seen = {each.hit for each in hits}
        forms = likeliest_forms(word, self.fit.shortening_rules)
        for form, reliability in forms[:_OTHER_FORMS_TRIED]:
            if reliability < _LIKELY_FORM:
                break
            found = [ParsedHit(form, hit, self._language) for hit in search(form)]
            # The glossary has so many names that a chance spelling is often among them.
            is_sure = reliability >= _SURE_FORM
            found = [
                x for x in found if not x.has_keywords or (is_sure and x.other_names is not None)
            ]
            naming = [each for each in found if each.other_names is not None]
            if more := [each for each in naming or found[:_FEW_HITS] if each.hit not in seen]:
                return hits + more
        return hits

    def _excluded_rows(self, edits: Edits) -> frozenset[int]:
        return frozenset(chain(*map(self._space.rows_of, edits.excluded_words | self._stop_words)))

    def _fuse(
        self, queries: list[ClueQuery], monitor: Monitor
    ) -> dict[ClueQuery, VectorEstimate | None]:
        fused = fuse(self.fit, self._clues(queries, monitor))
        return dict(zip(queries, fused.estimates(self.fit.log_odds), strict=True))

    def _clues(self, queries: list[ClueQuery], monitor: Monitor) -> list[list[Clue]]:
        batch = WordBatch(queries, self._space, self.fit.rules, monitor, self._language.joints)
        return list(map(_usable, queries, find_clues(self._providers, batch)))


def _usable(query: ClueQuery, clues: list[Clue]) -> list[Clue]:
    clues = [c for c in clues if all(each.evidence in query.evidence for each in c.shares)]
    # The glossary has contexts for common typos too, from whichever page had the typo.
    is_typo = any(map(is_likely_slip, clues))
    return [clue for clue in clues if not (is_typo and clue.kind == CONTEXT_KEYWORDS)]
