"""The word's path among its related words, in two dimensions."""

import numpy as np
import pyqtgraph as pg
from PySide6.QtGui import QPalette

from rarevec.inference.paper import Replay
from rarevec_gui.plots.labelled import LabelledPlot
from rarevec_gui.plots.plot import series_colour, series_symbol, thinned

_MOST_POINTS, _MOST_AVOIDED = 600, 20
_MOST_LABELS = 10
"""Further words are known by their marks, from the plot of the order."""


class PathPlot(LabelledPlot):
    """A ring marks the coarse vector, and a star the word as it is now."""

    def __init__(self) -> None:
        super().__init__("Path among the related words")
        self.area.setAspectLocked()
        self._whole = self.area.plot()
        self._whole.setOpacity(0.25)
        self.trail = self.area.plot()
        self._start = pg.ScatterPlotItem(size=9, brush=None)
        self.now = pg.ScatterPlotItem(symbol="star", size=17, pen=None)
        self.area.addItem(self._start)
        self.area.addItem(self.now)

    def show_replay(self, replay: Replay) -> None:
        numbers = range(len(replay.places))
        self.marks.setData(
            pos=replay.places,
            symbol=list(map(series_symbol, numbers)),
            brush=list(map(series_colour, numbers)),
            size=11,
        )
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
