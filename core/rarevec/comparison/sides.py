"""The two sides of a comparison: their uses of each word, as vectors in one space.

The space is learned from both sides together, so it serves any language and any word.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np
from scipy import sparse

from rarevec.contexts.indexed import IndexedCorpus
from rarevec.contexts.postings import Uses
from rarevec.contexts.windows import (
    LEFT_WEIGHTS,
    NOISE_EXPONENT,
    RIGHT_WEIGHTS,
    SparseRows,
    Surroundings,
    Window,
    wide_weights,
)
from rarevec.monitor import Monitor
from rarevec.vectors.arrays import Floats, Longs, unit
from rarevec.vectors.table import Vectors

_FEWEST_USES, _MOST_WORDS = 3, 40_000
_USES_SAMPLED, _USES_AT_ONCE = 200, 1 << 13

_REACH, _ACROSS_LINES = 10, 0.5
_SMOOTHING = (1e-3, 1e-2, 1e-2)
"""For the wide, left and right window. A word with this share of the text weighs half."""
_COUNT_EXPONENT = 0.25
_DIMENSIONS, _DIMENSIONS_WITH_BASE, _POWER_ITERATIONS = 150, 200, 2
_NEGLIGIBLE = 1e-7

_PASSAGE, _FEWEST_PASSAGES = 2000, 100
_STRETCH, _FEWEST_STRETCHES, _MOST_STRETCHES = 16_000, 16, 100


def shared_vocabulary(texts: Sequence[IndexedCorpus]) -> list[str]:
    """The words that can be described, and can describe others, most used first."""
    counts: Counter[str] = Counter()
    for text in (corpus.distinct for corpus in texts):
        used = np.flatnonzero(text.counts)
        counts.update({text.words[at]: int(text.counts[at]) for at in used.tolist()})
    return [word for word, count in counts.most_common(_MOST_WORDS) if count >= _FEWEST_USES]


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
        columns = np.full(len(text.words), -1, np.int32)
        columns[self.tokens[self.uses > 0]] = np.flatnonzero(self.uses)
        self._windows = (
            Window(wide_weights(_REACH), _ACROSS_LINES, columns, columns),
            Window(LEFT_WEIGHTS, 0.0, columns, columns),
            Window(RIGHT_WEIGHTS, 0.0, columns, columns),
        )
        self.passage = min(_PASSAGE, text.length // _FEWEST_PASSAGES)
        """A length within which uses share their immediate subject."""
        stretches = min(max(text.length // _STRETCH, _FEWEST_STRETCHES), _MOST_STRETCHES)
        self.stretch = -(-text.length // stretches)
        """A length that holds most documents whole.

        The files' own documents would not serve: one file may hold many, and one many table rows.
        """

    def sample(self, words: Longs) -> tuple[list[Uses], Surroundings]:
        """A frequent word's uses are taken at even steps."""
        uses = self.text.postings.sample(self.tokens[words].tolist(), _USES_SAMPLED)
        return uses, Surroundings.of(self.text.postings, uses, _REACH)

    def count(self, around: Surroundings) -> list[sparse.csr_array]:
        """For each window, a matrix with a column for each word of the vocabulary."""
        shape = len(around.tokens), self._size
        return [sparse.csr_array(tuple(around.contexts(window)), shape) for window in self._windows]

    def count_contexts(self, monitor: Monitor) -> list[sparse.csr_array]:
        """For each window, a square matrix with each word's contexts in its row."""
        used = np.flatnonzero(self.distinct_uses)
        batches = in_batches(used, self.sampled_uses[used], "Counting contexts", monitor)
        counted = [self.count(self.sample(words)[1]) for words in batches]
        placing = sparse.eye_array(self._size, dtype=np.float32, format="csc")[:, used].tocsr()
        return [placing @ sparse.vstack(rows, "csr") for rows in zip(*counted, strict=True)]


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
        self._axes = _principal_axes(profiles, monitor)
        table = _centred(profiles @ self._axes)
        if base is not None:
            both = np.hstack([table, _base_directions(base, sides[0].vocabulary, monitor)])
            table = both @ np.linalg.eigh(both.T @ both)[1][:, -_DIMENSIONS_WITH_BASE:]
        uses = sides[0].distinct_uses + sides[1].distinct_uses
        shares = (uses / uses.sum()).astype(np.float32)[:, None]
        self._tables = [table * (half / (half + shares)) for half in _SMOOTHING]

        shared = np.flatnonzero(np.minimum(sides[0].uses, sides[1].uses) >= _FEWEST_USES)
        first, second = (self._mean_contexts(side, shared) for side in sides)
        middles = (first + second) / 2
        # What moves most words alike is the sides' subjects, and is no difference in a word's use.
        # Taken word by word, it does not depend on how often each side uses each word.
        centre, shift = middles.mean(axis=0), np.median(first - second, axis=0)
        self._origins = {sides[0]: centre + shift / 2, sides[1]: centre - shift / 2}
        # Each window gets an equal say.
        self._spreads = np.sqrt(middles.var(axis=0).sum(axis=1, keepdims=True)) + 1e-6

    def use_vectors(self, side: Side, around: Surroundings) -> Floats:
        vectors = self._embed(side.count(around.by_use()))
        vectors -= self._origins[side]
        vectors /= self._spreads
        return vectors.reshape(len(vectors), -1)

    def word_vectors(self, side: Side) -> Floats:
        """A unit vector for each word, from this side's text alone."""
        return _centred(_profiles(self._counts[side]) @ self._axes)

    def _mean_contexts(self, side: Side, words: Longs) -> Floats:
        sums = self._embed([window[words] for window in self._counts[side]])
        return np.divide(sums, side.sampled_uses[words, None, None], dtype=np.float32)

    def _embed(self, windows: Sequence[sparse.csr_array]) -> Floats:
        pairs = zip(windows, self._tables, strict=True)
        return np.stack([rows @ table for rows, table in pairs], axis=1)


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


def _principal_axes(rows: sparse.csr_array, monitor: Monitor) -> Floats:
    """The map from a row to U·√S, by the randomised SVD of Halko et al. (2011).

    Unlike scipy's solvers, it can be cancelled, and takes a matrix of any rank.
    """
    basis = np.random.default_rng(0).standard_normal((rows.shape[0], _DIMENSIONS), np.float32)
    for _ in monitor.track(range(_POWER_ITERATIONS + 1), "Learning vectors from both sides"):
        basis = _whitened(rows @ (rows.T @ basis), 1)
    return _whitened(rows.T @ basis, 1.5)


def _whitened(matrix: Floats, power: float) -> Floats:
    """Its principal components, each over its length to this power. Empty ones become zeros.

    With a power of 1 it does the work of QR, in about a quarter of the time.
    """
    squares, axes = np.linalg.eigh((matrix.T @ matrix).astype(float))
    scales = np.where(squares > _NEGLIGIBLE * squares[-1], squares, np.inf) ** (-power / 2)
    components: Floats = matrix @ (axes * scales).astype(np.float32)
    return components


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
