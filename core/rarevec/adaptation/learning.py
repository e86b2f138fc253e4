"""Fitting the map from contexts to the base on a corpus's known words, and testing it on them."""

from collections.abc import Callable, Iterator, Sequence, Set
from contextlib import closing
from functools import partial
from itertools import compress
from typing import TypeVar

import numpy as np

from rarevec.adaptation.descriptions import MOST_USES, Describer, Descriptions, weight_across_lines
from rarevec.adaptation.estimates import (
    UNTESTED_CALIBRATION,
    Estimates,
    chance_inputs,
    features,
    fit_calibration,
)
from rarevec.adaptation.mapping import ContextMap, MapFitter, Prediction
from rarevec.adaptation.shifts import FEWEST_USES, goes_along, other_forms, shifted_tokens
from rarevec.adaptation.trained import TrainedVectors
from rarevec.adaptation.words import CorpusWords
from rarevec.contexts.findings import Findings
from rarevec.contexts.indexed import IndexedCorpus
from rarevec.contexts.postings import Uses, evenly
from rarevec.inference.confidence import RANKED_WORDS, are_right, fit_chances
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
        describe, uses = self._describer.describe, self._uses(self.anchors)
        blocks = list(self._in_blocks(describe, uses, "Counting contexts", monitor))
        return Descriptions.joined(blocks or [describe([])])

    def calibrate(self, fitter: MapFitter, monitor: Monitor) -> tuple[Doubles, Doubles]:
        """The coefficients of the expected cosine, and those that make log odds of it.

        The map is judged on shared words that it was fitted without, from frequent to used once.
        """
        words, anchors = self._words, self.anchors
        chosen = evenly(np.flatnonzero(self._can_judge(anchors)), _ANCHORS_JUDGED)
        others = evenly(self._others[self._can_judge(self._others)], _OTHERS_JUDGED)
        if len(chosen) < _FEWEST_JUDGED:
            return UNTESTED_CALIBRATION, _PRIOR_LOG_ODDS
        held_out = Prediction._make(field[chosen] for field in fitter.held_out())
        predicted = self._predict(held_out, fitter, others, "Checking the fit", monitor)
        tokens = np.append(anchors[chosen], others)
        directions = fitter.map.directions(predicted)
        calibration = fit_calibration(predicted, np.vecdot(directions, words.directions(tokens)))
        inputs = chance_inputs(features(predicted) @ calibration)
        right = are_right(words.space, directions, words.rows[tokens], monitor)
        return calibration, fit_chances(inputs, right, _PRIOR_LOG_ODDS)

    def find_shifts(self, fitter: MapFitter, monitor: Monitor) -> dict[int, int]:
        """The shifted words, most used first, each with the most used of its shifted forms."""
        words, counts, stage = self._words, self._text.counts, "Looking for shifts"
        others = self._others[counts[self._others] >= FEWEST_USES]
        held_out = fitter.held_out(words.families[self.anchors])
        tokens, predicted = (
            np.append(self.anchors, others),
            self._predict(held_out, fitter, others, stage, monitor),
        )
        fits = fitter.map.agreement(predicted, words.directions(tokens))
        shifted = shifted_tokens(self._whole_text, self._base, words, tokens, fits, predicted.uses)

        main_forms = other_forms(self._text, self._base, words, shifted)
        forms = np.array(list(main_forms), np.int64)
        predicted = self._predict(
            predicted, fitter, rare := np.setdiff1d(forms, tokens), stage, monitor
        )
        rows = {token: row for row, token in enumerate(np.append(tokens, rare).tolist())}
        own, of_main = (
            Prediction._make(field[[rows[token] for token in some]] for field in predicted)
            for some in (main_forms, main_forms.values())
        )
        fits = fitter.map.agreement(own, words.directions(forms))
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
        self, first: Prediction, fitter: MapFitter, tokens: Longs, stage: str, monitor: Monitor
    ) -> Prediction:
        """The `first` rows, and then one for each token."""
        predict = partial(_predict, self._describer, fitter.map)
        blocks = [first, *self._in_blocks(predict, self._uses(tokens), stage, monitor)]
        return Prediction._make(map(np.concatenate, zip(*blocks, strict=True)))

    def _uses(self, tokens: Longs) -> list[Uses]:
        return self._text.postings.sample(tokens.tolist(), MOST_USES)

    def _in_blocks(
        self,
        work: Callable[[Sequence[Uses]], Result],
        words: Sequence[Uses],
        stage: str,
        monitor: Monitor,
    ) -> Iterator[Result]:
        if not (starts := range(0, len(words), _WORDS_PER_BLOCK)):
            return
        blocks = (words[start : start + _WORDS_PER_BLOCK] for start in starts)
        with closing(map_on_threads(work, blocks, self._workers, monitor)) as results:
            for _, result in zip(monitor.track(starts, stage), results, strict=True):
                yield result


def _predict(describer: Describer, context_map: ContextMap, words: Sequence[Uses]) -> Prediction:
    return context_map.predict(context_map.inputs(describer.describe(words)))
