"""The figure of a comparison: how each word differs in meaning, and in frequency."""

import html
import math
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pyqtgraph as pg
from pyqtgraph.GraphicsScene.mouseEvents import MouseClickEvent
from PySide6.QtCore import QPointF, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QPalette

from rarevec.comparison.result import FALSE_DISCOVERY_RATE, CorpusComparison, WordDifference
from rarevec.vectors.arrays import Longs
from rarevec_gui.plots.plot import LabelledPlot, series_colour
from rarevec_gui.wording import plain_tooltip

_WORDS_NAMED = 18
_HEADROOM = 0.2
"""Above the highest dot, as a share of its height. Most labels stand there."""
_FURTHEST, _POINTS_OF_A_LINE = 84, 16
_STEPS = range(-_FURTHEST, _FURTHEST + 1, 7)
_OFFSETS = np.array(
    sorted(((x, y) for x in _STEPS for y in _STEPS if y <= 0), key=lambda at: math.hypot(*at))
)
"""Where a label's middle may stand, in pixels from its dot: beside it or above it."""
_WIDEST_NAME = 150
_FEWEST_PIXELS_PER_TICK, _CLICK_PIXELS, _DOT_RADIUS = 45, 8, 4


class _Ratios(pg.AxisItem):  # type: ignore[misc]
    """Labels the binary logarithms -1, 0, 1… as 1/2, 1, 2…"""

    def tickValues(self, least: float, most: float, pixels: float) -> list[tuple[int, list[int]]]:
        step = max(1, math.ceil((most - least) * _FEWEST_PIXELS_PER_TICK / max(pixels, 1)))
        return [(step, list(range(step * math.ceil(least / step), math.floor(most) + 1, step)))]

    def tickStrings(self, values: list[int], *_: float) -> list[str]:
        return [f"{'1/' if value < 0 else ''}{2 ** abs(value):,}" for value in values]


class _Room:
    """Hands out places for labels that cover no dot, no label and no line to a label."""

    def __init__(self, size: QSize, dots: Longs) -> None:
        self._limits = np.array(size.toTuple()) + 1
        self._is_marked = np.zeros(self._limits, bool)
        """For each pixel, whether a dot's middle or a line is on it."""
        self._is_label = np.zeros(self._limits, bool)
        self._is_marked[self._pixels(dots)] = True

    def take(self, dot: Longs, size: Longs) -> QRectF | None:
        corners, (width, height), gap = dot + _OFFSETS - size // 2, size.tolist(), _DOT_RADIUS
        is_inside = ((corners >= gap) & (corners + size < self._limits)).all(axis=1)
        for x, y in corners[is_inside].tolist():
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


