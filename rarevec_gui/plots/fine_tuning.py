"""Three views of the moves of fine-tuning: the order, the cosines and the path."""

import html
from pathlib import Path

import numpy as np
import pyqtgraph as pg
from PySide6.QtGui import QGuiApplication, QPalette

from rarevec.inference.paper import Replay
from rarevec_gui.plots.plot import (
    LabelledPlot,
    Plot,
    series_colour,
    series_pen,
    series_style,
    series_symbol,
    thinned,
)

_WIDEST_NAME = 160
_MOST_CURVE_POINTS = 1200
_PICTURE_SIZE = (720, 540)
_MOST_POINTS, _MOST_AVOIDED = 600, 20
_MOST_LABELS = 10
"""Further words are known by their marks, from the plot of the order."""


class OrderPlot(Plot):
    """The wanted order of the related words against their present order.

    A line joins each word's two places, so two lines cross exactly where a pair is violated.
    """

    def __init__(self) -> None:
        super().__init__("Wanted order against present order")
        self.area.invertY()
        self.area.setXRange(0, 1, padding=0.3)
        self.bottom.setTicks([[(0, "Wanted"), (1, "Now")]])
        for axis in self.axes:
            axis.setStyle(tickLength=0, hideOverlappingLabels=False)
        self.area.setContentsMargins(0, 22, 4, 6)
        self._lines: list[pg.PlotDataItem] = []
        self.crossings = self.add_marks(symbol="x", size=12, pen=None)
        self.crossings.setZValue(1)

    def show_replay(self, replay: Replay) -> None:
        names = [self.shortened(word, _WIDEST_NAME) for word in replay.tuning.words]
        self.left.setWidth(max(map(self.fontMetrics().horizontalAdvance, names)) + 16)
        while len(self._lines) < len(names):
            self._lines.append(self.area.plot(**series_style(len(self._lines))))
        for line in self._lines[len(names) :]:
            line.setData([])
        self.left.setTicks([list(enumerate(names))])
        self.area.setYRange(-0.5, len(names) - 0.5, padding=0)

    def show_state(self, replay: Replay, state: int) -> None:
        ranks = replay.ranks(state)
        for wanted, rank in enumerate(ranks):
            self._lines[wanted].setData([wanted, rank])
        violations = replay.tuning.violations(state)
        self.crossings.setData(pos=[_crossing(i, j, ranks) for i, j in violations])

    def recolour(self, palette: QPalette) -> None:
        super().recolour(palette)
        self.crossings.setBrush(palette.text())
        for axis in self.axes:
            axis.setPen(palette.base().color())
            axis.setTextPen(palette.text().color())


def _marks(count: int) -> dict[str, object]:
    """pyqtgraph's options for one mark of each of the first `count` series."""
    numbers = range(count)
    return {"symbol": list(map(series_symbol, numbers)), "brush": list(map(series_colour, numbers))}


def _crossing(i: int, j: int, ranks: list[int]) -> tuple[float, float]:
    x = (j - i) / (j - i + ranks[i] - ranks[j])
    return x, i + x * (ranks[i] - i)


class CosinePlot(Plot):
    """Each related word's cosine: the moves so far in full colour, and those to come faintly."""

    def __init__(self) -> None:
        super().__init__("Cosine to each related word over the moves")
        self.area.setLabels(bottom="Move")
        for axis in self.axes:
            axis.setStyle(maxTickLevel=1)
        self.curves: list[pg.PlotDataItem] = []
        self._outlines: list[pg.PlotDataItem] = []
        self._words: tuple[str, ...] = ()
        self._cursor = self.area.addLine(x=0)
        self._dots = self.add_marks(size=10, pen=None)

    def show_replay(self, replay: Replay) -> None:
        self._words, count = replay.tuning.words, len(replay.tuning.words)
        while len(self.curves) < count:
            pen = series_pen(len(self.curves))
            self._outlines.append(self.area.plot(pen=pen))
            self._outlines[-1].setOpacity(0.5)
            self.curves.append(self.area.plot(pen=pen))
        states = thinned(replay.last, _MOST_CURVE_POINTS // count)
        for number, (curve, outline) in enumerate(zip(self.curves, self._outlines, strict=True)):
            curve.setData([])
            outline.setData([])
            if number < count:
                outline.setData(states, replay.cosines[states, number])
        self.area.setXRange(0, max(replay.last, 1), padding=0.03)
        least, most = float(replay.cosines.min()), float(replay.cosines.max())
        self.area.setYRange(least - 0.01, most + 0.01, padding=0.06)
        # Left alone, the axis would mark fractions of a move.
        spacing = (1, 1) if replay.last < 10 else (None, None)
        self.bottom.setTickSpacing(*spacing)

    def show_state(self, replay: Replay, state: int) -> None:
        cosines = replay.cosines[state]
        states = thinned(state, _MOST_CURVE_POINTS // len(cosines))
        for number in range(len(cosines)):
            self.curves[number].setData(states, replay.cosines[states, number])
        self._dots.setData([state] * len(cosines), cosines, **_marks(len(cosines)))
        self._cursor.setValue(state)

    def save(self, path: Path) -> None:
        """On screen, the plot beside it names the curves. A picture needs a legend of its own."""
        legend = pg.LegendItem(colCount=4, labelTextColor=QGuiApplication.palette().text().color())
        for number, word in enumerate(self._words):
            sample = pg.PlotDataItem([0], **series_style(number))
            legend.addItem(sample, html.escape(self.shortened(word, 120)))
        size = self._view.size()
        self._view.resize(*_PICTURE_SIZE)
        self.area.layout.addItem(legend, 4, 0, 1, 3)
        self.area.layout.activate()
        legend.layout.activate()
        try:
            super().save(path)
        finally:
            self.area.layout.removeItem(legend)
            self.area.scene().removeItem(legend)
            self.area.layout.activate()
            self._view.resize(size)

    def recolour(self, palette: QPalette) -> None:
        super().recolour(palette)
        self._cursor.setPen(palette.placeholderText().color())


class PathPlot(LabelledPlot):
    """The word's path among its related words, from a ring (coarse) to a star (now)."""

    def __init__(self) -> None:
        super().__init__("Path among the related words")
        self.area.setAspectLocked()
        self._whole = self.area.plot()
        self._whole.setOpacity(0.25)
        self.trail = self.area.plot()
        self._start = self.add_marks(size=9, brush=None)
        self.now = self.add_marks(symbol="star", size=17, pen=None)

    def show_replay(self, replay: Replay) -> None:
        self.marks.setData(pos=replay.places, size=11, **_marks(len(replay.places)))
        self._whole.setData(replay.trail[thinned(replay.last, _MOST_POINTS)])
        self._start.setData(pos=replay.trail[:1])
        self.frame(np.vstack([replay.places, replay.trail]))
        passed = replay.trail[thinned(replay.last, _MOST_AVOIDED)]
        self.label(replay.tuning.words[:_MOST_LABELS], np.vstack([replay.places, passed]))

    def show_state(self, replay: Replay, state: int) -> None:
        self.trail.setData(replay.trail[thinned(state, _MOST_POINTS)])
        self.now.setData(pos=replay.trail[state : state + 1])

    def recolour(self, palette: QPalette) -> None:
        super().recolour(palette)
        for item in (self._whole, self.trail, self._start):
            item.setPen(palette.text().color())
        self.now.setBrush(palette.text())
