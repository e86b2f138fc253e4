"""The two sides of a comparison: their uses of each word, as vectors in one space.

The space is learned from both sides together, so it serves any language and any word.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np
from scipy import sparse

from rarevec.contexts.indexed import IndexedCorpus
from rarevec.contexts.postings import Uses, evenly
from rarevec.contexts.windows import (
    LEFT_WEIGHTS,
    NOISE_EXPONENT,
    RIGHT_WEIGHTS,
    SparseRows,
    Surroundings,
    Window,
    wide_weights,
)
from rarevec.corpus.encoded import written_text
from rarevec.monitor import Monitor
from rarevec.vectors.arrays import Floats, Longs, lengths, unit
from rarevec.vectors.svd import principal_axes
from rarevec.vectors.table import Vectors

_FEWEST_USES = 3
_MOST_WORDS = 40_000
_SMALL_VOCABULARY = 15_000
"""Words. Up to so many, rarer ones count too if a base can describe them. More cost time."""
_USES_SAMPLED = 200
"""Of one word on one side."""
_USES_AT_ONCE = 1 << 13

_REACH = 20
"""Words on each side of a use, within its line."""
_LEARNING_REACH = 10
"""The same, for learning word vectors, whose time grows with it."""
_SMOOTHING = (1e-3, 1e-2, 1e-2)
"""For the wide, left and right window. A word with this share of the text weighs half."""
_WINDOW_WEIGHTS = np.array([[1], [0.4], [0.4]], np.float32)
"""For the same windows. Chosen on mixtures of senses and on pseudo-words."""
_OWN_WEIGHT = 0.5
"""Of the vectors that are learned from the sides, beside those of a base."""
_COUNT_EXPONENT = 0.25
_DIMENSIONS = 150
_DIMENSIONS_WITH_BASE = 200
_PASSES = 3
"""Of the SVD over the rows."""

_ORIGIN_WORDS = 1500
"""At most so many shared words show what is usual on each side."""
_ORIGIN_USES = 12
"""Of each of those words on each side."""

_STRETCH = 16_000
"""Tokens. Most documents that were joined into one file are shorter."""
_FEWEST_STRETCHES = 16
_MOST_STRETCHES = 100
_MOST_POOLS = 64
"""Runs of short documents. The time of the test grows with the cube of its groups."""


def shared_vocabulary(texts: Sequence[IndexedCorpus], has_base: bool) -> list[str]:
    """The words that can be described, and can describe others, most used first."""
    counts: Counter[str] = Counter()
    for text in (corpus.distinct for corpus in texts):
        used = np.flatnonzero(text.counts)
        counts.update({text.words[at]: int(text.counts[at]) for at in used.tolist()})
    for fewest in range(1 if has_base else _FEWEST_USES, _FEWEST_USES + 1):
        words = sorted(word for word, count in counts.items() if count >= fewest)
        if len(words) <= _SMALL_VOCABULARY:
            break
    return sorted(words, key=counts.__getitem__, reverse=True)[:_MOST_WORDS]


class Side:
    """One corpus. Its words are numbered as in the shared vocabulary."""

    def __init__(self, text: IndexedCorpus, vocabulary: Sequence[str]) -> None:
        self.text, self.vocabulary, self._size = text, vocabulary, len(vocabulary)
        own = {word: token for token, word in enumerate(text.words)}
        self.tokens = np.array([own.get(word, -1) for word in vocabulary], np.int64)
        """Each word's id in the text, or -1."""
        self.uses: Longs = np.append(text.counts, 0)[self.tokens]
        self.distinct_uses: Longs = np.append(text.distinct.counts, 0)[self.tokens]
        """Without those in repeated text."""
        self.sampled_uses: Longs = np.minimum(self.distinct_uses, _USES_SAMPLED)
        self._columns = np.full(len(text.words), -1, np.int32)
        self._columns[self.tokens[self.uses > 0]] = np.flatnonzero(self.uses)
        self._stretch_starts = _stretch_starts(text)

    def stretches(self, places: Longs) -> Longs:
        """The number of the stretch that holds each place."""
        return self._stretch_starts.searchsorted(places, "right")

    def sample(
        self, words: Longs, most: int = _USES_SAMPLED, reach: int = _REACH
    ) -> tuple[list[Uses], Surroundings]:
        """A frequent word's uses are taken at even steps."""
        uses = self.text.postings.sample(self.tokens[words].tolist(), most)
        return uses, Surroundings.of(self.text.postings, uses, reach)

    def count(self, around: Surroundings) -> list[sparse.csr_array]:
        """For each window, a matrix with a column for each word of the vocabulary."""
        shape = len(around.tokens), self._size
        weights = wide_weights(around.ids.shape[2]), LEFT_WEIGHTS, RIGHT_WEIGHTS
        windows = (Window(own, 0.0, self._columns, self._columns) for own in weights)
        return [sparse.csr_array(tuple(around.contexts(window)), shape) for window in windows]

    def count_contexts(self, monitor: Monitor) -> list[sparse.csr_array]:
        """For each window, a square matrix with each word's contexts in its row."""
        used = np.flatnonzero(self.distinct_uses)
        batches = in_batches(used, self.sampled_uses[used], "Counting contexts", monitor)
        counted = [self.count(self.sample(words, reach=_LEARNING_REACH)[1]) for words in batches]
        placing = sparse.eye_array(self._size, dtype=np.float32, format="csc")[:, used].tocsr()
        return [placing @ sparse.vstack(rows, "csr") for rows in zip(*counted, strict=True)]


