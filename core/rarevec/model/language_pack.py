"""A language as data: all that `languages.toml` says of it, and the files that ship for it."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from enum import IntEnum
from functools import cache, cached_property
from importlib import resources
from typing import Any, NamedTuple

import numpy as np

from rarevec.errors import SettingError
from rarevec.model.model import Model
from rarevec.model.packed import WordTable
from rarevec.model.starter import load_english, load_packed, load_word_table
from rarevec.text.language import DEFAULT_LANGUAGE, Language, get_language, language_section
from rarevec.vectors.arrays import Bytes

_SHORTEST_STEM = 3
"""Letters of a plain form."""


class WordClass(IntEnum):
    NOUN = 0
    ADJECTIVE = 1
    VERB = 2
    PARTICIPLE = 3
    ADVERB = 4


class Gender(NamedTuple):
    ending: str
    """Of an adjective before a noun of this gender, in a term's name."""
    articles: frozenset[str]
    suffixes: tuple[str, ...]


@dataclass(frozen=True)
class TermRules:
    """The lists that serve to find terms. `languages.toml` says what each is."""

    shapes: frozenset[str]
    rare_shapes: frozenset[str]
    links: frozenset[str]
    rare_links: frozenset[str]
    conjunctions: frozenset[str]
    cases: tuple[tuple[str, str], ...]
    genders: tuple[Gender, ...]
    declension: tuple[str, ...]
    general: frozenset[str]
    elided: frozenset[str]
    articles: frozenset[str]
    introducers: frozenset[str]
    copulas: frozenset[str]
    alternatives: frozenset[str]
    plurals: tuple[tuple[str, str], ...]
    spellings: tuple[tuple[str, str], ...]
    numerals: Mapping[str, str]
    aliases: str
    alias_parts: frozenset[str]
    vague: frozenset[str]
    negations: frozenset[str]
    number_keywords: frozenset[str]
    vowels: str
    pointers: frozenset[str]
    indefinite: frozenset[str]
    relatives: frozenset[str]
    clauses: frozenset[str]
    coordinators: frozenset[str]
    subordinators: frozenset[str]
    asides: frozenset[str]
    evaluative: frozenset[str]
    introductions: Mapping[str, Sequence[str]]

    @cached_property
    def linking_words(self) -> frozenset[str]:
        """All the stop words that may stand inside a term."""
        links = self.links | self.rare_links | self.conjunctions
        return frozenset(word for link in links for word in link.split("_"))


@dataclass(frozen=True, eq=False)
class LanguagePack:
    rules: Language
    term_rules: TermRules
    endings: Mapping[WordClass, tuple[str, ...]]
    inflections: tuple[tuple[str, str], ...]
    """Endings, each with what it is in the plain form. It is empty if they are not all listed."""
    is_packed: bool
    """Its starter is in `packs/`, with its words' lemmas."""
    capitalises_nouns: bool
    has_glossary: bool
    has_wordnet: bool
    suits_papers_preprocessing: bool

    @property
    def has_starter(self) -> bool:
        """All the starters are in one space."""
        return self.is_packed or self.rules.code == DEFAULT_LANGUAGE

    def starter(self) -> Model:
        if not self.has_starter:
            raise SettingError(
                f"There is no starter model for {self.rules.name}. Give vectors of that language.",
                settings=("vectors",),
            )
        return load_packed(self.rules.code) if self.is_packed else load_english()

    @property
    def word_table(self) -> WordTable | None:
        """The words of a packed starter, row for row. It loads no vectors."""
        return load_word_table(self.rules.code) if self.is_packed else None

    def is_starter(self, model: Model) -> bool:
        """Whether `model` has the vectors of this language's starter."""
        may_be = self.has_starter and model.language == self.rules.code
        return may_be and model.vectors_fingerprint == self.starter().vectors_fingerprint

    def is_packed_starter(self, model: Model) -> bool:
        """Whether `model` is this language's starter, and the language is not English."""
        return self.is_packed and self.is_starter(model)

    def folded_lemma(self, token: str) -> str:
        """In small letters. It is `token` itself, unless a table of words has that."""
        lemma = table.lemma(token) if (table := self.word_table) else None
        return lemma.lower() if lemma else token

    @cached_property
    def word_classes(self) -> Bytes | None:
        """For each row of the starter, shares of 255 by `WordClass`. They are 0 if not known."""
        if table := self.word_table:
            return table.classes
        if not self.has_starter:
            return None
        with (resources.files("rarevec_resources") / "word_classes.npy").open("rb") as file:
            classes: Bytes = np.load(file)
        return classes

    def class_by_ending(self, word: str) -> WordClass:
        for kind, endings in self.endings.items():
            if word.endswith(endings):
                return kind
        return WordClass.NOUN


@cache
def language_pack(code: str | None) -> LanguagePack:
    """The pack for an ISO 639 code, as `get_language` takes it. Any language has one."""
    rules = get_language(code)
    section = language_section(rules.code)
    endings, inflections = section.get("endings", {}), _pairs(section, "inflections")
    return LanguagePack(
        rules=rules,
        term_rules=_term_rules(section),
        endings={WordClass[name.upper()]: tuple(endings[name].split()) for name in endings},
        inflections=inflections and _pairs(section, "plurals") + inflections,
        is_packed=section.get("packed", False),
        capitalises_nouns=section.get("capitalises_nouns", False),
        has_glossary=section.get("glossary", False),
        has_wordnet=section.get("wordnet", False),
        suits_papers_preprocessing=section.get("papers_preprocessing", False),
    )


def load_starter(language: str = DEFAULT_LANGUAGE) -> Model:
    """The vectors that ship for a language. Those of all the languages are in one space.

    Args:
        language: One of en, de, es, fr, it, nl, pt and zh.

    Example:
        >>> rarevec.load_starter().most_similar(rarevec.load_starter("de")["Fluss"], 1)[0][0]
        'river'
    """
    return language_pack(language).starter()


def plain_forms(word: str, endings: Iterable[tuple[str, str]]) -> Iterator[str]:
    """What `word` may be a form of, by these pairs of an ending and what it stands for."""
    for old, new in endings:
        if word.endswith(old) and len(plain := word.removesuffix(old) + new) >= _SHORTEST_STEM:
            yield plain


def _term_rules(section: Mapping[str, Any]) -> TermRules:
    names = (
        "shapes", "rare_shapes", "links", "rare_links", "conjunctions", "general", "elided",
        "articles", "introducers", "copulas", "alternatives", "alias_parts", "vague", "negations",
        "number_keywords", "pointers", "indefinite", "relatives", "asides",
        "clauses", "coordinators", "subordinators", "evaluative",
    )  # fmt: skip
    plurals, spellings, numerals, cases = (
        _pairs(section, name) for name in ("plurals", "spellings", "numerals", "cases")
    )
    return TermRules(
        **{name: frozenset(section.get(name, "").split()) for name in names},
        cases=cases,
        genders=tuple(
            Gender(own["ending"], frozenset(own["articles"].split()), (*own["suffixes"].split(),))
            for own in section.get("genders", ())
        ),
        declension=tuple(section.get("declension", "").split()),
        plurals=plurals,
        spellings=spellings,
        numerals=dict(numerals),
        aliases=section.get("aliases", ""),
        introductions=section.get("introductions", {}),
        vowels=section.get("vowels", ""),
    )


def _pairs(section: Mapping[str, Any], name: str) -> tuple[tuple[str, str], ...]:
    return tuple(pair.partition(":")[::2] for pair in section.get(name, "").split())
