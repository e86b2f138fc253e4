"""A close look at one corpus: its terms and words, and the uses of the selected one."""

from functools import partial

from PySide6.QtCore import QObject, Signal

from rarevec.corpus.written import Quotation
from rarevec.monitor import Monitor
from rarevec.project.inputs import Input, read_together
from rarevec.project.recipe import Recipe
from rarevec.terms.vocabulary import CorpusVocabulary, Listed, Listing
from rarevec_gui.jobs import Jobs
from rarevec_gui.state.corpora import Corpora, CorpusEntry
from rarevec_gui.state.project import QtProject


class Survey(QObject):
    """Each stage is worked out from the one before: `vocabulary`, then `rows`, then `contexts`."""

    entry_changed = Signal()
    measured = Signal()
    listed = Signal()
    contexts_changed = Signal()

    def __init__(self, jobs: Jobs, project: QtProject, corpora: Corpora) -> None:
        super().__init__(jobs)
        self._corpora = corpora
        self._project = project
        self.lane, self._listing, self._finding = (jobs.new_lane(quiet=True) for _ in "123")
        self._compared: object = None
        self.entry: CorpusEntry | None = None
        self.vocabulary: CorpusVocabulary | None = None
        self.listing = Listing.TERMS
        self.text = ""
        self.rows: list[Listed] = []
        self.chosen: Listed | None = None
        self.contexts: list[Quotation] = []
        corpora.added.connect(self.select)
        corpora.changed.connect(self._follow_corpora)

    def select(self, entry: CorpusEntry | None) -> None:
        if entry is not self.entry:
            self.entry = entry
            self.entry_changed.emit()
        self._measure()

    def narrow(self, listing: Listing, text: str) -> None:
        self.listing, self.text = listing, text
        self._list()

    def show_uses(self, chosen: Listed | None) -> None:
        self._finding.cancel()
        self.chosen = chosen
        if self.vocabulary and chosen is not None:
            find = partial(self.vocabulary.quote, chosen)
            self._finding.submit("Finding the uses", find, self._set_contexts)
        else:
            self._set_contexts([])

    def _follow_corpora(self) -> None:
        entries = self._corpora.entries
        self.select(self.entry if self.entry in entries else next(iter(entries), None))

    def _measure(self) -> None:
        entry, recipe = self.entry, self._project.recipe
        corpus, base = entry and entry.corpus, recipe.base.vectors
        compared = (corpus, base) if corpus and base is not None else None
        if compared != self._compared:
            self._compared = compared
            self.lane.cancel()
            self._set_vocabulary(None)
            if entry and compared:
                work = partial(_vocabulary, entry.source, recipe)
                self.lane.submit("Finding terms", work, self._set_vocabulary)

    def _set_vocabulary(self, vocabulary: CorpusVocabulary | None) -> None:
        self.vocabulary = vocabulary
        self._set_rows([])
        self.measured.emit()
        self._list()

    def _list(self) -> None:
        self._listing.cancel()
        if self.vocabulary:
            select = partial(self.vocabulary.select, self.listing, self.text)
            self._listing.submit("Listing terms", select, self._set_rows)

    def _set_rows(self, rows: list[Listed]) -> None:
        self.rows = rows
        self.show_uses(rows[0] if rows else None)
        self.listed.emit()

    def _set_contexts(self, found: list[Quotation]) -> None:
        self.contexts = found
        self.contexts_changed.emit()


def _vocabulary(source: Input, recipe: Recipe, monitor: Monitor) -> CorpusVocabulary:
    corpus, terms = read_together([source], monitor), recipe.terms([source], monitor)
    return CorpusVocabulary.of(corpus, terms, recipe.base.load(monitor), monitor)
