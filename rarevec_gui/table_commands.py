"""Copying and saving any table of a window, in jobs."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QLocale
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QWidget

from rarevec import Monitor
from rarevec.files.spreadsheets import tab_separated, write_csv
from rarevec_gui import dialogs
from rarevec_gui.state.workspace import Workspace
from rarevec_gui.widgets.table import Sheet, TableRequests


class TableCommands(TableRequests):
    def __init__(self, window: QWidget, workspace: Workspace) -> None:
        super().__init__(window)
        self._window = window
        self._workspace = workspace
        self._copying = workspace.project.new_lane()
        self.copy_requested.connect(self._copy)
        self.save_requested.connect(self._choose_file)

    def _copy(self, sheet: Sheet) -> None:
        # A spreadsheet reads pasted numbers as the system writes them.
        decimal_point = QLocale().decimalPoint()

        def work(monitor: Monitor) -> str:
            return tab_separated(sheet.headings, sheet.rows(monitor), decimal_point)

        self._copying.start_over()
        self._copying.submit("Copying", work, QGuiApplication.clipboard().setText)

    def _choose_file(self, sheet: Sheet) -> None:
        def write(path: Path, monitor: Monitor) -> None:
            write_csv(path, sheet.headings, sheet.rows(monitor))

        name = f"{sheet.name.lower()}.csv"
        save = partial(self._workspace.exporter.view, "the table", write)
        dialogs.choose_output(self._window, name, save, "Save the table", "CSV (*.csv)")
