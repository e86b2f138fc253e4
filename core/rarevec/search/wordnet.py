"""WordNet as a search source: each meaning of a word is a hit, titled with its synonyms."""

from rarevec.lexicons.wordnet import WordNetMissingError, find_wordnet, load_wordnet
from rarevec.monitor import Monitor
from rarevec.search.source import Hit
from rarevec.words import parts


class WordNetSource:
    name = "WordNet"
    fingerprint = "wordnet-3.0"

    def __init__(self) -> None:
        if find_wordnet() is None:
            raise WordNetMissingError

    def search(self, word: str, limit: int, monitor: Monitor) -> list[Hit]:
        hits = []
        for names, definition, examples in load_wordnet(monitor).meanings(word)[:limit]:
            # An inflected word finds its base form, whose meanings are its own.
            inflected = [] if parts(word) in map(parts, names) else [word]
            title = ", ".join([*inflected, *names])
            hits.append(Hit(title, "\n".join([definition, *examples]), self.name))
        return hits
