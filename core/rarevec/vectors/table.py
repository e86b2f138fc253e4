"""Word vectors, as an immutable table and as new words on top of one."""

import unicodedata
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import count
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike

from rarevec.errors import require_at_least, require_type
from rarevec.text.word_index import WordIndex
from rarevec.text.words import fold, simplified, underscored, with_dotless_i
from rarevec.vectors.arrays import Floats, Longs, cosine, lengths, top, unit
from rarevec.vectors.keys import KeyScheme, PlainWords, find_scheme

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

    @staticmethod
    def from_gensim(keyed: "KeyedVectors") -> "Vectors":
        """A copy of `keyed`, such as a gensim model's `wv`, with its counts if they are real."""
        words = [str(key) for key in keyed.index_to_key if key is not None]
        matrix = np.array(keyed.vectors[: len(words)], np.float32)
        return Vectors(words, matrix, gensim_counts(keyed, len(words)))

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
        Chinese script; with `I` as the capital of Turkish `ı`. Where the keys are like
        `otter_NOUN` or `/c/en/otter`, each spelling also finds its key.
        """
        if (row := exact_row(self, word)) is not None:
            return row
        joined = underscored(word)
        for spelling in (joined,) if joined.isascii() else _unicode_forms(joined):
            if (row := exact_row(self, spelling)) is not None:
                return row
        if (row := self.find_folded(fold(joined))) is None and "I" in joined:
            return self.find_folded(fold(with_dotless_i(joined)))
        return row

    def find_folded(self, folded: str) -> int | None:
        """`find`, quicker, for a word that is already `folded`: in lower case, without spaces."""
        if (row := exact_row(self, folded)) is None:
            row = self._other_spellings.get(folded)
        if row is None and (plain := simplified(folded)) != folded:
            return (
                self._other_spellings.get(plain) if (row := exact_row(self, plain)) is None else row
            )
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
    def _scheme(self) -> KeyScheme | None:
        return find_scheme(self.words)

    @cached_property
    def _plain(self) -> PlainWords:
        return PlainWords(self.words, self._scheme)

    @cached_property
    def _other_spellings(self) -> dict[str, int]:
        """Rows by folded spelling, then by Simplified. The first, usually commonest, row wins."""
        rows: dict[str, int] = {}
        rows_by_script: dict[str, int] = {}
        for word, row in self._plain.best.items() or zip(self.words, count()):
            if word.isascii() and word.isalnum() and word.islower():  # Most are, and are folded.
                continue
            if (folded := fold(underscored(word))) != word:
                rows.setdefault(folded, row)
            if (plain := simplified(folded)) != folded:
                rows_by_script.setdefault(plain, row)
        for plain, row in rows_by_script.items():
            rows.setdefault(plain, row)
        return rows


def exact_row(table: Vectors, word: str) -> int | None:
    """The row of just this spelling, as a key or as the word of one. "WHO" is not "who"."""
    row = table._index.row(word)
    return table._plain.best.get(word) if row is None else row


def folded_rows(table: Vectors, words: Iterable[str]) -> Longs:
    """`find_folded` of each word, with -1 for `None`."""
    return np.array([-1 if row is None else row for row in map(table.find_folded, words)], np.int64)


def row_lengths(table: Vectors) -> Floats:
    return table._lengths


def plain_words(table: Vectors) -> tuple[str, ...]:
    """The word of each row, without the tag or the prefix that its key may have."""
    return table._plain.words


def rows_of_word(table: Vectors, word: str) -> list[int]:
    """The row that `find` gives, and those of the same word under other tags or languages."""
    if (row := table.find(word)) is None:
        return []
    return [row, *table._plain.others.get(table._plain.words[row], ())]


def repeating_rows(table: Vectors) -> list[int]:
    """The rows whose word is found in another, under another tag or language."""
    return [row for rows in table._plain.others.values() for row in rows]


def in_language(table: Vectors, language: str) -> Vectors:
    """Have a new table prefer this language, if its keys name theirs."""
    table._scheme = find_scheme(table.words, language)
    return table


def keyed_like(base: Vectors, table: Vectors) -> Vectors:
    """Have a new table read its keys as `base` does, however few of them it has."""
    table._scheme = base._scheme
    return table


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


class Overlay:
    """New and refined words over a base table. It answers as its `merged` table would.

    Args:
        base: The table, which stays as it is.
        vectors: The words to add, kept as `added`. Each replaces the row that `base.find` gives it.
        apart: Those of them that get rows of their own, as "WHO" must beside the base's "who".

    Example:
        >>> base = rarevec.Vectors(["otter"], [[1, 0]])
        >>> rarevec.Overlay(base, {"Otter": [1, 1], "salt marsh": [0, 1]}).merged().words
        ('otter', 'salt_marsh')
    """

    def __init__(
        self, base: Vectors, vectors: Mapping[str, Floats], *, apart: Collection[str] = ()
    ) -> None:
        require_type(Vectors, base=base)
        if wrong := [word for word in vectors if np.shape(vectors[word]) != (base.dim,)]:
            raise ValueError(f"The vector of “{wrong[0]}” needs the base's {base.dim} values.")
        self.base = base
        self.added = Vectors(list(vectors), np.reshape(list(vectors.values()), (-1, base.dim)))
        self._apart = frozenset(apart)

    @cached_property
    def _respelled(self) -> Vectors:
        spellings = _merged_spellings(self.base, self.added, self._apart)
        return keyed_like(self.base, Vectors(spellings, self.added.matrix))

    def __contains__(self, word: str) -> bool:
        return word in self._respelled or word in self.base

    def __getitem__(self, word: str) -> Floats:
        spelling = self._spelling(word)
        table = self._respelled if spelling in self._respelled.key_to_index else self.base
        return table[spelling]

    def similarity(self, first: str, second: str) -> float:
        """The cosine between the words `first` and `second`."""
        return cosine(self[first], self[second])

    def most_similar(self, word: str, topn: int = 10) -> list[tuple[str, float]]:
        """The `topn` base and added words nearest to `word`, with their cosines."""
        require_at_least(0, topn=topn)
        vector, added = self[word], len(self.added)
        found = dict(self.base.most_similar(vector, min(topn, len(self.base)) + added + 1))
        found |= self._respelled.most_similar(vector, added)
        found.pop(self._spelling(word), None)
        return sorted(found.items(), key=lambda pair: -pair[1])[: int(topn)]

    def merged(self) -> Vectors:
        """One table, with rows replaced and appended. If it has counts, a new word's is 1."""
        matrix = merged_rows(self, np.arange(len(self._added_rows)))
        return keyed_like(self.base, Vectors(merged_words(self), matrix, merged_counts(self)))

    @cached_property
    def _added_rows(self) -> Longs:
        """For each row of the merged table, its row of `added`, or -1 if it is the base's."""
        known, new = self.base.key_to_index, count(len(self.base))
        places = [known[word] if word in known else next(new) for word in self._respelled]
        rows = np.full(next(new), -1)
        rows[places] = np.arange(len(places))
        return rows

    def _spelling(self, word: str) -> str:
        """The word that `merged().find(word)` would find, without making that table."""
        rows = ((table, table.find(word)) for table in (self.base, self._respelled))
        found = list(dict.fromkeys(table.words[row] for table, row in rows if row is not None))
        if not found:
            raise KeyError(word)
        if len(found) == 1:
            return found[0]
        return found[keyed_like(self.base, Vectors(found, np.zeros((2, 1)))).find(word) or 0]


