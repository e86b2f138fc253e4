"""The lemma, the word classes and the capitals of each word of a language.

A *reading* of a word is a lemma in one class of which it may be a form. Nothing says how often each
reading is meant, so that is estimated from how common the lemma's other forms are: "muss" is rarely
the noun, since "musste" is common.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence, Set
from typing import NamedTuple

import numpy as np

from pack_build.graph import as_key
from pack_build.headwords import Endings, Headwords
from pack_build.word_lists import WordLists
from rarevec.model.language_pack import LanguagePack, WordClass, plain_forms
from rarevec.vectors.arrays import Doubles

_NOMINAL = frozenset([WordClass.NOUN, WordClass.ADJECTIVE])
_OF_A_LISTED_LEMMA = 0.3
"""The support of a lemma that no dictionary has."""
_WELL_SUPPORTED = 2.0
"""A noun or an adjective with this support is not taken for a form on its ending alone."""
_FREQUENCY_OF_SUPPORT = 1e-7
"""Times the square of a lemma's support: roughly its frequency, before its forms are counted."""
_OF_A_FORM = {WordClass.VERB: 0.15, WordClass.PARTICIPLE: 0.15}
_OF_A_NOMINAL_FORM = 0.3
"""A form's usual frequency, as a share of that of all the lemma's other forms."""
_OF_THE_PLAIN_FORM = 4
"""Times that, for the lemma itself."""
_ROUNDS = 3
_LEAST_NOMINAL = 0.15
"""Share of a word's uses as a noun or an adjective, above which it is no form of a verb."""
_LEAST_AS_INFINITIVE = 0.1
"""Share of a word's uses, above which it stays the lemma of its verb's forms."""
_OWN_SUPPORT = 0.6
"""Of another lemma's support. A headword that has as much is a word of its own."""
_OWN_FREQUENCY = 3
"""Times another lemma's frequency. A headword that is so common needs only `_SOME_SUPPORT`."""
_SOME_SUPPORT = 0.4


class Reading(NamedTuple):
    lemma: str
    kind: WordClass


