"""A dictionary as a search source: each meaning of a word is a hit, titled with its synonyms."""

from collections.abc import Callable

from rarevec.lexicons.lexicon import Dictionary
from rarevec.lexicons.listed import headword
from rarevec.lexicons.wordnet import WordNetMissingError, find_wordnet, load_wordnet
from rarevec.monitor import Monitor
from rarevec.search.source import Hit


class DictionarySource:
    """`load` is called only when a word is searched for, since it may take seconds."""

    def __init__(self, name: str, fingerprint: str, load: Callable[[Monitor], Dictionary]) -> None:
        self.name = name
        self.fingerprint = fingerprint
        self._load = load

    def search(self, word: str, limit: int, monitor: Monitor) -> list[Hit]:
        hits = []
        for names, definition, examples in self._load(monitor).meanings(word)[:limit]:
            # An inflected word finds its base form, whose meanings are its own.
            inflected = [] if headword(word) in map(headword, names) else [word]
            title = ", ".join([*inflected, *names])
            hits.append(Hit(title, "\n".join([definition, *examples]), self.name))
        return hits


def wordnet_source() -> DictionarySource:
    if find_wordnet() is None:
        raise WordNetMissingError
    return DictionarySource("WordNet", "wordnet-3.0", load_wordnet)
