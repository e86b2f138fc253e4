"""Groups of terms that may stand for one another, each with its reason."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property

import regex

from rarevec.errors import SettingError
from rarevec.model.language_pack import language_pack
from rarevec.monitor import Monitor
from rarevec.terms.analyzer import standard_tokens, stems
from rarevec.terms.ordinary import ordinary_words
from rarevec.terms.term import Terms
from rarevec.text.words import fold, parts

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
        only_from: In a one-way rule, the one term whose search also finds the others. A group that
            is from a query always has its first term here.

    Example:
        >>> rarevec.SynonymGroup(("DVT", "deep-vein thrombosis"), rarevec.Reason.ABBREVIATION).rule
        ('DVT', 'deep vein thrombosis')
    """

    terms: tuple[str, ...]
    reason: Reason
    evidence: str = ""
    ordinary_word: str = ""
    only_from: str = ""

    def __post_init__(self) -> None:
        if self.reason == Reason.QUERY and self.terms:
            object.__setattr__(self, "only_from", self.terms[0])
        if self.only_from and self.only_from not in self.terms:
            raise SettingError(f"A one-way rule from “{self.only_from}” must have that term.")

    def __str__(self) -> str:
        first, *others = self.in_order
        return f"{first} → {', '.join(others)}" if self.only_from else " = ".join(self.terms)

    @property
    def in_order(self) -> tuple[str, ...]:
        """Its terms, with the one that a one-way rule starts from first."""
        return tuple(sorted(self.terms, key=lambda term: term != self.only_from))

    @property
    def key(self) -> frozenset[str]:
        """What tells it from other groups, whatever their order, case and reason.

        A one-way rule that is typed or from a query differs from its reverse, and from the group
        that works both ways. The others' direction follows the corpus, and a decision outlasts it.
        """
        terms = frozenset(map(fold, self.terms))
        if self.only_from and self.reason in (Reason.QUERY, Reason.TYPED):
            return frozenset(f"{fold(self.only_from)} => {term}" for term in terms)
        return terms

    @cached_property
    def tokenized(self) -> tuple[str, ...]:
        """Its different terms as a search engine splits them, with a space between the tokens."""
        return _tokenized(self.terms)

    @cached_property
    def rule(self) -> tuple[str, ...]:
        """What a synonym file must list for it. Of a one-way rule, this is the right side."""
        return _listed(self.in_order)

    @cached_property
    def inputs(self) -> tuple[str, ...]:
        """Those of `rule` that a query is expanded for."""
        return _listed([self.only_from]) if self.only_from else self.rule

    @property
    def makes_rule(self) -> bool:
        """Not if a search engine reads its terms alike, or reads nothing to expand."""
        return len(self.tokenized) > 1 and bool(self.inputs)


def _tokenized(terms: Sequence[str]) -> tuple[str, ...]:
    split = (" ".join(standard_tokens(term.replace("’", "'"))) for term in terms)
    return tuple({term.lower(): term for term in split if term}.values())


def _listed(terms: Sequence[str]) -> tuple[str, ...]:
    """Solr splits a rule only at spaces, and a query into standard tokens.

    A query may have either apostrophe, and an analyzer for Chinese or Japanese keeps the characters
    of a word together.
    """
    tokenized = _tokenized(terms)
    curly = (term.replace("'", "’") for term in tokenized)
    whole = (" ".join(term.split()) for term in terms if _IDEOGRAPH.search(term))
    return tuple(dict.fromkeys([*tokenized, *curly, *whole]))


def stated_groups(terms: Terms, monitor: Monitor) -> list[SynonymGroup]:
    """Those that the text itself shows to be synonyms, and that a search engine does not know.

    It needs no rule for terms that differ only in their hyphens or endings.
    """
    needed: dict[frozenset[str], SynonymGroup] = {}
    for group in shown_groups(terms, monitor):
        if len(set(map(stems, group.tokenized))) > 1:
            needed.setdefault(frozenset(map(str.lower, group.tokenized)), group)
    return list(needed.values())


def shown_groups(terms: Terms, monitor: Monitor) -> Iterator[SynonymGroup]:
    """The abbreviations, aliases and spelling variants that the text shows."""

    def plain(name: str) -> str:
        """Without the capital that begins a sentence or a heading, unless any noun has one."""
        if not language_pack(terms.corpus.files.language).capitalises_nouns:
            name = _CAPITALISED.sub(lambda word: fold(word[0]), name)
        return name.replace("’", "'")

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
