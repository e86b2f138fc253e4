"""Which of the listed words the table shows, and in what order."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from enum import IntEnum
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray
from PySide6.QtCore import QObject, Signal

from rarevec import Monitor
from rarevec.text.words import fold
from rarevec.vectors.arrays import Longs
from rarevec_gui.jobs import Jobs
from rarevec_gui.state.corpora import Corpora
from rarevec_gui.state.ledger import STANDINGS, Ledger
from rarevec_gui.state.recipe import Recipe
from rarevec_gui.state.words import FEW, Words


class SortKey(IntEnum):
    """In the order of the table's columns."""

    LISTED = -1
    WORD = 0
    USES = 1
    STANDING = 2
    CONFIDENCE = 3


@dataclass(frozen=True)
class Query:
    text: str = ""
    standing: str | None = None
    key: SortKey = SortKey.LISTED
    descending: bool = False

    @property
    def filters(self) -> bool:
        return bool(self.text or self.standing)


class Arrangement(QObject):
    """Rows hold still while a batch runs, and are sorted and filtered again when it ends."""

    changed = Signal()

    def __init__(self, jobs: Jobs, words: Words, corpora: Corpora) -> None:
        super().__init__(words)
        self._words = words
        self._corpora = corpora
        self.lane = jobs.new_lane(quiet=True)
        self.query = Query()
        self.ledger = words.entries
        self.rows: Longs = np.zeros(0, np.int64)
        """The numbers in `ledger` of the words that are shown."""
        words.listed.connect(self._follow_list)
        words.updated.connect(self._follow_results)
        words.lane.changed.connect(self._follow_results)
        corpora.changed.connect(self._follow_uses)

    def filter(self, text: str, standing: str | None) -> None:
        self.query = replace(self.query, text=fold(text.strip()), standing=standing)
        self._arrange()

    def sort(self, key: SortKey, *, descending: bool) -> None:
        self.query = replace(self.query, key=key, descending=descending)
        self._arrange()

    def row_of(self, word: str) -> int | None:
        found = np.flatnonzero(self.rows == self.ledger.numbers.get(word, -1))
        return int(found[0]) if len(found) else None

    def _follow_list(self) -> None:
        """Removed words go at once, however long the rest takes to arrange."""
        is_listed = self.ledger.columns["listed"][self.rows] & (self.ledger is self._words.entries)
        self.ledger = self._words.entries
        if not is_listed.all():
            self._show(self.rows[is_listed])
        self._arrange()

    def _follow_results(self) -> None:
        matters = self.query.standing or self.query.key in (SortKey.STANDING, SortKey.CONFIDENCE)
        if matters and not self._words.lane.current:
            self._arrange()

    def _follow_uses(self) -> None:
        if self.query.key == SortKey.USES:
            self._arrange()

    def _arrange(self) -> None:
        """The job needs no copy of the ledger, since a change that matters starts another."""
        self.lane.cancel()
        recipe = self._words.setup.recipe
        work = partial(_arranged, self.ledger, self.query, recipe, self._corpora.count)
        if len(self.ledger) <= FEW:
            self._show(work(Monitor()))
        else:
            self.lane.submit("Sorting words", work, self._show)

    def _show(self, rows: Longs) -> None:
        self.rows = rows
        self.changed.emit()


def _arranged(
    ledger: Ledger,
    query: Query,
    recipe: Recipe | None,
    count: Callable[[str], int | None],
    monitor: Monitor,
) -> Longs:
    """Python's own sort would hold the GIL throughout, and so stall the window even from a job."""

    def of_each_word(value: Callable[[str], object], dtype: DTypeLike) -> NDArray[Any]:
        values = np.empty(len(rows), dtype)
        for start in range(0, len(rows), FEW):
            monitor.check()
            part = slice(start, start + FEW)
            values[part] = [value(ledger.words[number]) for number in rows[part].tolist()]
        return values

    rows = ledger.in_order(ledger.columns["listed"])
    if query.standing:
        rows = rows[ledger.standings(recipe, rows) == STANDINGS.index(query.standing)]
    if query.text:
        rows = rows[of_each_word(lambda word: query.text in fold(word), bool)]
    if query.descending and query.key != SortKey.LISTED:
        rows = rows[::-1]  # Reversed twice, so that equal words keep the order of the list.
    match query.key:
        case SortKey.LISTED:
            return rows
        case SortKey.WORD:
            keys = of_each_word(fold, np.dtypes.StringDType())
        case SortKey.USES:
            keys = of_each_word(lambda word: count(word) or 0, np.int64)
        case SortKey.STANDING:
            keys = np.argsort(np.argsort(STANDINGS))[ledger.standings(recipe, rows)]
        case SortKey.CONFIDENCE:  # Words that have none come last either way.
            keys = ledger.columns["cosine"][rows]
            keys[keys == 0] = -np.inf if query.descending else np.inf
    rows = rows[np.argsort(keys, kind="stable")]
    return rows[::-1] if query.descending else rows
