"""Each related word's cosine over the moves of fine-tuning."""

import html
from pathlib import Path

import pyqtgraph as pg
from PySide6.QtGui import QGuiApplication, QPalette

from rarevec.inference.paper import Replay
from rarevec_gui.plots.plot import Plot, series_colour, series_pen, series_symbol, thinned

_MOST_POINTS = 1200
_PICTURE_SIZE = (720, 540)


class CosinePlot(Plot):
    """Draws the moves so far in full colour, and those to come faintly."""

    def __init__(self) -> None:
        super().__init__("Cosine to each related word over the moves")
        self.area.setLabels(bottom="Move")
        self.area.getAxis("left").enableAutoSIPrefix(False)
        for side in ("left", "bottom"):
            self.area.getAxis(side).setStyle(maxTickLevel=1)
        self.curves: list[pg.PlotDataItem] = []
        self._outlines: list[pg.PlotDataItem] = []
        self._words: tuple[str, ...] = ()
        self._cursor = self.area.addLine(x=0)
        self._dots = pg.ScatterPlotItem(size=10, pen=None)
        self.area.addItem(self._dots)

    def show_replay(self, replay: Replay) -> None:
        self._words, count = replay.tuning.words, len(replay.tuning.words)
        while len(self.curves) < count:
            pen = series_pen(len(self.curves))
            self._outlines.append(self.area.plot(pen=pen))
            self._outlines[-1].setOpacity(0.5)
            self.curves.append(self.area.plot(pen=pen))
        states = thinned(replay.last, _MOST_POINTS // count)
        for number, (curve, outline) in enumerate(zip(self.curves, self._outlines, strict=True)):
            curve.setData([])
            outline.setData([])
            if number < count:
                outline.setData(states, replay.cosines[states, number])
        self.area.setXRange(0, max(replay.last, 1), padding=0.03)
        self.area.setYRange(float(replay.cosines.min()), float(replay.cosines.max()), padding=0.08)
        # Left alone, the axis would mark fractions of a move.
        spacing = (1, 1) if replay.last < 10 else (None, None)
        self.area.getAxis("bottom").setTickSpacing(*spacing)

    def show_state(self, replay: Replay, state: int) -> None:
        cosines = replay.cosines[state]
        numbers, states = range(len(cosines)), thinned(state, _MOST_POINTS // len(cosines))
        for number in numbers:
            self.curves[number].setData(states, replay.cosines[states, number])
        brushes, symbols = list(map(series_colour, numbers)), list(map(series_symbol, numbers))
        self._dots.setData([state] * len(cosines), cosines, brush=brushes, symbol=symbols)
        self._cursor.setValue(state)

    def save(self, path: Path) -> None:
        """On screen, the plot beside it names the curves. A picture needs a legend of its own."""
        legend = pg.LegendItem(colCount=4, labelTextColor=QGuiApplication.palette().text().color())
        for number, word in enumerate(self._words):
            pen = series_pen(number)
            sample = pg.PlotDataItem(
                [0], pen=pen, symbol=series_symbol(number), symbolBrush=pen.brush(), symbolPen=None
            )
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
