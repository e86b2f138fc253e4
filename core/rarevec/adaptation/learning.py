"""Fitting the map from contexts to the base on a corpus's known words, and testing it on them."""

from collections.abc import Callable, Iterator, Sequence, Set
from contextlib import closing
from functools import partial
from itertools import chain
from typing import TypeVar

import numpy as np

from rarevec.adaptation.descriptions import Describer, Descriptions, weight_across_lines
from rarevec.adaptation.estimates import Estimates, features
from rarevec.adaptation.mapping import ContextMap, MapFitter, Prediction
from rarevec.adaptation.shifts import FEWEST_USES, SharedWords, are_shifted
from rarevec.adaptation.trained import TrainedVectors
from rarevec.adaptation.words import CorpusWords
from rarevec.contexts.findings import Findings
from rarevec.contexts.indexed import IndexedCorpus
from rarevec.contexts.postings import evenly
from rarevec.inference.confidence import RANKED_WORDS, are_right, fit_thresholds
from rarevec.inference.fused.stems import StemIndex
from rarevec.model.model import Model
from rarevec.monitor import Monitor, part
from rarevec.runtime.blas import one_blas_thread
from rarevec.runtime.executor import Workers, map_on_threads, meanwhile
from rarevec.vectors.arrays import Doubles, Longs

Result = TypeVar("Result")

WORD_ARRAYS = "rows", "is_stop_word", "shared", "families"

_MOST_ANCHORS = 4400
"""Fitting takes time in proportion to the cube of their number."""
_WORDS_PER_BLOCK = 256
_ANCHORS_JUDGED, _OTHERS_JUDGED = 1050, 350
_PRIOR_CALIBRATION = np.array([0.0, 0.04, 0.8, 0.0])
"""The expected cosine by `features`, from which a corpus's own words move it."""


@one_blas_thread()
def learn(
    text: IndexedCorpus,
    await_trained: Callable[[], TrainedVectors],
    base: Model,
    stop_words: Set[str],
    workers: Workers,
    monitor: Monitor,
) -> Findings:
    """The *anchors*, on which the map is fitted, are the most used words that the base has too."""
    with part(monitor) as whole:
        words = CorpusWords.of(text.distinct, base.space(whole), stop_words, part(whole, 0.1))
        across_lines = weight_across_lines(text, words)
        words.space.from_spellings(StemIndex, whole)  # For later, while training still runs.
        trained = await_trained()
        learner = _Learner(text, words, Describer.of(text, words, trained, across_lines), workers)
        anchors = learner.anchors
        described = learner.describe_anchors(part(whole, 0.2))
        uses = text.distinct.counts[anchors]
        fitter = MapFitter(described, words.directions(anchors), uses, part(whole, 0.3))
        # Each of the two has steps that keep only one core busy.
        with meanwhile(partial(learner.calibrate, fitter), part(whole, 0.1)) as calibrated:
            shifted = learner.find_shifts(fitter, part(whole, 0.25))
            is_misleading = np.isin(words.families[anchors], words.families[shifted])
            context_map, held_out = fitter.refit_without(np.flatnonzero(is_misleading))
            calibration, thresholds = calibrated()
        of_anchors = Estimates.of(
            context_map, calibration, described.words, fitter.inputs, held_out, uses
        )
        # The rotation of a sound anchor was fitted on it, and would bring back its base's meaning.
        of_anchors.rotated[~is_misleading] = 0
    arrays = {
        "calibration": calibration,
        "trained_ids": trained.ids,
        "trained_vectors": trained.vectors,
        **{name: getattr(words, name) for name in WORD_ARRAYS},
        **context_map._asdict(),
        **of_anchors._asdict(),
    }
    records = {"shifted": shifted, "thresholds": thresholds, "across_lines": across_lines}
    return Findings(arrays, records)


class _Learner:
    def __init__(
        self, text: IndexedCorpus, words: CorpusWords, describer: Describer, workers: Workers
    ) -> None:
        self._text, self._words, self._describer = text.distinct, words, describer
        self._workers = workers
        self.anchors, self._others = np.split(words.shared, [_MOST_ANCHORS])

    def describe_anchors(self, monitor: Monitor) -> Descriptions:
        describe = self._describer.describe_tokens
        blocks = list(self._in_blocks(describe, self.anchors, "Counting contexts", monitor))
        return Descriptions.joined(blocks or [describe([])])

    def calibrate(self, fitter: MapFitter, monitor: Monitor) -> tuple[Doubles, list[float]]:
        """The coefficients of the expected cosine, and the thresholds of confidence.

        The map is judged on shared words that it was fitted without, from frequent to used once.
        """
        words, anchors, others = self._words, self.anchors, self._others
        chosen = evenly(np.flatnonzero(words.rows[anchors] < RANKED_WORDS), _ANCHORS_JUDGED)
        others = evenly(others[words.rows[others] < RANKED_WORDS], _OTHERS_JUDGED)
        held_out = Prediction(*(field[chosen] for field in fitter.held_out()))
        predict = partial(_predict, self._describer, fitter.map)
        blocks = [held_out, *self._in_blocks(predict, others, "Checking the fit", monitor)]
        predicted = Prediction(*map(np.vstack, zip(*blocks, strict=True)))
        tokens, directions = np.append(anchors[chosen], others), fitter.map.directions(predicted)

        inputs = features(predicted, self._text.counts[tokens])
        cosines = np.vecdot(directions, words.directions(tokens))
        gram = inputs.T @ inputs + np.eye(len(_PRIOR_CALIBRATION))
        calibration = np.linalg.solve(gram, inputs.T @ cosines + _PRIOR_CALIBRATION)
        right = are_right(words.space, directions, words.rows[tokens], monitor)
        return calibration, fit_thresholds(inputs @ calibration, right)

    def find_shifts(self, fitter: MapFitter, monitor: Monitor) -> list[int]:
        words, counts = self._words, self._text.counts
        others = self._others[counts[self._others] >= FEWEST_USES]
        tokens = np.append(self.anchors, others)
        truths, fits = words.directions(tokens), np.empty(len(tokens), np.float32)
        predict, start = partial(_predict, self._describer, fitter.map), 0
        held_out = fitter.held_out(words.families[self.anchors])
        for predicted in chain(
            [held_out], self._in_blocks(predict, others, "Looking for shifts", monitor)
        ):
            block = slice(start, start := start + len(predicted.mapped))
            fits[block] = fitter.map.agreement(predicted, truths[block])
        shares = words.space.counts[words.rows[tokens]] / words.space.total_count
        expected_uses = shares * self._text.tokens
        tested = SharedWords(fits, truths, words.families[tokens], counts[tokens], expected_uses)
        shifted: list[int] = tokens[are_shifted(tested)].tolist()
        return shifted

    def _in_blocks(
        self, work: Callable[[Sequence[int]], Result], tokens: Longs, stage: str, monitor: Monitor
    ) -> Iterator[Result]:
        if not (starts := range(0, len(tokens), _WORDS_PER_BLOCK)):
            return
        blocks = (tokens[start : start + _WORDS_PER_BLOCK].tolist() for start in starts)
        with closing(map_on_threads(work, blocks, self._workers, monitor)) as results:
            for _, result in zip(monitor.track(starts, stage), results, strict=True):
                yield result


def _predict(describer: Describer, context_map: ContextMap, tokens: Sequence[int]) -> Prediction:
    return context_map.predict(context_map.inputs(describer.describe_tokens(tokens)))
