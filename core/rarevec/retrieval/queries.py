"""What each word of a query is searched as: itself, what it may stand for, and its neighbours."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from rarevec.monitor import Monitor
from rarevec.retrieval.bm25 import idf
from rarevec.retrieval.learning import StemRows
from rarevec.retrieval.material import Material
from rarevec.retrieval.results import MatchKind
from rarevec.retrieval.rules import Rule
from rarevec.retrieval.substitutes import Substitutes
from rarevec.retrieval.tokens import LocatedWord
from rarevec.vectors.arrays import Floats, Longs, cosine, top, unit

_MOST_WORDS = 60
"""Of a query that are matched one by one: the weightiest. Its vector has them all."""
_MOST_DOUBTED = 2
"""Passages with a word that may still be a slip, the writer's as well as the searcher's."""
_LEAST_CHANCE = 0.05
_OF_A_RULE = 0.8
"""What a use of a synonym, a long form or another spelling is worth, where the word's own is 1."""
_LONGEST_RULE = 8
"""Words of its term."""
_NEIGHBOURS = 5
_LEAST_COSINE = 0.4
_OF_A_NEIGHBOUR = 0.5
"""Times its squared cosine. These three were chosen on judged collections."""
_LEAST_COSINE_OF_A_GUESS = 0.25
"""Between a word that the base knows and a term of which it may be the start or the initials."""
_MOST_CANDIDATES = 25_000
"""Stems among which neighbours are sought: those in the most passages."""
_MAIN_TERMS = 3
LEAST_WEIGHT = 0.5
"""Of a stem that has neighbours or is one. Stop words and the commonest words weigh less."""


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
    is_lacking: bool
    """The corpus has no form of it."""
    is_phrase: bool
    alternatives: list[Alternative] = field(default_factory=list)
    """With the word itself, if the corpus has it."""

    @property
    def main_terms(self) -> tuple[str, ...]:
        """Those of the alternatives that are at least half as strong as the best."""
        best = sorted(self.alternatives, key=lambda other: -other.strength)[:_MAIN_TERMS]
        return tuple(other.term for other in best if 2 * other.strength >= best[0].strength)


class Query(NamedTuple):
    words: list[QueryWord]
    """Those that are matched one by one."""
    vector: Floats


