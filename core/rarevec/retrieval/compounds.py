"""The words that a compound is made of, in a language that writes its compounds as one word."""

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from rarevec.model.language_pack import LanguagePack, WordClass
from rarevec.model.packed import WordTable
from rarevec.monitor import unheard

_SHORTEST_PART = 3
"""Letters. Only a common noun may be so short."""
_COMMON_SHARE = 1e-5
"""Of general text."""
_LONGEST_COMPOUND = 60
"""Letters."""
_JOINT_COST = 2.0
"""The negative log probability of the letters that a first part gains or loses, as in inference."""
_ENDING_COST = 3.0
"""The same for an inflected part. It is higher, so that a plain word with a joint is preferred."""
_LEAST_COSINE = 0.15
"""Between a known compound and a part that keeps its meaning there. It is a guess."""
_WORDS_REMEMBERED = 1 << 18


class _Split(NamedTuple):
    cost: float
    """The negative log probability of its words."""
    rows: tuple[int, ...]


class Compounds:
    """A word is split into the likeliest series of words in the dictionary."""

    def __init__(self, pack: LanguagePack, table: WordTable) -> None:
        self._table, self._joints = table, pack.rules.joints
        self._space, shares = pack.starter().space(unheard()), table.counts / table.counts.sum()
        sizes = np.fromiter(map(len, table.words), np.int64, len(table.words))
        kinds = table.classes.argmax(axis=1)
        may_be_short = (kinds == WordClass.NOUN) & (shares >= _COMMON_SHARE)
        is_part = table.classes.any(axis=1) & (sizes > _SHORTEST_PART - may_be_short)
        rows = {table.words[row].lower(): row for row in np.flatnonzero(is_part).tolist()}
        self._rows = {word: row for word, row in rows.items() if word not in pack.rules.stop_words}
        self._costs: list[float] = (
            _ENDING_COST * table.is_form - np.log(shares.clip(1e-9))
        ).tolist()
        self.parts = lru_cache(_WORDS_REMEMBERED)(self._parts)

    def _parts(self, word: str) -> tuple[str, ...]:
        """The lemmas of a folded word's parts and of theirs, but for those of another meaning."""
        if not word.isalpha() or len(word) > _LONGEST_COMPOUND:
            return ()
        table, whole = self._table, self._table.row(word)
        if whole is not None and len(lemma := table.words[table.lemmas[whole]]) < len(word):
            return self.parts(lemma.lower())
        if (split := self._likeliest(word, {})) is None:
            return ()
        rows = table.lemmas[list(split.rows)]
        if whole is not None:
            directions = self._space.directions([whole, *rows])
            rows = rows[directions[1:] @ directions[0] >= _LEAST_COSINE]
        lemmas = [table.words[row].lower() for row in rows]
        shorter = [lemma for lemma in lemmas if len(lemma) < len(word)]
        return tuple(dict.fromkeys(p for lemma in shorter for p in (lemma, *self.parts(lemma))))

    def _likeliest(self, word: str, known: dict[str, _Split | None]) -> _Split | None:
        """Of two parts or more. `known` has those of the beginnings that were tried."""
        if word not in known:
            splits = (
                _Split(first.cost + self._costs[last], (*first.rows, last))
                for cut in range(_SHORTEST_PART, len(word) - _SHORTEST_PART + 1)
                if (last := self._rows.get(word[cut:])) is not None
                for first in self._beginnings(word[:cut], known)
            )
            known[word] = min(splits, default=None)
        return known[word]

    def _beginnings(self, letters: str, known: dict[str, _Split | None]) -> Iterator[_Split]:
        """A joint may be added, as in "Arbeit-s-zeit", or dropped, as in "Farb(e)-ton"."""
        without = [letters.removesuffix(j) for j in self._joints if letters.endswith(j)]
        for word in (letters, *without, *(letters + joint for joint in self._joints)):
            cost = _JOINT_COST * (word != letters)
            if (row := self._rows.get(word)) is not None:
                yield _Split(cost + self._costs[row], (row,))
            elif len(word) <= len(letters) and (split := self._likeliest(word, known)):
                yield _Split(cost + split.cost, split.rows)
