"""The workspace as a project: whether it has changed, saving it, and replacing it with another."""

from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Qt, Signal

from rarevec import Monitor
from rarevec.project.contents import Project
from rarevec.project.restoring import Restored, restore
from rarevec.project.storage import write_project
from rarevec_gui.jobs import Call
from rarevec_gui.state.capturing import Stamp, capture, take_stamp
from rarevec_gui.state.installing import install
from rarevec_gui.widgets.throttle import Throttle

if TYPE_CHECKING:
    from rarevec_gui.state.workspace import Workspace

_CHECK_MS = 250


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
        return take_stamp(self._workspace, self._revision)

    def capture(self) -> Callable[[Monitor], Project]:
        return capture(self._workspace, self.stamp())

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
            self.saving.cancel()
            install(self._workspace, restored, online=online)
            self._once_settled(partial(self._select, restored.project.selected))
            # A project that lost results is kept apart from its file, which still has them.
            self.path = None if restored.dropped else path
            self._file_state = file_state(path) if path else None
            is_whole = not (modified or restored.dropped or restored.changed)
            self._saved = self.stamp() if is_whole else Stamp()
            self._exported_revision = self._revision
            if path:
                self._workspace.preferences.add_recent(path)
            self._once_settled(self.replaced.emit)
            self.changed.emit()
            then()

        self.opening.start_over()
        work = partial(restore, project, places, trust_pickle=trust_pickle)
        self.opening.submit("Opening the project", work, finish)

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


def file_state(path: Path) -> tuple[int, int] | None:
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_mtime_ns, status.st_size
