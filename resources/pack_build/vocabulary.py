"""Which words a pack has, and the table of what is known of each."""

import math
from collections.abc import Mapping, Set
from typing import NamedTuple

import numpy as np

from pack_build.dictionaries import Word
from pack_build.graph import TranslationGraph
from pack_build.headwords import Headwords
from pack_build.morphology import Morphology
from pack_build.word_lists import read_word_lists
from rarevec.model.language_pack import LanguagePack
from rarevec.vectors.arrays import Bytes, Ids, Mask

_MOST_WORDS = 140_000
"""That is about what a pack's share of the wheel holds."""
_LEAST_MERIT = 2e-7
"""A frequency, weighted as follows."""
_MERIT_OF_A_HEADWORD = 6
_MERIT_OF_A_FORM = 2.5
"""Both times the frequency, where a word that only running text has gets 1."""
_FREQUENCY_OF_A_TRANSLATION = 3.4e-8
"""Added for each of a word's first translations, so that rare headwords have some merit."""
_MOST_TRANSLATIONS = 4
_TOKENS = 63_000_000
"""Counts are of a text as long as the English starter's."""
_COMMON = 1e-5
"""Frequency. So common an inflected form is often another word too, and gets its own vector."""
_CLASS_STEPS = 5
"""A class's share is rounded to fifths, which pack well."""


class Vocabulary(NamedTuple):
    """Commonest first."""

    keys: list[str]
    """Folded."""
    words: list[str]
    """With their capitals, if the language capitalises nouns."""
    counts: Ids
    lemmas: Ids
    """The row of each word's lemma, which is its own lemma."""
    classes: Bytes
    sense_counts: Bytes
    is_listed: Mask
    """A dictionary or a list of forms has it."""
    is_coded: Mask
    """It has a vector of its own. Any other word has its lemma's."""


def make_vocabulary(pack: LanguagePack, graph: TranslationGraph, english: Set[str]) -> Vocabulary:
    """The numbers among the `english` words are in every pack."""
    headwords = Headwords(pack, graph)
    lists = read_word_lists(pack.rules, headwords.support)
    morphology = Morphology(pack, headwords, lists, english)
    support, frequencies = headwords.support, lists.frequencies
    lemmas = _chosen_words(morphology, support, frequencies)
    lemmas |= {word: word for word in english if word.isdigit()}
    counts = {word: _rounded(frequencies.get(word, 0) * _TOKENS) for word in lemmas}
    keys = sorted(lemmas, key=lambda word: (-counts[word], word))
    rows = {word: row for row, word in enumerate(keys)}

    def sense_count(word: str) -> int:
        own, of_lemma = (graph.senses[Word(pack.rules.code, key)] for key in (word, lemmas[word]))
        return min(own or of_lemma or lemmas[word] in support, 255)

    def is_coded(word: str) -> bool:
        is_distinct = support.get(word, 0) >= 1 or frequencies.get(word, 0) >= _COMMON
        return lemmas[word] == word or (is_distinct and word not in lists.usual_spellings)

    steps = np.rint(np.array(list(map(morphology.classes, keys))) * _CLASS_STEPS)
    return Vocabulary(
        keys=keys,
        words=list(map(morphology.cased, keys)) if pack.capitalises_nouns else keys,
        counts=np.array([counts[word] for word in keys], np.int32),
        lemmas=np.array([rows[lemmas[word]] for word in keys], np.int32),
        classes=(steps * (255 // _CLASS_STEPS)).astype(np.uint8),
        sense_counts=np.array(list(map(sense_count, keys)), np.uint8),
        is_listed=np.array(list(map(morphology.has, keys))),
        is_coded=np.array(list(map(is_coded, keys))),
    )


def _chosen_words(
    morphology: Morphology, support: Mapping[str, float], frequencies: Mapping[str, float]
) -> dict[str, str]:
    """Those with the most merit and their lemmas, each with its lemma."""

    def merit(word: str) -> float:
        translations = min(support.get(word, 0), _MOST_TRANSLATIONS)
        frequency = frequencies.get(word, 0) + _FREQUENCY_OF_A_TRANSLATION * translations
        if word in support:
            return frequency * _MERIT_OF_A_HEADWORD
        return frequency * (_MERIT_OF_A_FORM if morphology.has(word) else 1)

    lemmas: dict[str, str] = {}
    for word in sorted(frequencies.keys() | support.keys(), key=lambda word: (-merit(word), word)):
        if merit(word) < _LEAST_MERIT or len(lemmas) >= _MOST_WORDS:
            break
        lemma = morphology.lemma(word)
        lemmas |= {word: lemma, lemma: lemma}
    return lemmas


def _rounded(count: float) -> int:
    """To a step of a tenth, so that long runs of words are in alphabetical order and pack well."""
    return round(1.1 ** round(math.log(max(count, 1), 1.1)))
