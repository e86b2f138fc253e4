"""Words as points on a plane, each labelled where the label covers least."""

from collections.abc import Sequence

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QFontMetricsF, QGuiApplication, QPainter, QPen
from PySide6.QtWidgets import QStyleOptionGraphicsItem, QWidget

from rarevec.inference.neighbours import Neighbourhood
from rarevec.vectors.arrays import Floats
from rarevec_gui.plots.plot import Plot, series_colour

_MARK_RADIUS = 6
_WIDEST_LABEL = 150
_SIDES = ((1, 0), (-1, 0), (0, -1), (0, 1), (1, -1), (-1, -1), (1, 1), (-1, 1))
_GAPS = (0, 12, 26, 44)
"""A label that has to stand further off is tied to its point by a line."""


class _Labels(pg.GraphicsObject):  # type: ignore[misc]
    """Painted as plain text, in the pixels of the view box. The first can be bold."""

    def __init__(self, view: pg.ViewBox) -> None:
        super().__init__()
        self.setParentItem(view)
        self.setZValue(10)
        self._view = view
        self.placed: list[tuple[str, QRectF, QPointF | None]] = []
        self.leading = ""

    def boundingRect(self) -> QRectF:
        return QRectF(self._view.rect())

    def paint(self, painter: QPainter, _: QStyleOptionGraphicsItem, __: QWidget | None) -> None:
        font, palette = painter.font(), QGuiApplication.palette()
        faint = palette.placeholderText().color()
        faint.setAlphaF(0.6)
        painter.setPen(QPen(faint, 1))
        for _text, box, tie in self.placed:  # First and faintly, so as to strike out no word.
            if tie is not None:
                painter.drawLine(tie, _nearest_point(box, tie))
        painter.setPen(palette.text().color())
        for place, (text, box, _tie) in enumerate(self.placed):
            font.setBold(bool(self.leading) and not place)
            painter.setFont(font)
            painter.drawText(box, Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextDontClip, text)


class LabelledPlot(Plot):
    """The axes of a projection mean nothing, so there are none."""

    def __init__(self, name: str) -> None:
        super().__init__(name)
        for axis in self.axes:
            axis.hide()
        self.marks = self.add_marks(size=9, pen=None)
        self.labels = _Labels(self.area.getViewBox())
        self._words: Sequence[str] = ()
        self._points: Floats = np.zeros((0, 2), np.float32)
        self.area.getViewBox().sigTransformChanged.connect(self._place_labels)

    def label(self, words: Sequence[str], points: Floats, *, leading: bool = False) -> None:
        """Name the first of `points`. Labels keep clear of all of them."""
        self._words, self._points = words, points
        self.labels.leading = words[0] if leading else ""
        self._place_labels()

    def frame(self, points: Floats) -> None:
        least, most = (points.min(axis=0) - 0.01).tolist(), (points.max(axis=0) + 0.01).tolist()
        self.area.setRange(xRange=(least[0], most[0]), yRange=(least[1], most[1]), padding=0.12)

    def _place_labels(self) -> None:
        view, metrics = self.area.getViewBox(), QFontMetricsF(self.font())
        spots = [view.mapFromView(QPointF(x, y)) for x, y in self._points.tolist()]
        radius = QPointF(_MARK_RADIUS, _MARK_RADIUS)
        taken = [QRectF(spot - radius, spot + radius) for spot in spots]
        self.labels.prepareGeometryChange()
        self.labels.placed = []
        for word, spot in zip(self._words, spots, strict=False):
            text = self.shortened(word, _WIDEST_LABEL)
            boldness = 1.15 if word == self.labels.leading else 1
            size = QSizeF(metrics.horizontalAdvance(text) * boldness + 4, metrics.height())
            box, gap = _free_place(spot, size, taken, view.rect())
            taken.append(box)
            self.labels.placed.append((text, box, spot if gap else None))
        self.labels.update()


def _free_place(
    spot: QPointF, size: QSizeF, taken: list[QRectF], frame: QRectF
) -> tuple[QRectF, int]:
    tried = []
    for gap in _GAPS:
        for across, down in _SIDES:
            reach = size / 2 + QSizeF(_MARK_RADIUS + gap, _MARK_RADIUS + gap)
            box = QRectF(QPointF(), size)
            box.moveCenter(spot + QPointF(across * reach.width(), down * reach.height()))
            outside = 0 if frame.contains(box) else _area(box)
            covered = outside + sum(_area(box & other) for other in taken if box.intersects(other))
            if not covered:
                return box, gap
            tried.append((covered, box, gap))
    return min(tried, key=lambda each: each[0])[1:]


def _area(box: QRectF) -> float:
    return box.width() * box.height()


def _nearest_point(box: QRectF, to: QPointF) -> QPointF:
    return QPointF(
        min(max(to.x(), box.left()), box.right()), min(max(to.y(), box.top()), box.bottom())
    )


class WordMap(LabelledPlot):
    """A word among its nearest words."""

    def __init__(self) -> None:
        super().__init__("Map of the nearest words")

    def clear(self) -> None:
        self.marks.clear()
        self.label((), np.zeros((0, 2), np.float32))

    def show_neighbourhood(self, found: Neighbourhood) -> None:
        others = len(found.nearest)
        self.marks.setData(
            pos=found.points,
            symbol=["star", *"o" * others],
            size=[18, *[8] * others],
            brush=[series_colour(1), *[series_colour(0)] * others],
        )
        self.frame(found.points)
        self.label([found.word, *(word for word, _ in found.nearest)], found.points, leading=True)
