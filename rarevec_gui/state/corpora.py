"""The project's corpora and indexes, and what has been read of each."""

from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Signal

from rarevec import Corpus, Monitor, Problem, RareVecError, ReadOptions, read_corpus
from rarevec.corpus.files import CorpusFiles, Preview, preview
from rarevec.corpus.languages import corpus_language, guess_language
from rarevec.project.compiling import FOR_READING
from rarevec.project.fingerprints import fingerprint_or_none
from rarevec.project.inputs import Input, InputKind
from rarevec.text.language import DEFAULT_LANGUAGE
from rarevec_gui.jobs import Job
from rarevec_gui.state.project import QtProject


@dataclass(eq=False)
class CorpusEntry:
    path: Path
    source: Input
    is_absent: bool = False
    corpus: Corpus | None = None
    preview: Preview | None = None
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
        return self.source.kind == InputKind.INDEX

    @property
    def trouble(self) -> str:
        return "needs a choice" if self.problem and self.problem.choices else "cannot be read"

    @property
    def is_reading(self) -> bool:
        return self.job is not None and not self.job.cancelled


class Corpora(QObject):
    changed = Signal()
    added = Signal(object)
    forgotten = Signal(Path)
    """What has been said about this file no longer holds: it is gone, or is being read again."""

    def __init__(self, project: QtProject) -> None:
        super().__init__(project)
        self._project = project
        self.adding, self.lane = project.new_lane(), project.new_lane()
        self._previewing = project.new_lane(quiet=True)
        self.entries: list[CorpusEntry] = []
        self._chosen_language = project.recipe.settings.language
        self._guessed: dict[Path, str] = {}
        """The corpora whose language rests on their beginning, with that to take for non-prose."""
        self.lane.changed.connect(self.changed)
        project.replaced.connect(self._forget_all)
        project.changed.connect(self._follow)

    @property
    def options(self) -> ReadOptions:
        """For a file that has none of its own yet. Its language is that of the work as a whole."""
        return ReadOptions(language=self._project.recipe.settings.language)

    @property
    def for_training(self) -> list[CorpusEntry]:
        return [each for each in self.entries if each.source in self._project.recipe.for_training]

    @property
    def for_search(self) -> list[CorpusEntry]:
        return [each for each in self.entries if each.source in self._project.recipe.searched]

    def find(self, path: Path) -> CorpusEntry | None:
        return next((entry for entry in self.entries if entry.path == path), None)

    def add(self, path: Path, options: ReadOptions, name: str = "") -> None:
        """Add a corpus or an index. Adding one a second time reads it again."""
        earlier, usual = self._project.recipe.find(path), options.language or DEFAULT_LANGUAGE

        def examine(monitor: Monitor) -> Input:
            source = earlier or Input.corpus(path, options)
            if source.kind != InputKind.INDEX:
                source = replace(source, kind=InputKind.CORPUS, lists_words=True)
            if source.kind == InputKind.CORPUS and not earlier:
                source = _in_guessed_language(source, usual)
            content = fingerprint_or_none(path, monitor) or ""
            return replace(source, name=name or source.name, content=content)

        def finish(source: Input) -> None:
            if not earlier:
                self._guessed[path] = usual
            self._add(source)

        self.adding.submit(f"Opening {name or path.name}", examine, finish)

    def remove(self, entry: CorpusEntry) -> None:
        self._project.change(recipe=self._project.recipe.without_source(entry.path))
        self._follow_languages()

    def use_for_training(self, entry: CorpusEntry, used: bool) -> None:
        self._put(replace(entry.source, for_training=used))

    def use_for_search(self, entry: CorpusEntry, used: bool) -> None:
        self._put(replace(entry.source, is_used=used))

    def set_language(self, language: str) -> None:
        """Set the work's language, and that of each corpus that had it. Raises `SettingError`."""
        recipe = self._project.recipe.with_language(language)
        self._chosen_language, self._guessed = language, {}
        self._project.change(recipe=recipe)

    def set_options(self, entry: CorpusEntry, options: ReadOptions) -> None:
        if options.language != entry.options.language:
            self._guessed.pop(entry.path, None)
        if options != entry.options:
            self._put(replace(entry.source, options=options))
            self._follow_languages()
        elif entry.problem:
            self.add(entry.path, options)

    def _put(self, source: Input) -> None:
        self._project.change(recipe=self._project.recipe.with_source(source))

    def _add(self, source: Input) -> None:
        if entry := self.find(Path(source.key)):
            entry.source = source
            self._read(entry)
        recipe = self._project.recipe.with_moved(source).with_source(source)
        self._project.change(recipe=replace(recipe, absent=recipe.absent - {source.key}))
        if source.options.language != self.options.language:
            self._follow_languages()
        self.added.emit(self.find(Path(source.key)))

    def _forget_all(self) -> None:
        self.entries, self._guessed = [], {}
        self._chosen_language = self._project.recipe.settings.language

    def _follow(self) -> None:
        """Read each corpus that is new, that has changed, or that is to be read another way."""
        recipe, earlier = self._project.recipe, {each.path: each for each in self.entries}
        self.entries = []
        for source in recipe.corpora:
            path = Path(source.key)
            entry = earlier.pop(path, None)
            before = entry and (entry.options, entry.source.content, entry.is_absent)
            self.entries.append(entry := entry or CorpusEntry(path, source))
            entry.source, entry.is_absent = source, path in recipe.absent
            if before != (source.options, source.content, entry.is_absent):
                self._read(entry)
        for entry in earlier.values():
            self._stop_reading(entry)
        self._announce()

    def _announce(self) -> None:
        unreadable = frozenset(each.path for each in self.entries if each.problem)
        if unreadable != self._project.recipe.unreadable:
            self._project.change_recipe(unreadable=unreadable)
        self.changed.emit()

    def _follow_languages(self) -> None:
        """The work's language is that of most of its text. With no corpus, it is the user's."""
        settings, tokens = self._project.recipe.settings, Counter[str]()
        for entry in self.entries:
            language = entry.options.language or settings.language
            tokens[language] += entry.corpus.tokens if entry.corpus else 0
        language = tokens.most_common(1)[0][0] if tokens else self._chosen_language
        if language != settings.language:
            self._project.change_recipe(settings=replace(settings, language=language))

    def _stop_reading(self, entry: CorpusEntry) -> None:
        if entry.job:
            entry.job.cancel()
        self.forgotten.emit(entry.path)

    def _read(self, entry: CorpusEntry) -> None:
        source, recipe = entry.source, self._project.recipe

        usual = self._guessed.get(entry.path)

        def read(monitor: Monitor) -> tuple[Corpus | None, str | None]:
            if source.kind == InputKind.INDEX:
                source.open_source(recipe.settings.language, recipe.online, monitor)
                return None, None
            FOR_READING.prepare(monitor)
            corpus = read_corpus(source.key, options=source.options, monitor=monitor)
            corpus.count("")  # The first count builds a table, which must not stall the window.
            return corpus, usual and corpus_language(corpus, usual)

        def show(seen: Preview | None) -> None:
            entry.preview = seen
            self.changed.emit()

        self._stop_reading(entry)
        entry.corpus = entry.problem = None
        self._previewing.submit(f"Looking at {entry.name}", lambda _: _preview(source), show)
        finish, fail = partial(self._finish, entry), partial(self._fail, entry)
        entry.job = self.lane.submit(f"Reading {entry.name}", read, finish, fail)

    def _finish(self, entry: CorpusEntry, read: tuple[Corpus | None, str | None]) -> None:
        """`read` has the language of the whole corpus, if its own was only guessed."""
        (corpus, language), entry.job = read, None
        is_guessed = self._guessed.pop(entry.path, None) is not None
        if is_guessed and language and language != entry.options.language:
            self.set_options(entry, replace(entry.options, language=language))
            return
        entry.corpus = corpus
        if entry.source in self._project.state.unlisted:  # Not as a project is opened.
            self._follow_languages()
        self._announce()

    def _fail(self, entry: CorpusEntry, error: Exception) -> None:
        problem = error.details if isinstance(error, RareVecError) else Problem(str(error))
        entry.problem, entry.job = problem, None
        if problem.choices:
            entry.choices[problem.settings[0]] = problem.choices
        self._announce()


def _in_guessed_language(source: Input, usual: str) -> Input:
    with suppress(RareVecError):  # Reading the whole will say what is wrong.
        language = guess_language(CorpusFiles.find(source.key, source.options), usual)
        return replace(source, options=replace(source.options, language=language))
    return source


def _preview(source: Input) -> Preview | None:
    with suppress(RareVecError):  # Reading the whole will say what is wrong.
        return preview(source.key, source.options) if source.kind == InputKind.CORPUS else None
    return None
