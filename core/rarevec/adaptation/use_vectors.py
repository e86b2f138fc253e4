"""A vector for each single use of a word, in which uses of one meaning are alike."""

from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np

from rarevec.adaptation.model import AdaptedModel
from rarevec.contexts.postings import Postings, Uses
from rarevec.contexts.windows import LEFT_WEIGHTS, RIGHT_WEIGHTS, Surroundings, Window, wide_weights
from rarevec.corpus.encoded import written_text
from rarevec.vectors.arrays import Doubles, Floats, Ids, Longs, lengths, unit

REACH = 16
"""Words on each side. From 12 to 20 did equally well on pseudo-words."""

_SHARES = np.array([0.7, 0.15, 0.15], np.float32)
"""Of a cosine between uses: from the wide window, the two words on the left, and on the right."""
_WIDE_SMOOTHING = 5e-4
"""A share of the base's text. A word that is so common counts half (Arora et al. 2017)."""
_ADJACENT_SMOOTHING = 1e-2
"""The same beside the word, where even grammar words tell something."""
_DIMENSIONS = 256
"""With 128, a tenth more words of one meaning were split in Wikipedia."""
_WHITENING = 0.4
"""A power of the variance. Without it, all concrete things have much the same contexts."""
_VARIANCE_FLOOR = 0.1
"""A share of the mean variance, which keeps whitening from blowing up empty axes."""
_BACKGROUND_DRAWS = 8000
_RUNNING_TEXT = 0.5
"""The weight of words beyond a line end, from which lines are not records of their own."""
_PASSAGE = 150
"""Tokens. Uses that are nearer to each other are not independent evidence of a sense."""


class Passages(NamedTuple):
    """The stretches that no context reaches out of: documents, or lines where each is a record."""

    edges: Longs
    """The place at which each begins, and at which the last ends."""

    @classmethod
    def of(cls, model: AdaptedModel) -> Self:
        text = written_text(model.text)
        is_running = model.estimator.describer.windows[0].across_lines >= _RUNNING_TEXT
        starts = text.document_starts() if is_running else text.line_starts()
        return cls(np.append(starts, model.text.length + 1))

    def around(self, places: Longs, reach: int = _PASSAGE) -> tuple[Longs, Longs]:
        """The first and the last place within `reach` of each of these, in its stretch."""
        after = self.edges.searchsorted(places, "right")
        firsts = np.maximum(places - reach, self.edges[after - 1])
        return firsts, np.minimum(places + reach, self.edges[after] - 1)


