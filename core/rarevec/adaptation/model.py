"""All that is learned from one corpus for one base: each word's direction there, and the shifts.

It is learned once, and then kept in the cache.
"""

from collections.abc import Collection, Sequence, Set
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import NamedTuple, Self

import numpy as np

from rarevec.adaptation.contexts import (
    WORDS_NAMED,
    ContextCounter,
    Contexts,
    Descriptions,
    trained_vectors,
)
from rarevec.adaptation.mapping import ContextMap, MapFitter, Prediction
from rarevec.adaptation.shifts import FEWEST_USES, SharedWords, are_shifted
from rarevec.adaptation.text import NO_USES, DistinctText, Uses
from rarevec.adaptation.words import CorpusWords
from rarevec.corpus.encoded import Corpus
from rarevec.corpus.findings import Findings, FindingsEntry
from rarevec.corpus.repeats import first_uses
from rarevec.inference.confidence import RANKED_WORDS, are_right, fit_thresholds
from rarevec.model.model import Model
from rarevec.monitor import Memo, Monitor
from rarevec.vectors.arrays import Doubles, Floats, Longs, unit

ADAPTATION_VERSION = 3
"""Raise it when adapting gives other vectors, or stores other arrays. Stored models and earlier
results are then out of date."""

_MOST_ANCHORS = 4400
"""Fitting takes time in proportion to the cube of their number."""
_WORDS_PER_BLOCK = 256
_WORDS_JUDGED = 1050
_PRIOR_CALIBRATION = np.array([0.0, 0.04, 0.8, 0.0])
"""The expected cosine by `_features`, from which a corpus's own words move it."""
_WORD_ARRAYS = "rows", "is_stop_word", "shared", "families"


class ContextEstimate(NamedTuple):
    """What its contexts say of a word."""

    direction: Floats
    rotated: Floats
    """A second direction, which keeps the word apart from the base's words."""
    expected_cosine: float
    uses: int
    contexts: tuple[str, ...]
    """The most telling ones."""


class _Estimates(NamedTuple):
    """The fields of `ContextEstimate`, with a row for each of several words."""

    directions: Floats
    rotated: Floats
    expected_cosines: Doubles
    uses: Longs
    context_ids: Longs
    """Filled up with -1."""


class AdaptedModel:
    """`adapted_model` and `fit` make one. `phrases` are those likely to be asked for, in order."""

    def __init__(
        self,
        corpus: Corpus,
        phrases: Sequence[str],
        base: Model,
        monitor: Monitor,
        learned: Findings,
    ) -> None:
        arrays, records = learned
        is_first = np.unpackbits(arrays["is_first"], count=corpus.length).view(bool)
        self.text = text = DistinctText.keeping(corpus, is_first)
        self.words = words = CorpusWords(
            base.space(monitor), *(arrays[name] for name in _WORD_ARRAYS)
        )
        self.shifted: list[int] = records["shifted"]
        """The ids of the known words that the corpus uses in another meaning, most used first."""
        self.thresholds: list[float] = records["thresholds"]
        """The expected cosines at which confidence becomes medium, and high."""
        self._counter = ContextCounter(text, words, records["across_lines"])
        self._tables = words.directions(np.arange(len(text.words))), arrays["trained"]
        self._map = ContextMap._make(arrays[name] for name in ContextMap._fields)
        self._calibration = arrays["calibration"]
        self._of_anchors = _Estimates._make(arrays[name] for name in _Estimates._fields)
        anchors = words.shared[: len(self._of_anchors.uses)].tolist()
        self._anchor_positions = {token: at for at, token in enumerate(anchors)}

        # BLAS rounding depends on the batch's size, so each word is always in the same block.
        self._order = np.lexsort((-corpus.counts, words.rows >= 0))
        self._positions, self._blocks = np.argsort(self._order), Memo()
        self._phrases = phrases
        self._phrase_positions = {phrase: at for at, phrase in enumerate(phrases)}

    @classmethod
    def fit(
        cls,
        corpus: Corpus,
        phrases: Sequence[str],
        base: Model,
        stop_words: Set[str],
        monitor: Monitor,
    ) -> Self:
        """Learn from the corpus, whatever the cache holds, and store nothing."""
        return cls(corpus, phrases, base, monitor, _learn(corpus, base, stop_words, monitor))

    def estimate(self, token: int, monitor: Monitor) -> ContextEstimate:
        """From all the uses of a token."""
        if (at := self._anchor_positions.get(token)) is not None:
            return self._row(self._of_anchors, at)
        block, at = divmod(int(self._positions[token]), _WORDS_PER_BLOCK)

        def estimate_block() -> _Estimates:
            tokens = self._order[block * _WORDS_PER_BLOCK :][:_WORDS_PER_BLOCK]
            return self._estimate(list(map(self.text.uses_of, tokens.tolist())), monitor)

        return self._row(self._blocks.get(block, estimate_block, monitor), at)

    def estimate_phrase(self, phrase: str, uses: Uses, monitor: Monitor) -> ContextEstimate:
        """From all its `uses`."""
        if (position := self._phrase_positions.get(phrase)) is None:
            return self.estimate_uses(uses, (), monitor)
        block, at = divmod(position, _WORDS_PER_BLOCK)

        def estimate_block() -> _Estimates:
            phrases = self._phrases[block * _WORDS_PER_BLOCK :][:_WORDS_PER_BLOCK]
            return self._estimate([self.text.find(text) or NO_USES for text in phrases], monitor)

        return self._row(self._blocks.get(("phrases", block), estimate_block, monitor), at)

    def estimate_uses(
        self, uses: Uses, excluded: Collection[int], monitor: Monitor
    ) -> ContextEstimate:
        """From these uses of a word or a phrase, without the `excluded` ids as contexts."""
        return self._row(self._estimate([uses], monitor, excluded), 0)

    def _estimate(
        self, words: Sequence[Uses], monitor: Monitor, excluded: Collection[int] = ()
    ) -> _Estimates:
        described = self._counter.count(words, monitor, excluded).over(self._tables)
        counts = np.array([len(uses.places) for uses in words])
        predicted = self._map.predict(described)
        return _estimates(self._map, self._calibration, predicted, described, counts)

    def _row(self, estimates: _Estimates, at: int) -> ContextEstimate:
        direction, rotated, expected, uses, ids = (field[at] for field in estimates)
        contexts = tuple(self.text.words[token] for token in ids.tolist() if token >= 0)
        return ContextEstimate(direction, rotated, float(expected), int(uses), contexts)


