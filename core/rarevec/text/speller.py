"""Which of a corpus's words was meant by one that it lacks, by a noisy channel.

Kernighan, Church and Gale (1990): a word's chance is its frequency times that of the slip.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike, NDArray

_SLIP_RATE = 0.02
"""Share of typed words that have a slip. Dropping, swapping, adding and changing are as likely."""
_LETTERS = 26
_SHORTEST = 3
"""Letters. A shorter word is one slip from too many others."""
_SHORTEST_WITH_TWO = 7
"""Letters of a word in which two slips are sought."""
_LONGEST = 60
_UNSEEN_SHARE = 1e-5
"""The frequency of a word of no letters that was never seen. Each letter divides it by `_DECAY`."""
_DECAY = 6
"""About the number of letters that may follow in a word that looks like one."""


class Speller:
    """`words` are folded, and `counts` are their uses."""

    def __init__(self, words: Sequence[str], counts: ArrayLike) -> None:
        uses = np.asarray(counts, np.float64)
        sizes = np.fromiter(map(len, words), np.int64, len(words))
        order = sizes.argsort(kind="stable")
        self._words, self._sizes = np.array(words, object)[order], sizes[order]
        self._shares = uses[order] / max(uses.sum(), 1)
        self._letters = np.fromiter(map(_letter_bits, self._words), np.uint32, len(words))

    def meant(self, typed: str, general_share: float = 0.0) -> list[tuple[str, float]]:
        """The words that `typed` may be a slip for, each with its chance, likeliest first.

        The rest of the chance is that it was meant as it stands. `general_share` is its frequency
        in general text, if that is known. A number or a code with a digit is never a slip.
        """
        odds = self._odds(typed)
        total = sum(odds.values()) + max(
            general_share, _UNSEEN_SHARE / _DECAY ** len(typed[:_LONGEST])
        )
        chances = ((word, float(own / total)) for word, own in odds.items())
        return sorted(chances, key=lambda pair: -pair[1])

    def share_of_slips(self, typed: str) -> float:
        """How often `typed` comes about by a slip, among all the words that are typed."""
        return float(sum(self._odds(typed).values()))

    def _odds(self, typed: str) -> dict[str, float]:
        from rapidfuzz import process
        from rapidfuzz.distance import OSA

        if not _SHORTEST <= len(typed) <= _LONGEST or any(map(str.isdigit, typed)):
            return {}
        most = 1 + (len(typed) >= _SHORTEST_WITH_TWO)
        rows = self._within_reach(typed, most)
        near = process.extract(
            typed, self._words[rows].tolist(), scorer=OSA.distance, score_cutoff=most, limit=None
        )
        return {
            word: self._shares[rows[at]] * _slip_chance(typed, word, distance)
            for word, distance, at in near
            if distance
        }

    def _within_reach(self, typed: str, slips: int) -> NDArray[np.intp]:
        """A slip changes the length by at most one, and loses and gains at most one letter."""
        start, stop = self._sizes.searchsorted([len(typed) - slips, len(typed) + slips + 1])
        own = np.uint32(_letter_bits(typed))
        rows = start + np.flatnonzero(np.bitwise_count(own & ~self._letters[start:stop]) <= slips)
        return np.compress(np.bitwise_count(self._letters[rows] & ~own) <= slips, rows)


def _letter_bits(word: str) -> int:
    return sum({1 << (ord(letter) & 31) for letter in word})


def _slip_chance(typed: str, word: str, distance: int) -> float:
    """A slip that brings in a letter might have brought in any other."""
    new_letters = sum(max(typed.count(letter) - word.count(letter), 0) for letter in set(typed))
    return float((_SLIP_RATE / (4 * len(word))) ** distance / _LETTERS**new_letters)
