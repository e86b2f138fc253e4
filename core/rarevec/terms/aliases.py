"""Other names that a text gives in so many words: "X, also known as Y"."""

from collections.abc import Callable, Iterator, Sequence
from itertools import takewhile
from typing import NamedTuple

import regex

from rarevec.model.language_pack import TermRules, WordClass, language_pack
from rarevec.terms.abbreviations import OtherName, sentence_around
from rarevec.text.language import Language
from rarevec.vectors.arrays import Floats

_BEFORE = regex.compile(
    r"""(?r) (?P<words> [\w'’ -]*+ ) ["”]? (?: [ ] \( \w{2,10} \) )?
        (?: ,? [ ] \(? | [ ]? [—–] [ ]? ) $""",
    regex.VERBOSE,
)
_AFTER = regex.compile(r""":? ((?:[\w'’"“” -]|, |\.(?=\w))+)""")
_QUOTES = regex.compile(r"""["“”]|(?<!\w)['‘]|['’](?!\w)""")
_WITHIN_NAMES = tuple("/+&=_)")
_REACH = 150
"""Characters on each side of a cue, in which its names must be."""
_LONGEST_CUE = 50
"""Characters."""
_MOST_WORDS = 5
"""Of a name."""
_LIKELY = 0.25
"""Share of a word's uses, from which it is taken to be of a word class."""


class Cue(NamedTuple):
    """The text around words such as "also known as"."""

    before: str
    after: str
    sentence: str


def find_cues(text: str, rules: TermRules) -> Iterator[Cue]:
    """Plain letters are far quicker to find than the pattern, so they say where to look."""
    pattern, spans = regex.compile(rf"\b(?:{rules.aliases})(?=:? )"), list[list[int]]()
    for place in sorted(at for letters in rules.alias_parts for at in _places(letters, text)):
        if spans and place - _LONGEST_CUE <= spans[-1][1]:
            spans[-1][1] = place + _LONGEST_CUE
        else:
            spans.append([max(place - _LONGEST_CUE, 0), place + _LONGEST_CUE])
    for cue in (cue for first, last in spans for cue in pattern.finditer(text, first, last)):
        start, stop = cue.span()
        before, after = text[max(start - _REACH, 0) : start], text[stop : stop + _REACH]
        yield Cue(before, after, sentence_around(text, start, stop))


def _places(letters: str, text: str) -> Iterator[int]:
    at = -1
    while (at := text.find(letters, at + 1)) >= 0:
        yield at


class AliasFinder:
    """`classes_of` gives a word's shares by `WordClass`, or `None` if it is in no term."""

    def __init__(self, language: Language, classes_of: Callable[[str], Floats | None]) -> None:
        self._language, self._classes_of = language, classes_of
        self._rules = language_pack(language.code).term_rules
        self._alternative = regex.compile(
            rf",? (?:{'|'.join(self._rules.alternatives) or '(?!)'}) "
        )

    def find(self, cue: Cue) -> Iterator[OtherName]:
        before, after = _BEFORE.search(cue.before), _AFTER.match(cue.after)
        if before and after and (name := self._name_before(before)):
            for other in self._names_after(after[1]):
                yield OtherName(name, other, cue.sentence)

    def _name_before(self, before: regex.Match[str]) -> str | None:
        words = before["words"].split()
        lead = list(takewhile(self._is_copula, reversed(words)))
        words = words[: len(words) - len(lead)]
        name = list(takewhile(self._may_modify, reversed(words)))[::-1]
        rest = [word.lower() for word in words[: len(words) - len(name)]]
        rest = rest[:-1] if rest and rest[-1] in self._rules.articles else rest
        # In "swelling of the skin, also called…", the name is more than its last noun phrase.
        is_nested = bool(rest) and rest[-1] in self._language.stop_words - self._rules.introducers
        is_cut = not rest and before.string[: before.start()].endswith(_WITHIN_NAMES)
        if is_nested or is_cut or (lead and rest) or not self._is_name(name):
            return None
        return " ".join(name)

    def _names_after(self, text: str) -> Iterator[str]:
        """One name, or a list of them that ends with "or"."""
        listed, *last = self._alternative.split(_QUOTES.sub("", text), maxsplit=1)
        items = listed.split(", ")
        for item in [*items, *(rest.partition(", ")[0] for rest in last)] if last else items[:1]:
            words = item.split()
            words = words[1:] if words and words[0].lower() in self._rules.articles else words
            name = list(takewhile(self._may_modify, words))
            ends = len(name) == len(words) or self._is_copula(words[len(name)])
            if not (ends and self._is_name(name)):
                return
            yield " ".join(name)
            if len(name) < len(words):
                return

    def _is_copula(self, word: str) -> bool:
        return word in self._rules.copulas

    def _may_modify(self, word: str) -> bool:
        classes = self._classes_of(word)
        if classes is None:
            return word.isdigit() or (len(word) == 1 and word.isupper() and word not in "AI")
        return bool(classes[WordClass.NOUN] + classes[WordClass.ADJECTIVE] >= _LIKELY)

    def _is_name(self, words: Sequence[str]) -> bool:
        known = [classes for classes in map(self._classes_of, words) if classes is not None]
        head = 0 if "Na" in self._rules.shapes else -1
        return 0 < len(known) <= _MOST_WORDS and bool(known[head][WordClass.NOUN] >= _LIKELY)