def adapted_model(
    corpus: Corpus, phrases: Sequence[str], base: Model, stop_words: Set[str], monitor: Monitor
) -> AdaptedModel:
    """Load the model, or fit and store it. `corpus` and `phrases` are those of the `Terms`."""
    learn = partial(_learn, corpus, base, stop_words, monitor)
    return _entry(corpus, phrases, base, stop_words, monitor).load_or_make(learn, monitor)


def stored_model(
    corpus: Corpus, phrases: Sequence[str], base: Model, stop_words: Set[str], monitor: Monitor
) -> AdaptedModel | None:
    """What `adapted_model` has stored, if anything."""
    return _entry(corpus, phrases, base, stop_words, monitor).load(monitor)


def _entry(
    corpus: Corpus, phrases: Sequence[str], base: Model, stop_words: Set[str], monitor: Monitor
) -> FindingsEntry[AdaptedModel]:
    depends_on = ADAPTATION_VERSION, base.vectors_fingerprint, sorted(stop_words)
    open_model = partial(AdaptedModel, corpus, phrases, base, monitor)
    return FindingsEntry("adapted", corpus, depends_on, open_model)


def _learn(corpus: Corpus, base: Model, stop_words: Set[str], monitor: Monitor) -> Findings:
    is_first = first_uses(corpus.read_ids(0, corpus.length), monitor)
    text = DistinctText.keeping(corpus, is_first)
    words = CorpusWords.of(text, base.space(monitor), stop_words, monitor)
    learner = _Learner(text, words, monitor)
    calibration, thresholds = learner.calibrate()
    shifted = learner.find_shifts()

    anchors = learner.anchors
    is_misleading = np.isin(words.families[anchors], words.families[shifted])
    context_map, held_out = learner.fitter.refit_without(np.flatnonzero(is_misleading))
    of_anchors = _estimates(
        context_map, calibration, held_out, learner.described, text.counts[anchors]
    )
    # The rotation of a sound anchor was fitted on it, and would bring back its base's meaning.
    of_anchors.rotated[~is_misleading] = 0
    arrays = {
        "is_first": np.packbits(is_first),
        "trained": learner.tables[1],
        "calibration": calibration,
        **{name: getattr(words, name) for name in _WORD_ARRAYS},
        **context_map._asdict(),
        **of_anchors._asdict(),
    }
    across_lines = float(learner.counter.across_lines)
    return Findings(
        arrays, {"shifted": shifted, "thresholds": thresholds, "across_lines": across_lines}
    )


