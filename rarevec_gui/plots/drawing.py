"""Figures that are painted afresh at any size: on the screen, or on white for print."""

import math
import re
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple, Self

from PySide6.QtCore import QEvent, QPointF, QSize, QSizeF, Qt, Signal
from PySide6.QtGui import QGuiApplication, QMouseEvent, QPainter, QPaintEvent, QPen, QPixmap
from PySide6.QtWidgets import QSizePolicy, QWidget

from rarevec import Monitor, SettingError
from rarevec_gui.plots.canvas import Canvas, series_colour
from rarevec_gui.plots.pictures import save_picture
from rarevec_gui.wording import plain_tooltip

_DOTS_PER_INCH = 300
_PIXELS_PER_UNIT = {"cm": 96 / 2.54, "mm": 96 / 25.4, "in": 96, "px": 1}
_USUAL_WIDTH = 640
"""A wider picture in pixels has larger letters, and not more room."""
_SMALLEST = 150
"""Pixels of a side. Less leaves no room beside the letters."""
_MOST_DOTS = 8000
"""Of a side of a PNG, which then takes up to 256 MB to paint."""
_SIZE = re.compile(r"([\d.]{1,8})\s*[x×*]\s*([\d.]{1,8})\s*(cm|mm|in|px)", re.IGNORECASE)
_CLICK_PIXELS = 8


class PictureSize(NamedTuple):
    size: QSizeF
    scale: float
    """Dots of a PNG for each pixel."""

    @classmethod
    def parse(cls, text: str) -> Self:
        try:
            width, height, unit = _SIZE.findall(text.replace(",", ".").lower())[0]
            size = QSizeF(float(width), float(height)) * _PIXELS_PER_UNIT[unit]
        except (IndexError, ValueError):
            raise SettingError("Give the figure's size as 16 × 10 cm, or 1600 × 1000 px.") from None
        scale = _DOTS_PER_INCH / 96
        if unit == "px":
            size /= (scale := max(min(size.width(), 1.6 * size.height()) / _USUAL_WIDTH, 1))
        sides = size.width(), size.height()
        if min(sides) < _SMALLEST or max(sides) * scale > _MOST_DOTS:
            raise SettingError("A figure's sides can be from 4 to 67 cm, or 150 to 8,000 px.")
        return cls(size, scale)


@dataclass(frozen=True, kw_only=True, eq=False)
class Drawing:
    """It holds no widget, so a job can save it."""

    title: str

    def draw(self, canvas: Canvas) -> None:
        raise NotImplementedError

    def paint(self, canvas: Canvas) -> None:
        if self.title:
            canvas.heading(self.title, is_bold=True)
        self.draw(canvas)

    def save(self, picture: PictureSize, path: Path, _: Monitor) -> None:
        def paint(painter: QPainter) -> None:
            self.paint(Canvas(painter, picture.size, is_printed=True))

        save_picture(path, self.title, picture.size, picture.scale, paint)


class DrawingView(QWidget):
    clicked = Signal(object)
    drawing: Drawing | None = None
    canvas: Canvas | None = None
    """As it was last painted."""

    def __init__(self, name: str) -> None:
        super().__init__(accessibleName=name, mouseTracking=True, minimumSize=QSize(160, 120))
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self._ringed: dict[int, object] = {}
        self._picture = QPixmap()

    def show_drawing(self, drawing: Drawing) -> None:
        self.drawing = drawing
        self.redraw()

    def draw(self, canvas: Canvas) -> None:
        if self.drawing:
            self.drawing.paint(canvas)

    def redraw(self) -> None:
        self._picture = QPixmap()
        self.update()

    def ring(self, things: Iterable[object]) -> None:
        self._ringed = {id(thing): thing for thing in things}
        self.update()

    def name_of(self, thing: object) -> str:
        """For the tooltip of one of the canvas's `spots`."""
        return thing if isinstance(thing, str) else getattr(thing, "term", "")

    def paintEvent(self, _: QPaintEvent) -> None:
        if self._picture.size() != self.size() * self.devicePixelRatio():
            self._picture = QPixmap(self.size() * self.devicePixelRatio())
            self._picture.setDevicePixelRatio(self.devicePixelRatio())
            with QPainter(self._picture) as painter:
                self.canvas = Canvas(painter, QSizeF(self.size()), is_printed=False)
                self.draw(self.canvas)
        with QPainter(self) as painter:
            painter.drawPixmap(0, 0, self._picture)
            painter.setPen(QGuiApplication.palette().mid().color())
            painter.drawRect(self.rect().adjusted(0, 0, -1, -1))
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QPen(series_colour(5), 2))
            for box, thing in self.canvas.spots if self.canvas else ():
                if id(thing) in self._ringed and box.isEmpty():
                    painter.drawEllipse(box.topLeft(), 8, 8)

    def changeEvent(self, event: QEvent) -> None:
        self.redraw()  # The theme may be another.
        super().changeEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self.setToolTip(plain_tooltip(self.name_of(self._thing_at(event.position()))))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton and (
            thing := self._thing_at(event.position())
        ):
            self.clicked.emit(thing)

    def _thing_at(self, point: QPointF) -> object:
        spots = self.canvas.spots if self.canvas else []
        distances = [
            0 if box.contains(point) else (box.center() - point).manhattanLength()
            for box, _ in spots
        ]
        nearest = min(distances, default=math.inf)
        return spots[distances.index(nearest)][1] if nearest <= _CLICK_PIXELS else None
