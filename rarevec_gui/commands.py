"""What the user can ask for from both a menu and a panel, with the dialogs that it takes."""

import os
from collections.abc import Callable
from functools import partial
from itertools import count
from pathlib import Path
from typing import NamedTuple

from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QCheckBox, QDialog, QFileDialog, QRadioButton, QWidget

from rarevec import FileError, VectorFormat
from rarevec.errors import counted
from rarevec.file_kinds import FileKind
from rarevec.retrieval.encoder import check_encoder_folder
from rarevec.terms.review import Decision
from rarevec_gui import dialogs
from rarevec_gui.project_commands import ProjectCommands
from rarevec_gui.state.workspace import Workspace
from rarevec_gui.table_commands import TableCommands
from rarevec_gui.widgets.controls import dialog_buttons, drop_down
from rarevec_gui.widgets.displays import Label, redraw_on
from rarevec_gui.widgets.layouts import column, form

_FILES = QFileDialog.FileMode.ExistingFiles
_ONE_FILE = QFileDialog.FileMode.ExistingFile
_FOLDER = QFileDialog.FileMode.Directory


class Commands:
    def __init__(self, window: QWidget, workspace: Workspace) -> None:
        self._window = window
        self._workspace = workspace
        self.project = ProjectCommands(window, workspace)
        self.tables = TableCommands(window, workspace)
        self.open_anything = self._opening("Open", None)
        self.open_sample = workspace.opener.open_sample
        self.add_corpus = self._opening("Add a corpus", FileKind.CORPUS)
        self.add_folder = self._opening("Add a folder of texts, or an index", None, _FOLDER)
        self.open_vectors = self._opening("Open base vectors", FileKind.VECTORS, _ONE_FILE)
        self.import_words = self._opening("Import a list of words", FileKind.WORDS)
        self.add_source_file = self._opening("Add a lexicon or a ZIM file", FileKind.LEXICON)
        self.add_pair_set = self._opening("Add a set of rated word pairs", FileKind.PAIRS)
        self.add_pair_folder = self._opening(
            "Add a folder of rated word pairs", FileKind.PAIRS, _FOLDER
        )

    def add_rivals(self) -> None:
        def add(paths: list[Path]) -> None:
            for path in paths:
                self._workspace.benchmarks.add_rival(path, self._workspace.corpora.options)

        dialogs.choose_inputs(self._window, "Add vectors to compare", _FILES, add)

    def paste_words(self) -> None:
        self._workspace.words.add_text(QGuiApplication.clipboard().text())

    def train(self, *, resume: bool = True) -> None:
        start = partial(self._workspace.training.start, resume=resume)
        state = self._workspace.project.state
        work = "the trained vectors" if state.has_unexported_base or state.setup.waiting else ""
        dialogs.confirm_loss(self._window, work, "train", start)

    def export(self, *, encoder: bool = False) -> None:
        dialog = ExportDialog(self._window, self._workspace)
        if encoder:
            dialog.encoder.click()
        dialogs.show(dialog)

    def _opening(
        self, title: str, kind: FileKind | None, mode: QFileDialog.FileMode = _FILES
    ) -> Callable[[], None]:
        """A command that asks for files, and opens them as `kind`."""
        then = partial(self._workspace.opener.open, kind=kind)
        return partial(dialogs.choose_inputs, self._window, title, mode, then)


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
_ENCODER_FORMATS = (
    _Format(
        "A folder for model2vec and sentence-transformers",
        "encoder",
        "In the place that you choose, it gets a folder of its own.",
    ),
)
_DOCUMENT_FORMATS = (
    _Format("NumPy", "documents.npy", "For Python. A TSV file beside it names each row."),
    _Format(
        "Embedding Projector", "documents.tsv", "Two TSV files: the vectors, and their titles."
    ),
)


