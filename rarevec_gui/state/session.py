"""The project and its file: unsaved work, saving, opening, and a copy that outlives a crash."""

import secrets
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import NamedTuple

from PySide6.QtCore import QLockFile, QObject, Signal

from rarevec import FileError, Monitor
from rarevec.project.contents import ProjectFile, SavedProject
from rarevec.project.state import ProjectState, Stamp
from rarevec.project.storage import SUFFIX, ChangedElsewhereError, update_project, write_project
from rarevec.samples import is_untouched_sample
from rarevec_gui.jobs import Call, Jobs, Lane
from rarevec_gui.preferences import Preferences
from rarevec_gui.state.corrections import Corrections
from rarevec_gui.state.notices import Level, Notice, Notices, Remedy
from rarevec_gui.state.words import Draft, Words
from rarevec_gui.throttle import Throttle

_CHECK_MS = 250
_PAUSE_MS = 3000


class WorkSoFar(NamedTuple):
    """Equal to an earlier one only if nothing was done or saved in between."""

    stamp: Stamp
    draft: Draft | None
    file: ProjectFile | None


class Session(QObject):
    changed = Signal()

    def __init__(
        self, jobs: Jobs, words: Words, corrections: Corrections, preferences: Preferences
    ) -> None:
        super().__init__(jobs)
        self._jobs = jobs
        self._words = words
        self._project = words.project
        self._corrections = corrections
        self._preferences = preferences
        self.opening, self.saving = jobs.new_lane(), jobs.new_lane()
        self.arriving: list[Lane] = [words.listing, self.saving]
        """While one of these runs, the work is about to change or to be saved."""
        check = Throttle(self, _CHECK_MS, self.changed.emit)
        for signal in (self._project.changed, words.listed, words.updated, words.drafted):
            signal.connect(check.request)

    @property
    def path(self) -> Path | None:
        return file.path if (file := self._project.state.file) else None

    @property
    def name(self) -> str:
        return self.path.stem if self.path else "Untitled"

    @property
    def work_so_far(self) -> WorkSoFar:
        return WorkSoFar(self._project.state.stamp, self._words.draft, self._project.state.file)

    @property
    def has_unsaved_work(self) -> bool:
        state, has_draft = self._project.state, self._words.draft is not None
        return has_draft or (state.has_unsaved_work and not is_untouched_sample(state))

    @property
    def is_settled(self) -> bool:
        return not any(lane.current for lane in self.arriving)

    def when_settled(self, call: Call) -> None:
        self._jobs.when_idle(self.arriving, call)

    def snapshot(self) -> ProjectState:
        """A copy of all the work, even what is half typed."""
        state = self._project.state.snapshot()
        if (draft := self._words.draft) and draft.word in state.words:
            edits = replace(state.words[draft.word].edits, definition=draft.definition.strip())
            state.words.set_edits(state.words.numbers[draft.word], edits)
        return state

    def save(
        self, path: Path, then: Call = lambda: None, *, on_conflict: Call | None = None
    ) -> None:
        """Call `then` only once saved. With `on_conflict`, another's save is not overwritten."""

        def start() -> None:
            self._corrections.enter_draft()
            state = self._project.state
            snapshot = state.snapshot()

            def write(monitor: Monitor) -> bool:
                try:
                    snapshot.save(path, monitor, overwrite=on_conflict is None)
                except ChangedElsewhereError:
                    if on_conflict is None:
                        raise
                    return False
                return True

            def finish(is_saved: bool) -> None:
                if is_saved:
                    state.file, state.saved = snapshot.file, snapshot.saved
                    self._preferences.add_recent(path)
                    self.changed.emit()
                    then()
                elif on_conflict:
                    on_conflict()

            self._jobs.started_over.emit(self.saving)
            self.saving.submit(f"Saving {path.name}", write, finish)

        self.when_settled(start)

    def load(
        self,
        build: Callable[[Monitor], ProjectState],
        given_up: WorkSoFar,
        retry: Call,
        then: Call = lambda: None,
    ) -> None:
        """Build a whole project in a job, and swap it in. Until then, nothing changes.

        The user has agreed to give up `given_up`. If there is more by then, `retry` asks again.
        """

        def swap(state: ProjectState) -> None:
            now = self.work_so_far
            if now.file != given_up.file or (now != given_up and self.has_unsaved_work):
                retry()
                return
            self._project.swap(state)
            if state.file:
                self._preferences.add_recent(state.file.path)
            self.changed.emit()
            then()

        self.opening.submit(
            "Opening the project", build, lambda state: self.when_settled(partial(swap, state))
        )


