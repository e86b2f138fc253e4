"""What the glossary says a term may mean, and what a corpus means by it."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from rarevec.adaptation.descriptions import MOST_USES
from rarevec.adaptation.estimates import Request
from rarevec.adaptation.model import AdaptedModel
from rarevec.contexts.concordance import find_uses
from rarevec.contexts.postings import NO_USES
from rarevec.monitor import Monitor
from rarevec.search.glossary import CONTEXTS, WIKTIONARY, Glossary, GlossarySense
from rarevec.terms.general_words import GeneralWords
from rarevec.terms.stemmed import StemmedCorpus
from rarevec.vectors.arrays import Floats

_SHORTEST_NEGATED = 3
"""Letters: "into" is not the opposite of "to"."""
_SHARPNESS = 10
"""A sense whose cosine is higher by 0.1 is e times as likely."""
_ORDINARY_SHARE = 1e-6
"""Of general text. Clippings such as "repo" are rarer."""
_TERMS_PER_QUERY = 5000
_WORDS_PER_BLOCK = 256
_Key = tuple[str, ...]


class GlossarySenses(NamedTuple):
    """A term's senses in the glossary."""

    senses: list[GlossarySense]
    directions: Floats
    synonyms: list[set[_Key]]
    """For each sense, the keys of its other names."""
    heads: list[set[_Key]]
    """For each sense, the key of its most telling keyword: a synonym, or a wider term."""

    def chances(self, meaning: Floats) -> Floats:
        """That each sense is the one which has this direction."""
        odds: Floats = np.exp(_SHARPNESS * (self.directions @ meaning))
        return odds / (odds.sum() or 1)


class Meanings(GeneralWords):
    """All directions are in the base that `model` adapts."""

    def __init__(self, model: AdaptedModel, text: StemmedCorpus) -> None:
        super().__init__(model.words.space, text)
        self._model, self.glossary = model, Glossary()
        self._entries: dict[str, GlossarySenses] = {}
        self._senses: dict[str, list[GlossarySense]] = {}
        self._as_defined: dict[str, Floats | None] = {}
        self._in_corpus: dict[str, Floats] = {}

    def in_corpus(self, terms: Sequence[str], monitor: Monitor) -> Floats:
        """A direction for each, from its contexts alone."""
        new = [term for term in dict.fromkeys(terms) if term not in self._in_corpus]
        for start in range(0, len(new), _WORDS_PER_BLOCK):
            monitor.check()
            block = new[start : start + _WORDS_PER_BLOCK]
            found = find_uses(self._model.text, block, MOST_USES)
            estimates = self._model.estimator.estimate([Request(uses or NO_USES) for uses in found])
            self._in_corpus.update(zip(block, estimates.directions, strict=True))
        rows = [self._in_corpus[term] for term in terms]
        return np.array(rows, np.float32).reshape(len(rows), self.space.base.dim)

    def as_defined(self, term: str) -> Floats | None:
        """Its direction in the base, or else that of all its definitions together."""
        if term not in self._as_defined:
            known = map(self.in_general, self.plain_forms(term.replace(" ", "-")))
            direction = next((found for found in known if found is not None), None)
            if direction is None and (senses := self.senses(term)):
                words = (word for sense in senses for word in (*sense.synonyms, *sense.keywords))
                [direction] = self.summed([words])
            self._as_defined[term] = direction
        return self._as_defined[term]

    def is_defined(self, word: str) -> bool:
        """Whether a dictionary or an encyclopedia has it."""
        return bool(self.senses(word))

    def defined_among(self, terms: Sequence[str], monitor: Monitor) -> set[str]:
        """Those that the glossary has, as they are or without a plural's ending. It is quick."""
        found: set[str] = set()
        for start in range(0, len(terms), _TERMS_PER_QUERY):
            monitor.check()
            block = terms[start : start + _TERMS_PER_QUERY]
            singulars = {term: self._text.singular(term) for term in block}
            had = self.glossary.among(list({*block, *singulars.values()}))
            found.update(term for term in block if term in had or singulars[term] in had)
        return found

    def is_ordinary(self, word: str) -> bool:
        """Whether it is a word of the language, and not chiefly an abbreviation or a name."""
        origins = {sense.origin for sense in self.senses(word) if not sense.synonyms}
        return WIKTIONARY in origins and self.general_share(word) >= _ORDINARY_SHARE

    def summed(self, texts: Iterable[Iterable[str]]) -> Floats:
        """For each run of words, the direction of their sum, or zeros if none is known."""
        weights = [self.space.weigh(((word, 1) for word in text), frozenset()) for text in texts]
        directions = np.zeros((len(weights), self.space.base.dim), np.float32)
        for at, bag in enumerate(self.space.mix(weights, self.space.importance)):
            directions[at] = bag.direction if bag else 0
        return directions

    def entry(self, term: str) -> GlossarySenses:
        if term not in self._entries:
            senses = self.senses(term)
            self._entries[term] = GlossarySenses(
                senses,
                self.summed((*sense.synonyms, *sense.keywords) for sense in senses),
                [set(map(self._text.key, sense.synonyms)) for sense in senses],
                [set(map(self._text.key, sense.keywords[:1])) for sense in senses],
            )
        return self._entries[term]

    def senses(self, term: str) -> list[GlossarySense]:
        """Those that define it or its plain form."""
        if term not in self._senses:
            forms = self.plain_forms(term)
            found = dict.fromkeys(sense for form in forms for sense in self.glossary.senses(form))
            self._senses[term] = [sense for sense in found if sense.origin != CONTEXTS]
        return self._senses[term]

    def are_opposites(self, first: str, second: str) -> bool:
        """Whether one of them, or another name for it, is the other with a negating prefix."""

        def denies(term: str, other: str) -> bool:
            entry, key = self.entry(term), self._text.key
            names = {key(term)}.union(*entry.synonyms, *entry.heads)
            negated = (key(prefix + other) for prefix in self._text.pack.term_rules.negations)
            return len(other) >= _SHORTEST_NEGATED and not names.isdisjoint(negated)

        return denies(first, second) or denies(second, first)
