"""The user's corpora and indexes, and what each is used for."""

import threading
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Signal

from rarevec import Corpus, Monitor, RareVecError, ReadOptions, Source, open_source, read_corpus
from rarevec.corpus.preview import Preview, preview
from rarevec.files.reading import ChoiceError
from rarevec.project.contents import ProjectSettings, SavedCorpus
from rarevec.project.references import fingerprint_file
from rarevec.text.language import get_language
from rarevec_gui.jobs import Job, Jobs
from rarevec_gui.wording import without_flags


class LazySource:
    """A source that is opened by the first job to search it, since indexing can take minutes."""

    def __init__(self, source: Path | str, options: ReadOptions) -> None:
        self.name = str(source)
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
    options: ReadOptions
    is_index: bool
    source: LazySource
    for_training: bool
    for_search: bool = True
    corpus: Corpus | None = None
    preview: Preview | None = None
    fingerprint: str = ""
    problem: str = ""
    needs_choice: bool = False
    """Its `problem` is only that it can be read in several ways."""
    choices: dict[str, tuple[str, ...]] = field(default_factory=dict)
    """What reading has asked the user to choose between, by the name of the option."""
    job: Job | None = None

    @property
    def trouble(self) -> str:
        return "needs a choice" if self.needs_choice else "cannot be read"

    @property
    def is_reading(self) -> bool:
        return self.job is not None and not self.job.cancelled


class Corpora(QObject):
    changed = Signal()
    added = Signal(object)
    forgotten = Signal(Path)
    """What has been said about this file no longer holds: it is gone, or is being read again."""

    def __init__(self, jobs: Jobs) -> None:
        super().__init__(jobs)
        self.lane = jobs.new_lane()
        self._previewing = jobs.new_lane(quiet=True)
        self.lane.changed.connect(self.changed)
        self.entries: list[CorpusEntry] = []
        self.options = ReadOptions()
        """For a file that has none of its own yet. Its language is that of the work as a whole."""
        self._chosen_language = self.options.language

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

    def find(self, path: Path) -> CorpusEntry | None:
        return next((entry for entry in self.entries if entry.path == path), None)

    def add(
        self,
        path: Path,
        name: str = "",
        *,
        options: ReadOptions | None = None,
        is_index: bool = False,
    ) -> None:
        """Add a corpus or an index. Adding one a second time reads it again."""
        if (entry := self.find(path)) is None:
            entry = _entry(SavedCorpus(path, options or self.options, name or path.name, is_index))
            self.entries.append(entry)
        self.read(entry, notice_chinese=True)
        self.added.emit(entry)

    def remove(self, entry: CorpusEntry) -> None:
        self.entries.remove(entry)
        if entry.job:
            entry.job.cancel()
        self._follow_languages()
        self.forgotten.emit(entry.path)
        self.changed.emit()

    def use_for_training(self, entry: CorpusEntry, used: bool) -> None:
        entry.for_training = used
        self.changed.emit()

    def use_for_search(self, entry: CorpusEntry, used: bool) -> None:
        entry.for_search = used
        self.changed.emit()

    def set_language(self, language: str) -> None:
        """Set the work's language, and that of each corpus that had it. Raises `SettingError`."""
        before, self.options = self.options.language, replace(self.options, language=language)
        self._chosen_language = language
        for entry in self.entries:
            if entry.options.language == before != language:
                entry.options = replace(entry.options, language=language)
                self.read(entry)
        self.changed.emit()

    def set_options(self, entry: CorpusEntry, options: ReadOptions) -> None:
        if options != entry.options or entry.problem:
            entry.options = options
            self._follow_languages()
            self.read(entry)

    def snapshot(self) -> tuple[SavedCorpus, ...]:
        return tuple(
            SavedCorpus(e.path, e.options, e.name, e.is_index, e.for_training, e.for_search)
            for e in self.entries
        )

    def restore(self, settings: ProjectSettings, fingerprints: Mapping[Path, str]) -> None:
        self.lane.start_over()
        self.options = ReadOptions(language=settings.language)
        self._chosen_language = settings.language
        self.entries = list(map(_entry, settings.corpora))
        for entry in self.entries:
            entry.fingerprint = fingerprints[entry.path]
            self.read(entry)
        self.changed.emit()

    def read(self, entry: CorpusEntry, *, notice_chinese: bool = False) -> None:
        if entry.job:
            entry.job.cancel()
        self.forgotten.emit(entry.path)
        entry.corpus, entry.problem = None, ""
        entry.source = LazySource(entry.path, entry.options)
        frozen = replace(entry)
        if not entry.is_index:
            show = partial(self._show_preview, entry, entry.source, notice_chinese)
            self._previewing.submit(f"Looking at {entry.name}", lambda _: _preview(frozen), show)
        entry.job = self.lane.submit(
            f"Reading {entry.name}",
            partial(_read, frozen),
            partial(self._finish, entry),
            partial(self._fail, entry),
        )
        self.changed.emit()

    def _follow_languages(self) -> None:
        """A language that all corpora share is the work's. With no corpus, it is the user's."""
        languages = {entry.options.language for entry in self.entries} or {self._chosen_language}
        if len(languages) == 1:
            self.options = replace(self.options, language=languages.pop())

    def _show_preview(
        self, entry: CorpusEntry, source: LazySource, notice_chinese: bool, seen: Preview | None
    ) -> None:
        if entry not in self.entries or entry.source is not source:
            return
        entry.preview = seen
        text = " ".join(document.text for document in seen.documents) if seen else ""
        if notice_chinese and get_language(entry.options.language).misses_chinese(text):
            self.set_options(entry, replace(entry.options, language="zh"))
        self.changed.emit()

    def _finish(self, entry: CorpusEntry, read: tuple[Corpus | None, str]) -> None:
        (entry.corpus, entry.fingerprint), entry.job = read, None
        self.changed.emit()

    def _fail(self, entry: CorpusEntry, error: Exception) -> None:
        entry.problem, entry.job = without_flags(str(error)), None
        if isinstance(error, ChoiceError):
            entry.problem = f"{error.problem[:1].upper()}{error.problem[1:]} Choose one."
            entry.choices[error.option] = error.choices
        entry.needs_choice = isinstance(error, ChoiceError)
        self.changed.emit()


def _entry(saved: SavedCorpus) -> CorpusEntry:
    source = LazySource(saved.path, saved.options)
    for_training = saved.for_training and not saved.is_index
    return CorpusEntry(
        saved.path,
        saved.name,
        saved.options,
        saved.is_index,
        source,
        for_training,
        saved.for_search,
    )


def _preview(entry: CorpusEntry) -> Preview | None:
    with suppress(RareVecError):  # Reading the whole will say what is wrong.
        return preview(entry.path, entry.options)
    return None


def _read(entry: CorpusEntry, monitor: Monitor) -> tuple[Corpus | None, str]:
    corpus = None
    if entry.is_index:
        entry.source.open(monitor)
    else:
        corpus = read_corpus(entry.path, options=entry.options, monitor=monitor)
        corpus.count("")  # The first count builds a table, which must not stall the window.
    return corpus, fingerprint_file(entry.path, monitor)
