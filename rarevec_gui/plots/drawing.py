"""Figures that are painted afresh at any size: on the screen, or on white for print."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import NamedTuple, Self

from PySide6.QtCore import QEvent, QPointF, QRectF, QSize, QSizeF, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QFont,
    QGuiApplication,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QPen,
    QPixmap,
)
from PySide6.QtWidgets import QWidget

from rarevec import Monitor, SettingError
from rarevec_gui.plots.labels import faded
from rarevec_gui.plots.pictures import save_picture
from rarevec_gui.plots.plot import series_colour
from rarevec_gui.wording import plain_tooltip

Align = Qt.AlignmentFlag
LINE = 16
"""Pixels from one line of text to the next. All lengths are at 96 pixels an inch."""

_LETTERS = 12
"""Pixels: 9 points in print."""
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


class Canvas:
    """A painter, with the colours and the part of the picture that is still free."""

    def __init__(self, painter: QPainter, size: QSizeF, *, is_printed: bool) -> None:
        palette, font = QGuiApplication.palette(), QFont(QGuiApplication.font())
        colours = palette.base(), palette.text(), palette.placeholderText()
        self.paper, self.ink, self.muted = (
            map(QColor, ("white", "black", "#666666"))
            if is_printed
            else (c.color() for c in colours)
        )
        self.painter, self.area = painter, QRectF(QPointF(), size).adjusted(8, 8, -12, -6)
        self.spots: list[tuple[QRectF, object]] = []
        """Where each thing that can be clicked is."""
        self.labels: list[tuple[str, QRectF]] = []
        self._ranges = (0.0, 1.0), (0.0, 1.0)
        font.setPixelSize(_LETTERS)
        font.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
        painter.setFont(font)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.fillRect(QRectF(QPointF(), size), self.paper)

    def width(self, text: str) -> float:
        return max(map(self.painter.fontMetrics().horizontalAdvance, text.split("\n"))) + 4

    def write(
        self, text: str, box: QRectF, align: Align = Align.AlignCenter, turn: int = 0
    ) -> None:
        """Cut short to fit. With a `turn`, the box is turned about its top right corner."""
        elide = self.painter.fontMetrics().elidedText
        lines = (
            elide(one, Qt.TextElideMode.ElideRight, round(box.width())) for one in text.split("\n")
        )
        self.painter.save()
        self.painter.setPen(self.ink)
        self.painter.translate(box.topRight())
        self.painter.rotate(turn)
        self.painter.drawText(box.translated(-box.topRight()), align, "\n".join(lines))
        self.painter.restore()

    def heading(self, text: str, *, is_bold: bool = False) -> None:
        """Above all that follows, in as many lines as it takes."""
        font, flags = self.painter.font(), Align.AlignLeft | Qt.TextFlag.TextWordWrap
        self.painter.save()
        font.setBold(is_bold)
        self.painter.setFont(font)
        self.painter.setPen(self.ink if is_bold else self.muted)
        box = self.painter.boundingRect(self.area, flags, text)
        self.painter.drawText(box, flags, text)
        self.painter.restore()
        self.area.setTop(box.bottom() + 4)

    def axes(self, xs: tuple[float, float], ys: tuple[float, float], style: str = ",g") -> None:
        """Draws the upright one, whose numbers have this `style`. The plot is then the `area`."""
        self._ranges, rough = (xs, ys), (ys[1] - ys[0]) / max(self.area.height() // 45, 2)
        power = 10 ** math.floor(math.log10(rough))
        step = next(power * times for times in (1, 2, 5, 10) if power * times >= rough)
        ticks = [step * n for n in range(math.ceil(ys[0] / step), math.floor(ys[1] / step) + 1)]
        margin = max(self.width(format(tick, style)) for tick in [0, *ticks]) + 4
        self.area.adjust(margin, 6, 0, 0)
        for tick in ticks:
            y, left = self.at(0, tick).y(), self.area.left()
            self.line(
                [QPointF(left, y), QPointF(self.area.right(), y)], faded(self.muted, 0.2), 0.7
            )
            box = QRectF(left - margin, y - LINE / 2, margin - 4, LINE)
            self.write(
                format(tick, style).replace("-", "−"), box, Align.AlignRight | Align.AlignVCenter
            )
        self.line([self.area.bottomLeft(), self.area.bottomRight()], self.muted, 1)

    def at(self, x: float, y: float) -> QPointF:
        ((left, right), (low, high)), area = self._ranges, self.area
        across, up = (x - left) / (right - left), min(max((y - low) / (high - low), 0), 1)
        return QPointF(area.left() + across * area.width(), area.bottom() - up * area.height())

    def tick(self, x: float, text: str, width: float, turn: int = 0) -> None:
        """On the level axis."""
        foot = QPointF(self.at(x, 0).x(), self.area.bottom())
        self.line([foot, foot + QPointF(0, 4)], self.muted, 1)
        left = foot.x() - (width + LINE / 2 if turn else width / 2)
        box, align = QRectF(left, foot.y() + 6, width, 2 * LINE), Align.AlignHCenter
        self.write(text, box, Align.AlignRight if turn else align, turn)

    def line(self, points: Sequence[QPointF], colour: QColor, width: float) -> None:
        self.painter.setPen(QPen(colour, width))
        self.painter.drawPolyline(points)

    def shape(self, points: Sequence[QPointF], colour: QColor) -> None:
        self.painter.setPen(Qt.PenStyle.NoPen)
        self.painter.setBrush(colour)
        self.painter.drawPolygon(points)

    def mark(self, centre: QPointF, number: int, colour: QColor, radius: float = 4) -> None:
        """Each `number` has a shape, so that series are told apart in grey too."""
        corners, turn = ((12, 0), (4, 0), (3, 0), (4, 0.5), (3, 0.5), (5, 0), (6, 0.5))[number % 7]
        angles = (2 * math.pi * (at + turn) / corners for at in range(corners))
        radius *= 1 + 2 / corners**2
        self.shape([centre + QPointF(math.sin(a), -math.cos(a)) * radius for a in angles], colour)


@dataclass(frozen=True, kw_only=True, eq=False)
class Drawing:
    """It holds no widget, so a job can save it."""

    title: str

    def draw(self, canvas: Canvas) -> None:
        raise NotImplementedError

    def paint(self, painter: QPainter, size: QSizeF, *, is_printed: bool) -> Canvas:
        canvas = Canvas(painter, size, is_printed=is_printed)
        if self.title:
            canvas.heading(self.title, is_bold=True)
        self.draw(canvas)
        return canvas

    def save(self, picture: PictureSize, path: Path, _: Monitor) -> None:
        paint = partial(self.paint, size=picture.size, is_printed=True)
        save_picture(path, self.title, picture.size, picture.scale, paint)


class DrawingView(QWidget):
    clicked = Signal(object)
    drawing: Drawing | None = None

    def __init__(self, name: str) -> None:
        super().__init__(accessibleName=name, mouseTracking=True, minimumSize=QSize(260, 160))
        self.spots: list[tuple[QRectF, object]] = []
        self.labels: list[tuple[str, QRectF]] = []
        self._ringed: object = None
        self._picture = QPixmap()

    def show_drawing(self, drawing: Drawing) -> None:
        self.drawing, self._picture = drawing, QPixmap()
        self.update()

    def ring(self, thing: object) -> None:
        self._ringed = thing
        self.update()

    def paintEvent(self, _: QPaintEvent) -> None:
        if self.drawing and self._picture.size() != self.size() * self.devicePixelRatio():
            self._picture = QPixmap(self.size() * self.devicePixelRatio())
            self._picture.setDevicePixelRatio(self.devicePixelRatio())
            with QPainter(self._picture) as painter:
                canvas = self.drawing.paint(painter, QSizeF(self.size()), is_printed=False)
            self.spots, self.labels = canvas.spots, canvas.labels
        with QPainter(self) as painter:
            painter.drawPixmap(0, 0, self._picture)
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QPen(series_colour(5), 2))
            for box, thing in self.spots:
                if thing is self._ringed and box.isEmpty():
                    painter.drawEllipse(box.topLeft(), 8, 8)

    def changeEvent(self, event: QEvent) -> None:
        if self.drawing:
            self.show_drawing(self.drawing)  # The theme may be another.
        super().changeEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self.setToolTip(plain_tooltip(getattr(self._thing_at(event.position()), "term", "")))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if thing := self._thing_at(event.position()):
            self.clicked.emit(thing)

    def _thing_at(self, point: QPointF) -> object:
        distances = [
            0 if box.contains(point) else (box.center() - point).manhattanLength()
            for box, _ in self.spots
        ]
        nearest = min(distances, default=math.inf)
        return self.spots[distances.index(nearest)][1] if nearest <= _CLICK_PIXELS else None
