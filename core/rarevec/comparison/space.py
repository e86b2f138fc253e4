"""One space for all the groups of a text, in which each use of a word is a vector.

It is learned from the whole text, so it serves any language and any word, and is kept in the cache.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import islice, pairwise
from typing import NamedTuple, Self

import numpy as np
from scipy import sparse

from rarevec.comparison.grouped import GroupedText
from rarevec.contexts.findings import Findings, FindingsEntry
from rarevec.contexts.indexed import IndexedCorpus
from rarevec.contexts.postings import evenly
from rarevec.contexts.windows import (
    LEFT_WEIGHTS,
    NOISE_EXPONENT,
    RIGHT_WEIGHTS,
    SparseRows,
    Surroundings,
    Window,
    wide_weights,
)
from rarevec.model.inflections import Inflections
from rarevec.model.model import Model
from rarevec.monitor import Monitor
from rarevec.text.language import get_language
from rarevec.vectors.arrays import Floats, Longs, lengths, top, unit, whitening
from rarevec.vectors.svd import principal_axes
from rarevec.vectors.table import Vectors

SPACE_VERSION = 1
"""Raise it when another space is learned."""
REACH = 20
"""Words on each side of a use, within its line."""
FEWEST_USES = 3
"""A word with fewer gets no vector from its contexts."""
NEIGHBOURS = 8

_MOST_WORDS = 40_000
_SMALL_VOCABULARY = 15_000
"""Words. Up to so many, rarer ones count too if a base can describe them. More cost time."""
_USES_LEARNED_FROM = 400
"""Of one word."""
_USES_AT_ONCE = 1 << 13
_LEARNING_REACH = 10
"""As `REACH`, for learning word vectors, whose time grows with it."""
_SMOOTHING = (1e-3, 1e-2, 1e-2)
"""For the wide, left and right window. A word with this share of the text weighs half."""
_WINDOW_WEIGHTS = np.array([[1], [0.4], [0.4]], np.float32)
"""For the same windows. Chosen on mixtures of senses and on pseudo-words."""
_OWN_WEIGHT = 0.5
"""Of the vectors that are learned from the text, beside those of a base."""
_COUNT_EXPONENT = 0.25
_DIMENSIONS = 150
_DIMENSIONS_WITH_BASE = 200
_PASSES = 3
"""Of the SVD over the rows."""

_ORIGIN_WORDS = 1500
"""At most so many shared words show what is usual in each group."""
_ORIGIN_MEANS = 6000
"""Words times groups. More groups are given fewer words, down to the next number."""
_FEWEST_ORIGIN_WORDS = 100
_ORIGIN_USES = 12
"""Of each of those words in each group."""

_USES_OF_A_NEIGHBOUR = 8
"""In the whole text."""
_MOST_CANDIDATES = 20_000
_NEAREST_TRIED = 120
"""Words: enough to leave `NEIGHBOURS` without forms of one word, and those that a group lacks."""
_NEIGHBOUR_WHITENING = 0.25
"""A power of the variance. Without it, words of broad subjects are near to everything."""


class ContextSpace:
    """Truncated SVD of the PPMI of the text's contexts (Levy, Goldberg and Dagan 2015)."""

    def __init__(self, text: IndexedCorpus, base: Model | None, learned: Findings) -> None:
        arrays = learned.arrays
        self._text, self._vocabulary = text, _ContextWords(text, arrays["tokens"])
        self._tables = self._vocabulary.weighted(arrays["table"])
        self._profiler = _Profiler(arrays["means"], arrays["projection"])
        self._candidates: Longs = arrays["candidates"]
        self._profiles: Floats = arrays["profiles"]
        self._inflections = Inflections(text.files.language, base)
        self.tokens: Longs = arrays["tokens"]
        """The ids of the words that describe contexts, most used first."""
        self.dimensions: int = arrays["table"].shape[1]
        self.centre: Floats = arrays["centre"]
        """The mean of the words' mean uses."""

    @classmethod
    def of(cls, text: IndexedCorpus, base: Model | None, monitor: Monitor) -> "ContextSpace":
        """Load it, or learn and store it. The vectors of `base` describe contexts too."""
        depends_on = "space", SPACE_VERSION, None if base is None else base.vectors_fingerprint
        entry = FindingsEntry("comparisons", text, depends_on, partial(cls, text, base))
        return entry.load_or_make(partial(_learn, text, base, monitor), monitor)

    def embed(self, around: Surroundings) -> Floats:
        """A row for each use: a unit vector for each window, times its weight."""
        return self._vocabulary.embed(around, self._tables)

    def origins(self, grouped: GroupedText, uses: sparse.csc_array, monitor: Monitor) -> Floats:
        """What is usual in each group. `uses` are by group and id.

        What moves most words alike is a group's subjects, and is no difference in a word's use.
        Taken word by word, it does not depend on how often each group uses each word.
        """
        size = len(grouped.names)
        is_shared = (uses >= FEWEST_USES).sum(axis=0)[self.tokens] >= max(size / 2, 2)
        most = min(max(_ORIGIN_MEANS // size, _FEWEST_ORIGIN_WORDS), _ORIGIN_WORDS)
        centres, shifts = [], [list[Floats]() for _ in range(size)]
        tokens = evenly(self.tokens[is_shared], most).tolist()
        for token in monitor.track(tokens, "Finding what is usual in each group", "words"):
            samples = grouped.sample(grouped.find_token(token), _ORIGIN_USES)
            sizes = np.array(list(map(len, samples)))
            groups = np.flatnonzero(sizes)
            vectors = self.embed(grouped.surroundings(np.vstack(samples), REACH))
            sums = np.add.reduceat(vectors, (sizes.cumsum() - sizes)[groups])
            means = sums / sizes[groups, None].astype(np.float32)
            centres.append(means.mean(axis=0))
            for group, shift in zip(groups.tolist(), means - centres[-1], strict=True):
                shifts[group].append(shift)
        centre = np.mean(centres, axis=0) if centres else self.centre
        return np.array([centre + np.median(own, axis=0) if own else centre for own in shifts])

    def nearest(self, around: Surroundings, sizes: Sequence[int]) -> list[Longs]:
        """For runs of so many uses: the ids of the words whose contexts are most like theirs."""
        starts = np.cumsum([0, *sizes])
        tokens = np.append(around.tokens, -1)[starts[:-1]]
        counts = self._vocabulary.count(Surroundings(around.ids, starts, tokens))
        profiles = self._profiler.profiles(counts, self._tables)
        return [
            self._candidates[top(cosines, _NEAREST_TRIED if profile.any() else 0)]
            for cosines, profile in zip(profiles @ self._profiles.T, profiles, strict=True)
        ]

    def neighbours(
        self, forms: Sequence[str], nearest: Longs, is_used: Callable[[int], bool]
    ) -> tuple[str, ...]:
        """Those of the `nearest` that are used, without the word's own forms and parts."""
        own = {
            part for form in forms for part in get_language(self._text.files.language).parts(form)
        }
        words = (self._text.words[token] for token in nearest.tolist() if is_used(token))
        telling = self._inflections.informative(forms[0], (w for w in words if w not in own))
        return tuple(islice(telling, NEIGHBOURS))


class _ContextWords:
    """The words that describe contexts. Each has a column."""

    def __init__(self, text: IndexedCorpus, tokens: Longs) -> None:
        self._text, self.tokens, self.uses = text, tokens, text.distinct.counts[tokens]
        self._columns = np.full(len(text.words), -1, np.int32)
        self._columns[tokens] = np.arange(len(tokens))

    def sample(self, columns: Longs, most: int, reach: int) -> Surroundings:
        postings = self._text.postings
        return Surroundings.of(
            postings, postings.sample(self.tokens[columns].tolist(), most), reach
        )

    def count(self, around: Surroundings) -> list[sparse.csr_array]:
        """A matrix for each window."""
        shape = len(around.tokens), len(self.tokens)
        weights = wide_weights(around.ids.shape[2]), LEFT_WEIGHTS, RIGHT_WEIGHTS
        windows = (Window(own, 0.0, self._columns, self._columns) for own in weights)
        return [sparse.csr_array(tuple(around.contexts(window)), shape) for window in windows]

    def weighted(self, table: Floats) -> list[Floats]:
        """For each window, with common words weighed down."""
        shares = (self.uses / self.uses.sum()).astype(np.float32)[:, None]
        return [table * (half / (half + shares)) for half in _SMOOTHING]

    def embed(self, around: Surroundings, tables: Sequence[Floats]) -> Floats:
        pairs = zip(self.count(around), tables, strict=True)
        vectors = np.stack([rows @ table for rows, table in pairs], axis=1)
        vectors *= _WINDOW_WEIGHTS / lengths(vectors)[..., None]
        return vectors.reshape(len(vectors), len(tables) * tables[0].shape[1])


class _Profiler(NamedTuple):
    """Turns all the contexts of a word into a *profile*, by which its neighbours are found."""

    means: Floats
    """For each window, the text's mean context."""
    projection: Floats

    @classmethod
    def fitted(cls, counts: Sequence[sparse.csr_array], tables: Sequence[Floats]) -> Self:
        pairs = zip(counts, tables, strict=True)
        means = np.array([_shares(rows).mean(axis=0) @ table for rows, table in pairs], np.float32)
        plain = cls(means, np.eye(means.size, dtype=np.float32)).profiles(counts, tables)
        axes = np.linalg.eigh(plain.T @ plain)[1][:, -_DIMENSIONS_WITH_BASE:]
        return cls(means, axes @ whitening(plain @ axes, _NEIGHBOUR_WHITENING))

    def profiles(self, counts: Sequence[sparse.csr_array], tables: Sequence[Floats]) -> Floats:
        windows = [
            unit(_shares(rows) @ table - mean) * (rows.sum(axis=1) > 0)[:, None] * weight
            for rows, table, mean, weight in zip(
                counts, tables, self.means, _WINDOW_WEIGHTS, strict=True
            )
        ]
        return unit(np.hstack(windows) @ self.projection)


def _shares(counts: sparse.csr_array) -> sparse.csr_array:
    shares = counts.copy()
    shares.data /= np.repeat(counts.sum(axis=1), np.diff(counts.indptr))
    return shares


def is_word(token: str) -> bool:
    """Not a number, and not a lone Latin letter."""
    return any(map(str.isalpha, token)) and not (len(token) == 1 and token.isascii())


def in_batches(words: Longs, uses: Longs, stage: str, monitor: Monitor) -> Iterator[Longs]:
    """Runs of `words` that have about the same number of `uses`."""
    batches = np.cumsum(uses) // _USES_AT_ONCE
    edges = [*np.unique(batches, return_index=True)[1].tolist(), len(words)]
    for start, stop in monitor.track(list(pairwise(edges)), stage):
        yield words[start:stop]


def _learn(text: IndexedCorpus, base: Model | None, monitor: Monitor) -> Findings:
    vocabulary = _ContextWords(text, _describing_tokens(text, base is not None))
    columns, words = np.arange(len(vocabulary.tokens)), [text.words[t] for t in vocabulary.tokens]
    sampled = np.minimum(vocabulary.uses, _USES_LEARNED_FROM)
    counted = [
        vocabulary.count(vocabulary.sample(batch, _USES_LEARNED_FROM, _LEARNING_REACH))
        for batch in in_batches(columns, sampled, "Counting contexts", monitor)
    ]
    counts = [sparse.vstack(rows, "csr") for rows in zip(*counted, strict=True)]
    rows = sparse.hstack(list(map(_ppmi, counts)), format="csr")
    rows.data /= np.repeat(np.sqrt((rows * rows).sum(axis=1)), np.diff(rows.indptr))
    axes = principal_axes(rows, _DIMENSIONS, -0.5, _PASSES, "Learning word vectors", monitor)
    table = _centred(rows @ axes)
    if base is not None:
        both = np.hstack([_OWN_WEIGHT * table, _base_directions(base, words, monitor)])
        table = both @ np.linalg.eigh(both.T @ both)[1][:, -_DIMENSIONS_WITH_BASE:]
    tables = vocabulary.weighted(table)

    usual = evenly(
        columns[: max(np.count_nonzero(vocabulary.uses >= 2 * FEWEST_USES), 1)], _ORIGIN_WORDS
    )
    around = vocabulary.sample(usual, _ORIGIN_USES, REACH)
    sizes = np.diff(around.starts)
    centre = (1 / sizes).repeat(sizes) @ vocabulary.embed(around.by_use(), tables) / len(sizes)

    stop_words = get_language(text.files.language).stop_words
    is_telling = np.array([is_word(word) and word not in stop_words for word in words])
    candidates = columns[is_telling & (vocabulary.uses >= _USES_OF_A_NEIGHBOUR)][:_MOST_CANDIDATES]
    profiler = _Profiler.fitted(
        [own[candidates if len(candidates) else columns] for own in counts], tables
    )
    arrays = {
        "tokens": vocabulary.tokens,
        "table": table,
        "centre": centre.astype(np.float32),
        "candidates": vocabulary.tokens[candidates],
        "profiles": profiler.profiles([own[candidates] for own in counts], tables),
        **profiler._asdict(),
    }
    return Findings(arrays, {})


def _describing_tokens(text: IndexedCorpus, has_base: bool) -> Longs:
    """The ids of the words that can be described, and can describe others, most used first."""
    counts = text.distinct.counts
    for fewest in range(1 if has_base else FEWEST_USES, FEWEST_USES + 1):
        tokens = np.flatnonzero(counts >= min(fewest, counts.max()))
        if len(tokens) <= _SMALL_VOCABULARY:
            break
    return tokens[np.argsort(-counts[tokens], kind="stable")][:_MOST_WORDS]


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
