"""Everything that an inferred vector depends on."""

from dataclasses import dataclass, replace

from PySide6.QtCore import QObject, Signal

from rarevec import InferenceSettings, Inferrer, Monitor, Vectors
from rarevec_gui.state.base import Base
from rarevec_gui.state.corpora import Corpora, LazySource


@dataclass(frozen=True)
class Recipe:
    """A snapshot that is safe to hand to a job. A result is up to date while its recipe is."""

    base: Vectors
    sources: tuple[LazySource, ...]
    settings: InferenceSettings

    def inferrer(self, monitor: Monitor) -> Inferrer:
        return Inferrer(self.base, [source.open(monitor) for source in self.sources], self.settings)


class Setup(QObject):
    """Keeps the present recipe, which is `None` until there is a base."""

    changed = Signal()
    settings_changed = Signal()

    def __init__(self, base: Base, corpora: Corpora) -> None:
        super().__init__(base)
        self._base = base
        self._corpora = corpora
        self.settings = InferenceSettings()
        self.recipe: Recipe | None = None
        base.changed.connect(self._update)
        corpora.changed.connect(self._update)

    def set_settings(self, settings: InferenceSettings) -> None:
        self.settings = settings
        self._update()
        self.settings_changed.emit()

    def _update(self) -> None:
        if self._base.vectors is None:
            return
        sources = tuple(entry.source for entry in self._corpora.for_search)
        settings = replace(self.settings, language=self._corpora.options.language)
        if (recipe := Recipe(self._base.vectors, sources, settings)) != self.recipe:
            self.recipe = recipe
            self.changed.emit()
