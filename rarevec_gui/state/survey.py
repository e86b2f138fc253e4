"""The corpora compared with the base: their missing words, and a close look at one corpus."""

from enum import StrEnum
from functools import partial

from PySide6.QtCore import QObject, Signal

from rarevec import Corpus, Monitor, Vectors
from rarevec.corpus.encoded import quote_uses
from rarevec.corpus.written import Quotation
from rarevec.inference.missing import Coverage, Familiarity, measure_coverage
from rarevec.project.word_list import Suggestions
from rarevec.text.language import get_language
from rarevec_gui.jobs import Jobs
from rarevec_gui.state.corpora import Corpora, CorpusEntry
from rarevec_gui.state.project import QtProject
from rarevec_gui.state.words import Words


class Group(StrEnum):
    MISSING = "Missing from the base"
    BARELY_KNOWN = "Barely known"
    ALL = "All words"


_FAMILIARITY = {
    Group.MISSING: [Familiarity.MISSING],
    Group.BARELY_KNOWN: [Familiarity.BARELY_KNOWN],
}


class Survey(QObject):
    """Each stage is worked out from the one before: coverage, then `ids`, then `contexts`."""

    entry_changed = Signal()
    measured = Signal()
    listed = Signal()
    contexts_changed = Signal()

    def __init__(self, jobs: Jobs, project: QtProject, corpora: Corpora) -> None:
        super().__init__(jobs)
        self._corpora = corpora
        self._project = project
        self._measuring, self._listing, self._finding = (jobs.new_lane(quiet=True) for _ in "123")
        self._compared: tuple[Corpus, Vectors] | None = None
        self.entry: CorpusEntry | None = None
        self.coverage: Coverage | None = None
        self.group = Group.MISSING
        self.text = ""
        self.ids: list[int] = []
        self.word_id: int | None = None
        self.contexts: list[Quotation] = []
        corpora.added.connect(self.select)
        corpora.changed.connect(self._follow_corpora)

    def select(self, entry: CorpusEntry | None) -> None:
        if entry is not self.entry:
            self.entry = entry
            self.entry_changed.emit()
        self._measure()

    def narrow(self, group: Group, text: str) -> None:
        self.group, self.text = group, text
        self._list()

    def show_uses(self, word_id: int | None) -> None:
        self._finding.cancel()
        self.word_id = word_id
        if self.coverage and word_id is not None:
            find = partial(quote_uses, self.coverage.corpus, word_id)
            self._finding.submit("Finding the word's uses", find, self._set_contexts)
        else:
            self._set_contexts([])

    def _follow_corpora(self) -> None:
        entries = self._corpora.entries
        self.select(self.entry if self.entry in entries else next(iter(entries), None))

    def _measure(self) -> None:
        corpus, base = self.entry and self.entry.corpus, self._project.recipe.base.vectors
        compared = (corpus, base) if corpus and base is not None else None
        if compared != self._compared:
            self._compared = compared
            self._measuring.cancel()
            self._set_coverage(None)
            if compared:
                measure = partial(measure_coverage, *compared)
                self._measuring.submit("Comparing with the base", measure, self._set_coverage)

    def _set_coverage(self, coverage: Coverage | None) -> None:
        self.coverage = coverage
        self._set_ids([])
        self.measured.emit()
        self._list()

    def _list(self) -> None:
        self._listing.cancel()
        if not (coverage := self.coverage):
            return
        language = get_language(coverage.corpus.files.options.language)
        levels, text = _FAMILIARITY.get(self.group, list(Familiarity)), self.text.strip()

        def select(monitor: Monitor) -> list[int]:
            ids: list[int] = coverage.select(
                monitor, familiarity=levels, containing=language.normalise(text)
            ).tolist()
            return ids

        self._listing.submit("Listing words", select, self._set_ids)

    def _set_ids(self, ids: list[int]) -> None:
        self.ids = ids
        self.show_uses(ids[0] if ids else None)
        self.listed.emit()

    def _set_contexts(self, found: list[Quotation]) -> None:
        self.contexts = found
        self.contexts_changed.emit()


class Missing(QObject):
    """Lists the words of the corpora that the base lacks or barely knows."""

    changed = Signal()

    def __init__(self, project: QtProject, corpora: Corpora, words: Words) -> None:
        super().__init__(project)
        self._project = project
        self._corpora = corpora
        self._words = words
        self._compared: tuple[Vectors, list[Corpus], int | None] | None = None
        self._listed_with = self._choice
        self._opened_with: object = None
        """A saved list stays as it is until the user changes what it was chosen by."""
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
        return self._project.setup.most_suggested, self._project.recipe.lists_barely_known

    @property
    def _basis(self) -> object:
        recipe = self._project.recipe
        corpora = [each for each in recipe.corpora if each.is_used and each.lists_words]
        return self._choice, recipe.base.vectors_fingerprint, corpora

    def _forget(self) -> None:
        state = self._project.state
        self._opened_with = self._basis if state.words and not state.changed_files else None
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
        if self._opened_with != self._basis:
            self._opened_with = None
            self._words.suggest(found.wanted(self._project.recipe)[: self.limit] if found else [])
        self.changed.emit()
