"""The project and its file: whether there is unsaved work, saving it, and opening another."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

from PySide6.QtCore import QObject, Signal

from rarevec import Monitor
from rarevec.project.contents import ProjectFile
from rarevec.project.state import ChangedElsewhereError, ProjectState, Stamp
from rarevec_gui.jobs import Call, Jobs, Lane
from rarevec_gui.state.corrections import Corrections
from rarevec_gui.state.preferences import Preferences
from rarevec_gui.state.words import Draft, Words
from rarevec_gui.throttle import Throttle

_CHECK_MS = 250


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
        return self._project.state.has_unsaved_work or self._words.draft is not None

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
