"""One view of a term map: where its dots and labels go, and painting it on a screen or a file."""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from itertools import product
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray
from pyqtgraph.Qt.internals import PrimitiveArray
from PySide6.QtCore import QBuffer, QPointF, QRect, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QImage, QPainter, QPen, QPixmap
from PySide6.QtSvg import QSvgGenerator

from rarevec import Monitor
from rarevec.files.writing import replacing_file
from rarevec.terms.map import TermMap
from rarevec.vectors.arrays import Doubles, Longs
from rarevec_gui.plots.plot import SERIES_COLOURS, series_colour

NO_ROWS: Longs = np.zeros(0, np.int64)

_MARGIN = 30
_WORDS_FROM_ZOOM = 2.0
_FEW_WORDS = 80
"""So few are labelled at any zoom."""
_MOST_TRIED, _MOST_MARKED_LABELS = 700, 40
_WIDEST_LABEL, _WIDEST_NAME = 170, 120
_NUDGES = np.array([(14.0 * x, 14.0 * y) for x in range(-3, 4) for y in range(-3, 4)])
_COST_PER_PIXEL = 0.01
"""Moving a name by a pixel is as bad as hiding this share of its cluster."""
_DOTS_SAMPLED = 1000
_DOT_OPACITY, _DIMMED_OPACITY, _BACKING_OPACITY = 0.85, 0.13, 0.8
_FIGURE_SCALE, _DOTS_PER_INCH = 4, 96
_CONTROLS = re.compile(r"[\x00-\x1f]")
_PLAIN_CENTRED = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextDontClip


class Inks(NamedTuple):
    paper: QColor
    text: QColor


