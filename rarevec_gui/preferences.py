"""What is remembered from one launch to the next: the layout, the theme and recent files."""

from pathlib import Path

from PySide6.QtCore import QByteArray, QObject, QSettings, Signal

_MOST_RECENT = 10


class Preferences(QObject):
    recent_changed = Signal()

    def __init__(self, parent: QObject, folder: Path) -> None:
        super().__init__(parent)
        self._settings = QSettings(str(folder / "window.ini"), QSettings.Format.IniFormat, self)

    @property
    def recent(self) -> list[Path]:
        """Latest first. Nothing here asks whether they exist, which could wait on a network."""
        names = (self.text(f"recent/{place}") for place in range(_MOST_RECENT))
        return [Path(name) for name in names if name]

    def add_recent(self, path: Path) -> None:
        self._settings.sync()  # Another window may have added its own.
        self.set_recent([path, *(other for other in self.recent if other != path)])

    def set_recent(self, paths: list[Path]) -> None:
        self._settings.remove("recent")
        for place, path in enumerate(paths[:_MOST_RECENT]):
            self.put(f"recent/{place}", str(path))
        self.recent_changed.emit()

    def text(self, key: str) -> str:
        return value if isinstance(value := self._settings.value(key), str) else ""

    def state(self, key: str) -> QByteArray:
        return value if isinstance(value := self._settings.value(key), QByteArray) else QByteArray()

    def put(self, key: str, value: str | QByteArray) -> None:
        self._settings.setValue(key, value)

    def flush(self) -> None:
        self._settings.sync()
