"""How a project's corpora use words: their counts and kinds, and those worth listing."""

from collections.abc import Iterable, Sequence
from math import inf
from typing import NamedTuple, Self

from rarevec.corpus.concordance import count_phrases
from rarevec.corpus.encoded import Corpus, read_corpus
from rarevec.inference.missing import missing_words, usual_min_count
from rarevec.monitor import Monitor
from rarevec.project.inputs import Input, InputKind
from rarevec.project.recipe import Recipe
from rarevec.terms.term import Term, TermKind, Terms, plain_kind
from rarevec.text.words import fold, underscored
from rarevec.vectors.table import Vectors


class Usage:
    def __init__(self, corpora: Sequence[Corpus] = (), terms: Terms | None = None) -> None:
        self.corpora, self.terms = [terms.corpus] if terms else corpora, terms
        self._by_form = terms.by_form if terms else {}
        self._phrases: dict[str, int] = {}

    @classmethod
    def of(cls, sources: Iterable[Input], recipe: Recipe, monitor: Monitor) -> Self:
        """With their terms, if the recipe adapts."""
        corpora = [each for each in sources if each.kind == InputKind.CORPUS]
        if corpora and recipe.adapted:
            return cls(terms=recipe.terms(corpora, monitor))
        return cls([read_corpus(c.key, options=c.options, monitor=monitor) for c in corpora])

    def term(self, word: str) -> Term | None:
        return self._by_form.get(word) or self._by_form.get(fold(word))

    def kind(self, word: str) -> TermKind:
        term = self.term(word)
        # One variant may be a phrase, and another a single word.
        if term is None or (word != term.text and term.kind in (TermKind.WORD, TermKind.PHRASE)):
            return plain_kind(word)
        return term.kind

    def count(self, word: str) -> int | None:
        """At once. `None` with no corpus, and for a phrase that is yet to be counted."""
        if (term := self._by_form.get(word)) is not None:
            return term.forms[word]
        if " " in word or not self.corpora:
            return self._phrases.get(word)
        return sum(corpus.count(word) for corpus in self.corpora)

    def count_phrases(self, words: Iterable[str], monitor: Monitor) -> None:
        """Read the corpora for those of `words` that `count` could not answer for."""
        new = [word for word in words if " " in word and self.count(word) is None]
        counts = [count_phrases(corpus, new, monitor) for corpus in self.corpora]
        self._phrases |= zip(new, map(sum, zip(*counts, strict=True)), strict=False)


class Suggestions(NamedTuple):
    """The words of a project's corpora that are worth listing."""

    weak: list[str]
    """Those that the base lacks or barely knows, most used first."""
    lacking: list[str]
    terms: list[str]
    """Those that it lacks, without junk, and the key terms. The most characteristic are first."""
    min_count: int
    usage: Usage

    @classmethod
    def find(
        cls, base: Vectors, usage: Usage, min_count: int | None, monitor: Monitor
    ) -> "Suggestions":
        terms = usage.terms
        tokens = terms.distinct.tokens if terms else sum(corpus.tokens for corpus in usage.corpora)
        min_count = min_count or usual_min_count(tokens)
        missing = missing_words(usage.corpora, base, min_count=min_count, monitor=monitor)[::-1]
        found = cls([], [], [], min_count, usage)
        # Freed one by one: a long list freed at once holds the GIL, and stalls a window.
        for _ in monitor.track(range(len(missing)), "Listing missing words", "words"):
            each = missing.pop()
            if terms and not terms.is_used_enough(each.word, min_count):
                continue
            found.weak.append(each.word)
            if not each.in_base:
                found.lacking.append(each.word)
        if terms:
            key_terms = (term.text for term in terms.key_terms(min_count))
            words = dict.fromkeys([*(w for w in found.lacking if w not in terms.junk), *key_terms])
            for phrase in [word for word in words if " " in word and underscored(word) in words]:
                # A file of vectors spells them alike, so it has room only for the more used.
                del words[min(phrase, underscored(phrase), key=lambda w: usage.count(w) or 0)]
            scores = {word: term.score for word in words if (term := usage.term(word))}
            by_use = sorted(words, key=lambda word: -(usage.count(word) or 0))  # For variants.
            found.terms.extend(sorted(by_use, key=lambda word: -scores.get(word, -inf)))
        return found

    def wanted(self, recipe: Recipe) -> list[str]:
        if self.usage.terms:
            return self.terms
        return self.weak if recipe.lists_barely_known else self.lacking
