"""New words on top of a table of vectors."""

from collections.abc import Mapping

import numpy as np

from rarevec.text.word_index import numbered
from rarevec.text.words import underscored
from rarevec.vectors.arrays import Floats, cosine
from rarevec.vectors.table import Vectors


class Overlay:
    """New and refined words over a base table, which stays as it is."""

    def __init__(self, base: Vectors, vectors: Mapping[str, Floats]) -> None:
        self.base = base
        self.added = Vectors(list(vectors), np.reshape(list(vectors.values()), (-1, base.dim)))
        self._as_written = {underscored(word): word for word in vectors}

    def __contains__(self, word: str) -> bool:
        return word in self.added or word in self.base

    def __getitem__(self, word: str) -> Floats:
        table, spelling = self._locate(word)
        return table[spelling]

    def similarity(self, first: str, second: str) -> float:
        return cosine(self[first], self[second])

    def most_similar(self, word: str, topn: int = 10) -> list[tuple[str, float]]:
        """The base and added words nearest to `word`, with their cosines."""
        table, own = self._locate(word)
        vector = table[own]
        replaced = {self.base.find(other) for other in self.added}
        found = self.added.most_similar(vector, len(self.added)) + [
            (other, similarity)
            for other, similarity in self.base.most_similar(vector, topn + len(self.added) + 1)
            if self.base.find(other) not in replaced
        ]
        return sorted((pair for pair in found if pair[0] != own), key=lambda pair: -pair[1])[:topn]

    def merged(self) -> Vectors:
        """One table: the base, with rows replaced and appended by the added words."""
        rows = numbered(self.base.words)
        places = [
            rows.setdefault(word if word in rows else underscored(word), len(rows))
            for word in self.added
        ]
        matrix = np.empty((len(rows), self.base.dim), np.float32)
        matrix[: len(self.base)] = self.base.matrix
        matrix[places] = self.added.matrix
        return Vectors(list(rows), matrix)

    def _locate(self, word: str) -> tuple[Vectors, str]:
        """The table that answers for `word`, and its spelling there.

        As in one table, the typed case in either wins over another case.
        """
        joined = underscored(word)
        if joined in self._as_written:
            return self.added, word if word in self.added.key_to_index else self._as_written[joined]
        in_base = word in self.base.key_to_index or joined in self.base.key_to_index
        table = self.base if in_base or word not in self.added else self.added
        if (row := table.find(word)) is None:
            raise KeyError(word)
        return table, table.words[row]
