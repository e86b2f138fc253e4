"""What inference asks of a lexicon."""

from typing import Protocol


class Lexicon(Protocol):
    def senses(self, word: str) -> int:
        """`GetSenseNum` of Li et al.: the number of meanings of `word`; 0 if it is not listed."""


class NoLexicon:
    """For languages without a lexicon: every word is listed, with one sense."""

    def senses(self, word: str) -> int:
        return 1
