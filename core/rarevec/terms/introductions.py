"""The terms that a text brings in, and the sentences that do so."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cache
from itertools import takewhile
from typing import NamedTuple

from rarevec.corpus.encoded import token_id, written_text
from rarevec.model.language_pack import WordClass
from rarevec.monitor import Monitor
from rarevec.terms.definitions import DefiningSentence, Role, SentenceJudge, Use
from rarevec.terms.term import Term
from rarevec.terms.wording import Manner, Mention, Wordings
from rarevec.terms.words import DescribedWords

_MOST_WORDS = 6
"""Of a term."""
_LIKELY = 0.25
"""Share of a word's uses, from which it is taken to be of a word class."""
_JOINS = 0.5
"""The chance from which a word beside a term is part of the same noun phrase."""
_SENTENCES_KEPT = 6
"""For each term."""
_BETWEEN_LETTERS = re.compile(r"'s\b|[ '-]")
_PREDICATE = re.compile(r"[\w'’ -]{0,80}")
_PREDICATED = Manner.EXPLAINING, Manner.GLOSSING


@dataclass
class Introductions:
    """Those of one term."""

    written: str
    counts: Counter[Manner] = field(default_factory=Counter)
    """Of different sentences."""
    sentences: list[DefiningSentence] = field(default_factory=list)
    """The best, in order."""
    is_named_in_small_letters: bool = False


class _Word(NamedTuple):
    written: str
    is_article: bool
    is_stop_word: bool
    is_noun: bool
    is_verbal: bool
    is_nominal: bool
    """It may be in a term."""
    modifies: bool
    continues: bool


class _Found(NamedTuple):
    words: Sequence[_Word]
    role: Role = Role.OTHER


def find_introductions(
    terms: Iterable[Term], words: DescribedWords, monitor: Monitor
) -> dict[str, Introductions]:
    """By the `text` of each of `terms` that has any, and of each other term that is named."""
    reader, judge = _Reader(terms, words), SentenceJudge(words.pack)
    wordings = Wordings(words.pack.term_rules.introductions, words.pack.term_rules.articles)
    found, seen = dict[str, Introductions](), defaultdict[str, set[int]](set)
    for offset, text in written_text(words.corpus).stored_blocks("Finding definitions", monitor):
        position = 0
        for mention in sorted(wordings.find(text), key=lambda mention: mention.start):
            if not (read := reader.read(text, mention)):
                continue
            key, use = read
            start, stop, quality = judge.sentence(text, mention, use)
            digest = hash((mention.manner, text[start:stop]))
            if digest in seen[key] or (quality <= 0 and mention.manner in _PREDICATED):
                continue
            own = found.setdefault(key, Introductions(use.written))
            seen[key].add(digest)
            own.counts[mention.manner] += 1
            own.is_named_in_small_letters |= (
                mention.manner == Manner.NAMING and use.written.islower()
            )
            if quality > 0:
                offset += len(text[position : mention.start].encode())
                position = mention.start
                first = offset - len(text[start:position].encode())
                last = offset + len(text[position:stop].encode())
                _keep(own.sentences, DefiningSentence(first, last, quality, mention.manner))
    return found


def _keep(best: list[DefiningSentence], sentence: DefiningSentence) -> None:
    """Of equally good ones, the earlier leads."""
    ranked = sorted([*best, sentence], key=lambda own: -own.quality)
    best[:] = list({own.stop: own for own in reversed(ranked)}.values())
    best.sort(key=lambda own: (-own.quality, own.start))
    del best[_SENTENCES_KEPT:]


def _is_noun_phrase(words: Sequence[_Word]) -> bool:
    is_nominal = len(words) <= _MOST_WORDS and all(word.is_nominal for word in words)
    return is_nominal and any(word.is_noun for word in words)


