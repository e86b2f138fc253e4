"""Redrawing at a steady pace, however fast the changes come."""

from collections.abc import Callable

from PySide6.QtCore import QObject, QTimer


class Throttle(QTimer):
    def __init__(self, parent: QObject, milliseconds: int, redraw: Callable[[], None]) -> None:
        super().__init__(parent, singleShot=True, interval=milliseconds)
        self.timeout.connect(redraw)

    def request(self) -> None:
        """Redraw soon. Requests that come in the meantime share that one redraw."""
        if not self.isActive():
            self.start()