class ExportDialog(QDialog):
    """Choosing what to export, and in which format."""

    def __init__(self, parent: QWidget, workspace: Workspace) -> None:
        super().__init__(parent)
        self.setWindowTitle("Export")
        self.setMinimumWidth(480)
        self._owner = parent
        self._workspace = workspace
        words, base = workspace.words.entries, workspace.base
        ready, inferred = words.with_vector, len(words.inferences)
        self.listed = QRadioButton("The listed words alone")
        whole = f"The whole base ({len(base.vectors or ()):,})"
        self.merged = QRadioButton(f"{whole}, with the listed words merged in" if ready else whole)
        self.evidence = QRadioButton("The evidence, as a table for a spreadsheet")
        self.encoder = QRadioButton("An encoder, to search or classify texts in other programs")
        self.documents = QRadioButton("A vector for each document, to group or map them")
        for choice in (self.encoder, self.documents):
            choice.setEnabled(bool(workspace.project.recipe.texts))
        divided = counted(words.with_senses, "word")
        self.senses = QCheckBox(f"Also the further senses of {divided}, as word#2")
        self.listed.setEnabled(ready > 0)
        self.evidence.setEnabled(bool(inferred or words.edits))
        is_adapted = workspace.project.recipe.is_adapted_model
        (self.listed if ready and not is_adapted else self.merged).setChecked(True)
        parts = workspace.arrangement.parts()
        self._parts = [None, *parts.values()]
        names = [f"Only the {len(numbers):,} {name}" for name, numbers in parts.items()]
        self.part = drop_down("Words to export", [f"All that are listed ({ready:,})", *names])
        self.format = drop_down("Format")
        self._help = Label(role="muted")

        caveats = []
        if rejected := int(words.decided(Decision.REJECTED).sum()):
            caveats.append(f"{counted(rejected, 'rejected word')} will get no new vector.")
        if missing := len(words) - ready - rejected:
            caveats.append(f"{counted(missing, 'word')} without a vector will be left out.")
        if outdated := words.count_stale(workspace.project.recipe):
            caveats.append(f"{counted(outdated, 'word')} came from earlier settings or sources.")
        self._caveats, self.caveats = "\n".join(caveats), Label(role="caution")
        layout = column(
            Label("What to export", "section"),
            self.listed,
            self.merged,
            self.evidence,
            self.encoder,
            self.documents,
            form({"Words": self.part, "Format": self.format}),
            self._help,
            self.senses,
            self.caveats,
            dialog_buttons(self, "Export…", self.accept),
            margins=(16, 16, 16, 16),
        )
        layout.insertSpacing(6, 8)
        self.setLayout(layout)
        self.senses.setVisible(words.with_senses > 0)
        self.accepted.connect(self._choose_file)
        self.format.currentIndexChanged.connect(lambda: self._help.setText(self._chosen.help))
        others = (self.evidence, self.encoder, self.documents)
        redraw_on(self._offer_formats, *(choice.toggled for choice in others))

    @property
    def _offered(self) -> tuple[_Format, ...]:
        if self.encoder.isChecked():
            return _ENCODER_FORMATS
        if self.documents.isChecked():
            return _DOCUMENT_FORMATS
        return _EVIDENCE_FORMATS if self.evidence.isChecked() else tuple(_VECTOR_FORMATS.values())

    @property
    def _chosen(self) -> _Format:
        return self._offered[self.format.currentIndex()]

    def _offer_formats(self) -> None:
        self.format.clear()
        self.format.addItems([each.name for each in self._offered])
        of_texts = self.encoder.isChecked() or self.documents.isChecked()
        self.part.setEnabled(len(self._parts) > 1 and not of_texts)
        self.senses.setDisabled(of_texts or self.evidence.isChecked())
        words = self._workspace.words
        advice = "It will be better if you adapt to the corpus first." if words.can_adapt else ""
        advice = "Not all the words have their vectors yet." if words.lane.current else advice
        self.caveats.setText(advice if of_texts else self._caveats)
        self.caveats.setVisible(bool(self.caveats.text()))

    def _choose_file(self) -> None:
        exporter, place = self._workspace.exporter, self.format.currentIndex()
        only = self._parts[self.part.currentIndex()]
        if self.encoder.isChecked():
            then = partial(_export_encoder, self._owner, exporter.encoder)
            dialogs.choose_inputs(self._owner, "Choose where to put the encoder", _FOLDER, then)
            return
        if self.documents.isChecked():
            export = partial(exporter.documents)
        elif self.evidence.isChecked():
            export = partial(exporter.evidence, each_hit=place > 0, only=only)
        else:
            chosen, merged = list(_VECTOR_FORMATS)[place], self.merged.isChecked()
            export = partial(
                exporter.vectors,
                vector_format=chosen,
                merged=merged,
                senses=self.senses.isChecked(),
                only=only,
            )
        dialogs.choose_output(self._owner, self._chosen.file, export, "Export")


def _export_encoder(parent: QWidget, export: Callable[[Path], None], chosen: list[Path]) -> None:
    """Into the chosen folder if it is empty or an encoder's, and otherwise into a new one in it."""
    [folder] = chosen
    try:
        check_encoder_folder(folder)
    except FileError:
        names = ("encoder" if number == 1 else f"encoder {number}" for number in count(1))
        export(next(folder / name for name in names if not os.path.lexists(folder / name)))
        return
    if any(folder.glob("[!.]*")):
        question, risky = (
            f"{folder.name} holds an encoder.",
            {"Replace it": partial(export, folder)},
        )
        dialogs.ask(parent, question, "Do you want to replace it with the new one?", {}, risky)
    else:
        export(folder)
