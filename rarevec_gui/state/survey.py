"""A close look at one corpus: its terms and words, and the selected one."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QObject, Signal

from rarevec import Corpus, Monitor
from rarevec.project.refs import BaseRef, CorpusRef
from rarevec.terms.vocabulary import CorpusVocabulary, Listed, Listing
from rarevec_gui.state.corpora import Corpora, CorpusEntry
from rarevec_gui.state.derived import Derived
from rarevec_gui.state.project import QtProject


class Survey(QObject):
    """Each stage is worked out from the one before: `vocabulary`, then `rows`, then `chosen`."""

    entry_changed = Signal()
    chosen_changed = Signal()

    def __init__(self, project: QtProject, corpora: Corpora) -> None:
        super().__init__(project)
        self._corpora, self._project = corpora, project
        self.entry: CorpusEntry | None = None
        self.listing, self.text = Listing.TERMS, ""
        self.chosen: Listed | None = None
        self.vocabulary = Derived(project, "Finding terms", self._corpus_and_base, self._measure)
        self.rows = Derived[tuple[CorpusVocabulary, Listing, str], list[Listed]](
            project,
            "Listing terms",
            lambda: (found, self.listing, self.text) if (found := self.vocabulary.value) else None,
            lambda key: partial(key[0].select, key[1], key[2]),
            keeps_stale=True,
        )
        self.vocabulary.changed.connect(self.rows.refresh)
        self.rows.changed.connect(self._choose_first)
        corpora.added.connect(self.select)
        corpora.changed.connect(self._follow_corpora)

    def select(self, entry: CorpusEntry | None) -> None:
        if entry is not self.entry:
            self.entry = entry
            self.entry_changed.emit()
        self.vocabulary.refresh()

    def narrow(self, listing: Listing, text: str) -> None:
        self.listing, self.text = listing, text
        self.rows.refresh()

    def choose(self, chosen: Listed | None) -> None:
        self.chosen = chosen
        self.chosen_changed.emit()

    def _choose_first(self) -> None:
        self.choose(next(iter(self.rows.value or ()), None))

    def _follow_corpora(self) -> None:
        entries = self._corpora.entries
        self.select(self.entry if self.entry in entries else next(iter(entries), None))

    def _corpus_and_base(self) -> tuple[Corpus, BaseRef] | None:
        corpus = self.entry.corpus if self.entry and self._project.has_base else None
        return (corpus, self._project.recipe.base) if corpus else None

    def _measure(self, key: tuple[Corpus, BaseRef]) -> Callable[[Monitor], CorpusVocabulary]:
        (corpus, base), loader = key, self._project.recipe.loader
        source = self.entry and self.entry.source
        assert isinstance(source, CorpusRef)

        def measure(monitor: Monitor) -> CorpusVocabulary:
            terms = loader.terms([source], base, monitor)
            return CorpusVocabulary.of(corpus, terms, base.load(monitor), monitor)

        return measure
