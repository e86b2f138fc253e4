"""The fitted methods: `context`, `spelling`, and `fused`, which uses every kind of clue."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import chain

import numpy as np

from rarevec.inference.clue import Clue, Kind
from rarevec.inference.estimate import Estimate
from rarevec.inference.prepared import Prepared
from rarevec.inference.result import Confidence, Share
from rarevec.inference.settings import Edits, Evidence, Method
from rarevec.inference.text_clues import Reading, definition_words, text_clues
from rarevec.search.source import Hit, in_turn
from rarevec.text.language import Language, get_language
from rarevec.text.words import fold
from rarevec.vectors.arrays import Floats, unit

_FEW_HITS = 5
_OTHER_FORMS_TRIED = 3
_WORDS_NAMED = 6
_SHARE_OF_EDITS = 0.6
"""What a user says outweighs what was found, since it is usually said to correct that."""


class Fuser:
    """Infers with one base, one way of searching, and one user's edits."""

    def __init__(
        self,
        prepared: Prepared,
        search: Callable[[str], list[Hit]],
        method: Method,
        language: Language,
        edits: Edits,
    ) -> None:
        self._space, self._speller, self._fusion = prepared
        self._search = search
        self._method = method
        self._language = language
        self._edits = edits
        # The language's own stop words are so common that they weigh next to nothing anyway.
        added_stops = language.stop_words - get_language(language.code).stop_words
        unwanted = edits.excluded_words | added_stops
        self._excluded = frozenset(chain(*map(self._space.rows_of, unwanted)))

    def read(self, word: str) -> list[Reading]:
        """Search for the word, and for the word that it is a form of if that finds little."""
        if self._method == Method.SPELLING:
            return []
        readings = [Reading(word, hit, self._language) for hit in self._search(word)]
        if len(readings) >= _FEW_HITS or any(each.other_names is not None for each in readings):
            return readings
        seen = {reading.hit for reading in readings}
        for form in self._speller.other_forms(word)[:_OTHER_FORMS_TRIED]:
            found = [Reading(form, hit, self._language) for hit in self._search(form)]
            naming = [each for each in found if each.other_names is not None]
            if more := [each for each in naming or found[:_FEW_HITS] if each.hit not in seen]:
                return readings + more
        return readings

    def estimate(self, word: str, readings: Sequence[Reading]) -> Estimate | None:
        clues, unwanted = self._clues(word, readings), self._edits.excluded_evidence
        return self._from_clues([clue for clue in clues if clue.kind.evidence not in unwanted])

    def with_additions(self, found: Estimate | None) -> Estimate | None:
        """Mix in the related words and the definition that the user gave."""
        said = self._from_edits()
        if not (found and said):
            return found or said
        resized = unit(said.vector) * np.linalg.norm(found.vector)
        return found.mixed_with(resized, replace(said.shares[0], share=_SHARE_OF_EDITS))

    def _clues(self, word: str, readings: Sequence[Reading]) -> list[Clue]:
        hidden = self._excluded | self._space.rows_of(word)
        kept = [reading for reading in readings if reading.hit not in self._edits.excluded_hits]
        clues = text_clues(kept, self._space, hidden)
        if self._method == Method.CONTEXT:
            return [clue for clue in clues if clue.kind == Kind.CONTEXTS]
        return clues + self._speller.clues(word, hidden, self._infer_part)

    def _infer_part(self, part: str) -> Floats | None:
        if part in map(fold, self._edits.excluded_words):
            return None
        clues = self._clues(part, self.read(part))
        return self._fusion.fuse(clues).direction if clues else None

    def _from_clues(self, clues: list[Clue]) -> Estimate | None:
        if not clues:
            return None
        direction, weights, expected = self._fusion.fuse(clues)
        by_evidence: dict[Evidence, list[Clue]] = {}
        for clue in sorted(clues, key=lambda clue: -weights[clue.kind]):
            by_evidence.setdefault(clue.kind.evidence, []).append(clue)
        shares = [
            Share(evidence, sum(weights[clue.kind] for clue in group), _leading_words(group))
            for evidence, group in by_evidence.items()
        ]
        shares.sort(key=lambda share: -share.share)
        level = list(Confidence)[sum(expected > limit for limit in self._fusion.thresholds)]
        return Estimate(self._space.vector(direction), tuple(shares), level, expected)

    def _from_edits(self) -> Estimate | None:
        space, edits = self._space, self._edits
        rows = [row for word in edits.added_words if (row := space.row(word)) is not None]
        directions, words = list(space.directions(rows)), [space.base.words[row] for row in rows]
        if bag := space.bag(definition_words(edits.definition, self._language), self._excluded):
            directions.append(unit(bag.direction @ self._fusion.maps[Kind.DEFINITION.value]))
            words += bag.words
        if not directions:
            return None
        share = Share(Evidence.EDITS, 1.0, tuple(dict.fromkeys(words))[:_WORDS_NAMED])
        return Estimate(space.vector(sum(directions[1:], directions[0])), (share,))


def _leading_words(clues: list[Clue]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(in_turn(clue.words for clue in clues[:2])))[:_WORDS_NAMED]
