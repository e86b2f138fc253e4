"""A figure that draws itself and has a button to save it, and the map of a word's neighbours."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from PySide6.QtCore import QPointF, QSizeF, Qt
from PySide6.QtGui import QPainter, QResizeEvent
from PySide6.QtWidgets import QToolButton

from rarevec import RareVecError
from rarevec.inference.neighbours import Neighbourhood
from rarevec.vectors.arrays import Floats
from rarevec_gui import dialogs
from rarevec_gui.plots.canvas import LINE, Canvas, series_colour
from rarevec_gui.plots.drawing import DrawingView
from rarevec_gui.plots.labels import FURTHEST, LabelRoom
from rarevec_gui.plots.pictures import PICTURE_FORMATS, save_picture
from rarevec_gui.widgets.controls import add_action
from rarevec_gui.widgets.displays import described

_PICTURE_SIZE = QSizeF(640, 480)
_PNG_SCALE = 3
"""Sharp enough to print."""
_MARK_RADIUS = 6
_PADDING = 0.12
"""Around the points of a projection, as a share of their extent."""


class Plot(DrawingView):
    def __init__(self, name: str) -> None:
        super().__init__(name)
        action = add_action(self, "Save as a picture…", self._choose_file)
        action.setIconText("Save…")
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        self.save_button = described(QToolButton(self, autoRaise=True), f"Save the plot: {name}")
        self.save_button.setDefaultAction(action)
        self.save_button.setStyleSheet("font-size: 8pt; color: palette(placeholder-text)")

    def save(self, path: Path) -> None:
        def paint(painter: QPainter) -> None:
            self.draw(Canvas(painter, _PICTURE_SIZE, is_printed=True))

        save_picture(path, self.accessibleName(), _PICTURE_SIZE, _PNG_SCALE, paint)

    def resizeEvent(self, _: QResizeEvent) -> None:
        self.save_button.adjustSize()
        self.save_button.move(self.width() - self.save_button.width() - 2, 2)

    def _choose_file(self) -> None:
        def save(path: Path) -> None:
            try:
                self.save(path)
            except RareVecError as error:
                dialogs.inform(self, str(error))

        dialogs.choose_output(self, self.accessibleName(), save, "Save the plot", PICTURE_FORMATS)


def project(canvas: Canvas, points: Floats, *, has_one_scale: bool) -> list[QPointF]:
    """Fit them below the button. A projection has no axes."""
    canvas.area.adjust(0, LINE, 0, 0)
    sides = np.maximum(canvas.area.size().toTuple(), 1)
    middle = (points.min(axis=0) + points.max(axis=0)) / 2
    extent = (np.ptp(points, axis=0) + 0.02) * (0.5 + _PADDING)
    reach = sides * (extent / sides).max() if has_one_scale else extent
    canvas.xs, canvas.ys = np.column_stack([middle - reach, middle + reach]).tolist()
    return [canvas.at(x, y) for x, y in points.tolist()]


def label_dots(
    canvas: Canvas, words: Sequence[str], dots: Sequence[QPointF], *, has_leader: bool = False
) -> None:
    """Name the first of `dots`. Labels keep clear of all of them."""
    room = LabelRoom(canvas.area, np.array([dot.toTuple() for dot in dots]), _MARK_RADIUS)
    for place, (word, dot) in enumerate(zip(words, dots, strict=False)):
        canvas.label(room, word, dot, FURTHEST, is_bold=has_leader and not place)


class WordMap(Plot):
    """A word among its nearest words."""

    def __init__(self) -> None:
        self._found: Neighbourhood | None = None
        super().__init__("Map of the nearest words")

    def show_neighbourhood(self, found: Neighbourhood | None) -> None:
        self._found = found
        self.redraw()

    def draw(self, canvas: Canvas) -> None:
        if found := self._found:
            dots = project(canvas, found.points, has_one_scale=False)
            canvas.dots(dots[1:], series_colour(0), 8)
            canvas.star(dots[0], series_colour(1))
            words = [found.word, *(word for word, _ in found.nearest)]
            label_dots(canvas, words, dots, has_leader=True)
