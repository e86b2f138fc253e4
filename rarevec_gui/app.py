"""The entry point of `rarevec-gui`."""

import argparse
import signal
import sys
from importlib.resources import files
from pathlib import Path

from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QApplication

from rarevec import RareVecError
from rarevec_gui.error_log import report_uncaught_errors, start_logging
from rarevec_gui.self_test import run_self_test
from rarevec_gui.state.workspace import Workspace
from rarevec_gui.theme import Theme
from rarevec_gui.window import MainWindow

# Painting calls into Python hundreds of times, and each call waits this long for a busy job.
_THREAD_SWITCH_SECONDS = 0.0002


def main() -> int:
    arguments = _parse_arguments()
    sys.setswitchinterval(_THREAD_SWITCH_SECONDS)
    # Qt's event loop would hold back Python's own handler, and Ctrl+C would seem to do nothing.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    application = QApplication(sys.argv[:1])
    window = open_window(application)
    try:
        if arguments.self_test:
            return _self_test(window)
        window.opener.open(arguments.files)
        return application.exec()
    finally:
        window.workspace.jobs.shut_down()


def open_window(application: QApplication) -> MainWindow:
    application.setApplicationName("RareVec")
    application.setDesktopFileName("rarevec")
    application.setWindowIcon(QIcon(str(files("rarevec_resources") / "icon.svg")))
    start_logging()
    window = MainWindow(Workspace(), Theme(application))
    report_uncaught_errors(window.workspace)
    window.show()
    window.workspace.launch()
    return window


def _self_test(window: MainWindow) -> int:
    try:
        run_self_test(window)
    except RareVecError as error:
        print(f"The self-test failed. {error}", file=sys.stderr)
        return 1
    print("The self-test passed.")
    return 0


def _parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="rarevec-gui", description="Good vectors for rare and unseen words."
    )
    parser.add_argument(
        "files", nargs="*", type=Path, metavar="FILE", help="corpora, vectors, words or pair sets"
    )
    parser.add_argument(
        "--self-test", action="store_true", help="run the main job on the sample, and exit"
    )
    return parser.parse_args()
