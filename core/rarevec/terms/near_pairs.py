"""Pairs of a corpus's terms that are near in meaning, and are likely to be synonyms.

Most near words are siblings, opposites or associates. So a pair is offered only if the glossary
links the two in the sense that the corpus uses, and the corpus uses them as it does synonyms.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations, islice
from math import log, sqrt
from typing import NamedTuple

import numpy as np

from rarevec.adaptation.model import AdaptedModel
from rarevec.model.language_pack import WordClass
from rarevec.monitor import Monitor
from rarevec.search.glossary import WIKTIONARY
from rarevec.terms.company import Companies, Company
from rarevec.terms.meanings import Meanings
from rarevec.terms.reference import GeneralLanguage, general_vectors
from rarevec.terms.stemmed import StemmedCorpus
from rarevec.terms.synonyms import Reason, SynonymGroup
from rarevec.terms.term import TermKind, Terms
from rarevec.text.words import parts
from rarevec.vectors.arrays import Floats, Longs

_FEWEST_USES = 4
"""With fewer, the contexts do not tell which sense is used."""
_MOST_TERMS = 5000
"""The most used ones are compared."""
_MOST_PAIRS = 300
_LEAST_COSINE = 0.45
"""Between the terms' vectors. It spares the work on pairs that could hardly score enough."""
_NEAREST_BY_CONTEXTS = 30
"""One term must be among so many whose contexts are most like the other's."""
_SHARED_START = 4
"""Letters. Words that share so many are mostly derived from one another."""
_LEAST_KEYNESS = 2
"""How many times as often as general text the corpus must use one of the terms."""
_LEAST_LOG_ODDS = 0.6
"""It was chosen with the weights, on model-labelled pairs."""
_ROWS_PER_BLOCK = 512
_SHARED_END = 3
"""Letters. Words that share so many, and that no entry lists together, differ by a prefix."""
_STAGE = "Finding synonyms"


class _PairFeatures(NamedTuple):
    cosine: float
    rank: float
    """The mean log of each term's place among the other's nearest."""
    company: Company
    uses: int
    """Of the rarer term."""
    listed: float
    """The mean chance that one is used in a sense for which the glossary lists the other."""
    shares_words: bool
    """They are phrases that differ in one word, and so are near whatever that word means."""

    @property
    def log_odds(self) -> float:
        """Of being usable as synonyms. The weights were chosen on model-labelled pairs."""
        beside, around, by_chance, same_places = self.company
        meeting = sqrt(around) - sqrt(by_chance)
        of_being_listed = -6.1 + 7.3 * self.cosine - 1.2 * self.rank - 1.4 * meeting
        of_use = 2.2 * same_places - 3.8 * sqrt(beside) + 0.3 * log(self.uses)
        of_words = 1.8 * sqrt(self.listed) - 1.7 * self.shares_words
        return -0.9 + 0.37 * of_being_listed + of_use + of_words


def near_groups(
    vectors: Mapping[str, Floats], model: AdaptedModel, terms: Terms, monitor: Monitor
) -> list[SynonymGroup]:
    """Those of the most characteristic terms first. `vectors` take the place of the base's."""
    text = StemmedCorpus(terms.corpus, monitor)
    if not text.pack.has_glossary:
        return []
    meanings = Meanings(model, text)
    pairs = _Pairs(vectors, meanings, text, terms, monitor)
    likely = {
        pair: evidence
        for pair, evidence in pairs.with_evidence(monitor)
        if evidence.log_odds >= _LEAST_LOG_ODDS
    }
    of_words = {frozenset(map(text.key, pair)) for pair in likely}

    def is_needed(pair: tuple[str, str]) -> bool:
        """A rule for two words serves each phrase with them."""
        words = _differing_words(*pair)
        return words == pair or frozenset(map(text.key, words)) not in of_words

    def merit(pair: tuple[str, str]) -> float:
        return likely[pair].log_odds + sum(log(meanings.keyness(term)) for term in pair) / 2

    wanted = (pair for pair in likely if max(map(meanings.keyness, pair)) >= _LEAST_KEYNESS)
    best = sorted(filter(is_needed, wanted), key=merit, reverse=True)[:_MOST_PAIRS]
    return [SynonymGroup(pair, Reason.NEAR, _describe(pair, likely[pair])) for pair in best]


