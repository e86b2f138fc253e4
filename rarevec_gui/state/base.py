"""The base: the vectors that new words are made comparable with."""

from pathlib import Path

from PySide6.QtCore import QObject, Signal

from rarevec import Monitor, ReadOptions, Vectors, read_vectors
from rarevec_gui.state.jobs import Jobs


class Base(QObject):
    changed = Signal()

    def __init__(self, jobs: Jobs) -> None:
        super().__init__(jobs)
        self.lane = jobs.new_lane()
        self.vectors: Vectors | None = None
        self.name = ""
        self.path: Path | None = None
        self.unexported = False
        """It was trained here, and no file holds it yet."""

    def load(self, path: Path, options: ReadOptions) -> None:
        def read(monitor: Monitor) -> Vectors:
            return read_vectors(path, options=options, monitor=monitor)

        self.lane.start_over()
        self.lane.submit(f"Reading {path.name}", read, lambda new: self.set(new, path.name, path))

    def set(self, vectors: Vectors, name: str, path: Path | None = None) -> None:
        self.vectors, self.name, self.path = vectors, name, path
        self.unexported = path is None
        self.changed.emit()