def merged_words(overlay: Overlay) -> list[str]:
    known = overlay.base.key_to_index
    return [*overlay.base.words, *(word for word in overlay._respelled if word not in known)]


def merged_counts(overlay: Overlay) -> Longs | None:
    counts, new = overlay.base.counts, len(overlay._added_rows) - len(overlay.base)
    return None if counts is None else np.append(counts, np.ones(new, np.int64))


def merged_rows(overlay: Overlay, rows: Longs) -> Floats:
    """`overlay.merged().matrix[rows]`, without making that table."""
    base, added_rows = overlay.base, overlay._added_rows[rows]
    if (is_added := added_rows >= 0).all():
        return overlay.added.matrix[added_rows]
    matrix = base.matrix[np.minimum(rows, len(base) - 1)]
    matrix[is_added] = overlay.added.matrix[added_rows[is_added]]
    return matrix


def replaced_rows(overlay: Overlay) -> list[int]:
    """The rows of its base that an overlay hides."""
    rows = overlay.base.key_to_index
    return [rows[word] for word in overlay._respelled if word in rows]


def _merged_spellings(base: Vectors, added: Vectors, apart: Collection[str]) -> list[str]:
    """Each added word as the base spells it, or else with `_` for spaces, or else as it is.

    Of two words that want one spelling, the one that is closer to it gets it. A new word gets the
    base's prefix, if it has one.
    """
    as_key = base._scheme.key if base._scheme else str
    owners = {word: word for word in added if word in base.key_to_index}
    rest = []
    for word in (word for word in added if word not in base.key_to_index):
        if word in apart and exact_row(base, word) is None:
            owners[word if as_key(word) in owners else as_key(word)] = word
        else:
            rest.append(word)
    for word in sorted(rest, key=lambda word: (as_key(word) != word, _distance(word, base))):
        joined, row = underscored(word), base.find(word)
        if row is not None and base._scheme and base._scheme.rank(base.words[row]):
            row = None  # Another language's word keeps its vector.
        plain = word if joined in added.key_to_index else joined
        wanted = (as_key(plain) if row is None else base.words[row], plain, word)
        owners[next(each for each in wanted if each not in owners)] = word
    spellings = {word: spelling for spelling, word in owners.items()}
    return [spellings[word] for word in added]


def _distance(word: str, base: Vectors) -> tuple[bool, bool, bool]:
    joined = underscored(word)
    return exact_row(base, joined) is None, joined != word, fold(joined) != joined
