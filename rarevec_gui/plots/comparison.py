"""The figure of a comparison: how each word differs in meaning, and in frequency."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QPen

from rarevec.comparison.result import FALSE_DISCOVERY_RATE, CorpusComparison, WordDifference
from rarevec.vectors.arrays import Longs
from rarevec_gui.plots.drawing import LINE, Canvas, Drawing, faded
from rarevec_gui.plots.plot import series_colour

_WORDS_NAMED = 14
_HEADROOM = 0.2
"""Above the highest dot, as a share of its height. Most labels stand there."""
_FURTHEST = 140
"""Pixels from its dot, for a word that the user chose. Any other may go half as far."""
_POINTS_OF_A_LINE = 32
_STEPS = range(-_FURTHEST, _FURTHEST + 1, 10)
_OFFSETS = np.array(
    sorted(((x, y) for x in _STEPS for y in _STEPS if y <= 0), key=lambda at: math.hypot(*at))
)
"""Where a label's middle may stand, in pixels from its dot: beside it or above it."""
_WIDEST_NAME = 150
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


class _Room:
    """Hands out places for labels that cover no dot, no label and no line to a label."""

    def __init__(self, size: QSize, dots: Longs) -> None:
        self._limits = np.array(size.toTuple()) + 1
        self._is_marked = np.zeros(self._limits, bool)
        """For each pixel, whether a dot's middle or a line is on it."""
        self._is_label = np.zeros(self._limits, bool)
        self._is_marked[self._pixels(dots)] = True

    def take(self, dot: Longs, size: Longs, reach: float) -> QRectF | None:
        corners, (width, height), gap = dot + _OFFSETS - size // 2, size.tolist(), _DOT_RADIUS
        is_inside = ((corners >= gap) & (corners + size < self._limits)).all(axis=1)
        for x, y in corners[is_inside & (np.hypot(*_OFFSETS.T) <= reach)].tolist():
            box = np.s_[x : x + width, y : y + height]
            around = np.s_[x - gap : x + width + gap, y - gap : y + height + gap]
            if self._is_label[box].any() or self._is_marked[around].any():
                continue
            end = dot.clip((x, y), (x + width, y + height))
            line = self._pixels(np.linspace(dot, end, _POINTS_OF_A_LINE).astype(np.int64))
            if not self._is_label[line].any():
                self._is_marked[line] = self._is_label[box] = True
                return QRectF(x, y, width, height)
        return None

    def _pixels(self, points: Longs) -> tuple[Longs, ...]:
        return tuple(points.clip(0, self._limits - 1).T)


@dataclass(frozen=True, kw_only=True, eq=False)
class DifferenceDrawing(Drawing):
    comparison: CorpusComparison
    measure: str
    named: frozenset[str]
    """The words to label. By default the highest."""

    def draw(self, canvas: Canvas) -> None:
        heading, height, is_significant = DIFFERENCE_MEASURES[self.measure]
        heights = {word: y for word in self.comparison.words if (y := height(word)) is not None}
        words = sorted(heights, key=heights.__getitem__, reverse=True)
        canvas.heading(
            f"{heading}. Large blue dots are significant (FDR {FALSE_DISCOVERY_RATE:.0%})."
        )
        reach = max(1, *(abs(word.log_ratio.value) for word in words)) * 1.08
        foot = QRectF(0, canvas.area.bottom() - LINE, canvas.area.right() + 12, LINE)
        canvas.write("Frequency ratio: “{}” ÷ “{}”".format(*self.comparison.names), foot)
        canvas.area.adjust(0, 0, 0, -2 * LINE - 8)
        canvas.axes((-reach, reach), (0, max(heights[words[0]], 0.5) * (1 + _HEADROOM)))
        step = math.ceil(2 * reach * _FEWEST_PIXELS_PER_TICK / max(canvas.area.width(), 1))
        for power in range(-step * int(reach / step), int(reach) + 1, step):
            canvas.tick(
                power, f"{'1/' * (power < 0)}{2 ** abs(power):,}", 2 * _FEWEST_PIXELS_PER_TICK
            )
        canvas.line([canvas.at(0, 0), canvas.at(0, math.inf)], faded(canvas.muted, 0.4), 0.7)
        dots = {word: canvas.at(word.log_ratio.value, heights[word]) for word in words}
        canvas.spots += [(QRectF(dot, dot), word) for word, dot in dots.items()]
        for kind, colour, size in (
            (False, faded(canvas.muted, 0.4), 3),
            (True, series_colour(0), 5),
        ):
            canvas.painter.setPen(QPen(colour, size, c=Qt.PenCapStyle.RoundCap))
            canvas.painter.drawPoints(
                [dots[word] for word in words if is_significant(word) == kind]
            )
        self._label(canvas, dots)

    def _label(self, canvas: Canvas, dots: dict[WordDifference, QPointF]) -> None:
        """Among thousands of dots, a word that finds no free place is left unnamed."""
        corner = canvas.area.topLeft()
        places = np.array([(dot - corner).toPoint().toTuple() for dot in dots.values()])
        room = _Room(canvas.area.size().toSize().expandedTo(QSize(1, 1)), places)
        chosen = [
            (word, at) for word, at in zip(dots, places, strict=True) if word.term in self.named
        ]
        for word, place in chosen or list(zip(dots, places, strict=True))[:_WORDS_NAMED]:
            size = np.array([math.ceil(min(canvas.width(word.term) + 4, _WIDEST_NAME)), LINE - 2])
            if box := room.take(place, size, _FURTHEST if chosen else _FURTHEST / 2):
                box.translate(corner)
                end = np.clip(
                    dots[word].toTuple(), box.topLeft().toTuple(), box.bottomRight().toTuple()
                )
                canvas.line([dots[word], QPointF(*end)], faded(canvas.muted, 0.7), 0.7)
                canvas.write(word.term, box)
                canvas.spots.append((box, word))
                canvas.labels.append((word.term, box))
