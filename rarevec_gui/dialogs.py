"""Questions to the user. None blocks: each calls back once it is answered."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import cast

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QFileDialog, QLabel, QMessageBox, QPushButton, QWidget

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
    """A name that is typed without a suffix gets that of the chosen one of `kinds`."""
    dialog = QFileDialog(parent, title, filter=kinds)
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setDefaultSuffix(Path(suggestion).suffix or _first_suffix(kinds))
    dialog.selectFile(suggestion)
    dialog.filterSelected.connect(lambda kind: dialog.setDefaultSuffix(_first_suffix(kind)))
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
    calls = {box.addButton(text, roles.AcceptRole): call for text, call in answers.items()}
    for text, call in (risky or {}).items():
        calls[box.addButton(text, roles.DestructiveRole)] = call
    cancel = box.addButton(QMessageBox.StandardButton.Cancel)
    default = next(iter(calls)) if answers else cancel
    default.setProperty("role", "primary" if answers else "")
    default.setStyleSheet(" ")  # Qt looks at a property again only when a style sheet is set.
    box.setDefaultButton(default)
    box.setEscapeButton(cancel)
    box.finished.connect(lambda: calls.get(cast(QPushButton, box.clickedButton()), lambda: None)())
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


def _first_suffix(kinds: str) -> str:
    """Of Qt's name filters, such as "CSV (*.csv);;Markdown (*.md)"."""
    return kinds.partition("(*.")[2].partition(")")[0]


def _message(parent: QWidget, text: str) -> QMessageBox:
    box = QMessageBox(parent, text=text, textFormat=Qt.TextFormat.PlainText)
    box.setWindowTitle("RareVec")
    return box
