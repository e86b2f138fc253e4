"""The project's corpora and indexes, and what has been read of each."""

from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Signal

from rarevec import Corpus, LeftOut, Monitor, Problem, RareVecError, ReadOptions, read_corpus
from rarevec.corpus.files import Preview, preview
from rarevec.corpus.languages import guess_language
from rarevec.project.refs import CorpusRef, IndexRef, corpus_ref
from rarevec.runtime.executor import Workers
from rarevec.samples import is_sample
from rarevec.warm_up import FOR_READING
from rarevec_gui.jobs import Job
from rarevec_gui.state.project import QtProject


@dataclass(eq=False)
class CorpusEntry:
    path: Path
    source: CorpusRef | IndexRef
    is_absent: bool = False
    corpus: Corpus | None = None
    preview: Preview | None = None
    left_out: tuple[LeftOut, ...] = ()
    """As at the latest reading that ended."""
    problem: Problem | None = None
    choices: dict[str, tuple[str, ...]] = field(default_factory=dict)
    """What reading has asked the user to choose between, by the name of the option."""
    job: Job | None = None

    @property
    def name(self) -> str:
        return self.source.name

    @property
    def options(self) -> ReadOptions:
        return self.source.options

    @property
    def is_index(self) -> bool:
        return isinstance(self.source, IndexRef)

    @property
    def trouble(self) -> str:
        return "needs a choice" if self.problem and self.problem.choices else "cannot be read"

    @property
    def is_reading(self) -> bool:
        return self.job is not None and not self.job.cancelled


