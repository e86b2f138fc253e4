"""The project's groups of synonyms, suggested while they are looked at, with their decisions."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import TypeVar

from PySide6.QtCore import QObject, Signal

from rarevec import Monitor
from rarevec.corpus.written import Quotation
from rarevec.project.synonyms import quote_group, search_of, suggest_synonyms
from rarevec.terms.doubts import Suggestion
from rarevec.terms.review import ListedGroup, listed_groups, with_additions
from rarevec.terms.synonyms import SynonymGroup
from rarevec.terms.trial import tally_queries, try_query
from rarevec.terms.trial_search import TrialSearch
from rarevec_gui.state.derived import Derived
from rarevec_gui.state.words import Words

Asked = TypeVar("Asked")
Found = TypeVar("Found")


class Synonyms(QObject):
    changed = Signal()

    def __init__(self, words: Words) -> None:
        super().__init__(words)
        self._words, self._project = words, (project := words.project)
        self._chosen: SynonymGroup | None = None
        self._previewed: SynonymGroup | None = None
        self.query = ""
        self.groups: list[ListedGroup] = []
        self.suggested = Derived[tuple[str, object, Sequence[str]], list[Suggestion]](
            project,
            "Finding synonyms",
            self._key,
            lambda key: partial(
                suggest_synonyms, project.state.snapshot(), near=bool(key[1]), queries=key[2]
            ),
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
        self._additions = self._searched(
            lambda: [listed.group for listed in self.groups], TrialSearch.additions
        )
        self.trial = self._searched(
            lambda: (self.query, self.groups, self._previewed) if self.query else None,
            lambda search, asked, _: try_query(search, *asked),
        )
        self.tally = self._searched(
            lambda: (project.setup.queries, self.groups) if project.setup.queries else None,
            lambda search, asked, monitor: tally_queries(search, *asked, monitor),
        )
        self.suggested.changed.connect(self._list)
        self._additions.changed.connect(self._list)
        for signal in (project.changed, words.listed, words.decided, words.lane.changed):
            signal.connect(self._follow)

    def watch(self, is_watched: bool) -> None:
        self.suggested.watch(is_watched)
        self._follow()

    def show_uses(self, group: SynonymGroup | None) -> None:
        self._chosen = group
        self.uses.refresh()

    def try_query(self, query: str, previewed: SynonymGroup | None = None) -> None:
        self.query, self._previewed = query.strip(), previewed
        self.trial.refresh()

    def _searched(
        self,
        ask: Callable[[], Asked | None],
        work: Callable[[TrialSearch, Asked, Monitor], Found],
    ) -> Derived[tuple[str, Asked], Found]:
        """What a search of the corpora gives."""
        project = self._project

        def key() -> tuple[str, Asked] | None:
            asked = ask() if project.recipe.texts else None
            return (project.recipe.fingerprint, asked) if asked else None

        def prepare(key: tuple[str, Asked]) -> Callable[[Monitor], Found]:
            recipe = project.recipe
            return lambda monitor: work(search_of(recipe, monitor), key[1], monitor)

        return Derived(
            project,
            "Trying the synonyms",
            key,
            prepare,
            may_run=lambda: self.suggested.is_watched,
            keeps_stale=True,
        )

    def _key(self) -> tuple[str, object, Sequence[str]] | None:
        """Words that are near in meaning are sought only once their vectors hold still."""
        state = self._project.state
        vectors = None if self._words.lane.current else state.words.vectors_version
        key = state.recipe.fingerprint, vectors, state.setup.queries
        return key if self._project.has_base else None

    def _follow(self) -> None:
        self.suggested.refresh()
        if self.suggested.is_watched:
            self._list()

    def _list(self) -> None:
        groups = listed_groups(self.suggested.value or [], self._project.setup.synonyms)
        self.groups = with_additions(groups, self._additions.value or {})
        for searched in (self._additions, self.trial, self.tally):
            searched.refresh()
        self.changed.emit()
