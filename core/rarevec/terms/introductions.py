"""The terms that a text brings in, and the sentences that do so."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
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
_MOSTLY = 0.5
"""The same, for a class that rules out the others."""
_JOINS = 0.5
"""The chance from which a word beside a term is part of the same noun phrase."""
_SENTENCES_KEPT = 6
"""For each term."""
_MOST_COUNTED = 30
"""Sentences of one manner for one term. It bounds the memory."""
_BETWEEN_LETTERS = re.compile(r"'s\b|[ '-]")
_PREDICATE = re.compile(r"[\w'’ -]{0,80}")
_PREDICATED = Manner.EXPLAINING, Manner.GLOSSING
"""Their wordings are so common that the words after them must be checked."""
_STATED = Manner.NAMING, Manner.DEFINING


@dataclass
class Introductions:
    """Those of one term."""

    written: str
    digests: defaultdict[Manner, set[int]] = field(default_factory=lambda: defaultdict(set))
    """Of the sentences, so that a repeated one counts once."""
    sentences: list[DefiningSentence] = field(default_factory=list)
    """The best, in order. Of equally good ones, the earlier leads."""
    is_named_in_small_letters: bool = False

    def count(self, manner: Manner) -> int:
        return len(self.digests.get(manner, ()))

    def keep(self, sentence: DefiningSentence) -> None:
        """A sentence that has two wordings is kept by the better."""
        by_end = dict[int, DefiningSentence]()
        for own in sorted([*self.sentences, sentence], key=lambda own: -own.quality):
            by_end.setdefault(own.stop, own)
        self.sentences = list(by_end.values())[:_SENTENCES_KEPT]


class _Word(NamedTuple):
    written: str
    is_article: bool
    is_stop_word: bool
    is_noun: bool
    is_head: bool
    """A noun that is seldom a verb."""
    is_verbal: bool
    is_adverb: bool
    is_ordinary: bool
    is_nominal: bool
    """It may be in a term."""
    modifies: bool
    continues: bool


class _Found(NamedTuple):
    words: Sequence[_Word]
    role: Role = Role.OTHER


def find_introductions(
    terms: Iterable[Term], words: DescribedWords, monitor: Monitor, *, with_new: bool
) -> dict[str, Introductions]:
    """By the `text` of each of `terms` that has any, and `with_new` of other noun phrases too."""
    reader, judge = _Reader(terms, words, with_new), SentenceJudge(words.pack)
    wordings = Wordings(words.pack.term_rules.introductions, words.pack.term_rules.articles)
    found = dict[str, Introductions]()
    for first, block in written_text(words.corpus).stored_blocks("Finding definitions", monitor):
        text = f"\n{block}"  # Some wordings begin with the end of the line before.
        byte_at = _ByteCounter(text, first - 1)
        for mention in sorted(wordings.find(text), key=lambda mention: mention.start):
            for key, use in reader.read(text, mention):
                start, stop, quality = judge.sentence(text, mention, use)
                if quality <= 0 and mention.manner in _PREDICATED:
                    continue
                own = found.setdefault(key, Introductions(use.written))
                seen, digest = own.digests[mention.manner], hash(text[start:stop])
                if digest in seen:
                    continue
                if len(seen) < _MOST_COUNTED:
                    seen.add(digest)
                if mention.manner == Manner.NAMING and use.written.islower():
                    own.is_named_in_small_letters = True
                if quality > 0:
                    own.keep(
                        DefiningSentence(byte_at(start), byte_at(stop), quality, mention.manner)
                    )
    return found


def _only_modifies(word: _Word) -> bool:
    return (word.is_verbal or word.is_adverb) and not (word.is_nominal or word.is_stop_word)


class _ByteCounter:
    """The byte at which a character begins. It is quick for one near the last that was asked."""

    def __init__(self, text: str, first_byte: int) -> None:
        self._text, self._character, self._byte = text, 0, first_byte

    def __call__(self, character: int) -> int:
        self._byte += len(self._text[self._character : character].encode())
        self._byte -= len(self._text[character : self._character].encode())
        self._character = character
        return self._byte


class _Reader:
    """Finds the term among the words of a `Mention`."""

    def __init__(self, terms: Iterable[Term], words: DescribedWords, with_new: bool) -> None:
        self._words, self._language, self._rules = words, words.pack.rules, words.pack.term_rules
        self._in_capitals, self._word = words.corpus.in_capitals, cache(self._describe)
        self._evaluative = re.compile("|".join(self._rules.evaluative) or "(?!)")
        self._known = {self._squeezed(form): term for term in terms for form in term.forms}
        self._with_new = with_new

    def read(self, text: str, mention: Mention) -> Iterator[tuple[str, Use]]:
        """Each term's key, and how it is used."""
        is_described = self._is_described(text, mention) if mention.manner in _PREDICATED else False
        if is_described is None:
            return
        words: Sequence[_Word] = self._split(text[mention.start : mention.stop])
        if mention.has_term_first and mention.has_term_last:
            if self._last_word(text, mention) in self._rules.pointers:
                words = self._without_kind(words)
            found = self._whole(words, mention.manner)
        elif mention.has_term_first:
            found = self._first(words, mention.manner)
        else:
            found = self._last(words, mention.manner)
        for own, role in found:
            written = " ".join(word.written for word in own)
            known = self._known.get(self._squeezed(written))
            if not known and role != Role.OTHER and own[0].is_ordinary and own[0].written.istitle():
                written = written[0].lower() + written[1:]  # It begins its sentence.
            key = known.text if known else self._language.normalise(written)
            yield key, Use(written, role, is_described)

    def _without_kind(self, words: Sequence[_Word]) -> Sequence[_Word]:
        """In "we call this process X", the first noun tells what kind of thing X is."""
        for at in range(len(words)):
            if (term := self._known.get(self._key(words[at:]))) and term.uses > 1:
                return words[at:]
        return words[1:] if len(words) > 1 and words[0].is_noun else words

    def _whole(self, words: Sequence[_Word], manner: Manner) -> list[_Found]:
        words = words[1:] if words and words[0].is_article else words
        is_term = self._is_known(words) or (manner in _STATED and self._may_be_new(words))
        return [_Found(words, Role.SUBJECT)] if is_term else []

    def _first(self, words: Sequence[_Word], manner: Manner) -> list[_Found]:
        """With a second term, as in "are called X and Y"."""
        for size in range(min(len(words), _MOST_WORDS), 0, -1):
            term, rest = words[:size], words[size:]
            if rest and (rest[0].continues or not any(word.is_noun for word in term)):
                continue
            is_named = manner == Manner.NAMING and (not rest or rest[0].is_stop_word)
            if self._is_known(term) or (is_named and self._may_be_new(term)):
                has_second = rest and rest[0].written in self._rules.coordinators
                return [_Found(term), *(self._whole(rest[1:], manner) if has_second else ())]
        return []

    def _last(self, words: Sequence[_Word], manner: Manner) -> list[_Found]:
        needs_subject = manner in (Manner.DEFINING, Manner.EXPLAINING)
        if len(words) > 1 and words[0].written in self._rules.coordinators and needs_subject:
            words = words[1:]
        for size in range(min(len(words), _MOST_WORDS), 0, -1):
            term, rest = words[-size:], words[:-size]
            if rest and rest[-1].modifies:
                continue
            article = rest[-1].written.lower() if rest and rest[-1].is_article else ""
            rest = rest[:-1] if article else rest
            is_generic = not article or article in self._rules.indefinite
            is_stated = needs_subject and not rest and (is_generic or manner == Manner.DEFINING)
            if not (self._is_known(term) or (is_stated and self._may_be_new(term))):
                continue
            if not rest:
                return [_Found(term, Role.SUBJECT if is_generic else Role.PARTICULAR_SUBJECT)]
            if rest[-1].written in self._rules.subordinators:
                return [_Found(term)]
            if not needs_subject and term[-1].is_noun:
                return [_Found(term)]
        return []

    def _is_known(self, words: Sequence[_Word]) -> bool:
        if not words or words[0].is_stop_word or words[-1].is_adverb:
            return False
        return self._key(words) in self._known

    def _may_be_new(self, words: Sequence[_Word]) -> bool:
        """A noun phrase that the text names or defines is a term, even if it was no candidate."""
        is_nominal = len(words) <= _MOST_WORDS and all(word.is_nominal for word in words)
        return self._with_new and is_nominal and any(word.is_noun for word in words[-1:])

    def _last_word(self, text: str, mention: Mention) -> str:
        """Of its wording."""
        return text[slice(*mention.wording)].rstrip().rpartition(" ")[2]

    def _is_described(self, text: str, mention: Mention) -> bool | None:
        """`None` unless a noun follows: "X are found in…" and "X is the best" explain nothing."""
        last = self._last_word(text, mention)
        if not self._rules.articles or last in self._rules.clauses:
            return True
        following = _PREDICATE.match(text, mention.rest)
        words = self._split(following[0] if following else "")
        has_article = last in self._rules.articles
        size = self._noun_phrase(words, has_article=has_article)
        if not size or any(self._evaluative.fullmatch(word.written) for word in words[: size + 1]):
            return None
        after = words[size : size + 1]
        is_narrowed = any(word.written in self._rules.relatives or word.is_verbal for word in after)
        if mention.manner == Manner.EXPLAINING:
            return None if words[0].is_verbal and not has_article else is_narrowed
        # In "After X, the pump stops", a clause follows, and no noun phrase that explains X.
        return is_narrowed if is_narrowed or text[mention.wording[0]] not in ",:" else None

    def _noun_phrase(self, words: Sequence[_Word], *, has_article: bool) -> int:
        """How many of these words make the one that begins them, or 0."""
        # An article shows that "a loosely woven cloth" and "a measure of…" have no verb.
        skipped = len(list(takewhile(_only_modifies, words))) if has_article else 0
        phrase = list(takewhile(lambda word: word.is_nominal, words[skipped:]))
        if any(word.is_head for word in phrase):
            return skipped + len(phrase)
        size = len(list(takewhile(lambda word: not word.is_stop_word, words)))
        is_narrowed = size < len(words) and words[size].written in self._rules.relatives
        return size if has_article and is_narrowed and size <= _MOST_WORDS else 0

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
            is_head=is_content and noun >= _LIKELY and noun + adjective >= _MOSTLY,
            is_verbal=classes[WordClass.PARTICIPLE] >= _LIKELY,
            is_adverb=classes[WordClass.ADVERB] >= _MOSTLY,
            is_ordinary=bool(facts.is_ordinary[at]),
            is_nominal=is_symbol or (is_content and noun + adjective >= _LIKELY),
            modifies=bool(facts.modifies[at] >= _JOINS),
            continues=bool(facts.continues[at] >= _JOINS),
        )