def _describe(pair: tuple[str, str], evidence: _PairFeatures) -> str:
    words = "“{}” and “{}”".format(*_differing_words(*pair))
    link = f"lists {words} as synonyms" if evidence.listed else f"links {words} by a definition"
    return f"The glossary {link}, and the text uses them alike; cosine {evidence.cosine:.2f}"


class _Pairs:
    """The terms that are worth comparing, each in its most used form, and the pairs among them."""

    def __init__(
        self,
        vectors: Mapping[str, Floats],
        meanings: Meanings,
        text: StemmedCorpus,
        terms: Terms,
        monitor: Monitor,
    ) -> None:
        self._meanings, self._text, base = meanings, text, meanings.space.base
        self._uses = _comparable(vectors, meanings, text, terms)
        classes = _word_classes(list(self._uses), text, monitor).items()
        self._terms, self._classes = list[str](), list[int]()
        for term, kind in monitor.track(classes, _STAGE, "words"):
            if self._is_searched_for(term, kind):
                self._terms.append(term)
                self._classes.append(kind)
        own = [vectors[term] if term in vectors else base[term] for term in self._terms]
        self._vectors = meanings.space.direction(np.array(own, np.float32).reshape(-1, base.dim))
        self._contexts = meanings.in_corpus(self._terms, monitor)

    def with_evidence(self, monitor: Monitor) -> Iterator[tuple[tuple[str, str], _PairFeatures]]:
        """Those that the glossary links and that are near, with the more used term first."""
        links, terms = self._links(monitor), self._terms
        pairs = np.array(list(links), np.int64).reshape(-1, 2)
        cosines = np.vecdot(self._vectors[pairs[:, 0]], self._vectors[pairs[:, 1]])
        is_near = _places(self._contexts, pairs, monitor).min(axis=1) <= _NEAREST_BY_CONTEXTS
        is_near &= cosines >= _LEAST_COSINE
        pairs, cosines = pairs[is_near], cosines[is_near]
        ranks = np.log(_places(self._vectors, pairs, monitor)).mean(axis=1)
        compared = [terms[at] for at in np.unique(pairs)]
        companies = Companies(self._text.corpus, compared, self._text.classes, monitor)
        for at, (one, other) in enumerate(monitor.track(pairs.tolist(), _STAGE, "pairs")):
            pair = terms[one], terms[other]
            words = _differing_words(*pair)
            is_alike = words != pair or self._classes[one] == self._classes[other]
            if is_alike and self._may_be_synonyms(*words, is_listed=links[one, other] > 0):
                used = companies.company(*pair), self._uses[terms[other]]
                yield (
                    pair,
                    _PairFeatures(cosines[at], ranks[at], *used, links[one, other], words != pair),
                )

    def _is_searched_for(self, term: str, kind: int) -> bool:
        """Not an adverb, a vague verb, a number, or a form such as "went" and "better"."""
        senses, key = self._meanings.senses(term), self._text.key(term)
        # Wiktionary's only synonym of a word is the word that it is a form of.
        lemmas = (name for sense in senses if sense.origin == WIKTIONARY for name in sense.synonyms)
        return not (
            kind == WordClass.ADVERB
            or not self._text.pack.term_rules.vague.isdisjoint([term, *self._text.forms(term)])
            or any(map(self._is_number, term.split()))
            or (kind != WordClass.NOUN and any(self._text.key(lemma) != key for lemma in lemmas))
        )

    def _is_number(self, word: str) -> bool:
        keywords = self._text.pack.term_rules.number_keywords
        return any(
            not keywords.isdisjoint(sense.keywords)
            or any(name[0].isdigit() for name in sense.synonyms)
            for sense in self._meanings.senses(word)
        )

    def _links(self, monitor: Monitor) -> dict[tuple[int, int], float]:
        """`listed` of `_PairFeatures`, for the pairs of which one lists or defines the other."""
        numbers = {self._text.key(term): at for at, term in enumerate(self._terms)}
        frames: defaultdict[tuple[tuple[str, ...], ...], list[int]] = defaultdict(list)
        linked: set[tuple[int, int]] = set()
        for at, term in enumerate(monitor.track(self._terms, _STAGE, "words")):
            entry, words = self._meanings.entry(term), term.split()
            names = set[tuple[str, ...]]().union(*entry.synonyms, *entry.heads)
            others = {numbers[name] for name in names if name in numbers} - {at}
            linked.update((min(at, other), max(at, other)) for other in others)
            for gap in range(len(words) if len(words) > 1 else 0):
                frames[tuple(words[:gap]), tuple(words[gap + 1 :])].append(at)
        linked.update(pair for alike in frames.values() for pair in combinations(alike, 2))
        links = {}
        for one, other in monitor.track(sorted(linked), _STAGE, "pairs"):
            chances = [self._link(one, other), self._link(other, one)]
            if chances != [None, None]:
                links[one, other] = sum(filter(None, chances)) / 2
        return links

    def _link(self, one: int, other: int) -> float | None:
        """The chance that `one` is used in a sense that lists `other`. `None` if none names it."""
        term, named = _differing_words(self._terms[one], self._terms[other])
        entry, key = self._meanings.entry(term), self._text.key(named)
        if not any(key in names for names in entry.synonyms + entry.heads):
            return None
        return float(
            entry.chances(self._contexts[one]) @ [key in names for names in entry.synonyms]
        )

    def _may_be_synonyms(self, first: str, second: str, *, is_listed: bool) -> bool:
        """Not if one is in the other, is derived from it, or denies it."""
        shorter, longer = sorted(("".join(parts(term)) for term in (first, second)), key=len)
        stems = ("".join(self._text.key(term)) for term in (first, second))
        return not (
            shorter in longer
            or shorter[:_SHARED_START] == longer[:_SHARED_START]
            or (not is_listed and len({stem[-_SHARED_END:] for stem in stems}) == 1)
            or self._meanings.are_opposites(first, second)
        )


