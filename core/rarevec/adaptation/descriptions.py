"""Describing a word by its contexts: PPMI rows, times the base and times trained vectors.

A row times trained vectors is the distributional input of Sergienya and Schütze (2015). It needs
no vector of the word's own, so it serves a word that is used once, and a phrase.
"""

from collections.abc import Collection, Sequence
from typing import NamedTuple, Self

import numpy as np

from rarevec.adaptation.trained import MOST_CONTEXTS, TrainedVectors
from rarevec.adaptation.words import CorpusWords
from rarevec.contexts.formulas import without_formulas
from rarevec.contexts.indexed import IndexedCorpus
from rarevec.contexts.postings import Postings, Uses, evenly
from rarevec.contexts.windows import (
    LEFT_WEIGHTS,
    NOISE_EXPONENT,
    RIGHT_WEIGHTS,
    Surroundings,
    Window,
    wide_weights,
)
from rarevec.vectors.arrays import Floats, Ids, Longs, Mask, unit

MOST_USES = 1000
"""Of a word that has more distinct uses, so many are taken at even steps."""
WORDS_NAMED = 6
"""So many of a word's most telling contexts are shown."""

_REACH = 15
"""Words on each side, in the wide window."""
_COUNT_EXPONENT = 0.5
_ROWS_AT_ONCE = 8192
_STRETCH, _MOST_STRETCHES = 1 << 14, 128
"""Line ends are judged in so many stretches of text, of so many places each."""


class Descriptions(NamedTuple):
    """Each has a row for each word."""

    parts: list[Floats]
    """Unit vectors: the wide, left and right contexts over the base, then over trained vectors."""
    words: Ids
    """The most telling contexts, filled up with -1."""
    uses: Longs
    """Those that counted: of a sample, without formulas."""

    @classmethod
    def joined(cls, blocks: Sequence[Self]) -> Self:
        parts = zip(*(block.parts for block in blocks), strict=True)
        words, uses = zip(*(block[1:] for block in blocks), strict=True)
        return cls(list(map(np.vstack, parts)), np.vstack(words), np.concatenate(uses))


class Describer(NamedTuple):
    """It pickles, and its work releases the GIL."""

    postings: Postings
    windows: tuple[Window, ...]
    """The wide one without stop words, the left and the right."""
    noise: Floats
    table: Floats
    """For the most used words: the direction in the base, and then the trained vector."""
    table_rows: Ids
    base_dim: int
    is_stop_word: Mask

    @classmethod
    def of(
        cls, text: IndexedCorpus, words: CorpusWords, trained: TrainedVectors, across_lines: float
    ) -> Self:
        counts, dim = text.distinct.counts, words.space.base.dim
        every, families = np.arange(len(counts), dtype=np.int32), words.families.astype(np.int32)
        windows = (
            Window(
                wide_weights(_REACH),
                across_lines,
                np.where(words.is_stop_word, -1, every),
                families,
            ),
            Window(LEFT_WEIGHTS, across_lines, every, families),
            Window(RIGHT_WEIGHTS, across_lines, every, families),
        )
        # A word has no use left if all of them are in capitals, and so are another word's.
        noise = np.maximum(counts, 1) ** NOISE_EXPONENT
        known = np.flatnonzero(words.rows >= 0)
        known = known[np.argsort(-counts[known], kind="stable")[:MOST_CONTEXTS]]
        ids, table_rows = np.union1d(known, trained.ids), np.full(len(counts), -1, np.int32)
        table_rows[ids] = np.arange(len(ids))
        table = np.zeros((len(ids), dim + trained.vectors.shape[1]), np.float32)
        for some in np.split(known, range(_ROWS_AT_ONCE, len(known), _ROWS_AT_ONCE)):
            table[table_rows[some], :dim] = words.directions(some)
        table[table_rows[trained.ids], dim:] = trained.vectors
        chances = (noise / noise.sum()).astype(np.float32)
        return cls(text.postings, windows, chances, table, table_rows, dim, words.is_stop_word)

    def describe(self, words: Sequence[Uses], excluded: Collection[int] = ()) -> Descriptions:
        """The `excluded` ids count in no context, and neither does a word's own family."""
        words = without_formulas(self.postings, words, self.is_stop_word)
        around, windows = Surroundings.of(self.postings, words, _REACH), self.windows
        if excluded:
            is_excluded = np.isin(np.arange(len(self.noise)), list(excluded))
            windows = tuple(
                w._replace(columns=np.where(is_excluded, -1, w.columns)) for w in windows
            )
        contexts = [around.contexts(window).ppmi(self.noise, _COUNT_EXPONENT) for window in windows]
        sums = [rows.times(self.table, self.table_rows) for rows in contexts]
        halves = slice(self.base_dim), slice(self.base_dim, None)
        parts = [unit(total[:, half]) for half in halves for total in sums]
        return Descriptions(parts, contexts[0].largest(WORDS_NAMED), np.diff(around.starts))

    def describe_tokens(self, tokens: Sequence[int]) -> Descriptions:
        return self.describe(self.postings.sample(tokens, MOST_USES))


def weight_across_lines(text: IndexedCorpus, words: CorpusWords) -> float:
    """Near 1 for wrapped text or paragraphs, and near 0 where each line is a record of its own.

    It compares how often a word recurs across a line end with how often it does within a line.
    """
    starts = evenly(np.arange(0, text.length, _STRETCH), _MOST_STRETCHES).tolist()
    ids = np.concatenate([text.distinct.read_ids(start, start + _STRETCH) for start in starts])
    is_topical = np.append(~words.is_stop_word, False)[ids]
    lines, ids = np.cumsum(ids < 0, dtype=np.int32)[is_topical], ids[is_topical]
    pairs, repeats = np.ones(2), np.zeros(2)
    for distance in range(2, 8):
        is_across = lines[distance:] != lines[:-distance]
        pairs += np.bincount(is_across, minlength=2)
        repeats += np.bincount(is_across[ids[distance:] == ids[:-distance]], minlength=2)
    chance = np.sum(np.square(np.bincount(ids) / max(len(ids), 1)))
    within_lines, across_lines = repeats / pairs - chance
    return float(np.clip(across_lines / max(within_lines, 1e-3), 0, 1))
