"""Scores over the quantity that an experiment varies."""

import html
from collections.abc import Mapping

import numpy as np
import pyqtgraph as pg
from PySide6.QtGui import QPalette

from rarevec.evaluation.tables import Curve
from rarevec_gui.plots.plot import Plot, series_colour, series_pen, series_symbol

_SHIFT = 0.005
"""Curves lie this share of the axis apart, so that their error bars do not hide each other."""


class SweepPlot(Plot):
    def __init__(self) -> None:
        super().__init__("Scores of the experiment")
        self.area.getAxis("left").enableAutoSIPrefix(False)
        self.area.setLabels(left="Spearman")
        # In a column of its own, where it covers no curve.
        self._legend = pg.LegendItem(verSpacing=-4, frame=False)
        self._legend.setAcceptedMouseButtons(pg.QtCore.Qt.MouseButton.NoButton)
        self.area.layout.addItem(self._legend, 2, 3, pg.QtCore.Qt.AlignmentFlag.AlignVCenter)
        self.curves: dict[str, pg.PlotDataItem] = {}

    def show_curves(self, x_heading: str, curves: Mapping[str, Curve]) -> None:
        self.area.clear()
        self._legend.clear()
        self.curves = {}
        ticks = sorted({x for curve in curves.values() for x, *_ in curve})
        self.area.setLabel("bottom", html.escape(x_heading))
        self.area.getAxis("bottom").setTicks([[(x, str(x)) for x in ticks]])
        for number, (name, curve) in enumerate(curves.items()):
            x, y, low, high = np.transpose(curve)
            x = x + (number - (len(curves) - 1) / 2) * _SHIFT * np.ptp(ticks)
            colour = series_colour(number)
            bars = pg.ErrorBarItem(x=x, y=y, top=high - y, bottom=y - low, pen=colour)
            bars.setOpacity(0.6)
            self.area.addItem(bars)
            marks = {"symbol": series_symbol(number), "symbolBrush": colour, "symbolPen": None}
            self.curves[name] = self.area.plot(x, y, pen=series_pen(number), symbolSize=8, **marks)
            self._legend.addItem(self.curves[name], html.escape(name))
        self._legend.setMaximumSize(self._legend.layout.preferredSize())

    def recolour(self, palette: QPalette) -> None:
        super().recolour(palette)
        self._legend.setLabelTextColor(palette.text().color())
        for _, label in self._legend.items:
            label.setText(label.text)  # A label takes its colour only with its text.
