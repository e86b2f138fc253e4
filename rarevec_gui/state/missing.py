"""The words of the user's corpora that the base lacks or barely knows, and how many to list."""

from functools import partial

from PySide6.QtCore import QObject, Signal

from rarevec import Corpus, Vectors
from rarevec.project.suggestions import Suggestions
from rarevec_gui.state.corpora import Corpora
from rarevec_gui.state.project import QtProject
from rarevec_gui.state.words import Words


class Missing(QObject):
    changed = Signal()

    def __init__(self, project: QtProject, corpora: Corpora, words: Words) -> None:
        super().__init__(project)
        self._project = project
        self._corpora = corpora
        self._words = words
        self._compared: tuple[Vectors, list[Corpus], int] | None = None
        self._listed_with = self._choice
        self.lane = project.new_lane()
        self.found: Suggestions | None = None
        """`None` until a corpus has been compared with the base."""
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
        return self._project.setup.most_suggested, self._project.recipe.settings.refine

    def _forget(self) -> None:
        self._compared, self.found, self._listed_with = None, None, self._choice
        self.changed.emit()

    def _follow(self) -> None:
        setup, entries = self._project.setup, self._corpora.for_search
        corpora = [each.corpus for each in entries if each.corpus and each.source.lists_words]
        base = setup.recipe.base.vectors
        compared = (base, corpora, setup.min_count) if base is not None and corpora else None
        if compared != self._compared:
            self._compared = compared
            self.lane.start_over()
            self._list(None)
            if compared:
                find = partial(Suggestions.find, *compared)
                self.lane.submit("Finding missing words", find, self._list)
        elif self._choice != self._listed_with and self.found:
            self._list(self.found)

    def _list(self, found: Suggestions | None) -> None:
        self.found, self._listed_with = found, self._choice
        self._words.suggest(found.wanted(self._project.recipe)[: self.limit] if found else [])
        self.changed.emit()
