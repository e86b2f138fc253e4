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
_PRIOR_CALIBRATION = np.array([-0.1, 0.05, 1.0, -0.1])
"""The expected cosine by `features`, as is usual for the starter."""
UNTESTED_CALIBRATION = np.array([0.15, 0.08, 0, 0])
"""Where no word can test the map, only the number of uses counts."""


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
    """Those that counted."""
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
    ) -> Self:
        # With no context at all, what is left is the corpus's mean, which is no evidence.
        has_contexts = inputs.joined.any(axis=1)
        expected = (features(predicted) @ calibration).clip(_LEAST_EXPECTED, _MOST_EXPECTED)
        directions, rotated = context_map.directions(predicted), context_map.rotated(inputs)
        return cls(directions, rotated, expected * has_contexts, inputs.uses, context_ids)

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
        uses = np.zeros(len(requests), np.int64)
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
            words = [requests[at].uses for at in rows]
            described = self.describer.describe(words, excluded)
            inputs = self.map.inputs(described)
            tokens = [[self.anchor_rows.get(token, -1) for token in uses.tokens] for uses in words]
            predicted = self.map.without_own_anchors(self.map.predict(inputs), tokens)
            put(rows, Estimates.of(self.map, self.calibration, described.words, inputs, predicted))
        return estimates


def features(predicted: Prediction) -> Doubles:
    """What tells how good a prediction is: the uses, its length, and its two estimates' cosine."""
    mapped, direct, uses = predicted
    sizes, log_uses = np.linalg.norm(mapped, axis=1), np.log(uses.clip(1, _ENOUGH_USES))
    return np.column_stack([np.ones(len(uses)), log_uses, sizes, np.vecdot(unit(mapped), direct)])


def fit_calibration(predicted: Prediction, cosines: Floats) -> Doubles:
    """The coefficients that make an expected cosine of the `features`."""
    inputs = features(predicted)
    gram = inputs.T @ inputs + np.eye(inputs.shape[1])
    return np.asarray(np.linalg.solve(gram, inputs.T @ cosines + _PRIOR_CALIBRATION))
