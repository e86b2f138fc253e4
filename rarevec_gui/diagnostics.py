"""Logging and reporting unexpected errors, and warning of a font that the system lacks."""

import logging
import sys
from contextlib import suppress
from logging.handlers import RotatingFileHandler
from pathlib import Path

from PySide6.QtCore import QUrl
from PySide6.QtGui import QDesktopServices, QFontDatabase

from rarevec import FileError
from rarevec.files.cache import cache_folder, make_private_folder
from rarevec.files.housekeeping import LOG_FILE
from rarevec.text.language import get_language
from rarevec_gui.state.notices import Level, Notice
from rarevec_gui.state.workspace import Workspace

_LARGEST_LOG = 1 << 20
_System = QFontDatabase.WritingSystem
_CJK = "Noto Sans CJK (on Debian and Ubuntu, the package fonts-noto-cjk)"
_NOTO = "Noto Sans (on Debian and Ubuntu, the package fonts-noto-core)"
_SCRIPTS = {
    "zh": (_System.SimplifiedChinese, _CJK),
    "ja": (_System.Japanese, _CJK),
    "ko": (_System.Korean, _CJK),
    "ar": (_System.Arabic, _NOTO),
    "bn": (_System.Bengali, _NOTO),
    "he": (_System.Hebrew, _NOTO),
    "hi": (_System.Devanagari, _NOTO),
    "ta": (_System.Tamil, _NOTO),
    "th": (_System.Thai, _NOTO),
}


def log_path() -> Path:
    return cache_folder() / LOG_FILE


def open_log() -> None:
    with suppress(OSError, FileError):
        _make_log()
    QDesktopServices.openUrl(QUrl.fromLocalFile(log_path()))


def start_logging() -> None:
    logger = logging.getLogger("rarevec_gui")
    logger.addHandler(logging.StreamHandler())
    file = _LogFile(log_path(), "a", _LARGEST_LOG, 1, "utf-8", delay=True)
    file.setFormatter(logging.Formatter("%(asctime)s %(message)s"))
    logger.addHandler(file)


class _LogFile(RotatingFileHandler):
    """It is open only while a record is written, since the cache may be deleted at any time."""

    def emit(self, record: logging.LogRecord) -> None:
        # Without a writable cache the window must still work, to say what is wrong.
        with suppress(OSError, FileError):
            _make_log()
            super().emit(record)
            self.close()
            _make_log()  # A full one has just been replaced.


def _make_log() -> None:
    """It is private, since the message of an error may quote the user's text."""
    make_private_folder(log_path().parent)
    log_path().touch(0o600)
    log_path().chmod(0o600)


def report_uncaught_errors(workspace: Workspace) -> None:
    sys.excepthook = lambda _, error, __: workspace.jobs.posted.emit(
        lambda: workspace.notices.post_unexpected(error)
    )


def warn_of_missing_fonts(workspace: Workspace) -> None:
    checked: set[str] = set()

    def check() -> None:
        code = get_language(workspace.corpora.options.language).code
        if code in _SCRIPTS and code not in checked:
            checked.add(code)
            script, font = _SCRIPTS[code]
            if not QFontDatabase.families(script):
                text = (
                    f"This computer has no font for {QFontDatabase.writingSystemName(script)}, so "
                    f"words will show as boxes. Install {font}, and start RareVec again. Results "
                    "and exports are not affected."
                )
                workspace.notices.post(Notice(Level.WARNING, text))

    workspace.corpora.changed.connect(check)