class _Reader:
    """Finds the term among the words of a `Mention`."""

    def __init__(self, terms: Iterable[Term], words: DescribedWords) -> None:
        self._words, self._language, self._rules = words, words.pack.rules, words.pack.term_rules
        self._in_capitals, self._word = words.corpus.in_capitals, cache(self._describe)
        self._evaluative = re.compile("|".join(self._rules.evaluative) or "(?!)")
        self._known = {self._squeezed(form): term.text for term in terms for form in term.forms}

    def read(self, text: str, mention: Mention) -> tuple[str, Use] | None:
        """The term's key, and how it is used."""
        is_described = self._is_described(text, mention) if mention.manner in _PREDICATED else False
        if is_described is None:
            return None
        words = self._split(text[mention.start : mention.stop])
        if mention.has_term_first and mention.has_term_last:
            found = self._whole(words, mention.manner)
        elif mention.has_term_first:
            found = self._first(words, mention.manner)
        else:
            found = self._last(words, mention.manner)
        if not found:
            return None
        written = " ".join(word.written for word in found.words)
        key = self._known.get(self._squeezed(written)) or self._language.normalise(written)
        return key, Use(written, found.role, is_described)

    def _whole(self, words: Sequence[_Word], manner: Manner) -> _Found | None:
        words = words[1:] if words and words[0].is_article else words
        is_term = self._is_known(words) or (manner == Manner.NAMING and _is_noun_phrase(words))
        return _Found(words, Role.SUBJECT) if is_term else None

    def _first(self, words: Sequence[_Word], manner: Manner) -> _Found | None:
        """What a text names is a term, even if it was no candidate."""
        for size in range(min(len(words), _MOST_WORDS), 0, -1):
            term, rest = words[:size], words[size:]
            if rest and (rest[0].continues or not any(word.is_noun for word in term)):
                continue
            is_named = manner == Manner.NAMING and (not rest or rest[0].is_stop_word)
            if self._is_known(term) or (is_named and _is_noun_phrase(term)):
                return _Found(term)
        return None

    def _last(self, words: Sequence[_Word], manner: Manner) -> _Found | None:
        for size in range(min(len(words), _MOST_WORDS), 0, -1):
            term, rest = words[-size:], words[:-size]
            if (rest and rest[-1].modifies) or not self._is_known(term):
                continue
            article = rest[-1].written.lower() if rest and rest[-1].is_article else ""
            rest = rest[:-1] if article else rest
            if not rest:
                is_generic = not article or article in self._rules.indefinite
                return _Found(term, Role.SUBJECT if is_generic else Role.PARTICULAR_SUBJECT)
            if rest[-1].written in self._rules.subordinators:
                return _Found(term)
            if manner not in (Manner.DEFINING, Manner.EXPLAINING) and term[-1].is_noun:
                return _Found(term)
        return None

    def _is_known(self, words: Sequence[_Word]) -> bool:
        return bool(words) and not words[0].is_stop_word and self._key(words) in self._known

    def _is_described(self, text: str, mention: Mention) -> bool | None:
        """`None` unless a noun follows: "X are found in…" and "X is the best" explain nothing."""
        if not self._rules.articles:  # The wording alone must tell.
            return True
        following = _PREDICATE.match(text, mention.rest)
        words = self._split(following[0] if following else "")
        phrase = list(takewhile(lambda word: word.is_nominal, words))
        if any(self._evaluative.fullmatch(word.written) for word in words[: len(phrase) + 1]):
            return None
        if not any(word.is_noun and word.continues for word in phrase):
            return None
        after = words[len(phrase) : len(phrase) + 1]
        is_narrowed = any(word.written in self._rules.relatives or word.is_verbal for word in after)
        if mention.manner == Manner.EXPLAINING:
            return None if phrase[0].is_verbal else is_narrowed
        # In "After X, the star cools", a clause follows, and no noun phrase that explains X.
        return is_narrowed if is_narrowed or text[mention.stop] != "," else None

    def _split(self, text: str) -> list[_Word]:
        return list(map(self._word, self._language.segment(text).split()))

    def _key(self, words: Sequence[_Word]) -> str:
        return self._squeezed(" ".join(word.written for word in words))

    def _squeezed(self, text: str) -> str:
        if text in self._in_capitals:
            return text
        return _BETWEEN_LETTERS.sub("", self._language.normalise(text))

    def _describe(self, written: str) -> _Word:
        facts, at = self._words.facts, token_id(self._words.corpus, written)
        if at is None:
            return _Word(written, *[False] * (len(_Word._fields) - 1))
        is_symbol = written.isdigit() or (
            written.isupper() and written.isalpha() and written != "A"
        )
        classes = self._words.classes[at].tolist()
        noun, adjective = classes[WordClass.NOUN], classes[WordClass.ADJECTIVE]
        is_content = bool(facts.is_content[at])
        return _Word(
            written=written,
            is_article=self._words.corpus.words[at] in self._rules.articles,
            is_stop_word=bool(facts.is_stop_word[at]) and not is_symbol,
            is_noun=is_content and noun >= _LIKELY,
            is_verbal=classes[WordClass.PARTICIPLE] >= _LIKELY,
            is_nominal=is_symbol or (is_content and noun + adjective >= _LIKELY),
            modifies=bool(facts.modifies[at] >= _JOINS),
            continues=bool(facts.continues[at] >= _JOINS),
        )
