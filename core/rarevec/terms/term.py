"""A corpus's terms, as they are once found."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from functools import cached_property
from itertools import compress, takewhile
from math import sqrt

from rarevec.adaptation.model import Naming
from rarevec.contexts.indexed import IndexedCorpus
from rarevec.inference.missing import Familiarity
from rarevec.inference.result import BARELY_KNOWN
from rarevec.model.space import Space
from rarevec.terms.abbreviations import OtherName
from rarevec.terms.definitions import DefiningSentence
from rarevec.text.words import fold
from rarevec.vectors.table import Vectors, exact_row

_LEAST_KEY_SCORE = -1.0
_PER_NAME = 4
"""At most one in so many key phrases is a name."""
_REPEATS_PER_USE = 2
"""So a second copy of one document lifts no word over the least count."""
_SAMPLE, _USES_OF_A_SAMPLE = 400, 3


class TermKind(StrEnum):
    """What sort of term a `Term` is.

    Example:
        >>> rarevec.TermKind.PHRASE == "phrase"
        True
    """

    WORD = "word"
    PHRASE = "phrase"
    NAME = "name"
    ABBREVIATION = "abbreviation"


@dataclass(frozen=True, slots=True)
class Term:
    """A word, a phrase, a name or an abbreviation that is characteristic of a corpus.

    Attributes:
        text: Its most used form, or in a packed language its dictionary form, which the text
            may lack. It has capitals only where they make it another word, or in German.
        kind: Which of those it is.
        score: Higher if it is more characteristic, and if the text introduces it.
        forms: The uses of each variant, most used first if repeated text counts once.
        other_names: Its long forms, abbreviations and aliases, as the text writes them.
        distinct_uses: Those of its most used form alone, with repeated text counted once.
        headword: As a glossary would list it: in its true case and its base form.
        definition: The sentence of the corpus that defines it best, if any does.
        definition_source: That sentence's title, file, and page or row.

    Example:
        >>> forms = {"salt marsh": 3, "saltmarsh": 1}
        >>> term = rarevec.Term("salt marsh", rarevec.TermKind.PHRASE, 1.5, forms)
        >>> term.uses, term.variants
        (4, ['saltmarsh'])
    """

    text: str
    kind: TermKind
    score: float
    forms: Mapping[str, int]
    other_names: tuple[str, ...] = ()
    distinct_uses: int = 1
    headword: str = ""
    definition: str | None = None
    definition_source: str = ""

    def __post_init__(self) -> None:
        if not self.headword:
            object.__setattr__(self, "headword", self.text)

    @property
    def uses(self) -> int:
        """Those of all its forms."""
        return sum(self.forms.values())

    @property
    def variants(self) -> list[str]:
        """Its forms other than `text`."""
        return [form for form in self.forms if form != self.text]


@dataclass(frozen=True, eq=False)
class Terms:
    corpus: IndexedCorpus
    """With the words in capitals apart."""
    ranked: Sequence[Term] = field(repr=False)
    """Most characteristic first."""
    abbreviations: Sequence[OtherName] = field(repr=False)
    aliases: Sequence[OtherName] = field(repr=False)
    spellings: Sequence[tuple[str, ...]] = field(repr=False)
    """Forms of one term that differ in more than their number."""
    in_capitals: frozenset[str] = field(repr=False)
    """The words that capitals make other words."""
    junk: frozenset[str] = field(repr=False)
    true_case: Mapping[str, str] = field(repr=False)
    """How each token is written that has capitals, if the language capitalises its nouns."""
    defining: Mapping[str, Sequence[DefiningSentence]] = field(repr=False)
    """The best sentences of each term that has any, by its `text`."""

    @cached_property
    def by_form(self) -> Mapping[str, Term]:
        """Also by a name that the text lacks, and by forms in true case as tokens spell them."""
        found = {term.text: term for term in self.ranked}
        found |= {form: term for term in self.ranked for form in term.forms}
        if self.true_case:
            return {self._as_tokens(form): term for form, term in found.items()} | found
        return found

    def written(self, word: str) -> str:
        """A token or a term's form, with the capitals that the terms give it."""
        if self.true_case and " " in word and (term := self.by_form.get(word)):
            forms = term.text, *term.forms
            return next((form for form in forms if self._as_tokens(form) == word), word)
        return self.true_case.get(word, word)

    def _as_tokens(self, form: str) -> str:
        return " ".join(word if word in self.in_capitals else fold(word) for word in form.split())

    @cached_property
    def long_forms(self) -> Mapping[str, str]:
        """Of each abbreviation, by its token. Of several, the one that is given most often.

        "P" and "Met" are left out, since their tokens stand for other words too.
        """
        return {
            short if short in self.in_capitals else fold(short): long
            for short, long, _ in reversed(self.abbreviations)
            if not (short.isalpha() and short == short.capitalize())
        }

    @cached_property
    def naming(self) -> Naming:
        main_forms, unused_names = dict[str, str](), dict[str, str]()
        for term in self.ranked:
            main, *others = term.forms
            main_forms |= dict.fromkeys(others, main)
            if term.text not in term.forms:
                unused_names[term.text] = main
        best = self.key_terms(_USES_OF_A_SAMPLE)
        sample = [next(iter(term.forms)) for term in best[:: len(best) // _SAMPLE + 1]]
        return Naming(self.long_forms, main_forms, sample, unused_names, self.true_case)

    def key_terms(self, min_count: int) -> list[Term]:
        """The best phrases and the best words: of each, at most the root of the corpus's size.

        Names rank low, so those of several words have a share of their own.
        """
        # One use of a phrase says too little of its meaning, and of its being a term.
        least_uses = max(min_count, 2)
        good = takewhile(lambda term: term.score >= _LEAST_KEY_SCORE, self.ranked)
        best = [term for term in good if term.distinct_uses >= least_uses]
        most = round(sqrt(self.corpus.distinct.tokens))
        phrases = [term for term in best if " " in term.text]
        names = [term for term in phrases if term.kind == TermKind.NAME][: most // _PER_NAME]
        phrases = [term for term in phrases if term.kind != TermKind.NAME][: most - len(names)]
        return phrases + names + [term for term in best if " " not in term.text][:most]

    def is_used_enough(self, word: str, min_count: int) -> bool:
        """By its distinct uses, or by being repeated far more than the text as a whole is."""
        least_with_repeats = _REPEATS_PER_USE * min_count * self._copies
        return (
            self.corpus.distinct.count(word) >= min_count
            or self.corpus.count(word) >= least_with_repeats
        )

    @cached_property
    def _copies(self) -> float:
        """How many times the corpus has its distinct text, on average."""
        return self.corpus.tokens / self.corpus.distinct.tokens

    def familiarity(self, word: str, uses: int, base: Space) -> Familiarity:
        """The base's "who" does not stand for "WHO"."""
        find = exact_row if word in self.in_capitals else Vectors.find
        if (row := find(base.base, word)) is None:
            return Familiarity.MISSING
        is_weak = base.counts[row] < min(BARELY_KNOWN, uses)
        return Familiarity.BARELY_KNOWN if is_weak else Familiarity.KNOWN

    def needing_vectors(self, base: Space) -> list[Term]:
        """Those that the base lacks, or saw seldom and less often than the corpus uses them."""
        levels = (self.familiarity(t.text, t.distinct_uses, base) for t in self.ranked)
        return list(compress(self.ranked, (level != Familiarity.KNOWN for level in levels)))


def plain_kind(word: str) -> TermKind:
    """For a word of which no corpus tells more."""
    return TermKind.PHRASE if " " in word else TermKind.WORD
