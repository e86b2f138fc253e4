"""From counted runs of tokens to terms, with their forms as the text spells them."""

import re
from collections.abc import Collection, Iterator
from itertools import compress, islice
from typing import NamedTuple

import numpy as np

from rarevec.model.language_pack import WordClass
from rarevec.monitor import Monitor
from rarevec.terms.candidates import Candidates
from rarevec.terms.dictionary_forms import CountedForm, dictionary_form
from rarevec.terms.headwords import Headwords
from rarevec.terms.ranking import IN_GLOSSARY
from rarevec.terms.term import Term, TermKind
from rarevec.terms.words import DescribedWords
from rarevec.text.words import HAN_RUN, underscored
from rarevec.vectors.arrays import Doubles, Longs

_POSSESSIVE = re.compile(r"'s? ")
_MOSTLY = 0.75 + 1e-6
"""Share of a term's uses that have capitals, above which it is a name or an abbreviation.
The margin keeps rounding from deciding at three uses in four."""
_LONGEST_UNDEFINED = 5
"""Letters of an abbreviation that the text does not define."""


class _Named(NamedTuple):
    text: str
    forms: dict[str, int]
    headword: str
    is_name: bool


class TermForms:
    """Makes terms, and keeps what a `Term` does not: the distinct uses of each of its forms."""

    def __init__(self, words: DescribedWords, monitor: Monitor) -> None:
        self._headwords = Headwords(words, monitor)
        self._words, self._variants = words, words.variants
        self._elided, self._is_chinese = words.pack.term_rules.elided, words.pack.rules.code == "zh"
        self.distinct_uses: dict[str, int] = {}

    def terms(self, candidates: Candidates, groups: Longs, scores: Doubles) -> Iterator[Term]:
        """Those of these `groups`, which have these `scores`."""
        firsts, stops = candidates.bounds[groups], candidates.bounds[groups + 1]
        sizes, heads, words = stops - firsts, candidates.tokens[firsts], self._words
        rows = np.repeat(stops - sizes.cumsum(), sizes) + np.arange(sizes.sum())
        columns = (
            candidates.tokens,
            candidates.apostrophes,
            candidates.capitals,
            candidates.uses,
            candidates.distinct_uses,
        )
        counted = map(CountedForm, *(column[rows].tolist() for column in columns))
        as_name = candidates.capitalised[groups]
        if words.grammar:
            as_name = words.grammar.as_names(heads, as_name)
        places = words.shapes.fit(heads).heads if words.shapes else np.zeros(len(heads), int)
        are_phrases, named = (heads[:, 1] >= 0).tolist(), list[_Named]()
        for size, place, share in zip(
            sizes.tolist(), places.tolist(), as_name.tolist(), strict=True
        ):
            named.append(self._name(list(islice(counted, size)), place, share))
        in_glossary = self._in_glossary([own.text for own in compress(named, are_phrases)])
        for (text, forms, headword, is_name), score, is_phrase, is_ordinary, in_capitals in zip(
            named,
            scores.tolist(),
            are_phrases,
            words.general.is_ordinary[heads[:, 0]].tolist(),
            (candidates.in_capitals[groups] > _MOSTLY).tolist(),
            strict=True,
        ):
            if len(text) == 1:  # Such as a Chinese character for "year".
                continue
            kind = TermKind.PHRASE if is_phrase else TermKind.WORD
            if in_capitals and not is_phrase:
                is_short = len(text) <= _LONGEST_UNDEFINED and not is_ordinary
                kind = (
                    TermKind.ABBREVIATION if is_short and text.replace("/", "").isalnum() else kind
                )
            elif is_name:
                kind = TermKind.NAME
            bonus = IN_GLOSSARY if text in in_glossary else 0
            distinct = self.distinct_uses[next(iter(forms))]
            yield Term(text, kind, score + bonus, forms, (), distinct, headword)

    def count_distinct(self, term: Term) -> int:
        """The distinct uses of all its forms."""
        return sum(map(self.distinct_uses.__getitem__, term.forms))

    def spellings(self, term: Term, min_count: int) -> tuple[str, ...]:
        """Each spelling once, in the singular if the corpus has that."""
        used = (form for form in term.forms if self.distinct_uses[form] >= min_count)
        forms = [form for form in used if len(form) > 3 and not _POSSESSIVE.search(form)]
        words = [self._plain_words(form) for form in forms if len(forms) > 1]
        # Where only a part of the term varies, that part has a group of its own.
        if not words or any(len({parts[end] for parts in words}) == 1 for end in (0, -1)):
            return ()
        spellings: dict[str, str] = {}
        written = {form.lower(): form for form in term.forms}
        for form, singular in zip(forms, map(" ".join, words), strict=True):
            spellings.setdefault(singular, written.get(singular.lower(), form))
        return tuple(dict.fromkeys(spellings.values()))

    def _plain_words(self, form: str) -> list[str]:
        return self._variants.in_singular(form.lower() if self._words.grammar else form).split()

    def _in_glossary(self, phrases: list[str]) -> Collection[str]:
        """A word table has the dictionaries' phrases."""
        if table := self._words.pack.word_table:
            rows = (table.row(underscored(phrase.lower())) for phrase in phrases)
            return {
                phrase
                for phrase, row in zip(phrases, rows, strict=True)
                if row is not None and table.classes[row, WordClass.NOUN]
            }
        return self._words.glossary.among(phrases) if self._words.glossary else ()

    def _name(self, group: list[CountedForm], head: int, as_name: float) -> _Named:
        """The name of a group, and the uses of the forms that are variants of its first."""
        is_name = as_name > 0.5
        vocabulary, grammar = self._words.corpus.words, self._words.grammar
        first, forms, kept = "", dict[str, int](), list[CountedForm]()
        for form in group:
            words = [vocabulary[token] for token in form.tokens if token >= 0]
            text = self._joined(words, form.apostrophes)
            if first and not self._variants.agree(first, text):
                continue
            first = first or text
            if grammar and self._words.pack.capitalises_nouns:
                text = self._joined(grammar.cased(form.tokens, is_name=is_name), form.apostrophes)
            # Chinese may be segmented in two ways.
            earlier = self.distinct_uses[text] if text in forms else 0
            self.distinct_uses[text] = earlier + form.distinct_uses
            forms[text] = forms.get(text, 0) + form.uses
            kept.append(form)
        is_surely_name = as_name > _MOSTLY and self._headwords.is_name(kept[0])
        if grammar:
            form, words = dictionary_form(kept, head, grammar, is_name=is_name)
            first = self._joined(words, form.apostrophes)
        else:
            form, words = self._headwords.base_form(kept, is_name=is_surely_name)
        if not self._words.pack.capitalises_nouns:
            words = self._headwords.cased(form, words)
        return _Named(first, forms, self._joined(words, form.apostrophes), is_surely_name)

    def _joined(self, words: list[str], apostrophes: int) -> str:
        text = ""
        if not (apostrophes or self._elided or self._is_chinese):
            return " ".join(words)
        for at, word in enumerate(words[:-1]):
            if word in self._elided:
                text += f"{word}'"
            elif apostrophes >> at & 1:
                text += f"{word}' " if word.endswith("s") else f"{word}'s "
            else:
                is_unspaced = self._is_chinese and HAN_RUN.fullmatch(word + words[at + 1])
                text += word if is_unspaced else f"{word} "
        return text + words[-1]
