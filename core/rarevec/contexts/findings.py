"""Keeping what was learned from a corpus in the cache, for as long as the corpus stays."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, Generic, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from rarevec.corpus.encoded import Corpus
from rarevec.errors import FileError
from rarevec.files.cache import (
    cache_entry,
    fingerprint,
    finish_entry,
    load_entry,
    read_entry,
    store_folder,
)
from rarevec.files.housekeeping import Origin
from rarevec.monitor import Monitor

Opened = TypeVar("Opened")


class Findings(NamedTuple):
    arrays: Mapping[str, NDArray[Any]]
    records: dict[str, Any]
    """What JSON can hold."""


class FindingsEntry(NamedTuple, Generic[Opened]):
    """One entry of the cache. Stored findings and new ones are opened alike, so they agree."""

    kind: str
    corpus: Corpus
    depends_on: tuple[object, ...]
    """All but the corpus that decides the findings, with the version of the code."""
    open: Callable[[Findings], Opened]

    @property
    def is_stored(self) -> bool:
        return self._folder().exists()

    def load(self, monitor: Monitor) -> Opened | None:
        """Repeats the warnings of the first time. A damaged entry is removed, and gives `None`."""

        def read(folder: Path) -> Opened:
            names, summary = read_entry(folder, monitor)
            arrays = {name: np.load(folder / f"{name}.npy") for name in names}
            return self.open(Findings(arrays, summary))

        return load_entry(self._folder(), read)

    def load_or_make(self, make: Callable[[], Findings], monitor: Monitor) -> Opened:
        if (opened := self.load(monitor)) is not None:
            return opened
        earlier_warnings = len(monitor.warnings)
        findings = make()
        warnings = monitor.warnings[earlier_warnings:]

        def write(folder: Path) -> None:
            for name, array in findings.arrays.items():
                np.save(folder / f"{name}.npy", array, allow_pickle=False)
            finish_entry(folder, list(findings.arrays), findings.records, warnings)

        opened = self.open(findings)
        # A corpus that has left the cache may be of a deleted text, of which nothing must stay.
        if origin := Origin.read(self.corpus.folder):
            try:
                store_folder(self._folder(), origin, write, lambda _: opened)
            except FileError as error:
                monitor.warn(f"This work will have to be done again next time. {error}")
        return opened

    def _folder(self) -> Path:
        # The name of the corpus's own entry covers its files and how they were read.
        key = fingerprint(self.corpus.folder.name, self.corpus.digest, *self.depends_on)
        return cache_entry(self.kind, key)
