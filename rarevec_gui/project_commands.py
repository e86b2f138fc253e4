"""New, open, save and recover, with the questions that each may take."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QFileDialog, QWidget

from rarevec import Monitor
from rarevec.project.contents import Project
from rarevec.project.references import Reference
from rarevec.project.storage import SUFFIX, read_project
from rarevec.vectors.files import needs_trust
from rarevec_gui import dialogs
from rarevec_gui.jobs import Call
from rarevec_gui.state.autosave import Shelter
from rarevec_gui.state.opening import describe_pickle
from rarevec_gui.state.recipe import online_in
from rarevec_gui.state.workspace import Workspace

_PROJECTS = f"RareVec projects (*{SUFFIX})"


class ProjectCommands:
    def __init__(self, window: QWidget, workspace: Workspace) -> None:
        self._window = window
        self._workspace = workspace
        self._session = workspace.session
        workspace.opener.project_wanted.connect(self.open)
        workspace.autosave.recovery_wanted.connect(self._recover)

    def new(self) -> None:
        self.after_keeping_work(self._session.new)

    def choose(self) -> None:
        mode = QFileDialog.FileMode.ExistingFile
        dialogs.choose_inputs(
            self._window, "Open a project", mode, lambda paths: self.open(paths[0]), _PROJECTS
        )

    def open(self, path: Path, then: Call = lambda: None) -> None:
        self.after_keeping_work(_Opening(self._window, self._workspace, path, then).start)

    def save(self, then: Call = lambda: None) -> None:
        session = self._session
        if session.path is None:
            self.save_as(then)
        elif session.was_changed_elsewhere:
            dialogs.ask(
                self._window,
                f"{session.path.name} has been changed by another window or program.",
                "Saving over it would lose those changes.",
                {"Save a copy…": partial(self.save_as, then)},
                risky={"Save over it": partial(session.save, session.path, then)},
            )
        else:
            session.save(session.path, then)

    def save_as(self, then: Call = lambda: None) -> None:
        session = self._session
        suggestion = str(session.path or f"{session.name}{SUFFIX}")
        save = partial(session.save, then=then)
        dialogs.choose_output(self._window, suggestion, save, "Save the project", _PROJECTS)

    def after_keeping_work(self, then: Call) -> None:
        """Call `then` once the work is saved, or the user has given it up."""
        if not self._session.is_at_stake:
            then()
            return
        unexported = self._workspace.describe_unexported()
        dialogs.ask(
            self._window,
            f"Save the changes to “{self._session.name}”?",
            (f"You have not exported {unexported}. " if unexported else "")
            + "A project keeps your settings, words, edits and results.",
            {"Save": partial(self.save, then)},
            risky={"Don’t save": then},
        )

    def _recover(self, shelter: Shelter) -> None:
        adopt = partial(self._workspace.autosave.adopt, shelter)
        opening = _Opening(self._window, self._workspace, shelter.path, adopt, is_recovery=True)
        self.after_keeping_work(opening.start)


@dataclass
class _Opening:
    """One attempt to open a project. Cancelling at any question leaves all as it was."""

    window: QWidget
    workspace: Workspace
    path: Path
    then: Call
    is_recovery: bool = False
    was_located: bool = False
    project: Project = field(default_factory=Project)
    places: dict[Path, Path] = field(default_factory=dict)
    lost: list[Reference] = field(default_factory=list)

    def start(self) -> None:
        self.workspace.session.opening.start_over()
        self._run(partial(read_project, self.path), self._take)

    def _run(self, work: Callable[[Monitor], object], then: Callable[..., object]) -> None:
        self.workspace.session.opening.submit(f"Opening {self.path.name}", work, then)

    def _take(self, read: tuple[Project, tuple[Reference, ...]]) -> None:
        self.project, self.lost = read[0], list(read[1])
        self._search(None)

    def _search(self, hint: Path | None) -> None:
        def find(monitor: Monitor) -> list[Path | None]:
            return [each.find(self.path, monitor, hint) for each in self.lost]

        def sort_out(found: list[Path | None]) -> None:
            pairs = zip(self.lost, found, strict=True)
            self.places |= {each.path: place for each, place in pairs if place}
            self.lost = [each for each in self.lost if each.path not in self.places]
            self._ask_for_file()

        self._run(find, sort_out)

    def _ask_for_file(self) -> None:
        if not self.lost:
            self._run(self._base_is_pickle, self._ask_for_trust)
            return
        lost, base = self.lost.pop(0), self.project.settings.base
        is_base = base is not None and base.path == lost.path

        def use(paths: list[Path]) -> None:
            self.places[lost.path], self.was_located = paths[0], True
            self._search(paths[0].parent)  # Files tend to move together.

        def skip() -> None:
            self.places[lost.path] = lost.last_place(self.path)
            self._ask_for_file()

        modes = QFileDialog.FileMode
        mode = modes.Directory if lost.is_folder else modes.ExistingFile
        dialogs.ask(
            self.window,
            f"Where is {lost.name}?",
            f"The project uses {lost.path}, which is no longer there. "
            + (
                "It is the base: without it, the project opens with its words but no results."
                if is_base
                else "Without it, the project's results are kept, but are out of date."
            ),
            {
                "Locate…": partial(
                    dialogs.choose_inputs, self.window, f"Locate {lost.name}", mode, use
                ),
                "Open without it": skip,
            },
        )

    def _base_is_pickle(self, _: Monitor) -> Path | None:
        base = self.project.settings.base
        if base and (place := self.places[base.path]).is_file():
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
        load = partial(
            self.workspace.session.load,
            self.project,
            self.project.origin if self.is_recovery else self.path,
            self.places,
            trust_pickle=trust_pickle,
            modified=self.is_recovery or self.was_located,
            then=self.then,
        )
        if online := online_in(self.project.settings.inference):
            dialogs.ask(
                self.window,
                "This project searches online. Do you want to keep that on?",
                f"Each word that you infer would be sent to: {', '.join(online)}.",
                {"Stay offline": load, "Search online": partial(load, online=True)},
            )
        else:
            load(online=True)
