"""Fitting the map from contexts to the base on a corpus's known words, and testing it on them."""

from collections.abc import Callable, Iterator, Sequence, Set
from contextlib import closing
from functools import partial
from itertools import chain, compress
from typing import TypeVar

import numpy as np

from rarevec.adaptation.descriptions import Describer, Descriptions, weight_across_lines
from rarevec.adaptation.estimates import UNTESTED_CALIBRATION, Estimates, features, fit_calibration
from rarevec.adaptation.mapping import ContextMap, MapFitter, Prediction
from rarevec.adaptation.shifts import FEWEST_USES, goes_along, other_forms, shifted_tokens
from rarevec.adaptation.trained import TrainedVectors
from rarevec.adaptation.words import CorpusWords
from rarevec.contexts.findings import Findings
from rarevec.contexts.indexed import IndexedCorpus
from rarevec.contexts.postings import evenly
from rarevec.inference.confidence import RANKED_WORDS, are_right, chance_inputs, fit_chances
from rarevec.inference.fused.stems import StemIndex
from rarevec.model.model import Model
from rarevec.monitor import Monitor, part
from rarevec.runtime.blas import one_blas_thread
from rarevec.runtime.executor import Workers, map_on_threads, meanwhile
from rarevec.vectors.arrays import Doubles, Longs, Mask, unit

Result = TypeVar("Result")

WORD_ARRAYS = "rows", "is_stop_word", "shared", "families"

_MOST_ANCHORS = 4400
"""Fitting takes time in proportion to the cube of their number."""
_WORDS_PER_BLOCK = 256
_ANCHORS_JUDGED, _OTHERS_JUDGED, _FEWEST_JUDGED = 1050, 350, 30
_PRIOR_LOG_ODDS = np.array([-3.7, 11.3])
"""Of being right, by `chance_inputs`. It is usual for the starter."""
_LOW_LOG_ODDS = np.array([-2.0, 0.0])
"""For a corpus that shares too few words with the base to say anything."""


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
        describer = Describer.of(text, words, trained, across_lines)
        learner = _Learner(text, base, words, describer, workers)
        anchors = learner.anchors
        described = learner.describe_anchors(part(whole, 0.2))
        fitter = MapFitter(described, words.directions(anchors), part(whole, 0.3))
        # Each of the two has steps that keep only one core busy.
        with meanwhile(partial(learner.calibrate, fitter), part(whole, 0.1)) as calibrated:
            shifted = learner.find_shifts(fitter, part(whole, 0.25))
            is_misleading = np.isin(words.families[anchors], words.families[list(shifted)])
            context_map, held_out = fitter.refit_without(np.flatnonzero(is_misleading))
            calibration, log_odds = calibrated()
        of_anchors = Estimates.of(
            context_map, calibration, described.words, fitter.inputs, held_out
        )
        # The rotation of a sound anchor was fitted on it, and would bring back its base's meaning.
        of_anchors.rotated[~is_misleading] = 0
    arrays = {
        "calibration": calibration,
        "log_odds": log_odds,
        "trained_ids": trained.ids,
        "trained_vectors": trained.vectors,
        **{name: getattr(words, name) for name in WORD_ARRAYS},
        **context_map._asdict(),
        **of_anchors._asdict(),
    }
    records = {"shifted": list(shifted.items()), "across_lines": across_lines}
    return Findings(arrays, records)


