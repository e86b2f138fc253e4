"""A corpus's words as a search engine knows them: by their stems."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from functools import lru_cache
from itertools import pairwise, product

import numpy as np
import Stemmer

from rarevec.contexts.indexed import IndexedCorpus
from rarevec.corpus.encoded import token_id
from rarevec.model.inflections import Inflections
from rarevec.model.language_pack import language_pack
from rarevec.monitor import Monitor
from rarevec.terms import analyzer
from rarevec.text.language import Language
from rarevec.text.words import fold

_FORMS_SOUGHT = 3
"""Of each word of a phrase: its most used ones."""
_OFTEN = 3
"""Uses of a phrase. Two words may meet once or twice by chance."""
_STEMS_KEPT = 1 << 17


class StemmedCorpus:
    """Uses are distinct ones. A hyphen parts words, as it does for a search engine."""

    def __init__(self, corpus: IndexedCorpus, monitor: Monitor) -> None:
        self.corpus, self.pack = corpus, language_pack(corpus.files.language)
        self.stem = _stemmer(self.pack.rules)
        self._inflect = Inflections(self.pack.rules.code, None).are_forms
        self.counts: dict[str, int] = {}
        """The uses of each folded token, most used first."""
        self._forms: defaultdict[tuple[str, ...], list[str]] = defaultdict(list)
        self._uses: defaultdict[tuple[str, ...], int] = defaultdict(int)
        self._phrase_uses: dict[tuple[str, ...], int] = {}
        numbers: dict[tuple[str, ...], int] = {}
        self.classes = np.zeros(len(corpus.words), np.int64)
        """For each id, a number that it shares with the other forms of its stem."""
        counts = corpus.distinct.counts
        for token in monitor.track((-counts).argsort(kind="stable").tolist(), "Stemming", "words"):
            word, count = fold(corpus.words[token]), max(int(counts[token]), 1)
            key = self.key(word)
            self.classes[token] = numbers.setdefault(key, len(numbers))
            if word not in self.counts:
                self._forms[key].append(word)
            self.counts[word] = self.counts.get(word, 0) + count
            for run in {key, *pairwise(key), *((stem,) for stem in key)}:
                self._uses[run] += count

    def key(self, term: str) -> tuple[str, ...]:
        """The stems of its words. Terms with one key find the same text."""
        return tuple(map(self.stem, term.replace("-", " ").split()))

    def forms(self, term: str) -> list[str]:
        """The tokens that have its key, most used first."""
        return self._forms.get(self.key(term), [])

    def uses(self, term: str) -> int:
        """Those of a word in any form, or of the words of a phrase in a row."""
        key = self.key(term)
        if len(key) > 1 and key not in self._phrase_uses:
            self._phrase_uses[key] = self._count_runs(key)
        return self._uses.get(key, 0) + self._phrase_uses.get(key, 0)

    def usual_form(self, term: str) -> str:
        """The most used token with its key, or else itself."""
        return [*self.forms(term), term][0] if " " not in term else term

    def as_written(self, word: str) -> str | None:
        """Itself, or else an inflection, if the corpus has that. Other words share its stem too."""
        if word in self.counts:
            return word
        return next((form for form in self.forms(word) if self._inflect(word, form)), None)

    def fits(self, term: str, phrases: Iterable[tuple[str, str]]) -> bool:
        """Whether it often stands between one of these pairs of words, of which one is blank."""
        return any(self.uses(f"{before} {term} {after}") >= _OFTEN for before, after in phrases)

    def singular(self, word: str) -> str:
        """Without the language's commonest ending of plurals, if it has that."""
        for plural, singular in self.pack.term_rules.plurals[:1]:
            if word.endswith(plural):
                return word.removesuffix(plural) + singular
        return word

    def is_stop_word(self, word: str) -> bool:
        return word in self.pack.rules.stop_words or word in self.pack.term_rules.general

    def _count_runs(self, key: tuple[str, ...]) -> int:
        forms = (self._forms.get((stem,), [])[:_FORMS_SOUGHT] for stem in key)
        ids = ([token_id(self.corpus, word) for word in words] for words in forms)
        runs = product(*([token for token in some if token is not None] for some in ids))
        return sum(len(self.corpus.postings.places(run, only_distinct=True)) for run in runs)


def _stemmer(language: Language) -> Callable[[str], str]:
    """The trial's in its language, and Snowball's in the others that have one, as in Solr."""
    if language.code == analyzer.LANGUAGE:
        return lru_cache(_STEMS_KEPT)(lambda word: " ".join(analyzer.stems(word)) or word)
    try:
        stem: Callable[[str], str] = Stemmer.Stemmer(language.code).stemWord
    except KeyError:
        return str
    return stem
