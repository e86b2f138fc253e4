"""The dialog that shows the cache and clears it."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QGridLayout, QWidget
from rich.filesize import decimal

from rarevec.files.cache import cache_folder
from rarevec.files.housekeeping import KINDS
from rarevec_gui import dialogs
from rarevec_gui.state.cache import QtCache
from rarevec_gui.widgets.controls import Button
from rarevec_gui.widgets.displays import RIGHT, Label, redraw_on
from rarevec_gui.widgets.layouts import column, form

_WIDTH = 520
_PURPOSE = (
    "To open your files quickly, RareVec keeps working files, including copies of your texts. "
    "A copy goes once its original is changed or deleted."
)
_WHAT_STAYS = (
    "Clearing leaves your own files, projects, autosaves and downloads as they are. You can go on "
    "working: RareVec makes again what it needs."
)


class CacheDialog(QDialog):
    def __init__(self, parent: QWidget, cache: QtCache) -> None:
        super().__init__(parent)
        self.setWindowTitle("Cache")
        self._cache = cache
        folder = Label(str(cache_folder().absolute()), wrap=True)
        folder.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.sizes = {kind: Label() for kind in KINDS}
        self._total, self._limit = Label(role="section"), Label(role="section")
        rows = [(size, Label(kind.title)) for kind, size in self.sizes.items()]
        grid = QGridLayout()
        for place, (size, title) in enumerate([*rows, (self._total, self._limit)]):
            grid.addWidget(size, place, 0, RIGHT)
            grid.addWidget(title, place, 1)
        grid.setColumnMinimumWidth(0, self.fontMetrics().horizontalAdvance("8888.8 MB"))
        grid.setColumnStretch(1, 1)
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Close)
        self.clear = Button("Clear the cache", self._clear)
        buttons.addButton(self.clear, QDialogButtonBox.ButtonRole.ResetRole)
        buttons.rejected.connect(self.reject)
        layout = column(
            Label(_PURPOSE, wrap=True),
            form({"Folder": folder}),
            grid,
            Label(_WHAT_STAYS, "muted", wrap=True),
            None,
            buttons,
            gap=12,
            margins=(16, 16, 16, 16),
        )
        grid.setVerticalSpacing(4)
        self.setLayout(layout)
        self.resize(_WIDTH, layout.heightForWidth(_WIDTH))
        close = buttons.button(QDialogButtonBox.StandardButton.Close)
        close.setDefault(True)  # So that a stray Enter never clears.
        close.setFocus()
        cache.failed.connect(self._tell)
        cache.measure()
        redraw_on(self._show, cache.changed)

    def _show(self) -> None:
        contents = None if self._cache.is_busy else self._cache.contents
        for kind, label in self.sizes.items():
            size = contents and contents.sizes[kind]
            label.setText("…" if size is None else decimal(size) if size else "–")
        self._total.setText(decimal(contents.size) if contents else "…")
        self._limit.setText(
            f"In all, of at most {decimal(contents.limit)}" if contents else "In all"
        )
        self.clear.setEnabled(bool(contents and contents.size))

    def _tell(self, error: Exception) -> None:
        """The window's notice of it is behind this dialog."""
        dialogs.inform(self, str(error))

    def _clear(self) -> None:
        clear, contents = self._cache.clear, self._cache.contents
        replaceable = [kind for kind in KINDS if not kind.loss]
        if contents and contents.losses:
            dialogs.ask(
                self,
                "Some things in the cache cannot simply be made again.",
                "\n• ".join(["If you clear everything:", *contents.losses]),
                {"Keep those, clear the rest": partial(clear, replaceable)},
                {"Clear everything": partial(clear, KINDS)},
            )
        else:
            clear(replaceable)
