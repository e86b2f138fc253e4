"""How a glossary would head a term: in its true case, and in the singular."""

import re
from collections.abc import Sequence

from rarevec.model.language_pack import WordClass, plain_forms
from rarevec.monitor import Monitor
from rarevec.terms.dictionary_forms import CountedForm, respelled
from rarevec.terms.habits import inner_capitals
from rarevec.terms.tally import OPENS
from rarevec.terms.variants import LEAST_COSINE
from rarevec.terms.words import DescribedWords

_USUAL_SPELLING = 0.3
"""Share of a word's uses, from which its capitals are those of "mRNA" and not of a heading."""
_ONLY_PLURAL = 8
"""Distinct uses, from which a term that is never in the singular is taken to have none."""
_SHORTEST_UNKNOWN = 6
"""Letters of a plural that no dictionary has."""
_PLURAL_OF_CAPITALS = re.compile(r"(?<=[A-Z]{2})s$")
_LONGEST_ABBREVIATION = 4
"""Letters. Beside a longer word in capitals, as in a command, a capital stands for all."""
_SPACED = 0.2
"""Share of a term's uses from which it is written apart. A hyphen mostly marks a modifier."""
_FEW_USES = 3
"""Distinct uses, below which a rarer form does not head a term."""
_FIRST = 0b01
"""The bit of `CountedForm.capitals` for the first word."""
_SECOND = 0b10
_LETTERED = re.compile(r"\w-[a-z]")


class Headwords:
    def __init__(self, words: DescribedWords, monitor: Monitor) -> None:
        self._words, self._vocabulary = words, words.corpus.words
        self._plurals = tuple(plural for plural, _ in words.pack.term_rules.plurals)
        spellings = inner_capitals(words.corpus, monitor).items()
        self._spellings = {at: text for at, (text, share) in spellings if share >= _USUAL_SPELLING}

    def is_name(self, form: CountedForm) -> bool:
        """Of a form that has capitals. In "T-shirt" and "mRNA" they make no name."""
        last = self._capitalised([at for at in form.tokens if at >= 0][-1])
        return not (last[0].islower() or _LETTERED.match(last))

    def cased(self, form: CountedForm, words: Sequence[str]) -> list[str]:
        """`words` stand in the places of the form's tokens."""
        ids, capitals = form.tokens[: len(words)], form.capitals
        if capitals & OPENS and self._words.facts.is_ordinary[ids[0]] and not capitals & _SECOND:
            capitals &= ~_FIRST
        cased = [
            respelled(self._capitalised(at), word) if capitals >> place & 1 else word
            for place, (at, word) in enumerate(zip(ids, words, strict=True))
        ]
        is_command = any(word.isupper() and len(word) > _LONGEST_ABBREVIATION for word in words)
        return [word.upper() if is_command and word.istitle() else word for word in cased]

    def base_form(
        self, forms: Sequence[CountedForm], *, is_name: bool
    ) -> tuple[CountedForm, list[str]]:
        """The nearest of a term's `forms`, and its words, in a language that has no lemmas."""
        least = max(_SPACED * sum(form.distinct_uses for form in forms), _FEW_USES)
        usual = [form for form in forms if form.distinct_uses >= least] or forms[:1]
        is_hyphenated = "-" in self._vocabulary[usual[0].tokens[0]]
        best = min(usual, key=lambda form: form.tokens.count(-1)) if is_hyphenated else usual[0]
        words = [self._vocabulary[at] for at in best.tokens if at >= 0]
        if _PLURAL_OF_CAPITALS.search(self._spellings.get(best.tokens[len(words) - 1], "")):
            return best, [*words[:-1], words[-1][:-1]]
        if is_name or not any(word.endswith(self._plurals) for word in words):
            return best, words
        links = self._words.facts.is_link[best.tokens[: len(words)]].tolist()
        head = [*links, True].index(True) - 1
        singular = self._words.variants.in_singular(words[head])
        is_used = any(self._vocabulary[form.tokens[head]] == singular for form in forms)
        if singular == words[head]:
            singular, is_used = self._unused_singular(best.tokens[head]), False
        if is_used or (best.distinct_uses < _ONLY_PLURAL and self._is_noun(singular)):
            words[head] = singular
        return best, words

    def _unused_singular(self, at: int) -> str:
        """One that the corpus lacks."""
        word, general, rules = (
            self._vocabulary[at],
            self._words.general,
            self._words.pack.term_rules,
        )
        last = word.rpartition("-")[2]
        for number, plain in enumerate(plain_forms(last, rules.plurals)):
            if (cosine := general.cosine(last, plain)) is None:
                is_regular = (
                    not number and last[:-1] == plain and plain[-1] not in rules.vowels + last[-1]
                )
                cosine = is_regular and len(last) >= _SHORTEST_UNKNOWN and not general.is_listed[at]
            if cosine >= LEAST_COSINE:
                return word.removesuffix(last) + plain
        return word

    def _is_noun(self, word: str) -> bool:
        """A word such as "phonetics" has no singular, since "phonetic" is an adjective."""
        general, classes = self._words.general, self._words.pack.word_classes
        row = general.space.base.find(word) if general.space and general.has_word_classes else None
        is_other = (
            row is not None and classes is not None and classes[row].argmax() != WordClass.NOUN
        )
        return not is_other and self._words.pack.class_by_ending(word) == WordClass.NOUN

    def _capitalised(self, at: int) -> str:
        word = self._vocabulary[at]
        if "/" in word:  # Only capitals keep a slash within a token.
            return word.upper()
        return self._spellings.get(at) or word[0].upper() + word[1:]
