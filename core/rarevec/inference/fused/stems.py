"""Finding the base's words by how they begin and end."""

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Collection, Sequence
from functools import lru_cache, partial
from itertools import chain

from rarevec.text.word_index import in_chunks

_LETTERS, _WORDS_FOR_LETTERS = 30, 5000
_ENDS_REMEMBERED = 1 << 13
_LAST_LETTER = "\U0010ffff"


class StemIndex:
    """Folded spellings in order, forwards and backwards, so that a stem's words lie together."""

    def __init__(self, words: list[str]) -> None:
        self.words = frozenset(words)
        self._forwards, self._backwards = _ordered(words), _ordered([word[::-1] for word in words])
        letters = Counter(filter(str.isalpha, "".join(words[:_WORDS_FOR_LETTERS])))
        alphabet = frozenset(letter for letter, _ in letters.most_common(_LETTERS))
        self._after, self._before = (
            lru_cache(_ENDS_REMEMBERED)(partial(_next_letters, words, alphabet))
            for words in (self._forwards, self._backwards)
        )

    def known_ends(self, word: str) -> tuple[int, int]:
        """How many of its first letters begin some word, and how many of its last end one."""
        return _longest_start(self._forwards, word), _longest_start(self._backwards, word[::-1])

    def fillings(self, start: str, end: str) -> list[str]:
        """The words that have one common letter between `start` and `end`."""
        letters = self._after(start) & self._before(end[::-1])
        return sorted(self.words.intersection([start + letter + end for letter in letters]))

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


def _ordered(words: Sequence[str]) -> list[str]:
    """One sort of them all would hold Python's lock and stall a window. Merging runs is quick."""
    return sorted(chain.from_iterable(map(sorted, in_chunks(words))))


def _next_letters(ordered: list[str], among: frozenset[str], start: str) -> frozenset[str]:
    letters, at = "", bisect_right(ordered, start)
    while at < len(ordered) and ordered[at].startswith(start):
        letters += ordered[at][len(start)]
        at = bisect_right(ordered, start + letters[-1] + _LAST_LETTER, at + 1)
    return among.intersection(letters)


def _longest_start(ordered: list[str], word: str) -> int:
    at, size = bisect_left(ordered, word), 0
    for other in ordered[max(at - 1, 0) : at + 1]:
        while size < len(word) and other.startswith(word[: size + 1]):
            size += 1
    return size
