"""Everything that an inferred vector depends on."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from PySide6.QtCore import QObject, Signal

from rarevec import (
    Edits,
    Inference,
    InferenceSettings,
    Inferrer,
    Monitor,
    OnlineOptions,
    RareVecError,
    ReadOptions,
    Vectors,
    open_lexicon,
)
from rarevec.project.records import from_plain, to_plain
from rarevec.search.choosing import distinct_sources
from rarevec_gui.state.base import Base
from rarevec_gui.state.corpora import Corpora, LazySource
from rarevec_gui.state.sources import Choices, Service, Sources
from rarevec_gui.state.wordnet import WordNetChoice

_USUAL_SETTINGS = InferenceSettings(refine=True)


@dataclass(frozen=True)
class Recipe:
    """A snapshot that is safe to hand to a job. A result is up to date while its recipe is."""

    base: Vectors
    sources: tuple[LazySource | Service, ...]
    settings: InferenceSettings
    lexicon_name: str | None = None
    lexicon_encoding: str | None = None
    online: OnlineOptions = field(default_factory=OnlineOptions, compare=False)

    def inferrer(self, monitor: Monitor) -> Inferrer:
        sources = distinct_sources(source.open(monitor) for source in self.sources)
        name, options = self.lexicon_name, ReadOptions(encoding=self.lexicon_encoding)
        lexicon = open_lexicon(name, options=options, monitor=monitor) if name else None
        return Inferrer(self.base, sources, self.settings, lexicon=lexicon)

    def infer(self, words: Mapping[str, Edits], monitor: Monitor) -> Iterator[Inference]:
        """An edited word is always refined, or edits to a word of the base would do nothing."""
        plain = self.inferrer(monitor)
        refining = plain.varied(settings=replace(self.settings, refine=True))
        for word, edits in monitor.track(words.items(), "Inferring", "words"):
            inferrer = plain if edits == Edits() else refining
            yield inferrer.infer(word, edits=self.applicable(edits), monitor=monitor)

    def applicable(self, edits: Edits) -> Edits:
        """An added word may since have been unticked, or have gone with an earlier base."""
        added = (word for word in edits.added_words if word not in edits.excluded_words)
        return replace(edits, added_words=tuple(word for word in added if word in self.base))


@dataclass(frozen=True)
class _Saved:
    settings: InferenceSettings = _USUAL_SETTINGS
    sources: Choices = field(default_factory=Choices)
    wordnet: bool = True


class Setup(QObject):
    """Keeps the present recipe, which is `None` until there is a base."""

    changed = Signal()
    settings_changed = Signal()

    def __init__(
        self, base: Base, corpora: Corpora, wordnet: WordNetChoice, sources: Sources
    ) -> None:
        super().__init__(base)
        self._base = base
        self._corpora = corpora
        self._wordnet = wordnet
        self.sources = sources
        self.settings = _USUAL_SETTINGS
        self.recipe: Recipe | None = None
        for part in (base, corpora, wordnet, sources):
            part.changed.connect(self._update)

    def set_settings(self, settings: InferenceSettings) -> None:
        self.settings = settings
        self._update()
        self.settings_changed.emit()

    def snapshot(self) -> dict[str, Any]:
        return dict(to_plain(_Saved(self.settings, self.sources.choices, self._wordnet.wanted)))

    def restore(self, snapshot: Mapping[str, Any], *, online: bool = True) -> None:
        """Unless `online`, the project's online sources are listed but not used."""
        saved = from_plain(_Saved, snapshot)
        listed = (replace(each, is_used=each.is_used and online) for each in saved.sources.online)
        self.sources.restore(replace(saved.sources, online=tuple(listed)))
        self._wordnet.use(saved.wordnet)
        self.set_settings(saved.settings)

    def _update(self) -> None:
        if self._base.vectors is None:
            return
        sources = (
            *(entry.source for entry in self._corpora.for_search),
            *([self._wordnet.source] if self._wordnet.in_use else []),
            *self.sources.in_use,
        )
        settings = replace(self.settings, language=self._corpora.options.language)
        chosen, before = self.sources, self.recipe
        lexicon = chosen.lexicon, chosen.lexicon_encoding
        self.recipe = Recipe(self._base.vectors, sources, settings, *lexicon, chosen.online)
        if self.recipe != before:
            self.changed.emit()


def online_in(snapshot: Mapping[str, Any]) -> list[str]:
    """The online sources that a project would search. One that cannot be restored has none."""
    try:
        choices = from_plain(_Saved, snapshot).sources
    except (KeyError, TypeError, ValueError, RareVecError):
        return []
    return [choice.name for choice in choices.online if choice.is_used]
