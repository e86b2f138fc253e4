"""Choosing what to export, and in which format."""

from functools import partial

from PySide6.QtWidgets import QComboBox, QDialog, QDialogButtonBox, QRadioButton, QWidget

from rarevec import VectorFormat
from rarevec.errors import counted
from rarevec_gui import dialogs
from rarevec_gui.state.workspace import Workspace
from rarevec_gui.widgets.basics import Label, column, row


class ExportDialog(QDialog):
    def __init__(self, parent: QWidget, workspace: Workspace) -> None:
        super().__init__(parent)
        self.setWindowTitle("Export vectors")
        self.setMinimumWidth(440)
        self._owner = parent
        self._workspace = workspace
        words = workspace.words
        ready = sum(inference.vector is not None for inference in words.inferences)
        self.listed = QRadioButton(f"Only the listed words ({ready:,})")
        self.merged = QRadioButton("The base and the listed words" if ready else "The whole base")
        self.listed.setEnabled(ready > 0)
        (self.listed if ready else self.merged).setChecked(True)
        self.format = QComboBox()
        self.format.setAccessibleName("Format")
        for vector_format in VectorFormat:
            self.format.addItem(f"word2vec {vector_format}", vector_format)

        caveats = []
        if missing := len(words.entries) - ready:
            caveats.append(f"{counted(missing, 'word')} without a vector will be left out.")
        if outdated := sum(map(words.is_outdated, words.entries.values())):
            caveats.append(f"{counted(outdated, 'word')} came from earlier settings or sources.")
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
        buttons.addButton("Export…", QDialogButtonBox.ButtonRole.AcceptRole).setDefault(True)
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        self.accepted.connect(self._choose_file)
        layout = column(
            Label("What to export", "section"),
            self.listed,
            self.merged,
            row(Label("Format"), self.format, grow=self.format),
            Label(" ".join(caveats), "muted", wrap=True),
            buttons,
        )
        layout.setContentsMargins(16, 16, 16, 16)
        self.setLayout(layout)

    def _choose_file(self) -> None:
        chosen, merged = VectorFormat(self.format.currentData()), self.merged.isChecked()
        suggestion = "vectors.bin" if chosen == VectorFormat.BINARY else "vectors.txt"
        export = partial(self._workspace.export, vector_format=chosen, merged=merged)
        dialogs.choose_output(self._owner, suggestion, export)
