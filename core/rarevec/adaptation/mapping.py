"""The map from a word's contexts to its direction in the base, fitted on the words of both."""

from collections.abc import Sequence
from itertools import zip_longest
from typing import NamedTuple

import numpy as np

from rarevec.adaptation.descriptions import Descriptions
from rarevec.adaptation.ridge import KernelRidge, kernel
from rarevec.monitor import Monitor
from rarevec.vectors.arrays import Floats, Longs, lengths, unit, whitening

_PART_WEIGHTS = np.array([1, 0.7, 0.7, 1, 0.5, 0.5], np.float32)
_RIDGE, _SOUND_USES = 0.4, 10
"""An anchor with this many uses counts half as much as a frequent one."""
_PRIOR_ANCHORS, _PRIOR_DIRECT = 50, 0.3
"""With few anchors, means stay near zero, and the contexts' own direction has this weight."""
_WHITENING = 0.25
_NEGLIGIBLE = 1e-10
"""A share of the largest squared singular value. Less is rounding."""
_MEAN_KEPT = np.float32(0.5)


class MapInputs(NamedTuple):
    """Each has a row for each word."""

    joined: Floats
    """The centred parts of its description, at length 1."""
    direct: Floats
    uses: Longs


class Prediction(NamedTuple):
    """Each has a row for each word."""

    mapped: Floats
    """The regression's result, less the mean of the corpus's words. It is longer if it is surer."""
    direct: Floats
    """The direction of the base's vectors of the contexts, less the corpus's mean."""
    uses: Longs


class ContextMap(NamedTuple):
    """The *anchors* are the shared words that it was fitted on."""

    part_means: Floats
    """Of the parts of the anchors' descriptions, one after another."""
    direct_map: Floats
    """From the wide contexts over the base to the direct estimate."""
    anchor_inputs: Floats
    mean: Floats
    """Of the anchors' directions in the base."""
    coefficients: Floats
    direct_weight: Floats
    """One number."""
    sharpening: Floats
    rotation: Floats

    def inputs(self, words: Descriptions) -> MapInputs:
        return _inputs(words, self.part_means, self.direct_map)

    def predict(self, inputs: MapInputs) -> Prediction:
        mapped = kernel(inputs.joined, self.anchor_inputs) @ self.coefficients
        return Prediction(mapped + self.direct_weight * inputs.direct, inputs.direct, inputs.uses)

    def without_own_anchors(
        self, predicted: Prediction, anchors: Sequence[Sequence[int]]
    ) -> Prediction:
        """Nearly as if each word's `anchors` had been left out of the fit. -1 stands for none.

        The words of a phrase were fitted in its contexts, and would bring back their meanings in
        the base. All that an anchor adds to a prediction lies along its own coefficients.
        """
        mapped = predicted.mapped.copy()
        for column in zip_longest(*anchors, fillvalue=-1):
            (rows,) = np.greater_equal(column, 0).nonzero()
            added = unit(self.coefficients[np.array(column)[rows]])
            mapped[rows] -= np.vecdot(mapped[rows], added).clip(0)[:, None] * added
        return predicted._replace(mapped=mapped)

    def directions(self, predicted: Prediction) -> Floats:
        """Regression draws every word towards a few main axes, and slight whitening undoes that."""
        sizes = np.linalg.norm(predicted.mapped, axis=1, keepdims=True)
        return unit(unit(predicted.mapped @ self.sharpening) * sizes + _MEAN_KEPT * self.mean)

    def rotated(self, inputs: MapInputs) -> Floats:
        """A pure rotation of the contexts, which also holds what no word of the base explains."""
        return unit(inputs.joined @ self.rotation)

    def agreement(self, predicted: Prediction, truths: Floats) -> Floats:
        """How well base vectors suit the contexts, by the map and by the direct estimate."""
        direct = unit(predicted.direct + _MEAN_KEPT * unit(self.part_means[: len(self.mean)]))
        cosines: Floats = np.einsum("ij,ij->i", self.directions(predicted) + direct, truths) / 2
        return cosines


class MapFitter:
    """Fits `map` on all the anchors. It has no rotation until `refit_without` is called."""

    def __init__(self, anchors: Descriptions, truths: Floats, monitor: Monitor) -> None:
        size = len(truths) + _PRIOR_ANCHORS
        means = [part.sum(axis=0) / size for part in anchors.parts]
        part_means, mean = np.concatenate(means), truths.sum(axis=0) / size
        direct_map = whitening(anchors.parts[0] - means[0], _WHITENING)
        inputs, self._direct, uses = self.inputs = _inputs(anchors, part_means, direct_map)
        self._truths, self._targets = truths, truths - mean
        ridges = (_RIDGE * (1 + _SOUND_USES / uses.clip(1))).astype(np.float32)
        self._ridge = KernelRidge(inputs, ridges, "Fitting to the corpus", monitor)
        self._coefficients = self._ridge.coefficients(self._targets)
        # The direct estimate is added at the weight that best explains the held-out errors.
        explained = float(np.vdot(self._ridge.errors(self._coefficients), self._direct))
        weight = max(explained + _PRIOR_ANCHORS * _PRIOR_DIRECT, 0) / size
        self._direct_weight = np.array(weight, np.float32)
        self.map = ContextMap(
            part_means=part_means,
            direct_map=direct_map,
            anchor_inputs=inputs,
            mean=mean,
            coefficients=self._coefficients,
            direct_weight=self._direct_weight,
            sharpening=whitening(self.held_out().mapped, _WHITENING),
            rotation=np.zeros(0, np.float32),
        )

    def held_out(self, groups: Longs | None = None) -> Prediction:
        """For each anchor, by a map that was fitted without it, or without its group."""
        return self._held_out_prediction(self._ridge.errors(self._coefficients, groups))

    def refit_without(self, misleading: Longs) -> tuple[ContextMap, Prediction]:
        """The map that is fitted without these anchors, and its held-out prediction of each."""
        coefficients, errors = self._ridge.without(self._coefficients, misleading)
        truths = self._truths.copy()
        truths[misleading] = 0
        rotation = _nearest_rotation(self.map.anchor_inputs.T @ truths)
        refitted = self.map._replace(coefficients=coefficients, rotation=rotation)
        return refitted, self._held_out_prediction(errors)

    def _held_out_prediction(self, errors: Floats) -> Prediction:
        mapped = self._targets - errors + self._direct_weight * self._direct
        return Prediction(mapped, self._direct, self.inputs.uses)


def _nearest_rotation(matrix: Floats) -> Floats:
    """U·Vᵀ of its SVD, which comes sooner from the small matrix MᵀM. Empty axes become zeros."""
    squares, axes = np.linalg.eigh(matrix.T.astype(float) @ matrix)
    sizes = np.sqrt(np.where(squares > _NEGLIGIBLE * squares[-1], squares, np.inf))
    return np.asarray(matrix @ (axes / sizes @ axes.T), np.float32)


def _inputs(words: Descriptions, part_means: Floats, direct_map: Floats) -> MapInputs:
    joined, start = np.hstack(words.parts), 0
    for part, weight in zip(words.parts, _PART_WEIGHTS, strict=True):
        columns = slice(start, start := start + part.shape[1])
        centred = joined[:, columns]
        centred -= part_means[columns]
        centred *= (weight * part.any(axis=1) / lengths(centred))[:, None]
    direct = unit(joined[:, : len(direct_map)] @ direct_map)
    joined /= lengths(joined)[:, None]
    return MapInputs(joined, direct, words.uses)
