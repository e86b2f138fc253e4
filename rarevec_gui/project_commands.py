"""New, open, save, recover and quit, with the questions that each may take."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QApplication, QFileDialog, QWidget

from rarevec import Monitor
from rarevec.errors import counted
from rarevec.project.contents import SavedProject
from rarevec.project.opening import restore_project
from rarevec.project.places import FilePlace, locate
from rarevec.project.state import ProjectState
from rarevec.project.storage import SUFFIX, read_project
from rarevec.project.word_list import WordResult
from rarevec.vectors.files import needs_trust
from rarevec_gui import dialogs
from rarevec_gui.jobs import Call
from rarevec_gui.state.notices import Level, Notice
from rarevec_gui.state.project import new_setup
from rarevec_gui.state.session import AutosaveFolder, WorkSoFar
from rarevec_gui.state.workspace import Workspace
from rarevec_gui.wording import describe_pickle, describe_unexported

_PROJECTS = f"RareVec projects (*{SUFFIX})"


class ProjectCommands:
    def __init__(self, window: QWidget, workspace: Workspace) -> None:
        self._window = window
        self._workspace = workspace
        self._session = workspace.session
        workspace.opener.project_wanted.connect(self.open)
        workspace.opener.new_project_wanted.connect(self.new)
        workspace.autosave.recovery_wanted.connect(self._recover)

    def new(self, then: Call = lambda: None) -> None:
        build = partial(restore_project, SavedProject(setup=new_setup()), {})

        def start() -> None:
            self._session.opening.start_over()
            self._session.load(build, self._session.work_so_far, partial(self.new, then), then)

        self._after_keeping_work(start)

    def choose(self) -> None:
        mode = QFileDialog.FileMode.ExistingFile
        dialogs.choose_inputs(
            self._window, "Open a project", mode, lambda paths: self.open(paths[0]), _PROJECTS
        )

    def open(self, path: Path, then: Call = lambda: None, *, is_recovery: bool = False) -> None:
        def start() -> None:
            retry = partial(self.open, path, then, is_recovery=is_recovery)
            given_up = self._session.work_so_far
            _Opening(
                self._window, self._workspace, path, is_recovery, given_up, retry, then
            ).start()

        self._after_keeping_work(start)

    def save(self, then: Call = lambda: None) -> None:
        _finish_typing()
        if (path := self._session.path) is None:
            self.save_as(then)
            return

        def ask() -> None:
            dialogs.ask(
                self._window,
                f"{path.name} has been changed by another window or program.",
                "It was saved after this work began. Saving over it would lose those changes.",
                {"Save a copy…": partial(self.save_as, then)},
                risky={"Save over it": partial(self._session.save, path, then)},
            )

        self._session.save(path, then, on_conflict=ask)

    def save_as(self, then: Call = lambda: None) -> None:
        _finish_typing()
        session = self._session
        suggestion = str(session.path or f"{session.name}{SUFFIX}")
        save = partial(session.save, then=then)
        dialogs.choose_output(self._window, suggestion, save, "Save the project", _PROJECTS)

    def drop_passages(self) -> None:
        project, notices = self._workspace.project, self._workspace.notices

        def finish(results: list[WordResult]) -> None:
            project.state.drop_passages(results)
            project.changed.emit()
            self._workspace.words.selection_changed.emit()
            text = f"Dropped the passages of {counted(len(results), 'word')}. Save the project now."
            notices.post(Notice(Level.DONE, text if results else "The project holds no passages."))

        work = project.state.snapshot().without_passages
        self._workspace.words.listing.submit("Dropping the passages", work, finish)

    def may_quit_at_once(self) -> bool:
        _finish_typing()
        session, is_exporting = self._session, self._workspace.exporter.lane.current
        return session.is_settled and not (session.has_unsaved_work or is_exporting)

    def quit(self, close: Call) -> None:
        """Call `close` once no export is running, and the work is saved or given up."""
        exporter = self._workspace.exporter
        again = partial(self._workspace.jobs.when_idle, [exporter.lane], partial(self.quit, close))

        def stop() -> None:
            exporter.lane.cancel()
            again()

        if job := exporter.lane.current:
            dialogs.ask(
                self._window,
                "An export has not finished.",
                f"{job.title}… If you stop it, the file is not written.",
                {"Finish it, then quit": partial(exporter.when_written, again)},
                risky={"Stop it and quit": stop},
            )
        else:  # Another export may have begun while the project was being saved.
            self._after_keeping_work(lambda: self.quit(close) if exporter.lane.current else close())

    def _after_keeping_work(self, then: Call) -> None:
        """Call `then` at a moment when all the work is saved, or the user has just given it up."""
        session, words = self._session, self._workspace.words

        def save_until_all_is_saved() -> None:
            """The user can go on working while a save runs."""
            self._workspace.corrections.enter_draft()
            words.stop_inferring()
            if session.has_unsaved_work:
                self.save(partial(session.when_settled, save_until_all_is_saved))
            else:
                then()

        def give_up() -> None:
            words.stop_inferring()
            then()

        def ask() -> None:
            if not session.has_unsaved_work:
                then()
                return
            unexported = describe_unexported(self._workspace.project.state)
            dialogs.ask(
                self._window,
                f"Save the changes to “{session.name}”?",
                (f"You have not exported {unexported}. " if unexported else "")
                + "A project keeps your settings, words, edits and results.",
                {"Save": save_until_all_is_saved},
                risky={"Don’t save": give_up},
            )

        _finish_typing()
        self._workspace.corrections.enter_draft()
        session.when_settled(ask)

    def _recover(self, kept: AutosaveFolder) -> None:
        self.open(kept.path, partial(self._workspace.autosave.adopt, kept), is_recovery=True)


def _finish_typing() -> None:
    """A box such as a number's takes what was typed in it when it loses the keyboard."""
    if typing := QApplication.focusWidget():
        typing.clearFocus()
        typing.setFocus()


