"""Which of the listed words are shown, in what order, and which of those are selected."""

from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from PySide6.QtCore import QObject, Signal

from rarevec import Monitor
from rarevec.project.word_list import SortKey, WordQuery
from rarevec.terms.review import Decision
from rarevec.vectors.arrays import Longs
from rarevec_gui.state.missing import Missing
from rarevec_gui.state.words import FEW, Words


class Arrangement(QObject):
    """Rows hold still while a batch runs, and are sorted and filtered again when it ends."""

    changed = Signal()

    def __init__(self, words: Words, missing: Missing) -> None:
        super().__init__(words)
        self._words = words
        self._missing = missing
        self.lane = words.lane.jobs.new_lane(quiet=True)
        self.query = WordQuery()
        self.entries = words.entries
        self.rows: Longs = np.zeros(0, np.int64)
        """The numbers in `entries` of the words that are shown."""
        self.selected = self.rows
        words.listed.connect(self._follow_list)
        words.updated.connect(self._follow_results)
        words.decided.connect(self._follow_decisions)
        words.lane.changed.connect(self._follow_results)
        missing.usage_changed.connect(self._follow_usage)

    def ask(self, **changes: Any) -> None:  # noqa: ANN401 (fields of `WordQuery`)
        self.query = replace(self.query, **changes)
        self._arrange()

    def narrow(self, query: WordQuery) -> None:
        """It keeps its order."""
        query = replace(query, key=self.query.key, descending=self.query.descending)
        if query != self.query:
            self.ask(**vars(query))

    def row_of(self, word: str) -> int | None:
        found = np.flatnonzero(self.rows == self.entries.numbers.get(word, -1))
        return int(found[0]) if len(found) else None

    def rows_of(self, words: list[str]) -> Longs:
        return np.flatnonzero(np.isin(self.rows, [self.entries.numbers[word] for word in words]))

    def words_of(self, numbers: Longs) -> list[str]:
        return [self.entries.words[number] for number in numbers.tolist()]

    def parts(self) -> dict[str, Longs]:
        """The parts of the list that the user may want to export alone, by their descriptions."""
        parts = {
            "shown by the filter": self.rows if self.query.is_filter else self.rows[:0],
            "selected": self.selected,
            "accepted": self.entries.in_order(self.entries.decided(Decision.ACCEPTED)),
        }
        return {name: numbers for name, numbers in parts.items() if len(numbers)}

    def _follow_list(self) -> None:
        """Removed words go at once, however long the rest takes to arrange."""
        is_listed = self.entries.listed[self.rows] & (self.entries is self._words.entries)
        self.entries = self._words.entries
        if not is_listed.all():
            self._show(self.rows[is_listed])
        self._arrange()

    def _follow_results(self) -> None:
        query = self.query
        matters = (
            query.label or query.confidence or query.key in (SortKey.LABEL, SortKey.CONFIDENCE)
        )
        if matters and not self._words.lane.current:
            self._arrange()

    def _follow_decisions(self) -> None:
        if decision := self.query.decision:  # At once, since the next key may be on its way.
            self._show(self.rows[self.entries.decided(decision)[self.rows]])
        if decision or self.query.key == SortKey.DECISION:
            self._arrange()

    def _follow_usage(self) -> None:
        if self.query.kind or self.query.key in (SortKey.USES, SortKey.KIND):
            self._arrange()

    def _arrange(self) -> None:
        """The job needs no copy of the list, since a change that matters starts another."""
        self.lane.cancel()
        recipe = self._words.project.recipe
        work = partial(self.entries.select, self.query, recipe, self._missing.usage)
        if len(self.entries) <= FEW:
            self._show(work(Monitor()))
        else:
            self.lane.submit("Sorting words", work, self._show)

    def _show(self, rows: Longs) -> None:
        self.rows = rows
        self.changed.emit()
