"""The figure of a comparison: how each word differs in meaning, and in frequency."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from rarevec.comparison.result import FALSE_DISCOVERY_RATE, CorpusComparison, WordDifference
from rarevec_gui.plots.canvas import Canvas, series_colour
from rarevec_gui.plots.drawing import Drawing
from rarevec_gui.plots.labels import FURTHEST, LabelRoom, faded

_WORDS_NAMED = 14
_HEADROOM = 0.2
"""Above the highest dot, as a share of its height. Most labels stand there."""
_REACH = 60
"""Pixels from its dot, for a word that the user did not ask for."""
_FEWEST_PIXELS_PER_TICK = 45
_DOT_RADIUS = 4
_LEAST_P = 1e-30


class DifferenceMeasure(NamedTuple):
    heading: str
    height: Callable[[WordDifference], float | None]
    is_significant: Callable[[WordDifference], bool]


DIFFERENCE_MEASURES = {
    "Meaning": DifferenceMeasure(
        "Difference in meaning (score)",
        lambda word: None if word.reason else word.score,
        lambda word: word.is_significant,
    ),
    "Frequency": DifferenceMeasure(
        "Evidence of a difference in frequency (−log₁₀ p)",
        lambda word: -math.log10(max(word.frequency_p_value, _LEAST_P)),
        lambda word: word.is_frequency_significant,
    ),
}


@dataclass(frozen=True, kw_only=True, eq=False)
class DifferenceDrawing(Drawing):
    comparison: CorpusComparison
    measure: str
    named: frozenset[str]
    """The words to label. By default the highest, and first the significant."""

    def draw(self, canvas: Canvas) -> None:
        heading, height, is_significant = DIFFERENCE_MEASURES[self.measure]
        heights = {word: y for word in self.comparison.words if (y := height(word)) is not None}
        words = sorted(heights, key=lambda word: (is_significant(word), heights[word]))[::-1]
        canvas.heading(
            f"{heading}. Large blue dots are significant (FDR {FALSE_DISCOVERY_RATE:.0%})."
        )
        reach = max(1, *(abs(word.log_ratio.value) for word in words)) * 1.08
        canvas.foot("Frequency ratio: “{}” ÷ “{}”".format(*self.comparison.names))
        canvas.axes((-reach, reach), (0, max(*heights.values(), 0.5) * (1 + _HEADROOM)))
        step = math.ceil(2 * reach * _FEWEST_PIXELS_PER_TICK / max(canvas.area.width(), 1))
        powers = range(-step * int(reach / step), int(reach) + 1, step)
        canvas.level_ticks({power: f"{'1/' * (power < 0)}{2 ** abs(power):,}" for power in powers})
        canvas.line([canvas.at(0, 0), canvas.at(0, math.inf)], faded(canvas.muted, 0.4), 0.7)
        dots = {word: canvas.at(word.log_ratio.value, heights[word]) for word in words}
        canvas.spots += [(QRectF(dot, dot), word) for word, dot in dots.items()]
        canvas.dots([dots[w] for w in words if not is_significant(w)], faded(canvas.muted, 0.4), 3)
        canvas.dots([dots[w] for w in words if is_significant(w)], series_colour(0), 5)
        self._label(canvas, dots)

    def _label(self, canvas: Canvas, dots: dict[WordDifference, QPointF]) -> None:
        """Among thousands of dots, a word that finds no free place is left unnamed."""
        places = np.array([dot.toTuple() for dot in dots.values()])
        room = LabelRoom(canvas.area, places, _DOT_RADIUS)
        chosen = [word for word in dots if word.term in self.named]
        for word in chosen or list(dots)[:_WORDS_NAMED]:
            if box := canvas.label(room, word.term, dots[word], FURTHEST if chosen else _REACH):
                canvas.spots.append((box, word))
