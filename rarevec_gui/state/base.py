"""The base: the vectors that new words are made comparable with."""

from pathlib import Path

from PySide6.QtCore import QObject, Signal

from rarevec import Monitor, ReadOptions, Vectors, load_starter, read_vectors
from rarevec_gui.state.jobs import Jobs


class Base(QObject):
    changed = Signal()
    loading_changed = Signal()

    def __init__(self, jobs: Jobs) -> None:
        super().__init__(jobs)
        self._reading = jobs.new_lane()
        # Its own lane, so that the starter still arrives if a dropped file turns out unreadable.
        self._starting = jobs.new_lane()
        for lane in (self._reading, self._starting):
            lane.changed.connect(self.loading_changed)
        self.vectors: Vectors | None = None
        self.name = ""
        self.path: Path | None = None
        self.is_starter = False
        self.unexported = False
        """It was trained here, and no file holds it yet."""

    @property
    def is_loading(self) -> bool:
        return bool(self._reading.current or self._starting.current)

    @property
    def is_trained(self) -> bool:
        return self.vectors is not None and self.path is None and not self.is_starter

    def use_starter(self) -> None:
        self._reading.start_over()
        self._starting.start_over()
        self._starting.submit(
            "Loading the starter model",
            lambda _: load_starter(),
            lambda starter: self.set(starter, "starter model", is_starter=True),
        )

    def load(self, path: Path, options: ReadOptions) -> None:
        def read(monitor: Monitor) -> Vectors:
            return read_vectors(path, options=options, monitor=monitor)

        self._reading.start_over()
        self._reading.submit(
            f"Reading {path.name}", read, lambda new: self.set(new, path.name, path)
        )

    def set(
        self, vectors: Vectors, name: str, path: Path | None = None, *, is_starter: bool = False
    ) -> None:
        if not is_starter:
            self._starting.cancel()
        self.vectors, self.name, self.path, self.is_starter = vectors, name, path, is_starter
        self.unexported = self.is_trained
        self.changed.emit()
