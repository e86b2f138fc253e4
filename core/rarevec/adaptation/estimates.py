"""What their contexts say of a block of words, as arrays."""

from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple, Self

import numpy as np

from rarevec.adaptation.descriptions import WORDS_NAMED, Describer
from rarevec.adaptation.mapping import ContextMap, MapInputs, Prediction
from rarevec.contexts.postings import Uses
from rarevec.vectors.arrays import Doubles, Floats, Ids, Longs, unit

_LEAST_EXPECTED, _MOST_EXPECTED = 0.02, 0.95
_ENOUGH_USES = 100
"""More do not make an estimate surer."""


class Request(NamedTuple):
    """A word or a phrase to estimate."""

    uses: Uses
    excluded: Collection[int] = ()
    """Ids that are not to count as contexts."""
    has_all_uses: bool = True


class Estimates(NamedTuple):
    """Each has a row for each word."""

    directions: Floats
    rotated: Floats
    """A second direction, which keeps the word apart from the base's words."""
    expected_cosines: Doubles
    """0 for a word that has no context."""
    uses: Longs
    context_ids: Ids
    """The most telling contexts, filled up with -1."""

    @classmethod
    def of(
        cls,
        context_map: ContextMap,
        calibration: Doubles,
        context_ids: Ids,
        inputs: MapInputs,
        predicted: Prediction,
        uses: Longs,
    ) -> Self:
        # With no context at all, what is left is the corpus's mean, which is no evidence.
        has_contexts = inputs.joined.any(axis=1)
        expected = (features(predicted, uses) @ calibration).clip(_LEAST_EXPECTED, _MOST_EXPECTED)
        directions, rotated = context_map.directions(predicted), context_map.rotated(inputs)
        return cls(directions, rotated, expected * has_contexts, uses, context_ids)

    def take(self, rows: Sequence[int] | slice) -> "Estimates":
        return Estimates._make(field[rows] for field in self)


class ContextEstimator(NamedTuple):
    """It pickles, and its work releases the GIL."""

    describer: Describer
    map: ContextMap
    calibration: Doubles
    anchor_rows: Mapping[int, int]
    of_anchors: Estimates
    """Each by a map that was fitted without it."""

    def estimate(self, requests: Sequence[Request]) -> Estimates:
        directions, rotated = np.zeros((2, len(requests), self.describer.base_dim), np.float32)
        uses = np.array([request.uses.total for request in requests], np.int64)
        context_ids = np.full((len(requests), WORDS_NAMED), -1, np.int32)
        estimates = Estimates(directions, rotated, np.zeros(len(requests)), uses, context_ids)

        def put(rows: list[int], found: Estimates) -> None:
            for field, values in zip(estimates, found, strict=True):
                np.asarray(field)[rows] = values

        anchors, by_excluded = dict[int, int](), dict[frozenset[int], list[int]]()
        for at, (own, excluded, has_all_uses) in enumerate(requests):
            is_plain = len(own.tokens) == 1 and has_all_uses and not excluded
            if is_plain and own.tokens[0] in self.anchor_rows:
                anchors[at] = self.anchor_rows[own.tokens[0]]
            elif len(own.places):
                by_excluded.setdefault(frozenset(excluded), []).append(at)
        put(list(anchors), self.of_anchors.take(list(anchors.values())))
        for excluded, rows in by_excluded.items():
            described = self.describer.describe([requests[at].uses for at in rows], excluded)
            predicted = self.map.predict(inputs := self.map.inputs(described))
            put(
                rows,
                Estimates.of(
                    self.map, self.calibration, described.words, inputs, predicted, uses[rows]
                ),
            )
        return estimates


def features(predicted: Prediction, uses: Longs) -> Doubles:
    """What tells how good a prediction is: the uses, its length, and its two estimates' cosine."""
    agreement = np.vecdot(unit(predicted.mapped), predicted.direct)
    sizes, log_uses = np.linalg.norm(predicted.mapped, axis=1), np.log(uses.clip(1, _ENOUGH_USES))
    return np.column_stack([np.ones(len(uses)), log_uses, sizes, agreement])
