"""A corpus in memory without its boilerplate, and the places of each word in it."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from rarevec.corpus.concordance import has_punctuation, token_runs
from rarevec.corpus.encoded import Corpus, CorpusView, read_marks, written_text
from rarevec.corpus.repeats import REACH, first_uses
from rarevec.corpus.written import Quotation, WrittenText
from rarevec.files.cache import fingerprint
from rarevec.monitor import Monitor
from rarevec.text.marks import CAPITAL, CAPITALS, PAUSE, case_marks
from rarevec.vectors.arrays import Bytes, Ids, Longs, Mask


class Uses(NamedTuple):
    """Where a word or a phrase stands."""

    tokens: tuple[int, ...]
    places: Longs
    """Those of its first token."""


NO_USES = Uses((), np.zeros(0, np.int64))


@dataclass(frozen=True, eq=False)
class DistinctText(CorpusView):
    """A corpus in which a line end stands for each repeated stretch. It has the same words."""

    ids: Ids = field(repr=False)
    origins: Longs = field(repr=False)
    """The place in `whole` of each of `ids`."""

    @classmethod
    def of(cls, corpus: Corpus, monitor: Monitor) -> Self:
        return cls.keeping(corpus, first_uses(corpus.read_ids(0, corpus.length), monitor))

    @classmethod
    def keeping(cls, corpus: Corpus, is_first: Mask) -> Self:
        """With only the places that are the first to have their surroundings."""
        ids = corpus.read_ids(0, corpus.length)
        ids[~is_first] = -1
        is_word = ids >= 0
        origins = np.flatnonzero(is_word | np.roll(is_word, 1))
        return cls.over(
            corpus,
            counts=np.bincount(ids[is_word], minlength=len(corpus.words)),
            length=len(origins),
            digest=fingerprint(corpus.digest, REACH),
            ids=ids[origins],
            origins=origins,
        )

    def read_ids(self, start: int, stop: int) -> Ids:
        return self.at(np.arange(start, stop))

    def at(self, places: Longs) -> Ids:
        """The ids at these places, with a line end for each place outside the text."""
        ids: Ids = self._padded.take(places + 1, mode="clip")
        return ids

    def uses_of(self, token: int) -> Uses:
        order, starts = self._by_token
        return Uses((token,), order[starts[token] : starts[token + 1]])

    def find(self, word: str) -> Uses | None:
        """The uses of a token, or else those of a phrase that is written as several."""
        for tokens in token_runs(self.whole, word):
            places = self.uses_of(tokens[0]).places
            for distance, token in enumerate(tokens[1:], 1):
                places = places[self.at(places + distance) == token]
            inner = self.origins[places, None] + np.arange(1, len(tokens))
            places = places[~(self._marks[inner] & PAUSE).any(axis=1) | has_punctuation(word)]
            if len(places) or len(tokens) == 1:
                return Uses(tokens, places)
        return None

    def has_case_of(self, token: int, spelling: str) -> bool:
        """Whether some use of the token has capitals as `spelling` has."""
        marks = self._marks[self.origins[self.uses_of(token).places]]
        return case_marks(spelling) in marks & (CAPITAL | CAPITALS)

    def quote(self, uses: Uses) -> list[Quotation]:
        return self._written.quote(self.origins[uses.places], [self.words[t] for t in uses.tokens])

    @cached_property
    def _padded(self) -> Ids:
        return np.pad(self.ids, 1, constant_values=-1)

    @cached_property
    def _by_token(self) -> tuple[Longs, Longs]:
        line_ends = self.length - self.tokens
        return np.argsort(self.ids, kind="stable"), np.cumsum(np.append(line_ends, self.counts))

    @cached_property
    def _marks(self) -> Bytes:
        return read_marks(self.whole, 0, self.whole.length)

    @cached_property
    def _written(self) -> WrittenText:
        return written_text(self.whole)
