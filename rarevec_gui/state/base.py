"""The base: the vectors that new words are made comparable with."""

from pathlib import Path

from PySide6.QtCore import QObject, Signal

from rarevec import Monitor, ReadOptions, Vectors, load_starter, read_vectors
from rarevec.project.contents import SavedFile, Trained
from rarevec.project.references import fingerprint_file
from rarevec.project.restoring import Restored, fingerprint_starter
from rarevec_gui.jobs import Jobs

_STARTER = "starter model"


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
        self.saved_file: SavedFile | None = None
        self.fingerprint = ""
        """Of the file as it was when it was read, or of the starter."""
        self.is_starter = False
        self.unexported = False
        """It was trained here, and no file holds it yet."""

    @property
    def path(self) -> Path | None:
        return self.saved_file.path if self.saved_file else None

    @property
    def is_loading(self) -> bool:
        return bool(self._reading.current or self._starting.current)

    @property
    def is_trained(self) -> bool:
        return self.vectors is not None and self.path is None and not self.is_starter

    @property
    def trained(self) -> Trained | None:
        if self.vectors is None or not self.is_trained:
            return None
        return Trained(self.vectors, self.name, not self.unexported)

    def use_starter(self) -> None:
        self._reading.start_over()
        self._starting.start_over()
        self._starting.submit(
            "Loading the starter model",
            lambda _: load_starter(),
            lambda starter: self.set(starter, _STARTER, is_starter=True),
        )

    def load(self, path: Path, options: ReadOptions) -> None:
        def read(monitor: Monitor) -> tuple[Vectors, str]:
            vectors = read_vectors(path, options=options, monitor=monitor)
            vectors.find("")  # The first miss builds a table, which must not stall the window.
            return vectors, fingerprint_file(path, monitor)

        def finish(read: tuple[Vectors, str]) -> None:
            self.set(read[0], path.name, SavedFile(path, options), read[1])

        self._reading.start_over()
        self._reading.submit(f"Reading {path.name}", read, finish)

    def restore(self, restored: Restored) -> None:
        project, file = restored.project, restored.project.settings.base
        self._reading.cancel()
        self._starting.cancel()
        if project.base:
            self.set(restored.base, project.base.name)
            self.unexported = not project.base.exported
        elif file:
            self.set(restored.base, file.path.name, file, project.fingerprints[file.path])
        else:
            self.set(restored.base, _STARTER, is_starter=True)

    def set(
        self,
        vectors: Vectors,
        name: str,
        file: SavedFile | None = None,
        fingerprint: str = "",
        *,
        is_starter: bool = False,
    ) -> None:
        if not is_starter:
            self._starting.cancel()
        self.vectors, self.name, self.saved_file, self.is_starter = vectors, name, file, is_starter
        self.fingerprint = fingerprint_starter(vectors) if is_starter else fingerprint
        self.unexported = self.is_trained
        self.changed.emit()
