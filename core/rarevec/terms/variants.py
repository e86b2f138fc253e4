"""The variants of a word: its plural, its other spellings, and its parts joined or hyphenated."""

import re
from collections.abc import Iterator, Sequence
from functools import cache

from rarevec.model.language_pack import TermRules
from rarevec.monitor import Monitor
from rarevec.terms.reference import GeneralLanguage

_WORD = re.compile(r"[^ '-]+")
_LEAST_COSINE = 0.55
"""Between known words that look like variants: "new" is not the singular of "news"."""
_SHORTEST_SINGULAR, _SHORTEST_RESPELLED = 3, 7
"""Of an unknown word, for which only the spelling speaks."""


class Variants:
    """A word is a variant only of another that the corpus uses."""

    def __init__(self, words: Sequence[str], rules: TermRules, general: GeneralLanguage) -> None:
        self._words, self._rules, self._general = words, rules, general
        self._parts = {part for word in words for part in word.split("-")}
        self._endings = tuple(ending for ending, _ in rules.plurals)
        self._singular_of = cache(self._singular)

    def keys(self, monitor: Monitor) -> list[str]:
        """A text for each word. Those of a term's words, joined, are the same in each variant."""
        respelled = cache(self._respelled)
        return [
            "".join(respelled(self._singular_of(part)) for part in word.split("-"))
            for word in monitor.track(self._words, "Grouping variants", "words")
        ]

    def agree(self, first: str, second: str) -> bool:
        """Whether two forms with one key are variants, as "managed" and "men aged" are not."""
        one, other = _WORD.findall(first), _WORD.findall(second)
        inner = (*one[:-1], *other[:-1]) if len(one) != len(other) else ()
        pairs = (one, other), (other, one)
        is_same_letters = all("".join(each[:-1]) in "".join(whole) for each, whole in pairs)
        return is_same_letters or all(self._singular_of(word) == word for word in inner)

    def in_singular(self, term: str) -> str:
        return _WORD.sub(lambda word: self._singular_of(word[0]), term)

    def _singular(self, word: str) -> str:
        if not word.endswith(self._endings):
            return word
        for plural, singular in self._rules.plurals:
            # "-a" and "-i" end too many other words to be trusted without the vectors.
            shortest = _SHORTEST_SINGULAR if plural.endswith(("s", "x")) else len(word) + 2
            other = word.removesuffix(plural) + singular
            if word.endswith(plural) and self._is_variant(word, other, shortest):
                return other
        return word

    def _respelled(self, word: str) -> str:
        others = self._other_spellings(word)
        return next((o for o in others if self._is_variant(word, o, _SHORTEST_RESPELLED)), word)

    def _other_spellings(self, word: str) -> Iterator[str]:
        for old, new in self._rules.spellings:
            if old in word and word.isalpha():
                before, _, after = word.rpartition(old)
                yield before + new + after

    def _is_variant(self, word: str, other: str, shortest: int) -> bool:
        if other not in self._parts or len(other) < 3:
            return False
        cosine = self._general.cosine(word, other)
        return len(other) >= shortest if cosine is None else cosine >= _LEAST_COSINE
