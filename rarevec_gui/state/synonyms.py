"""The project's groups of synonyms, suggested while they are looked at, with their decisions."""

from functools import partial

from PySide6.QtCore import QObject, Signal

from rarevec.corpus.written import Quotation
from rarevec.project.synonyms import quote_group, suggest_synonyms
from rarevec.terms.doubts import Suggestion
from rarevec.terms.review import ListedGroup, listed_groups
from rarevec.terms.synonyms import SynonymGroup
from rarevec_gui.state.words import Words


class Synonyms(QObject):
    changed = Signal()
    quoted = Signal()

    def __init__(self, words: Words) -> None:
        super().__init__(words)
        self._words, self._project = words, words.project
        self.lane, self._quoting = words.project.new_lane(), words.project.new_lane(quiet=True)
        self._is_watched = False
        self._asked: object = None
        self._suggested: list[Suggestion] = []
        self.groups: list[ListedGroup] = []
        self.uses: list[Quotation] = []
        words.project.replaced.connect(self._forget)
        for signal in (words.project.changed, words.listed, words.decided, words.lane.changed):
            signal.connect(self._follow)

    def watch(self, is_watched: bool) -> None:
        self._is_watched = is_watched
        if not is_watched and self.lane.current:
            self._asked = None
            self.lane.cancel()
        self._follow()

    def try_again(self) -> None:
        self._asked = None
        self._follow()

    def show_uses(self, group: SynonymGroup | None) -> None:
        self._quoting.cancel()
        if group and self._project.has_base:
            work = partial(quote_group, self._project.state.snapshot(), group)
            self._quoting.submit("Finding the uses", work, self._set_uses)
        else:
            self._set_uses([])

    def _follow(self) -> None:
        if not self._is_watched:
            return
        state, is_inferring = self._project.state, bool(self._words.lane.current)
        version = state.recipe.fingerprint, is_inferring or state.words.vectors_version
        if self._project.has_base and version != self._asked:
            self._asked = version
            self.lane.start_over()
            work = partial(suggest_synonyms, state.snapshot(), near=not is_inferring)
            self.lane.submit("Finding synonyms", work, self._suggest)
        self._suggest(self._suggested)

    def _suggest(self, suggested: list[Suggestion]) -> None:
        self._suggested = suggested
        self.groups = listed_groups(suggested, self._project.setup.synonyms)
        self.changed.emit()

    def _forget(self) -> None:
        self._asked, self._suggested = None, []

    def _set_uses(self, uses: list[Quotation]) -> None:
        self.uses = uses
        self.quoted.emit()
