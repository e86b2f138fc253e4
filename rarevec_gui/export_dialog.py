"""Choosing what to export, and in which format."""

from functools import partial
from typing import NamedTuple

from PySide6.QtWidgets import QComboBox, QDialog, QDialogButtonBox, QRadioButton, QWidget

from rarevec import VectorFormat
from rarevec.errors import counted
from rarevec_gui import dialogs
from rarevec_gui.state.workspace import Workspace
from rarevec_gui.widgets.basics import Label, column, row


class _Format(NamedTuple):
    name: str
    file: str
    help: str


_VECTOR_FORMATS = {
    VectorFormat.TEXT: _Format(
        "word2vec text", "vectors.txt", "Nearly every tool reads it: gensim, spaCy, fastText, R."
    ),
    VectorFormat.BINARY: _Format(
        "word2vec binary", "vectors.bin", "Smaller, and quicker to load. gensim reads it."
    ),
    VectorFormat.GENSIM: _Format(
        "gensim", "vectors.kv", "For KeyedVectors.load in Python. gensim's files are pickles."
    ),
    VectorFormat.PROJECTOR: _Format(
        "Embedding Projector", "vectors.tsv", "Two TSV files: the vectors, and their words."
    ),
}
_EVIDENCE_FORMATS = (
    _Format(
        "CSV, a row for each word", "evidence.csv", "Status, confidence, evidence and neighbours."
    ),
    _Format("CSV, a row for each hit", "hits.csv", "Every title and snippet, with its source."),
)


class ExportDialog(QDialog):
    def __init__(self, parent: QWidget, workspace: Workspace) -> None:
        super().__init__(parent)
        self.setWindowTitle("Export")
        self.setMinimumWidth(480)
        self._owner = parent
        self._workspace = workspace
        words, base = workspace.words.entries, workspace.base
        ready, inferred = words.with_vector, len(words.inferences)
        self.listed = QRadioButton(f"Only the listed words ({ready:,})")
        whole = f"The whole base ({len(base.vectors or ()):,})"
        self.merged = QRadioButton(f"{whole}, with the listed words merged in" if ready else whole)
        self.evidence = QRadioButton("The evidence, as a table for a spreadsheet")
        self.listed.setEnabled(ready > 0)
        self.evidence.setEnabled(inferred > 0)
        (self.listed if ready else self.merged).setChecked(True)
        self.format = QComboBox()
        self.format.setAccessibleName("Format")
        self._help = Label(role="muted")

        caveats = []
        if missing := len(words) - ready:
            caveats.append(f"{counted(missing, 'word')} without a vector will be left out.")
        if outdated := words.count_stale(workspace.project.recipe):
            caveats.append(f"{counted(outdated, 'word')} came from earlier settings or sources.")
        self.caveats = Label("\n".join(caveats), "caution")
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
        export = buttons.addButton("Export…", QDialogButtonBox.ButtonRole.AcceptRole)
        export.setProperty("role", "primary")
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        layout = column(
            Label("What to export", "section"),
            self.listed,
            self.merged,
            self.evidence,
            row(Label("Format", "section"), self.format, grow=self.format),
            self._help,
            self.caveats,
            buttons,
        )
        layout.insertSpacing(4, 8)
        layout.setContentsMargins(16, 16, 16, 16)
        self.setLayout(layout)
        export.setDefault(True)
        self.caveats.setVisible(bool(caveats))
        self.accepted.connect(self._choose_file)
        self.evidence.toggled.connect(self._offer_formats)
        self.format.currentIndexChanged.connect(lambda: self._help.setText(self._chosen.help))
        self._offer_formats()

    @property
    def _offered(self) -> tuple[_Format, ...]:
        return _EVIDENCE_FORMATS if self.evidence.isChecked() else tuple(_VECTOR_FORMATS.values())

    @property
    def _chosen(self) -> _Format:
        return self._offered[self.format.currentIndex()]

    def _offer_formats(self) -> None:
        self.format.clear()
        self.format.addItems([each.name for each in self._offered])

    def _choose_file(self) -> None:
        exporter, place = self._workspace.exporter, self.format.currentIndex()
        if self.evidence.isChecked():
            export = partial(exporter.evidence, each_hit=place > 0)
        else:
            chosen, merged = list(_VECTOR_FORMATS)[place], self.merged.isChecked()
            export = partial(exporter.vectors, vector_format=chosen, merged=merged)
        dialogs.choose_output(self._owner, self._chosen.file, export, "Export")
