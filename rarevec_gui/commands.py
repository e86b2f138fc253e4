"""What the user can ask for from both a menu and a panel, with the dialogs that it takes."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QFileDialog, QWidget

from rarevec.file_kinds import FileKind
from rarevec.samples import Sample, SampleText
from rarevec_gui import dialogs
from rarevec_gui.export_dialog import ExportDialog, Purpose
from rarevec_gui.jobs import Call
from rarevec_gui.project_commands import ProjectCommands
from rarevec_gui.state.workspace import Workspace
from rarevec_gui.table_commands import TableCommands

_FILES = QFileDialog.FileMode.ExistingFiles
_ONE_FILE = QFileDialog.FileMode.ExistingFile
_FOLDER = QFileDialog.FileMode.Directory


class Commands:
    def __init__(
        self,
        window: QWidget,
        workspace: Workspace,
        show_sample: Callable[[Sample, SampleText], None],
    ) -> None:
        self._show_sample = show_sample
        self._window = window
        self._workspace = workspace
        self.project = ProjectCommands(window, workspace)
        self.tables = TableCommands(window, workspace)
        self.open_anything = self._opening("Open", None)
        self.add_corpus = self._opening("Add a corpus", FileKind.CORPUS)
        self.add_folder = self._opening("Add a folder of texts, or an index", None, _FOLDER)
        self.open_vectors = self._opening("Open base vectors", FileKind.VECTORS, _ONE_FILE)
        self.import_words = self._opening("Import a list of words", FileKind.WORDS)
        self.import_glossary = self._opening("Import a glossary", FileKind.GLOSSARY, _ONE_FILE)
        self.import_queries = self._opening("Import queries", FileKind.QUERIES, _ONE_FILE)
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

    def export(self, purpose: Purpose = Purpose.GENSIM) -> None:
        dialogs.show(ExportDialog(self._window, self._workspace, purpose))

    def with_texts(self, then: Call) -> None:
        """Ask for files first, unless the project has texts of the user's."""
        if self._workspace.corpora.own:
            then()
        else:
            add = partial(self._workspace.opener.open, then=then)
            dialogs.choose_inputs(self._window, "Choose your texts", _FILES, add)

    def open_sample(self, sample: Sample) -> None:
        """In a new project, so that it is never mixed with other work."""
        show = partial(self._show_sample, sample)
        self.project.new(partial(self._workspace.opener.open_sample, sample, show))

    def _opening(
        self, title: str, kind: FileKind | None, mode: QFileDialog.FileMode = _FILES
    ) -> Callable[[], None]:
        """A command that asks for files, and opens them as `kind`."""
        then = partial(self._workspace.opener.open, kind=kind)
        return partial(dialogs.choose_inputs, self._window, title, mode, then)
