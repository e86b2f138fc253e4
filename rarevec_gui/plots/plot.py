"""What plots share: the theme's colours, marks that tell series apart, and labels."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QEvent, QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QGuiApplication, QPainter, QPalette, QPen
from PySide6.QtWidgets import QStyleOptionGraphicsItem, QToolButton, QWidget

from rarevec import RareVecError
from rarevec.inference.neighbours import Neighbourhood
from rarevec.vectors.arrays import Floats, Longs
from rarevec_gui import dialogs
from rarevec_gui.plots.labels import FURTHEST, LabelRoom, faded, paint_tie
from rarevec_gui.plots.pictures import PICTURE_FORMATS, save_picture
from rarevec_gui.widgets.controls import add_action
from rarevec_gui.widgets.displays import described
from rarevec_gui.widgets.layouts import column

# Okabe and Ito's colours for colour-blind readers, less the two that vanish on white or on black.
SERIES_COLOURS = ("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00")
_DASHES = (Qt.PenStyle.SolidLine, Qt.PenStyle.DashLine, Qt.PenStyle.DotLine)
_SYMBOLS = ("o", "s", "t1", "d", "t", "p", "h")
_PNG_SCALE = 3
"""Sharp enough to print."""

pg.setConfigOptions(antialias=True)
_MARK_RADIUS = 6
_WIDEST_LABEL = 220


def series_colour(number: int) -> QColor:
    return QColor(SERIES_COLOURS[number % len(SERIES_COLOURS)])


def series_pen(number: int) -> QPen:
    dash = _DASHES[number // len(SERIES_COLOURS) % len(_DASHES)]
    pen: QPen = pg.mkPen(series_colour(number), width=2 * _density(), style=dash)
    return pen


def series_symbol(number: int) -> str:
    return _SYMBOLS[number % len(_SYMBOLS)]


def series_style(number: int) -> dict[str, object]:
    """pyqtgraph's options for a line with a mark at each point."""
    marks = {"symbol": series_symbol(number), "symbolBrush": series_colour(number)}
    return {"pen": series_pen(number), "symbolPen": None, **marks}


def thinned(last: int, most: int) -> Longs:
    """At most `most` evenly spread steps from 0 to `last`. Drawing a long run whole would stall."""
    return np.linspace(0, last, min(last + 1, most)).round().astype(np.int64)


def _density() -> float:
    """pyqtgraph measures lines in the screen's own pixels."""
    return QGuiApplication.primaryScreen().devicePixelRatio()


