"""The words of the user's corpora that the base lacks or barely knows, and how many to list."""

from functools import partial
from typing import NamedTuple

from PySide6.QtCore import QObject, Signal

from rarevec import Corpus, Monitor, Vectors, missing_words
from rarevec_gui.jobs import Jobs
from rarevec_gui.state.corpora import Corpora
from rarevec_gui.state.recipe import Setup
from rarevec_gui.state.words import Words

DEFAULT_LIMIT = 1000
"""So many take seconds to infer, where a large corpus lacks enough words to take an hour."""


class _Found(NamedTuple):
    weak: list[str]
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
        self.limit = DEFAULT_LIMIT
        self.is_known = False
        """A corpus has been compared with the base."""
        self.weak: list[str] = []
        """The words that the base lacks or barely knows, most used first."""
        self.lacking: list[str] = []
        self.wanted: list[str] = []
        """The weak words if those of the base are to be refined, and otherwise the lacking."""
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
        self._settle(None)
        if compared:
            self.lane.submit("Finding missing words", partial(_find, *compared), self._settle)

    def _settle(self, found: _Found | None) -> None:
        self.is_known = found is not None
        self.weak, self.lacking = found or ([], [])
        self._list()

    def _follow_settings(self) -> None:
        if self._setup.settings.refine != (self.wanted is self.weak):
            self._list()

    def _list(self) -> None:
        self.wanted = self.weak if self._setup.settings.refine else self.lacking
        self._words.suggest(self.wanted[: self.limit])
        self.changed.emit()


def _find(base: Vectors, corpora: list[Corpus], monitor: Monitor) -> _Found:
    missing, found = missing_words(corpora, base, monitor=monitor)[::-1], _Found([], [])
    # Freed one by one: a long list freed at once holds the GIL, and stalls the window.
    for _ in monitor.track(range(len(missing)), "Listing missing words", "words"):
        each = missing.pop()
        found.weak.append(each.word)
        if not each.in_base:
            found.lacking.append(each.word)
    return found
