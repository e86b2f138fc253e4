"""The map from a word's contexts to its direction in the base, fitted on the words of both."""

from typing import NamedTuple

import numpy as np

from rarevec.adaptation.contexts import Descriptions
from rarevec.adaptation.ridge import KernelRidge, kernel
from rarevec.monitor import Monitor
from rarevec.vectors.arrays import Floats, Longs, unit, whitening

_PART_WEIGHTS = np.array([1, 0.7, 0.7, 1, 0.5, 0.5], np.float32)
_RIDGE, _SOUND_USES = 0.4, 10
"""An anchor with this many uses counts half as much as a frequent one."""
_PRIOR_ANCHORS, _PRIOR_DIRECT = 50, 0.3
"""With few anchors, means stay near zero, and the contexts' own direction has this weight."""
_WHITENING = 0.25
_MEAN_KEPT = np.float32(0.5)


class Prediction(NamedTuple):
    """Each has a row for each word."""

    mapped: Floats
    """The regression's result, less the mean of the corpus's words. It is longer if it is surer."""
    direct: Floats
    """The direction of the base's vectors of the contexts, less the corpus's mean."""


class ContextMap:
    """The *anchors* are the shared words that it is fitted on. `settle` ends the fitting."""

    def __init__(
        self, anchors: Descriptions, truths: Floats, uses: Longs, monitor: Monitor
    ) -> None:
        size = len(truths) + _PRIOR_ANCHORS
        self._means = [part.sum(axis=0) / size for part in anchors.parts]
        self._mean, self._truths = truths.sum(axis=0) / size, truths
        self._direct = whitening(anchors.parts[0] - self._means[0], _WHITENING)
        self._anchors, direct = self._features(anchors)
        ridges = (_RIDGE * (1 + _SOUND_USES / uses)).astype(np.float32)
        self._ridge = KernelRidge(self._anchors, ridges, "Fitting to the corpus", monitor)
        self._coefficients = self._ridge.coefficients(truths - self._mean)
        # The direct reading is added at the weight that best explains the held-out errors.
        explained = float(np.vdot(self._ridge.errors(self._coefficients), direct))
        self._direct_weight = np.float32(max(explained + _PRIOR_ANCHORS * _PRIOR_DIRECT, 0) / size)
        self._anchors_direct = direct
        self._sharpening = whitening(self.held_out().mapped, _WHITENING)

    def held_out(self, groups: Longs | None = None) -> Prediction:
        """For each anchor, by a map that was fitted without it, or without its group."""
        return self._less(self._ridge.errors(self._coefficients, groups))

    def settle(self, misleading: Longs) -> Prediction:
        """Fit again without these anchors, and return what `held_out` would now give."""
        self._coefficients, errors = self._ridge.without(self._coefficients, misleading)
        del self._ridge
        sound = np.delete(np.arange(len(self._truths)), misleading)
        left, _, right = np.linalg.svd(self._anchors[sound].T @ self._truths[sound], False)
        self._rotation: Floats = left @ right
        return self._less(errors)

    def predict(self, words: Descriptions) -> Prediction:
        features, direct = self._features(words)
        mapped = kernel(features, self._anchors) @ self._coefficients
        return Prediction(mapped + self._direct_weight * direct, direct)

    def directions(self, predicted: Prediction) -> Floats:
        """Regression draws every word towards a few main axes, and slight whitening undoes that."""
        sizes = np.linalg.norm(predicted.mapped, axis=1, keepdims=True)
        return unit(unit(predicted.mapped @ self._sharpening) * sizes + _MEAN_KEPT * self._mean)

    def rotated(self, words: Descriptions) -> Floats:
        """A pure rotation of the contexts, which also holds what no word of the base explains."""
        return unit(self._features(words)[0] @ self._rotation)

    def fits(self, predicted: Prediction, truths: Floats) -> Floats:
        """How well base vectors suit the contexts, by the map and by the direct reading."""
        direct = unit(predicted.direct + _MEAN_KEPT * unit(self._means[0]))
        fits: Floats = np.einsum("ij,ij->i", self.directions(predicted) + direct, truths) / 2
        return fits

    def _features(self, words: Descriptions) -> tuple[Floats, Floats]:
        centred = [
            unit(part - mean * part.any(axis=1, keepdims=True))
            for part, mean in zip(words.parts, self._means, strict=True)
        ]
        weighted = [part * weight for part, weight in zip(centred, _PART_WEIGHTS, strict=True)]
        return unit(np.hstack(weighted)), unit(centred[0] @ self._direct)

    def _less(self, errors: Floats) -> Prediction:
        mapped, direct = self._truths - self._mean - errors, self._anchors_direct
        return Prediction(mapped + self._direct_weight * direct, direct)