class _Learner:
    def __init__(
        self,
        text: IndexedCorpus,
        base: Model,
        words: CorpusWords,
        describer: Describer,
        workers: Workers,
    ) -> None:
        self._text, self._words, self._describer = text.distinct, words, describer
        self._whole_text, self._base, self._workers = text, base, workers
        self.anchors, self._others = np.split(words.shared, [_MOST_ANCHORS])

    def describe_anchors(self, monitor: Monitor) -> Descriptions:
        describe = self._describer.describe_tokens
        blocks = list(self._in_blocks(describe, self.anchors, "Counting contexts", monitor))
        return Descriptions.joined(blocks or [describe([])])

    def calibrate(self, fitter: MapFitter, monitor: Monitor) -> tuple[Doubles, Doubles]:
        """The coefficients of the expected cosine, and those that make log odds of it.

        The map is judged on shared words that it was fitted without, from frequent to used once.
        """
        words, anchors = self._words, self.anchors
        chosen = evenly(np.flatnonzero(self._can_judge(anchors)), _ANCHORS_JUDGED)
        others = evenly(self._others[self._can_judge(self._others)], _OTHERS_JUDGED)
        if len(chosen) < _FEWEST_JUDGED:
            is_fitted = len(anchors) >= _FEWEST_JUDGED
            return UNTESTED_CALIBRATION, _PRIOR_LOG_ODDS if is_fitted else _LOW_LOG_ODDS
        held_out = Prediction._make(field[chosen] for field in fitter.held_out())
        predicted = _joined([held_out, *self._predict(fitter, others, "Checking the fit", monitor)])
        tokens = np.append(anchors[chosen], others)
        directions = fitter.map.directions(predicted)
        calibration = fit_calibration(predicted, np.vecdot(directions, words.directions(tokens)))
        inputs = chance_inputs(features(predicted) @ calibration)
        right = are_right(words.space, directions, words.rows[tokens], monitor, is_common=True)
        return calibration, fit_chances(inputs, right, _PRIOR_LOG_ODDS)

    def find_shifts(self, fitter: MapFitter, monitor: Monitor) -> dict[int, int]:
        """The shifted words, most used first, each with the most used of its shifted forms."""
        words, counts, stage = self._words, self._text.counts, "Looking for shifts"
        others = self._others[counts[self._others] >= FEWEST_USES]
        tokens, held_out = (
            np.append(self.anchors, others),
            fitter.held_out(words.families[self.anchors]),
        )
        fits, uses, start = np.empty(len(tokens), np.float32), np.empty(len(tokens), np.int64), 0
        for predicted in chain([held_out], self._predict(fitter, others, stage, monitor)):
            block = slice(start, start := start + len(predicted.uses))
            fits[block] = fitter.map.agreement(predicted, words.directions(tokens[block]))
            uses[block] = predicted.uses
        shifted = shifted_tokens(self._whole_text, self._base, words, tokens, fits, uses)
        main_forms = other_forms(self._text, self._base, words, shifted)
        pairs = np.array(list(main_forms.items()), np.int64).reshape(-1, 2)
        others = np.setdiff1d(pairs, self.anchors)
        predicted = _joined([held_out, *self._predict(fitter, others, stage, monitor)])
        rows = np.zeros(len(counts), np.int64)
        rows[np.append(self.anchors, others)] = np.arange(len(predicted.uses))
        own, of_main = (Prediction._make(field[at] for field in predicted) for at in rows[pairs.T])
        fits = fitter.map.agreement(own, words.directions(pairs[:, 0]))
        goes = goes_along(fits, np.vecdot(unit(own.mapped), unit(of_main.mapped)))
        found = {token: token for token in shifted} | dict(compress(main_forms.items(), goes))
        return dict(sorted(found.items(), key=lambda pair: -counts[pair[0]]))

    def _can_judge(self, tokens: Longs) -> Mask:
        """A vector that was learned from this very text would agree with it in any case."""
        rows, uses = self._words.rows[tokens], self._text.postings.counts[tokens]
        seen = self._words.space.counts[rows] + self._base.pseudo_count
        can_judge: Mask = (np.abs(seen - uses) > uses // 4) & (rows < RANKED_WORDS)
        return can_judge

    def _predict(
        self, fitter: MapFitter, tokens: Longs, stage: str, monitor: Monitor
    ) -> Iterator[Prediction]:
        return self._in_blocks(
            partial(_predict, self._describer, fitter.map), tokens, stage, monitor
        )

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


def _joined(blocks: Sequence[Prediction]) -> Prediction:
    return Prediction._make(map(np.concatenate, zip(*blocks, strict=True)))
