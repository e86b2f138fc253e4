"""Tables of uses, lined up on the word. Below each is its document, and its page or row."""

from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache, partial
from typing import NamedTuple, overload

import numpy as np
from PySide6.QtCore import Qt

from rarevec import Corpus, Monitor
from rarevec.contexts.use_list import UseList, UseOrder
from rarevec.corpus.written import Quotation
from rarevec_gui.state.derived import Derived
from rarevec_gui.state.project import QtProject
from rarevec_gui.widgets.columns import Column
from rarevec_gui.widgets.table import Role, Table, TableModel

_WORD_SHARE = 0.31
"""Of the table's width, the most that the word takes. A longer phrase is cut short."""
_ROWS_KEPT = 256
"""Quoted rows: several screens of them."""


def _whole(use: Quotation) -> str:
    return f"{use.text}\n\n{use.citation}"


def _after(use: Quotation) -> str:
    return use.after.lstrip()


_COLUMNS: list[Column[Quotation]] = [
    Column(
        "Before",
        lambda use: use.before.rstrip(),
        help="Sorts by the words before, the nearest first",
        stretch=True,
        tooltip=_whole,
        aligned=Qt.AlignmentFlag.AlignRight,
        caption=lambda use: use.document,
    ),
    Column(
        "Word",
        lambda use: use.word,
        help="Sorts by form. The third time brings back the order of the text",
        tooltip=_whole,
        aligned=Qt.AlignmentFlag.AlignHCenter,
        is_emphasised=True,
        caption=lambda _: "",
    ),
    Column(
        "After",
        _after,
        help="Sorts by the words after",
        stretch=True,
        tooltip=_whole,
        saved_as={"After": _after, "Document": lambda use: use.citation},
        caption=lambda use: use.place if use.title else "",
    ),
]
_ORDERS = UseOrder.LEFT, UseOrder.FORM, UseOrder.RIGHT
"""What each column sorts by."""
_WORD_COLUMN = 1


class Concordance(Table[Quotation]):
    """Shows the quotations that it is given, in their order."""

    def __init__(self, name: str, items: TableModel[Quotation] | None = None) -> None:
        super().__init__(name, items or _COLUMNS, sortable=items is not None)
        self.horizontalHeader().setHidden(items is None)
        rows = self.verticalHeader()
        rows.setDefaultSectionSize(rows.defaultSectionSize() + self.fontMetrics().height())

    def sizeHintForColumn(self, section: int) -> int:
        width = super().sizeHintForColumn(section)
        return min(width, int(_WORD_SHARE * self.width())) if section == _WORD_COLUMN else width


class _UseRows(Sequence[Quotation]):
    """Quotes a row when it is first drawn."""

    def __init__(self, uses: UseList) -> None:
        self.uses = uses
        self._quote = lru_cache(_ROWS_KEPT)(lambda row: uses[int(row)])

    def __len__(self) -> int:
        return len(self.uses)

    @overload
    def __getitem__(self, row: int) -> Quotation: ...
    @overload
    def __getitem__(self, row: slice) -> UseList: ...
    def __getitem__(self, row: int | slice) -> Quotation | UseList:
        return self.uses[row] if isinstance(row, slice) else self._quote(row)


class _UseModel(TableModel[Quotation]):
    def headerData(
        self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole
    ) -> object:
        if role == Role.TextAlignmentRole:  # On the right, a title would be under the arrow.
            return Qt.AlignmentFlag.AlignCenter
        return super().headerData(section, orientation, role)

    def snapshot(self, spans: Sequence[slice]) -> Sequence[Quotation]:
        if not isinstance(self.rows, _UseRows):
            return []
        numbers = np.arange(len(self.rows))
        return self.rows.uses.select(np.concatenate([numbers[span] for span in spans]))


class _Asked(NamedTuple):
    find: Callable[[Monitor], UseList]
    order: UseOrder
    is_reversed: bool


def _find_and_sort(request: _Asked, monitor: Monitor) -> UseList:
    return request.find(monitor).sorted(request.order, reverse=request.is_reversed)


class TermConcordance(Concordance):
    """Every use of one term, however many. Jobs find them, and sort them by the clicked heading.

    `uses.changed` says when other rows are shown, and `uses.value` has them.
    """

    def __init__(self, name: str, project: QtProject) -> None:
        super().__init__(name, _UseModel(_COLUMNS))
        self._find: Callable[[Monitor], UseList] | None = None
        self.uses = Derived[_Asked, UseList](
            project,
            "Finding the uses",
            self._request,
            lambda request: partial(_find_and_sort, request),
            keeps_stale=True,
        )
        self.uses.changed.connect(self._show)
        self.horizontalHeader().sortIndicatorChanged.connect(self.uses.refresh)
        project.replaced.connect(self.show_nothing)

    def show_forms(self, corpus: Corpus, forms: Iterable[str]) -> None:
        """With a term's own corpus and its `forms`, there are as many rows as it has uses."""
        self.show_found(partial(UseList.of_forms, corpus, forms))

    def show_nothing(self) -> None:
        self.show_found(None)

    def show_found(self, find: Callable[[Monitor], UseList] | None) -> None:
        self._find = find
        self.uses.refresh()

    def _request(self) -> _Asked | None:
        header = self.horizontalHeader()
        section = header.sortIndicatorSection()
        is_reversed = section >= 0 and header.sortIndicatorOrder() == Qt.SortOrder.DescendingOrder
        order = _ORDERS[section] if section >= 0 else UseOrder.TEXT
        return _Asked(self._find, order, is_reversed) if self._find else None

    def _show(self) -> None:
        self.items.show(_UseRows(self.uses.value) if self.uses.value else [])
        self.scrollToTop()
