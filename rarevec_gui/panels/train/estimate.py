"""What training with the present settings would cost, or why it would fail."""

from PySide6.QtWidgets import QFrame, QWidget

from rarevec.training.trainer import Forecast
from rarevec_gui.widgets.basics import Label, boxed, column, row
from rarevec_gui.wording import amount_of_memory, duration, plain_tooltip

_UNKNOWN = "…"


class Estimate(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.words, self.passes, self.memory, self.time = (Label(role="title") for _ in range(4))
        self.problem = Label(role="caution", wrap=True)
        self._tiles = boxed(
            row(
                _tile("Words", self.words, "How many words will get a vector."),
                _tile("Passes", self.passes, "How many times training will read the text."),
                _tile("Estimated memory", self.memory, "Beyond what RareVec is using now."),
                _tile("Estimated time", self.time, "From a brief trial on this computer."),
            )
        )
        self.setLayout(column(self._tiles, self.problem))

    def show_forecast(self, forecast: Forecast | str | None) -> None:
        self.problem.setVisible(isinstance(forecast, str))
        self._tiles.setVisible(not isinstance(forecast, str))
        if isinstance(forecast, Forecast):
            self.words.setText(f"{forecast.words:,}")
            self.passes.setText(f"{forecast.epochs:,}")
            self.memory.setText(amount_of_memory(forecast.memory))
            self.time.setText(_UNKNOWN if forecast.seconds is None else duration(forecast.seconds))
        else:
            self.problem.setText(forecast or "")
            for label in (self.words, self.passes, self.memory, self.time):
                label.setText(_UNKNOWN)


def _tile(name: str, value: Label, tip: str) -> QFrame:
    layout = column(Label(name, "muted"), value)
    layout.setContentsMargins(12, 8, 12, 8)
    layout.setSpacing(2)
    tile = QFrame()
    tile.setObjectName("tile")
    tile.setToolTip(plain_tooltip(tip))
    tile.setLayout(layout)
    return tile
