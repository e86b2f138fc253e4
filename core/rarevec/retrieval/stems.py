"""What a search knows of each stem of its corpus, and the query that is made of them."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from rarevec.monitor import Monitor
from rarevec.retrieval.bm25 import idf
from rarevec.retrieval.learning import StemRows
from rarevec.retrieval.material import Material
from rarevec.retrieval.results import MatchKind
from rarevec.vectors.arrays import Floats, Longs, top

LEAST_WEIGHT = 0.5
"""Of a stem that has neighbours or is one. Stop words and the commonest words weigh less."""

_MOST_CANDIDATES = 25_000
"""Stems among which neighbours are sought: those in the most passages."""
_MAIN_TERMS = 3


class Alternative(NamedTuple):
    stems: tuple[int, ...]
    """A passage must have them all."""
    strength: float
    kind: MatchKind
    term: str


@dataclass
class QueryWord:
    typed: str
    weight: float
    """In BM25."""
    vector: Floats
    """Times the encoder's weight."""
    is_lacking: bool = False
    """The corpus has no form of it."""
    is_phrase: bool = False
    alternatives: list[Alternative] = field(default_factory=list)
    """With the word itself, if the corpus has it."""
    meaning: Floats | None = None
    """Its direction among the word vectors, which are not tuned to the passages."""

    @property
    def main_terms(self) -> tuple[str, ...]:
        """Those of the alternatives that are at least half as strong as the best."""
        best = sorted(self.alternatives, key=lambda other: -other.strength)[:_MAIN_TERMS]
        return tuple(other.term for other in best if 2 * other.strength >= best[0].strength)

    def scale(self, factor: float) -> None:
        self.weight *= factor
        self.vector = self.vector * np.float32(factor)


class Query(NamedTuple):
    words: list[QueryWord]
    """Those that are matched one by one."""
    vector: Floats
    language: str
    is_translated: bool


class CorpusStems:
    """`frequencies` has the number of passages with each stem."""

    def __init__(
        self, material: Material, learned: StemRows, frequencies: Longs, monitor: Monitor
    ) -> None:
        self.material, self.tokens, self.frequencies = material, material.tokens, frequencies
        self.space, self._learned, tokens = material.base.space(monitor), learned, material.tokens
        most_used = np.lexsort([-material.uses, tokens.own_stems])
        self._names = most_used[np.diff(tokens.own_stems[most_used], prepend=-1) > 0]
        phrases = [tokens.ids[token] for token in filter(tokens.is_phrase, tokens.phrases)]
        may_be_near = (learned.weights >= LEAST_WEIGHT) & (learned.places > 0)
        may_be_near[tokens.own_stems[phrases]] = False
        halfway = np.sqrt(learned.weights * idf(frequencies, len(material.passages)))
        self._match_weights = np.where(may_be_near, halfway, learned.weights)
        """In BM25. Halfway to its own did better on judged collections than either."""
        self.may_be_near = may_be_near & [any(map(str.isalpha, stem)) for stem in tokens.stems]
        """For each stem, whether it can match a word by meaning. A number cannot."""
        passages = (frequencies * self.may_be_near).astype(np.float32)
        self.candidates = top(passages, min(_MOST_CANDIDATES, int(np.count_nonzero(passages))))

    def name(self, stem: int) -> str:
        """Its most used token."""
        return str(self.tokens.tokens[self._names[stem]])

    def row(self, stems: int | Longs) -> Floats:
        rows: Floats = self._learned.rows[self._learned.places[stems]]
        return rows

    def row_for(self, direction: Floats) -> Floats:
        """For a word that the passages have not tuned."""
        row: Floats = self._learned.rows_for(direction[None])[0]
        return row

    def row_with_meaning(self, stem: int) -> Floats:
        """The row of a word in one passage says only what that passage is about.

        So the word's own vector is mixed in, and counts as one more passage.
        """
        row, meaning = self.row(stem), self.meaning(self.name(stem))
        if meaning is None:
            return row
        return row + (self.row_for(meaning) - row) / np.float32(1 + self.frequencies[stem])

    def meaning(self, token: str) -> Floats | None:
        """Its direction by the project's vector, or else by the base's."""
        vector = self.material.vector(token)
        return None if vector is None else self.space.direction(vector)

    def weight(self, stem: int) -> float:
        """In the encoder."""
        return float(self._learned.weights[stem])

    def weight_of_lacking(self, importance: float) -> float:
        """That of a stem in one passage, times a word's importance in general text."""
        return float(np.log(int(self._learned.sampled) + 1) * importance)

    def match_weight(self, stems: Sequence[int]) -> float:
        return float(np.linalg.norm(self._match_weights[list(stems)]))

    def sum(self, stems: Sequence[int]) -> Floats:
        total: Floats = self._learned.weights[list(stems)] @ self.row(np.array(stems))
        return total

    def alternatives(
        self, terms: Iterable[str], strength: float, kind: MatchKind
    ) -> list[Alternative]:
        """For those terms whose words the corpus has."""
        found = ((term, tuple(self._stems_of(term))) for term in terms)
        return [
            Alternative(stems, strength, kind, term)
            for term, stems in found
            if stems and self.frequencies[list(stems)].all()
        ]

    def _stems_of(self, term: str) -> Iterator[int]:
        words = (word for word in self.tokens.locate(term) if not (word.is_phrase or word.is_part))
        return (self.tokens.stems.get(word.stem, 0) for word in words)
