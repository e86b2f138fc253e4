"""New words on top of a table of vectors."""

from collections.abc import Mapping

import numpy as np

from rarevec.errors import require_at_least, require_type
from rarevec.text.words import fold, underscored
from rarevec.vectors.arrays import Floats, cosine
from rarevec.vectors.table import Vectors


class Overlay:
    """New and refined words over a base table. It answers as its `merged` table would.

    Args:
        base: The table, which stays as it is.
        vectors: The words to add, kept as `added`. Each replaces the row that `base.find` gives it.

    Example:
        >>> base = rarevec.Vectors(["otter"], [[1, 0]])
        >>> rarevec.Overlay(base, {"Otter": [1, 1], "salt marsh": [0, 1]}).merged().words
        ('otter', 'salt_marsh')
    """

    def __init__(self, base: Vectors, vectors: Mapping[str, Floats]) -> None:
        require_type(Vectors, base=base)
        if wrong := [word for word in vectors if np.shape(vectors[word]) != (base.dim,)]:
            raise ValueError(f"The vector of “{wrong[0]}” needs the base's {base.dim} values.")
        self.base = base
        self.added = Vectors(list(vectors), np.reshape(list(vectors.values()), (-1, base.dim)))
        self._respelled = Vectors(_merged_spellings(base, self.added), self.added.matrix)

    def __contains__(self, word: str) -> bool:
        return word in self._respelled or word in self.base

    def __getitem__(self, word: str) -> Floats:
        spelling = self._spelling(word)
        return (self._respelled if spelling in self._respelled.key_to_index else self.base)[
            spelling
        ]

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
        base, rows = self.base, self.base.key_to_index
        new = [word for word in self._respelled if word not in rows]
        counts = None if base.counts is None else np.append(base.counts, [1] * len(new))
        matrix = np.pad(base.matrix, ((0, len(new)), (0, 0)))
        table = Vectors([*base.words, *new], matrix, counts)
        matrix[[table.key_to_index[word] for word in self._respelled]] = self.added.matrix
        return table

    def _spelling(self, word: str) -> str:
        """The word that `merged().find(word)` would find, without making that table."""
        rows = ((table, table.find(word)) for table in (self.base, self._respelled))
        found = list(dict.fromkeys(table.words[row] for table, row in rows if row is not None))
        if not found:
            raise KeyError(word)
        if len(found) == 1:
            return found[0]
        return found[Vectors(found, np.zeros((2, 1))).find(word) or 0]


def _merged_spellings(base: Vectors, added: Vectors) -> list[str]:
    """Each added word as the base spells it, or else with `_` for spaces, or else as it is.

    Of two words that want one spelling, the one that is closer to it gets it.
    """
    owners = {word: word for word in added if word in base.key_to_index}
    rest = [word for word in added if word not in owners]
    for word in sorted(rest, key=lambda word: _distance(word, base)):
        joined, row = underscored(word), base.find(word)
        plain = word if joined in added.key_to_index else joined
        wanted = (plain, word) if row is None else (base.words[row], plain, word)
        owners[next(each for each in wanted if each not in owners)] = word
    spellings = {word: spelling for spelling, word in owners.items()}
    return [spellings[word] for word in added]


def _distance(word: str, base: Vectors) -> tuple[bool, bool, bool]:
    joined = underscored(word)
    return joined not in base.key_to_index, joined != word, fold(joined) != joined
