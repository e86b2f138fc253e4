"""The corpus's terms that a word may stand for, going by its letters alone."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import islice, takewhile

import numpy as np

from rarevec.corpus.encoded import token_id
from rarevec.model.space import COMMON_WORDS
from rarevec.monitor import Monitor
from rarevec.retrieval.material import Material
from rarevec.text.speller import Speller

_OF_OTHER_FORMS = 0.1
"""A form that the corpus lacks counts as this share of its stem's uses."""
_LONGEST_INITIALS = 6
_SHORTEST_PART = 3
"""Letters of a clipped word, and of each word of two that are run together."""
_LONGEST_COMPOUND = 40
_COMPLETIONS = 200
"""That are looked at, in alphabetical order."""
_CHOICES = 3
_OF_SLIPS = 20
"""Times a slip's share. With this and the next, few slips are taken for another language."""
_LEAST_SHARE_OF_A_SLIP = 1e-7
_FEWEST_IN_A_ROW = 2
"""Uses of two words as a pair. They may meet once by chance."""


class Substitutes:
    """Each method gives terms, likeliest first."""

    def __init__(self, material: Material, monitor: Monitor) -> None:
        tokens, self._terms = material.tokens, material.terms
        self._space, self._stop_words = (
            material.base.space(monitor),
            tokens.splitter.language.stop_words,
        )
        self._uses = {
            token: uses
            for token, uses in zip(tokens.tokens, material.uses.tolist(), strict=True)
            if uses
        }
        of_stems = np.bincount(tokens.own_stems, material.uses) * _OF_OTHER_FORMS
        known = [word.lower() for word in self._space.words[:COMMON_WORDS]]
        stems = map(tokens.stems.get, tokens.splitter.stems(known))
        forms = {word: of_stems[stem] for word, stem in zip(known, stems, strict=True) if stem}
        spellings = {word: uses for word, uses in forms.items() if uses} | self._uses
        self._speller = Speller(list(spellings), list(spellings.values()))
        self._total = max(sum(self._uses.values()), 1)

    def has(self, word: str) -> bool:
        """Whether the corpus spells it so."""
        return word in self._uses or self._terms.corpus.count(word) > 0

    def share_as_typed(self, word: str) -> float:
        """Of the text in the corpus's own language, or else that of a slip which gives it."""
        if uses := self._terms.corpus.count(word):
            return uses / self._terms.corpus.tokens
        slips = self._speller.share_of_slips(word)
        return slips and max(_OF_SLIPS * slips, _LEAST_SHARE_OF_A_SLIP)

    def uses_in_a_row(self, words: Sequence[str]) -> int:
        """Those of these very words, with or without punctuation between them."""
        ids = [token_id(self._terms.corpus, word) for word in words]
        known = [number for number in ids if number is not None]
        return len(self._terms.corpus.postings.places(known, may_pause=True)) if known == ids else 0

    def corrections(self, word: str) -> list[tuple[str, float]]:
        """With the chance that `word` is a slip for each."""
        row, share = self._space.row(word), self._uses.get(word, 0) / self._total
        if row is not None:
            share = max(share, self._space.counts[row] / self._space.total_count)
        return self._speller.meant(word, share)[:_CHOICES]

    def long_forms(self, initials: str) -> list[str]:
        return self._by_initials.get(initials, [])[:_CHOICES]

    def completions(self, start: str) -> list[str]:
        """Longer words that begin so."""
        if len(start) < _SHORTEST_PART or not start.isalpha():
            return []
        later = (
            self._in_order[at] for at in range(bisect_left(self._in_order, start), len(self._uses))
        )
        found = islice(takewhile(lambda word: word.startswith(start), later), _COMPLETIONS)
        return sorted(found, key=self._uses.__getitem__, reverse=True)[:_CHOICES]

    def written_apart(self, word: str) -> list[str]:
        """`word` with a space or a hyphen in it, if the corpus has that more often."""
        if not word.isalnum() or word.isdigit() or len(word) > _LONGEST_COMPOUND:
            return []
        count, own = self._terms.corpus.count, self._uses.get(word, 0)
        uses: dict[str, int] = {}
        for pair in ((word[:cut], word[cut:]) for cut in range(1, len(word))):
            uses["-".join(pair)] = count("-".join(pair))
            is_possible = min(map(count, pair)) > own and self._stop_words.isdisjoint(pair)
            # A lone letter follows many a word, and so a slip would be taken for two words.
            if is_possible and (min(map(len, pair)) > 1 or len(word) == 2):
                in_a_row = self.uses_in_a_row(pair)
                uses[" ".join(pair)] = in_a_row * (in_a_row >= _FEWEST_IN_A_ROW)
        return sorted((pair for pair in uses if uses[pair] > own), key=lambda p: -uses[p])[:1]

    @cached_property
    def _in_order(self) -> list[str]:
        return sorted(self._uses)

    @cached_property
    def _by_initials(self) -> dict[str, list[str]]:
        phrases = (term for term in self._terms.ranked if term.distinct_uses > 1)
        found = defaultdict[str, list[str]](list)
        for term in sorted(phrases, key=lambda term: -term.uses):
            for initials in set(self._initials(term.text)):
                found[initials].append(term.text)
        return found

    def _initials(self, phrase: str) -> Iterator[str]:
        """With those of its stop words, and without."""
        if 2 <= len(words := phrase.lower().replace("-", " ").split()) <= _LONGEST_INITIALS:
            yield "".join(word[0] for word in words)
            yield "".join(word[0] for word in words if word not in self._stop_words)
