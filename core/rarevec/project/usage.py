"""How a project's corpora use words: their counts and kinds, and those worth listing."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from math import inf

from rarevec.contexts.concordance import count_phrases
from rarevec.corpus.encoded import Corpus
from rarevec.inference.missing import missing_words, usual_min_count
from rarevec.monitor import Monitor
from rarevec.terms.term import Term, TermKind, Terms, plain_kind
from rarevec.text.words import fold, underscored
from rarevec.vectors.table import Vectors


class Usage:
    def __init__(self, corpora: Sequence[Corpus] = (), terms: Terms | None = None) -> None:
        self.corpora, self.terms = [terms.corpus] if terms else corpora, terms
        self._by_form = terms.by_form if terms else {}
        self._phrases: dict[str, int] = {}

    def term(self, word: str) -> Term | None:
        return self._by_form.get(word) or self._by_form.get(fold(word))

    def kind(self, word: str) -> TermKind:
        term = self.term(word)
        # One variant may be a phrase, and another a single word.
        if term is None or (word != term.text and term.kind in (TermKind.WORD, TermKind.PHRASE)):
            return plain_kind(word)
        return term.kind

    def count(self, word: str) -> int | None:
        """The uses of its term, with all variants. Where it has no term, `count_as_spelled`."""
        term = self._counted_term(word)
        return term.uses if term else self.count_as_spelled(word)

    def where(self, word: str) -> tuple[Corpus, Iterable[str]]:
        """The forms that `count` counts, and the corpus that uses them most. There must be one."""
        term = self._counted_term(word)
        corpus = max(
            self.corpora, key=lambda corpus: min(map(corpus.count, word.split() or [word]))
        )
        return corpus, term.forms if term else [word]

    def _counted_term(self, word: str) -> Term | None:
        is_apart = self.terms and word in self.terms.in_capitals  # "WHO" is no form of "who".
        return self._by_form.get(word) if is_apart else self.term(word)

    def count_as_spelled(self, word: str) -> int | None:
        """At once. `None` with no corpus, and for a phrase that is yet to be counted."""
        if self.terms and (term := self._by_form.get(word)) is not None:
            return term.forms.get(self.terms.written(word), term.uses)
        if " " in word or not self.corpora:
            return self._phrases.get(word)
        return sum(corpus.count(word) for corpus in self.corpora)

    def rank(self, word: str) -> tuple[float, int]:
        """The variants of a term share its score."""
        term = self.term(word)
        return -term.score if term else inf, -(self.count_as_spelled(word) or 0)

    def count_phrases(self, words: Iterable[str], monitor: Monitor) -> None:
        """Read the corpora for those of `words` that `count` could not answer for."""
        new = [word for word in words if " " in word and self.count(word) is None]
        counts = [count_phrases(corpus, new, monitor) for corpus in self.corpora]
        totals = (sum(count.uses for count in own) for own in zip(*counts, strict=True))
        self._phrases |= zip(new, totals, strict=False)


@dataclass(frozen=True, eq=False)
class Suggestions:
    """The words of a project's corpora that are worth listing."""

    words: list[str]
    """The best come first."""
    lacking: int
    """How many words the base lacks that have `min_count` uses."""
    min_count: int
    usage: Usage
    left_out: int = 0
    """How many more there are beyond the limits of single corpora."""


def suggested_terms(
    terms: Terms, base: Vectors, min_count: int | None, monitor: Monitor
) -> Suggestions:
    """The words that the base lacks, without junk, and the key terms."""
    usage, min_count = (
        Usage(terms=terms),
        min_count or usual_min_count(terms.corpus.distinct.tokens),
    )
    missing = missing_words(terms.corpus, base, min_count=min_count, monitor=monitor)
    lacking = [word for word, _, in_base in missing if not in_base and word not in terms.junk]
    lacking = [terms.written(word) for word in lacking if terms.is_used_enough(word, min_count)]
    words = dict.fromkeys([*lacking, *(term.text for term in terms.key_terms(min_count))])
    for phrase in [word for word in words if " " in word and underscored(word) in words]:
        # A file of vectors spells them alike, so it has room only for the more used.
        del words[
            min(phrase, underscored(phrase), key=lambda word: usage.count_as_spelled(word) or 0)
        ]
    return Suggestions(sorted(words, key=usage.rank), len(lacking), min_count, usage)