class Corpora(QObject):
    changed = Signal()
    forgotten = Signal(Path)
    """What has been said about this file no longer holds: it is gone, or is being read again."""

    def __init__(self, project: QtProject) -> None:
        super().__init__(project)
        self._project = project
        self.adding, self.lane = project.new_lane(), project.new_lane()
        self._previewing = project.new_lane(quiet=True)
        self.entries: list[CorpusEntry] = []
        self._selected: Path | None = None
        self._guessed: set[Path] = set()
        """The corpora whose language rests on their beginning, until they have been read."""
        self.lane.changed.connect(self.changed)
        project.replaced.connect(self._forget_all)
        project.changed.connect(self._follow)

    @property
    def options(self) -> ReadOptions:
        """For a file that has none of its own yet. Its language is that of the work as a whole."""
        return ReadOptions(language=self._project.recipe.settings.language)

    @property
    def for_training(self) -> list[CorpusEntry]:
        return [
            entry for entry in self.entries if entry.source in self._project.recipe.for_training
        ]

    @property
    def own(self) -> list[CorpusEntry]:
        """All but a sample."""
        return [entry for entry in self.entries if not is_sample(entry.path)]

    @property
    def selected(self) -> CorpusEntry | None:
        return (self._selected and self.find(self._selected)) or next(iter(self.entries), None)

    def select(self, entry: CorpusEntry) -> None:
        if entry is not self.selected:
            self._selected = entry.path
            self.changed.emit()

    def find(self, path: Path) -> CorpusEntry | None:
        return next((entry for entry in self.entries if entry.path == path), None)

    def add(self, path: Path, options: ReadOptions, name: str = "") -> None:
        """Add a corpus or an index. Adding one a second time reads it again."""
        earlier, usual = self.find(path), self._project.recipe.settings.language
        known = earlier and earlier.source

        def examine(monitor: Monitor) -> CorpusRef | IndexRef:
            source = known or corpus_ref(path, options)
            if isinstance(source, CorpusRef):
                source = replace(source, lists_words=True)
            if isinstance(source, CorpusRef) and not known:
                with suppress(RareVecError):  # Reading the whole will say what is wrong.
                    source = source.in_language(guess_language(source.files, usual))
            return replace(source.checked(monitor) or source, name=name or source.name)

        def finish(source: CorpusRef | IndexRef) -> None:
            if entry := self.find(path):
                entry.source = source
                self._read(entry)
            else:
                self._guessed.add(path)
            self._selected = path
            self._put(source)

        self.adding.submit(f"Opening {name or path.name}", examine, finish)

    def remove(self, entry: CorpusEntry) -> None:
        self._project.state.remove_source(entry.path)
        self._project.changed.emit()

    def use_for_training(self, entry: CorpusEntry, used: bool) -> None:
        if isinstance(entry.source, CorpusRef):
            self._set(replace(entry.source, for_training=used))

    def use_for_search(self, entry: CorpusEntry, used: bool) -> None:
        self._set(replace(entry.source, is_used=used))

    def set_language(self, language: str) -> None:
        """Set the work's language, and that of each corpus that had it. Raises `SettingError`."""
        self._project.state.name_language(language)
        self._guessed.clear()
        self._project.changed.emit()

    def set_options(self, entry: CorpusEntry, options: ReadOptions) -> None:
        if options.language and options.language != entry.options.language:
            self._guessed.discard(entry.path)
            if self.entries == [entry]:
                self._project.state.name_language(options.language)
        if options != entry.options:
            self._put(replace(entry.source, options=options))
        elif entry.problem:
            self.add(entry.path, options)

    def _set(self, source: CorpusRef | IndexRef) -> None:
        self._project.change(recipe=self._project.recipe.with_source(source))

    def _put(self, source: CorpusRef | IndexRef) -> None:
        """For a change that may bring another language."""
        self._project.state.put_source(source)
        self._project.changed.emit()

    def _forget_all(self) -> None:
        self.entries, self._guessed = [], set()

    def _follow(self) -> None:
        """Read each corpus that is new, that has changed, or that is to be read another way."""
        recipe, earlier = self._project.recipe, {entry.path: entry for entry in self.entries}
        self.entries = []
        for source in recipe.corpora:
            entry = earlier.pop(source.path, None)
            before = entry and (entry.source.identity, entry.is_absent)
            self.entries.append(entry := entry or CorpusEntry(source.path, source))
            entry.source, entry.is_absent = source, source.path in recipe.absent
            if before != (source.identity, entry.is_absent):
                self._read(entry)
        for entry in earlier.values():
            self._stop_reading(entry)
        self._announce()

    def _announce(self) -> None:
        unreadable = frozenset(entry.path for entry in self.entries if entry.problem)
        if unreadable != self._project.recipe.unreadable:
            self._project.change_recipe(unreadable=unreadable)
        self.changed.emit()

    def _stop_reading(self, entry: CorpusEntry) -> None:
        if entry.job:
            entry.job.cancel()
        self.forgotten.emit(entry.path)

    def _read(self, entry: CorpusEntry) -> None:
        source, recipe, is_guessed = entry.source, self._project.recipe, entry.path in self._guessed

        def read(monitor: Monitor) -> Corpus | None:
            if isinstance(source, IndexRef):
                recipe.open_source(source, monitor)
                return None
            FOR_READING.prepare(monitor)
            options = source.options
            if is_guessed:
                unsaid = replace(source, options=replace(options, language=None))
                usual = recipe.settings.language
                options = unsaid.recognised(usual, monitor, Workers(jobs=None)).options
            corpus = read_corpus(source.path, options=options, monitor=monitor)
            corpus.count("")  # The first count builds a table, which must not stall the window.
            return corpus

        def show(seen: Preview | None) -> None:
            entry.preview = seen
            self.changed.emit()

        self._stop_reading(entry)
        entry.corpus = entry.problem = None
        self._previewing.submit(f"Looking at {entry.name}", lambda _: _preview(source), show)
        finish, fail = partial(self._finish, entry), partial(self._fail, entry)
        entry.job = self.lane.submit(f"Reading {entry.name}", read, finish, fail)

    def _finish(self, entry: CorpusEntry, corpus: Corpus | None) -> None:
        entry.corpus, entry.job = corpus, None
        entry.left_out = corpus.left_out if corpus else ()
        if corpus and entry.path in self._guessed and isinstance(entry.source, CorpusRef):
            self._guessed.remove(entry.path)
            recognised = replace(
                entry.source.in_language(corpus.files.language), tokens=corpus.tokens
            )
            self._put(recognised)
            if warning := self._project.state.language_warning(recognised):
                self.lane.jobs.warned.emit(self.lane, warning)
        self._announce()

    def _fail(self, entry: CorpusEntry, error: Exception) -> None:
        problem = error.details if isinstance(error, RareVecError) else Problem(str(error))
        entry.problem, entry.job = problem, None
        if problem.choices:
            entry.choices[problem.settings[0]] = problem.choices
        self._announce()


def _preview(source: CorpusRef | IndexRef) -> Preview | None:
    with suppress(RareVecError):  # Reading the whole will say what is wrong.
        return preview(source.path, source.options) if isinstance(source, CorpusRef) else None
    return None
