"""What inference asks of a lexicon, and what search asks of a dictionary."""

from typing import NamedTuple, Protocol


class Lexicon(Protocol):
    def senses(self, word: str) -> int:
        """`GetSenseNum` of Li et al.: the number of meanings of `word`; 0 if it is not listed."""


class Meaning(NamedTuple):
    names: tuple[str, ...]
    definition: str = ""
    examples: tuple[str, ...] = ()


class Dictionary(Lexicon, Protocol):
    def meanings(self, word: str) -> list[Meaning]: ...


class NoLexicon:
    """For languages without a lexicon: every word is listed, with one sense."""

    def senses(self, word: str) -> int:
        return 1
