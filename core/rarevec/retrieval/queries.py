"""What each word of a query is searched as: itself, what it may stand for, and its neighbours."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from rarevec.monitor import Monitor
from rarevec.retrieval.results import MatchKind
from rarevec.retrieval.rules import Rule
from rarevec.retrieval.stems import LEAST_WEIGHT, Alternative, CorpusStems, Query, QueryWord
from rarevec.retrieval.substitutes import Substitutes
from rarevec.retrieval.tokens import LocatedWord
from rarevec.retrieval.translation import Infer, Translator
from rarevec.vectors.arrays import Floats, cosine, top, unit

_MOST_WORDS = 60
"""Of a query that are matched one by one: the weightiest. Its vector has them all."""
_MOST_DOUBTED = 2
"""Passages with a word that may still be a slip, the writer's as well as the searcher's."""
_LEAST_CHANCE = 0.05
_OF_A_RULE = 0.8
"""What a use of a synonym, a long form or another spelling is worth, where the word's own is 1."""
_OF_A_PART = 0.5
"""The weight of a part of a compound, where a word has 1. It is a guess."""
_LONGEST_RULE = 8
"""Words of its term."""
_NEIGHBOURS = 5
_LEAST_COSINE = 0.4
_OF_A_NEIGHBOUR = 0.5
"""Times its squared cosine. These three were chosen on judged collections."""
_FEW_PASSAGES = 10
"""A stem in no more has a tuned row that is near to whatever stands in them. Of 5, 10 and 20,
which score alike on judged collections, it is the least that mended the cases seen."""
_LEAST_COSINE_OF_MEANINGS = 0.25
"""Between the word vectors of such a stem and its neighbour, and between a word that the base knows
and a term of which it may be the start or the initials."""


