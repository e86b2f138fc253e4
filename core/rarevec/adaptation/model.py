"""All that is learned from one corpus for one base: each word's direction there, and the shifts."""

from collections.abc import Collection, Sequence, Set
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from rarevec.adaptation.contexts import ContextCounter, Contexts, Descriptions, trained
from rarevec.adaptation.mapping import ContextMap, Prediction
from rarevec.adaptation.shifts import FEWEST_USES, SharedWords, are_shifted
from rarevec.adaptation.text import NO_USES, DistinctText, Uses
from rarevec.adaptation.words import CorpusWords
from rarevec.corpus.encoded import Corpus
from rarevec.inference.confidence import RANKED_WORDS, are_right, fit_thresholds
from rarevec.model.space import Space
from rarevec.monitor import Memo, Monitor
from rarevec.vectors.arrays import Doubles, Floats, Longs, unit

_MOST_ANCHORS = 4400
"""Fitting takes time in proportion to the cube of their number."""
_WORDS_PER_BLOCK = 256
_WORDS_JUDGED = 1050
_PRIOR_CALIBRATION = np.array([0.0, 0.04, 0.8, 0.0])
"""The expected cosine by `_signs`, from which a corpus's own words move it."""


class Reading(NamedTuple):
    """What its contexts say of a word."""

    direction: Floats
    rotated: Floats
    """A second direction, which keeps the word apart from the base's words."""
    expected_cosine: float
    uses: int
    contexts: tuple[str, ...]
    """The most telling ones."""


