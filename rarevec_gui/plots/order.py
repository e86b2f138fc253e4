"""The wanted order of the related words against their present order."""

import pyqtgraph as pg
from PySide6.QtGui import QPalette

from rarevec.inference.paper import Replay
from rarevec_gui.plots.plot import Plot, series_pen, series_symbol

_AXIS_WIDTH = 100


class OrderPlot(Plot):
    """A line joins each word's two places, so two lines cross exactly where a pair is violated."""

    def __init__(self) -> None:
        super().__init__("Wanted order against present order")
        self.area.invertY()
        self.area.setXRange(0, 1, padding=0.3)
        self.area.getAxis("bottom").setTicks([[(0, "Wanted"), (1, "Now")]])
        for side in ("left", "bottom"):
            self.area.getAxis(side).setStyle(tickLength=0, hideOverlappingLabels=False)
        self.area.getAxis("left").setWidth(_AXIS_WIDTH)
        self.area.setContentsMargins(0, 22, 4, 6)
        self._lines: list[pg.PlotDataItem] = []
        self.crossings = pg.ScatterPlotItem(symbol="x", size=12, pen=None)
        self.crossings.setZValue(1)
        self.area.addItem(self.crossings)

    def show_replay(self, replay: Replay) -> None:
        names = [self.shortened(word, _AXIS_WIDTH - 8) for word in replay.tuning.words]
        while len(self._lines) < len(names):
            pen, symbol = series_pen(len(self._lines)), series_symbol(len(self._lines))
            self._lines.append(
                self.area.plot(pen=pen, symbol=symbol, symbolBrush=pen.brush(), symbolPen=None)
            )
        for line in self._lines[len(names) :]:
            line.setData([])
        self.area.getAxis("left").setTicks([list(enumerate(names))])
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
        for side in ("left", "bottom"):
            self.area.getAxis(side).setPen(palette.base().color())
            self.area.getAxis(side).setTextPen(palette.text().color())


def _crossing(i: int, j: int, ranks: list[int]) -> tuple[float, float]:
    x = (j - i) / (j - i + ranks[i] - ranks[j])
    return x, i + x * (ranks[i] - i)
