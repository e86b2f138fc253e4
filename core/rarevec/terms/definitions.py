"""How well a sentence that brings in a term would serve as its definition.

The weights are round, and were chosen by reading the sentences of one textbook and one manual.
"""

import re
from collections.abc import Sequence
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
_PER_USE = 0.4
"""Times the logarithm of how many times more, it is added to the least quality."""
_BEFORE_NAMING = 3
"""Words before "called", among which "is" may stand."""
_NEAR_NAMING = 5
"""Words before "called", among which "of" or "that" shows the thing to be described."""
_POINTED = 10
"""Words before a name, among which one may point back to what is named."""
_QUALITY = {
    Manner.DEFINING: 4.0,
    Manner.NAMING: 3.0,
    Manner.EXPLAINING: 2.0,
    Manner.LISTING: 2.0,
    Manner.GLOSSING: 2.0,
}
_FAINT = 0.5
"""What a small sign adds to the quality or takes from it."""
_CLEAR = 1.0
_GRAVE = 2.0
_AS_PREDICATE = 0.75
"""Added for "…is called X", which says more than a name that is given in passing."""
_TWO_SENTENCES = 0.75
"""Taken if the sentence before is needed too."""
_FRAGMENT = 1.5
"""Taken if it begins with a small letter."""
_MOST_ASIDES = 2
"""Words such as "recall" that count against one sentence."""
_LONGEST = 700
"""Bytes of a sentence."""
_USUAL = 200
"""Bytes. A longer sentence counts for less."""
_LEAST_SAID = 40
"""Bytes that describe the term."""
_SAID_BY_PREDICATE = 30
"""Bytes that suffice before "is called"."""
_PLAIN_WORDING = 20
"""Bytes of a wording that describe nothing."""
_SAID_AFTER = 80
"""Bytes after a name that make up for too few before it."""
_SAID_DESPITE_POINTER = 120
"""Bytes before a name, from which a word such as "this" points within the sentence."""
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
    return _LEAST_QUALITY + _PER_USE * log(max(uses / _FEW_USES, 1))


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
            start, quality = self._naming(text, start, stop, mention, use)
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
        quality -= _FAINT * (words[0] in self._rules.pointers)
        quality -= _FRAGMENT * (sentence[0].islower() and not sentence.startswith(use.written))
        quality -= _FAINT * min(sum(word in self._rules.asides for word in words), _MOST_ASIDES)
        quality += _PER_LATER_USE * log1p(text.count(use.written[1:], stop, stop + _PASSAGE))
        return start, stop, quality - _FAINT * max(_size(sentence) / _USUAL - 1, 0)

    def _naming(
        self, text: str, start: int, stop: int, mention: Mention, use: Use
    ) -> tuple[int, float]:
        """The start and the quality, by where the thing that is named is described."""
        before = mention.wording[0] if mention.has_term_first else mention.stop - len(use.written)
        lead = text[start:before]
        # In "we call this loss of sand X", the wording itself describes it.
        said = _size(lead) + max(_size(text[slice(*mention.wording)]) - _PLAIN_WORDING, 0)
        words = self._language.tokenize(lead)
        is_predicate = not self._rules.copulas.isdisjoint(words[-_BEFORE_NAMING:])
        quality = _QUALITY[Manner.NAMING] + _AS_PREDICATE * is_predicate
        quality -= _CLEAR * (not is_predicate and self._names_a_bare_noun(text, mention, words))
        points_back = not self._rules.pointers.isdisjoint(words[:1]) or any(
            word in self._determiners and following not in self._language.stop_words
            for word, following in pairwise(words[-_POINTED:])
        )
        if said >= (_SAID_DESPITE_POINTER if points_back else _LEAST_SAID):
            return start, quality
        is_said_after = _size(text[mention.stop : stop]) >= _SAID_AFTER
        is_said_briefly = is_predicate and said >= _SAID_BY_PREDICATE
        if not points_back and (is_said_after or is_said_briefly):
            return start, quality - _FAINT
        earlier = self._with_the_one_before(text, start)
        return earlier, quality - (_TWO_SENTENCES if earlier < start else _GRAVE)

    def _names_a_bare_noun(self, text: str, mention: Mention, before: Sequence[str]) -> bool:
        """As in "they use a tool called X", where only the kind of thing is said."""
        at = mention.wording[0]
        if not (mention.has_term_first and self._rules.relatives) or text[at - 2] in ",;—":
            return False
        is_narrowed = not self._rules.relatives.isdisjoint(before[-_NEAR_NAMING:])
        wording = text[at : mention.wording[1]]
        points_back = not self._rules.pointers.isdisjoint(wording.split())
        return not (is_narrowed or points_back or len(wording) > _PLAIN_WORDING)

    def _describing(self, text: str, start: int, stop: int, mention: Mention, use: Use) -> float:
        said = _size(text[mention.rest : stop])
        quality = _QUALITY[mention.manner]
        quality -= _FAINT * (said < _LEAST_SAID) + _GRAVE * (said < _LEAST_SAID / 2)
        if mention.manner == Manner.GLOSSING:
            if text[mention.wording[0]] == "," and self._begins_clause(text, start, mention):
                return 0.0
            return quality + _FAINT * use.is_described
        quality -= _FAINT * (use.role == Role.OTHER)
        opens = not text[start : mention.start].strip(_OPENERS)
        return quality + _CLEAR * use.is_described + _FAINT * ((use.role == Role.SUBJECT) + opens)

    def _begins_clause(self, text: str, start: int, mention: Mention) -> bool:
        """As in "In December, a…", where the comma brings in the main clause."""
        first, *others = text[start : mention.stop].split(",")
        if others and text[mention.wording[0] + 1 : mention.rest].strip() in self._definite:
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
