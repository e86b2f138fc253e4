"""Other names that a text gives in so many words: "X, also known as Y"."""

from collections.abc import Callable, Iterator, Sequence
from itertools import takewhile

import regex

from rarevec.model.language_pack import WordClass, language_pack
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
_REACH, _MOST_WORDS, _LIKELY = 150, 5, 0.25


class AliasFinder:
    """`classes_of` gives a word's shares by `WordClass`, or `None` if it is in no term."""

    def __init__(self, language: Language, classes_of: Callable[[str], Floats | None]) -> None:
        self._language, self._classes_of = language, classes_of
        self._rules = language_pack(language.code).term_rules
        self._cue = regex.compile(rf"\b(?:{self._rules.aliases or '(?!)'})(?=:? )")

    def find(self, text: str) -> Iterator[OtherName]:
        for cue in self._cues(text):
            before = _BEFORE.search(text[max(cue.start() - _REACH, 0) : cue.start()])
            after = _AFTER.match(text[cue.end() : cue.end() + _REACH])
            if before and after and (name := self._name_before(before)):
                sentence = sentence_around(text, cue.start(), cue.end())
                for other in self._names_after(after[1]):
                    yield OtherName(name, other, sentence)

    def _cues(self, text: str) -> Iterator[regex.Match[str]]:
        """Plain letters are far quicker to find than the pattern, so they choose the lines."""
        lines = set[tuple[int, int]]()
        for letters in self._rules.alias_parts:
            stop = 0
            while (at := text.find(letters, stop)) >= 0:
                stop = text.find("\n", at) + 1 or len(text)
                lines.add((text.rfind("\n", 0, at) + 1, stop))
        for start, stop in sorted(lines):
            yield from self._cue.finditer(text, start, stop)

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
        alternative = rf",? (?:{'|'.join(self._rules.alternatives) or '(?!)'}) "
        listed, *last = regex.split(alternative, _QUOTES.sub("", text), maxsplit=1)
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
        return 0 < len(known) <= _MOST_WORDS and bool(known[-1][WordClass.NOUN] >= _LIKELY)
