"""The places at which a text's wording brings in a term, as "is called…" does."""

import re
from collections.abc import Iterator, Mapping, Sequence
from enum import StrEnum
from typing import NamedTuple

import regex


class Manner(StrEnum):
    """How a sentence brings in a term. `languages.toml` has each language's wordings."""

    NAMING = "naming"
    """…is called X."""
    DEFINING = "defining"
    """X refers to…"""
    EXPLAINING = "explaining"
    """X is a…"""
    LISTING = "listing"
    """A line of a list of terms, "X: …"."""
    GLOSSING = "glossing"
    """…X, a…"""
    MARKING = "marking"
    """…so-called X…, or X in quotation marks. It defines nothing."""
    HEADING = "heading"
    """X alone on its line."""


class Mention(NamedTuple):
    """The words beside a wording, up to the nearest punctuation. The term is among them."""

    manner: Manner
    start: int
    stop: int
    has_term_first: bool
    """The term begins these words."""
    has_term_last: bool
    wording: tuple[int, int]
    """Its own span."""

    @property
    def rest(self) -> int:
        """Where the text goes on after these words and the wording."""
        return max(self.stop, self.wording[1])


_ANY_LANGUAGE = {
    Manner.LISTING: [r"\n(?:[-*•] )?TERM(?:: | [-–—] |\t|：)[^\n]{20}"],
    Manner.MARKING: ["[“„«「] ?TERM[,.]? ?[”“»」]", r'(?<= )"TERM[,.]?"'],
    Manner.HEADING: [r"\nTERM\n"],
}
_WORDS = r"[\w'’ –-]{1,80}"
_ASIDE = r" ?[(（][^()（）\n]{0,60}[)）]|, [^,.;\n]{2,50},"
"""It may stand between a term and the wording after it."""
_BEFORE = regex.compile(rf"(?r)\b({_WORDS})[”»“\"」]?(?:{_ASIDE})?")
_LETTER = "[a-zA-Zß-ÿ]"
"""Of a script that has spaces between its words."""
_NOT_IN_A_WORD = f"(?<!{_LETTER}(?={_LETTER}))"
_LOOKED_BACK = 150
"""Characters."""


class Wordings:
    """Each wording has one group, whose number tells which has matched."""

    def __init__(self, templates: Mapping[str, Sequence[str]], articles: frozenset[str]) -> None:
        leading, following = dict[str, Manner](), dict[str, Manner]()
        for manner in Manner:
            for template in (*templates.get(manner, ()), *_ANY_LANGUAGE.get(manner, ())):
                before, _, after = template.partition("TERM")
                if before:
                    leading[before + (f"(?=({_WORDS}?){after})" if after else "()")] = manner
                else:
                    following[f"{after}{_NOT_IN_A_WORD}()"] = manner
        self._leading = re.compile(f"{_NOT_IN_A_WORD}(?:{'|'.join(leading)})")
        self._following = re.compile(f"(?!{_LETTER})(?:{'|'.join(following) or '(?!)'})")
        self._leading_manners, self._following_manners = [*leading.values()], [*following.values()]
        article = f"(?:{'|'.join(sorted(articles)) or '(?!)'})[ '’]"
        self._after = re.compile(f'(?:{article})?([“„«「"‘] ?)?({_WORDS})')

    def find(self, text: str) -> Iterator[Mention]:
        for found in self._leading.finditer(text):
            manner = self._leading_manners[(group := found.lastindex or 0) - 1]
            if found[group]:
                yield Mention(manner, *found.span(group), True, True, found.span())
            elif words := self._after.match(text, found.end()):
                yield Mention(manner, *words.span(2), True, bool(words[1]), found.span())
        for found in self._following.finditer(text):
            manner = self._following_manners[(found.lastindex or 0) - 1]
            if before := _BEFORE.match(text, max(found.start() - _LOOKED_BACK, 0), found.start()):
                yield Mention(manner, *before.span(1), False, True, found.span())