class Plot(QWidget):
    """pyqtgraph renders titles and legends as markup, so users' words never go into those."""

    def __init__(self, name: str) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self._view = pg.PlotWidget(enableMenu=False)
        self._view.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._view.setContextMenuPolicy(Qt.ContextMenuPolicy.NoContextMenu)
        self.area = self._view.getPlotItem()
        self.axes = self.left, self.bottom = self.area.getAxis("left"), self.area.getAxis("bottom")
        for axis in self.axes:
            axis.enableAutoSIPrefix(False)
        self.area.setMouseEnabled(False, False)
        self.area.hideButtons()
        self.area.setContentsMargins(6, 22, 12, 6)
        self.setLayout(column(self._view))
        action = add_action(self, "Save as a picture…", self._choose_file)
        action.setIconText("Save…")
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        self.save_button = described(QToolButton(self, autoRaise=True), f"Save the plot: {name}")
        self.save_button.setDefaultAction(action)
        self.save_button.setStyleSheet("font-size: 8pt; color: palette(placeholder-text)")

    def save(self, path: Path) -> None:
        """As it is shown."""
        name, size = self.accessibleName(), QSizeF(self._view.viewport().size())
        save_picture(path, name, size, _PNG_SCALE, self._paint_picture, self.logicalDpiX())

    def add_marks(self, **style: object) -> pg.ScatterPlotItem:
        marks = pg.ScatterPlotItem(**style)
        self.area.addItem(marks)
        return marks

    def add_long_curve(self) -> pg.PlotDataItem:
        curve = self.area.plot(pen=series_pen(0))
        curve.curve.setSegmentedLineMode("on")  # Qt is slow to stroke one long, wide path.
        return curve

    def shortened(self, word: str, width: int) -> str:
        return self.fontMetrics().elidedText(word, Qt.TextElideMode.ElideRight, width)

    def recolour(self, palette: QPalette) -> None:
        self._view.setBackground(palette.base().color())
        for axis in self.axes:
            axis.setPen(palette.placeholderText().color())
            axis.setTextPen(palette.text().color())

    def event(self, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.Polish, QEvent.Type.PaletteChange, QEvent.Type.StyleChange):
            self.recolour(QGuiApplication.palette())
        elif event.type() == QEvent.Type.Resize:
            self.save_button.adjustSize()
            self.save_button.move(self.width() - self.save_button.width() - 2, 2)
        return super().event(event)

    def _paint_picture(self, painter: QPainter) -> None:
        area = self._view.viewport().rect()
        # Marks are otherwise stamped from small bitmaps, which blur when enlarged.
        marks = [item for item in self._view.items() if isinstance(item, pg.ScatterPlotItem)]
        for item in marks:
            item.setExportMode(True, {"antialias": True})
        curves = [item for item in self._view.items() if isinstance(item, pg.PlotCurveItem)]
        pens = {curve: curve.opts["pen"] for curve in curves if curve.opts["pen"]}
        for curve, pen in pens.items():
            wider = QPen(pen)
            wider.setWidthF(pen.widthF() * painter.device().devicePixelRatio() / _density())
            curve.setPen(wider)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        self._view.render(painter, QRectF(area), area)
        for curve, pen in pens.items():
            curve.setPen(pen)
        for item in marks:
            item.setExportMode(False)

    def _choose_file(self) -> None:
        def save(path: Path) -> None:
            try:
                self.save(path)
            except RareVecError as error:
                dialogs.inform(self, str(error))

        dialogs.choose_output(self, self.accessibleName(), save, "Save the plot", PICTURE_FORMATS)


class _Labels(pg.GraphicsObject):  # type: ignore[misc]
    """Painted as plain text, in the pixels of the view box. The first can be bold."""

    def __init__(self, view: pg.ViewBox) -> None:
        super().__init__()
        self.setParentItem(view)
        self.setZValue(10)
        self._view = view
        self.placed: list[tuple[str, QRectF, QPointF]] = []
        self.has_leader = False

    def boundingRect(self) -> QRectF:
        return QRectF(self._view.rect())

    def paint(self, painter: QPainter, _: QStyleOptionGraphicsItem, __: QWidget | None) -> None:
        font, palette = painter.font(), QGuiApplication.palette()
        for place, (text, box, dot) in enumerate(self.placed):
            paint_tie(painter, dot, box, faded(palette.placeholderText().color(), 0.7))
            painter.setPen(palette.text().color())
            font.setBold(self.has_leader and not place)
            painter.setFont(font)
            painter.drawText(box, Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextDontClip, text)


class LabelledPlot(Plot):
    """Words as points, with labels that cover none. A projection has no axes."""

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
        self.labels.has_leader = leading
        self._place_labels()

    def frame(self, points: Floats) -> None:
        least, most = (points.min(axis=0) - 0.01).tolist(), (points.max(axis=0) + 0.01).tolist()
        self.area.setRange(xRange=(least[0], most[0]), yRange=(least[1], most[1]), padding=0.12)

    def _place_labels(self) -> None:
        view, metrics = self.area.getViewBox(), QFontMetricsF(self.font())
        spots = [view.mapFromView(QPointF(x, y)) for x, y in self._points.tolist()]
        dots = np.array([spot.toTuple() for spot in spots]).reshape(-1, 2)
        room = LabelRoom(view.rect(), dots, _MARK_RADIUS)
        self.labels.prepareGeometryChange()
        self.labels.placed = []
        for place, word in enumerate(self._words):
            text = self.shortened(word, min(_WIDEST_LABEL, int(view.width() * 0.6)))
            boldness = 1.15 if self.labels.has_leader and not place else 1
            width = metrics.horizontalAdvance(text) * boldness + 4
            if box := room.take(dots[place], width, metrics.height(), FURTHEST):
                self.labels.placed.append((text, box, spots[place]))
        self.labels.update()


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
