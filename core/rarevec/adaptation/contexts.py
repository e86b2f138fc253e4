"""Describing a word by all its contexts: PPMI rows, times the base and times trained vectors.

A row times trained vectors is the distributional input of Sergienya and Schütze (2015). It needs
no vector of the word's own, so it serves a word that is used once, and a phrase.
"""

from __future__ import annotations

from collections.abc import Collection, Iterable, Sequence
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from rarevec.adaptation.text import DistinctText, Uses
from rarevec.adaptation.words import CorpusWords
from rarevec.monitor import Monitor
from rarevec.training.settings import Objective, TrainingSettings
from rarevec.training.trainer import train_encoded
from rarevec.vectors.arrays import Floats, Ids, Longs, top, unit, whitening

if TYPE_CHECKING:  # scipy takes long to import.
    from scipy import sparse

_REACH = 15
_TOPICAL = (1 / (1 + np.arange(1, _REACH + 1) / 8)).astype(np.float32)
_ADJACENT = np.array([1, 0.4], np.float32)
"""The weight of a word by its distance: in the wide window, and on the left or the right alone."""
_NOISE_EXPONENT = 0.75
_USES_AT_ONCE = 1 << 15
WORDS_NAMED = 6
"""So many of a word's most telling contexts are shown."""

_PAIRS_TRAINED, _MOST_EPOCHS, _FEWEST_EPOCHS = 3_000_000, 15, 3
_FEWEST_TO_TRAIN = 1000
_WHITENING = 0.25


class Descriptions(NamedTuple):
    """Each has a row for each word."""

    parts: list[Floats]
    """Unit vectors: the wide, left and right contexts over the base, then over trained vectors."""
    words: list[Longs]
    """The most telling contexts."""


class Contexts(NamedTuple):
    """PPMI × √count, with a row for each word and a column for each id."""

    wide: sparse.csr_array
    left: sparse.csr_array
    right: sparse.csr_array

    def over(self, tables: Iterable[Floats]) -> Descriptions:
        wide = self.wide
        spans = map(slice, wide.indptr[:-1], wide.indptr[1:])
        return Descriptions(
            [unit(rows @ table) for table in tables for rows in self],
            [wide.indices[span][top(wide.data[span], WORDS_NAMED)] for span in spans],
        )


class ContextCounter:
    def __init__(
        self, text: DistinctText, words: CorpusWords, across_lines: float | None = None
    ) -> None:
        """`across_lines` is the weight of a context in another line. By default it is measured."""
        self._text, self._families = text, np.append(words.families, -1).astype(np.int32)
        # A word has no use left if all of them are in capitals, and so are another word's.
        noise = np.maximum(text.counts, 1) ** _NOISE_EXPONENT
        self._log_noise = np.log(noise / noise.sum()).astype(np.float32)
        self._is_topical = np.append(~words.is_stop_word, False)  # The last is for a line end.
        self.across_lines = (
            self._weight_across_lines() if across_lines is None else np.float32(across_lines)
        )

    def count(
        self, words: Sequence[Uses], monitor: Monitor, excluded: Collection[int] = ()
    ) -> Contexts:
        """The `excluded` ids count in no context, and neither does a word's own family."""
        from scipy import sparse

        counts = [sparse.csr_array((len(words), len(self._text.words)), dtype=np.float32)] * 3
        places = np.concatenate([np.zeros(0, np.int64), *(uses.places for uses in words)])
        owners = np.repeat(
            np.arange(len(words), dtype=np.int32), [len(uses.places) for uses in words]
        )
        for start in range(0, len(places), _USES_AT_ONCE):
            monitor.check()
            part = slice(start, start + _USES_AT_ONCE)
            more = self._count(words, owners[part], places[part], excluded)
            counts = [earlier + later for earlier, later in zip(counts, more, strict=True)]
        return Contexts(*map(self._weigh, counts))

    def _count(
        self, words: Sequence[Uses], owners: Ids, places: Longs, excluded: Collection[int]
    ) -> list[sparse.csr_array]:
        from scipy import sparse

        families, distances = self._families, np.arange(1, _REACH + 1)
        lengths = np.array([len(uses.tokens) for uses in words])[owners]
        own = np.array([families[t[0]] if len(t) == 1 else -1 for t, _ in words])[owners]
        around = [places[:, None] - distances, (places + lengths - 1)[:, None] + distances]
        ids = self._text.at(np.stack(around))
        is_across = np.logical_or.accumulate(ids < 0, axis=2)
        weights = np.where(is_across, self.across_lines, np.float32(1))
        weights *= (ids >= 0) & (families[ids] != own[:, None]) & ~np.isin(ids, list(excluded))

        def added_up(ids: Ids, weights: Floats) -> sparse.csr_array:
            counts = weights > 0
            rows = np.broadcast_to(owners[:, None], ids.shape)[counts]
            entries = weights[counts], (rows, ids[counts])
            return sparse.csr_array(entries, (len(words), len(self._text.words)))

        near = len(_ADJACENT)
        return [
            added_up(ids, weights * _TOPICAL * self._is_topical[ids]),
            *(
                added_up(ids[side, :, :near], weights[side, :, :near] * _ADJACENT)
                for side in (0, 1)
            ),
        ]

    def _weigh(self, counts: sparse.csr_array) -> sparse.csr_array:
        totals = np.repeat(counts.sum(axis=1), np.diff(counts.indptr))
        information = np.log(counts.data / totals) - self._log_noise[counts.indices]
        counts.data = np.maximum(information, 0) * np.sqrt(counts.data)
        counts.eliminate_zeros()
        return counts

    def _weight_across_lines(self) -> np.float32:
        """Near 1 for wrapped text or paragraphs, and near 0 where each line is a record of its own.

        It compares how often a word recurs across a line end with how often it does within a line.
        """
        ids = self._text.ids
        is_topical = self._is_topical[ids]
        lines, ids = np.cumsum(ids < 0, dtype=np.int32)[is_topical], ids[is_topical]
        pairs, repeats = np.ones(2), np.zeros(2)
        for distance in range(2, 8):
            is_across = lines[distance:] != lines[:-distance]
            pairs += np.bincount(is_across, minlength=2)
            repeats += np.bincount(is_across[ids[distance:] == ids[:-distance]], minlength=2)
        chance = np.sum(np.square(np.bincount(ids) / max(len(ids), 1)))
        within, across = repeats / pairs - chance
        return np.float32(np.clip(across / max(within, 1e-3), 0, 1))


def trained_vectors(text: DistinctText, monitor: Monitor) -> Floats:
    """Skip-gram's vector for each id, centred and slightly whitened. It has zeros for the rest."""
    is_repeated = np.append(text.counts > 1, False)[text.ids]
    if np.count_nonzero(is_repeated[1:] & is_repeated[:-1]) < _FEWEST_TO_TRAIN:
        return np.zeros((len(text.words), 1), np.float32)
    epochs = int(np.clip(round(_PAIRS_TRAINED / text.tokens), _FEWEST_EPOCHS, _MOST_EPOCHS))
    # One thread, so that the same corpus always gives the same vectors.
    settings = TrainingSettings(
        objective=Objective.NEGATIVE, theta=10, window=4, epochs=epochs, min_count=2, threads=1
    )
    directions = unit(train_encoded(text, settings, monitor).matrix)
    directions -= directions.mean(axis=0)
    vectors = np.zeros((len(text.words), settings.dim), np.float32)
    most_used = np.argsort(-text.counts, kind="stable")[: len(directions)]
    vectors[most_used] = unit(directions @ whitening(directions, _WHITENING))
    return vectors
