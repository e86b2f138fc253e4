"""Everything that an inferred vector depends on."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace

from PySide6.QtCore import QObject, Signal

from rarevec import Edits, Inference, InferenceSettings, Inferrer, Monitor, Vectors
from rarevec_gui.state.base import Base
from rarevec_gui.state.corpora import Corpora, LazySource
from rarevec_gui.state.wordnet import WordNetChoice


@dataclass(frozen=True)
class Recipe:
    """A snapshot that is safe to hand to a job. A result is up to date while its recipe is."""

    base: Vectors
    sources: tuple[LazySource, ...]
    settings: InferenceSettings

    def inferrer(self, monitor: Monitor) -> Inferrer:
        return Inferrer(self.base, [source.open(monitor) for source in self.sources], self.settings)

    def infer(self, words: Mapping[str, Edits], monitor: Monitor) -> Iterator[Inference]:
        """An edited word is always refined, or edits to a word of the base would do nothing."""
        plain = self.inferrer(monitor)
        refining = Inferrer(self.base, plain.sources, replace(self.settings, refine=True))
        for word, edits in monitor.track(words.items(), "Inferring", "words"):
            inferrer = plain if edits == Edits() else refining
            yield inferrer.infer(word, edits=self._applicable(edits), monitor=monitor)

    def _applicable(self, edits: Edits) -> Edits:
        """An added word may since have been unticked, or have gone with an earlier base."""
        added = (word for word in edits.added_words if word not in edits.excluded_words)
        return replace(edits, added_words=tuple(word for word in added if word in self.base))


class Setup(QObject):
    """Keeps the present recipe, which is `None` until there is a base."""

    changed = Signal()
    settings_changed = Signal()

    def __init__(self, base: Base, corpora: Corpora, wordnet: WordNetChoice) -> None:
        super().__init__(base)
        self._base = base
        self._corpora = corpora
        self._wordnet = wordnet
        self.settings = InferenceSettings(refine=True)
        self.recipe: Recipe | None = None
        base.changed.connect(self._update)
        corpora.changed.connect(self._update)
        wordnet.changed.connect(self._update)

    def set_settings(self, settings: InferenceSettings) -> None:
        self.settings = settings
        self._update()
        self.settings_changed.emit()

    def _update(self) -> None:
        if self._base.vectors is None:
            return
        sources = tuple(entry.source for entry in self._corpora.for_search)
        if self._wordnet.in_use:
            sources += (self._wordnet.source,)
        settings = replace(self.settings, language=self._corpora.options.language)
        if (recipe := Recipe(self._base.vectors, sources, settings)) != self.recipe:
            self.recipe = recipe
            self.changed.emit()
