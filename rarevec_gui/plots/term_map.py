"""The map of the terms as a widget: zooming, moving, pointing and choosing."""

from collections.abc import Collection
from dataclasses import replace

import numpy as np
from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import (
    QFont,
    QGuiApplication,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QPen,
    QResizeEvent,
    QWheelEvent,
)
from PySide6.QtWidgets import QApplication, QToolTip, QWidget

from rarevec.errors import counted
from rarevec.terms.map import TermMap
from rarevec.vectors.arrays import Longs
from rarevec_gui.plots.map_scene import NO_ROWS, Inks, MapLabel, MapScene, cluster_colours
from rarevec_gui.throttle import Throttle
from rarevec_gui.wording import plain_tooltip

_MOST_ZOOM = 200.0
_ZOOM_STEP = 1.3
_WHEEL_NOTCH = 120
_WORDS_AROUND = 100
"""About so many words are in view after zooming to one."""
_REACH = 8
_RELABEL_MS = 150
_FONT_SHARE = 0.92
_ARROWS = {
    Qt.Key.Key_Left: QPointF(60, 0),
    Qt.Key.Key_Right: QPointF(-60, 0),
    Qt.Key.Key_Up: QPointF(0, 60),
    Qt.Key.Key_Down: QPointF(0, -60),
}
_ZOOM_KEYS = {Qt.Key.Key_Plus: 1, Qt.Key.Key_Equal: 1, Qt.Key.Key_Minus: -1}


