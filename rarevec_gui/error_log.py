"""Logging and reporting unexpected errors, and warning of a font that the system lacks."""

import logging
import sys
from contextlib import suppress
from logging.handlers import RotatingFileHandler
from pathlib import Path

from PySide6.QtCore import QUrl
from PySide6.QtGui import QDesktopServices

from rarevec.files.cache import cache_folder
from rarevec_gui.state.workspace import Workspace

_LARGEST_LOG = 1 << 20


def log_path() -> Path:
    return cache_folder() / "rarevec.log"


def open_log() -> None:
    QDesktopServices.openUrl(QUrl.fromLocalFile(log_path()))


def start_logging() -> None:
    logger = logging.getLogger("rarevec_gui")
    logger.addHandler(logging.StreamHandler())
    # Without a writable cache the window must still open, to say what is wrong.
    with suppress(OSError):
        log_path().parent.mkdir(parents=True, exist_ok=True)
        file = RotatingFileHandler(log_path(), "a", _LARGEST_LOG, 1, "utf-8")
        file.setFormatter(logging.Formatter("%(asctime)s %(message)s"))
        logger.addHandler(file)


def report_uncaught_errors(workspace: Workspace) -> None:
    sys.excepthook = lambda _, error, __: workspace.jobs.posted.emit(
        lambda: workspace.notices.post_unexpected(error)
    )
