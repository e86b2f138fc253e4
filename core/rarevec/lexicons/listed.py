"""A dictionary that is read whole from the user's file."""

from collections.abc import Iterable

from rarevec.lexicons.lexicon import Meaning
from rarevec.text.words import parts, simplified


def headword(word: str) -> str:
    """One key for "Salt-marsh", "salt marsh" and "marsh, salt", and for both Chinese scripts."""
    return " ".join(parts(simplified(in_spoken_order(word))))


def in_spoken_order(term: str) -> str:
    """A thesaurus files "acute abdomen" as "Abdomen, Acute"."""
    return " ".join(reversed(term.strip().split(", ")))


class ListedDictionary:
    """A word has as many senses as there are meanings that name it."""

    def __init__(self, name: str, fingerprint: str, meanings: Iterable[Meaning]) -> None:
        self.name = name
        self.fingerprint = fingerprint
        self._meanings: dict[str, list[Meaning]] = {}
        for meaning in meanings:
            for key in filter(None, set(map(headword, meaning.names))):
                self._meanings.setdefault(key, []).append(meaning)

    def __len__(self) -> int:
        return len(self._meanings)

    def senses(self, word: str) -> int:
        return len(self.meanings(word))

    def meanings(self, word: str) -> list[Meaning]:
        return self._meanings.get(headword(word), [])
