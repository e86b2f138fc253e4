"""Which of a corpus's words was meant by one that it lacks, by a noisy channel.

Kernighan, Church and Gale (1990): a word's chance is its frequency times that of the slip.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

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
        self._words, self._shares = words, uses / max(uses.sum(), 1)

    def meant(self, typed: str, general_share: float = 0.0) -> list[tuple[str, float]]:
        """The words that `typed` may be a slip for, each with its chance, likeliest first.

        The rest of the chance is that it was meant as it stands. `general_share` is its frequency
        in general text, if that is known. A number or a code with a digit is never a slip.
        """
        from rapidfuzz import process
        from rapidfuzz.distance import OSA

        if not _SHORTEST <= len(typed) <= _LONGEST or any(map(str.isdigit, typed)):
            return []
        most = 1 + (len(typed) >= _SHORTEST_WITH_TWO)
        near = process.extract(
            typed, self._words, scorer=OSA.distance, score_cutoff=most, limit=None
        )
        odds = {
            word: self._shares[at] * _slip_chance(typed, word, distance)
            for word, distance, at in near
            if distance
        }
        total = sum(odds.values()) + max(general_share, _UNSEEN_SHARE / _DECAY ** len(typed))
        chances = ((word, float(own / total)) for word, own in odds.items())
        return sorted(chances, key=lambda pair: -pair[1])


def _slip_chance(typed: str, word: str, distance: int) -> float:
    """A slip that brings in a letter might have brought in any other."""
    new_letters = sum(max(typed.count(letter) - word.count(letter), 0) for letter in set(typed))
    return float((_SLIP_RATE / (4 * len(word))) ** distance / _LETTERS**new_letters)