def _stretch_starts(text: IndexedCorpus) -> Longs:
    """A *stretch* is a document, a run of short documents, or a part of a very long one."""
    parts = min(max(text.length // _STRETCH, _FEWEST_STRETCHES), _MOST_STRETCHES)
    starts = written_text(text).document_starts()
    sizes = np.diff(starts, append=text.length)
    found = [starts[np.unique(starts * _MOST_POOLS // text.length, return_index=True)[1]]]
    for at in np.flatnonzero(sizes * parts > text.length):
        cuts = -(-sizes[at] * parts // text.length)
        found.append(starts[at] + np.arange(cuts) * sizes[at] // cuts)
    return np.unique(np.concatenate(found))


def in_batches(words: Longs, uses: Longs, stage: str, monitor: Monitor) -> Iterator[Longs]:
    """Runs of `words` that have about the same number of `uses`."""
    batches = np.cumsum(uses) // _USES_AT_ONCE
    edges = [*np.unique(batches, return_index=True)[1].tolist(), len(words)]
    for start, stop in monitor.track(list(pairwise(edges)), stage):
        yield words[start:stop]


class ContextSpace:
    """Truncated SVD of the PPMI of both sides' contexts (Levy, Goldberg and Dagan 2015)."""

    def __init__(self, sides: Sequence[Side], base: Vectors | None, monitor: Monitor) -> None:
        self._counts = {side: side.count_contexts(monitor) for side in sides}
        windows = zip(*self._counts.values(), strict=True)
        profiles = _profiles([one + other for one, other in windows])
        stage = "Learning vectors from both sides"
        self._axes = principal_axes(profiles, _DIMENSIONS, -0.5, _PASSES, stage, monitor)
        table = _centred(profiles @ self._axes)
        if base is not None:
            known = _base_directions(base, sides[0].vocabulary, monitor)
            both = np.hstack([_OWN_WEIGHT * table, known])
            table = both @ np.linalg.eigh(both.T @ both)[1][:, -_DIMENSIONS_WITH_BASE:]
        uses = sides[0].distinct_uses + sides[1].distinct_uses
        shares = (uses / uses.sum()).astype(np.float32)[:, None]
        self._tables = [table * (half / (half + shares)) for half in _SMOOTHING]

        shared = np.flatnonzero(np.minimum(sides[0].uses, sides[1].uses) >= _FEWEST_USES)
        sampled = evenly(shared, _ORIGIN_WORDS)
        first, second = (self._mean_contexts(side, sampled) for side in sides)
        # What moves most words alike is the sides' subjects, and is no difference in a word's use.
        # Taken word by word, it does not depend on how often each side uses each word.
        centre, shift = (first + second).mean(axis=0) / 2, np.median(first - second, axis=0)
        self._origins = {sides[0]: centre + shift / 2, sides[1]: centre - shift / 2}

    def use_vectors(self, side: Side, around: Surroundings) -> Floats:
        """How each use's contexts differ from those that are usual on its side."""
        vectors = self._embed(side, around)
        vectors -= self._origins[side]
        vectors *= _WINDOW_WEIGHTS
        return vectors.reshape(len(vectors), -1)

    def word_vectors(self, side: Side) -> Floats:
        """A unit vector for each word, from this side's text alone."""
        return _centred(_profiles(self._counts[side]) @ self._axes)

    def _mean_contexts(self, side: Side, words: Longs) -> Floats:
        around = side.sample(words, _ORIGIN_USES)[1]
        by_word = np.split(self._embed(side, around), around.starts[1:-1])
        return np.array([uses.sum(axis=0) / max(len(uses), 1) for uses in by_word], np.float32)

    def _embed(self, side: Side, around: Surroundings) -> Floats:
        """A unit vector for each use and window."""
        pairs = zip(side.count(around.by_use()), self._tables, strict=True)
        vectors = np.stack([rows @ table for rows, table in pairs], axis=1)
        vectors /= lengths(vectors)[..., None]
        return vectors


def _profiles(windows: Sequence[sparse.csr_array]) -> sparse.csr_array:
    """Each word's PPMI in all windows, as one row of length 1."""
    rows = sparse.hstack(list(map(_ppmi, windows)), format="csr")
    rows.data /= np.repeat(np.sqrt((rows * rows).sum(axis=1)), np.diff(rows.indptr))
    return rows


def _ppmi(counts: sparse.csr_array) -> sparse.csr_array:
    noise, weighted = counts.sum(axis=0) ** NOISE_EXPONENT, counts.copy()
    rows = SparseRows(counts.data, counts.indices, counts.indptr)
    weighted.data = rows.ppmi(noise / (noise.sum() or 1), _COUNT_EXPONENT).data
    weighted.eliminate_zeros()
    return weighted


def _centred(vectors: Floats) -> Floats:
    """Unit vectors less their mean, at length 1 again. Zero vectors stay zero."""
    directions, is_known = unit(vectors), vectors.any(axis=1)
    directions[is_known] -= directions.sum(axis=0) / max(np.count_nonzero(is_known), 1)
    return unit(directions)


def _base_directions(base: Vectors, words: Sequence[str], monitor: Monitor) -> Floats:
    vectors = np.zeros((len(words), base.dim), np.float32)
    for at, word in enumerate(monitor.track(words, "Looking words up in the base", "words")):
        if (row := base.find_folded(word)) is not None:
            vectors[at] = base.matrix[row]
    return _centred(vectors)
