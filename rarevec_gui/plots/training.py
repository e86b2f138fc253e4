"""The plots that go with training: which words are rare, and the loss of a run."""

import math
from collections.abc import Mapping

import pyqtgraph as pg
from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QPalette

from rarevec.corpus.word_uses import Frequencies
from rarevec.errors import counted
from rarevec_gui.plots.plot import Plot, series_colour, series_pen

_BELOW_ONE = -0.3
"""Where the line stands for θ = 0, which a logarithmic axis lacks."""


class _Decades(pg.AxisItem):  # type: ignore[misc]
    """Labels the logarithms 0, 1, 2… as 1, 10, 100…"""

    def tickValues(self, least: float, most: float, _: float) -> list[tuple[float, list[int]]]:
        return [(1, list(range(max(0, math.ceil(least)), math.floor(most) + 1)))]

    def tickStrings(self, values: list[int], *_: float) -> list[str]:
        return [f"{10 ** (value % 3)}{['', 'k', 'M', 'G', 'T'][value // 3]}" for value in values]


class RankFrequencyPlot(Plot):
    """Each word's uses against its rank, with a line at θ that can be dragged."""

    dragged = Signal(int)
    """Carries θ all the while the line moves."""
    dropped = Signal(int)

    def __init__(self) -> None:
        super().__init__("Uses of each word by its rank")
        self.axes = self.left, self.bottom = _Decades("left"), _Decades("bottom")
        self.area.setAxisItems({"left": self.left, "bottom": self.bottom})
        self.area.setLabels(left="Uses", bottom="Rank of the word")
        self.curve = self.add_long_curve()
        tint = series_colour(1)
        tint.setAlpha(45)
        self._rare = pg.LinearRegionItem(
            orientation="horizontal", brush=tint, pen=pg.mkPen(None), movable=False
        )
        self.line = pg.InfiniteLine(
            angle=0, movable=True, pen=series_pen(1), hoverPen=pg.mkPen(series_colour(1), width=5)
        )
        self.line.addMarker("<|>", 0.06, 11)
        self.line.setCursor(Qt.CursorShape.SizeVerCursor)
        self._label = pg.InfLineLabel(self.line, position=0.1, anchors=[(0, 1), (0, 1)])
        for item in (self._rare, self.line):
            self.area.addItem(item, ignoreBounds=True)
        self.line.sigDragged.connect(lambda: self.dragged.emit(self._shade()))
        self.line.sigPositionChangeFinished.connect(lambda: self.dropped.emit(self._shade()))

    def show_frequencies(self, frequencies: Frequencies) -> None:
        ranks, counts = ([math.log10(each) for each in axis] for axis in frequencies.curve())
        self.curve.setData(ranks, counts)
        highest = max(counts[0], 2)
        self.line.setBounds((_BELOW_ONE, highest))
        self.area.setRange(xRange=(0, max(ranks[-1], 1)), yRange=(_BELOW_ONE, highest))

    def show_theta(self, theta: int) -> None:
        self.line.setValue(math.log10(theta) if theta else _BELOW_ONE)
        self._shade(theta)

    def recolour(self, palette: QPalette) -> None:
        super().recolour(palette)
        if hasattr(self, "_label"):
            self._label.setColor(palette.text().color())

    def _shade(self, theta: int | None = None) -> int:
        height = self.line.value()
        if theta is None:
            theta = 0 if height < _BELOW_ONE / 2 else round(10**height)
        self._rare.setRegion((-1, height))
        self._label.setFormat(f"Rare: up to {counted(theta, 'use')}")
        return theta


class LossPlot(Plot):
    def __init__(self) -> None:
        super().__init__("Loss during training")
        self.area.setLabels(left="Loss (lower is better)", bottom="Share of the run (%)")
        self.area.setXRange(0, 100, padding=0.03)
        self.curve = self.add_long_curve()

    def show_losses(self, losses: Mapping[float, float]) -> None:
        shares = sorted(losses)
        self.curve.setData([100 * share for share in shares], [losses[share] for share in shares])