_FILE = f"autosave{SUFFIX}"


@dataclass(eq=False)
class AutosaveFolder:
    """A folder for one window's autosave. It is locked while that window's process lives."""

    folder: Path
    lock: QLockFile
    held: SavedProject | None = None
    """What the file holds. Only jobs of the autosave's lane touch this."""

    @property
    def path(self) -> Path:
        return self.folder / _FILE

    def store(self, project: SavedProject, monitor: Monitor) -> None:
        if self.held and self.path.exists():
            update_project(project, self.path, self.held, monitor)
        else:
            write_project(project, self.path, monitor)
        self.held = project

    def empty(self) -> None:
        self.held = None
        with suppress(OSError):
            for file in self.folder.iterdir():
                if file.name != "lock":
                    file.unlink()

    def remove(self) -> None:
        self.empty()
        self.lock.unlock()
        with suppress(OSError):
            self.folder.rmdir()


def _claim(folder: Path) -> AutosaveFolder | None:
    lock = QLockFile(str(folder / "lock"))
    lock.setStaleLockTime(0)  # Its age says nothing. Only the death of its owner frees it.
    return AutosaveFolder(folder, lock) if lock.tryLock(0) else None


class Autosave(QObject):
    recovery_wanted = Signal(object)
    """Carries the `AutosaveFolder` of a window that did not close properly."""

    def __init__(self, jobs: Jobs, session: Session, notices: Notices, folder: Path) -> None:
        super().__init__(jobs)
        self._session = session
        self._notices = notices
        self._folder = folder / "recovery"
        self._own: AutosaveFolder | None = None
        self._orphans: list[AutosaveFolder] = []
        self._written: WorkSoFar | None = None
        self._has_failed = False
        self.lane = jobs.new_lane(quiet=True)
        self.timer = Throttle(self, _PAUSE_MS, self._write)
        session.changed.connect(self.timer.request)

    def offer_recovery(self) -> None:
        for folder in sorted(self._folder.glob("*/")):
            if kept := _claim(folder):
                if kept.path.exists():
                    self._orphans.append(kept)
                    self.offer(kept)
                else:
                    kept.remove()

    def offer(self, kept: AutosaveFolder) -> None:
        """Dismissing the offer keeps the work for the next launch."""
        when = datetime.fromtimestamp(kept.path.stat().st_mtime).strftime("%Y-%m-%d at %H:%M:%S")
        text = f"RareVec did not close properly. It kept your unsaved work of {when}."
        recover = Remedy("Recover", partial(self.recovery_wanted.emit, kept), dismisses=False)
        discard = Remedy("Discard", kept.remove)
        notice = Notice(Level.QUESTION, text, recover, self, (discard,), about=kept.folder)
        self._notices.post(notice)

    def adopt(self, kept: AutosaveFolder) -> None:
        """Make a recovered autosave this window's own, so that the work is never without a copy."""
        self._notices.withdraw(kept.folder)
        if own := self._own:
            self.lane.submit("Tidying up", lambda _: own.remove(), lambda _: None)
        self._own, self._written = kept, self._session.work_so_far

    def close(self) -> None:
        """Call this once the jobs have ended, and only if the user chose to close the window."""
        self.timer.stop()
        if self._own:
            self._own.remove()
        for kept in self._orphans:
            kept.lock.unlock()

    def _write(self) -> None:
        session = self._session
        stamp = session.work_so_far if session.has_unsaved_work else None
        if stamp == self._written:
            return
        self.timer.request()  # To look again, in case this attempt is put off or cancelled.
        if self.lane.current:
            return
        if not (kept := self._own or self._make_folder()):
            self._finish(stamp, f"{self._folder} cannot be written.")
            return
        self._own, state = kept, session.snapshot()

        def store(monitor: Monitor) -> str:
            try:
                if stamp:
                    kept.store(replace(state.contents(monitor), origin=state.file), monitor)
                else:
                    kept.empty()
            except FileError as error:
                return str(error)
            return ""

        self.lane.submit("Autosaving", store, partial(self._finish, stamp))

    def _make_folder(self) -> AutosaveFolder | None:
        folder = self._folder / secrets.token_hex(8)
        with suppress(OSError):
            folder.mkdir(mode=0o700, parents=True)  # The user's words may be confidential.
        return _claim(folder)

    def _finish(self, stamp: WorkSoFar | None, problem: str) -> None:
        self._written = stamp
        if problem and not self._has_failed:
            text = f"Your work is not being saved automatically, so save it yourself. {problem}"
            self._notices.post(Notice(Level.WARNING, text))
        self._has_failed = bool(problem)
