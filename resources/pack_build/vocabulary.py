"""A pack's words, with the count, the lemma, the word classes and the capitals of each."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Set
from typing import NamedTuple

import numpy as np

from pack_build.dictionaries import Word
from pack_build.graph import TranslationGraph, as_key
from rarevec.model.language_pack import LanguagePack, WordClass
from rarevec.text.words import HAN_RUN
from rarevec.vectors.arrays import Bytes, Doubles, Ids, Mask

_MOST_WORDS = 140_000
"""That is about what a pack's share of the wheel holds."""
_LEAST_MERIT = 2e-7
_TOKENS = 63_000_000
"""Counts are of a text as long as the English starter's."""
_MERIT_OF_A_HEADWORD, _MERIT_OF_A_LISTED_FORM = 6, 2.5
"""Times the frequency, where a word that only running text has gets 1."""
_FREQUENCY_OF_A_TRANSLATION = 3.4e-8
"""Added for each of a word's first four translations, so that rare headwords have some merit."""
_COMMON = 1e-5
"""Frequency. So common an inflected form is often another word too, and gets its own vector."""
_OF_ANOTHER_SPELLING = 0.05
"""The support that any spelling has, when "strasse" and "straße" share one frequency."""
_LONGEST_ENDING, _FEWEST_WITH_ENDING = 6, 8
_CLASSES = {
    "n": WordClass.NOUN, "v": WordClass.VERB, "a": WordClass.ADJECTIVE, "r": WordClass.ADVERB,
}  # fmt: skip
_JIEBA_TAGS = {"n": "n", "ng": "n", "vn": "n", "an": "n", "v": "v", "a": "a", "b": "a", "d": "r"}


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
    code, support = pack.rules.code, graph.support(pack.rules.code)
    support = {word: weight for word, weight in support.items() if _is_plain(word, pack)}
    listed = _listed_forms(code)
    frequencies = dict(_frequencies(pack, listed, support))
    dictionary = _Dictionary(pack, graph, support, listed)

    def merit(word: str) -> float:
        frequency = frequencies.get(word, 0) + _FREQUENCY_OF_A_TRANSLATION * min(
            support.get(word, 0), 4
        )
        if word in support:
            return frequency * _MERIT_OF_A_HEADWORD
        return frequency * (_MERIT_OF_A_LISTED_FORM if word in listed else 1)

    chosen: dict[str, str] = {}
    coded = {word for word in english if word.isdigit()}
    for word in sorted(frequencies.keys() | support.keys(), key=lambda word: (-merit(word), word)):
        if merit(word) < _LEAST_MERIT or len(chosen) >= _MOST_WORDS:
            break
        lemma = dictionary.lemma(word)
        chosen |= {word: lemma, lemma: lemma}
        coded.add(lemma)
        if support.get(word, 0) >= 1 or frequencies.get(word, 0) >= _COMMON:
            coded.add(word)
    chosen |= {word: word for word in coded - chosen.keys()}
    counts = {word: _rounded(frequencies.get(word, 0) * _TOKENS) for word in chosen}
    keys = sorted(chosen, key=lambda word: (-counts[word], word))
    rows, classes = (
        {word: row for row, word in enumerate(keys)},
        list(map(dictionary.classes, keys)),
    )
    senses = [
        graph.senses[Word(code, word)] or graph.senses[Word(code, chosen[word])] for word in keys
    ]
    return Vocabulary(
        keys,
        list(map(dictionary.cased, keys, classes)) if pack.capitalises_nouns else keys,
        np.array([counts[word] for word in keys], np.int32),
        np.array([rows[chosen[word]] for word in keys], np.int32),
        (np.rint(np.array(classes) * 5) * 51).astype(np.uint8),
        np.minimum(np.maximum(senses, [chosen[word] in support for word in keys]), 255).astype(
            np.uint8
        ),
        np.array([word in support or word in listed for word in keys]),
        np.array([word in coded for word in keys]),
    )


