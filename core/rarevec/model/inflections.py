"""Which words are only other forms of a word, and so tell a reader nothing as its neighbours."""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple, TypeAlias

from rarevec.model.language_pack import language_pack
from rarevec.text.words import fold
from rarevec.vectors.table import Vectors

_LEAST_COSINE = 0.5
"""Of known words that differ by a listed ending. In the starter, "new" and "news" have 0.26."""
_LEAST_COSINE_UNLISTED = 0.65
"""Of known words that differ by any short ending, in a language that lists none."""
_SHORTEST_STEM = 2
"""Letters before a listed ending."""
_SHORTEST_STEM_UNLISTED = 3
"""Letters before any other ending."""
_SHORTEST_UNKNOWN = 5
"""Letters of a word without a vector, for which nothing but an unlisted ending speaks."""
_LONGEST_ENDING = 3
"""Letters of an unlisted ending."""
_WORDS_REMEMBERED = 1 << 16
_NUMBER = re.compile(r"(?<=[^\W\d]{3})\d+$")
"""As in "file2", which contains its word as "file 2" does."""


class _Token(NamedTuple):
    text: str
    stems: frozenset[str]
    """Itself, and all that it may be an inflection of."""


_Tokens: TypeAlias = tuple[_Token, ...]


class Inflections:
    """Two words are forms of one if they share a lemma or a stem, and are near in `vectors`."""

    def __init__(self, language: str | None, vectors: Vectors | None) -> None:
        pack = language_pack(language)
        self._parts, self._endings = pack.rules.parts, pack.inflections
        self._vectors, self._lemma = vectors, pack.folded_lemma
        self._tokens: Callable[[str], _Tokens] = lru_cache(_WORDS_REMEMBERED)(self._split)

    def informative(self, word: str, neighbours: Iterable[str]) -> Iterator[str]:
        """Those that neither are nor contain a form of `word`, each in the first of its forms."""
        own, shown = self._tokens(word), list[_Tokens]()
        for neighbour in neighbours:
            tokens, unnumbered = self._tokens(neighbour), self._tokens(_NUMBER.sub("", neighbour))
            runs = (tokens[at : at + len(own)] for at in range(len(tokens) - len(own) + 1))
            is_own = any(self._are_forms(own, run) for run in (tokens, unnumbered, *runs))
            if not (is_own or any(self._are_forms(tokens, other) for other in shown)):
                shown.append(tokens)
                yield neighbour

    def are_forms(self, first: str, second: str) -> bool:
        return self._are_forms(self._tokens(first), self._tokens(second))

    def _are_forms(self, first: _Tokens, second: _Tokens) -> bool:
        if len(first) == len(second):
            return all(map(self._is_form, first, second))
        return "".join([token.text for token in first]) == "".join([t.text for t in second])

    def _is_form(self, first: _Token, second: _Token) -> bool:
        if first.stems.isdisjoint(second.stems):
            return False
        if first.text == second.text:
            return True
        if self._vectors is None or not (
            first.text in self._vectors and second.text in self._vectors
        ):
            shortest = min(len(first.text), len(second.text))
            return shortest >= (_SHORTEST_STEM + 1 if self._endings else _SHORTEST_UNKNOWN)
        least = _LEAST_COSINE if self._endings else _LEAST_COSINE_UNLISTED
        return self._vectors.similarity(first.text, second.text) >= least

    def _split(self, word: str) -> _Tokens:
        parts = self._parts(word) or [fold(word)]
        return tuple(_Token(part, frozenset([part, *self._stems(part)])) for part in parts)

    def _stems(self, word: str) -> Iterator[str]:
        yield self._lemma(word)
        if not self._endings:
            cuts = range(max(len(word) - _LONGEST_ENDING, _SHORTEST_STEM_UNLISTED), len(word))
            yield from (word[:cut] for cut in cuts if word[cut:].isalpha())
        for old, new in self._endings:
            if word.endswith(old) and len(stem := word.removesuffix(old)) >= _SHORTEST_STEM:
                yield stem + new
                if not new and stem[-1] == stem[-2]:  # As in "running".
                    yield stem[:-1]