class CorpusModel:
    def __init__(
        self,
        corpus: Corpus,
        phrases: Sequence[str],
        space: Space,
        stop_words: Set[str],
        monitor: Monitor,
    ) -> None:
        """`phrases` are those that are likely to be asked for, in that order."""
        self.text = text = DistinctText.of(corpus, monitor)
        self.words = words = CorpusWords(text, space, stop_words, monitor)
        anchors, others = np.split(words.shared, [_MOST_ANCHORS])
        self._counter = ContextCounter(text, words)
        # Training keeps to one thread, which leaves a core for counting.
        with ThreadPoolExecutor(1, "rarevec-counting") as pool:
            counting = pool.submit(self._count, anchors, monitor)
            self._tables = words.directions(np.arange(len(text.words))), trained(text, monitor)
            described = counting.result().over(self._tables)
        self._map = ContextMap(described, words.directions(anchors), text.counts[anchors], monitor)
        self._calibrate(anchors, others, monitor)

        self.shifted: list[int] = self._find_shifts(anchors, others, monitor)
        """The ids of the known words that the corpus uses in another meaning, most used first."""
        is_misleading = np.isin(words.families[anchors], words.families[self.shifted])
        held_out = self._map.settle(np.flatnonzero(is_misleading))
        # The rotation was fitted on the other anchors, and would bring back their base's meaning.
        readings = self._readings(held_out, described, text.counts[anchors], is_misleading)
        self._of_anchors = dict(zip(anchors.tolist(), readings, strict=True))

        # BLAS rounds a row differently in other company, so each word is always in one block.
        self._order = np.lexsort((-corpus.counts, words.rows >= 0))
        self._positions, self._blocks = np.argsort(self._order), Memo()
        self._phrases = phrases
        self._phrase_positions = {phrase: at for at, phrase in enumerate(phrases)}

    def read(self, token: int, monitor: Monitor) -> Reading:
        """From all the uses of a token."""
        if reading := self._of_anchors.get(token):
            return reading
        block, at = divmod(int(self._positions[token]), _WORDS_PER_BLOCK)

        def read_block() -> list[Reading]:
            tokens = self._order[block * _WORDS_PER_BLOCK :][:_WORDS_PER_BLOCK]
            return self._read(list(map(self.text.uses_of, tokens.tolist())), monitor)

        return self._blocks.get(block, read_block, monitor)[at]

    def read_phrase(self, phrase: str, uses: Uses, monitor: Monitor) -> Reading:
        """From all its `uses`."""
        if (position := self._phrase_positions.get(phrase)) is None:
            return self.read_uses(uses, (), monitor)
        block, at = divmod(position, _WORDS_PER_BLOCK)

        def read_block() -> list[Reading]:
            some = self._phrases[block * _WORDS_PER_BLOCK :][:_WORDS_PER_BLOCK]
            return self._read([self.text.find(each) or NO_USES for each in some], monitor)

        return self._blocks.get(("phrases", block), read_block, monitor)[at]

    def read_uses(self, uses: Uses, excluded: Collection[int], monitor: Monitor) -> Reading:
        """From these uses of a word or a phrase, without the `excluded` ids as contexts."""
        return self._read([uses], monitor, excluded)[0]

    def _read(
        self, words: Sequence[Uses], monitor: Monitor, excluded: Collection[int] = ()
    ) -> list[Reading]:
        described = self._counter.count(words, monitor, excluded).over(self._tables)
        uses = np.array([len(each.places) for each in words])
        return self._readings(self._map.predict(described), described, uses, np.True_)

    def _readings(
        self,
        predicted: Prediction,
        described: Descriptions,
        uses: Longs,
        is_rotated: NDArray[np.bool_] | np.bool_,
    ) -> list[Reading]:
        directions = self._map.directions(predicted)
        own = self._map.rotated(described) * np.reshape(is_rotated, (-1, 1))
        # With no context at all, what is left is the corpus's mean, which is no evidence.
        has_contexts = np.any([part.any(axis=1) for part in described.parts], axis=0)
        expected = (_signs(predicted, uses) @ self._calibration).clip(0.02, 0.95) * has_contexts
        named = (tuple(self.text.words[at] for at in ids.tolist()) for ids in described.words)
        return list(map(Reading, directions, own, expected.tolist(), uses.tolist(), named))

    def _count(self, tokens: Longs, monitor: Monitor) -> Contexts:
        return self._counter.count(list(map(self.text.uses_of, tokens.tolist())), monitor)

    def _predict(self, tokens: Longs, stage: str, monitor: Monitor) -> list[Prediction]:
        starts = monitor.track(range(0, len(tokens), _WORDS_PER_BLOCK), stage)
        blocks = (self._count(tokens[at : at + _WORDS_PER_BLOCK], monitor) for at in starts)
        return [self._map.predict(block.over(self._tables)) for block in blocks]

    def _calibrate(self, anchors: Longs, others: Longs, monitor: Monitor) -> None:
        """Judge the map on shared words that it was fitted without, from frequent to used once."""
        words, stage = self.words, "Checking the fit"
        chosen = _spread(np.flatnonzero(words.rows[anchors] < RANKED_WORDS), _WORDS_JUDGED)
        others = _spread(others[words.rows[others] < RANKED_WORDS], _WORDS_JUDGED // 3)
        rest = self._predict(others, stage, monitor)
        predicted = _joined([Prediction(*(each[chosen] for each in self._map.held_out())), *rest])
        tokens, directions = np.append(anchors[chosen], others), self._map.directions(predicted)

        signs = _signs(predicted, self.text.counts[tokens])
        cosines = np.einsum("ij,ij->i", directions, words.directions(tokens))
        gram = signs.T @ signs + np.eye(len(_PRIOR_CALIBRATION))
        self._calibration = np.linalg.solve(gram, signs.T @ cosines + _PRIOR_CALIBRATION)
        right = are_right(words.space, directions, words.rows[tokens], monitor)
        self.thresholds = fit_thresholds(signs @ self._calibration, right)
        """The expected cosines at which confidence becomes medium, and high."""

    def _find_shifts(self, anchors: Longs, others: Longs, monitor: Monitor) -> list[int]:
        words, counts = self.words, self.text.counts
        held_out = self._map.held_out(words.families[anchors])
        others = others[counts[others] >= FEWEST_USES]
        predicted = _joined([held_out, *self._predict(others, "Looking for shifts", monitor)])
        tokens = np.append(anchors, others)
        truths = words.directions(tokens)
        shares = words.space.counts[words.rows[tokens]] / words.space.total_count
        tested = SharedWords(
            self._map.fits(predicted, truths),
            truths,
            words.families[tokens],
            counts[tokens],
            shares * self.text.tokens,
        )
        shifted: list[int] = tokens[are_shifted(tested)].tolist()
        return shifted


def _joined(parts: Sequence[Prediction]) -> Prediction:
    return Prediction(*map(np.vstack, zip(*parts, strict=True)))


def _signs(predicted: Prediction, uses: Longs) -> Doubles:
    """What tells how good a prediction is: the uses, its length, and the two readings' cosine.

    A phrase has no use left if each of its uses overlaps repeated text.
    """
    agreement = np.einsum("ij,ij->i", unit(predicted.mapped), predicted.direct)
    sizes = np.linalg.norm(predicted.mapped, axis=1)
    return np.column_stack([np.ones(len(uses)), np.log(uses.clip(1, 100)), sizes, agreement])


def _spread(items: Longs, most: int) -> Longs:
    return items[np.linspace(0, len(items), min(most, len(items)), endpoint=False).astype(np.int64)]
