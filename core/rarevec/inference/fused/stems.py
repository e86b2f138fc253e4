"""Finding the base's words by how they begin and end."""

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Collection, Sequence
from functools import lru_cache, partial
from itertools import takewhile
from operator import eq

import numpy as np

from rarevec.inference.fused.stored import Arrays, stored_arrays

_LETTERS, _WORDS_FOR_LETTERS = 30, 5000
_ENDS_REMEMBERED = 1 << 14
_LAST_LETTER = "\U0010ffff"


class StemIndex:
    """Folded spellings in order, forwards and backwards, so that a stem's words lie together."""

    def __init__(self, words: list[str]) -> None:
        self.words = frozenset(words)
        orders = stored_arrays("stems 1", words, _orders)
        self._forwards = [words[row] for row in orders["forwards"].tolist()]
        self._backwards = [words[row][::-1] for row in orders["backwards"].tolist()]
        letters = Counter(filter(str.isalpha, "".join(words[:_WORDS_FOR_LETTERS])))
        self._alphabet = frozenset(letter for letter, _ in letters.most_common(_LETTERS))
        self._after, self._before = (
            lru_cache(_ENDS_REMEMBERED)(partial(_next_letters, words))
            for words in (self._forwards, self._backwards)
        )

    def known_ends(self, word: str) -> tuple[int, int]:
        """How many of its first letters begin some word, and how many of its last end one."""
        return _longest_start(self._forwards, word), _longest_start(self._backwards, word[::-1])

    def fillings(self, start: str, end: str) -> list[str]:
        """`start` and `end` with each common letter between them that words have in that place."""
        letters = self._alphabet.intersection(self._after(start), self._before(end[::-1]))
        return [f"{start}{letter}{end}" for letter in sorted(letters)]

    def affixes(self, stem: str, among: Collection[str]) -> list[str]:
        """Those of the affixes, all suffixes or all prefixes, that make a word of `stem`."""
        is_beginning = next(iter(among))[0] == "-"
        words, key = (self._forwards, stem[:-1]) if is_beginning else (self._backwards, stem[:0:-1])
        start = bisect_left(words, key)
        if start == len(words) or not words[start].startswith(key):
            return []
        stop = bisect_left(words, key + _LAST_LETTER, start)
        if stop - start > len(among):
            return [affix for affix in among if joined(stem, affix) in self.words]
        rests = (word[len(key) :] for word in words[start:stop])
        affixes = (f"-{rest}" if is_beginning else f"^{rest[::-1]}-" for rest in rests)
        return [affix for affix in affixes if affix in among]


def joined(stem: str, affix: str) -> str:
    """Of "walk-" and "-ing", or of "-tie" and "^un-"."""
    return stem[:-1] + affix[1:] if affix[0] == "-" else affix[1:-1] + stem[1:]


def _orders(words: Sequence[str]) -> Arrays:
    spellings = {"forwards": words, "backwards": [word[::-1] for word in words]}
    return {
        name: np.array(sorted(range(len(own)), key=own.__getitem__), np.int32)
        for name, own in spellings.items()
    }


def _next_letters(ordered: list[str], start: str) -> str:
    letters, at = "", bisect_right(ordered, start)
    while at < len(ordered) and ordered[at].startswith(start):
        letters += ordered[at][len(start)]
        at = bisect_right(ordered, start + letters[-1] + _LAST_LETTER, at + 1)
    return letters


def _longest_start(ordered: list[str], word: str) -> int:
    at = bisect_left(ordered, word)
    beside = ordered[max(at - 1, 0) : at + 1]
    return max(sum(takewhile(bool, map(eq, word, other))) for other in beside)
