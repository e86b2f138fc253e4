"""The corpus's own term for what a query calls by another name.

The glossary must link the two, the base must have them near, and the corpus must be about its term
and use it in that sense.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import islice
from math import log

import numpy as np

from rarevec.model.language_pack import WordClass
from rarevec.monitor import Monitor
from rarevec.search.glossary import GlossarySense
from rarevec.terms.meanings import Meanings
from rarevec.terms.stemmed import StemmedCorpus
from rarevec.terms.term import Terms
from rarevec.vectors.arrays import Floats

_FEWEST_USES = 5
"""With fewer, the contexts do not tell which sense is used."""
_MOST_TERMS = 5000
"""Of the corpus's words, and of its phrases. Their own entries may name the query's term."""
_KEYWORDS_TRIED = 2
"""The most telling ones of each definition."""
_FEWEST_KEYWORDS = 3
"""If two entries share so many keywords in their order, they share the definition."""
_LEAST_KEYNESS = 2
"""How many times as often as general text the corpus must use its term."""
_MOST_KEYNESS = 100
"""More does not make a rule surer."""
_LEAST_COSINE = 0.5
"""In the base. It spares the work on terms that could hardly score enough."""
_LEAST_FIT = 0.2
"""The cosine of a word or a sense with a term's contexts. Below it, they are of something else."""
_RARE_SHARE = 3e-6
"""Of general text: about that of its 20,000th word."""
_FITS_THE_QUERY = 1.0
"""Log odds for a term that the corpus has beside the query's next word. It is a guess."""
_LEAST_LOG_ODDS = 0.3
"""It was chosen with the weights, on model-labelled rules."""


class OtherNames:
    def __init__(
        self, text: StemmedCorpus, terms: Terms, meanings: Meanings, monitor: Monitor
    ) -> None:
        self._text, self._meanings, self._monitor = text, meanings, monitor
        self._naming: defaultdict[tuple[str, ...], list[str]] = defaultdict(list)
        """The corpus's terms whose entries name a key."""
        self._defined: defaultdict[tuple[str, ...], list[str]] = defaultdict(list)
        """Those that have a definition with these keywords."""
        words = (word for word in text.counts if text.forms(word)[0] == word)
        used = (term.text.lower() for term in terms.ranked if term.distinct_uses >= _FEWEST_USES)
        phrases = islice((phrase for phrase in used if " " in phrase), _MOST_TERMS)
        own = [*islice(words, _MOST_TERMS), *phrases]
        for term in filter(self._is_subject, monitor.track(own, "Reading the glossary", "words")):
            entry = meanings.entry(term)
            for name in set[tuple[str, ...]]().union(*entry.synonyms, *entry.heads):
                self._naming[name].append(term)
            for sense in entry.senses:
                if len(sense.keywords) >= _FEWEST_KEYWORDS:
                    self._defined[sense.keywords].append(term)

    def of(self, term: str, phrases: Sequence[tuple[str, str]]) -> Iterator[str]:
        """The likeliest one. `phrases` are the words before and after `term` in the queries."""
        # Numbers, codes and letters are near one another whatever they mean.
        if any(map(str.isdigit, term)) or max(map(len, term.split())) < 2:
            return
        meanings = self._meanings
        candidates = (senses := meanings.senses(term)) and self._candidates(term, senses)
        if not candidates or (meant := meanings.as_defined(term)) is None:
            return
        odds = {}
        for own in candidates:
            general = meanings.as_defined(own)
            cosine = 0.0 if general is None else float(meant @ general)
            if cosine >= _LEAST_COSINE and not meanings.are_opposites(term, own):
                odds[own] = self._log_odds(term, meant, own, cosine)
                odds[own] += _FITS_THE_QUERY * self._text.fits(own, phrases)
        if odds and odds[best := max(odds, key=odds.__getitem__)] >= _LEAST_LOG_ODDS:
            text = self._text
            is_plural = text.singular(term) in meanings.plain_forms(term)[1:]
            plurals = (form for form in text.forms(best) if form != best == text.singular(form))
            yield next(plurals, best) if is_plural else best

    def _is_subject(self, term: str) -> bool:
        text = self._text
        return (
            (" " in term or bool(text.forms(term)))
            and text.uses(term) >= _FEWEST_USES
            and len(term) > 1
            and not (text.is_stop_word(term) or term.isdigit())
            and text.pack.class_by_ending(term) != WordClass.ADVERB
            and self._meanings.keyness(text.usual_form(term)) >= _LEAST_KEYNESS
        )

    def _candidates(self, term: str, senses: Sequence[GlossarySense]) -> list[str]:
        """Not one of the term's own words: a search for the term finds that already."""
        text, found = self._text, dict[tuple[str, ...], str]()
        named = [
            name for one in senses for name in (*one.synonyms, *one.keywords[:_KEYWORDS_TRIED])
        ]
        named += (own for sense in senses for own in self._defined.get(sense.keywords, ()))
        for name in [*named, *self._naming.get(key := text.key(term), ())]:
            if not set(key).issuperset(text.key(name)) and self._is_subject(name):
                found.setdefault(text.key(name), text.as_written(name) or text.usual_form(name))
        return list(found.values())

    def _log_odds(self, term: str, meant: Floats, own: str, cosine: float) -> float:
        """Of the rule's being right. The weights were chosen on model-labelled rules."""
        text, meanings, usual = self._text, self._meanings, self._text.usual_form(own)
        entry, theirs, key = meanings.entry(term), meanings.entry(own), text.key(own)
        [contexts] = meanings.in_corpus([usual], self._monitor)
        is_listed = np.array([
            key in names or own in self._defined.get(sense.keywords, ())
            for sense, names in zip(entry.senses, entry.synonyms, strict=True)
        ], bool)  # fmt: skip
        is_named = is_listed | [key in map(text.key, sense.keywords) for sense in entry.senses]
        fits = entry.directions @ contexts
        fit = (fits[is_named] if is_named.any() else fits).max(initial=0)
        if min(fit, meant @ contexts) < _LEAST_FIT:
            return -np.inf
        listed = entry.chances(contexts) @ is_listed * is_named.mean()
        lists_it = theirs.chances(contexts) @ [text.key(term) in names for names in theirs.synonyms]
        if " " in term and not (listed or lists_it):  # Its definition begins with a wider term.
            return -np.inf
        keyness = log(min(meanings.keyness(usual), _MOST_KEYNESS))
        # That the corpus lacks a common word shows that it is not about that.
        commonness = log(max(meanings.general_share(term) / _RARE_SHARE, 1))
        of_glossary = 1.8 * fit + 1.4 * listed + 1.2 * lists_it
        return float(-8.2 + 8.9 * cosine + of_glossary + (keyness - commonness) / 4)
