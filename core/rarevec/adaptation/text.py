"""A corpus in memory without its boilerplate, and the places of each word in it."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from rarevec.corpus.encoded import Corpus, token_id, written_text
from rarevec.corpus.written import Quotation, WrittenText
from rarevec.files.cache import fingerprint
from rarevec.monitor import Monitor
from rarevec.text.language import get_language
from rarevec.vectors.arrays import Ids, Longs

_REACH = 6
"""A use counts only if no earlier one has the same words this far on each side in its line."""
_BLOCK = 1 << 18
_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)


class Uses(NamedTuple):
    """Where a word or a phrase stands."""

    tokens: tuple[int, ...]
    places: Longs
    """Those of its first token."""


@dataclass(frozen=True, eq=False)
class DistinctText(Corpus):
    """A corpus in which a line end stands for each repeated stretch. It has the same words."""

    whole: Corpus
    ids: Ids = field(repr=False)
    origins: Longs = field(repr=False)
    """The place in `whole` of each of `ids`."""

    @classmethod
    def of(cls, corpus: Corpus, monitor: Monitor) -> Self:
        marks = np.empty(corpus.length, np.uint64)
        for start in range(0, corpus.length, _BLOCK):
            monitor.report("Setting repeated text aside", start, corpus.length, "tokens")
            stop = min(start + _BLOCK, corpus.length)
            marks[start:stop] = _hash_surroundings(corpus.read_ids(start - _REACH, stop + _REACH))
        first = np.unique(marks, return_index=True)[1]
        monitor.check()
        ids = np.full(corpus.length, -1, np.int32)
        ids[first] = corpus.read_ids(0, corpus.length)[first]
        is_word = ids >= 0
        origins = np.flatnonzero(is_word | np.roll(is_word, 1))
        own: dict[str, Any] = {
            "counts": np.bincount(ids[is_word], minlength=len(corpus.words)),
            "length": len(origins),
            "digest": fingerprint(corpus.digest, _REACH),
        }
        inherited = {name: getattr(corpus, name) for name in Corpus.__dataclass_fields__}
        return cls(**(inherited | own), whole=corpus, ids=ids[origins], origins=origins)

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
        if (token := token_id(self.whole, word)) is not None:
            return self.uses_of(token)
        language = get_language(self.files.options.language)
        for spelling in (language.tokenize(word), language.parts(word)):
            found = [token_id(self.whole, each) for each in spelling]
            if len(tokens := [each for each in found if each is not None]) == len(found) > 0:
                places = self.uses_of(tokens[0]).places
                for distance, token in enumerate(tokens):
                    places = places[self.at(places + distance) == token]
                if len(places):
                    return Uses(tuple(tokens), places)
        return None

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
    def _written(self) -> WrittenText:
        return written_text(self.whole)


def _hash_surroundings(ids: Ids) -> NDArray[np.uint64]:
    """For each place but the first and last `_REACH`."""
    lines, size = np.cumsum(ids < 0), len(ids) - 2 * _REACH
    hashes = np.zeros(size, np.uint64)
    for start in range(2 * _REACH + 1):
        in_line = lines[start : start + size] == lines[_REACH:-_REACH]
        hashes += np.where(in_line, ids[start : start + size], -1).astype(np.uint64)
        hashes *= _MULTIPLIER
        hashes ^= hashes >> np.uint64(29)
    return hashes