class _Learner:
    """Fits the map on the *anchors*, which are the most used shared words, and tests it."""

    def __init__(self, text: DistinctText, words: CorpusWords, monitor: Monitor) -> None:
        self._text, self._words, self._monitor = text, words, monitor
        self.anchors, self._others = np.split(words.shared, [_MOST_ANCHORS])
        self.counter = ContextCounter(text, words)
        # Training keeps to one thread, which leaves a core for counting.
        with ThreadPoolExecutor(1, "rarevec-counting") as pool:
            counting = pool.submit(self._count, self.anchors)
            in_base = words.directions(np.arange(len(text.words)))
            self.tables = in_base, trained_vectors(text, monitor)
            self.described = counting.result().over(self.tables)
        truths, uses = words.directions(self.anchors), text.counts[self.anchors]
        self.fitter = MapFitter(self.described, truths, uses, monitor)

    def calibrate(self) -> tuple[Doubles, list[float]]:
        """The coefficients of the expected cosine, and the thresholds of confidence.

        The map is judged on shared words that it was fitted without, from frequent to used once.
        """
        words, anchors, others = self._words, self.anchors, self._others
        chosen = _spread(np.flatnonzero(words.rows[anchors] < RANKED_WORDS), _WORDS_JUDGED)
        others = _spread(others[words.rows[others] < RANKED_WORDS], _WORDS_JUDGED // 3)
        held_out = Prediction(*(field[chosen] for field in self.fitter.held_out()))
        predicted = _joined([held_out, *self._predict(others, "Checking the fit")])
        tokens, directions = (
            np.append(anchors[chosen], others),
            self.fitter.map.directions(predicted),
        )

        features = _features(predicted, self._text.counts[tokens])
        cosines = np.einsum("ij,ij->i", directions, words.directions(tokens))
        gram = features.T @ features + np.eye(len(_PRIOR_CALIBRATION))
        calibration = np.linalg.solve(gram, features.T @ cosines + _PRIOR_CALIBRATION)
        right = are_right(words.space, directions, words.rows[tokens], self._monitor)
        return calibration, fit_thresholds(features @ calibration, right)

    def find_shifts(self) -> list[int]:
        words, counts = self._words, self._text.counts
        held_out = self.fitter.held_out(words.families[self.anchors])
        others = self._others[counts[self._others] >= FEWEST_USES]
        predicted = _joined([held_out, *self._predict(others, "Looking for shifts")])
        tokens = np.append(self.anchors, others)
        truths = words.directions(tokens)
        shares = words.space.counts[words.rows[tokens]] / words.space.total_count
        tested = SharedWords(
            self.fitter.map.agreement(predicted, truths),
            truths,
            words.families[tokens],
            counts[tokens],
            shares * self._text.tokens,
        )
        shifted: list[int] = tokens[are_shifted(tested)].tolist()
        return shifted

    def _count(self, tokens: Longs) -> Contexts:
        return self.counter.count(list(map(self._text.uses_of, tokens.tolist())), self._monitor)

    def _predict(self, tokens: Longs, stage: str) -> list[Prediction]:
        starts = self._monitor.track(range(0, len(tokens), _WORDS_PER_BLOCK), stage)
        blocks = (self._count(tokens[at : at + _WORDS_PER_BLOCK]) for at in starts)
        return [self.fitter.map.predict(block.over(self.tables)) for block in blocks]


def _estimates(
    context_map: ContextMap,
    calibration: Doubles,
    predicted: Prediction,
    described: Descriptions,
    uses: Longs,
) -> _Estimates:
    # With no context at all, what is left is the corpus's mean, which is no evidence.
    has_contexts = np.any([part.any(axis=1) for part in described.parts], axis=0)
    expected = (_features(predicted, uses) @ calibration).clip(0.02, 0.95) * has_contexts
    context_ids = np.full((len(uses), WORDS_NAMED), -1)
    for row, ids in zip(context_ids, described.words, strict=True):
        row[: len(ids)] = ids
    directions, rotated = context_map.directions(predicted), context_map.rotated(described)
    return _Estimates(directions, rotated, expected, uses, context_ids)


def _joined(parts: Sequence[Prediction]) -> Prediction:
    return Prediction(*map(np.vstack, zip(*parts, strict=True)))


def _features(predicted: Prediction, uses: Longs) -> Doubles:
    """What tells how good a prediction is: the uses, its length, and its two estimates' cosine.

    A phrase has no use left if each of its uses overlaps repeated text.
    """
    agreement = np.einsum("ij,ij->i", unit(predicted.mapped), predicted.direct)
    sizes = np.linalg.norm(predicted.mapped, axis=1)
    return np.column_stack([np.ones(len(uses)), np.log(uses.clip(1, 100)), sizes, agreement])


def _spread(items: Longs, most: int) -> Longs:
    return items[np.linspace(0, len(items), min(most, len(items)), endpoint=False).astype(np.int64)]
