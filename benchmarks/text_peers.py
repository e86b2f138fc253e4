"""Other ways to rank texts and to give them vectors. MiniLM needs sentence-transformers."""

import random
import re
import string
from collections import Counter
from collections.abc import Callable, Sequence
from functools import cache

import numpy as np
import Stemmer
from scipy import sparse
from scipy.sparse import linalg

from rarevec import Vectors
from rarevec.text.language import get_language
from rarevec.vectors.arrays import Floats, unit
from starter_build.encoders import MINILM

_K1, _B = 1.2, 0.75
_SHORTEST_MISTYPED = 4
"""Letters."""
_STEMMER = Stemmer.Stemmer("en")


def words_of(text: str) -> list[str]:
    """Without stop words and lone letters."""
    stop_words = get_language("en").stop_words
    return [word for word in re.findall(r"[a-z0-9]{2,}", text.lower()) if word not in stop_words]


def stems_of(text: str) -> list[str]:
    return _STEMMER.stemWords(words_of(text))


class BagOfWords:
    """A collection's counts of the words that `split` finds."""

    def __init__(self, texts: Sequence[str], split: Callable[[str], list[str]] = stems_of) -> None:
        self._split, words = split, sorted({word for text in texts for word in split(text)})
        self.columns = {word: column for column, word in enumerate(words)}
        self.counts = self.count(texts)
        self.frequencies = np.bincount(self.counts.indices)
        self.idf = np.log(1 + (len(texts) - self.frequencies + 0.5) / (self.frequencies + 0.5))

    def count(self, texts: Sequence[str]) -> sparse.csr_array:
        found = Counter(
            (row, self.columns[word])
            for row, text in enumerate(texts)
            for word in self._split(text)
            if word in self.columns
        )
        entries = np.array([*found.values()], float), tuple(zip(*found, strict=True))
        return sparse.csr_array(entries, (len(texts), len(self.columns)))

    def bm25(self, queries: Sequence[str]) -> Floats:
        """A row of the documents' scores for each query."""
        scores, sizes = self.counts.copy(), self.counts.sum(axis=1)
        norms = (_K1 * (1 - _B + _B * sizes / sizes.mean())).repeat(np.diff(scores.indptr))
        scores.data = self.idf[scores.indices] * scores.data / (scores.data + norms)
        return (self.count(queries) @ scores.T).toarray()

    def tf_idf(self) -> sparse.csr_array:
        """With the logarithm of the counts, at length 1."""
        scores = self.counts.copy()
        scores.data = (1 + np.log(scores.data)) * self.idf[scores.indices]
        scores.data /= linalg.norm(scores, axis=1).repeat(np.diff(scores.indptr))
        return scores

    def summed(self, vectors: Vectors, texts: Sequence[str], by_rarity: bool = True) -> Floats:
        """The words' directions, at length 1. `by_rarity` weighs them by `idf`."""
        found = (vectors.get(word) for word in self.columns)
        rows = unit(np.array([np.zeros(vectors.dim) if row is None else row for row in found]))
        return unit(self.count(texts) @ (rows * self.idf[:, None] if by_rarity else rows))


def mistyped(queries: Sequence[str], bag: BagOfWords) -> list[str]:
    """In the word that the fewest documents have, a letter is lost, added, changed or swapped."""
    rng = random.Random(0)

    def documents(word: str) -> float:
        column = bag.columns.get(stems_of(word)[0])
        return np.inf if column is None else bag.frequencies[column]

    def with_slip(query: str) -> str:
        words = [w for w in words_of(query) if w.isalpha() and len(w) >= _SHORTEST_MISTYPED]
        word = typed = min(words, key=documents)
        while typed == word:
            at, letter = rng.randrange(len(word) - 1), rng.choice(string.ascii_lowercase)
            one, next_one = word[at : at + 2]
            slips = next_one, letter + one + next_one, letter + next_one, next_one + one
            typed = word[:at] + rng.choice(slips) + word[at + 2 :]
        return query.lower().replace(word, typed)

    return list(map(with_slip, queries))


@cache
def minilm() -> Callable[[Sequence[str]], Floats]:
    """As sentence-transformers runs it: 32 bits, and the first 256 tokens."""
    from sentence_transformers import SentenceTransformer

    return SentenceTransformer(MINILM, device="cpu").encode
