"""The words of the user's corpora that the base lacks or barely knows, and how many to list."""

from functools import partial
from typing import NamedTuple

from PySide6.QtCore import QObject, Signal

from rarevec import Corpus, MissingWord, Monitor, Vectors, missing_words
from rarevec_gui.state.corpora import Corpora
from rarevec_gui.state.jobs import Jobs
from rarevec_gui.state.recipe import Setup
from rarevec_gui.state.words import Words

_DEFAULT_LIMIT = 1000
"""So many take seconds to infer, where a large corpus lacks enough words to take an hour."""


class _Found(NamedTuple):
    found: list[MissingWord] | None
    words: list[str]
    lacking: list[str]


class Missing(QObject):
    changed = Signal()

    def __init__(self, jobs: Jobs, corpora: Corpora, setup: Setup, words: Words) -> None:
        super().__init__(jobs)
        self._corpora = corpora
        self._setup = setup
        self._words = words
        self._compared: tuple[Vectors, list[Corpus]] | None = None
        self.lane = jobs.new_lane()
        self.limit = _DEFAULT_LIMIT
        self.found: list[MissingWord] | None = None
        """Most used first. It is `None` until a corpus has been compared with the base."""
        self.wanted: list[str] = []
        """The same, without the barely known words unless they are to be refined."""
        self._all: list[str] = []
        self.lacking: list[str] = []
        corpora.changed.connect(self._compare)
        setup.changed.connect(self._compare)
        setup.settings_changed.connect(self._follow_settings)
        self.lane.changed.connect(self.changed)

    def set_limit(self, limit: int) -> None:
        self.limit = limit
        self._list()

    def _compare(self) -> None:
        corpora = [entry.corpus for entry in self._corpora.for_search if entry.corpus]
        recipe = self._setup.recipe
        compared = (recipe.base, corpora) if recipe and corpora else None
        if compared == self._compared:
            return
        self._compared = compared
        self.lane.start_over()
        self._settle(_Found(None, [], []))
        if compared:
            self.lane.submit("Finding missing words", partial(_find, *compared), self._settle)

    def _settle(self, found: _Found) -> None:
        self.found, self._all, self.lacking = found
        self._list()

    def _follow_settings(self) -> None:
        if self._setup.settings.refine != (self.wanted is self._all):
            self._list()

    def _list(self) -> None:
        self.wanted = self._all if self._setup.settings.refine else self.lacking
        self._words.suggest(self.wanted[: self.limit])
        self.changed.emit()


def _find(base: Vectors, corpora: list[Corpus], monitor: Monitor) -> _Found:
    found = missing_words(corpora, base, monitor=monitor)
    lacking = [each.word for each in found if not each.in_base]
    return _Found(found, [each.word for each in found], lacking)
