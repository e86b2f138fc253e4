"""What inference asks of a lexicon and search asks of a dictionary, and the simple kinds."""

from collections.abc import Iterable
from typing import NamedTuple, Protocol

from rarevec.text.words import parts, simplified


class Lexicon(Protocol):
    """Any object with this `senses` method.

    Example:
        >>> rarevec.open_lexicon("none").senses("otter")
        1
    """

    def senses(self, word: str) -> int:
        """`GetSenseNum` of Li et al.: the number of meanings of `word`; 0 if it is not listed."""


class LexiconEntry(NamedTuple):
    names: tuple[str, ...]
    definition: str = ""
    examples: tuple[str, ...] = ()


class Dictionary(Lexicon, Protocol):
    def meanings(self, word: str) -> list[LexiconEntry]: ...


class NoLexicon:
    """For languages without a lexicon: every word is listed, with one sense."""

    def senses(self, word: str) -> int:
        return 1


def headword(word: str) -> str:
    """One key for "Salt-marsh", "salt marsh" and "marsh, salt", and for both Chinese scripts."""
    return " ".join(parts(simplified(in_spoken_order(word))))


def in_spoken_order(term: str) -> str:
    """A thesaurus files "acute abdomen" as "Abdomen, Acute"."""
    return " ".join(reversed(term.strip().split(", ")))


class ListedDictionary:
    """A dictionary read whole from a file. A word has a sense for each meaning that names it."""

    def __init__(self, name: str, fingerprint: str, meanings: Iterable[LexiconEntry]) -> None:
        self.name = name
        self.fingerprint = fingerprint
        self._meanings: dict[str, list[LexiconEntry]] = {}
        for meaning in meanings:
            for key in filter(None, set(map(headword, meaning.names))):
                self._meanings.setdefault(key, []).append(meaning)

    def __len__(self) -> int:
        return len(self._meanings)

    def senses(self, word: str) -> int:
        return len(self.meanings(word))

    def meanings(self, word: str) -> list[LexiconEntry]:
        return self._meanings.get(headword(word), [])
