"""Abbreviations that a query has and the corpus writes out, and the reverse."""

import re
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence

from rarevec.monitor import Monitor
from rarevec.terms.meanings import Meanings
from rarevec.terms.stemmed import StemmedCorpus
from rarevec.terms.term import Terms

_FEWEST_USES = 10
"""Of a term that users would know well enough to shorten."""
_LONGEST_SHORT = 7
"""Letters."""
_LEAST_SAVED = 3
"""Letters that a clipping leaves out. With fewer it is rather a slip, or another word."""
_LEAST_SHARE = 0.75
"""Of the uses of all the terms that an abbreviation fits, which the chosen one must have."""
_SHARED_START = 6
"""Letters. Words that share so many are taken for one family, such as "configure" and its noun."""
_LEAST_KEYNESS = 3
"""How many times as often as general text the corpus must use a word that is shortened."""
_LEAST_COSINE = 0.4
"""Between a long form and the contexts of its abbreviation."""


class Abbreviations:
    def __init__(
        self, text: StemmedCorpus, terms: Terms, meanings: Meanings, monitor: Monitor
    ) -> None:
        self._text, self._meanings, self._monitor = text, meanings, monitor
        vowel = f"(?:{'|'.join(text.pack.term_rules.vowels)})"
        self._vowel, self._syllables = re.compile(vowel), re.compile(f".+{vowel}.?")
        """The latter runs to the letter after the last vowel. A first letter counts as no vowel."""
        common = (word for word, count in text.counts.items() if count >= _FEWEST_USES)
        self._words = sorted(w for w in common if w.isalpha() and not text.is_stop_word(w))
        self._phrases: defaultdict[str, list[str]] = defaultdict(list)
        for term in terms.ranked:
            words = term.text.lower().replace("-", " ").split()
            if len(words) > 1 and term.distinct_uses >= _FEWEST_USES / 2:
                for initials in self._initials(words):
                    self._phrases[initials].append(term.text.lower())

    def written_out(self, word: str, phrases: Sequence[tuple[str, str]]) -> Iterator[str]:
        """The term that `word` is short for. `phrases` are its neighbours in the queries."""
        text, meanings = self._text, self._meanings
        short = text.singular(word) if len(word) > 3 else word
        if not (word.isalpha() and 1 < len(short) <= _LONGEST_SHORT):
            return
        fitting = [*self._phrases.get(word, ()), *self._longer(short)]
        if not fitting or meanings.is_ordinary(word):
            return
        senses = meanings.senses(word)
        names = {text.key(name) for one in senses for name in (*one.synonyms, *one.keywords[:1])}
        if named := [term for term in fitting if text.key(term) in names]:
            fitting = named
        elif len(short) == 2 or meanings.general_share(word) or meanings.general_share(short):
            # It may well mean something else, so the queries must speak for the term.
            fitting = [term for term in fitting if text.fits(term, phrases)]
        else:  # So they must for a word with letters left out, which many acronyms resemble.
            plain = {term for term in fitting if " " in term or term.startswith(short)}
            fitting = [term for term in fitting if term in plain or text.fits(term, phrases)]
        best = self._dominant(fitting)
        if best and meanings.keyness(best) >= _LEAST_KEYNESS:
            yield best

    def shortened(self, term: str) -> Iterator[str]:
        """A clipping of a word, or the initials of three words or more, in the same meaning."""
        words = term.split()
        clippings = (term[:size] for size in range(len(term) - _LEAST_SAVED, 2, -1))
        for short in self._initials(words) if len(words) > 2 else () if words[1:] else clippings:
            is_used = len(short) > 2 and self._text.counts.get(short, 0) >= _FEWEST_USES / 2
            if is_used and self._is_short(short):
                [meant] = self._meanings.summed([words])
                if meant @ self._meanings.in_corpus([short], self._monitor)[0] >= _LEAST_COSINE:
                    yield short

    def _is_short(self, word: str) -> bool:
        return not (self._text.is_stop_word(word) or self._meanings.is_ordinary(word))

    def _initials(self, words: Sequence[str]) -> list[str]:
        """With those of the stop words, and without."""
        main = [word for word in words if word not in self._text.pack.rules.stop_words]
        return list({"".join(word[0] for word in some): None for some in (words, main)})

    def _longer(self, short: str) -> Iterator[str]:
        """The words that begin with it, or with its syllables, and then have its consonants."""
        syllables = self._syllables.match(short)
        start = syllables[0] if syllables else short[0]
        if len(short) == 2 and syllables:
            return
        consonants = re.compile(".*".join([start, *short[len(start) :]]))
        first, last = (bisect_left(self._words, start + end) for end in ("", "\U0010ffff"))
        for word in filter(consonants.match, self._words[first:last]):
            if word.startswith(short):
                is_likely = len(word) >= len(short) + _LEAST_SAVED
            else:  # As "img" has the first consonants, and "msg" the last.
                skeleton = start + self._vowel.sub("", self._text.singular(word)[len(start) :])
                is_likely = skeleton.startswith(short) or skeleton.endswith(short[-1])
                is_likely = len(word) > len(short) + 1 and (is_likely or len(short) == 2)
            if is_likely:
                yield word

    def _dominant(self, terms: Iterable[str]) -> str | None:
        uses = {term: self._text.counts.get(term) or self._text.uses(term) for term in terms}
        families = Counter[str]()
        for term, count in uses.items():
            families[self._family(term)] += count
        if not uses:
            return None
        best = max(uses, key=uses.__getitem__)
        return best if families[self._family(best)] >= _LEAST_SHARE * families.total() else None

    def _family(self, term: str) -> str:
        return " ".join(stem[:_SHARED_START] for stem in self._text.key(term))