class QueryReader:
    def __init__(
        self, stems: CorpusStems, rules: Iterable[Rule], infer: Infer, monitor: Monitor
    ) -> None:
        self.stems, self._tokens, self._infer = stems, stems.tokens, infer
        self._language = stems.tokens.splitter.language
        self._substitutes = Substitutes(stems.material, monitor)
        self._translator = Translator(stems, self._substitutes, infer)
        self._directions = unit(stems.row(stems.candidates)[:, :-1])
        self._rules = defaultdict[tuple[str, ...], list[str]](list)
        for term, other in monitor.track(list(rules), "Reading the synonyms"):
            self._rules[tuple(w.stem for w in _single(self._tokens.locate(term)))].append(other)

    def read(self, query: str, language: str | None, monitor: Monitor) -> Query:
        """Without a `language`, the query's words tell it."""
        language = self._translator.language_of(query, language)
        if is_translated := language != self._language.code:
            read, as_written = self._translator.read(query, language, monitor)
            own = list(self._read_words(as_written, monitor))
        else:
            read, own = [], list(self._read_words(query, monitor))
        read += own
        vector = sum((word.vector for word in read), self.stems.row(0))
        weightiest = set(map(id, sorted(read, key=lambda word: -word.weight)[:_MOST_WORDS]))
        self._add_neighbours([w for w in own if id(w) in weightiest and not w.is_phrase])
        words = [word for word in read if id(word) in weightiest]
        return Query(words, unit(vector), language, is_translated)

    def _read_words(self, query: str, monitor: Monitor) -> Iterator[QueryWord]:
        """Stop words count only in a query that has no others."""
        located = self._tokens.locate(query)
        wholes = list(self._unsplit(query, located))
        telling = [word for word in located if word.text not in self._tokens.stop_words]
        telling = [*telling, *wholes] or located
        distinct: dict[str, QueryWord] = {}
        uses = Counter[str]()
        for word in sorted(telling, key=lambda word: word.is_part):
            monitor.check()
            uses[word.stem] += 1
            if word.stem not in distinct:
                typed = query[word.start : word.stop]
                distinct[word.stem] = read = self._read_word(typed, word)
                if word.is_part:
                    read.scale(_OF_A_PART)
                    read.is_lacking = False
        self._add_synonyms(_single(located), distinct)
        for stem, read in distinct.items():
            read.scale(uses[stem])
            yield read

    def _unsplit(self, query: str, located: Sequence[LocatedWord]) -> Iterator[LocatedWord]:
        """The words that the base has whole, and that the corpus's tokenizer takes apart.

        Such are a hyphenated word and a Chinese one, if the corpus lacks them.
        """
        splitter, pieces = self._tokens.splitter, [word.text for word in _single(located)]
        spans, corpus = _single(located), self.stems.material.terms.corpus
        for word in dict.fromkeys(self._language.tokenize(query)):
            token, own = splitter.split(word)
            if len(own) < 2 or token in self._tokens.ids or "'" in word:
                continue
            if self.stems.meaning(token) is None or word in self._language.stop_words:
                continue
            starts = (at for at in range(len(pieces)) if pieces[at : at + len(own)] == own)
            is_used = corpus.count("".join(own)) or self._substitutes.uses_in_a_row(own)
            if not is_used and (at := next(starts, None)) is not None:
                yield LocatedWord(token, token, spans[at].start, spans[at + len(own) - 1].stop)

    def _read_word(self, typed: str, word: LocatedWord) -> QueryWord:
        stems, stem = self.stems, self._tokens.stems.get(word.stem, 0)
        passages, is_lacking = stems.frequencies[stem], False
        meaning = stems.meaning(stems.name(stem) if passages else word.text)
        own_row = stems.row_with_meaning(stem) if passages else stems.row(stem)
        found: list[Alternative] = []
        is_typed = not (word.is_phrase or word.is_part or " " in word.text)
        apart = self._substitutes.written_apart(word.text) if is_typed else []
        if passages <= _MOST_DOUBTED and is_typed and not apart:
            for term, chance in self._substitutes.corrections(word.text):
                found += stems.alternatives([term], chance, MatchKind.SPELLING)
            found = [other for other in found if other.strength >= _LEAST_CHANCE]
        if is_lacking := not (passages or word.is_phrase):
            own_row = own_row if meaning is None else stems.row_for(meaning)
            if apart:
                found = stems.alternatives(apart, 1, MatchKind.SPELLING)
            elif is_typed:
                rest = 1 - sum(other.strength for other in found)
                guesses = self._guesses(
                    typed, word.text, None if meaning is None else own_row, rest
                )
                found = guesses if guesses and typed.isupper() else found + guesses
            if meaning is None and sum(other.strength for other in found) < 0.5:
                inferred = self._infer(word.text, self._language.code)
                if inferred is not None:
                    own_row = stems.row_for(meaning := stems.space.direction(inferred))
        rest = max(1 - sum(other.strength for other in found), 0)
        own_weight = stems.weight(stem) if passages else self._weight_of_lacking(word.text)
        weight = rest * stems.match_weight([stem]) if passages else 0
        vector = rest * own_weight * own_row
        for other in found:
            weight += other.strength * stems.match_weight(other.stems)
            vector = vector + other.strength * stems.sum(other.stems)
        if rest < 0.5:
            meaning = stems.meaning(found[0].term)
        if passages:
            found.insert(0, Alternative((stem,), 1, MatchKind.SPELLING, word.text))
            found += stems.alternatives(apart, _OF_A_RULE, MatchKind.SPELLING)
        vector = vector.astype(np.float32)
        return QueryWord(typed, weight, vector, is_lacking, word.is_phrase, found, meaning)

    def _guesses(
        self, typed: str, word: str, row: Floats | None, chance: float
    ) -> list[Alternative]:
        """If the base knows the word, it has a `row`, and a guess must be near to that."""
        for terms, kind in (
            (self._substitutes.long_forms(word), MatchKind.MEANING),
            (self._substitutes.completions(word), MatchKind.SPELLING),
        ):
            guesses = self.stems.alternatives(terms, _OF_A_RULE * chance, kind)
            if row is not None:
                cosines = {g: cosine(row[:-1], self.stems.sum(g.stems)[:-1]) for g in guesses}
                near = [guess for guess in guesses if cosines[guess] >= _LEAST_COSINE_OF_MEANINGS]
                guesses = near or (guesses if typed.isupper() and kind == MatchKind.MEANING else [])
            if guesses:
                return guesses[:1]
        return []

    def _add_synonyms(self, words: Sequence[LocatedWord], read: dict[str, QueryWord]) -> None:
        """Each word of a term gains the term's synonyms, and of two words, them as one."""
        stems = self.stems
        for start in range(len(words)):
            for stop in range(start + 1, min(start + _LONGEST_RULE, len(words)) + 1):
                run = words[start:stop]
                others = self._rules.get(tuple(word.stem for word in run), ())
                found = stems.alternatives(others, _OF_A_RULE, MatchKind.MEANING)
                if len(run) == 2 and (joined := run[0].text + run[1].text) in self._tokens.ids:
                    found += stems.alternatives([joined], _OF_A_RULE, MatchKind.SPELLING)
                for word in (read[word.stem] for word in run if found and word.stem in read):
                    known = {other.stems for other in word.alternatives}
                    word.alternatives += (other for other in found if other.stems not in known)
                    if word.is_lacking:
                        shared = stems.match_weight(found[0].stems) / len(run)
                        word.weight = max(word.weight, shared)

    def _add_neighbours(self, words: Sequence[QueryWord]) -> None:
        stems = self.stems
        weighty = [word for word in words if word.weight >= LEAST_WEIGHT or word.is_lacking]
        if not (weighty and len(stems.candidates)):
            return
        vectors = unit(np.array([word.vector[:-1] for word in weighty]))
        for word, cosines in zip(weighty, vectors @ self._directions.T, strict=True):
            known = {other.stems for other in word.alternatives}
            for at in top(cosines, _NEIGHBOURS + 1).tolist():
                stem = int(stems.candidates[at])
                is_new = cosines[at] >= _LEAST_COSINE and (stem,) not in known
                if is_new and self.may_answer(stem, word):
                    strength = _OF_A_NEIGHBOUR * cosines[at] ** 2
                    word.alternatives.append(
                        Alternative((stem,), strength, MatchKind.MEANING, stems.name(stem))
                    )
                    word.weight = word.weight or stems.match_weight([stem])

    def may_answer(self, stem: int, word: QueryWord) -> bool:
        """If either is in few passages, their word vectors must be near as well as their rows."""
        own = [
            other.stems[0] for other in word.alternatives[:1] if other.kind == MatchKind.SPELLING
        ]
        if self.stems.frequencies[[stem, *own]].min() > _FEW_PASSAGES:
            return True
        meaning = self.stems.meaning(self.stems.name(stem))
        if meaning is None or word.meaning is None:
            return False
        return bool(meaning @ word.meaning >= _LEAST_COSINE_OF_MEANINGS)

    def _weight_of_lacking(self, word: str) -> float:
        row = self.stems.space.row(word)
        return self.stems.weight_of_lacking(1 if row is None else self.stems.space.importance[row])


def _single(words: Iterable[LocatedWord]) -> list[LocatedWord]:
    """Those that follow one another in the text."""
    return [word for word in words if not (word.is_phrase or word.is_part)]
