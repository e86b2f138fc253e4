"""How an encoded corpus uses its words: each word's contexts, and the spread of frequencies."""

from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from rarevec.corpus.encoded import Corpus
from rarevec.monitor import Monitor
from rarevec.vectors.arrays import Longs

_BLOCK = 1 << 20


class Context(NamedTuple):
    """The tokens on each side of one use, up to the ends of its line."""

    before: str
    word: str
    after: str


def contexts(
    corpus: Corpus, word_id: int, monitor: Monitor, *, limit: int = 200, reach: int = 12
) -> list[Context]:
    """The first `limit` uses of `corpus.words[word_id]`."""
    wanted, found = min(limit, int(corpus.counts[word_id])), list[Context]()
    for start in range(0, corpus.length, _BLOCK):
        monitor.report("Finding the word's uses", start, corpus.length, "tokens")
        ids = corpus.read_ids(start - reach, start + _BLOCK + reach)
        for at in np.flatnonzero(ids[reach:-reach] == word_id)[: wanted - len(found)]:
            around = ids[at : at + 2 * reach + 1].tolist()
            before = _to_line_end(corpus, around[:reach][::-1])[::-1]
            after = _to_line_end(corpus, around[reach + 1 :])
            found.append(Context(" ".join(before), corpus.words[word_id], " ".join(after)))
        if len(found) == wanted:
            break
    return found


def _to_line_end(corpus: Corpus, ids: list[int]) -> list[str]:
    return [corpus.words[each] for each in ids[: [*ids, -1].index(-1)]]


class Portion(NamedTuple):
    """Some of a corpus's distinct words, and all their uses."""

    words: int
    tokens: int


@dataclass(frozen=True, eq=False)
class Frequencies:
    """Each count that occurs, highest first, and how many words have it: a few thousand at most."""

    counts: Longs
    words: Longs

    @classmethod
    def of(cls, counts: Longs) -> Self:
        distinct, words = np.unique(counts, return_counts=True)
        return cls(distinct[::-1], words[::-1])

    def curve(self) -> tuple[Longs, Longs]:
        """Ranks and counts: the first and the last rank of each run of equal counts."""
        last = np.cumsum(self.words)
        return np.column_stack([last - self.words + 1, last]).ravel(), self.counts.repeat(2)

    def rare(self, theta: int) -> Portion:
        """The words that occur at most θ times."""
        is_rare = self.counts <= theta
        return Portion(
            int(self.words[is_rare].sum()), int(self.words[is_rare] @ self.counts[is_rare])
        )
