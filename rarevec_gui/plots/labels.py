"""Places for the labels of dots, where they cover no dot and no other label."""

import math
from itertools import product

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF
from PySide6.QtGui import QColor, QPainter, QPen

from rarevec.vectors.arrays import Doubles

FURTHEST = 400
"""Pixels from its dot, for a label that must be shown, even if its line has to cross another."""
_STEP = 8
"""Pixels between the distances that are tried."""
_UNTIED = 11
"""Pixels. A label further than this from its dot's middle is tied to it by a line."""
_CORNERS = *product((1, -1), (-0.5, 0.5, -1, 1)), *product((0.5, -0.5), (-1, 1))
_SIDES = np.array([(1, 0), (-1, 0), (0, -1), (0, 1), *_CORNERS])
"""Of a dot, best first."""
_ALONG_A_LINE = np.linspace(0, 1, 40)[:, None]


class LabelRoom:
    def __init__(self, frame: QRectF, dots: Doubles, radius: float) -> None:
        self._corner = np.array([frame.left(), frame.top()])
        self._sides = np.maximum([int(frame.width()), int(frame.height())], 1)
        self._margin = margin = math.ceil(radius)
        self._is_label, self._is_taken = np.zeros((2, *self._sides), bool)
        is_dot = np.zeros(self._sides + 2 * margin + 1, bool)
        places = np.floor(dots - self._corner) + margin + 1
        places = places[((places >= 0) & (places < is_dot.shape)).all(axis=1)]
        is_dot[tuple(places.astype(int).T)] = True
        self._dots = is_dot.cumsum(0, np.int32).cumsum(1, np.int32)
        """How many lie above and left of each pixel, so that four numbers count those in a box."""

    def take(self, dot: Doubles, width: float, height: float, reach: float) -> QRectF | None:
        """The nearest free place within `reach` pixels, if there is one."""
        dot, size = dot - self._corner, np.ceil([width, height]).astype(int)
        gaps = np.arange(0, reach + 1, _STEP)[:, None, None] + self._margin + 1
        corners = (dot - size / 2 + _SIDES * (size / 2 + gaps)).reshape(-1, 2).round()
        corners = corners[((corners >= 0) & (corners + size <= self._sides)).all(axis=1)]
        left, top = starts = corners.T.astype(int)
        (right, bottom), dots = starts + size[:, None] + 2 * self._margin, self._dots
        covered = dots[right, bottom] - dots[left, bottom] - dots[right, top] + dots[left, top]
        (across, down), found = size.tolist(), None
        for x, y in starts.T[covered == 0].tolist():
            if not self._is_taken[box := np.s_[x : x + across, y : y + down]].any():
                points = dot + _ALONG_A_LINE * (dot.clip((x, y), (x + across, y + down)) - dot)
                line = tuple(points.clip(0, self._sides - 1).astype(int).T)
                is_clear = not self._is_label[line].any()
                if is_clear or (reach >= FURTHEST and not found):
                    found = x, y, box, line
                if is_clear:
                    break
        if not found:
            return None
        x, y, box, line = found
        self._is_taken[line] = self._is_taken[box] = self._is_label[box] = True
        return QRectF(x, y, across, down).translated(*self._corner.tolist())


def paint_tie(painter: QPainter, dot: QPointF, box: QRectF, colour: QColor) -> None:
    x, y = min(max(dot.x(), box.left()), box.right()), min(max(dot.y(), box.top()), box.bottom())
    if (line := QLineF(dot, QPointF(x, y))).length() > _UNTIED:
        painter.setPen(QPen(colour, 0.8))
        painter.drawLine(line)


def faded(colour: QColor, opacity: float) -> QColor:
    return QColor.fromRgbF(colour.redF(), colour.greenF(), colour.blueF(), opacity)
