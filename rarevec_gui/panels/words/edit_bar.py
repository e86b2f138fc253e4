"""Telling RareVec what the selected word means, and taking it all back."""

from PySide6.QtCore import QEvent
from PySide6.QtGui import QKeyEvent, QKeySequence
from PySide6.QtWidgets import QWidget

from rarevec import Edits, Inference
from rarevec_gui.state.corrections import Corrections
from rarevec_gui.state.words import Draft
from rarevec_gui.widgets.basics import Button, Entry, row
from rarevec_gui.wording import plain_tooltip


class _EditEntry(Entry):
    """With no typing left to undo, it lets the keys for Undo and Redo through to the window."""

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.ShortcutOverride:
            keys = QKeySequence.StandardKey
            is_history = event.matches(keys.Undo) or event.matches(keys.Redo)
            if is_history and not (self.isUndoAvailable() or self.isRedoAvailable()):
                return False
        return super().event(event)


class EditBar(QWidget):
    def __init__(self, corrections: Corrections) -> None:
        super().__init__()
        self._corrections = corrections
        self._word = ""
        self.related = _EditEntry("Add a related word", "Add a related word, then Enter")
        self.related.returnPressed.connect(self._add)
        self.related.editingFinished.connect(corrections.enter_draft)
        self.definition = _EditEntry("Your definition", "Or say what it means, then Enter")
        self.definition.editingFinished.connect(self._define)
        for box in (self.related, self.definition):
            box.textEdited.connect(self._draft)
        self.clear = Button("Clear edits", corrections.clear, "Drop all your changes to this word")
        stack = corrections.undo_stack
        self.undo = Button("Undo", stack.undo)
        self.undo.setEnabled(False)
        stack.canUndoChanged.connect(self.undo.setEnabled)
        stack.undoTextChanged.connect(self._explain_undo)
        layout = row(self.related, self.definition, self.undo, self.clear)
        layout.setStretch(0, 1)
        layout.setStretch(1, 1)
        self.setLayout(layout)

    def show_inference(self, inference: Inference) -> None:
        edits, is_another = self._corrections.edits, inference.word != self._word
        self._word = inference.word
        if is_another:
            self.related.clear()
        if self._corrections.words.draft is None and self.definition.text() != edits.definition:
            self.definition.setText(edits.definition)
            self.definition.setCursorPosition(0)
        self.clear.setEnabled(edits != Edits())

    def _explain_undo(self, step: str) -> None:
        self.undo.setToolTip(plain_tooltip(step and f"Undo {step.replace('&&', '&')}"))

    def _add(self) -> None:
        if self._corrections.add_words(self.related.text()):
            self.related.setText("")

    def _draft(self) -> None:
        self._corrections.words.set_draft(Draft(self._word, self.definition.text()))

    def _define(self) -> None:
        self.definition.setText(self.definition.text())  # Undo now takes back the whole edit.
        self._corrections.enter_draft()