class DifferencePlot(LabelledPlot):
    clicked = Signal(object)
    """Carries the `WordDifference`."""

    def __init__(self) -> None:
        super().__init__("Differences in meaning and in frequency")
        self.axes = self.left, self.bottom = self.left, _Ratios("bottom")
        self.area.setAxisItems({"bottom": self.bottom})
        self.area.setLabel("left", "Difference in meaning (score)")
        self.left.setTickSpacing(levels=[(0.2, 0)])
        self._even = pg.InfiniteLine(0)
        self.area.addItem(self._even, ignoreBounds=True)
        self.significant = self.add_marks(pen=None)
        self._ring = self.add_marks(size=15, brush=None)
        self._legend = pg.LegendItem(colCount=2, frame=False, horSpacing=2, verSpacing=-4)
        self._legend.setAcceptedMouseButtons(Qt.MouseButton.NoButton)
        self._legend.addItem(self.significant, f"Significant (FDR {FALSE_DISCOVERY_RATE:.0%})")
        self._legend.addItem(self.marks, "Not significant")
        self._legend.setParentItem(self.area)
        self._legend.anchor((0.5, 0), (0.5, 0), (0, -6))
        self._shown: tuple[WordDifference, ...] = ()
        self._named: list[WordDifference] = []
        self._places = np.zeros((0, 2), np.float32)
        self.area.scene().sigMouseClicked.connect(self._click)
        self.area.scene().sigMouseMoved.connect(self._hover)

    def show_comparison(self, comparison: CorpusComparison) -> None:
        self._shown = words = comparison.words
        self._places = places = np.array(list(map(_place, words)), np.float32)
        is_significant = np.array([word.is_significant for word in words])
        self.marks.setData(pos=places[~is_significant], size=5, symbol="o")
        self.significant.setData(pos=places[is_significant], size=6, symbol="d")
        first, second = (html.escape(self.shortened(n, _WIDEST_NAME)) for n in comparison.names)
        self.area.setLabel("bottom", f"Frequency ratio: “{first}” ÷ “{second}”")
        self.bottom.resizeEvent()  # Only this puts a new title in the middle.
        reach = max(float(np.abs(places[:, 0]).max()), 1)
        highest = max(words[0].score, 0.5) * (1 + _HEADROOM)
        self.area.setRange(xRange=(-reach, reach), yRange=(0, highest), padding=0.04)
        self._place_labels()

    def ring(self, words: Sequence[WordDifference]) -> None:
        self._ring.setData(pos=np.reshape(list(map(_place, words)), (-1, 2)))

    def save(self, path: Path) -> None:
        """Without the ring, which means nothing on paper."""
        self._ring.hide()
        try:
            super().save(path)
        finally:
            self._ring.show()

    def recolour(self, palette: QPalette) -> None:
        super().recolour(palette)
        faint, strong = palette.placeholderText().color(), palette.accent().color()
        faint.setAlphaF(0.35)
        strong.setAlphaF(0.7)
        self.marks.setBrush(faint)
        self.significant.setBrush(strong)
        self._even.setPen(faint, style=Qt.PenStyle.DashLine)
        self._ring.setPen(series_colour(1), width=2)
        self._legend.setLabelTextColor(palette.text().color())
        for sample, label in self._legend.items:
            sample.setAcceptedMouseButtons(Qt.MouseButton.NoButton)  # A click would hide the dots.
            label.setText(label.text)  # A label takes its colour only with its text.

    def _place_labels(self) -> None:
        """Among thousands of dots, a word that finds no free place is left unnamed."""
        view = self.area.getViewBox()
        scale = view.childTransform()
        dots = self._places * (scale.m11(), scale.m22()) + (scale.dx(), scale.dy())
        dots = dots.round().astype(np.int64)
        room = _Room(view.size().toSize(), dots)
        self.labels.prepareGeometryChange()
        self._named, self.labels.placed = [], []
        for word, dot in zip(self._shown[:_WORDS_NAMED], dots, strict=False):
            text = self.shortened(word.term, _WIDEST_NAME)
            size = self.fontMetrics().size(0, text)
            if box := room.take(dot, np.array([size.width() + 4, size.height()])):
                self._named.append(word)
                self.labels.placed.append((text, box, QPointF(*dot.tolist())))
        self.labels.update()

    def _word_at(self, scene_point: QPointF) -> WordDifference | None:
        """The word whose label is there, or else whose dot is nearest, if one is near."""
        view = self.area.getViewBox()
        for word, (_, box, _) in zip(self._named, self.labels.placed, strict=True):
            if box.contains(view.mapFromScene(scene_point)):
                return word
        point = view.mapSceneToView(scene_point)
        pixels = np.hypot(*((self._places - point.toTuple()) / view.viewPixelSize()).T)
        return self._shown[pixels.argmin()] if (pixels <= _CLICK_PIXELS).any() else None

    def _click(self, event: MouseClickEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton and (
            word := self._word_at(event.scenePos())
        ):
            self.clicked.emit(word)

    def _hover(self, scene_point: QPointF) -> None:
        word = self._word_at(scene_point)
        self.area.vb.setToolTip(plain_tooltip(word.term if word else ""))
        self.area.setCursor(
            Qt.CursorShape.PointingHandCursor if word else Qt.CursorShape.ArrowCursor
        )


def _place(word: WordDifference) -> tuple[float, float]:
    return math.log2(word.frequency_ratio), word.score
