"""Questions to the user. None blocks: each calls back once it is answered."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QFileDialog, QMessageBox, QWidget


def show(dialog: QDialog) -> None:
    dialog.finished.connect(dialog.deleteLater)
    dialog.open()


def choose_inputs(
    parent: QWidget, title: str, mode: QFileDialog.FileMode, then: Callable[[list[Path]], object]
) -> None:
    dialog = QFileDialog(parent, title)
    dialog.setFileMode(mode)
    dialog.accepted.connect(lambda: then([Path(name) for name in dialog.selectedFiles()]))
    show(dialog)


def choose_output(parent: QWidget, suggestion: str, then: Callable[[Path], object]) -> None:
    dialog = QFileDialog(parent, "Export vectors")
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setDefaultSuffix(Path(suggestion).suffix)
    dialog.selectFile(suggestion)
    dialog.accepted.connect(lambda: then(Path(dialog.selectedFiles()[0])))
    show(dialog)


def confirm_loss(parent: QWidget, work: str, verb: str, then: Callable[[], object]) -> None:
    """Call `then` at once if no `work` is at stake, and otherwise only if the user agrees."""
    if not work:
        then()
        return
    box = _message(parent, f"You have not exported {work}.")
    box.setIcon(QMessageBox.Icon.Warning)
    box.setInformativeText(f"If you {verb} now, that work will be lost.")
    proceed = box.addButton(f"Discard and {verb}", QMessageBox.ButtonRole.DestructiveRole)
    box.setDefaultButton(box.addButton(QMessageBox.StandardButton.Cancel))
    box.finished.connect(lambda: box.clickedButton() is proceed and then())
    show(box)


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
