"""Buttons, boxes, lists and actions: what the user operates."""

from collections.abc import Callable, Iterable, Mapping

from PySide6.QtCore import QEvent, QSignalBlocker, Qt, Signal
from PySide6.QtGui import QAction, QKeyEvent, QKeySequence
from PySide6.QtWidgets import (
    QComboBox,
    QDialog,
    QDialogButtonBox,
    QLineEdit,
    QListWidget,
    QListWidgetItem,
    QPushButton,
    QSpinBox,
    QWidget,
)

from rarevec import RareVecError
from rarevec_gui.widgets.displays import Label, described, set_role
from rarevec_gui.widgets.layouts import Part, column
from rarevec_gui.wording import plain_tooltip

Command = Callable[[], object]
Key = QKeySequence.StandardKey


def add_action(owner: QWidget, text: str, command: Command, *keys: str | Key) -> QAction:
    """Add an item to a menu, or to the actions of another widget."""
    action = owner.addAction(text)
    action.setShortcuts([QKeySequence(key) for key in keys if key])
    action.triggered.connect(lambda: command())
    return action


class FormDialog(QDialog):
    """If `apply` raises a problem, the dialog stays open and shows it below its buttons."""

    def __init__(
        self,
        parent: QWidget,
        title: str,
        parts: Iterable[Part | None],
        apply: Command,
        verb: str = "",
    ) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.setMinimumWidth(480)
        self._apply, self.problem = apply, Label(role="caution", wrap=True)
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
        default = buttons.addButton(verb or title, QDialogButtonBox.ButtonRole.AcceptRole)
        default.setProperty("role", "primary")
        buttons.accepted.connect(self.finish)
        buttons.rejected.connect(self.reject)
        self.setLayout(column(*parts, buttons, self.problem, margins=(16, 16, 16, 16)))
        self.problem.hide()

    def finish(self) -> None:
        try:
            self._apply()
        except RareVecError as error:
            self.problem.setText(str(error))
            self.problem.show()
        else:
            self.accept()


def drop_down(name: str, items: Iterable[str] = (), tips: Iterable[str] = ()) -> QComboBox:
    box = described(QComboBox(), name)
    box.addItems(list(items))
    for place, tip in enumerate(tips):
        box.setItemData(place, plain_tooltip(tip), Qt.ItemDataRole.ToolTipRole)
    return box


class CountBox(QSpinBox):
    """It reports a typed number only once the number is complete."""

    def __init__(self, name: str, on_change: Callable[[int], object], tip: str = "") -> None:
        super().__init__(maximum=10**9)
        described(self, name, tip).setKeyboardTracking(False)
        self.valueChanged.connect(on_change)

    def show_count(self, count: int) -> None:
        if count != self.value():  # Writing it again would wipe out what is half typed.
            with QSignalBlocker(self):
                self.setValue(count)


def offers_history_key(event: QEvent) -> bool:
    """Qt offers a shortcut's keys to the widget that has the keyboard first."""
    if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.ShortcutOverride:
        return event.matches(Key.Undo) or event.matches(Key.Redo)
    return False


class Entry(QLineEdit):
    def __init__(self, name: str, placeholder: str, tip: str = "") -> None:
        # By default, Qt would silently cut a long text.
        super().__init__(placeholderText=placeholder, maxLength=2**31 - 1)
        described(self, name, tip)
        self.setProperty("role", "entry")

    def event(self, event: QEvent) -> bool:
        """With no typing left to undo, the keys for Undo and Redo go to the window."""
        if offers_history_key(event) and not (self.isUndoAvailable() or self.isRedoAvailable()):
            return False
        return super().event(event)


class Button(QPushButton):
    def __init__(
        self, text: str, action: Command, tip: str = "", *, primary: bool = False, role: str = ""
    ) -> None:
        super().__init__(text, autoDefault=True)  # So that Enter presses it, as Space does.
        self.setProperty("role", "primary" if primary else role)
        self.setToolTip(plain_tooltip(tip))
        self.clicked.connect(lambda: action())

    def set_primary(self, is_primary: bool) -> None:
        set_role(self, "primary" if is_primary else "")


class Disclosure(QPushButton):
    """Shows and hides the settings that most users never need."""

    def __init__(self, content: QWidget) -> None:
        super().__init__("Advanced", autoDefault=True)
        self.setCheckable(True)
        self.toggled.connect(content.setVisible)
        content.hide()


class Chooser(QComboBox):
    """A list of named values, which may also take a typed one."""

    chosen = Signal(object)
    """Carries the value that the user picked or typed, if it is another."""

    def __init__(self, name: str, tip: str, *, editable: bool = False, letters: int = 9) -> None:
        super().__init__(editable=editable, minimumContentsLength=letters)
        described(self, name, tip)
        self.setInsertPolicy(QComboBox.InsertPolicy.NoInsert)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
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
    """A line of words, each with a tick box, that wraps like text."""

    def __init__(self, name: str, tip: str, on_tick: Callable[[str, bool], object]) -> None:
        super().__init__()
        described(self, name, tip)
        self.setObjectName("ticks")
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
