"""The main job on the sample, through the real window, to prove that an installation works."""

from pathlib import Path
from tempfile import TemporaryDirectory

from PySide6.QtCore import QCoreApplication, QThread

from rarevec import RareVecError, TrainingSettings, VectorFormat, read_vectors
from rarevec.project.storage import SUFFIX
from rarevec.text.words import underscored
from rarevec_gui.panels.words.page import WordsView
from rarevec_gui.state.notices import Level
from rarevec_gui.state.workspace import Workspace
from rarevec_gui.window import MainWindow

_TERMS_LISTED = 30
_SETTINGS = TrainingSettings(dim=32, window=5, epochs=1, min_count=100)


def run_self_test(window: MainWindow) -> None:
    """Extend the starter to the sample, train a base and extend that, then save and reopen.

    Raises `RareVecError` at the first step that fails.
    """
    workspace = window.workspace
    workspace.missing.set_limit(_TERMS_LISTED)
    window.commands.open_sample()
    _finish_jobs(workspace)
    _infer_and_export(window)
    _map_and_find_synonyms(window)

    window.show_page(window.train)
    workspace.training.set_settings(_SETTINGS)
    workspace.training.start(resume=False)
    _finish_jobs(workspace)
    if not workspace.project.recipe.base.is_trained:
        raise RareVecError("The trained vectors did not become the base.")
    _infer_and_export(window)
    _save_and_reopen(window)


def _save_and_reopen(window: MainWindow) -> None:
    workspace = window.workspace
    before = [each.word for each in workspace.words.entries.inferences]
    with TemporaryDirectory() as folder:
        path = Path(folder, f"test{SUFFIX}")
        workspace.session.save(path, then=window.commands.project.new)
        _finish_jobs(workspace)
        workspace.opener.open([path])
        _finish_jobs(workspace)
    after = [each.word for each in workspace.words.entries.inferences]
    if after != before or not workspace.project.recipe.base.is_trained or workspace.words.pending:
        raise RareVecError("The project did not come back as it was saved.")


def _infer_and_export(window: MainWindow) -> None:
    workspace = window.workspace
    window.corpus.go_on.click()
    _finish_jobs(workspace)
    results = workspace.words.entries.inferences
    missing = [each for each in results if each.word not in (workspace.base.vectors or ())]
    if not missing or not all(each.confidence for each in missing):
        raise RareVecError("Not every missing word was inferred by the fused method.")

    with TemporaryDirectory() as folder:
        path = Path(folder, "vectors.txt")
        workspace.exporter.vectors(path, VectorFormat.TEXT, merged=False)
        _finish_jobs(workspace)
        if list(read_vectors(path)) != [underscored(each.word) for each in results]:
            raise RareVecError("The export does not hold the inferred words.")


def _map_and_find_synonyms(window: MainWindow) -> None:
    window.words.view.setCurrentIndex(list(WordsView).index(WordsView.MAP))
    _finish_jobs(window.workspace)
    if not window.words.map.model.map:
        raise RareVecError("The words were not mapped.")
    window.words.view.setCurrentIndex(0)
    window.show_page(window.synonyms)
    _finish_jobs(window.workspace)
    if not window.workspace.synonyms.groups:
        raise RareVecError("No synonyms were found.")
    window.show_page(window.words)


def _finish_jobs(workspace: Workspace) -> None:
    while not workspace.jobs.is_idle:
        QThread.msleep(1)
        QCoreApplication.processEvents()
    for notice in workspace.notices.items:
        if notice.level == Level.ERROR:
            raise RareVecError(notice.text)
