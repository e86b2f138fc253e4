"""Which words of a passage answer which of a query, by spelling or by meaning."""

import numpy as np

from rarevec.retrieval.queries import QueryReader
from rarevec.retrieval.results import MatchKind, WordMatch
from rarevec.retrieval.stems import LEAST_WEIGHT, Query
from rarevec.retrieval.tokens import LocatedWord
from rarevec.vectors.arrays import top, unit

_LEAST_COSINE = 0.35
"""Of a word that is shown as the nearest to a word of the query that nothing else answers."""
_WORDS_OF_SUBJECT = 2
"""That are shown for a hit in which no word answers."""
_LEAST_COSINE_OF_SUBJECT = 0.25
"""Of those: as much as such a hit needs itself."""


class Matcher:
    def __init__(self, query: Query, reader: QueryReader) -> None:
        self._reader, self._words = reader, [word for word in query.words if not word.is_phrase]
        self._alternatives = sorted(
            ((other, word.typed) for word in self._words for other in word.alternatives),
            key=lambda pair: -pair[0].strength,
        )

    def matches(self, text: str) -> tuple[WordMatch, ...]:
        tokens = self._reader.stems.tokens
        located = [word for word in tokens.locate(text) if not word.is_phrase]
        stems = [tokens.stems.get(word.stem, 0) for word in located]
        present, answers = set(stems), dict[int, tuple[str, MatchKind]]()
        for other, typed in self._alternatives:
            if present.issuperset(other.stems):
                for stem in other.stems:
                    if len(other.stems) == 1 or self._reader.stems.weight(stem) >= LEAST_WEIGHT:
                        answers.setdefault(stem, (typed, other.kind))
        answers |= self._nearest(sorted(present - answers.keys()), answers)
        found = (
            (word, answers[stem])
            for word, stem in zip(located, stems, strict=True)
            if stem in answers
        )
        return _without_overlaps(text, list(found))

    def _nearest(
        self, stems: list[int], answers: dict[int, tuple[str, MatchKind]]
    ) -> dict[int, tuple[str, MatchKind]]:
        """Those that bring the passage's vector nearest to the words that have no answer."""
        answered = {typed for typed, _ in answers.values()}
        words = [word for word in self._words if word.typed not in answered and word.vector.any()]
        stems = [stem for stem in stems if self._reader.stems.may_be_near[stem]]
        if not (words and stems):
            return {}
        rows = unit(self._reader.stems.row(np.array(stems))[:, :-1])
        cosines = rows @ unit(np.array([word.vector[:-1] for word in words])).T
        chosen = [
            at
            for at in cosines.argmax(axis=0)
            if cosines[at].max() >= _LEAST_COSINE
            and self._reader.may_answer(stems[at], words[cosines[at].argmax()])
        ]
        if not (chosen or answers):
            nearest = top(best := cosines.max(axis=1), _WORDS_OF_SUBJECT)
            chosen = list(nearest[best[nearest] >= _LEAST_COSINE_OF_SUBJECT])
        return {stems[at]: (words[cosines[at].argmax()].typed, MatchKind.MEANING) for at in chosen}


def _without_overlaps(
    text: str, found: list[tuple[LocatedWord, tuple[str, MatchKind]]]
) -> tuple[WordMatch, ...]:
    """A Chinese word covers its characters, "WHO" covers "who", and spelling covers meaning."""

    def order(pair: tuple[LocatedWord, tuple[str, MatchKind]]) -> tuple[int, int, bool]:
        return pair[0].start, -pair[0].stop, pair[1][1] != MatchKind.SPELLING

    matches: list[WordMatch] = []
    for word, (typed, kind) in sorted(found, key=order):
        if not matches or word.start >= matches[-1].stop:
            matches.append(WordMatch(typed, text[word.start : word.stop], kind, word.start))
    return tuple(matches)
