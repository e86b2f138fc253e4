"""What all plots share: the theme's colours, and a set of colours for series."""

import pyqtgraph as pg
from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QGuiApplication, QPalette, QPen
from PySide6.QtWidgets import QWidget

from rarevec_gui.widgets.basics import column

# Okabe and Ito's colours for colour-blind readers, less the two that vanish on white or on black.
_COLOURS = ("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00")
_DASHES = (Qt.PenStyle.SolidLine, Qt.PenStyle.DashLine, Qt.PenStyle.DotLine)

pg.setConfigOptions(antialias=True)


def series_pen(number: int) -> QPen:
    lap, colour = divmod(number, len(_COLOURS))
    pen: QPen = pg.mkPen(_COLOURS[colour], width=2, style=_DASHES[lap % len(_DASHES)])
    return pen


class Plot(QWidget):
    """pyqtgraph renders titles and legends as markup, so users' words go only into axis ticks."""

    def __init__(self, name: str) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self._view = pg.PlotWidget(enableMenu=False)
        self._view.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.area = self._view.getPlotItem()
        self.area.setMouseEnabled(False, False)
        self.area.hideButtons()
        self.area.setContentsMargins(6, 10, 12, 6)
        self.setLayout(column(self._view))

    def recolour(self, palette: QPalette) -> None:
        self._view.setBackground(palette.base().color())
        for side in ("left", "right", "bottom"):
            self.area.getAxis(side).setPen(palette.placeholderText().color())
            self.area.getAxis(side).setTextPen(palette.text().color())

    def event(self, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.Polish, QEvent.Type.PaletteChange, QEvent.Type.StyleChange):
            self.recolour(QGuiApplication.palette())
        return super().event(event)
