"""The open project and its base, with signals. The other models read, change and follow it."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Signal

from rarevec import ReadOptions, Vectors
from rarevec.project.contents import Setup
from rarevec.project.loader import Loader
from rarevec.project.recipe import Recipe
from rarevec.project.refs import BaseRef
from rarevec.project.state import ProjectState
from rarevec.vectors.files import needs_trust
from rarevec_gui.jobs import Jobs, Lane
from rarevec_gui.state.notices import Level, Notice, Notices, Remedy
from rarevec_gui.wording import describe_pickle, describe_unexported


def new_setup() -> Setup:
    """A project that is begun in the window adapts."""
    return Setup(recipe=Recipe(adapts=True, loader=Loader(uses_worker=True)))


class QtProject(QObject):
    changed = Signal()
    """The setup has changed. It also follows `replaced`."""
    replaced = Signal()
    """Another project, or a new one, has taken the place of all that was open."""

    def __init__(self, jobs: Jobs) -> None:
        super().__init__(jobs)
        self._jobs = jobs
        self.state = ProjectState(new_setup(), defers_loading=True)

    @property
    def setup(self) -> Setup:
        return self.state.setup

    @property
    def recipe(self) -> Recipe:
        return self.state.recipe

    @property
    def has_base(self) -> bool:
        return self.recipe.base.model is not None

    def new_lane(self, *, quiet: bool = False) -> Lane:
        """A lane whose jobs belong to the open project, and so never land in the next one."""
        lane = self._jobs.new_lane(quiet=quiet)
        self.replaced.connect(lane.start_over)
        return lane

    def change(self, **changes: object) -> None:
        """Change fields of the setup."""
        self.state.set_setup(replace(self.setup, **changes))  # type: ignore[arg-type]
        self.changed.emit()

    def change_recipe(self, **changes: object) -> None:
        self.change(recipe=replace(self.recipe, **changes))  # type: ignore[arg-type]

    def swap(self, state: ProjectState) -> None:
        """Swap in a whole project. How this computer asks online sources stays as it is."""
        loader = Loader(uses_worker=True)
        state.set_recipe(replace(state.recipe, online=self.recipe.online, loader=loader))
        self.state, state.defers_loading = state, True
        self.replaced.emit()
        self.changed.emit()


class QtBase(QObject):
    """Loads the base: the vectors that new words are made comparable with."""

    changed = Signal()
    loading_changed = Signal()

    def __init__(self, project: QtProject, notices: Notices) -> None:
        super().__init__(project)
        self._project = project
        self._notices = notices
        self._reading = project.new_lane()
        # Its own lane, so that the starter still arrives if a dropped file turns out unreadable.
        self._starting = project.new_lane()
        self._shown = project.recipe.base
        self.lanes = self._reading, self._starting
        for lane in self.lanes:
            lane.changed.connect(self.loading_changed)
        project.changed.connect(self._follow)

    @property
    def vectors(self) -> Vectors | None:
        return self._project.recipe.base.model

    @property
    def is_starter(self) -> bool:
        """It is the starter that follows the project's language."""
        return self.vectors is not None and self._project.recipe.base.follows_language

    @property
    def is_loading(self) -> bool:
        return bool(self._reading.current or self._starting.current)

    def use_starter(self) -> None:
        self._reading.start_over()
        self._load_starter(BaseRef.starter(self._project.recipe.settings.language), self._offer)

    def open(self, path: Path, options: ReadOptions) -> None:
        """Load vectors at once if that can run no code, and otherwise only when the user agrees."""

        def load(*, trust_pickle: bool) -> None:
            base = BaseRef.of(path, replace(options, trust_pickle=trust_pickle))
            self._reading.submit(f"Reading {path.name}", base.checked, self._offer)

        def vet(is_pickle: bool) -> None:
            if is_pickle:
                remedy = Remedy("Trust and open", partial(load, trust_pickle=True))
                self._notices.post(Notice(Level.WARNING, describe_pickle(path), remedy, about=path))
            else:
                load(trust_pickle=False)

        self._reading.start_over()
        self._reading.submit(f"Opening {path.name}", lambda _: needs_trust(path, options), vet)

    def use(self, base: BaseRef) -> None:
        """Make `base` the base now, which discards the results that were made with another."""
        self._starting.cancel()
        self._project.change_recipe(base=base)

    def _load_starter(self, starter: BaseRef, then: Callable[[BaseRef], None]) -> None:
        self._starting.start_over()
        self._starting.submit(f"Loading the {starter.name}", starter.checked, then)

    def _offer(self, base: BaseRef) -> None:
        """It asks only now, so that the question covers the work that was done during loading."""
        state = self._project.state
        is_same = base.space == state.recipe.base.space
        self._notices.withdraw(self)
        if not is_same and (work := describe_unexported(state, with_waiting=False)):
            name = f"the {base.name}" if base.is_starter else base.name
            text = f"Opening {name} discards {work}, which you have not exported."
            remedy = Remedy("Open anyway", partial(self.use, base))
            self._notices.post(Notice(Level.WARNING, text, remedy, topic=self))
        else:
            self.use(base)

    def _follow(self) -> None:
        before, self._shown = self._shown, self._project.recipe.base
        if before is not self._shown:
            if self._shown.model is None:  # The language has changed, and the starter with it.
                self._load_starter(self._shown, self.use)
            self.changed.emit()
