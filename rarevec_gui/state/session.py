"""The workspace as a project: whether it has changed, saving it, and replacing it with another."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Qt, Signal

from rarevec import Edits, Monitor, RareVecError
from rarevec.errors import counted
from rarevec.project.contents import Project, ProjectSettings, Trained, Work
from rarevec.project.restoring import Restored, restore
from rarevec.project.storage import write_project
from rarevec_gui.state.jobs import Call
from rarevec_gui.state.notices import Level, Notice
from rarevec_gui.state.recipe import Recipe, online_in
from rarevec_gui.state.words import WordEntry
from rarevec_gui.widgets.throttle import Throttle

if TYPE_CHECKING:
    from rarevec_gui.state.workspace import Workspace

_CHECK_MS = 250


@dataclass(frozen=True)
class Stamp:
    """Cheap to take, and equal to an earlier one only if there is nothing new to save."""

    settings: ProjectSettings = field(default_factory=ProjectSettings)
    base: Trained | None = None
    waiting: Trained | None = None
    revision: int = -1


class Session(QObject):
    changed = Signal()
    replaced = Signal()
    """Another project, or a new one, has taken the place of all that was open."""

    def __init__(self, workspace: "Workspace") -> None:
        super().__init__(workspace)
        self._workspace = workspace
        self.opening = workspace.jobs.new_lane()
        self.saving = workspace.jobs.new_lane()
        self.path: Path | None = None
        self._revision = self._exported_revision = 0
        self._file_state: tuple[int, int] | None = None
        self._saved = self._seen = self.stamp()
        self._suggestion_limit = workspace.missing.limit
        check = Throttle(self, _CHECK_MS, self._check)
        workspace.words.changed.connect(self._advance)
        workspace.exporter.exported.connect(self._note_export)
        for signal in workspace.changes:
            signal.connect(check.request)

    @property
    def name(self) -> str:
        return self.path.stem if self.path else "Untitled"

    @property
    def is_modified(self) -> bool:
        return self.stamp() != self._saved

    @property
    def is_at_stake(self) -> bool:
        """Whether closing would lose work. Without a project file, opened files are not work."""
        workspace = self._workspace
        if self.path or self._saved == Stamp():
            return self.is_modified
        has_edits = workspace.corrections.undo_stack.index() > 0
        has_words = self._revision != self._exported_revision and len(workspace.words.entries) > 0
        has_run = workspace.benchmarks.experiments.finished
        return bool(has_edits or has_words or has_run or workspace.describe_unexported())

    @property
    def is_settled(self) -> bool:
        """No words are on their way into the list, so a copy of it would be whole."""
        return not self._workspace.words.listing.current

    @property
    def was_changed_elsewhere(self) -> bool:
        """Another window or program has written the file since this one read or saved it."""
        return self.path is not None and file_state(self.path) not in (None, self._file_state)

    def stamp(self) -> Stamp:
        workspace = self._workspace
        settings = ProjectSettings(
            base=workspace.base.saved_file,
            corpora=workspace.corpora.snapshot(),
            language=workspace.corpora.options.language,
            training=workspace.training.settings,
            inference=workspace.setup.snapshot(),
            benchmarks=workspace.benchmarks.snapshot(),
            most_suggested=workspace.missing.limit,
        )
        return Stamp(settings, workspace.base.trained, workspace.training.waiting, self._revision)

    def capture(self) -> Callable[[Monitor], Project]:
        """Freeze the workspace. The function that is returned does the slow part, in a job."""
        workspace, stamp = self._workspace, self.stamp()
        words, base, recipe = workspace.words, workspace.base, workspace.setup.recipe
        entries = words.snapshot()
        prints = {entry.path: entry.fingerprint for entry in workspace.corpora.entries}
        project = Project(
            settings=stamp.settings,
            fingerprints=prints | ({base.path: base.fingerprint} if base.path else {}),
            starter=base.fingerprint if base.is_starter else "",
            selected=words.selected.word if words.selected else "",
            base=stamp.base,
            waiting=stamp.waiting,
        )

        def build(monitor: Monitor) -> Project:
            listed, suggested, work = [], [], {}
            for entry in monitor.track(entries.values(), "Gathering the words"):
                listed.append(entry.word)
                if entry.suggested:
                    suggested.append(entry.word)
                if entry.inference or entry.is_edited:
                    is_current = entry.recipe == recipe and entry.edits == entry.applied_edits
                    work[entry.word] = Work(
                        entry.edits, entry.inference, is_current, entry.exported
                    )
            return replace(
                project, words=listed, suggested=suggested, dismissed=entries.dismissed, work=work
            )

        return build

    def save(self, path: Path, then: Call = lambda: None) -> None:
        """Call `then` only if the project was saved."""
        if not self.is_settled:
            self._once_settled(partial(self.save, path, then))
            return
        workspace, stamp, build = self._workspace, self.stamp(), self.capture()

        def write(monitor: Monitor) -> tuple[int, int] | None:
            write_project(build(monitor), path, monitor)
            return file_state(path)

        def finish(state: tuple[int, int] | None) -> None:
            self.path, self._saved, self._file_state = path, stamp, state
            workspace.preferences.add_recent(path)
            self.changed.emit()
            then()

        workspace.notices.withdraw(self.saving)
        self.saving.submit(f"Saving {path.name}", write, finish)

    def new(self) -> None:
        self.load(Project(), None, {})

    def load(
        self,
        project: Project,
        path: Path | None,
        places: Mapping[Path, Path],
        *,
        trust_pickle: bool = False,
        online: bool = False,
        modified: bool = False,
        then: Call = lambda: None,
    ) -> None:
        """Replace all that is open. Nothing changes unless the project's base can be loaded.

        `modified` means that the project differs from the file at `path` already.
        """

        def finish(restored: Restored) -> None:
            self._apply(restored, online)
            # A project that lost results is kept apart from its file, which still has them.
            self.path = None if restored.dropped else path
            self._file_state = file_state(path) if path else None
            is_whole = not (modified or restored.dropped or restored.changed)
            self._saved = self.stamp() if is_whole else Stamp()
            self._exported_revision = self._revision
            if path:
                self._workspace.preferences.add_recent(path)
            self.replaced.emit()
            self.changed.emit()
            then()

        self.opening.start_over()
        work = partial(restore, project, places, trust_pickle=trust_pickle)
        self.opening.submit("Opening the project", work, finish)

    def _apply(self, restored: Restored, online: bool) -> None:
        workspace, project = self._workspace, restored.project
        settings, faults = project.settings, list[Exception]()
        for lane in (workspace.opener.lane, self.saving):
            lane.cancel()
        workspace.notices.clear(keep=workspace.autosave)
        workspace.words.select(None)
        workspace.words.restore([])
        workspace.corpora.restore(settings, project.fingerprints)
        workspace.base.restore(restored)
        workspace.training.restore(settings.training, project.waiting)
        limit = settings.most_suggested
        workspace.missing.set_limit(self._suggestion_limit if limit is None else max(limit, 0))
        with _resetting_on_fault(workspace.setup.restore, faults):
            workspace.setup.restore(settings.inference, online=online)
        is_as_saved = not faults and (online or not online_in(settings.inference))
        with _resetting_on_fault(workspace.benchmarks.restore, faults):
            workspace.benchmarks.restore(settings.benchmarks)
        recipe = workspace.setup.recipe if is_as_saved else None
        workspace.words.restore(_Entries(project, recipe), project.dismissed)
        self._once_settled(partial(self._select, project.selected))
        for text in _describe_differences(restored, faults):
            workspace.notices.post(Notice(Level.WARNING, text))

    def _select(self, word: str) -> None:
        words = self._workspace.words
        if word in words.entries:
            words.select(word)

    def _once_settled(self, call: Call) -> None:
        if self.is_settled:
            call()
        else:
            again, once = partial(self._once_settled, call), Qt.ConnectionType.SingleShotConnection
            self._workspace.words.listing.changed.connect(again, once)

    def _advance(self) -> None:
        self._revision += 1

    def _note_export(self) -> None:
        self._exported_revision = self._revision

    def _check(self) -> None:
        if (stamp := self.stamp()) != self._seen:
            self._seen = stamp
            self.changed.emit()


class _Entries:
    """A project's words as entries, made only as they are asked for: there may be a million."""

    def __init__(self, project: Project, recipe: Recipe | None) -> None:
        self._project = project
        self._recipe = recipe

    def __len__(self) -> int:
        return len(self._project.words)

    def __contains__(self, entry: object) -> bool:
        return any(entry == each for each in self)

    def __iter__(self) -> Iterator[WordEntry]:
        suggested, untouched = set(self._project.suggested), Work(Edits())
        for word in self._project.words:
            work = self._project.work.get(word, untouched)
            yield WordEntry(
                word,
                inference=work.inference,
                recipe=self._recipe if work.up_to_date else None,
                exported=work.exported,
                suggested=word in suggested,
                edits=work.edits,
                applied_edits=work.edits,
            )


def file_state(path: Path) -> tuple[int, int] | None:
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_mtime_ns, status.st_size


@contextmanager
def _resetting_on_fault(
    reset: Callable[[dict[str, object]], object], faults: list[Exception]
) -> Iterator[None]:
    try:
        yield
    except (AttributeError, LookupError, TypeError, ValueError, RareVecError) as error:
        faults.append(error)
        reset({})


def _describe_differences(restored: Restored, faults: list[Exception]) -> Iterator[str]:
    if faults:
        yield f"Some of the project's settings are damaged ({faults[0]}), and have been reset."
    changed = f"{', '.join(restored.changed)} has changed since the project was saved. "
    changed = changed.replace(" has ", " have ") if len(restored.changed) > 1 else changed
    if restored.dropped:
        yield (
            f"{changed if restored.changed else ''}The results of "
            f"{counted(restored.dropped, 'word')} belong to another base, so they were left out. "
            "Your words and edits are here: infer them again. The project file is untouched."
        )
    elif restored.changed:
        yield f"{changed}Results that may rest on it are marked as out of date."
