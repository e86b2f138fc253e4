"""Charts of a corpus's words, of a training run and of benchmarks."""

import html
import math
from collections.abc import Mapping, Sequence

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QPalette

from rarevec.corpus.encoded import Frequencies
from rarevec.errors import counted
from rarevec.evaluation.scores import ScoredPair
from rarevec.evaluation.tables import Curve
from rarevec_gui.plots.plot import Plot, series_colour, series_pen, series_style
from rarevec_gui.wording import plain_tooltip

_BELOW_ONE = -0.3
"""Where the line stands for θ = 0, which a logarithmic axis lacks."""
_OPACITY = 0.55
_SHIFT = 0.005
"""Curves lie this share of the axis apart, so that their error bars do not hide each other."""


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


class RatingPlot(Plot):
    """Human ratings against cosines, a dot for each pair."""

    clicked = Signal(object)
    """Carries the `ScoredPair`."""

    def __init__(self) -> None:
        super().__init__("Human rating against cosine")
        self.area.setLabels(left="Cosine", bottom="Human rating")
        self._pairs: list[ScoredPair] = []
        self._ring = self.add_marks(size=15, brush=None)
        self.dots = self.add_marks(size=7, pen=None, hoverable=True, hoverSize=11)
        self.dots.opts["tip"] = None  # pyqtgraph's own would read the words as markup.
        self.dots.sigClicked.connect(
            lambda _, dots: self.clicked.emit(self._pairs[dots[0].index()])
        )
        self.dots.sigHovered.connect(lambda _, dots: self._hover([dot.index() for dot in dots]))

    def show_pairs(self, pairs: Sequence[ScoredPair]) -> None:
        self._pairs = [each for each in pairs if each.cosine is not None]
        self.dots.setData(*_places(self._pairs))
        self.ring([])

    def ring(self, pairs: Sequence[ScoredPair]) -> None:
        self._ring.setData(*_places([each for each in pairs if each.cosine is not None]))

    def recolour(self, palette: QPalette) -> None:
        super().recolour(palette)
        colour = palette.accent().color()
        colour.setAlphaF(_OPACITY)
        self.dots.setBrush(colour)
        self._ring.setPen(palette.text().color(), width=2)

    def _hover(self, places: list[int]) -> None:
        """Name the pair that a click would open."""
        pair = self._pairs[places[0]].pair if places else None
        self.area.vb.setToolTip(plain_tooltip(f"{pair.first} – {pair.second}" if pair else ""))
        self.area.setCursor(
            Qt.CursorShape.PointingHandCursor if pair else Qt.CursorShape.ArrowCursor
        )


def _places(pairs: Sequence[ScoredPair]) -> tuple[list[float], list[float | None]]:
    return [each.pair.rating for each in pairs], [each.cosine for each in pairs]


class SweepPlot(Plot):
    """Scores over the quantity that an experiment varies."""

    def __init__(self) -> None:
        super().__init__("Scores of the experiment")
        self.area.setLabels(left="Spearman")
        # In a column of its own, where it covers no curve.
        self._legend = pg.LegendItem(verSpacing=-4, frame=False)
        self._legend.setAcceptedMouseButtons(Qt.MouseButton.NoButton)
        self.area.layout.addItem(self._legend, 2, 3, Qt.AlignmentFlag.AlignVCenter)
        self.curves: dict[str, pg.PlotDataItem] = {}

    def show_curves(self, x_heading: str, curves: Mapping[str, Curve]) -> None:
        self.area.clear()
        self._legend.clear()
        self.curves = {}
        ticks = sorted({x for curve in curves.values() for x, *_ in curve})
        self.area.setLabel("bottom", html.escape(x_heading))
        self.bottom.setTicks([[(x, str(x)) for x in ticks]])
        for number, (name, curve) in enumerate(curves.items()):
            x, y, low, high = np.transpose(curve)
            x = x + (number - (len(curves) - 1) / 2) * _SHIFT * np.ptp(ticks)
            bars = pg.ErrorBarItem(
                x=x, y=y, top=high - y, bottom=y - low, pen=series_colour(number)
            )
            bars.setOpacity(0.6)
            self.area.addItem(bars)
            self.curves[name] = self.area.plot(x, y, symbolSize=8, **series_style(number))
            self._legend.addItem(self.curves[name], html.escape(name))
        self._legend.setMaximumSize(self._legend.layout.preferredSize())

    def recolour(self, palette: QPalette) -> None:
        super().recolour(palette)
        self._legend.setLabelTextColor(palette.text().color())
        for _, label in self._legend.items:
            label.setText(label.text)  # A label takes its colour only with its text.
