"""The main job on the sample, through the real window, to prove that an installation works."""

from pathlib import Path
from tempfile import TemporaryDirectory

from PySide6.QtCore import QCoreApplication, QEventLoop

from rarevec import RareVecError, TrainingSettings, VectorFormat, read_vectors
from rarevec_gui.state.notices import Level
from rarevec_gui.state.workspace import Workspace
from rarevec_gui.window import MainWindow

# Each occurs in the sample, but too seldom to be trained.
_WORDS = ["aardwolves", "anarchistic"]
_SETTINGS = TrainingSettings(dim=32, window=5, epochs=1, min_count=20)


def run_self_test(window: MainWindow) -> None:
    """Read, train, infer and export. Raises `RareVecError` at the first step that fails."""
    workspace = window.workspace
    window.commands.open_sample()
    _finish_jobs(workspace)

    window.show_page(window.train)
    workspace.training.set_settings(_SETTINGS)
    workspace.training.start(resume=False)
    _finish_jobs(workspace)

    window.commands.add_words("\n".join(_WORDS))
    window.words.infer.click()
    _finish_jobs(workspace)
    if workspace.words.unexported != len(_WORDS):
        raise RareVecError("Not every word was inferred.")

    with TemporaryDirectory() as folder:
        path = Path(folder, "vectors.txt")
        workspace.export(path, VectorFormat.TEXT, merged=False)
        _finish_jobs(workspace)
        if list(read_vectors(path)) != _WORDS:
            raise RareVecError("The export does not hold the inferred words.")


def _finish_jobs(workspace: Workspace) -> None:
    while workspace.jobs.running:
        QCoreApplication.processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)
    QCoreApplication.processEvents()
    for notice in workspace.notices.items:
        if notice.level == Level.ERROR:
            raise RareVecError(notice.text)