class _Dictionary:
    """What the dictionaries and the lists of forms say of one language's words."""

    def __init__(
        self,
        pack: LanguagePack,
        graph: TranslationGraph,
        support: Mapping[str, float],
        listed: Mapping[str, list[str]],
    ) -> None:
        self._pack, self._graph, self._support, self._listed = pack, graph, support, listed
        self._by_ending = defaultdict[str, Doubles](lambda: np.zeros(len(WordClass)))
        for word in support:
            if word.isalpha() and (weights := self._weights(word)).any():
                for size in range(1, min(_LONGEST_ENDING + 1, len(word))):
                    self._by_ending[word[-size:]] += weights / weights.sum()

    def lemma(self, word: str) -> str:
        """Of the likeliest reading. A noun or an adjective is never a form of a verb."""
        seen = {word}
        while (next_word := self._first_lemma(word)) not in seen:
            seen.add(word := next_word)
        return word if next_word == word else min(word, next_word)

    def classes(self, word: str) -> Doubles:
        """Shares by `WordClass`. They are 0 for a name, and for a word that nothing lists."""
        weights = sum(self._readings(word).values(), np.zeros(len(WordClass)))
        parts = self._parts(word)
        if parts["name"] > weights.sum() and word not in self._listed:
            return np.zeros(len(WordClass))
        return weights / (weights.sum() or 1)

    def cased(self, word: str, classes: Doubles) -> str:
        """A word that nothing lists is a name or a compound, and goes by its ending."""
        if word in self._pack.rules.stop_words:
            return word
        is_noun = (classes if classes.any() else self._guessed(word))[WordClass.NOUN] >= 0.5
        is_name = not classes.any() and word in self._support
        spellings = self._graph.spellings.get(Word(self._pack.rules.code, word), Counter())
        for written, _ in spellings.most_common():
            spelled = "_".join(written.split())
            if spelled.lower() == word and ("_" in word or is_name or is_noun != spelled.islower()):
                return spelled
        return (
            word[0].upper() + word[1:] if is_noun and word[0].upper().lower() == word[0] else word
        )

    def _first_lemma(self, word: str) -> str:
        readings = self._readings(word)
        nominal = {
            lemma: weights[[WordClass.NOUN, WordClass.ADJECTIVE]].sum()
            for lemma, weights in readings.items()
        }
        # A dictionary has some plurals as headwords, which are forms of the singular all the same.
        lemmas = [lemma for lemma in readings if lemma != word and nominal[lemma] > 0]
        if lemmas and sum(map(nominal.__getitem__, lemmas)) >= nominal.get(word, 0):
            return max(lemmas, key=nominal.__getitem__)
        if nominal.get(word, 0) >= 1:
            return word
        return max(readings, key=lambda lemma: readings[lemma].sum(), default=word)

    def _readings(self, word: str) -> dict[str, Doubles]:
        """Each lemma that the word may be a form of, with the weights of its classes then."""
        readings = {word: self._weights(word)}
        for written in self._listed.get(word, ()):
            weights = self._weights(lemma := as_key(written, self._pack.rules.code))
            if self._pack.capitalises_nouns:
                weights = weights * (written[0].isupper() == (np.arange(len(weights)) == 0))
            if not weights.any() and not self._parts(lemma)["name"]:
                is_noun = self._pack.capitalises_nouns and written[0].isupper()
                weights = 0.3 * (np.eye(len(weights))[0] if is_noun else self._guessed(lemma))
            if lemma != word:
                if word.endswith(self._pack.endings.get(WordClass.PARTICIPLE, ())):
                    weights[[WordClass.VERB, WordClass.PARTICIPLE]] = 0, weights[WordClass.VERB]
                readings[lemma] = readings.get(lemma, 0) + weights / 2
            elif not readings[word].any():
                readings[word] = weights
        return {lemma: weights for lemma, weights in readings.items() if weights.any()}

    def _parts(self, word: str) -> defaultdict[str, float]:
        return defaultdict(float, self._graph.parts.get(Word(self._pack.rules.code, word), {}))

    def _weights(self, word: str) -> Doubles:
        weights, parts = np.zeros(len(WordClass)), self._parts(word)
        if HAN_RUN.fullmatch(word):
            import rjieba

            tags = rjieba.tag(word)
            parts[_JIEBA_TAGS.get(tags[0][1], "")] += len(tags) == 1
        for part, column in _CLASSES.items():
            weights[column] = parts[part]
        return weights

    def _guessed(self, word: str) -> Doubles:
        """By the longest ending that enough headwords have."""
        for size in range(min(_LONGEST_ENDING, len(word) - 1), 0, -1):
            weights = self._by_ending.get(word[-size:])
            if weights is not None and weights.sum() >= _FEWEST_WITH_ENDING:
                shares: Doubles = weights / weights.sum()
                return shares
        return np.array([kind == WordClass.NOUN for kind in WordClass], float)


def _is_plain(key: str, pack: LanguagePack) -> bool:
    """Whether a text's tokens can spell it. A Chinese word may be several tokens."""
    if not (key[:1].isalpha() and key[-1].isalnum()):
        return False
    joined = "".join(pack.rules.tokenize(key.replace("_", " ")))
    return joined.replace("'", "") == key.replace("_", "").replace("'", "")


def _listed_forms(code: str) -> dict[str, list[str]]:
    """simplemma's lemmas of each folded form, with their capitals."""
    from simplemma.strategies import DefaultDictionaryFactory

    forms = defaultdict[str, list[str]](list)
    if code != "zh":
        for form, lemma in DefaultDictionaryFactory().get_dictionary(code).items():
            if lemma not in (own := forms[as_key(form, code)]) and lemma.replace("-", "").isalpha():
                own.append(lemma)
    return dict(forms)


def _frequencies(
    pack: LanguagePack, listed: Mapping[str, list[str]], support: Mapping[str, float]
) -> Iterator[tuple[str, float]]:
    """wordfreq writes "ß" as "ss", so the spellings share their frequency by their support."""
    import wordfreq

    spellings = defaultdict[str, list[str]](list)
    for word in sorted(listed.keys() | support.keys()):
        if word.casefold() != word:
            spellings[word.casefold()].append(word)
    for word, frequency in wordfreq.get_frequency_dict(pack.rules.code, "large").items():
        if word != as_key(word, pack.rules.code) or not _is_plain(word, pack) or "00" in word:
            continue
        weights = {
            spelled: _OF_ANOTHER_SPELLING * (1 + 4 * (spelled in listed))
            + max(support.get(key.lower(), 0) for key in [spelled, *listed.get(spelled, ())])
            for spelled in [word, *spellings.get(word, ())]
        }
        total = sum(weights.values())
        yield from ((spelled, frequency * weight / total) for spelled, weight in weights.items())


def _rounded(count: float) -> int:
    """To a step of a tenth, so that long runs of words are in alphabetical order and pack well."""
    return round(1.1 ** round(math.log(max(count, 1), 1.1)))
