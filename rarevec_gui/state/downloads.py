"""Fetching items of the catalogue, and putting each to use once it is here."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Signal

from rarevec import download
from rarevec.downloads.catalogue import Item, ItemKind, catalogue
from rarevec.project.file_kinds import FileKind
from rarevec_gui.jobs import Job, Jobs
from rarevec_gui.state.wordnet import WordNetChoice


class Downloads(QObject):
    changed = Signal()
    ready = Signal(list, object)
    """Carries the path, in a list, and its `FileKind`: what `Opener.open` takes."""

    def __init__(self, jobs: Jobs, wordnet: WordNetChoice) -> None:
        super().__init__(jobs)
        self._wordnet = wordnet
        self._lane = jobs.new_lane()
        self._jobs: dict[Item, Job] = {}
        self.items = list(catalogue().values())
        for signal in (
            self._lane.changed,
            self._lane.progressed,
            wordnet.changed,
            wordnet.downloading.progressed,
        ):
            signal.connect(self.changed)

    def is_here(self, item: Item) -> bool:
        return self._wordnet.installed if item.kind == ItemKind.WORDNET else bool(item.find())

    def job_of(self, item: Item) -> Job | None:
        is_wordnet = item.kind == ItemKind.WORDNET
        job = self._wordnet.downloading.current if is_wordnet else self._jobs.get(item)
        return job if job and not job.cancelled else None

    def use(self, item: Item) -> None:
        """Open the item, after fetching it if it is not here."""
        if item.kind == ItemKind.WORDNET:
            self._wordnet.download()
            return
        self._jobs[item] = self._lane.submit(
            f"Waiting to download {item.name}",
            lambda monitor: download(item.name, monitor=monitor),
            partial(self._finish, item),
            lambda _: self._jobs.pop(item),
        )
        self.changed.emit()

    def _finish(self, item: Item, path: Path) -> None:
        del self._jobs[item]
        self.ready.emit([path], FileKind(item.kind))
