"""Sending each dropped or chosen file to where it belongs, and reporting what goes wrong."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import QObject, Signal

from rarevec import Monitor, Problem, RareVecError, ReadOptions, SettingError
from rarevec.file_kinds import FileKind, beside_a_glossary, plausible_kinds
from rarevec.samples import Sample, SampleText, open_sample
from rarevec_gui.jobs import Call, Lane
from rarevec_gui.preferences import Preferences
from rarevec_gui.state.corpora import Corpora
from rarevec_gui.state.notices import Choice, Level, Notice, Notices, Remedy
from rarevec_gui.state.project import QtProject
from rarevec_gui.wording import CHOICE_NAMES, CONTROL_LABELS, FILE_USES, USUAL_ANSWERS

Route = Callable[[Path, ReadOptions], object]


class Opener(QObject):
    opened = Signal(object)
    """Carries the `FileKind`, so that the window can show where the file went."""
    project_wanted = Signal(Path, object)
    """Carries the project, and what to call once it is open. Opening one may take questions."""
    new_project_wanted = Signal(object)
    """Carries what to call once it is begun."""

    def __init__(
        self,
        project: QtProject,
        routes: Mapping[FileKind, Route],
        corpora: Corpora,
        notices: Notices,
        preferences: Preferences,
    ) -> None:
        super().__init__(project)
        self._routes = routes
        self._corpora = corpora
        self._notices = notices
        self._preferences = preferences
        self.lane = project.new_lane()
        self.expects_glossary = self._is_for_sample = False
        project.replaced.connect(self._forget_sample)
        self._attempts: dict[Path, tuple[FileKind | None, ReadOptions]] = {}

    def open(
        self,
        paths: Iterable[Path],
        kind: FileKind | None = None,
        options: ReadOptions | None = None,
        then: Call = lambda: None,
    ) -> None:
        """Open files as `kind`, or by default as whatever each seems to be."""
        options, expects_glossary = options or self._corpora.options, self.expects_glossary
        found: dict[Path, list[FileKind]] = {}

        def classify(path: Path, _: Monitor) -> list[FileKind]:
            kinds = [kind] if kind else plausible_kinds(path, options=options)
            return beside_a_glossary(kinds) if expects_glossary and not kind else kinds

        for path in dict.fromkeys(map(Path.absolute, paths)):
            self._attempts[path] = (kind, options)
            self._notices.withdraw(path)
            keep = partial(found.__setitem__, path)
            self.lane.submit(f"Opening {path.name}", partial(classify, path), keep)
        self.lane.submit("Opening", lambda _: found, partial(self._route_all, then=then))

    def open_sample(self, sample: Sample, then: Callable[[SampleText], object]) -> None:
        def add(text: SampleText) -> None:
            self._corpora.add(text.path, ReadOptions(language="en"), text.name)
            then(text)

        self._is_for_sample = True
        self.lane.submit("Opening the sample", partial(open_sample, sample), add)

    def owner_of(self, file: Path | None) -> Path | None:
        """The opened file, folder or archive that `file` is, or is in."""
        known = [*self._attempts, *(entry.path for entry in self._corpora.entries)]
        owners = (path for path in known if file and file.is_relative_to(path))
        return max(owners, key=lambda path: len(path.parts), default=None)

    def reopen(self, path: Path, change: Callable[[ReadOptions], ReadOptions]) -> None:
        corpora = self._corpora
        kind, options = self._attempts.get(path, (FileKind.CORPUS, corpora.options))
        if kind == FileKind.CORPUS and (entry := corpora.find(path)):
            corpora.set_options(entry, change(entry.options))
        else:
            self.open([path], kind, change(options))

    def _forget_sample(self) -> None:
        self._is_for_sample = False

    def _route_all(self, found: dict[Path, list[FileKind]], then: Call) -> None:
        def take(kind: FileKind) -> list[Path]:
            paths = [path for path, kinds in found.items() if kinds == [kind]]
            for path in paths:
                del found[path]
            return paths

        rest = partial(self._route_all, found, then)
        if projects := take(FileKind.PROJECT):
            # The other files wait for it, since a project replaces all that is open.
            question = "A window holds one project. Which should it open?"
            self._pick(projects, question, lambda path: self.project_wanted.emit(path, rest))
            return
        has_text = any({FileKind.CORPUS, FileKind.INDEX} & {*kinds} for kinds in found.values())
        has_sample = self._is_for_sample or len(self._corpora.own) < len(self._corpora.entries)
        if has_text and has_sample:  # Or the two would be mixed.
            self.new_project_wanted.emit(rest)
            return
        if bases := take(FileKind.VECTORS):
            question = "Several of these files hold vectors. Which should be the base?"
            self._pick(bases, question, lambda path: self._route(path, FileKind.VECTORS))
        for path, kinds in found.items():
            if len(kinds) == 1:
                self._route(path, kinds[0])
            else:
                self._ask_kind(path, kinds)
        then()

    def _pick(self, paths: list[Path], question: str, then: Callable[[Path], object]) -> None:
        if len(paths) == 1:
            then(paths[0])
            return
        named = {path.name: path for path in paths}
        if len(named) < len(paths):
            named = {str(path): path for path in paths}
        choice = Choice("File", tuple(named), "Open", lambda name: then(named[name]))
        self._notices.post(Notice(Level.QUESTION, question, choice))

    def _ask_kind(self, path: Path, kinds: list[FileKind]) -> None:
        first, *others = (
            Remedy(FILE_USES.get(kind, kind.capitalize()), partial(self._route, path, kind))
            for kind in kinds
        )
        question = Notice(Level.QUESTION, f"What does {path.name} hold?", first, about=path)
        self._notices.post(replace(question, alternatives=tuple(others)))

    def _route(self, path: Path, kind: FileKind) -> None:
        options = self._attempts[path][1]
        self._attempts[path] = (kind, options)
        self._routes[kind](path, options)
        self._preferences.add_recent(path)
        self.opened.emit(kind)


class Reporter(QObject):
    """Turns the engine's problems into notices, with a control for each setting at fault."""

    control_wanted = Signal(str, object)
    """Carries the name of an option, and the file that it is wanted for, if any."""

    def __init__(self, parent: QObject, notices: Notices, opener: Opener) -> None:
        super().__init__(parent)
        self._notices = notices
        self._opener = opener

    def warn(self, lane: Lane, problem: Problem) -> None:
        self._post(Level.WARNING, problem, lane)

    def fail(self, lane: Lane, error: Exception) -> None:
        if isinstance(error, RareVecError):
            self._post(Level.ERROR, error.details, lane)
        else:
            self._notices.post_unexpected(error)

    def _post(self, level: Level, problem: Problem, lane: Lane) -> None:
        path, text = self._opener.owner_of(problem.path), problem.statement
        remedies = self._remedies(problem, path)
        if level == Level.ERROR and problem.choices and problem.path and path:
            level, text = Level.QUESTION, f"{problem.path.name}: {problem.text}"
        remedy = next(remedies, None)
        self._notices.post(Notice(level, text, remedy, lane, tuple(remedies), about=path))

    def _remedies(self, problem: Problem, path: Path | None) -> Iterator[Remedy | Choice]:
        for place, option in enumerate(problem.settings):
            if path and problem.choices and not place and option in CHOICE_NAMES:
                retry = partial(self._retry, path, option)
                yield Choice(CHOICE_NAMES[option], problem.choices, "Open", retry)
            elif option in CONTROL_LABELS:
                yield Remedy(
                    CONTROL_LABELS[option], partial(self.control_wanted.emit, option, path)
                )
            elif option in USUAL_ANSWERS and path:
                yield Choice(
                    *USUAL_ANSWERS[option], "Read again", partial(self._retry, path, option)
                )

    def _retry(self, path: Path, option: str, answer: str) -> None:
        value: Any = int(answer.replace(",", "")) if option == "first_words" else answer
        try:
            self._opener.reopen(path, lambda options: replace(options, **{option: value}))
        except SettingError as error:
            self._notices.post(Notice(Level.ERROR, str(error), about=path))
