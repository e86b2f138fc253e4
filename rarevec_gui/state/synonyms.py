"""The project's groups of synonyms, suggested while they are looked at, with their decisions."""

from functools import partial

from PySide6.QtCore import QObject, Signal

from rarevec.corpus.written import Quotation
from rarevec.project.synonyms import quote_group, suggest_synonyms
from rarevec.terms.doubts import Suggestion
from rarevec.terms.review import ListedGroup, listed_groups
from rarevec.terms.synonyms import SynonymGroup
from rarevec_gui.state.derived import Derived
from rarevec_gui.state.words import Words


class Synonyms(QObject):
    changed = Signal()

    def __init__(self, words: Words) -> None:
        super().__init__(words)
        self._words, self._project = words, (project := words.project)
        self._chosen: SynonymGroup | None = None
        self.groups: list[ListedGroup] = []
        self.suggested = Derived[tuple[str, object], list[Suggestion]](
            project,
            "Finding synonyms",
            self._key,
            lambda key: partial(suggest_synonyms, project.state.snapshot(), near=bool(key[1])),
            needs_watching=True,
            keeps_stale=True,
            quiet=False,
        )
        self.uses = Derived[SynonymGroup, list[Quotation]](
            project,
            "Finding the uses",
            lambda: self._chosen if project.has_base else None,
            lambda group: partial(quote_group, project.state.snapshot(), group),
        )
        self.suggested.changed.connect(self._list)
        for signal in (project.changed, words.listed, words.decided, words.lane.changed):
            signal.connect(self._follow)

    def watch(self, is_watched: bool) -> None:
        self.suggested.watch(is_watched)
        self._follow()

    def show_uses(self, group: SynonymGroup | None) -> None:
        self._chosen = group
        self.uses.refresh()

    def _key(self) -> tuple[str, object] | None:
        """Words that are near in meaning are sought only once their vectors hold still."""
        state = self._project.state
        vectors = None if self._words.lane.current else state.words.vectors_version
        return (state.recipe.fingerprint, vectors) if self._project.has_base else None

    def _follow(self) -> None:
        self.suggested.refresh()
        if self.suggested.is_watched:
            self._list()

    def _list(self) -> None:
        self.groups = listed_groups(self.suggested.value or [], self._project.setup.synonyms)
        self.changed.emit()