class TermMapPlot(QWidget):
    chosen = Signal(list)
    """Carries the words that were clicked or boxed, most important first."""

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Map of the terms")
        self.setMouseTracking(True)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setMinimumSize(160, 120)
        self.scene: MapScene | None = None
        self._labels: list[MapLabel] | None = None
        self._relabelling = Throttle(self, _RELABEL_MS, lambda: self._show(self.scene))
        self._pressed: QPointF | None = None
        self._pointer = QPointF()
        self._is_dragging = self._is_boxing = False
        self._hovered: int | None = None

    @property
    def labels(self) -> list[MapLabel]:
        if self._labels is None:
            self._labels = self.scene.labels() if self.scene else []
        return self._labels

    def show_map(self, term_map: TermMap | None) -> None:
        """A map with the same layout as the last keeps its zoom and its colours."""
        self._hovered = None
        if term_map is None:
            self._show(None)
            return
        is_lit = np.ones(len(term_map.words), bool)
        if self.scene and self.scene.map.layout is term_map.layout:
            self._show(replace(self.scene, map=term_map, is_lit=is_lit, marked=NO_ROWS))
            return
        font = QFont(self.font())  # By its real name and in pixels, as a saved figure needs it.
        font.setFamily(self.fontInfo().family())
        font.setPixelSize(round(_FONT_SHARE * self.fontInfo().pixelSize()))
        extent = np.array([term_map.points.min(axis=0), term_map.points.max(axis=0)])
        colours, centre = cluster_colours(term_map), extent.mean(axis=0)
        self._show(
            MapScene(term_map, colours, font, self.size(), extent, centre, 1, is_lit, NO_ROWS)
        )

    def light(self, rows: Longs | None) -> None:
        """Dim all but `rows`, or none."""
        if scene := self.scene:
            is_lit = np.full(len(scene.is_lit), rows is None)
            is_lit[NO_ROWS if rows is None else rows] = True
            self._show(replace(scene, is_lit=is_lit))

    def mark(self, rows: Longs) -> None:
        if self.scene:
            self._show(replace(self.scene, marked=rows))

    def bring_into_view(self, row: int) -> None:
        if (scene := self.scene) and not scene.in_view[row]:
            self._show(scene.looking_at(scene.map.points[row], scene.zoom))

    def zoom_to(self, rows: Longs) -> None:
        if (scene := self.scene) and len(rows):
            points = scene.map.points[rows]
            closest = max(scene.zoom, (len(scene.is_lit) / _WORDS_AROUND) ** 0.5)
            zoom = min(closest, scene.zoom * scene.scale_to_fit(points) / scene.scale)
            self._show(scene.looking_at((points.min(axis=0) + points.max(axis=0)) / 2, zoom))

    def show_whole(self) -> None:
        if scene := self.scene:
            self._show(scene.looking_at(scene.extent.mean(axis=0), 1))

    def paintEvent(self, _: QPaintEvent) -> None:
        palette = QGuiApplication.palette()
        inks, accent = (
            Inks(palette.base().color(), palette.text().color()),
            palette.accent().color(),
        )
        with QPainter(self) as painter:
            if scene := self.scene:
                scene.paint(painter, inks, self.labels)
            else:
                painter.fillRect(self.rect(), inks.paper)
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.setPen(QPen(inks.text, 1.5))
            if scene and self._hovered is not None:
                radius = scene.radius + 3
                painter.drawEllipse(QPointF(*scene.pixels[self._hovered]), radius, radius)
            painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
            painter.setPen(accent if self.hasFocus() else palette.mid().color())
            painter.drawRect(self.rect().adjusted(0, 0, -1, -1))
            if self._is_boxing and self._is_dragging:
                painter.setPen(accent)
                accent.setAlphaF(0.15)
                painter.setBrush(accent)
                painter.drawRect(self._box)

    def resizeEvent(self, _: QResizeEvent) -> None:
        if self.scene:
            self._show(replace(self.scene, size=self.size()))

    def wheelEvent(self, event: QWheelEvent) -> None:
        self._zoom(event.angleDelta().y() / _WHEEL_NOTCH, event.position())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key = Qt.Key(event.key())
        if key in _ARROWS:
            self._move(_ARROWS[key])
        elif key in _ZOOM_KEYS:
            self._zoom(_ZOOM_KEYS[key], QRectF(self.rect()).center())
        elif key == Qt.Key.Key_Home:
            self.show_whole()
        else:
            super().keyPressEvent(event)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self._pressed = self._pointer = event.position()
            self._is_boxing = bool(event.modifiers() & Qt.KeyboardModifier.ShiftModifier)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        """The first click has chosen, and its highlight may have moved the labels."""
        self._zoom(4, event.position())

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        place = event.position()
        if self._pressed is None:
            self._hover(event)
            return
        moved = (place - self._pressed).manhattanLength()
        if self._is_dragging or moved >= QApplication.startDragDistance():
            self._is_dragging, self._hovered = True, None
            if not self._is_boxing:
                self.setCursor(Qt.CursorShape.ClosedHandCursor)
                self._move(place - self._pointer)
            self._pointer = place
            self.update()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self._pressed is None or event.button() != Qt.MouseButton.LeftButton:
            return
        if self.scene and not self._is_dragging:
            self.choose(self._target(event.position())[0])
        elif self.scene and self._is_boxing:
            self.choose(np.flatnonzero(self.scene.inside(self._box) & self.scene.is_lit))
        self._pressed, self._is_dragging = None, False
        self.unsetCursor()
        self.update()

    def leaveEvent(self, _: QEvent) -> None:
        self._hovered = None
        self.update()

    def choose(self, rows: Collection[int]) -> None:
        if self.scene and len(rows):
            self.chosen.emit([self.scene.map.words[row] for row in rows])

    @property
    def _box(self) -> QRectF:
        return QRectF(self._pressed or QPointF(), self._pointer).normalized()

    def _show(self, scene: MapScene | None) -> None:
        self.scene, self._labels = scene, None
        self.update()

    def _zoom(self, steps: float, place: QPointF) -> None:
        """The point under `place` stays there."""
        if not (scene := self.scene):
            return
        zoom = min(max(scene.zoom * _ZOOM_STEP**steps, 1), _MOST_ZOOM)
        if zoom == 1 and steps < 0:
            self.show_whole()
            return
        offset = place - QRectF(self.rect()).center()
        shift = np.array([offset.x(), offset.y()]) / scene.scale * (1 - scene.zoom / zoom)
        self._glide(scene, scene.looking_at(scene.centre + shift, zoom))

    def _move(self, by: QPointF) -> None:
        if scene := self.scene:
            centre = scene.centre - np.array([by.x(), by.y()]) / scene.scale
            self._glide(scene, scene.looking_at(centre, scene.zoom))

    def _glide(self, before: MapScene, after: MapScene) -> None:
        """The labels move along, since choosing them afresh at every step would flicker."""
        labels = [after.carry(label, before) for label in self.labels]
        self._show(after)
        self._labels, self._hovered = labels, None
        self._relabelling.request()

    def _target(self, place: QPointF) -> tuple[Collection[int], str]:
        """The rows that a click at `place` would choose, and what to call them."""
        assert self.scene
        scene, term_map = self.scene, self.scene.map
        label = next((label for label in self.labels if label.box.contains(place)), None)
        if label and label.cluster is not None:
            rows = np.flatnonzero((term_map.cluster_of == label.cluster) & scene.is_lit)
            name = ", ".join(term_map.clusters[label.cluster].terms)
            return rows, f"{name} ({counted(len(rows), 'word')})"
        row = label.row if label else scene.nearest(place, _REACH)
        return ([], "") if row is None else ([row], term_map.words[row])

    def _hover(self, event: QMouseEvent) -> None:
        rows, text = self._target(event.position()) if self.scene else ([], "")
        self.setCursor(Qt.CursorShape.PointingHandCursor if text else Qt.CursorShape.ArrowCursor)
        QToolTip.showText(event.globalPosition().toPoint(), plain_tooltip(text), self)
        if (hovered := next(iter(rows)) if len(rows) == 1 else None) != self._hovered:
            self._hovered = hovered
            self.update()
