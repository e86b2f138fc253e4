"""One view of a term map: where its dots and labels go, and painting it on a screen or a file."""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QPointF, QRect, QRectF, QSize, QSizeF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QImage, QPainter, QPen, QPixmap
from shiboken6 import wrapInstance

from rarevec import Monitor
from rarevec.terms.map import TermMap
from rarevec.vectors.arrays import Doubles, Longs
from rarevec_gui.plots.canvas import SERIES_COLOURS, series_colour
from rarevec_gui.plots.labels import FURTHEST, LabelRoom, faded, paint_tie
from rarevec_gui.plots.pictures import save_picture

NO_ROWS: Longs = np.zeros(0, np.int64)

_MARGIN = 30
_WORDS_FROM_ZOOM = 2.0
_FEW_WORDS = 80
"""So few are labelled at any zoom."""
_MOST_TRIED, _MOST_MARKED_LABELS = 300, 40
_WIDEST_LABEL, _WIDEST_NAME = 220, 200
_REACH_OF_A_NAME = 32
"""Pixels. A cluster whose name must stand further off is named by one term."""
_DOT_OPACITY, _DIMMED_OPACITY, _BACKING_OPACITY = 0.85, 0.13, 0.8
_FIGURE_SCALE = 4
_CONTROLS = re.compile(r"[\x00-\x1f]")
_PLAIN_CENTRED = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextDontClip


class Inks(NamedTuple):
    paper: QColor
    text: QColor


class MapLabel(NamedTuple):
    lines: Sequence[str]
    box: QRectF
    row: int
    """Of the word that it stands for, or of one in the middle of the cluster that it names."""
    cluster: int | None = None


def cluster_colours(term_map: TermMap) -> dict[int, int]:
    """There are few colours that all readers tell apart, so like ones go to distant clusters."""
    colours: dict[int, int] = {}
    for number, cluster in term_map.clusters.items():
        gaps = np.full(len(SERIES_COLOURS), np.inf)
        for other, colour in colours.items():
            gap = np.linalg.norm(cluster.centre - term_map.clusters[other].centre)
            gaps[colour] = min(gaps[colour], gap)
        colours[number] = int(gaps.argmax())
    return colours