@dataclass
class _Opening:
    """One attempt to open a project. Cancelling at any question leaves all as it was."""

    window: QWidget
    workspace: Workspace
    path: Path
    is_recovery: bool
    given_up: WorkSoFar
    retry: Call
    then: Call
    was_located: bool = False
    saved: SavedProject = field(default_factory=SavedProject)
    places: dict[Path, Path] = field(default_factory=dict)
    lost: list[FilePlace] = field(default_factory=list)

    def start(self) -> None:
        self.workspace.session.opening.start_over()
        self._run(partial(read_project, self.path), self._take)

    def _run(self, work: Callable[[Monitor], object], then: Callable[..., object]) -> None:
        self.workspace.session.opening.submit(f"Opening {self.path.name}", work, then)

    def _take(self, saved: SavedProject) -> None:
        self.saved, self.lost = saved, list(saved.places)
        self._search(None)

    def _search(self, hint: Path | None) -> None:
        def sort_out(found: dict[Path, Path]) -> None:
            self.places |= found
            self.lost = [place for place in self.lost if place.path not in found]
            self._ask_for_file()

        self._run(lambda monitor: locate(self.lost, self.path, monitor, hint), sort_out)

    def _ask_for_file(self) -> None:
        if not self.lost:
            self._run(self._base_is_pickle, self._ask_for_trust)
            return
        lost, base = self.lost.pop(0), self.saved.setup.recipe.base.file
        is_base = base is not None and base.path == lost.path

        def use(paths: list[Path]) -> None:
            self.places[lost.path], self.was_located = paths[0], True
            self._search(paths[0].parent)  # Files tend to move together.

        modes = QFileDialog.FileMode
        mode = modes.Directory if lost.is_folder else modes.ExistingFile
        dialogs.ask(
            self.window,
            f"Where is {lost.name}?",
            f"The project uses {lost.path}, which is no longer there. "
            + (
                "It is the base: without it, the project opens with its words but no results."
                if is_base
                else "Without it, the project's vectors are kept as they are."
            ),
            {
                "Locate…": partial(
                    dialogs.choose_inputs, self.window, f"Locate {lost.name}", mode, use
                ),
                "Open without it": self._ask_for_file,
            },
        )

    def _base_is_pickle(self, _: Monitor) -> Path | None:
        base = self.saved.setup.recipe.base.file
        if base and base.path and (place := self.places.get(base.path)) and place.is_file():
            return place if needs_trust(place, options=base.options) else None
        return None

    def _ask_for_trust(self, pickle: Path | None) -> None:
        go_on = partial(self._ask_about_network, trust_pickle=pickle is not None)
        if pickle:
            question = f"Do you trust the project's base, {pickle}?"
            dialogs.ask(
                self.window, question, describe_pickle(pickle), {}, {"Trust and open": go_on}
            )
        else:
            go_on()

    def _ask_about_network(self, *, trust_pickle: bool) -> None:
        def build(monitor: Monitor, *, online: bool) -> ProjectState:
            state = restore_project(self.saved, self.places, monitor, trust_pickle=trust_pickle)
            if not online:
                state.stay_offline()
            if self.was_located:
                state.saved = None
            return state.recovered(self.saved.origin) if self.is_recovery else state

        def load(*, online: bool) -> None:
            work = partial(build, online=online)
            self.workspace.session.load(work, self.given_up, self.retry, self.then)

        if services := self.saved.setup.recipe.services:
            dialogs.ask(
                self.window,
                "This project searches online. Do you want to keep that on?",
                f"Each word that you infer would be sent to: {', '.join(services)}.",
                {
                    "Stay offline": partial(load, online=False),
                    "Search online": partial(load, online=True),
                },
            )
        else:
            load(online=True)
