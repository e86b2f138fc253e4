"""Listing the words of the corpora that need a vector, and knowing how they are used."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QObject, Signal

from rarevec import Monitor
from rarevec.project.listing import (
    NO_SUGGESTIONS,
    ListChange,
    current_basis,
    find_suggestions,
    listing_corpora,
    needs_suggestions,
    plan_listing,
    suggestions_fingerprint,
    with_limit,
)
from rarevec.project.usage import Suggestions, Usage
from rarevec_gui.state.corpora import Corpora
from rarevec_gui.state.derived import Derived
from rarevec_gui.state.project import QtProject
from rarevec_gui.state.words import Words


class Missing(QObject):
    changed = Signal()
    usage_changed = Signal()

    def __init__(self, project: QtProject, corpora: Corpora, words: Words) -> None:
        super().__init__(project)
        self._project, self._corpora, self._words = project, corpora, words
        self._found = Derived[str, Suggestions](
            project,
            "Finding the words to list",
            self._suggestions_key,
            lambda _: partial(find_suggestions, project.setup),
            quiet=False,
        )
        self._change = Derived(project, "Listing words", self._listing_key, self._plan)
        self.lane, self.listing = self._found.lane, self._change.lane
        self.usage = Usage()
        corpora.changed.connect(self._found.refresh)
        for signal in (corpora.changed, self._found.changed):
            signal.connect(self._follow)
        self._change.changed.connect(self._take_change)
        self.lane.changed.connect(self.changed)

    @property
    def found(self) -> Suggestions | None:
        """`None` until a corpus has been compared with the base."""
        return self._found.value

    @property
    def total(self) -> int:
        return len(self.found.words) + self.found.left_out if self.found else 0

    @property
    def limit(self) -> int:
        limit = self._project.setup.most_suggested
        return len((self.found or NO_SUGGESTIONS).words) if limit is None else limit

    def set_limit(self, limit: int) -> None:
        self._project.change(**vars(with_limit(self._project.setup, limit)))

    def _suggestions_key(self) -> str | None:
        setup = self._project.setup
        entries = [self._corpora.find(corpus.path) for corpus in listing_corpora(setup)]
        is_ready = entries and all(entry and entry.corpus for entry in entries)
        return suggestions_fingerprint(setup) if is_ready and self._project.has_base else None

    def _listing_key(self) -> tuple[Suggestions, str] | None:
        state = self._project.state
        found = self.found if listing_corpora(state.setup) else NO_SUGGESTIONS
        is_due = self._project.has_base and needs_suggestions(state.setup, state.list_basis)
        return (found, current_basis(state.setup).suggestions) if found and is_due else None

    def _plan(self, key: tuple[Suggestions, str]) -> Callable[[Monitor], ListChange]:
        state = self._project.state.snapshot()
        return lambda _: plan_listing(state.setup, state.words, state.list_basis, key[0])

    def _take_change(self) -> None:
        if change := self._change.value:
            self._words.take(change)
            self._change.refresh()

    def _follow(self) -> None:
        self._change.refresh()
        usage = self.found.usage if self.found else None
        if not (usage and usage.terms):
            usage = Usage([entry.corpus for entry in self._corpora.entries if entry.corpus])
        if (usage.corpora, usage.terms) != (self.usage.corpora, self.usage.terms):
            self.usage = usage
            self.usage_changed.emit()
        self.changed.emit()