class QueryReader:
    """`infer` gives a word that the base lacks a vector, if it can."""

    def __init__(
        self,
        material: Material,
        learned: StemRows,
        frequencies: Longs,
        rules: Iterable[Rule],
        infer: Callable[[str], Floats | None],
        monitor: Monitor,
    ) -> None:
        self._material, self.tokens, self._learned = material, material.tokens, learned
        self._frequencies, self._infer = frequencies, infer
        self._space, self._substitutes = (
            material.base.space(monitor),
            Substitutes(material, monitor),
        )
        tokens = self.tokens
        most_used = np.lexsort([-material.uses, tokens.own_stems])
        self._names = most_used[np.diff(tokens.own_stems[most_used], prepend=-1) > 0]
        """For each stem, the number of its most used token."""
        phrases = [tokens.ids[token] for token in filter(tokens.is_phrase, tokens.phrases)]
        may_be_near = (learned.weights >= LEAST_WEIGHT) & (learned.places > 0)
        may_be_near[tokens.own_stems[phrases]] = False
        halfway = np.sqrt(learned.weights * idf(frequencies, len(material.passages)))
        self._match_weights = np.where(may_be_near, halfway, learned.weights)
        """In BM25. Halfway to its own did better on judged collections than either."""
        self.may_be_near = may_be_near & [any(map(str.isalpha, stem)) for stem in tokens.stems]
        """For each stem, whether it can match a word by meaning. A number cannot."""
        passages = (frequencies * self.may_be_near).astype(np.float32)
        self._candidates = top(passages, min(_MOST_CANDIDATES, int(np.count_nonzero(passages))))
        self._directions = unit(learned.rows[learned.places[self._candidates], :-1])
        self._rules = defaultdict[tuple[str, ...], list[str]](list)
        for term, other in monitor.track(list(rules), "Reading the synonyms"):
            stems = tuple(word.stem for word in tokens.locate(term) if not word.is_phrase)
            self._rules[stems].append(other)

    def read(self, query: str, monitor: Monitor) -> Query:
        """Stop words count only in a query that has no others."""
        located = self.tokens.locate(query)
        telling = [word for word in located if word.text not in self.tokens.stop_words] or located
        distinct: dict[str, QueryWord] = {}
        for word in telling:
            monitor.check()
            if word.stem not in distinct:
                distinct[word.stem] = self._read_word(query[word.start : word.stop], word)
        self._add_synonyms([word for word in located if not word.is_phrase], distinct)
        for stem, uses in Counter(word.stem for word in telling).items():
            distinct[stem].weight *= uses
            distinct[stem].vector *= uses
        vector = sum((word.vector for word in distinct.values()), self._learned.rows[0])
        weightiest = set(sorted(distinct, key=lambda stem: -distinct[stem].weight)[:_MOST_WORDS])
        words = [word for stem, word in distinct.items() if stem in weightiest]
        self._add_neighbours([word for word in words if not word.is_phrase])
        return Query(words, unit(vector))

    def row(self, stem: int) -> Floats:
        row: Floats = self._learned.rows[self._learned.places[stem]]
        return row

    def weight(self, stem: int) -> float:
        return float(self._learned.weights[stem])

    def _read_word(self, typed: str, word: LocatedWord) -> QueryWord:
        stem = self.tokens.stems.get(word.stem, 0)
        passages = self._frequencies[stem]
        found: list[Alternative] = []
        if passages <= _MOST_DOUBTED and not word.is_phrase:
            for term, chance in self._substitutes.corrections(word.text):
                found += self._alternatives([term], chance, MatchKind.SPELLING)
            found = [other for other in found if other.strength >= _LEAST_CHANCE]
        own_row = self._row_with_meaning(stem) if passages else self.row(stem)
        if not (passages or word.is_phrase):
            known = self._material.vector(word.text)
            own_row = own_row if known is None else self._row_for(known)
            rest = 1 - sum(other.strength for other in found)
            guesses = self._guesses(typed, word.text, None if known is None else own_row, rest)
            found = guesses if guesses and typed.isupper() else found + guesses
            if known is None and sum(other.strength for other in found) < 0.5:
                inferred = self._infer(word.text)
                own_row = own_row if inferred is None else self._row_for(inferred)
        rest = max(1 - sum(other.strength for other in found), 0)
        own_weight = self._learned.weights[stem] if passages else self._weight_of_lacking(word.text)
        weight = rest * self._match_weight([stem]) if passages else 0
        vector = rest * own_weight * own_row
        for other in found:
            weight += other.strength * self._match_weight(other.stems)
            vector = vector + other.strength * self._sum(other.stems)
        if passages:
            found.insert(0, Alternative((stem,), 1, MatchKind.SPELLING, word.text))
        is_lacking = not (passages or word.is_phrase)
        return QueryWord(
            typed, weight, vector.astype(np.float32), is_lacking, word.is_phrase, found
        )

    def _row_with_meaning(self, stem: int) -> Floats:
        """The row of a word in one passage says only what that passage is about.

        So the word's own vector is mixed in, and counts as one more passage.
        """
        row, known = self.row(stem), self._material.vector(self.tokens.tokens[self._names[stem]])
        if known is None:
            return row
        return row + (self._row_for(known) - row) / np.float32(1 + self._frequencies[stem])

    def _guesses(
        self, typed: str, word: str, row: Floats | None, chance: float
    ) -> list[Alternative]:
        """If the base knows the word, it has a `row`, and a guess must be near to that."""
        substitutes = self._substitutes
        if apart := self._alternatives(substitutes.written_apart(word), chance, MatchKind.SPELLING):
            return apart
        for terms, kind in (
            (substitutes.long_forms(word), MatchKind.MEANING),
            (substitutes.completions(word), MatchKind.SPELLING),
        ):
            guesses = self._alternatives(terms, _OF_A_RULE * chance, kind)
            if row is not None:
                cosines = {
                    guess: cosine(row[:-1], self._sum(guess.stems)[:-1]) for guess in guesses
                }
                near = [guess for guess in guesses if cosines[guess] >= _LEAST_COSINE_OF_A_GUESS]
                guesses = near or (guesses if typed.isupper() and kind == MatchKind.MEANING else [])
            if guesses:
                return guesses[:1]
        return []

    def _add_synonyms(self, words: Sequence[LocatedWord], read: dict[str, QueryWord]) -> None:
        """Each word of a term gains the term's synonyms, and of two words, them as one."""
        for start in range(len(words)):
            for stop in range(start + 1, min(start + _LONGEST_RULE, len(words)) + 1):
                run = words[start:stop]
                others = self._rules.get(tuple(word.stem for word in run), ())
                found = self._alternatives(others, _OF_A_RULE, MatchKind.MEANING)
                if len(run) == 2 and (joined := run[0].text + run[1].text) in self.tokens.ids:
                    found += self._alternatives([joined], _OF_A_RULE, MatchKind.SPELLING)
                for word in (read[word.stem] for word in run if found and word.stem in read):
                    known = {other.stems for other in word.alternatives}
                    word.alternatives += (other for other in found if other.stems not in known)
                    if word.is_lacking:
                        shared = self._match_weight(found[0].stems) / len(run)
                        word.weight = max(word.weight, shared)

    def _add_neighbours(self, words: Sequence[QueryWord]) -> None:
        weighty = [word for word in words if word.weight >= LEAST_WEIGHT or word.is_lacking]
        if not (weighty and len(self._candidates)):
            return
        vectors = unit(np.array([word.vector[:-1] for word in weighty]))
        for word, cosines in zip(weighty, vectors @ self._directions.T, strict=True):
            known = {other.stems for other in word.alternatives}
            for at in top(cosines, _NEIGHBOURS + 1).tolist():
                if (
                    cosines[at] >= _LEAST_COSINE
                    and (stem := int(self._candidates[at]),) not in known
                ):
                    strength, name = _OF_A_NEIGHBOUR * cosines[at] ** 2, self._names[stem]
                    term = self.tokens.tokens[name]
                    word.alternatives.append(
                        Alternative((stem,), strength, MatchKind.MEANING, term)
                    )
                    word.weight = word.weight or self._match_weight([stem])

    def _alternatives(
        self, terms: Iterable[str], strength: float, kind: MatchKind
    ) -> list[Alternative]:
        """For those terms whose words the corpus has."""
        found = ((term, tuple(self._stems_of(term))) for term in terms)
        return [
            Alternative(stems, strength, kind, term)
            for term, stems in found
            if stems and self._frequencies[list(stems)].all()
        ]

    def _stems_of(self, term: str) -> Iterator[int]:
        words = (word for word in self.tokens.locate(term) if not word.is_phrase)
        return (self.tokens.stems.get(word.stem, 0) for word in words)

    def _match_weight(self, stems: Sequence[int]) -> float:
        return float(np.linalg.norm(self._match_weights[list(stems)]))

    def _sum(self, stems: Sequence[int]) -> Floats:
        total: Floats = self._learned.weights[list(stems)] @ np.array([*map(self.row, stems)])
        return total

    def _row_for(self, vector: Floats) -> Floats:
        row: Floats = self._learned.rows_for(self._space.direction(vector)[None])[0]
        return row

    def _weight_of_lacking(self, word: str) -> float:
        """That of a stem in one passage, or less for a word that is common elsewhere."""
        row, rare = self._space.row(word), np.log(int(self._learned.sampled) + 1)
        return float(rare * (1 if row is None else self._space.importance[row]))
