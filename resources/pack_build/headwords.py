"""What the dictionaries say of one language's headwords: their classes and their capitals."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping

from pack_build.dictionaries import Word
from pack_build.graph import TranslationGraph
from pack_build.word_lists import is_plain
from rarevec.model.language_pack import LanguagePack, WordClass
from rarevec.text.words import HAN_RUN

_CLASSES = {
    "n": WordClass.NOUN, "v": WordClass.VERB, "a": WordClass.ADJECTIVE, "r": WordClass.ADVERB,
}  # fmt: skip
_JIEBA_TAGS = {"n": "n", "ng": "n", "vn": "n", "an": "n", "v": "v", "a": "a", "b": "a"}
_JIEBA_TAGS |= dict.fromkeys("cdfmpqrtu", "r")
"""Conjunctions, numerals, pronouns and the like count as adverbs, as in the dictionaries."""
_LEAST_SHARE = 0.1
"""Of a headword's support. A class with less is mostly that of a loose translation."""
_LONGEST_ENDING = 6
"""Letters."""
_FEWEST_WITH_ENDING = 8
"""Words, for an ending to tell a class."""


class Headwords:
    """Words are folded. A word's *support* is the summed weight of its translations."""

    def __init__(self, pack: LanguagePack, graph: TranslationGraph) -> None:
        self._pack, self._graph, code = pack, graph, pack.rules.code
        self.support = {
            word: weight
            for word, weight in graph.support(code).items()
            if is_plain(word, pack.rules)
        }
        self.classes = {word: found for word in self.support if (found := self._classes(word))}
        """The support for each class of a word, if the dictionaries give any."""
        self.endings = Endings()
        for word, classes in self.classes.items():
            self.endings.add(word, max(classes, key=classes.__getitem__))

    def as_name(self, word: str) -> float:
        """The support for its being a name."""
        return self._parts(word)["name"]

    def spellings(self, word: str) -> Counter[str]:
        """How often the dictionaries write it in each way."""
        return self._graph.spellings.get(Word(self._pack.rules.code, word), Counter())

    def _classes(self, word: str) -> dict[WordClass, float]:
        parts = self._parts(word)
        if HAN_RUN.fullmatch(word):
            import rjieba

            tags = rjieba.tag(word)
            parts[_JIEBA_TAGS.get(tags[0][1], "")] += len(tags) == 1
        elif self._pack.capitalises_nouns and "_" not in word and not parts["name"]:
            # Some dictionaries give no classes, and a capital then tells a noun.
            spellings = self.spellings(word)
            capitalised = sum(count for written, count in spellings.items() if written.istitle())
            parts["n"] = max(
                parts["n"], sum(parts.values()) * capitalised / (spellings.total() or 1)
            )
        least = _LEAST_SHARE * sum(parts[part] for part in _CLASSES)
        return {kind: parts[part] for part, kind in _CLASSES.items() if parts[part] > least}

    def _parts(self, word: str) -> defaultdict[str, float]:
        parts: Mapping[str, float] = self._graph.parts.get(Word(self._pack.rules.code, word), {})
        return defaultdict(float, parts)


class Endings:
    """Guesses a word's class from those of the words that end alike."""

    def __init__(self) -> None:
        self._classes = defaultdict[str, Counter[WordClass]](Counter)

    def add(self, word: str, kind: WordClass) -> None:
        if word.isalpha():
            for ending in _endings(word):
                self._classes[ending][kind] += 1

    def guess(self, word: str) -> WordClass:
        """By the longest ending that enough words have."""
        for classes in filter(None, map(self._classes.get, _endings(word))):
            if classes.total() >= _FEWEST_WITH_ENDING:
                return classes.most_common(1)[0][0]
        return WordClass.NOUN


def _endings(word: str) -> Iterator[str]:
    """Longest first."""
    return (word[-size:] for size in range(min(_LONGEST_ENDING, len(word) - 1), 0, -1))
