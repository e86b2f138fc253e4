"""Word vectors, as an immutable table."""

import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Self

import numpy as np
from numpy.typing import ArrayLike

from rarevec.text.word_index import WordIndex, numbered
from rarevec.text.words import fold, simplified, underscored
from rarevec.vectors.arrays import Floats, Longs, cosine, lengths, top, unit

if TYPE_CHECKING:
    from gensim.models import KeyedVectors


class Vectors:
    """One matrix and one word index. The matrix is not copied, and is read-only through here.

    `counts`, when known, says how often the model saw each word in training.
    """

    def __init__(
        self, words: Sequence[str], matrix: ArrayLike, counts: ArrayLike | None = None
    ) -> None:
        self.words = tuple(words)
        self.matrix: Floats = np.asarray(matrix, dtype=np.float32).view()
        self.matrix.flags.writeable = False
        self.counts: Longs | None = None if counts is None else np.asarray(counts, dtype=np.int64)
        self._index = WordIndex(self.words)
        if self.matrix.ndim != 2 or len(self.matrix) != len(self.words):
            raise ValueError("Vectors needs a matrix with one row for each word.")

    @classmethod
    def from_gensim(cls, keyed: "KeyedVectors") -> Self:
        """A copy of gensim's `KeyedVectors`, such as a model's `wv`."""
        words = [str(key) for key in keyed.index_to_key if key is not None]
        return cls(words, np.array(keyed.vectors[: len(words)], np.float32))

    def to_gensim(self) -> "KeyedVectors":
        """A copy as gensim's `KeyedVectors`, with the counts if they are known."""
        from gensim.models import KeyedVectors

        keyed = KeyedVectors(self.dim)
        keyed.index_to_key, keyed.key_to_index = list(self.words), numbered(self.words)
        keyed.vectors, keyed.next_index = self.matrix.copy(), len(self)
        if self.counts is not None:
            keyed.expandos["count"] = self.counts.copy()
        return keyed

    def __len__(self) -> int:
        return len(self.words)

    def __iter__(self) -> Iterator[str]:
        return iter(self.words)

    def __contains__(self, word: str) -> bool:
        return self.find(word) is not None

    def __getitem__(self, word: str) -> Floats:
        if (vector := self.get(word)) is None:
            raise KeyError(word)
        return vector

    def __repr__(self) -> str:
        return f"<Vectors: {len(self):,} words × {self.dim}>"

    @property
    def dim(self) -> int:
        return int(self.matrix.shape[1])

    @property
    def key_to_index(self) -> Mapping[str, int]:
        """The row of each word, by its exact spelling."""
        return self._index

    def get(self, word: str) -> Floats | None:
        row = self.find(word)
        return None if row is None else self.matrix[row]

    def find(self, word: str) -> int | None:
        """The row of `word`, by the first of these spellings that the table has.

        As typed; with `_` for spaces; in the other Unicode form; in another case; in the other
        Chinese script.
        """
        if (row := self._index.row(word)) is not None:
            return row
        joined = underscored(word)
        for spelling in (joined,) if joined.isascii() else _unicode_forms(joined):
            if (row := self._index.row(spelling)) is not None:
                return row
        return self.find_folded(fold(joined))

    def find_folded(self, folded: str) -> int | None:
        """`find`, quicker, for a word that is already in lower case and has no spaces."""
        if (row := self._index.row(folded)) is None:
            row = self._other_spellings.get(folded)
        if row is None and (plain := simplified(folded)) != folded:
            return self._index.get(plain, self._other_spellings.get(plain))
        return row

    def similarity(self, first: str, second: str) -> float:
        return cosine(self[first], self[second])

    def most_similar(self, query: str | Floats, topn: int = 10) -> list[tuple[str, float]]:
        """The words nearest to a word (itself left out) or to a vector, with their cosines."""
        own = self.find(query) if isinstance(query, str) else None
        cosines = self.matrix @ unit(self[query] if isinstance(query, str) else query)
        cosines /= self._lengths
        rows = [row for row in top(cosines, topn + 1) if row != own][:topn]
        return [(self.words[row], float(cosines[row])) for row in rows]

    @cached_property
    def _lengths(self) -> Floats:
        return lengths(self.matrix)

    @cached_property
    def _other_spellings(self) -> dict[str, int]:
        """Rows by folded spelling, then by Simplified. The first, usually commonest, row wins."""
        rows: dict[str, int] = {}
        rows_by_script: dict[str, int] = {}
        for row, word in enumerate(self.words):
            if (folded := fold(underscored(word))) != word:
                rows.setdefault(folded, row)
            if (plain := simplified(folded)) != folded:
                rows_by_script.setdefault(plain, row)
        for plain, row in rows_by_script.items():
            rows.setdefault(plain, row)
        return rows


def _unicode_forms(word: str) -> tuple[str, ...]:
    return word, unicodedata.normalize("NFC", word), unicodedata.normalize("NFD", word)
