"""Human ratings against cosines, a dot for each pair."""

from collections.abc import Sequence

import pyqtgraph as pg
from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QPalette

from rarevec.evaluation.scores import ScoredPair
from rarevec_gui.plots.plot import Plot
from rarevec_gui.wording import plain_tooltip

_OPACITY = 0.55


class RatingPlot(Plot):
    clicked = Signal(object)
    """Carries the `ScoredPair`."""

    def __init__(self) -> None:
        super().__init__("Human rating against cosine")
        self.area.setLabels(left="Cosine", bottom="Human rating")
        for side in ("left", "bottom"):
            self.area.getAxis(side).enableAutoSIPrefix(False)
        self._pairs: list[ScoredPair] = []
        self.dots = pg.ScatterPlotItem(size=7, pen=None, hoverable=True, hoverSize=11)
        self.dots.opts["tip"] = None  # pyqtgraph's own would read the words as markup.
        self.dots.sigClicked.connect(
            lambda _, dots: self.clicked.emit(self._pairs[dots[0].index()])
        )
        self.dots.sigHovered.connect(lambda _, dots: self._hover([dot.index() for dot in dots]))
        self._ring = pg.ScatterPlotItem(size=15, brush=None)
        self.area.addItem(self._ring)
        self.area.addItem(self.dots)

    def show_pairs(self, pairs: Sequence[ScoredPair]) -> None:
        self._pairs = [each for each in pairs if each.cosine is not None]
        self.dots.setData(*_places(self._pairs))
        self.ring([])

    def ring(self, pairs: Sequence[ScoredPair]) -> None:
        self._ring.setData(*_places([each for each in pairs if each.cosine is not None]))

    def recolour(self, palette: QPalette) -> None:
        super().recolour(palette)
        colour = palette.accent().color()
        colour.setAlphaF(_OPACITY)
        self.dots.setBrush(colour)
        self._ring.setPen(palette.text().color(), width=2)

    def _hover(self, places: list[int]) -> None:
        """Name the pair that a click would open."""
        pair = self._pairs[places[0]].pair if places else None
        self.area.vb.setToolTip(plain_tooltip(f"{pair.first} – {pair.second}" if pair else ""))
        self.area.setCursor(
            Qt.CursorShape.PointingHandCursor if pair else Qt.CursorShape.ArrowCursor
        )


def _places(pairs: Sequence[ScoredPair]) -> tuple[list[float], list[float | None]]:
    return [each.pair.rating for each in pairs], [each.cosine for each in pairs]
