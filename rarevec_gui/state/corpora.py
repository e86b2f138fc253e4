"""The user's corpora and indexes, and what each is used for."""

import threading
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Signal

from rarevec import Corpus, Monitor, ReadOptions, Source, open_source, read_corpus
from rarevec_gui.state.jobs import Job, Jobs


class LazySource:
    """A source that is opened by the first job to search it, since indexing can take minutes."""

    def __init__(self, source: Path | str, options: ReadOptions) -> None:
        self._open = partial(open_source, source, options=options)
        self._source: Source | None = None
        self._lock = threading.Lock()

    def open(self, monitor: Monitor) -> Source:
        while not self._lock.acquire(timeout=0.1):
            monitor.report("Waiting for the index")
        try:
            self._source = self._source or self._open(monitor=monitor)
            return self._source
        finally:
            self._lock.release()


@dataclass(eq=False)
class CorpusEntry:
    path: Path
    name: str
    is_index: bool
    source: LazySource
    for_training: bool
    for_search: bool = True
    corpus: Corpus | None = None
    problem: str = ""
    job: Job | None = None

    @property
    def is_reading(self) -> bool:
        return self.job is not None and not self.job.cancelled


class Corpora(QObject):
    changed = Signal()

    def __init__(self, jobs: Jobs) -> None:
        super().__init__(jobs)
        self.lane = jobs.new_lane()
        self.lane.changed.connect(self.changed)
        self.entries: list[CorpusEntry] = []
        self.options = ReadOptions()

    @property
    def for_training(self) -> list[CorpusEntry]:
        return [entry for entry in self.entries if entry.for_training and not entry.problem]

    @property
    def for_search(self) -> list[CorpusEntry]:
        return [entry for entry in self.entries if entry.for_search and not entry.problem]

    def count(self, word: str) -> int | None:
        """The uses of `word`. They are unknown for a phrase, and until a corpus has been read."""
        counts = [entry.corpus.count(word) for entry in self.entries if entry.corpus]
        return sum(counts) if counts and " " not in word else None

    def add(self, path: Path, name: str = "", *, is_index: bool = False) -> None:
        """Add a corpus or an index. Adding one a second time reads it again."""
        entry = next((entry for entry in self.entries if entry.path == path), None)
        if entry is None:
            source = LazySource(path, self.options)
            entry = CorpusEntry(path, name or path.name, is_index, source, not is_index)
            self.entries.append(entry)
        self.read(entry)

    def remove(self, entry: CorpusEntry) -> None:
        self.entries.remove(entry)
        if entry.job:
            entry.job.cancel()
        self.changed.emit()

    def use_for_training(self, entry: CorpusEntry, used: bool) -> None:
        entry.for_training = used
        self.changed.emit()

    def use_for_search(self, entry: CorpusEntry, used: bool) -> None:
        entry.for_search = used
        self.changed.emit()

    def set_options(self, language: str, encoding: str | None) -> None:
        """Read everything again. Raises `SettingError` for an unknown language or encoding."""
        options = replace(self.options, language=language, encoding=encoding)
        if options != self.options:
            self.options = options
            self.lane.start_over()
            for entry in self.entries:
                self.read(entry)
            self.changed.emit()

    def read(self, entry: CorpusEntry) -> None:
        if entry.job:
            entry.job.cancel()
        entry.corpus, entry.problem = None, ""
        entry.source = LazySource(entry.path, self.options)
        entry.job = self.lane.submit(
            f"Reading {entry.name}",
            partial(_read, replace(entry), self.options),
            lambda corpus: self._settle(entry, corpus, ""),
            lambda error: self._settle(entry, None, str(error)),
        )
        self.changed.emit()

    def _settle(self, entry: CorpusEntry, corpus: Corpus | None, problem: str) -> None:
        entry.corpus, entry.problem, entry.job = corpus, problem, None
        self.changed.emit()


def _read(entry: CorpusEntry, options: ReadOptions, monitor: Monitor) -> Corpus | None:
    if entry.is_index:
        entry.source.open(monitor)
        return None
    corpus = read_corpus(entry.path, options=options, monitor=monitor)
    corpus.count("")  # The first count builds a table, which must not stall the window.
    return corpus
