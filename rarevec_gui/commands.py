"""What the user can ask for from both a menu and a panel, with the dialogs that it takes."""

from functools import partial

from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QFileDialog, QWidget

from rarevec.project.file_kinds import FileKind
from rarevec_gui import dialogs
from rarevec_gui.export_dialog import ExportDialog
from rarevec_gui.project_commands import ProjectCommands
from rarevec_gui.state.workspace import Workspace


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
