"""From counted runs of tokens to terms, with their forms as the text spells them."""

import re
from collections.abc import Iterator

import numpy as np

from rarevec.terms.candidates import Candidates
from rarevec.terms.ranking import IN_GLOSSARY
from rarevec.terms.term import Term, TermKind
from rarevec.terms.words import DescribedWords
from rarevec.text.words import HAN_RUN
from rarevec.vectors.arrays import Doubles, Longs

_POSSESSIVE = re.compile(r"'s? ")
_MOSTLY = 0.75 + 1e-6
"""Share of a term's uses that have capitals, above which it is a name or an abbreviation.
The margin keeps rounding from deciding at three uses in four."""
_LONGEST_UNDEFINED = 5
"""Letters of an abbreviation that the text does not define."""


class TermForms:
    """Makes terms, and keeps what a `Term` does not: the distinct uses of each of its forms."""

    def __init__(self, words: DescribedWords) -> None:
        self._words, self._variants = words, words.variants
        self._elided, self._is_chinese = words.pack.term_rules.elided, words.pack.rules.code == "zh"
        self.distinct_uses: dict[str, int] = {}

    def terms(self, candidates: Candidates, groups: Longs, scores: Doubles) -> Iterator[Term]:
        """Those of these `groups`, which have these `scores`."""
        firsts, stops = candidates.bounds[groups], candidates.bounds[groups + 1]
        sizes, heads = stops - firsts, candidates.tokens[firsts]
        rows = np.repeat(stops - sizes.cumsum(), sizes) + np.arange(sizes.sum())
        tokens, apostrophes = (
            candidates.tokens[rows].tolist(),
            candidates.apostrophes[rows].tolist(),
        )
        texts, are_phrases = list(map(self._spelled, tokens, apostrophes)), heads[:, 1] >= 0
        uses, distinct = candidates.uses[rows].tolist(), candidates.distinct_uses[rows].tolist()
        counted = zip(texts, uses, distinct, strict=True)
        phrases = [texts[at] for at in (sizes.cumsum() - sizes)[are_phrases].tolist()]
        in_glossary = self._words.glossary.among(phrases) if self._words.glossary else set()
        for size, score, is_phrase, is_ordinary, in_capitals, is_name in zip(
            sizes.tolist(),
            scores.tolist(),
            are_phrases.tolist(),
            self._words.general.is_ordinary[heads[:, 0]].tolist(),
            (candidates.in_capitals[groups] > _MOSTLY).tolist(),
            (candidates.capitalised[groups] > _MOSTLY).tolist(),
            strict=True,
        ):
            text, forms = self._take_forms(counted, size)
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
            yield Term(text, kind, score + bonus, forms, (), self.distinct_uses[text])

    def count_distinct(self, term: Term) -> int:
        """The distinct uses of all its forms."""
        return sum(map(self.distinct_uses.__getitem__, term.forms))

    def spellings(self, term: Term, min_count: int) -> tuple[str, ...]:
        """Each spelling once, in the singular if the corpus has that."""
        used = (form for form in term.forms if self.distinct_uses[form] >= min_count)
        forms = [form for form in used if len(form) > 3 and not _POSSESSIVE.search(form)]
        words = [self._variants.in_singular(form).split() for form in forms if len(forms) > 1]
        # Where only a part of the term varies, that part has a group of its own.
        if not words or any(len({parts[end] for parts in words}) == 1 for end in (0, -1)):
            return ()
        spellings: dict[str, str] = {}
        for form, singular in zip(forms, map(" ".join, words), strict=True):
            spellings.setdefault(singular, singular if singular in term.forms else form)
        return tuple(dict.fromkeys(spellings.values()))

    def _take_forms(
        self, counted: Iterator[tuple[str, int, int]], size: int
    ) -> tuple[str, dict[str, int]]:
        """The head of the next group, and the uses of the forms that are its variants."""
        text, uses, self.distinct_uses[text] = next(counted)
        forms = {text: uses}
        for _ in range(size - 1):
            form, uses, distinct = next(counted)
            if form in forms:  # Chinese may be segmented in two ways.
                forms[form] += uses
                self.distinct_uses[form] += distinct
            elif self._variants.agree(text, form):
                forms[form], self.distinct_uses[form] = uses, distinct
        return text, forms

    def _spelled(self, tokens: list[int], apostrophes: int) -> str:
        vocabulary = self._words.corpus.words
        words, text = [vocabulary[token] for token in tokens if token >= 0], ""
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
