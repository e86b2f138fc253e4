"""Loading the base: the vectors that new words are made comparable with."""

from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Signal

from rarevec import ReadOptions, Vectors
from rarevec.project.inputs import Base
from rarevec.vectors.files import needs_trust
from rarevec_gui.state.notices import Level, Notice, Notices, Remedy
from rarevec_gui.state.project import QtProject
from rarevec_gui.wording import describe_pickle, describe_unexported


class QtBase(QObject):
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
        for lane in (self._reading, self._starting):
            lane.changed.connect(self.loading_changed)
        project.changed.connect(self._follow)

    @property
    def vectors(self) -> Vectors | None:
        return self._project.recipe.base.vectors

    @property
    def is_starter(self) -> bool:
        return self.vectors is not None and self._project.recipe.base.is_starter

    @property
    def is_loading(self) -> bool:
        return bool(self._reading.current or self._starting.current)

    def use_starter(self) -> None:
        self._reading.start_over()
        self._starting.start_over()
        self._starting.submit("Loading the starter model", Base().checked, self._offer)

    def open(self, path: Path, options: ReadOptions) -> None:
        """Load vectors at once if that can run no code, and otherwise only when the user agrees."""

        def load(*, trust_pickle: bool) -> None:
            base = Base.of(path, replace(options, trust_pickle=trust_pickle))
            self._reading.submit(f"Reading {path.name}", base.checked, self._offer)

        def vet(is_pickle: bool) -> None:
            if is_pickle:
                remedy = Remedy("Trust and open", partial(load, trust_pickle=True))
                self._notices.post(Notice(Level.WARNING, describe_pickle(path), remedy, about=path))
            else:
                load(trust_pickle=False)

        self._reading.start_over()
        self._reading.submit(f"Opening {path.name}", lambda _: needs_trust(path, options), vet)

    def use(self, base: Base) -> None:
        """Make `base` the base now, which discards the results that were made with another."""
        self._starting.cancel()
        self._project.change_recipe(base=base)

    def _offer(self, base: Base) -> None:
        """It asks only now, so that the question covers the work that was done during loading."""
        state = self._project.state
        is_same = base.vectors_fingerprint == state.recipe.base.vectors_fingerprint
        self._notices.withdraw(self)
        if not is_same and (work := describe_unexported(state, with_waiting=False)):
            name = "the starter model" if base.is_starter else base.name
            text = f"Opening {name} discards {work}, which you have not exported."
            remedy = Remedy("Open anyway", partial(self.use, base))
            self._notices.post(Notice(Level.WARNING, text, remedy, topic=self))
        else:
            self.use(base)

    def _follow(self) -> None:
        before, self._shown = self._shown, self._project.recipe.base
        if before is not self._shown:
            self.changed.emit()
