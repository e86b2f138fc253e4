"""Groups of terms that may stand for one another, each with its reason."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property
from math import inf

import regex

from rarevec.inference.neighbours import NeighbourFinder
from rarevec.model.language_pack import language_pack
from rarevec.monitor import Monitor
from rarevec.search.glossary import Glossary
from rarevec.terms.analyzer import standard_tokens, stems
from rarevec.terms.ordinary import ordinary_words
from rarevec.terms.term import TermKind, Terms
from rarevec.text.words import fold, parts
from rarevec.vectors.arrays import Floats

_Pair = tuple[str, str, float]

_CANDIDATES, _LEAST_COSINE, _MOST_NEAR = 10, 0.5, 300
_CAPITALISED = regex.compile(r"\b\p{Lu}\p{Ll}+\b")
_IDEOGRAPH = regex.compile(r"[\p{Han}\p{Hiragana}]")


class Reason(StrEnum):
    """Why the terms of a `SynonymGroup` are taken for synonyms.

    Example:
        >>> print(rarevec.Reason.SPELLING)
        spelling variant
    """

    ABBREVIATION = "abbreviation"
    ALIAS = "alias"
    SPELLING = "spelling variant"
    NEAR = "near in meaning"
    QUERY = "from a query"
    TYPED = "your own"


@dataclass(frozen=True)
class SynonymGroup:
    """Terms that may stand for one another.

    Attributes:
        terms: Two or more. An abbreviation comes before its long form, and the word of a query
            before the corpus's.
        reason: Why they are taken for synonyms.
        evidence: The sentence that says so, or the figures.
        ordinary_word: A term that is an ordinary word too, but for its case, ending or hyphen.

    Example:
        >>> rarevec.SynonymGroup(("DVT", "deep-vein thrombosis"), rarevec.Reason.ABBREVIATION).rule
        ('DVT', 'deep vein thrombosis')
    """

    terms: tuple[str, ...]
    reason: Reason
    evidence: str = ""
    ordinary_word: str = ""

    @property
    def key(self) -> frozenset[str]:
        """What tells it from other groups, whatever their order, case and reason."""
        return frozenset(map(fold, self.terms))

    @cached_property
    def tokenized(self) -> tuple[str, ...]:
        """Its different terms as a search engine splits them, with a space between the tokens."""
        split = (" ".join(standard_tokens(term.replace("’", "'"))) for term in self.terms)
        return tuple({term.lower(): term for term in split if term}.values())

    @cached_property
    def rule(self) -> tuple[str, ...]:
        """What a synonym file must list for it.

        Solr splits a rule only at spaces, and a query as `tokenized` does. A query may have either
        apostrophe, and an analyzer for Chinese or Japanese keeps the characters of a word together.
        """
        curly = (term.replace("'", "’") for term in self.tokenized)
        whole = (" ".join(term.split()) for term in self.terms if _IDEOGRAPH.search(term))
        return tuple(dict.fromkeys([*self.tokenized, *curly, *whole]))


def stated_groups(terms: Terms, monitor: Monitor) -> list[SynonymGroup]:
    """Those that the text itself shows to be synonyms, and that a search engine does not know.

    It needs no rule for terms that differ only in their hyphens or endings.
    """
    needed: dict[frozenset[str], SynonymGroup] = {}
    for group in _stated(terms, monitor):
        if len(set(map(stems, group.tokenized))) > 1:
            needed.setdefault(frozenset(map(str.lower, group.tokenized)), group)
    return list(needed.values())


def _stated(terms: Terms, monitor: Monitor) -> Iterator[SynonymGroup]:
    def plain(name: str) -> str:
        """Without the capital that begins a sentence or a heading."""
        return _CAPITALISED.sub(lambda word: fold(word[0]), name).replace("’", "'")

    shorts = {name.first for name in terms.abbreviations}
    shorts |= {name for alias in terms.aliases for name in alias[:2] if name.isupper()}
    # A compound with an abbreviation in it may spell another word without its hyphen.
    folded = set(map(fold, shorts))
    split = (form for forms in terms.spellings for form in forms if len(parts(form)) > 1)
    joined = {form: "".join(parts(form)) for form in split if folded.intersection(parts(form))}
    ordinary = ordinary_words(shorts | set(joined.values()), terms.corpus, monitor)
    for reason, names in (
        (Reason.ABBREVIATION, terms.abbreviations),
        (Reason.ALIAS, terms.aliases),
    ):
        for first, second, sentence in names:
            word = next((plain(name) for name in (first, second) if name in ordinary), "")
            yield SynonymGroup((plain(first), plain(second)), reason, sentence, word)
    for forms in terms.spellings:
        uses = terms.by_form[forms[0]].forms
        evidence = ", ".join(f"{form} × {uses[form]:,}" for form in forms)
        word = next((form for form in forms if joined.get(form) in ordinary), "")
        yield SynonymGroup(forms, Reason.SPELLING, evidence, word)


def near_groups(
    vectors: Mapping[str, Floats], finder: NeighbourFinder, terms: Terms, monitor: Monitor
) -> list[SynonymGroup]:
    """Near words that a dictionary gives as synonyms, then pairs that are each other's nearest."""
    found = finder.nearest(vectors, _CANDIDATES, monitor)
    has_glossary = language_pack(terms.corpus.files.language).has_glossary
    glossary, listed, best = Glossary(), list[_Pair](), dict[str, tuple[str, float]]()
    for word, nearest in monitor.track(found.items(), "Finding synonyms", "words"):
        others = [each for each in nearest if _may_be_synonyms(word, each[0], terms)]
        senses = glossary.senses(word) if has_glossary and others else []
        names = {fold(name) for sense in senses for name in sense.synonyms}
        listed += ((word, other, cosine) for other, cosine in others if other in names)
        best[word] = others[0] if others else ("", 0.0)
    mutual = [
        (word, other, cosine)
        for word, (other, cosine) in best.items()
        if cosine >= _LEAST_COSINE and word < other and best.get(other, ("",))[0] == word
    ]

    def merit(pair: _Pair) -> float:
        return min(
            terms.by_form[word].score if word in terms.by_form else -inf for word in pair[:2]
        )

    # Of words that are no terms here, the glossary gives meanings that the corpus does not use.
    listed = [pair for pair in listed if merit(pair) >= 0]
    return [
        SynonymGroup((word, other), Reason.NEAR, f"{why}; cosine {cosine:.2f}")
        for pairs, why in ((listed, "Synonyms in the glossary"), (mutual, "Each other's nearest"))
        for word, other, cosine in sorted(pairs, key=merit, reverse=True)[:_MOST_NEAR]
    ]


def _may_be_synonyms(first: str, second: str, terms: Terms) -> bool:
    """Not if they are variants, or one is in the other. Two names or keywords are two things."""
    found = [terms.by_form.get(word) for word in (first, second)]
    if found[0] and found[0] is found[1]:
        return False
    if all(term and (term.kind == TermKind.NAME or not term.text.islower()) for term in found):
        return False
    shorter, longer = sorted(("".join(parts(word)) for word in (first, second)), key=len)
    return shorter not in longer
