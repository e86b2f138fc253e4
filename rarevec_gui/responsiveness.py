"""Keeping Python's own machinery from stalling the window while jobs run."""

import gc
import sys

from PySide6.QtCore import QCoreApplication, Qt, QTimer
from PySide6.QtGui import QGuiApplication

# Painting calls into Python hundreds of times, and each call waits this long for a busy job.
_THREAD_SWITCH_SECONDS = 0.0002
_COLLECT_MS = 200


def keep_responsive(application: QCoreApplication) -> None:
    """Collect garbage only on the window's thread, and old garbage only while no one is looking.

    A full pass walks every hit of every result with the GIL held. And a pass that began in a job
    could destroy one of Qt's objects on the wrong thread.
    """
    sys.setswitchinterval(_THREAD_SWITCH_SECONDS)
    gc.disable()
    gc.freeze()
    timer = QTimer(application, interval=_COLLECT_MS)
    timer.timeout.connect(lambda: gc.collect(1))
    timer.start()
    if isinstance(application, QGuiApplication):
        application.applicationStateChanged.connect(_collect_if_inactive)


def _collect_if_inactive(state: Qt.ApplicationState) -> None:
    if state != Qt.ApplicationState.ApplicationActive:
        gc.collect()
