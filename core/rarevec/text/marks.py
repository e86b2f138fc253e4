"""What tokenising drops from a word, and a term needs: punctuation around it, and its capitals.

Each token of a corpus has one byte of these flags.
"""

from collections.abc import Sequence

from rarevec.text.words import fold

PAUSE = 1
"""Punctuation stands before it, so no phrase runs into it."""
SENTENCE_START = 2
CAPITAL = 4
"""It has a capital letter."""
CAPITALS = 8
"""It has several, and at most one small letter."""
APOSTROPHE = 16
"""It is a possessive, or is elided."""

_SENTENCE_ENDS = frozenset(".!?:•。！？")


def case_marks(written: str) -> int:
    capitals, small = sum(map(str.isupper, written)), sum(map(str.islower, written))
    return CAPITAL * (capitals > 0) | CAPITALS * (capitals > 1 >= small)


def punctuation_marks(chunk: str, tokens: Sequence[str]) -> list[int]:
    """The marks of a chunk's tokens, and then those that it leaves for the next word."""
    rest, marks = fold(chunk), []
    for token in tokens:
        gap, found, after = rest.partition(token)
        marks.append(_after(gap))
        rest = after if found else rest
        if rest.startswith("'s") or (rest.startswith("'") and "'" not in gap):
            marks[-1] |= APOSTROPHE
            rest = rest[1:].removeprefix("s")
    return [*marks, _after(rest)]


def _after(gap: str) -> int:
    if not gap.strip():
        return 0
    return PAUSE if _SENTENCE_ENDS.isdisjoint(gap) else PAUSE | SENTENCE_START