class MapLabel(NamedTuple):
    lines: Sequence[str]
    box: QRectF
    row: int | None = None
    """Of the word that it stands for."""
    cluster: int | None = None
    """That it names."""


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
        return self.to_pixels(self.map.points)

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

    def to_pixels(self, points: Doubles) -> Doubles:
        return (points - self.centre) * self.scale + np.divide(self._sides, 2)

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
        """As many as fit without overlap: clusters, then marked words, then important ones."""
        space = _LabelRoom(self.size)
        rows = np.flatnonzero(self.in_view & self.is_lit)
        marked = self.marked[self.in_view[self.marked]]
        is_close, is_few = self.zoom >= _WORDS_FROM_ZOOM, len(rows) <= _FEW_WORDS
        labels = []
        if self._labels_marked:
            labels += self._word_labels(marked, space, bold=True)
            rows = rows[~np.isin(rows, marked)]
        if is_few:
            for x, y in self.pixels[rows].tolist():
                space.take(self._dot_box(x, y), even_if_taken=True)
        if is_close or is_few:
            return labels + self._word_labels(self._spread(rows), space, bold=False)
        return labels + self._cluster_labels(space)

    def carry(self, label: MapLabel, before: "MapScene") -> MapLabel:
        """A label of the same map, moved as far as its word or its cluster has moved."""
        if label.cluster is None:
            shift = self.pixels[label.row] - before.pixels[label.row]
        else:
            centre = self.map.clusters[label.cluster].centre
            shift = self.to_pixels(centre) - before.to_pixels(centre)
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
                draw_dots(painter, places, radius, _faded(series_colour(colour), opacity))

        draw(np.flatnonzero(~self.is_lit), self._radius_among(len(self.is_lit)), _DIMMED_OPACITY)
        draw(np.flatnonzero(self.is_lit), self.radius, _DOT_OPACITY)
        labelled = np.array([label.row for label in labels if label.row is not None], np.int64)
        draw(labelled, self.radius - 0.5, 1, ring=0.8)
        draw(self.marked, self.radius, 1, ring=2.5 if self._labels_marked else 1)
        self._paint_labels(painter, inks, labels)

    def save(self, path: Path, monitor: Monitor) -> None:
        """Write it on white, unmarked: as SVG if `path` ends so, and otherwise as PNG."""
        buffer, device = QBuffer(), self._figure_device(path)
        if isinstance(device, QSvgGenerator):
            device.setOutputDevice(buffer)
        scene, inks = replace(self, marked=NO_ROWS), Inks(QColor("white"), QColor("black"))
        with QPainter(device) as painter:
            scene.paint(painter, inks, scene.labels(), as_shapes=True)
        if isinstance(device, QImage):
            device.save(buffer, "PNG")  # type: ignore[call-overload]
        content = bytes(buffer.data().data())
        if isinstance(device, QSvgGenerator):  # A reader who lacks the font would get a serif.
            content = re.sub(rb'^(.*?font-family="[^"]+)', rb"\1, sans-serif", content, flags=re.M)
        monitor.check()
        with replacing_file(path) as file:
            file.write(content)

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

    def _figure_device(self, path: Path) -> QImage | QSvgGenerator:
        if path.suffix.lower() == ".svg":
            drawing = QSvgGenerator()
            drawing.setSize(self.size)
            drawing.setViewBox(QRect(0, 0, *self._sides))
            drawing.setResolution(_DOTS_PER_INCH)
            drawing.setTitle("Map of the terms")
            drawing.setDescription("")
            return drawing
        image = QImage(self.size * _FIGURE_SCALE, QImage.Format.Format_RGB32)
        image.setDevicePixelRatio(_FIGURE_SCALE)
        per_metre = round(_FIGURE_SCALE * _DOTS_PER_INCH / 0.0254)
        image.setDotsPerMeterX(per_metre)
        image.setDotsPerMeterY(per_metre)
        return image

    def _radius_among(self, dots: int) -> float:
        """Dots grow, by half pixels, as they get more room."""
        return round(2 * min(max(90 * self.zoom / math.sqrt(dots or 1), 1.5), 4)) / 2

    def _dot_box(self, x: float, y: float) -> QRectF:
        radius = self.radius
        return QRectF(x - radius, y - radius, 2 * radius, 2 * radius)

    def _spread(self, rows: Longs) -> Longs:
        """The most important word of each small square. The others would find no room."""
        if len(rows) <= _MOST_TRIED:
            return rows
        side = (np.prod(self._sides) / _MOST_TRIED) ** 0.5
        across, down = (self.map.points[rows] * self.scale // side).T
        return rows[np.sort(np.unique(across + 1j * down, return_index=True)[1])]

    def _word_labels(self, rows: Longs, space: "_LabelRoom", *, bold: bool) -> list[MapLabel]:
        font = self._bold_font if bold else self.font
        height, gap = QFontMetricsF(font).height(), self.radius + (4 if bold else 2)
        # In a crowd, a label that could be on any side would not be known by its dot.
        sides = None if len(rows) <= _FEW_WORDS else 1
        labels = []
        for row, (x, y) in zip(rows.tolist(), self.pixels[rows].tolist(), strict=True):
            dot = self._dot_box(x, y)
            if sides == 1 and not space.is_free(dot):
                continue
            text, width = _measured(self.map.words[row], font.toString(), _WIDEST_LABEL)
            width += 4
            corners = (
                (x + gap, y - height / 2),
                (x - gap - width, y - height / 2),
                (x - width / 2, y - gap - height),
                (x - width / 2, y + gap),
                *product((x, x - width), (y - gap - height, y + gap)),
            )
            boxes = (QRectF(*corner, width, height) for corner in corners[:sides])
            if box := next(filter(space.take, boxes), None):
                space.take(dot, even_if_taken=True)
                labels.append(MapLabel([text], box, row=row))
        return labels

    def _cluster_labels(self, space: "_LabelRoom") -> list[MapLabel]:
        """The largest clusters go first. A name that finds no room is shortened."""
        height = QFontMetricsF(self._bold_font).height()
        sizes = np.bincount(self.map.cluster_of[self.is_lit])
        labels = []
        for number in np.argsort(-sizes, kind="stable")[: np.count_nonzero(sizes)].tolist():
            terms = self.map.clusters[number].terms
            lines = [_measured(term, self._bold_font.toString(), _WIDEST_NAME) for term in terms]
            while lines:
                width = max(width for _, width in lines) + 8
                boxes = self._places_for_name(number, width, len(lines) * height + 4)
                if free := next(filter(space.take, boxes), None):
                    labels.append(MapLabel([text for text, _ in lines], free, cluster=number))
                    break
                lines.pop()
        return labels

    def _places_for_name(self, cluster: int, width: float, height: float) -> Iterator[QRectF]:
        """Best first: near the cluster's centre, but beside a cluster that the name would hide."""
        centres = self.to_pixels(self.map.clusters[cluster].centre) + _NUDGES
        sample = slice(None, None, len(self.pixels) // _DOTS_SAMPLED + 1)
        x, y = self.pixels[sample].T
        is_hidden = (abs(x - centres[:, :1]) < width / 2) & (abs(y - centres[:, 1:]) < height / 2)
        members = np.count_nonzero(self.map.cluster_of[sample] == cluster)
        costs = is_hidden.sum(axis=1) / max(members, 1) + _COST_PER_PIXEL * np.hypot(*_NUDGES.T)
        for left, top in (centres[costs.argsort(kind="stable")] - (width / 2, height / 2)).tolist():
            yield QRectF(left, top, width, height)

    def _paint_labels(self, painter: QPainter, inks: Inks, labels: Sequence[MapLabel]) -> None:
        backing = _faded(inks.paper, _BACKING_OPACITY)
        bold_rows = set(self.marked.tolist() if self._labels_marked else ())
        for lines, box, row, cluster in labels:
            if cluster is None:
                painter.fillRect(box.adjusted(0, 1, 0, -1), backing)
            else:
                painter.setBrush(backing)
                painter.setPen(QPen(series_colour(self.colours[cluster]), 1.2))
                painter.drawRoundedRect(box, 4, 4)
                box = box.adjusted(0, 2, 0, -2)
            painter.setPen(inks.text)
            height = box.height() / len(lines)
            for place, text in enumerate(lines):
                leads = row in bold_rows or (cluster is not None and not place)
                painter.setFont(self._bold_font if leads else self.font)
                line = QRectF(box.left(), box.top() + place * height, box.width(), height)
                painter.drawText(line, _PLAIN_CENTRED, text)


class _LabelRoom:
    """Which pixels of the view the labels have taken."""

    def __init__(self, size: QSize) -> None:
        self._frame = QRectF(0, 0, size.width(), size.height()).adjusted(3, 3, -3, -3)
        self._is_taken = np.zeros((size.height(), size.width()), bool)

    def is_free(self, box: QRectF) -> bool:
        return self._frame.contains(box) and not self._under(box).any()

    def take(self, box: QRectF, *, even_if_taken: bool = False) -> bool:
        if may_take := even_if_taken or self.is_free(box):
            self._under(box).fill(True)
        return may_take

    def _under(self, box: QRectF) -> NDArray[np.bool_]:
        rows = slice(max(int(box.top()), 0), int(box.bottom()) + 1)
        return self._is_taken[rows, max(int(box.left()), 0) : int(box.right()) + 1]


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


def _faded(colour: QColor, opacity: float) -> QColor:
    faded = QColor(colour)
    faded.setAlphaF(opacity)
    return faded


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
    fragments = PrimitiveArray(QPainter.PixmapFragment, 10)
    fragments.resize(len(places))
    # After the place come the part of the stamp to use, its two scales, rotation and opacity.
    fragments.ndarray()[:, :2] = np.round(places * density) / density
    fragments.ndarray()[:, 2:] = 0, 0, stamp.width(), stamp.height(), 1 / density, 1 / density, 0, 1
    painter.drawPixmapFragments(*fragments.drawargs(), QPixmap.fromImage(stamp))  # type: ignore[call-arg]


@lru_cache(256)
def _stamp(radius: float, rgba: int) -> QImage:
    middle = int(radius) + 1
    image = QImage(2 * middle, 2 * middle, QImage.Format.Format_ARGB32_Premultiplied)
    image.fill(0)
    with QPainter(image) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        _draw_dots(painter, np.full((1, 2), float(middle)), radius, QColor.fromRgba(rgba))
    return image
