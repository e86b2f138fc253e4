"""What the user can ask for from both a menu and a panel, with the dialogs that it takes."""

from functools import partial
from typing import NamedTuple

from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import (
    QComboBox,
    QDialog,
    QDialogButtonBox,
    QFileDialog,
    QRadioButton,
    QWidget,
)

from rarevec import VectorFormat
from rarevec.errors import counted
from rarevec.project.file_kinds import FileKind
from rarevec_gui import dialogs
from rarevec_gui.project_commands import ProjectCommands
from rarevec_gui.state.workspace import Workspace
from rarevec_gui.widgets.basics import Label, column, row


class Commands:
    def __init__(self, window: QWidget, workspace: Workspace) -> None:
        self._window = window
        self._workspace = workspace
        self._opener = workspace.opener
        self.project = ProjectCommands(window, workspace)

    def open_anything(self) -> None:
        self._open("Open", None)

    def open_sample(self) -> None:
        self._opener.open_sample()

    def add_corpus(self) -> None:
        self._open("Add a corpus", FileKind.CORPUS)

    def add_folder(self) -> None:
        self._open("Add a folder of texts, or an index", None, QFileDialog.FileMode.Directory)

    def open_vectors(self) -> None:
        self._open("Open base vectors", FileKind.VECTORS, QFileDialog.FileMode.ExistingFile)

    def import_words(self) -> None:
        self._open("Import a list of words", FileKind.WORDS)

    def add_source_file(self) -> None:
        self._open("Add a lexicon or a ZIM file", FileKind.LEXICON)

    def add_pair_set(self) -> None:
        self._open("Add a set of rated word pairs", FileKind.PAIRS)

    def add_words(self, text: str) -> None:
        self._workspace.words.add_text(text)

    def paste_words(self) -> None:
        self.add_words(QGuiApplication.clipboard().text())

    def train(self, *, resume: bool = True) -> None:
        start = partial(self._workspace.training.start, resume=resume)
        state = self._workspace.project.state
        work = "the trained vectors" if state.has_unexported_base or state.setup.waiting else ""
        dialogs.confirm_loss(self._window, work, "train", start)

    def export(self) -> None:
        dialogs.show(ExportDialog(self._window, self._workspace))

    def _open(
        self,
        title: str,
        kind: FileKind | None,
        mode: QFileDialog.FileMode = QFileDialog.FileMode.ExistingFiles,
    ) -> None:
        dialogs.choose_inputs(self._window, title, mode, partial(self._opener.open, kind=kind))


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
