"""Questions to the user. None blocks: each calls back once it is answered."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import cast

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QAbstractButton,
    QDialog,
    QFileDialog,
    QLabel,
    QMessageBox,
    QPushButton,
    QWidget,
)

Answers = Mapping[str, Callable[[], object]]


def show(dialog: QDialog) -> None:
    dialog.finished.connect(dialog.deleteLater)
    dialog.open()


def choose_inputs(
    parent: QWidget,
    title: str,
    mode: QFileDialog.FileMode,
    then: Callable[[list[Path]], object],
    kinds: str = "",
) -> None:
    dialog = QFileDialog(parent, title, filter=kinds)
    dialog.setFileMode(mode)
    dialog.accepted.connect(lambda: then([Path(name) for name in dialog.selectedFiles()]))
    show(dialog)


def choose_output(
    parent: QWidget,
    suggestion: str,
    then: Callable[[Path], object],
    title: str = "Save",
    kinds: str = "",
) -> None:
    dialog = QFileDialog(parent, title, filter=kinds)
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setDefaultSuffix(Path(suggestion).suffix)
    dialog.selectFile(suggestion)
    dialog.accepted.connect(lambda: then(Path(dialog.selectedFiles()[0])))
    show(dialog)


def ask(
    parent: QWidget, question: str, details: str, answers: Answers, risky: Answers | None = None
) -> None:
    """Enter gives the first of `answers`, and never a `risky` one. Escape cancels."""
    box, roles = _message(parent, question), QMessageBox.ButtonRole
    box.setIcon(QMessageBox.Icon.Warning if risky else QMessageBox.Icon.Question)
    box.setInformativeText(details)
    for label in box.findChildren(QLabel):
        label.setTextFormat(Qt.TextFormat.PlainText)
    calls: dict[QAbstractButton, Callable[[], object]] = {}
    for offered, role in ((answers, roles.AcceptRole), (risky or {}, roles.DestructiveRole)):
        calls |= {box.addButton(text, role): call for text, call in offered.items()}
    cancel = box.addButton(QMessageBox.StandardButton.Cancel)
    default = cast(QPushButton, next(iter(calls))) if answers else cancel
    default.setProperty("role", "primary" if answers else "")
    default.setStyleSheet(" ")  # Qt looks at a property again only when a style sheet is set.
    box.setDefaultButton(default)
    box.setEscapeButton(cancel)
    box.finished.connect(lambda: calls.get(box.clickedButton(), lambda: None)())
    show(box)


def confirm_loss(parent: QWidget, work: str, verb: str, then: Callable[[], object]) -> None:
    """Call `then` at once if no `work` is at stake, and otherwise only if the user agrees."""
    if work:
        warning = f"If you {verb} now, that work will be lost."
        ask(parent, f"You have not exported {work}.", warning, {}, {f"Discard and {verb}": then})
    else:
        then()


def inform(parent: QWidget, text: str) -> None:
    box = _message(parent, text)
    box.setIconPixmap(parent.windowIcon().pixmap(64))
    show(box)


def _message(parent: QWidget, text: str) -> QMessageBox:
    box = QMessageBox(parent)
    box.setWindowTitle("RareVec")
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setText(text)
    return box
