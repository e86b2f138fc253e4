"""A form that edits a frozen settings dataclass of the engine."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import partial
from typing import TYPE_CHECKING, Any, TypeVar

from PySide6.QtCore import QSignalBlocker, Qt, Signal, SignalInstance
from PySide6.QtWidgets import QCheckBox, QComboBox, QDoubleSpinBox, QGridLayout, QWidget

from rarevec_gui.widgets.basics import Label
from rarevec_gui.wording import name_of, plain_tooltip

if TYPE_CHECKING:
    from _typeshed import DataclassInstance

Choice = TypeVar("Choice", bound=StrEnum)


@dataclass(frozen=True)
class Editor:
    widget: QWidget
    edited: SignalInstance
    read: Callable[[], Any]
    write: Callable[[Any], object]


@dataclass(frozen=True)
class Field:
    name: str
    """The name of the dataclass's field."""
    label: str
    help: str
    make_editor: Callable[[], Editor]


def choice(enum: type[Choice], tips: Mapping[Choice, str] | None = None) -> Callable[[], Editor]:
    def make() -> Editor:
        box, members = QComboBox(), list(enum)
        box.addItems([name_of(member) for member in members])
        for member, tip in (tips or {}).items():
            box.setItemData(members.index(member), plain_tooltip(tip), Qt.ItemDataRole.ToolTipRole)
        return Editor(
            box,
            box.currentIndexChanged,
            lambda: members[box.currentIndex()],
            lambda member: box.setCurrentIndex(members.index(member)),
        )

    return make


def number(
    least: float, most: float, decimals: int = 0, *, automatic: bool = False
) -> Callable[[], Editor]:
    """With `automatic`, the lowest value stands for `None`."""

    def make() -> Editor:
        box = QDoubleSpinBox(decimals=decimals, minimum=least, maximum=most)
        box.setKeyboardTracking(False)
        box.setSpecialValueText("Automatic" if automatic else "")
        if decimals:
            box.setStepType(QDoubleSpinBox.StepType.AdaptiveDecimalStepType)

        def read() -> float | None:
            if automatic and box.value() == least:
                return None
            return box.value() if decimals else round(box.value())

        return Editor(box, box.valueChanged, read, lambda value: box.setValue(value or least))

    return make


def flag() -> Editor:
    box = QCheckBox()
    return Editor(box, box.toggled, box.isChecked, box.setChecked)


class SettingsForm(QWidget):
    edited = Signal(object)
    """Carries the new settings."""

    def __init__(self, fields: Sequence[Field], columns: int = 1) -> None:
        super().__init__()
        self._settings: DataclassInstance | None = None
        self.editors = {field.name: field.make_editor() for field in fields}
        grid = QGridLayout(self)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setHorizontalSpacing(12)
        for place, field in enumerate(fields):
            editor, label = self.editors[field.name], Label(field.label)
            editor.widget.setAccessibleName(field.label)
            editor.edited.connect(partial(self._edit, field.name))
            line, pair = divmod(place, columns)
            for offset, widget in enumerate((label, editor.widget)):
                widget.setToolTip(plain_tooltip(field.help))
                grid.addWidget(widget, line, 2 * pair + offset)

    def show_settings(self, settings: "DataclassInstance") -> None:
        if settings == self._settings:
            return  # Writing them again would wipe out a number that is half typed.
        self._settings = settings
        for name, editor in self.editors.items():
            with QSignalBlocker(editor.widget):
                editor.write(getattr(settings, name))

    def _edit(self, name: str, _: object) -> None:
        if self._settings:
            self.edited.emit(replace(self._settings, **{name: self.editors[name].read()}))
