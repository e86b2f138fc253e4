"""The open project, with signals. The other models read it, change it, and follow it."""

from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import QObject, QTimer, Signal

from rarevec import Monitor
from rarevec.project.contents import Setup
from rarevec.project.recipe import Recipe
from rarevec.project.references import ContentCache
from rarevec.project.state import ProjectState, describe_changes
from rarevec.project.word_list import WordResult
from rarevec_gui.jobs import Jobs, Lane
from rarevec_gui.state.notices import Level, Notice, Notices

_RESULTS_FREED_AT_ONCE = 200
_CHECK_MS = 3000


class QtProject(QObject):
    changed = Signal()
    """The setup has changed. It also follows `replaced`."""
    replaced = Signal()
    """Another project, or a new one, has taken the place of all that was open."""

    def __init__(self, jobs: Jobs) -> None:
        super().__init__(jobs)
        self._jobs = jobs
        self._freeing = jobs.new_lane(quiet=True)
        self.state = ProjectState()

    @property
    def setup(self) -> Setup:
        return self.state.setup

    @property
    def recipe(self) -> Recipe:
        return self.state.recipe

    @property
    def has_base(self) -> bool:
        return self.recipe.base.vectors is not None

    def new_lane(self, *, quiet: bool = False) -> Lane:
        """A lane whose jobs belong to the open project, and so never land in the next one."""
        lane = self._jobs.new_lane(quiet=quiet)
        self.replaced.connect(lane.start_over)
        return lane

    def change(self, **changes: object) -> None:
        """Change fields of the setup."""
        self._free(self.state.set_setup(replace(self.setup, **changes)))  # type: ignore[arg-type]
        self.changed.emit()

    def change_recipe(self, **changes: object) -> None:
        self.change(recipe=replace(self.recipe, **changes))  # type: ignore[arg-type]

    def swap(self, state: ProjectState) -> None:
        """Swap in a whole project. How this computer asks online sources stays as it is."""
        state.set_recipe(replace(state.recipe, online=self.recipe.online))
        earlier, self.state = self.state, state
        self.replaced.emit()
        self.changed.emit()
        self._free(earlier.words.take_results())

    def _free(self, results: dict[int, WordResult]) -> None:
        """Letting go of thousands of results at once, each with its hits, would stall."""

        def work(_: Monitor) -> None:
            while results:
                results.popitem()

        if len(results) > _RESULTS_FREED_AT_ONCE:
            self._freeing.submit("Clearing results", work, lambda _: None)


class SourceWatcher(QObject):
    """Notices when a source is edited, removed or installed while the window is open."""

    def __init__(self, jobs: Jobs, project: QtProject, notices: Notices) -> None:
        super().__init__(project)
        self._jobs = jobs
        self._project = project
        self._notices = notices
        self._lane = project.new_lane(quiet=True)
        self._contents = ContentCache()
        self.timer = QTimer(self, interval=_CHECK_MS)
        self.timer.timeout.connect(self._check_if_idle)

    def check(self) -> None:
        recipe = self._project.recipe
        self._lane.submit(
            "Checking the sources",
            lambda monitor: recipe.with_sources_checked(monitor, self._contents),
            lambda checked: self._apply(recipe, checked),
        )

    def _check_if_idle(self) -> None:
        """A file that is still being written must not stop a batch again and again."""
        if not self._jobs.running:
            self.check()

    def _apply(self, before: Recipe, checked: Recipe) -> None:
        now = self._project.recipe
        if (now.sources, now.lexicon) != (before.sources, before.lexicon):
            self.check()
        elif (checked, checked.absent) != (before, before.absent):
            fields = ("sources", "lexicon", "absent")
            self._project.change_recipe(**{name: getattr(checked, name) for name in fields})
            if changed := checked.changed_since(before):
                self._notices.post(Notice(Level.WARNING, describe_changes(changed, "on disk")))
            for each in checked.lacking:
                if each.key not in before.absent:
                    text = f"{each.name} is no longer there, so it is not used."
                    self._notices.post(Notice(Level.WARNING, text, about=Path(each.key)))