def _comparable(
    vectors: Mapping[str, Floats], meanings: Meanings, text: StemmedCorpus, terms: Terms
) -> dict[str, int]:
    """With their uses, most used first. Two names or keywords are two things, so none is here."""
    uses = {term.text: term.distinct_uses for term in terms.ranked if " " in term.text}
    uses |= {word: count for word, count in text.counts.items() if not text.is_stop_word(word)}

    def is_comparable(word: str) -> bool:
        term = terms.by_form.get(word)
        return (
            uses[word] >= _FEWEST_USES
            and len(word) > 2
            and word.islower()
            and "".join(word.replace("-", " ").split()).isalpha()
            and not (term and term.kind == TermKind.NAME)
            and text.corpus.distinct.count(word) * 2 >= text.counts.get(word, 0)
            and (word in vectors or word in meanings.space.base)
        )

    main_forms: dict[tuple[str, ...], str] = {}
    for word in sorted(filter(is_comparable, uses), key=lambda word: -uses[word]):
        main_forms.setdefault(text.key(word), word)
    return {word: uses[word] for word in islice(main_forms.values(), _MOST_TERMS)}


def _word_classes(terms: Sequence[str], text: StemmedCorpus, monitor: Monitor) -> dict[str, int]:
    """The likeliest of each, by its last word. A participle counts as a verb."""
    heads, general = [term.split()[-1] for term in terms], general_vectors(text.corpus, None)
    kinds = GeneralLanguage(heads, text.pack.rules, general, monitor).classes.argmax(axis=1)
    kinds[kinds == WordClass.PARTICIPLE] = WordClass.VERB
    return dict(zip(terms, kinds.tolist(), strict=True))


def _places(directions: Floats, pairs: Longs, monitor: Monitor) -> Longs:
    """For each row number in `pairs`, the place of its partner among its nearest, from 1."""
    own, partners = pairs.ravel(), pairs[:, ::-1].ravel()
    places = np.ones(len(own), np.int64)
    for start in range(0, len(own), _ROWS_PER_BLOCK):
        monitor.check()
        block = slice(start, start + _ROWS_PER_BLOCK)
        cosines = directions[own[block]] @ directions.T
        places[block] = (cosines > np.take_along_axis(cosines, partners[block, None], 1)).sum(
            axis=1
        )
    return places.clip(1).reshape(-1, 2)


def _differing_words(first: str, second: str) -> tuple[str, str]:
    """Of two phrases that differ in one word, those words. Otherwise the terms themselves."""
    one, other = first.split(), second.split()
    differing = [pair for pair in zip(one, other, strict=False) if pair[0] != pair[1]]
    return differing[0] if len(one) == len(other) and len(differing) == 1 else (first, second)