@dataclass(frozen=True, eq=False)
class MapScene:
    """It never changes, so a job can draw it while the user goes on."""

    map: TermMap
    colours: dict[int, int]
    font: QFont
    size: QSize
    extent: Doubles
    """The corners of the whole map, which fills the view at a zoom of 1."""
    centre: Doubles
    zoom: float
    is_lit: NDArray[np.bool_]
    """Whether each word passes the filter. The others are dimmed."""
    marked: Longs
    """The rows of the words that are highlighted."""

    @cached_property
    def scale(self) -> float:
        """Pixels to a unit of the map."""
        return self.zoom * self.scale_to_fit(self.extent)

    @cached_property
    def pixels(self) -> Doubles:
        return (self.map.points - self.centre) * self.scale + np.divide(self._sides, 2)

    @cached_property
    def in_view(self) -> NDArray[np.bool_]:
        return self.inside(QRectF(0, 0, *self._sides))

    @cached_property
    def radius(self) -> float:
        """Of a dot that is lit."""
        return self._radius_among(int(self.is_lit.sum()))

    def scale_to_fit(self, points: Doubles) -> float:
        room = np.maximum(np.subtract(self._sides, 2 * _MARGIN), 1)
        return float((room / np.maximum(np.ptp(points, axis=0), 1e-3)).min())

    def inside(self, box: QRectF) -> NDArray[np.bool_]:
        x, y = self.pixels.T
        return np.asarray(
            (box.left() <= x) & (x <= box.right()) & (box.top() <= y) & (y <= box.bottom())
        )

    def nearest(self, place: QPointF, reach: float) -> int | None:
        """The row of the lit dot within `reach` pixels of `place`."""
        gaps = np.where(self.is_lit, np.hypot(*(self.pixels - (place.x(), place.y())).T), np.inf)
        return int(gaps.argmin()) if gaps.min() <= reach else None

    def looking_at(self, centre: Doubles, zoom: float) -> Self:
        return replace(self, centre=np.clip(centre, *self.extent), zoom=zoom)

    def labels(self) -> list[MapLabel]:
        """As many as cover no lit dot: marked words, then clusters or important words."""
        rows = np.flatnonzero(self.in_view & self.is_lit)
        marked = self.marked[self.in_view[self.marked]]
        frame = QRectF(0, 0, *self._sides).adjusted(3, 3, -3, -3)
        room = LabelRoom(frame, self.pixels[np.r_[rows, marked]], self.radius + 1)
        first = marked if self._labels_marked else NO_ROWS
        labels = list(self._word_labels(first, room, self._bold_font))
        if self.zoom >= _WORDS_FROM_ZOOM or len(rows) <= _FEW_WORDS:
            others = rows[~np.isin(rows, first)]
            words = list(self._word_labels(self._spread(others), room, self.font))
            if words or not len(others):
                return labels + words
        return labels + list(self._cluster_labels(rows, room))

    def carry(self, label: MapLabel, before: "MapScene") -> MapLabel:
        """A label of the same map, moved as far as its dot has moved."""
        shift = self.pixels[label.row] - before.pixels[label.row]
        return label._replace(box=label.box.translated(*shift.tolist()))

    def paint(
        self, painter: QPainter, inks: Inks, labels: Sequence[MapLabel], *, as_shapes: bool = False
    ) -> None:
        """Dots are stamped from bitmaps, which is quick, unless they are wanted `as_shapes`."""
        painter.fillRect(QRect(0, 0, *self._sides), inks.paper)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        draw_dots = _draw_dots if as_shapes else _stamp_dots

        def draw(rows: Longs, radius: float, opacity: float, ring: float = 0) -> None:
            rows = rows[self.in_view[rows]]
            if ring:
                draw_dots(painter, self.pixels[rows], radius + ring, inks.text)
            for number, colour in self.colours.items():
                places = self.pixels[rows[self.map.cluster_of[rows] == number]]
                draw_dots(painter, places, radius, faded(series_colour(colour), opacity))

        draw(np.flatnonzero(~self.is_lit), self._radius_among(len(self.is_lit)), _DIMMED_OPACITY)
        draw(np.flatnonzero(self.is_lit), self.radius, _DOT_OPACITY)
        labelled = np.array([label.row for label in labels if label.cluster is None], np.int64)
        draw(labelled, self.radius - 0.5, 1, ring=0.8)
        draw(self.marked, self.radius, 1, ring=2.5 if self._labels_marked else 1)
        self._paint_labels(painter, inks, labels)

    def save(self, path: Path, monitor: Monitor) -> None:
        """On white, and unmarked."""
        scene, inks = replace(self, marked=NO_ROWS), Inks(QColor("white"), QColor("black"))

        def paint(painter: QPainter) -> None:
            scene.paint(painter, inks, scene.labels(), as_shapes=True)
            monitor.check()

        save_picture(path, "Map of the terms", QSizeF(self.size), _FIGURE_SCALE, paint)

    @property
    def _sides(self) -> tuple[int, int]:
        return self.size.width(), self.size.height()

    @property
    def _labels_marked(self) -> bool:
        """The marked words in view are few enough to come before all other labels."""
        return bool(np.count_nonzero(self.in_view[self.marked]) <= _MOST_MARKED_LABELS)

    @cached_property
    def _bold_font(self) -> QFont:
        font = QFont(self.font)
        font.setBold(True)
        return font

    def _radius_among(self, dots: int) -> float:
        """Dots grow, by half pixels, as they get more room."""
        return round(2 * min(max(90 * self.zoom / math.sqrt(dots or 1), 1.5), 4)) / 2

    def _spread(self, rows: Longs) -> Longs:
        """The most important word of each small square. The others would find no room."""
        if len(rows) <= _MOST_TRIED:
            return rows
        side = (np.prod(self._sides) / _MOST_TRIED) ** 0.5
        across, down = (self.map.points[rows] * self.scale // side).T
        return rows[np.sort(np.unique(across + 1j * down, return_index=True)[1])]

    def _word_labels(self, rows: Longs, room: LabelRoom, font: QFont) -> Iterator[MapLabel]:
        """The more there are, the nearer each must be to its dot."""
        height, reach = QFontMetricsF(font).height(), FURTHEST / (len(rows) or 1) ** 0.6
        for row in rows.tolist():
            text, width = _measured(self.map.words[row], font.toString(), _WIDEST_LABEL)
            if box := room.take(self.pixels[row], width + 4, height, reach):
                yield MapLabel([text], box, row)

    def _cluster_labels(self, rows: Longs, room: LabelRoom) -> Iterator[MapLabel]:
        """The largest clusters go first."""
        font, cluster_of = self._bold_font, self.map.cluster_of[rows]
        sizes, height = np.bincount(cluster_of), QFontMetricsF(font).height()
        for number in np.argsort(-sizes, kind="stable")[: np.count_nonzero(sizes)].tolist():
            cluster, own = self.map.clusters[number], rows[cluster_of == number]
            row = int(own[np.hypot(*(self.map.points[own] - cluster.centre).T).argmin()])
            for terms, reach in ((cluster.terms, _REACH_OF_A_NAME), (cluster.terms[:1], FURTHEST)):
                measured = (_measured(term, font.toString(), _WIDEST_NAME) for term in terms)
                lines, widths = zip(*measured, strict=True)
                size = max(widths) + 8, len(lines) * height + 4
                if box := room.take(self.pixels[row], *size, reach):
                    yield MapLabel(lines, box, row, number)
                    break

    def _paint_labels(self, painter: QPainter, inks: Inks, labels: Sequence[MapLabel]) -> None:
        backing = faded(inks.paper, _BACKING_OPACITY)
        bold_rows = set(self.marked.tolist() if self._labels_marked else ())
        for lines, box, row, cluster in labels:
            colour = inks.text if cluster is None else series_colour(self.colours[cluster])
            paint_tie(painter, QPointF(*self.pixels[row]), box, faded(colour, 0.7))
            if cluster is None:
                painter.fillRect(box.adjusted(0, 1, 0, -1), backing)
            else:
                painter.setBrush(backing)
                painter.setPen(QPen(colour, 1.2))
                painter.drawRoundedRect(box, 4, 4)
                box = box.adjusted(0, 2, 0, -2)
            painter.setPen(inks.text)
            height = box.height() / len(lines)
            for place, text in enumerate(lines):
                leads = row in bold_rows if cluster is None else not place
                painter.setFont(self._bold_font if leads else self.font)
                line = QRectF(box.left(), box.top() + place * height, box.width(), height)
                painter.drawText(line, _PLAIN_CENTRED, text)


@lru_cache(1 << 14)
def _measured(word: str, font_description: str, most: int) -> tuple[str, float]:
    """`word` on one line of at `most` so many pixels, and its width.

    The cache outlives the application, which a `QFont` must not.
    """
    font = QFont()
    font.fromString(font_description)
    metrics = QFontMetricsF(font)
    text = metrics.elidedText(_CONTROLS.sub(" ", word), Qt.TextElideMode.ElideRight, most)
    return text, metrics.horizontalAdvance(text)


def _draw_dots(painter: QPainter, places: Doubles, radius: float, colour: QColor) -> None:
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(colour)
    for x, y in places.tolist():
        painter.drawEllipse(QPointF(x, y), radius, radius)


def _stamp_dots(painter: QPainter, places: Doubles, radius: float, colour: QColor) -> None:
    if not len(places):
        return
    density = painter.device().devicePixelRatioF()
    stamp = _stamp(radius * density, colour.rgba())
    fragments = np.empty((len(places), 10))
    # After the place come the part of the stamp to use, its two scales, rotation and opacity.
    fragments[:, :2] = np.round(places * density) / density
    fragments[:, 2:] = 0, 0, stamp.width(), stamp.height(), 1 / density, 1 / density, 0, 1
    # Qt reads the array in place. An object for each dot would take longer than the painting.
    first = wrapInstance(fragments.ctypes.data, QPainter.PixmapFragment)
    painter.drawPixmapFragments(first, len(places), QPixmap.fromImage(stamp))  # type: ignore[arg-type]


@lru_cache(256)
def _stamp(radius: float, rgba: int) -> QImage:
    middle = int(radius) + 1
    image = QImage(2 * middle, 2 * middle, QImage.Format.Format_ARGB32_Premultiplied)
    image.fill(0)
    with QPainter(image) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        _draw_dots(painter, np.full((1, 2), float(middle)), radius, QColor.fromRgba(rgba))
    return image
