"""Listing the words of the corpora that need a vector, and knowing how they are used."""

from PySide6.QtCore import QObject, Signal

from rarevec import Monitor
from rarevec.project.inputs import Input
from rarevec.project.usage import Suggestions, Usage
from rarevec_gui.state.corpora import Corpora
from rarevec_gui.state.project import QtProject
from rarevec_gui.state.words import Words


class Missing(QObject):
    changed = Signal()
    usage_changed = Signal()

    def __init__(self, project: QtProject, corpora: Corpora, words: Words) -> None:
        super().__init__(project)
        self._project = project
        self._corpora = corpora
        self._words = words
        self._compared: object = None
        self._listed_with = self._choice
        self._cut_at = project.setup.most_suggested
        self._sources: list[Input] = []
        self._opened_with: object = None
        """A saved list stays as it is until the user changes what it was chosen by."""
        self.lane = project.new_lane()
        self.found: Suggestions | None = None
        """`None` until a corpus has been compared with the base."""
        self.usage = Usage()
        project.replaced.connect(self._forget)
        corpora.changed.connect(self._follow)
        self.lane.changed.connect(self.changed)

    @property
    def total(self) -> int:
        return len(self.found.wanted(self._project.recipe)) if self.found else 0

    @property
    def limit(self) -> int:
        limit = self._project.setup.most_suggested
        return self.total if limit is None else limit

    def set_limit(self, limit: int) -> None:
        self._project.change(most_suggested=limit)

    @property
    def _choice(self) -> tuple[int | None, bool]:
        return self._project.setup.most_suggested, self._project.recipe.lists_barely_known

    @property
    def _basis(self) -> object:
        recipe = self._project.recipe
        corpora = [each for each in recipe.corpora if each.is_used and each.lists_words]
        return self._choice, recipe.base.vectors_fingerprint, corpora

    def _forget(self) -> None:
        state = self._project.state
        is_listed = state.words and not any(source.is_used for source in state.unlisted)
        self._opened_with = self._basis if is_listed else None
        self._compared, self.found, self._listed_with = None, None, self._choice
        self._cut_at = state.setup.most_suggested
        self.changed.emit()

    def _follow(self) -> None:
        recipe, min_count = self._project.recipe, self._project.setup.min_count
        entries = [e for e in self._corpora.for_search if e.corpus and e.source.lists_words]
        sources, corpora = [e.source for e in entries], [e.corpus for e in entries if e.corpus]
        base, adapts = recipe.base.vectors, bool(recipe.adapted)
        compared = (base, corpora, min_count, adapts) if base is not None and corpora else None

        def find(monitor: Monitor) -> Suggestions:
            usage = Usage.of(sources, recipe, monitor) if adapts else Usage(corpora)
            return Suggestions.find(recipe.base.load(monitor), usage, min_count, monitor)

        if compared != self._compared:
            self._compared, self._sources = compared, sources
            self.lane.start_over()
            self._list(None)
            if compared:
                self.lane.submit(
                    "Finding terms" if adapts else "Finding missing words", find, self._list
                )
        elif self._choice != self._listed_with and self.found:
            self._list(self.found)
        self._follow_usage()

    def _follow_usage(self) -> None:
        usage = self.found.usage if self.found else None
        if not (usage and usage.terms):
            usage = Usage([each.corpus for each in self._corpora.entries if each.corpus])
        if (usage.corpora, usage.terms) != (self.usage.corpora, self.usage.terms):
            self.usage = usage
            self.usage_changed.emit()

    def _list(self, found: Suggestions | None) -> None:
        self.found, self._listed_with = found, self._choice
        recipe, limit = self._project.recipe, self._project.setup.most_suggested
        wanted = found.wanted(recipe) if found else []
        self._words.wanted = found.terms if found and found.usage.terms else None
        self._follow_usage()
        if self._opened_with != self._basis:
            self._opened_with = None
            self._words.suggest(wanted[:limit], self._sources if found else ())
        if found and limit != self._cut_at:
            self._cut_at = limit
            self._words.cut(wanted[self.limit :])
        self.changed.emit()
