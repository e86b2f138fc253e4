"""One corpus's terms and words, to be browsed: lists of them, and each one's uses."""

from dataclasses import dataclass
from enum import StrEnum
from math import nan
from typing import Self, TypeAlias

from rarevec.contexts.concordance import count_phrases
from rarevec.corpus.encoded import Corpus
from rarevec.inference.missing import Coverage, Familiarity, measure_coverage
from rarevec.model.model import Model
from rarevec.model.space import Space
from rarevec.monitor import Monitor
from rarevec.terms.term import Term, TermKind, Terms
from rarevec.text.language import get_language
from rarevec.text.words import fold

Listed: TypeAlias = Term | int
"""A term, or the id of a word. A corpus may have too many words to make an object for each."""


class Listing(StrEnum):
    TERMS = "All terms"
    NEEDING_VECTORS = "Terms that need a vector"
    PHRASES = "Phrases"
    NAMES = "Names"
    ABBREVIATIONS = "Abbreviations"
    MISSING = "Missing words"
    BARELY_KNOWN = "Barely known words"
    WORDS = "All words"

    @property
    def has_terms(self) -> bool:
        """Its rows are terms, best first, and not words, most used first."""
        return self not in _FAMILIARITY


_KINDS = {
    Listing.PHRASES: TermKind.PHRASE,
    Listing.NAMES: TermKind.NAME,
    Listing.ABBREVIATIONS: TermKind.ABBREVIATION,
}
_FAMILIARITY = {
    Listing.MISSING: [Familiarity.MISSING],
    Listing.BARELY_KNOWN: [Familiarity.BARELY_KNOWN],
    Listing.WORDS: list(Familiarity),
}


@dataclass(frozen=True, eq=False)
class CorpusVocabulary:
    coverage: Coverage
    terms: Terms
    base: Space

    @classmethod
    def of(cls, corpus: Corpus, terms: Terms, base: Model, monitor: Monitor) -> Self:
        return cls(measure_coverage(corpus, base, monitor), terms, base.space(monitor))

    def select(self, listing: Listing, text: str, monitor: Monitor) -> list[Listed]:
        """Those that hold `text`. One that equals it leads, even a phrase that is no term."""
        language = get_language(self.coverage.corpus.files.options.language)
        text = language.normalise(" ".join(text.split()))
        if not listing.has_terms:
            ids = self.coverage.select(monitor, familiarity=_FAMILIARITY[listing], containing=text)
            return list(ids.tolist())
        terms = self.terms
        found = (
            terms.needing_vectors(self.base) if listing == Listing.NEEDING_VECTORS else terms.ranked
        )
        found = [term for term in found if term.kind == _KINDS.get(listing, term.kind)]
        if text:
            found = [term for term in found if _holds(term, text)]
            found.sort(key=lambda term: text not in map(fold, term.forms))
            is_other_phrase = listing == Listing.TERMS and " " in text and text not in terms.by_form
            if is_other_phrase and (uses := count_phrases(terms.corpus, [text], monitor)[0].uses):
                found.insert(0, Term(text, TermKind.PHRASE, nan, {text: uses}))
        return list(found)

    def term(self, listed: Listed) -> Term:
        """A word has no score."""
        if isinstance(listed, Term):
            return listed
        word = self.coverage.corpus.words[listed]
        return Term(word, TermKind.WORD, nan, {word: int(self.coverage.corpus.counts[listed])})

    def familiarity(self, listed: Listed) -> Familiarity:
        if isinstance(listed, Term):
            return self.terms.familiarity(listed.text, listed.distinct_uses, self.base)
        return Familiarity(self.coverage.familiarity[listed])

    def corpus_of(self, listed: Listed) -> Corpus:
        """The text in which its uses were counted."""
        return self.terms.corpus if isinstance(listed, Term) else self.coverage.corpus


def _holds(term: Term, text: str) -> bool:
    return any(text in fold(name) for name in (*term.forms, *term.other_names))
