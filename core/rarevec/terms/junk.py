"""Tokens that are no words: hashes, serial numbers, and words that have been run together."""

import re
from collections.abc import Sequence, Set

import numpy as np
import regex

from rarevec.text.words import HAN_RUN
from rarevec.vectors.arrays import Longs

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
_MAY_BE_CODE = re.compile(r"\d|(.)\1\1\1")
"""Several times as quick to rule out."""
_SHORTEST_WORD = 4
"""Letters of a part, unless it is a grammar word, which needs two."""
_TIMES_COMMONER = 20
"""Than the whole, for each part."""
_MOST_PARTS = 3
"""Of a real compound."""
_GRAMMAR_WORDS = 15
"""The commonest stop words."""
_MOST_ACCIDENTS = 10
"""Uses. A word that has more is meant."""
_MODEL_WORDS = 40_000
"""The commonest words of a language, which show what letters follow each other in it."""


def odd_shares(words: Sequence[str], known: Sequence[str]) -> list[float]:
    """Of each word's runs of three letters, the share that no common `known` word has.

    It is high for the symbols of formulas and for garbled text, and 0 in a script without letters.
    """
    usual = set(_triples(" ".join(known[:_MODEL_WORDS]).lower()))
    runs = ([] if HAN_RUN.match(word) else _triples(word.replace("-", " ")) for word in words)
    return [sum(run not in usual for run in own) / (len(own) or 1) for own in runs]


def _triples(text: str) -> list[str]:
    padded = f" {text} "
    return [padded[at : at + 3] for at in range(len(text)) if text[at] != " "]


def is_code(token: str) -> bool:
    """Whether its shape alone shows it to be a hash, a number or the like."""
    return len(token) > _LONGEST or bool(_MAY_BE_CODE.search(token) and _CODE.search(token))


class LostSpaces:
    """Finds far commoner words whose spaces were lost, as in "ofthe".

    A real compound seldom holds one of the commonest stop words, or has more than three parts.
    """

    def __init__(self, words: Sequence[str], counts: Longs, stop_words: Set[str]) -> None:
        common = np.flatnonzero(counts >= _TIMES_COMMONER).tolist()
        uses = {words[at]: counts.item(at) for at in common}
        used = sorted(uses.keys() & stop_words, key=lambda word: (-uses[word], word))
        self._grammar = frozenset(word for word in used[:_GRAMMAR_WORDS] if len(word) > 1)
        parts = [word for word in uses if len(word) >= _SHORTEST_WORD or word in self._grammar]
        self._uses = {part[:stop]: 0 for part in parts for stop in range(2, len(part))}
        """Of each possible part, with 0 for what only begins one."""
        self._uses |= {part: uses[part] for part in parts}
        long, short = (
            "|".join(re.escape(word) for word in self._grammar if (len(word) > 2) == is_long)
            or "(?!)"
            for is_long in (True, False)
        )
        self._may_have_grammar = re.compile(f"{long}|(?:{short}).*(?:{short})").search

    def made(self, word: str, uses: int) -> bool:
        """`word` is one that no dictionary has."""
        is_long = len(word) >= _MOST_PARTS * _SHORTEST_WORD + 2
        if uses > _MOST_ACCIDENTS or not (
            word.isalpha() and (is_long or self._may_have_grammar(word))
        ):
            return False
        parts = self._split(word, _TIMES_COMMONER * max(uses, 1))
        grammar = [part for part in parts if part in self._grammar]
        # Two letters prove nothing: many a compound ends in "in" or "on".
        has_grammar = any(len(part) > 2 for part in grammar) or len(grammar) > 1
        return has_grammar or len(parts) > _MOST_PARTS

    def _split(self, word: str, least_uses: int) -> list[str]:
        """Into the fewest parts, or none if it cannot be split."""
        splits = {0: list[str]()}
        for start in range(len(word) - 1):
            if start not in splits:
                continue
            for stop in range(start + 2, len(word) + 1):
                if (uses := self._uses.get(part := word[start:stop])) is None:
                    break
                is_best = stop not in splits or len(splits[start]) + 1 < len(splits[stop])
                if uses >= least_uses and is_best:
                    splits[stop] = [*splits[start], part]
        return splits.get(len(word), [])