class Morphology:
    """Words are folded. One that only `english` has is a name or a loan, whatever its ending."""

    def __init__(
        self, pack: LanguagePack, headwords: Headwords, lists: WordLists, english: Set[str]
    ) -> None:
        self._pack, self._headwords, self._lists, self._english = pack, headwords, lists, english
        self._plurals = pack.term_rules.plurals
        self._inflections = pack.inflections[len(self._plurals) :]
        words = sorted(lists.frequencies.keys() | headwords.support.keys())
        found = ((word, self._readings(lists.usual_spellings.get(word, word))) for word in words)
        self._shares = _shares({word: own for word, own in found if own}, lists.frequencies)
        self._endings = Endings()
        for word, shares in self._shares.items() if pack.capitalises_nouns else ():
            self._endings.add(word, max(shares, key=shares.__getitem__).kind)

    def has(self, word: str) -> bool:
        """Whether it is a headword, or a form of a lemma."""
        return word in self._shares or word in self._headwords.support or word in self._lists.lemmas

    def lemma(self, word: str) -> str:
        """It is its own lemma, so the forms of a form go with the first."""
        seen = [word]
        while (word := self._first_lemma(word)) not in seen:
            seen.append(word)
        return min(seen[seen.index(word) :])

    def classes(self, word: str) -> Doubles:
        """Shares by `WordClass`. They are 0 for a name, and for a word that nothing lists."""
        classes = np.zeros(len(WordClass))
        for reading, share in self._shares_of(word).items():
            classes[reading.kind] += share
        return classes

    def cased(self, word: str) -> str:
        """A word that nothing lists is a name or a compound, and goes by its ending."""
        if word in self._pack.rules.stop_words:
            return word
        shares, lemma = self._shares_of(word), self._first_lemma(word)
        is_name = not shares and word in self._headwords.support
        own = [reading for reading in shares if reading.lemma == lemma]
        kind = max(own, key=shares.__getitem__).kind if own else self._endings.guess(word)
        is_noun = kind == WordClass.NOUN
        for written, _ in self._headwords.spellings(word).most_common():
            spelled = "_".join(written.split())
            if spelled.lower() == word and ("_" in word or is_name or is_noun != spelled.islower()):
                return spelled
        capitalised = "-".join(part[:1].upper() + part[1:] for part in word.split("-"))
        return capitalised if is_noun and capitalised.lower() == word else word

    def _first_lemma(self, word: str) -> str:
        """Of the likeliest reading. Nouns and adjectives go before the forms of verbs."""
        if not (shares := self._shares_of(word)) or word in self._pack.rules.stop_words:
            return word
        if shares.get(Reading(word, WordClass.VERB), 0) >= _LEAST_AS_INFINITIVE:
            return word
        likeliest = max(shares, key=shares.__getitem__)
        nominal = defaultdict[str, float](float)
        for reading in (reading for reading in shares if reading.kind in _NOMINAL):
            nominal[reading.lemma] += shares[reading]
        is_participle = likeliest.kind == WordClass.PARTICIPLE and bool(nominal)
        if not (is_participle or sum(nominal.values()) >= _LEAST_NOMINAL):
            return likeliest.lemma
        lemma = max(nominal, key=nominal.__getitem__)
        return word if word in nominal and self._stands_alone(word, lemma) else lemma

    def _stands_alone(self, word: str, lemma: str) -> bool:
        """The dictionaries have many plurals as headwords, which are forms all the same."""
        support, frequency = self._nominal_support(word), self._lists.frequencies.get
        is_commoner = frequency(word, 0) > _OWN_FREQUENCY * frequency(lemma, 0)
        needed = (_SOME_SUPPORT if is_commoner else _OWN_SUPPORT) * self._nominal_support(lemma)
        return support >= max(needed, _WELL_SUPPORTED)

    def _nominal_support(self, word: str) -> float:
        classes = self._headwords.classes.get(word, {})
        return sum(classes.get(kind, 0) for kind in _NOMINAL)

    def _shares_of(self, word: str) -> Mapping[Reading, float]:
        """A lemma may be too rare to have a frequency."""
        return self._shares.get(word) or _as_shares(self._readings(word))

    def _readings(self, word: str) -> dict[Reading, float]:
        """Each with the support of its lemma in that class."""
        own = self._headwords.classes.get(word, {})
        listed = dict(self._listed_readings(word))
        is_form = any(reading.lemma != word and listed[reading] >= 1 for reading in listed)
        if self._headwords.as_name(word) > sum(own.values()) and not is_form:
            return {}
        readings = listed | {Reading(word, kind): support for kind, support in own.items()}
        # The list of forms makes a noun of nearly every adjective and participle.
        doubtful = {r for r in readings if r.kind == WordClass.NOUN and not self._is_headword(r)}
        readings = {r: readings[r] for r in readings if r not in doubtful} or readings
        has_lemma = any(lemma != word and kind in _NOMINAL for lemma, kind in readings)
        is_foreign = not readings and word in self._english
        if not (has_lemma or is_foreign) and self._nominal_support(word) < _WELL_SUPPORTED:
            readings |= self._readings_by_ending(word, is_listed=bool(readings))
        return readings

    def _is_headword(self, reading: Reading) -> bool:
        return reading.kind in self._headwords.classes.get(reading.lemma, ())

    def _listed_readings(self, word: str) -> Iterator[tuple[Reading, float]]:
        """The list of forms gives no classes, so they are those of the lemma that suit the form."""
        for written in self._lists.lemmas.get(word, ()):
            lemma = as_key(written, self._pack.rules.code)
            lemma = self._lists.usual_spellings.get(lemma, lemma)
            classes = self._classes_as_written(lemma, written)
            if lemma != word:
                is_declined = lemma in plain_forms(word, self._pack.inflections)
                suiting = _NOMINAL if is_declined else {WordClass.VERB}
                classes = {kind: classes[kind] for kind in classes if kind in suiting} or classes
            is_participle = word.endswith(self._pack.endings.get(WordClass.PARTICIPLE, ()))
            for kind, support in classes.items():
                if kind == WordClass.VERB and is_participle and lemma != word:
                    yield Reading(lemma, WordClass.PARTICIPLE), support
                else:
                    yield Reading(lemma, kind), support

    def _classes_as_written(self, lemma: str, written: str) -> Mapping[WordClass, float]:
        classes = self._headwords.classes.get(lemma, {})
        is_capitalised, tells_nouns = written[0].isupper(), self._pack.capitalises_nouns
        if tells_nouns:
            classes = {k: classes[k] for k in classes if (k == WordClass.NOUN) == is_capitalised}
        if classes or self._headwords.as_name(lemma) or (is_capitalised and not tells_nouns):
            return classes
        kind = WordClass.NOUN if is_capitalised else self._headwords.endings.guess(lemma)
        if tells_nouns and kind == WordClass.NOUN and not is_capitalised:
            kind = WordClass.ADJECTIVE
        return {kind: _OF_A_LISTED_LEMMA}

    def _readings_by_ending(self, word: str, *, is_listed: bool) -> dict[Reading, float]:
        """The list of forms has one lemma for a form that has two, and lacks some forms."""
        declined = {WordClass.ADJECTIVE, WordClass.PARTICIPLE}
        rules: Sequence[tuple[Iterable[tuple[str, str]], Iterable[WordClass]]] = (
            (self._plurals, {WordClass.NOUN} if self._pack.term_rules.genders else _NOMINAL),
            (self._inflections, declined),
        )
        readings: dict[Reading, float] = {}
        for endings, kinds in rules:
            for plain in plain_forms(word, endings):
                classes = self._headwords.classes.get(plain, {})
                found = {Reading(plain, kind): support for kind, support in classes.items()}
                found = found if is_listed else dict(self._listed_readings(plain)) | found
                readings |= {reading: found[reading] for reading in found if reading.kind in kinds}
        return readings


def _shares(
    readings: Mapping[str, Mapping[Reading, float]], frequencies: Mapping[str, float]
) -> dict[str, dict[Reading, float]]:
    """Each word's readings with their shares of its uses. Those that are given have supports."""
    shares = {word: _as_shares(supports) for word, supports in readings.items()}
    for _ in range(_ROUNDS):
        totals = defaultdict[Reading, float](float)
        for word, own in shares.items():
            for reading, share in own.items():
                totals[_lexeme(reading)] += share * frequencies.get(word, 0)
        for word in [word for word in shares if len(shares[word]) > 1]:
            expected = {}
            for reading, share in shares[word].items():
                others = max(totals[_lexeme(reading)] - share * frequencies.get(word, 0), 0)
                others += _FREQUENCY_OF_SUPPORT * readings[word][reading] ** 2
                usual = _OF_A_FORM.get(reading.kind, _OF_A_NOMINAL_FORM)
                expected[reading] = (
                    others * usual * (_OF_THE_PLAIN_FORM if reading.lemma == word else 1)
                )
            shares[word] = _as_shares(expected)
    return shares


def _lexeme(reading: Reading) -> Reading:
    """A participle is a form of its verb."""
    is_participle = reading.kind == WordClass.PARTICIPLE
    return Reading(reading.lemma, WordClass.VERB) if is_participle else reading


def _as_shares(weights: Mapping[Reading, float]) -> dict[Reading, float]:
    total = sum(weights.values())
    return {reading: weight / total for reading, weight in weights.items()}
