"""The entry point of `rarevec-gui`, and the setting up of its process."""

import argparse
import gc
import signal
import sys
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING

from PySide6.QtCore import QEvent, Qt, QTimer
from PySide6.QtGui import QFileOpenEvent
from PySide6.QtWidgets import QApplication
from shiboken6 import delete

from rarevec import Monitor, RareVecError
from rarevec.files.paths import data_folder
from rarevec.warm_up import prepare_usual
from rarevec_gui.diagnostics import report_uncaught_errors, start_logging
from rarevec_gui.state.workspace import Workspace
from rarevec_gui.theme import Theme, application_icon

if TYPE_CHECKING:
    from rarevec_gui.window import MainWindow

# Painting calls into Python hundreds of times, and each call waits this long for a busy job.
_THREAD_SWITCH_SECONDS = 0.0002
_YOUNG_COLLECTIONS_PER_FULL = 100_000


class Application(QApplication):
    """Receives what macOS opens with RareVec: by a double click, or by a drop on the Dock."""

    def __init__(self) -> None:
        self._files: list[Path] = []
        # macOS also sends the arguments as files, and Qt drops only those that it was given.
        super().__init__([sys.argv[0], *sys.orig_argv[1:]])
        self._timer = QTimer(self, singleShot=True)

    def open_files_with(self, opener: Callable[[list[Path]], object]) -> None:
        """Pass on the files that have come so far, and all that come later."""

        def pass_on() -> None:
            files, self._files = self._files, []
            if files:
                opener(files)

        self._timer.timeout.connect(pass_on)
        self._timer.start()

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QFileOpenEvent) and event.file():
            self._files.append(Path(event.file()))
            self._timer.start()  # Files that are dropped together come one by one.
            return True
        return super().event(event)


def main() -> int:
    arguments = _parse_arguments()
    # Qt's event loop would hold back Python's own handler, and Ctrl+C would seem to do nothing.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    if arguments.compile:
        prepare_usual(Monitor())
        return 0
    application = Application()
    if arguments.self_test:
        with TemporaryDirectory() as folder:
            status = _self_test(window := open_window(application, Path(folder)))
            _destroy(window)
        return status
    window = open_window(application, data_folder() / "window")
    window.opener.open(arguments.files)
    application.open_files_with(window.opener.open)
    status = application.exec()
    if not window.isVisible():  # Or the system ended the session, and the autosave stays.
        window.workspace.close()
    _destroy(window)
    return status


def _destroy(window: "MainWindow") -> None:
    """Views first, then their models. At exit, PySide would destroy them in any order."""
    gc.disable()  # They are about to be garbage, which no other thread may collect.
    workspace = window.workspace
    window.hide()
    workspace.jobs.shut_down()
    delete(window)
    delete(workspace)
    while left := QApplication.topLevelWidgets():
        delete(left[0])


def open_window(application: QApplication, folder: Path) -> "MainWindow":
    """`folder` is where the preferences and the autosaves are kept."""
    application.setApplicationName("RareVec")
    application.setDesktopFileName("rarevec")
    application.setWindowIcon(application_icon())
    _keep_responsive(application)
    start_logging()
    workspace = Workspace(folder)
    workspace.base.use_starter()  # It loads on another core while the pages are imported and built.
    from rarevec_gui.window import MainWindow

    window = MainWindow(workspace, Theme(application))
    report_uncaught_errors(workspace)
    window.show()
    workspace.launch()
    return window


def _self_test(window: "MainWindow") -> int:
    from rarevec_gui.self_test import check_libraries, run_self_test

    try:
        check_libraries()
        run_self_test(window)
    except RareVecError as error:
        print(f"The self-test failed. {error}", file=sys.stderr)
        return 1
    finally:
        sys.excepthook = sys.__excepthook__  # Any other error belongs in the terminal.
        window.workspace.close()
        window.workspace.preferences.flush()
    print("The self-test passed.")
    return 0


def _parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="rarevec-gui", description="Good vectors for rare and unseen words."
    )
    parser.add_argument(
        "files", nargs="*", type=Path, metavar="FILE", help="anything that can be dropped"
    )
    parser.add_argument(
        "--self-test", action="store_true", help="run the main job on the sample, and exit"
    )
    parser.add_argument(
        "--compile", action="store_true", help="prepare for this computer now, and exit"
    )
    return parser.parse_args()


def _keep_responsive(application: QApplication) -> None:
    """A full garbage collection takes tenths of a second, so it waits until no one is looking."""
    sys.setswitchinterval(_THREAD_SWITCH_SECONDS)
    gc.set_threshold(*gc.get_threshold()[:2], _YOUNG_COLLECTIONS_PER_FULL)
    application.applicationStateChanged.connect(_collect_if_inactive)


def _collect_if_inactive(state: Qt.ApplicationState) -> None:
    if state != Qt.ApplicationState.ApplicationActive:
        gc.collect()
