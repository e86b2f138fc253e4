"""Telling RareVec what the selected word means, and taking it all back."""

from PySide6.QtWidgets import QWidget

from rarevec import Edits, Inference
from rarevec_gui.state.corrections import Corrections
from rarevec_gui.widgets.basics import Button, Entry, row


class EditBar(QWidget):
    def __init__(self, corrections: Corrections) -> None:
        super().__init__()
        self._corrections = corrections
        self._word = ""
        self.related = Entry("Add a related word", "Add a related word, then Enter")
        self.related.returnPressed.connect(self._add)
        self.definition = Entry("Your definition", "Or say what it means, then Enter")
        self.definition.editingFinished.connect(self._define)
        self.clear = Button("Clear edits", corrections.clear, "Undo all your changes to this word")
        layout = row(self.related, self.definition, self.clear)
        layout.setStretch(0, 2)
        layout.setStretch(1, 3)
        self.setLayout(layout)

    def show_inference(self, inference: Inference) -> None:
        edits, is_another = self._corrections.edits, inference.word != self._word
        self._word = inference.word
        if is_another:
            self.related.clear()
        if is_another or not self.definition.isModified():  # Spare what is half typed.
            self.definition.setText(edits.definition)
        self.clear.setEnabled(edits != Edits())

    def _add(self) -> None:
        if self._corrections.add_words(self.related.text()):
            self.related.clear()

    def _define(self) -> None:
        if self.definition.isModified():
            self.definition.setModified(False)
            self._corrections.define(self.definition.text())
