"""Which of the listed words the table shows, and in what order."""

from dataclasses import replace
from functools import partial

import numpy as np
from PySide6.QtCore import QObject, Signal

from rarevec import Monitor
from rarevec.project.word_list import SortKey, WordQuery
from rarevec.text.words import fold
from rarevec.vectors.arrays import Longs
from rarevec_gui.state.corpora import Corpora
from rarevec_gui.state.words import FEW, Words


class Arrangement(QObject):
    """Rows hold still while a batch runs, and are sorted and filtered again when it ends."""

    changed = Signal()

    def __init__(self, words: Words, corpora: Corpora) -> None:
        super().__init__(words)
        self._words = words
        self._corpora = corpora
        self.lane = words.lane.jobs.new_lane(quiet=True)
        self.query = WordQuery()
        self.entries = words.entries
        self.rows: Longs = np.zeros(0, np.int64)
        """The numbers in `entries` of the words that are shown."""
        words.listed.connect(self._follow_list)
        words.updated.connect(self._follow_results)
        words.lane.changed.connect(self._follow_results)
        corpora.changed.connect(self._follow_uses)

    @property
    def is_filtered(self) -> bool:
        return bool(self.query.text or self.query.label)

    def filter(self, text: str, label: str | None) -> None:
        self.query = replace(self.query, text=fold(text.strip()), label=label)
        self._arrange()

    def sort(self, key: SortKey, *, descending: bool) -> None:
        self.query = replace(self.query, key=key, descending=descending)
        self._arrange()

    def row_of(self, word: str) -> int | None:
        found = np.flatnonzero(self.rows == self.entries.numbers.get(word, -1))
        return int(found[0]) if len(found) else None

    def _follow_list(self) -> None:
        """Removed words go at once, however long the rest takes to arrange."""
        is_listed = self.entries.listed[self.rows] & (self.entries is self._words.entries)
        self.entries = self._words.entries
        if not is_listed.all():
            self._show(self.rows[is_listed])
        self._arrange()

    def _follow_results(self) -> None:
        matters = self.query.label or self.query.key in (SortKey.LABEL, SortKey.CONFIDENCE)
        if matters and not self._words.lane.current:
            self._arrange()

    def _follow_uses(self) -> None:
        if self.query.key == SortKey.USES:
            self._arrange()

    def _arrange(self) -> None:
        """The job needs no copy of the list, since a change that matters starts another."""
        self.lane.cancel()
        recipe = self._words.project.recipe
        work = partial(self.entries.select, self.query, recipe, self._corpora.count)
        if len(self.entries) <= FEW:
            self._show(work(Monitor()))
        else:
            self.lane.submit("Sorting words", work, self._show)

    def _show(self, rows: Longs) -> None:
        self.rows = rows
        self.changed.emit()
