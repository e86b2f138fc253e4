"""What figures are painted with: axes, lines, marks that tell series apart, and plain text."""

import math
from collections.abc import Iterable, Mapping, Sequence
from itertools import pairwise, starmap

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QColor, QFont, QGuiApplication, QPainter, QPen

from rarevec_gui.plots.labels import LabelRoom, faded, paint_tie

Align = Qt.AlignmentFlag
Ticks = str | Mapping[float, str]
"""The format of round numbers, or the text at each place."""
LINE = 16
"""Pixels from one line of text to the next. All lengths are at 96 pixels an inch."""
# Okabe and Ito's colours for colour-blind readers, less the two that vanish on white or on black.
SERIES_COLOURS = ("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00")

_LETTERS = 12
"""Pixels: 9 points in print."""
_LONGEST_PATH = 100
"""Points. Qt is slow to stroke one long, wide path, so more are joined by separate lines."""


def series_colour(number: int) -> QColor:
    return QColor(SERIES_COLOURS[number % len(SERIES_COLOURS)])


def padded(values: Sequence[float]) -> tuple[float, float]:
    """The ends of an axis for them."""
    room = 0.05 * (max(values) - min(values)) + 0.005
    return min(values) - room, max(values) + room


def round_numbers(low: float, high: float, most: float) -> list[float]:
    power = 10 ** math.floor(math.log10(rough := (high - low) / max(most, 1)))
    step = next(power * times for times in (1, 2, 5, 10) if power * times >= rough)
    return [step * n for n in range(math.ceil(low / step), math.floor(high / step) + 1)]


def _named(ticks: Ticks, ends: tuple[float, float], most: float) -> Mapping[float, str]:
    if isinstance(ticks, str):
        return {
            n: format(n, ticks).replace("-", "−")
            for n in round_numbers(*ends, min(max(most, 3), 14))
        }
    return ticks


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
        self.xs = self.ys = 0.0, 1.0
        """The values at the ends of the `area`."""
        self.is_printed, self._margin = is_printed, 0.0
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

    def foot(self, title: str, names_height: float = LINE) -> None:
        """The title of the level axis, with room above it for its ticks' names."""
        self.write(title, QRectF(0, self.area.bottom() - LINE, self.area.right() + 32, LINE))
        self.area.adjust(0, 0, 0, -names_height - 8 - LINE * bool(title))

    def axes(self, xs: tuple[float, float], ys: tuple[float, float], ticks: Ticks = ",g") -> None:
        """Draws the upright one. The plot is then the `area`."""
        self.xs, self.ys, names = xs, ys, _named(ticks, ys, self.area.height() // 32)
        margin = max(map(self.width, ["0", *names.values()])) + 4
        self.area.adjust(margin, 6, 0, 0)
        for tick, name in names.items():
            start, end = (self.at(x, tick) for x in xs)
            self.line([start, end], faded(self.muted, 0.2), 0.7)
            box = QRectF(start.x() - margin, start.y() - LINE / 2, margin - 4, LINE)
            self.write(name, box, Align.AlignRight | Align.AlignVCenter)
        self.line([self.area.bottomLeft(), self.area.bottomRight()], self.muted, 1)

    def at(self, x: float, y: float) -> QPointF:
        (left, right), (low, high), area = self.xs, self.ys, self.area
        across, up = (x - left) / (right - left), min(max((y - low) / (high - low), 0), 1)
        return QPointF(area.left() + across * area.width(), area.bottom() - up * area.height())

    def level_ticks(self, ticks: Ticks = ",g") -> None:
        for x, name in _named(ticks, self.xs, self.area.width() // 52).items():
            self.tick(x, name, self.width(name))

    def tick(self, x: float, text: str, width: float, turn: int = 0) -> None:
        """On the level axis."""
        foot = QPointF(self.at(x, 0).x(), self.area.bottom())
        self.line([foot, foot + QPointF(0, 4)], self.muted, 1)
        left = foot.x() - (width + LINE / 2 if turn else width / 2)
        box, align = QRectF(left, foot.y() + 6, width, 2 * LINE), Align.AlignHCenter
        self.write(text, box, Align.AlignRight if turn else align, turn)

    def line(self, points: Sequence[QPointF], colour: QColor, width: float) -> None:
        self.painter.setPen(QPen(colour, width))
        if len(points) > _LONGEST_PATH:
            self.painter.drawLines(list(starmap(QLineF, pairwise(points))))
        elif points:
            self.painter.drawPolyline(points)

    def dots(self, points: Sequence[QPointF], colour: QColor, size: float) -> None:
        self.painter.setPen(QPen(colour, size, c=Qt.PenCapStyle.RoundCap))
        self.painter.drawPoints(points)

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

    def star(self, centre: QPointF, colour: QColor) -> None:
        corners = ((math.pi * at / 5, 4 if at % 2 else 9) for at in range(10))
        self.shape([centre + QPointF(math.sin(a), -math.cos(a)) * r for a, r in corners], colour)

    def label(
        self, room: LabelRoom, word: str, dot: QPointF, reach: float, *, is_bold: bool = False
    ) -> QRectF | None:
        """Beside its dot, if there is a free place within `reach` pixels."""
        self.painter.save()
        (font := self.painter.font()).setBold(is_bold)
        self.painter.setFont(font)
        width = min(self.width(word) + 2, self.area.width() * 0.6)
        if box := room.take(np.array(dot.toTuple()), width, LINE - 1, reach):
            paint_tie(self.painter, dot, box, faded(self.muted, 0.7))
            self.write(word, box)
            self.labels.append((word, box))
        self.painter.restore()
        return box

    def keep_margin(self, names: Iterable[str]) -> None:
        """On the right, for `name_ends`."""
        self._margin = min(max(map(self.width, names)) + 22, self.area.width() / 3)
        self.area.adjust(0, 0, -self._margin, 0)

    def name_ends(self, ends: Sequence[tuple[str, float]]) -> None:
        """In the margin, where no point is: each as near to its line's end as the others allow."""
        area, height = self.area, LINE * (max(name.count("\n") for name, _ in ends) + 1)
        order = sorted((self.at(0, y).y() - height / 2, at) for at, (_, y) in enumerate(ends))
        top = area.top() - height
        for rank, (wanted, number) in enumerate(order):
            lowest = area.bottom() + LINE / 2 - height * (len(order) - rank)
            top = max(min(wanted, lowest), top + height)
            box = QRectF(area.right() + 20, top, self._margin - 10, height)
            self.mark(QPointF(area.right() + 11, top + LINE / 2), number, series_colour(number))
            self.write(ends[number][0], box, Align.AlignLeft)
            self.labels.append((ends[number][0], box))
