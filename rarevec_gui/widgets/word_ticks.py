"""A line of words, each with a tick box, that wraps like text."""

from collections.abc import Callable, Iterable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QListWidget, QListWidgetItem

from rarevec_gui.wording import plain_tooltip


class WordTicks(QListWidget):
    def __init__(self, name: str, tip: str, on_tick: Callable[[str, bool], object]) -> None:
        super().__init__()
        self.setObjectName("ticks")
        self.setAccessibleName(name)
        self.setToolTip(plain_tooltip(tip))
        self.setFlow(QListWidget.Flow.LeftToRight)
        self.setWrapping(True)
        self.setResizeMode(QListWidget.ResizeMode.Adjust)
        self.setSelectionMode(QListWidget.SelectionMode.NoSelection)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.itemChanged.connect(
            lambda item: on_tick(item.text(), item.checkState() == Qt.CheckState.Checked)
        )

    def show_words(self, words: Iterable[str], *, ticked: bool) -> None:
        place = self.currentRow()
        self.clear()
        for word in words:
            item = QListWidgetItem(word)
            item.setCheckState(Qt.CheckState.Checked if ticked else Qt.CheckState.Unchecked)
            self.addItem(item)
        if self.hasFocus():  # So that the keyboard goes on from the word that was ticked.
            self.setCurrentRow(min(place, self.count() - 1))
        self.doItemsLayout()

    def updateGeometries(self) -> None:
        super().updateGeometries()
        self.setFixedHeight(max(self.contentsSize().height(), self.fontMetrics().height() + 6))
