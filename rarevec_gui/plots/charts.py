"""Charts of a corpus's words, of a training run and of benchmarks."""

import math
from collections.abc import Mapping, Sequence

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QMouseEvent

from rarevec.corpus.encoded import Frequencies
from rarevec.errors import counted
from rarevec.evaluation.scores import ScoredPair
from rarevec.evaluation.tables import Curve
from rarevec_gui.plots.canvas import LINE, Align, Canvas, padded, series_colour
from rarevec_gui.plots.labels import faded
from rarevec_gui.plots.plot import Plot

_BELOW_ONE = -0.3
"""Where the line stands for θ = 0, which a logarithmic axis lacks."""
_GRIP = 8
"""Pixels from the line, within which it can be dragged."""
_SHIFT = 0.005
"""Curves lie this share of the axis apart, so that their error bars do not hide each other."""


def _decades(most: float) -> dict[float, str]:
    """The logarithms 0, 1, 2… as 1, 10, 100…"""
    units = "", "k", "M", "G", "T"
    return {power: f"{10 ** (power % 3)}{units[power // 3]}" for power in range(int(most) + 1)}


class RankFrequencyPlot(Plot):
    """Each word's uses against its rank, with a line at θ that can be dragged."""

    dragged = Signal(int)
    """Carries θ all the while the line moves."""
    dropped = Signal(int)

    def __init__(self) -> None:
        self.curve: list[list[float]] = []
        self.is_movable, self.is_moving, self._theta = True, False, 0
        super().__init__("Uses of each word by its rank")

    def show_frequencies(self, frequencies: Frequencies) -> None:
        self.curve = np.log10(np.column_stack(frequencies.curve())).tolist()
        self.redraw()

    def show_theta(self, theta: int) -> None:
        self._theta = theta
        self.redraw()

    def draw(self, canvas: Canvas) -> None:
        if not self.curve:
            return
        last, highest = max(self.curve[-1][0], 1) + 0.1, max(self.curve[0][1], 2) + 0.1
        canvas.heading("Uses")
        canvas.foot("Rank of the word")
        canvas.axes((0, last), (_BELOW_ONE, highest), _decades(highest))
        canvas.level_ticks(_decades(last))
        rare = QRectF(canvas.at(0, self._level), canvas.area.bottomRight())
        canvas.painter.fillRect(rare, faded(series_colour(1), 0.18))
        canvas.line([canvas.at(*point) for point in self.curve], series_colour(0), 2)
        canvas.line([rare.topLeft(), rare.topRight()], series_colour(1), 2)
        canvas.mark(rare.topLeft() + QPointF(2 * LINE, 0), 1, series_colour(1), 6)
        note = QRectF(rare.left() + 3 * LINE, rare.top() - LINE - 2, rare.width(), LINE)
        canvas.write(f"Rare: up to {counted(self._theta, 'use')}", note, Align.AlignLeft)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.is_moving = event.button() == Qt.MouseButton.LeftButton and self._grips(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        shapes, may_drag = Qt.CursorShape, self.is_moving or self._grips(event)
        self.setCursor(shapes.SizeVerCursor if may_drag else shapes.ArrowCursor)
        if self.is_moving and (canvas := self.canvas):
            down = canvas.area.top(), canvas.area.bottom()
            level = float(np.interp(event.position().y(), down, canvas.ys[::-1]))
            self.show_theta(0 if level < _BELOW_ONE / 2 else round(10**level))
            self.dragged.emit(self._theta)

    def mouseReleaseEvent(self, _: QMouseEvent) -> None:
        if self.is_moving:
            self.is_moving = False
            self.dropped.emit(self._theta)

    @property
    def _level(self) -> float:
        return math.log10(self._theta) if self._theta else _BELOW_ONE

    def _grips(self, event: QMouseEvent) -> bool:
        line = self.canvas.at(0, self._level).y() if self.canvas else math.inf
        return self.is_movable and abs(event.position().y() - line) <= _GRIP


class LossPlot(Plot):
    def __init__(self) -> None:
        self.curve: list[tuple[float, float]] = []
        super().__init__("Loss during training")

    def show_losses(self, losses: Mapping[float, float]) -> None:
        self.curve = sorted(point for point in losses.items() if math.isfinite(point[1]))
        self.redraw()

    def draw(self, canvas: Canvas) -> None:
        canvas.heading("Loss (lower is better)")
        canvas.foot("Share of the run")
        canvas.axes((-0.02, 1.04), padded([loss for _, loss in self.curve] or [0, 1]))
        canvas.level_ticks(".0%")
        canvas.line([canvas.at(*point) for point in self.curve], series_colour(0), 2)


class RatingPlot(Plot):
    """Human ratings against cosines, a dot for each pair. `clicked` carries the `ScoredPair`."""

    def __init__(self) -> None:
        self._pairs: list[ScoredPair] = []
        super().__init__("Human rating against cosine")

    def show_pairs(self, pairs: Sequence[ScoredPair]) -> None:
        self._pairs = [scored for scored in pairs if scored.cosine is not None]
        self.redraw()

    def name_of(self, thing: object) -> str:
        return f"{thing.pair.first} – {thing.pair.second}" if isinstance(thing, ScoredPair) else ""

    def draw(self, canvas: Canvas) -> None:
        canvas.heading("Cosine")
        canvas.foot("Human rating")
        if places := [(scored.pair.rating, scored.cosine or 0) for scored in self._pairs]:
            ratings, cosines = zip(*places, strict=True)
            canvas.axes(padded(ratings), padded(cosines))
            canvas.level_ticks()
            dots = [canvas.at(*place) for place in places]
            canvas.dots(dots, faded(series_colour(0), 0.75), 7)
            canvas.spots += zip(map(QRectF, dots, dots), self._pairs, strict=True)


class SweepPlot(Plot):
    """Scores over the quantity that an experiment varies."""

    def __init__(self) -> None:
        self._x_heading, self._curves = "", dict[str, Curve]()
        super().__init__("Scores of the experiment")

    def show_curves(self, x_heading: str, curves: Mapping[str, Curve]) -> None:
        self._x_heading, self._curves = x_heading, dict(curves)
        self.redraw()

    def draw(self, canvas: Canvas) -> None:
        if not (points := [point for curve in self._curves.values() for point in curve]):
            return
        ticks: dict[float, str] = {x: str(x) for x, *_ in points}
        canvas.heading("Spearman")
        canvas.keep_margin(self._curves)
        canvas.foot(self._x_heading)
        canvas.axes(padded(list(ticks)), padded([y for point in points for y in point[1:]]))
        canvas.level_ticks(ticks)
        for number, curve in enumerate(self._curves.values()):
            shift = (number - (len(self._curves) - 1) / 2) * _SHIFT * (max(ticks) - min(ticks))
            bars = [[canvas.at(x + shift, y) for y in figures] for x, *figures in curve]
            canvas.line([bar[0] for bar in bars], colour := series_colour(number), 2)
            for middle, *ends in bars:
                canvas.line(ends, faded(colour, 0.6), 1)
                canvas.mark(middle, number, colour)
        canvas.name_ends([(name, curve[-1][1]) for name, curve in self._curves.items()])
