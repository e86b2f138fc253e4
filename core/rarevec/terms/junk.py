"""Tokens that are no words: hashes, serial numbers, and words that have been run together."""

from collections.abc import Mapping, Set

import regex

_LONGEST = 45
_CODE = regex.compile(
    r"""
    ^ (?: 0x[0-9a-f]+                                   # a hexadecimal number
        | \d[\d.,:x_-]* \p{Ll}{0,2}                     # a number with its unit, or a size
      ) $
    | (?<![^-_]) g? (?=\d*+[a-f]) (?=[a-f]*+\d) (?![a-f]+\d{1,4}\b) [0-9a-f]{7,} (?![^-_])  # a hash
    | (?: \d+ \p{L}+ ){4}                               # a key or an encoded blob
    | \d{6}
    | (\p{L}) \1{3}
    """,
    regex.VERBOSE,
)
_SHORTEST_WORD, _TIMES_COMMONER, _MOST_PARTS = 4, 20, 3
_GRAMMAR_WORDS, _MOST_ACCIDENTS = 15, 10


def is_code(token: str) -> bool:
    """Whether its shape alone shows it to be a hash, a number or the like."""
    return len(token) > _LONGEST or bool(_CODE.search(token))


class LostSpaces:
    """Finds far commoner words whose spaces were lost, as in "ofthe".

    A real compound seldom holds one of the commonest stop words, or has more than three parts.
    """

    def __init__(self, counts: Mapping[str, int], stop_words: Set[str]) -> None:
        self._counts = counts
        used = sorted(
            (word for word in stop_words if word in counts), key=lambda w: (-counts[w], w)
        )
        self._grammar = frozenset(used[:_GRAMMAR_WORDS])

    def made(self, word: str) -> bool:
        """`word` is one that no dictionary has."""
        is_rare = self._counts[word] <= _MOST_ACCIDENTS
        parts = self._split(word) if is_rare and word.isalpha() else []
        grammar = [part for part in parts if part in self._grammar]
        # Two letters prove nothing: many a compound ends in "in" or "on".
        has_grammar = any(len(part) > 2 for part in grammar) or len(grammar) > 1
        return has_grammar or len(parts) > _MOST_PARTS

    def _split(self, word: str) -> list[str]:
        least, splits = _TIMES_COMMONER * self._counts[word], {0: list[str]()}
        for stop in range(2, len(word) + 1):
            ways = [
                [*parts, part]
                for start, parts in splits.items()
                if len(part := word[start:stop]) >= (2 if part in self._grammar else _SHORTEST_WORD)
                if self._counts.get(part, 0) >= least
            ]
            if ways:
                splits[stop] = min(ways, key=len)
        return splits.get(len(word), [])
