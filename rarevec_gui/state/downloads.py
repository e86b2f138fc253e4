"""Fetching items of the catalogue, and putting each to use once it is here."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Signal

from rarevec import download
from rarevec.downloads.catalogue import Item, ItemKind, catalogue
from rarevec.project.file_kinds import FileKind
from rarevec.project.inputs import WORDNET
from rarevec_gui.jobs import Job, Jobs
from rarevec_gui.state.project import QtProject


class Downloads(QObject):
    changed = Signal()
    ready = Signal(list, object)
    """Carries the path, in a list, and its `FileKind`: what `Opener.open` takes."""
    wordnet_installed = Signal()

    def __init__(self, jobs: Jobs, project: QtProject) -> None:
        super().__init__(jobs)
        self._project = project
        self._lane = jobs.new_lane()
        self._wordnet_lane = jobs.new_lane()  # Inference may wait for it, so it waits for nothing.
        self._jobs: dict[Item, Job] = {}
        self.items = list(catalogue().values())
        project.changed.connect(self.changed)
        for lane in (self._lane, self._wordnet_lane):
            lane.changed.connect(self.changed)
            lane.progressed.connect(self.changed)

    def is_here(self, item: Item) -> bool:
        if item.kind == ItemKind.WORDNET:  # Looking for it may import nltk, which takes seconds.
            return WORDNET.key not in self._project.recipe.absent
        return bool(item.find())

    def job_of(self, item: Item) -> Job | None:
        job = self._jobs.get(item)
        return job if job and not job.cancelled else None

    def use(self, item: Item) -> None:
        """Open the item, after fetching it if it is not here."""
        if not self.job_of(item):
            lane = self._wordnet_lane if item.kind == ItemKind.WORDNET else self._lane
            self._jobs[item] = lane.submit(
                f"Waiting to download {item.name}",
                lambda monitor: download(item.name, monitor=monitor),
                partial(self._finish, item),
                lambda _: self._jobs.pop(item),
            )
            self.changed.emit()

    def _finish(self, item: Item, path: Path) -> None:
        del self._jobs[item]
        if item.kind == ItemKind.WORDNET:
            self.wordnet_installed.emit()
        else:
            self.ready.emit([path], FileKind(item.kind))
