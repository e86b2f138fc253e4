"""A list of named values, which may also take a typed one."""

from collections.abc import Mapping

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QComboBox

from rarevec_gui.wording import plain_tooltip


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
