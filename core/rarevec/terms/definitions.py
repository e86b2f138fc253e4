"""How well a sentence that brings in a term would serve as its definition.

The weights are round, and were chosen by reading the sentences of one textbook and one manual.
"""

import re
from enum import IntEnum
from itertools import pairwise
from math import log, log1p
from typing import NamedTuple

from rarevec.model.language_pack import LanguagePack
from rarevec.terms.wording import Manner, Mention
from rarevec.text.sentences import sentence_span

_LEAST_QUALITY = 2.6
"""Of a sentence that is given as a definition. Below it, most define nothing."""
_FEW_USES = 40
"""A term with more has more sentences that only look like definitions."""
_POINTED = 10
"""Words before a name, among which one may point back to what is named."""
_QUALITY = {
    Manner.DEFINING: 4.0,
    Manner.NAMING: 3.0,
    Manner.EXPLAINING: 2.0,
    Manner.LISTING: 2.0,
    Manner.GLOSSING: 2.0,
}
_LONGEST = 700
"""Bytes of a sentence."""
_USUAL = 200
"""Bytes. A longer sentence counts for less."""
_LEAST_SAID = 40
"""Bytes that describe the term."""
_PASSAGE = 2000
"""Characters after a sentence. The passage that explains a term goes on using it."""
_PER_LATER_USE = 0.4
"""Times the logarithm of those uses."""
_ENDS_WELL = re.compile(r"[.。!！][”\"’)）»“ ]*$")
_LISTED_MEANING = re.compile(r"[ \t]*[^\W\d_A-Z][^/\\]*$")
_OPENERS = ' (“"„«'


class Role(IntEnum):
    """A term's place in its clause."""

    OTHER = 0
    PARTICULAR_SUBJECT = 1
    """With a definite article, as in "The pump is the grey box"."""
    SUBJECT = 2


class Use(NamedTuple):
    """The term of a `Mention`."""

    written: str
    role: Role
    is_described: bool
    """What follows it is a noun with a clause or a phrase that narrows it."""


class DefiningSentence(NamedTuple):
    start: int
    """Its byte in the written text."""
    stop: int
    quality: float
    manner: Manner


def least_quality(uses: int) -> float:
    """Of a definition of a term with so many uses."""
    return _LEAST_QUALITY + 0.4 * log(max(uses / _FEW_USES, 1))


class SentenceJudge:
    def __init__(self, pack: LanguagePack) -> None:
        self._language, self._rules = pack.rules, pack.term_rules
        self._determiners = self._rules.pointers - self._rules.relatives
        self._definite = self._rules.articles - self._rules.indefinite
        self._adverbials = pack.rules.stop_words - self._rules.articles - self._rules.pointers

    def sentence(self, text: str, mention: Mention, use: Use) -> tuple[int, int, float]:
        """Its span, and its quality, which is 0 if it is no whole sentence or says nothing.

        One that only names what the sentence before describes begins with that sentence.
        """
        if mention.manner not in _QUALITY:
            return mention.start, mention.stop, 0.0
        start, stop = sentence_span(text, mention.start, mention.stop, self._language)
        if mention.manner == Manner.NAMING:
            start, quality = self._naming(text, start, stop, mention)
        else:
            quality = self._describing(text, start, stop, mention, use)
        sentence = text[start:stop]
        is_listed = mention.manner == Manner.LISTING and _LISTED_MEANING.match(
            text, mention.rest + 1, stop
        )
        is_whole = _ENDS_WELL.search(sentence) or is_listed
        if quality <= 0 or not is_whole or not _LEAST_SAID < _size(sentence) <= _LONGEST:
            return start, stop, 0.0
        words = self._language.tokenize(sentence)
        quality -= 0.5 * (words[0] in self._rules.pointers)
        quality -= 1.5 * (sentence[0].islower() and not sentence.startswith(use.written))
        quality -= min(sum(word in self._rules.asides for word in words), 2) / 2
        quality += _PER_LATER_USE * log1p(text.count(use.written[1:], stop, stop + _PASSAGE))
        return start, stop, quality - max(_size(sentence) / _USUAL - 1, 0) / 2

    def _naming(self, text: str, start: int, stop: int, mention: Mention) -> tuple[int, float]:
        """A clause such as "…is called X" says more than a name that is given in passing."""
        lead, quality = (
            text[start : min(mention.start, mention.wording[0])],
            _QUALITY[Manner.NAMING],
        )
        words = self._language.tokenize(lead)
        is_predicate = not self._rules.copulas.isdisjoint(words[-3:])
        quality += 0.75 * is_predicate
        points_back = not self._rules.pointers.isdisjoint(words[:1]) or any(
            word in self._determiners and following not in self._language.stop_words
            for word, following in pairwise(words[-_POINTED:])
        )
        if _size(lead) >= _LEAST_SAID * (3 if points_back else 1):
            return start, quality
        if not points_back and _size(text[mention.stop : stop]) >= 2 * _LEAST_SAID:
            return start, quality - 0.5
        if not points_back and is_predicate and _size(lead) >= 0.75 * _LEAST_SAID:
            return start, quality - 0.5
        earlier = self._with_the_one_before(text, start)
        return earlier, quality - (0.75 if earlier < start else 2)

    def _describing(self, text: str, start: int, stop: int, mention: Mention, use: Use) -> float:
        said = _size(text[mention.rest : stop])
        quality = _QUALITY[mention.manner] - 2 * (said < _LEAST_SAID / 2) - (said < _LEAST_SAID) / 2
        if mention.manner == Manner.GLOSSING:
            is_gloss = text[mention.stop] != "," or not self._begins_clause(text, start, mention)
            return (quality + use.is_described / 2) * is_gloss
        opens = not text[start : mention.start].strip(_OPENERS)
        return quality + use.is_described + (use.role == Role.SUBJECT) / 2 + opens / 2

    def _begins_clause(self, text: str, start: int, mention: Mention) -> bool:
        """As in "In December, a…", where the comma brings in the main clause."""
        first, *others = text[start : mention.stop].split(",")
        if others and text[mention.stop + 1 : mention.rest].strip() in self._definite:
            return True
        words = self._language.tokenize([first, *others][-1])
        return len(words) < 2 or words[0] in self._adverbials

    def _with_the_one_before(self, text: str, start: int) -> int:
        end = start - 1 if text[start - 1 : start] == " " else start
        if end < 2 or text[end - 1] == "\n":
            return start
        return sentence_span(text, end - 2, end - 1, self._language)[0]


def _size(text: str) -> int:
    """Bytes, which say about as much in Chinese as in English."""
    return len(text.encode())
