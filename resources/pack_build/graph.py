"""The English words that each word may mean, found through the dictionaries of many languages.

Few open dictionaries lead to English directly. But a word's translations into French, Finnish and
Polish have English translations of their own, and those on which they agree are right.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from functools import cache, partial

import numpy as np
from scipy import sparse

from pack_build.dictionaries import ENGLISH, Translation, Word
from rarevec.text.language import get_language
from rarevec.text.words import fold, underscored

_STEPS = 2
"""From a word to those that have English translations."""
_OF_A_STEP = 0.7
"""The weight of a translation's English words, where the word's own have 1."""
_OF_AN_ABBREVIATION = 0.1
"""Its vector is of all that it stands for, as "MS" is also a manuscript."""
_LEAST_SHARE = 0.03
"""Of a word's support, for an English word to be kept."""
_CHINESE_MARKERS = "的地"
"""A wordnet ends its adjectives and adverbs in these, which a text has as words of their own."""


class TranslationGraph:
    """A node is a word of some language, spelled as a starter's key."""

    def __init__(self, translations: Iterable[Translation]) -> None:
        self._nodes: defaultdict[Word, int] = defaultdict(lambda: len(self._nodes))
        self.parts = defaultdict[Word, defaultdict[str, float]](partial(defaultdict, float))
        """How much the dictionaries say for each part of speech."""
        self.spellings = defaultdict[Word, Counter[str]](Counter)
        self.senses = Counter[Word]()
        links: list[tuple[int, int, float]] = []
        for source, targets, part, weight in translations:
            first, *others = words = [_as_node(word) for word in (source, *targets)]
            share = weight / len(targets) ** 0.5
            links += [(self._nodes[first], self._nodes[other], share) for other in others]
            self.senses[first] += others[0].language == ENGLISH
            for word, (_, written) in zip(words, (source, *targets), strict=True):
                self.parts[word][part] += weight if word is first else share / 2
                self.spellings[word][written] += 1
        self._nodes.default_factory = None
        *ends, weights = np.array(links).T
        size = len(self._nodes)
        one_way = sparse.csr_array((weights, np.array(ends, np.int32)), (size, size), np.float32)
        self._links = one_way + one_way.T
        self._is_english = np.array([word.language == ENGLISH for word in self._nodes])
        self.english = [word.text for word in self._nodes if word.language == ENGLISH]

    def support(self, language: str) -> dict[str, float]:
        """Each word of the language, with the summed weight of its translations."""
        sums = self._links.sum(axis=1).tolist()
        return {text: sums[at] for (own, text), at in self._nodes.items() if own == language}

    def meanings(self, language: str, words: Sequence[str]) -> sparse.csr_array:
        """For each word, its support for each of `english`."""
        rows = np.array([self._nodes.get(Word(language, word), -1) for word in words])
        return sparse.diags_array((rows >= 0).astype(np.float32)) @ self._meanings()[rows]

    @cache  # noqa: B019
    def _meanings(self) -> sparse.csr_array:
        written = (
            self.spellings[Word(ENGLISH, text)].most_common(1)[0][0] for text in self.english
        )
        trust = np.array(
            [_OF_AN_ABBREVIATION if text.isupper() else 1 for text in written], np.float32
        )
        direct = found = self._links[:, self._is_english] @ sparse.diags_array(trust)
        others = self._links @ sparse.diags_array((~self._is_english).astype(np.float32))
        others.data = np.sqrt(others.data)  # The two directions of a dictionary often repeat.
        for _ in range(_STEPS):
            # A word with many meanings says less for each.
            sums = found.sum(axis=1)
            shares = sparse.diags_array(1 / (sums + 0.5)) @ found
            shares.data[shares.data < _LEAST_SHARE] = 0
            shares.eliminate_zeros()
            found = direct + _OF_A_STEP * (others @ shares)
        return found


def as_key(text: str, language: str) -> str:
    """As a starter spells a word or a phrase, but for its capitals."""
    return underscored(get_language(language).normalise(text) if language == "zh" else fold(text))


def _as_node(word: Word) -> Word:
    key = as_key(word.text.replace("\u0301", ""), word.language)  # The stress of Russian words.
    if word.language == "zh":
        key = key.partition("+")[0]
        key = key[:-1] if len(key) > 2 and key[-1] in _CHINESE_MARKERS else key
    return Word(word.language, key)
