"""Word vectors, as an immutable table."""

import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Self

import numpy as np
from numpy.typing import ArrayLike

from rarevec.errors import require_at_least
from rarevec.text.word_index import WordIndex
from rarevec.text.words import fold, simplified, underscored
from rarevec.vectors.arrays import Floats, Longs, cosine, lengths, top, unit

if TYPE_CHECKING:
    from gensim.models import KeyedVectors


class Vectors:
    """An immutable table of word vectors: one matrix and one word index.

    Args:
        words: Distinct words.
        matrix: One row for each word. It is not copied, and is read-only through the table.
        counts: How often the model saw each word in training, if that is known.

    Example:
        >>> rarevec.Vectors(["otter", "heron"], [[1, 0], [0, 1]]).most_similar("Otter")
        [('heron', 0.0)]
    """

    def __init__(
        self, words: Sequence[str], matrix: ArrayLike, counts: ArrayLike | None = None
    ) -> None:
        self.words = tuple(words)
        self.matrix: Floats = np.asarray(matrix, dtype=np.float32).view()
        self.matrix.flags.writeable = False
        self.counts: Longs | None = None if counts is None else np.asarray(counts, dtype=np.int64)
        size, shape = len(self.words), self.matrix.shape
        if len(shape) != 2 or shape[0] != size or not shape[1]:
            raise ValueError(f"Vectors needs one row for each of its {size:,} words, not {shape}.")
        if self.counts is not None and self.counts.shape != (size,):
            raise ValueError("Vectors needs one count for each word, or none.")
        self._index = WordIndex(self.words)

    @classmethod
    def from_gensim(cls, keyed: "KeyedVectors") -> Self:
        """A copy of `keyed`, such as a gensim model's `wv`, with its counts if they are real."""
        words = [str(key) for key in keyed.index_to_key if key is not None]
        return cls(
            words,
            np.array(keyed.vectors[: len(words)], np.float32),
            gensim_counts(keyed, len(words)),
        )

    def to_gensim(self) -> "KeyedVectors":
        """A copy as gensim's `KeyedVectors`, with the counts if they are known."""
        from gensim.models import KeyedVectors

        keyed = KeyedVectors(self.dim)
        keyed.index_to_key = list(self.words)
        keyed.key_to_index = {word: row for row, word in enumerate(self.words)}
        keyed.vectors, keyed.next_index = self.matrix.copy(), len(self)
        if self.counts is not None:
            keyed.expandos["count"] = self.counts.copy()
            keyed.has_real_counts = True  # For `gensim_counts`.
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
        """The number of values in a vector."""
        return int(self.matrix.shape[1])

    @property
    def key_to_index(self) -> Mapping[str, int]:
        """The row of each word, by its exact spelling."""
        return self._index

    def get(self, word: str) -> Floats | None:
        """The vector of `word`, in any spelling that `find` accepts, or `None`."""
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
        """`find`, quicker, for a word that is already `folded`: in lower case, without spaces."""
        if (row := self._index.row(folded)) is None:
            row = self._other_spellings.get(folded)
        if row is None and (plain := simplified(folded)) != folded:
            return self._index.get(plain, self._other_spellings.get(plain))
        return row

    def similarity(self, first: str, second: str) -> float:
        """The cosine between the words `first` and `second`."""
        return cosine(self[first], self[second])

    def most_similar(self, query: str | Floats, topn: int = 10) -> list[tuple[str, float]]:
        """The `topn` nearest words and their cosines. `query` is a vector, or a word (left out)."""
        require_at_least(0, topn=topn)
        own = self.find(query) if isinstance(query, str) else None
        vector = self[query] if isinstance(query, str) else np.asarray(query)
        if vector.shape != (self.dim,):
            raise ValueError(f"The query needs {self.dim} values, not the shape {vector.shape}.")
        cosines = self.matrix @ unit(vector)
        cosines /= self._lengths
        rows = [row for row in top(cosines, int(topn) + 1) if row != own][: int(topn)]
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


def gensim_counts(keyed: "KeyedVectors", size: int) -> Longs | None:
    """The counts of the first `size` words, unless gensim has none or has made them up.

    For a word2vec file, it counts down from the number of words. A word added later has 0.
    """
    counts = np.array([n or 0 for n in getattr(keyed, "expandos", {}).get("count", ())], np.int64)
    if not len(known := np.trim_zeros(counts, "b")):
        return None
    counts_down = known[0] <= len(keyed.index_to_key) and (np.diff(known) == -1).all()
    is_made_up = counts_down and not hasattr(keyed, "has_real_counts")
    return None if is_made_up else np.pad(counts, (0, size))[:size]


def _unicode_forms(word: str) -> tuple[str, ...]:
    return word, unicodedata.normalize("NFC", word), unicodedata.normalize("NFD", word)
