"""A form that edits a frozen settings dataclass of the engine."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import partial
from typing import Any, TypeVar

from PySide6.QtCore import QSignalBlocker, SignalInstance
from PySide6.QtWidgets import QCheckBox, QDoubleSpinBox, QGridLayout, QWidget

from rarevec_gui.widgets.controls import drop_down
from rarevec_gui.widgets.displays import Label, described
from rarevec_gui.wording import name_of

Option = TypeVar("Option", bound=StrEnum)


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
    make_editor: Callable[[], Editor]
    help: str = ""

    def explained(self, text: str) -> "Field":
        return replace(self, help=text)


def choice(
    options: Iterable[Option], tips: Iterable[str] = (), name: Callable[[Option], str] = name_of
) -> Callable[[], Editor]:
    def make() -> Editor:
        members = list(options)
        box = drop_down("", map(name, members), tips)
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
    def __init__(
        self, fields: Sequence[Field], on_edit: Callable[[Any], object], columns: int = 1
    ) -> None:
        """`on_edit` gets the new settings."""
        super().__init__()
        self._on_edit = on_edit
        self._settings: Any = None
        self.editors = {field.name: field.make_editor() for field in fields}
        grid = QGridLayout(self)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setHorizontalSpacing(12)
        for place, field in enumerate(fields):
            editor, (line, pair) = self.editors[field.name], divmod(place, columns)
            editor.edited.connect(partial(self._edit, field.name))
            grid.addWidget(described(Label(field.label), tip=field.help), line, 2 * pair)
            grid.addWidget(described(editor.widget, field.label, field.help), line, 2 * pair + 1)

    def show_settings(self, settings: object) -> None:
        if settings == self._settings:
            return  # Writing them again would wipe out a number that is half typed.
        self._settings = settings
        for name, editor in self.editors.items():
            with QSignalBlocker(editor.widget):
                editor.write(getattr(settings, name))

    def _edit(self, name: str, _: object) -> None:
        if self._settings:
            self._on_edit(replace(self._settings, **{name: self.editors[name].read()}))