class UseEncoder(NamedTuple):
    """Sums the vectors of a use's contexts, less those of a *background*, and whitens them.

    Two unrelated passages of the background then have a cosine of about 0.
    """

    postings: Postings
    passages: Passages
    windows: tuple[Window, ...]
    """The wide one, the left and the right."""
    weights: tuple[Floats, Floats]
    """For each id: in the wide window, and beside the word."""
    means: tuple[Floats, Floats]
    """Of the background's rows of `table`, under each of the `weights`."""
    table: Floats
    table_rows: Ids
    from_base: Floats
    """Turns a direction in the base to the axes of `table`."""

    @classmethod
    def against_corpus(cls, model: AdaptedModel) -> Self:
        """The background is the corpus, and its own trained vectors count too."""
        describer, counts = model.estimator.describer, model.text.distinct.counts
        draws = [
            _draw(counts.astype(float) * weights) for weights in _weights(model, has_trained=True)
        ]
        background = [(describer.table[describer.table_rows[ids]], times) for ids, times in draws]
        return cls._fitted(model, describer.table, background, has_trained=True)

    @classmethod
    def against_base(cls, model: AdaptedModel) -> Self:
        """The background is the base's text. It is for a word that the whole corpus is about."""
        words, describer = model.words, model.estimator.describer
        shares = words.space.counts / words.space.total_count
        wide = shares * _importance(shares, _WIDE_SMOOTHING)
        wide[words.rows[words.is_stop_word & (words.rows >= 0)]] = 0
        draws = _draw(wide), _draw(shares * _importance(shares, _ADJACENT_SMOOTHING))
        background = [(words.space.directions(rows), times) for rows, times in draws]
        table = describer.table[:, : describer.base_dim]
        return cls._fitted(model, table, background, has_trained=False)

    @classmethod
    def _fitted(
        cls,
        model: AdaptedModel,
        table: Floats,
        background: Sequence[tuple[Floats, Floats]],
        *,
        has_trained: bool,
    ) -> Self:
        """`background` has vectors with their shares: for the wide window, and beside the word."""
        describer, (vectors, shares) = model.estimator.describer, background[0]
        wide_mean, adjacent_mean = (own_shares @ own for own, own_shares in background)
        centred = (vectors - wide_mean) * np.sqrt(shares)[:, None]
        variances, axes = np.linalg.eigh(centred.T @ centred)
        variances = variances.clip(0) / (variances.mean() or 1) + _VARIANCE_FLOOR
        whitening = (axes * variances**-_WHITENING)[:, -_DIMENSIONS:]
        wide, adjacent = weights = _weights(model, has_trained=has_trained)
        ids = np.arange(len(wide), dtype=np.int32)
        families = model.words.families.astype(np.int32)
        windows = tuple(
            Window(by_place, 1.0, np.where(by_id > 0, ids, -1), families)
            for by_place, by_id in (
                (wide_weights(REACH), wide),
                (LEFT_WEIGHTS, adjacent),
                (RIGHT_WEIGHTS, adjacent),
            )
        )
        return cls(
            model.text.postings,
            Passages.of(model),
            windows,
            weights,
            (wide_mean @ whitening, adjacent_mean @ whitening),
            table @ whitening,
            describer.table_rows,
            axes[: describer.base_dim, -_DIMENSIONS:],
        )

    def surroundings(self, words: Sequence[Uses], *, with_repeats: bool = False) -> Surroundings:
        """With nothing from beyond each use's own document or record."""
        around = Surroundings.of(self.postings, words, REACH, with_repeats=with_repeats)
        places = np.concatenate([uses.places for uses in words])
        ends = np.concatenate([uses.places + len(uses.tokens) - 1 for uses in words])
        room = places - self.passages.around(places)[0], self.passages.around(ends)[1] - ends
        around.ids[np.arange(REACH) >= np.column_stack(room)[:, :, None]] = -1
        return around

    def encode(self, around: Surroundings) -> Floats:
        """A row for each use: its wide, left and right contexts, one after another."""
        uses = around.by_use()
        vectors = np.empty((len(around.ids), len(self.windows), self.table.shape[1]), np.float32)
        for at, window in enumerate(self.windows):
            contexts, kind = uses.contexts(window), min(at, 1)
            data = contexts.data * self.weights[kind][contexts.indices]
            sums = contexts._replace(data=data).times(self.table, self.table_rows)
            totals = np.diff(np.append(0, data.cumsum(dtype=float))[contexts.indptr])
            sums -= totals.astype(np.float32)[:, None] * self.means[kind]
            np.multiply(sums, (np.sqrt(_SHARES[at]) / lengths(sums))[:, None], out=vectors[:, at])
        return vectors.reshape(len(vectors), -1)

    def probes(self, directions: Floats) -> Floats:
        """Directions in the base, to be compared with the wide contexts of uses."""
        return unit(directions @ self.from_base)


def _importance(shares: Doubles, smoothing: float) -> Doubles:
    return smoothing / (smoothing + shares)


def _weights(model: AdaptedModel, *, has_trained: bool) -> tuple[Floats, Floats]:
    """For each id: in the wide window, and beside the word. One with no vector has 0."""
    words, space = model.words, model.words.space
    is_known = words.rows >= 0
    shares = space.counts[words.rows] / space.total_count * is_known
    has_vector = (model.estimator.describer.table_rows >= 0) & (is_known | has_trained)
    wide = _importance(shares, _WIDE_SMOOTHING) * has_vector * ~words.is_stop_word
    adjacent = _importance(shares, _ADJACENT_SMOOTHING) * has_vector
    return wide.astype(np.float32), adjacent.astype(np.float32)


def _draw(weights: Doubles) -> tuple[Longs, Floats]:
    """A systematic sample in proportion to `weights`: the positions, and the share of each."""
    ends = weights.cumsum()
    steps = (np.arange(_BACKGROUND_DRAWS) + 0.5) * ends[-1] / _BACKGROUND_DRAWS
    positions, times = np.unique(ends.searchsorted(steps), return_counts=True)
    return positions, (times / _BACKGROUND_DRAWS).astype(np.float32)
