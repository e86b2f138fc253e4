"""Labels, buttons and layouts, each made in one line."""

from collections.abc import Callable, Iterable, Mapping
from typing import Literal, TypeVar

from PySide6.QtCore import QObject, Qt, QTimer, Signal
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import (
    QBoxLayout,
    QComboBox,
    QFrame,
    QHBoxLayout,
    QLabel,
    QLayout,
    QLineEdit,
    QListWidget,
    QListWidgetItem,
    QProgressBar,
    QPushButton,
    QSizePolicy,
    QSplitter,
    QStackedWidget,
    QVBoxLayout,
    QWidget,
)

from rarevec import Progress
from rarevec_gui.wording import plain_tooltip

Box = TypeVar("Box", bound=QBoxLayout)
Role = Literal["", "title", "section", "muted", "caution"]
Item = QWidget | QLayout | None
"""`None` is empty space that stretches."""

_SPACING = 8
_PROGRESS_STEPS = 1000


class Label(QLabel):
    """Always plain text. A bare `QLabel` would render a word such as `<b>` as markup."""

    def __init__(self, text: str = "", role: Role = "", *, wrap: bool = False) -> None:
        super().__init__()
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setProperty("role", role)
        self.setText(text)
        if wrap:
            self.setWordWrap(True)
            self.setMinimumWidth(1)  # Or one long word would widen the window.

    def set_role(self, role: Role) -> None:
        if role != self.property("role"):
            self.setProperty("role", role)
            self.setStyleSheet(" ")  # Qt looks at a property again only when a style sheet is set.


class ElidedLabel(Label):
    """One line that takes whatever width there is, with the whole text as its tooltip."""

    def __init__(self, role: Role = "") -> None:
        super().__init__("", role)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)

    def setText(self, text: str) -> None:
        super().setText(text)
        self.setToolTip(plain_tooltip(text))

    def paintEvent(self, _: QPaintEvent) -> None:
        area = self.contentsRect()
        text = self.fontMetrics().elidedText(self.text(), Qt.TextElideMode.ElideRight, area.width())
        with QPainter(self) as painter:
            painter.drawText(area, self.alignment(), text)


class Entry(QLineEdit):
    def __init__(self, name: str, placeholder: str) -> None:
        super().__init__(placeholderText=placeholder)
        self.setAccessibleName(name)
        self.setProperty("role", "entry")


class Button(QPushButton):
    def __init__(
        self, text: str, action: Callable[[], object], tip: str = "", *, primary: bool = False
    ) -> None:
        super().__init__(text, autoDefault=True)  # So that Enter presses it, as Space does.
        self.setProperty("role", "primary" if primary else "")
        self.setToolTip(plain_tooltip(tip))
        self.clicked.connect(lambda: action())


class Disclosure(QPushButton):
    """Shows and hides the settings that most users never need."""

    def __init__(self, content: QWidget) -> None:
        super().__init__("Advanced", autoDefault=True)
        self.setCheckable(True)
        self.toggled.connect(content.setVisible)
        content.hide()


class ProgressBar(QProgressBar):
    def __init__(self) -> None:
        super().__init__()
        self.setTextVisible(False)
        self.setAccessibleName("Progress")

    def show_progress(self, progress: Progress) -> None:
        # In thousandths, because a count of tokens can overflow Qt's integers.
        self.setMaximum(_PROGRESS_STEPS if progress.total else 0)
        self.setValue(_PROGRESS_STEPS * progress.done // (progress.total or 1))

    def show_share(self, share: float) -> None:
        self.setMaximum(_PROGRESS_STEPS)
        self.setValue(round(_PROGRESS_STEPS * share))


def row(*items: Item, grow: Item = None) -> QHBoxLayout:
    return _fill(QHBoxLayout(), items, grow)


def column(*items: Item, grow: Item = None) -> QVBoxLayout:
    return _fill(QVBoxLayout(), items, grow)


def boxed(layout: QLayout) -> QWidget:
    widget = QWidget()
    widget.setLayout(layout)
    return widget


def side_by_side(left: QWidget, right: QWidget, left_percent: int) -> QSplitter:
    splitter = QSplitter(childrenCollapsible=False, handleWidth=2 * _SPACING)
    splitter.addWidget(left)
    splitter.addWidget(right)
    splitter.setSizes([100 * left_percent, 100 * (100 - left_percent)])
    return splitter


def _fill(box: Box, items: tuple[Item, ...], grow: Item) -> Box:
    box.setContentsMargins(0, 0, 0, 0)
    box.setSpacing(_SPACING)
    for item in items:
        if item is None:
            box.addStretch(1)
        elif isinstance(item, QLayout):
            box.addLayout(item, int(item is grow))
        else:
            box.addWidget(item, int(item is grow))
    return box


class Chooser(QComboBox):
    chosen = Signal(object)
    """Carries the value that the user picked or typed, if it is another."""

    def __init__(self, name: str, tip: str, *, editable: bool = False) -> None:
        super().__init__(editable=editable, insertPolicy=QComboBox.InsertPolicy.NoInsert)
        self.setAccessibleName(name)
        self.setToolTip(plain_tooltip(tip))
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setMinimumContentsLength(9)
        self._values: Mapping[str, str | None] = {}
        self._value: str | None = None
        self.activated.connect(self._choose)
        if editor := self.lineEdit():
            editor.editingFinished.connect(self._choose)

    def show_value(self, value: str | None, values: Mapping[str, str | None]) -> None:
        if (value, values) == (self._value, self._values):
            return  # Writing it again would wipe out what is half typed.
        self._value, self._values = value, values
        names = {each: name for name, each in values.items()}
        self.clear()
        self.addItems([*values, *([] if value in names else [str(value)])])
        self.setCurrentText(names.get(value, str(value)))
        self.setCurrentIndex(self.findText(self.currentText()))

    def _choose(self) -> None:
        text = self.currentText()
        value = self._values.get(text, text.strip() or self._value)
        if value != self._value:
            self.chosen.emit(value)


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


class Throttle(QTimer):
    def __init__(self, parent: QObject, milliseconds: int, redraw: Callable[[], None]) -> None:
        super().__init__(parent, singleShot=True, interval=milliseconds)
        self.timeout.connect(redraw)

    def request(self) -> None:
        """Redraw soon. Requests that come in the meantime share that one redraw."""
        if not self.isActive():
            self.start()


class OrPlaceholder(QStackedWidget):
    def __init__(self, content: QWidget, *buttons: QWidget) -> None:
        super().__init__()
        self._content = content
        self._heading = Label(role="section", wrap=True)
        self._advice = Label(role="muted", wrap=True)
        for label in (self._heading, self._advice):
            label.setAlignment(Qt.AlignmentFlag.AlignCenter)
        layout = column(None, self._heading, self._advice, row(None, *buttons, None), None)
        layout.setContentsMargins(24, 8, 24, 8)
        layout.setSpacing(12)
        self._placeholder = QFrame()
        self._placeholder.setObjectName("placeholder")
        self._placeholder.setLayout(layout)
        self.addWidget(self._placeholder)
        self.addWidget(content)

    def show_content(self) -> None:
        self.setCurrentWidget(self._content)

    def show_advice(self, heading: str, advice: str) -> None:
        self._heading.setText(heading)
        self._advice.setText(advice)
        self.setCurrentWidget(self._placeholder)
