"""Tables: a model over a list of objects, and the view of it."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import Generic, NamedTuple

import numpy as np
from PySide6.QtCore import (
    QAbstractTableModel,
    QItemSelection,
    QItemSelectionModel,
    QModelIndex,
    QObject,
    QPersistentModelIndex,
    QPoint,
    QRect,
    QSize,
    Qt,
    Signal,
)
from PySide6.QtGui import QContextMenuEvent, QKeyEvent, QKeySequence, QPaintEvent, QShortcut
from PySide6.QtWidgets import (
    QHeaderView,
    QLineEdit,
    QMenu,
    QStyleOptionViewItem,
    QTableView,
    QWidget,
)

from rarevec import Monitor
from rarevec.vectors.arrays import Longs
from rarevec_gui.widgets.columns import Cell, Column, Row, RowPainter
from rarevec_gui.widgets.controls import Command, Key, add_action
from rarevec_gui.wording import plain_caption, plain_tooltip

Index = QModelIndex | QPersistentModelIndex
Role = Qt.ItemDataRole

_ROOT = QModelIndex()
_PLAIN = Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable
_TICKABLE = _PLAIN | Qt.ItemFlag.ItemIsUserCheckable
_ROWS_MEASURED = 50
_ROWS_SEARCHED = 2000
_HEADER_PADDING = 18


class Sheet(NamedTuple):
    """Rows of a table as they were at one moment, for a job to read."""

    name: str
    headings: Sequence[str]
    rows: Callable[[Monitor], Iterable[Sequence[Cell]]]


def cells_of(
    rows: Sequence[Row], columns: Sequence[Column[Row]], monitor: Monitor
) -> Iterable[Sequence[Cell]]:
    """What is copied or saved of each row. It runs in a job, so no column may touch a widget."""
    fields = [field for column in columns for field in column.fields.values()]
    for row in monitor.track(rows, "Reading the table", "rows"):
        yield [field(row) for field in fields]


class TableRequests(QObject):
    """A window has one as its child. Its tables reach jobs and dialogs through that."""

    copy_requested = Signal(Sheet)
    save_requested = Signal(Sheet)

    @staticmethod
    def of(widget: QWidget) -> "TableRequests":
        requests = widget.window().findChild(TableRequests)
        assert requests, "The widget's window has no TableRequests."
        return requests


class TableModel(QAbstractTableModel, Generic[Row]):
    """Sorts in Python: a proxy model would call back for every comparison, and stall."""

    def __init__(
        self, columns: Sequence[Column[Row]], is_muted: Callable[[Row], bool] | None = None
    ) -> None:
        super().__init__()
        self.columns = columns
        self.rows: Sequence[Row] = []
        self._given: list[Row] = []
        self.is_muted = is_muted or (lambda _: False)
        self._sorting = (-1, Qt.SortOrder.AscendingOrder)

    def set_rows(self, rows: Iterable[Row]) -> None:
        """Show `rows`. If they are the same ones as before, the view keeps its selection."""
        self._given = list(rows)
        if (ordered := self._sorted()) == self.rows:
            self.rows = ordered  # Equal rows may differ in what they do not compare, such as ticks.
            self.refresh()
        else:
            self.show(ordered)

    def show(self, rows: Sequence[Row]) -> None:
        """In the order in which they are given."""
        self.beginResetModel()
        self.rows = rows
        self.endResetModel()

    def set_columns(self, columns: Sequence[Column[Row]]) -> None:
        self.beginResetModel()
        self.columns = columns
        self.endResetModel()

    def refresh(self) -> None:
        if self.rows and self.columns:
            last = self.index(len(self.rows) - 1, len(self.columns) - 1)
            self.dataChanged.emit(self.index(0, 0), last)

    def snapshot(self, spans: Sequence[slice]) -> Sequence[Row]:
        """The rows in `spans`, for another thread to read."""
        return [row for span in spans for row in self.rows[span]]

    def sort(self, column: int, order: Qt.SortOrder = Qt.SortOrder.AscendingOrder) -> None:
        """Rows that come through `show` are sorted by whoever gives them."""
        self._sorting = (column, order)
        if self._given:
            self.set_rows(self._given)

    def rowCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self.rows)

    def columnCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self.columns)

    def headerData(
        self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole
    ) -> object:
        if orientation == Qt.Orientation.Horizontal:
            match role:
                case Role.DisplayRole:
                    return self.columns[section].title
                case Role.ToolTipRole:
                    return plain_tooltip(self.columns[section].help)
                case Role.TextAlignmentRole:
                    return self.columns[section].alignment
        return None

    def data(self, index: Index, role: int = Role.DisplayRole) -> object:
        row, column = self.rows[index.row()], self.columns[index.column()]
        match role:
            case Role.DisplayRole if not column.on_tick:
                return column.text(row)
            case Role.CheckStateRole if self.has_box(index):
                return Qt.CheckState.Checked if column.value(row) else Qt.CheckState.Unchecked
            case Role.ToolTipRole:
                usual = column.text(row) if column.stretch and not column.paint else column.help
                return plain_tooltip(column.tooltip(row) if column.tooltip else usual)
        return None

    def flags(self, index: Index) -> Qt.ItemFlag:
        return _TICKABLE if self.has_box(index) else _PLAIN

    def setData(self, index: Index, value: object, role: int = Role.EditRole) -> bool:
        on_tick = self.columns[index.column()].on_tick
        if role != Role.CheckStateRole or on_tick is None:
            return False
        on_tick(self.rows[index.row()], Qt.CheckState(value) == Qt.CheckState.Checked)
        return True

    def toggle(self, index: Index) -> None:
        row, column = self.rows[index.row()], self.columns[index.column()]
        if column.on_tick:
            column.on_tick(row, not column.value(row))

    def has_box(self, index: Index) -> bool:
        if not (index.isValid() and (column := self.columns[index.column()]).on_tick):
            return False
        return column.value(self.rows[index.row()]) is not None

    def _sorted(self) -> list[Row]:
        section, order = self._sorting
        if section < 0:
            return self._given
        key = self.columns[section].sort_key
        return sorted(self._given, key=key, reverse=order == Qt.SortOrder.DescendingOrder)


class _Header(QHeaderView):
    """Qt keeps room for a sorting arrow in every column. This does so only in the sorted one."""

    def sectionSizeFromContents(self, section: int) -> QSize:
        size = super().sectionSizeFromContents(section)
        if section != self.sortIndicatorSection():
            title = self.model().headerData(section, self.orientation())
            size.setWidth(self.fontMetrics().size(0, title).width() + _HEADER_PADDING)
        return size


class Table(QTableView, Generic[Row]):
    def __init__(
        self,
        name: str,
        items: TableModel[Row] | Sequence[Column[Row]],
        *,
        sortable: bool = False,
        single: bool = False,
    ) -> None:
        """`items` is a model, or only its columns. With `single`, one row at most is selected."""
        super().__init__(showGrid=False, wordWrap=False)
        self.items = model = items if isinstance(items, TableModel) else TableModel(items)
        self.advice = ""
        """What is shown while there are no rows."""
        self.setHorizontalHeader(_Header(Qt.Orientation.Horizontal, self))
        model.setParent(self)
        self.setModel(model)
        self.selection_changed = self.selectionModel().selectionChanged
        self.setAccessibleName(name)
        self.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        if single:
            self.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        self.setTabKeyNavigation(False)
        self.verticalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 11)
        header = self.horizontalHeader()
        # Sharing the table's, the header would ask about every selected row each time it is drawn.
        header.setSelectionModel(QItemSelectionModel(model, header))
        self.set_columns(model.columns)
        header.setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        header.setMinimumSectionSize(_HEADER_PADDING)
        header.setSectionsClickable(sortable)
        header.setSortIndicatorClearable(True)
        self.setSortingEnabled(sortable)
        header.sortIndicatorChanged.connect(self.scrollToTop)

    def set_columns(self, columns: Sequence[Column[Row]]) -> None:
        self.items.set_columns(columns)
        modes = QHeaderView.ResizeMode
        for section, column in enumerate(columns):
            mode = modes.Stretch if column.stretch else modes.ResizeToContents
            self.horizontalHeader().setSectionResizeMode(section, mode)

    def fix_width(self, section: int, width: int) -> None:
        self.horizontalHeader().setSectionResizeMode(section, QHeaderView.ResizeMode.Fixed)
        self.setColumnWidth(section, width)

    def fit_rows(self, most: float) -> None:
        """Be as high as its rows, up to so many."""
        rows = min(len(self.items.rows), most) * self.verticalHeader().defaultSectionSize()
        header = self.horizontalHeader().sizeHint().height()
        self.setFixedHeight(round(rows) + header + 2 * self.frameWidth())

    def follow(self, search: QLineEdit) -> None:
        """Let Enter and Down lead from the box that narrows this table to its first row."""

        def enter() -> None:
            if self.items.rows and self.isVisible():
                self.setFocus()
                self.selectRow(0)

        search.returnPressed.connect(enter)
        down = search.findChild(QShortcut) or QShortcut(Qt.Key.Key_Down, search)
        down.setContext(Qt.ShortcutContext.WidgetShortcut)
        down.activated.connect(enter)

    def select_rows(self, rows: Longs) -> None:
        """They are in rising order. The first becomes the current one."""
        selection, index, last = QItemSelection(), self.items.index, len(self.items.columns) - 1
        for run in np.split(rows, np.flatnonzero(np.diff(rows) > 1) + 1):
            selection.select(index(int(run[0]), 0), index(int(run[-1]), last))
        flags = QItemSelectionModel.SelectionFlag
        self.selectionModel().setCurrentIndex(index(int(rows[0]), 0), flags.NoUpdate)
        self.selectionModel().select(selection, flags.ClearAndSelect)

    def show_rows(self, rows: Sequence[Row], selected: Longs) -> None:
        """The view scrolls only if another row becomes the current one."""
        current, top = self.currentIndex().row(), self.verticalScrollBar().value()
        self.items.show(rows)
        if rows:
            self.select_rows(selected)
            self.updateGeometries()
            self.verticalScrollBar().setValue(top)
            if selected[0] != current:
                self.scrollTo(self.currentIndex())

    def selected_spans(self) -> list[slice]:
        """Qt's own lists of selected rows make an object for each."""
        selection = self.selectionModel().selection()
        ranges = map(selection.at, range(selection.count()))
        return [slice(*span) for span in sorted({(r.top(), r.bottom() + 1) for r in ranges})]

    def selected_rows(self) -> list[Row]:
        return [row for span in self.selected_spans() for row in self.items.rows[span]]

    def copy(self) -> None:
        """Copy the selected rows, in the form that spreadsheets paste."""
        if spans := self.selected_spans():
            TableRequests.of(self).copy_requested.emit(self.sheet(spans)._replace(headings=()))

    def copy_all(self) -> None:
        TableRequests.of(self).copy_requested.emit(self.sheet([slice(None)]))

    def save(self) -> None:
        """Ask for a file, and write the whole table to it."""
        TableRequests.of(self).save_requested.emit(self.sheet([slice(None)]))

    def paintEvent(self, event: QPaintEvent) -> None:
        model, selection = self.items, self.selectionModel().selection()
        self.initViewItemOption(option := QStyleOptionViewItem())
        first, last = (self.rowAt(y) for y in (event.rect().top(), event.rect().bottom()))
        rows = range(first, len(model.rows) if last < 0 else last + 1) if first >= 0 else range(0)
        columns = [
            (column, self.columnViewportPosition(at), width)
            for at, column in enumerate(model.columns)
            if (width := self.columnWidth(at))
        ]
        painter = RowPainter(self, self.viewport(), option)
        with painter:
            if not model.rows:
                painter.paint_advice(self.viewport().rect(), self.advice)
            for at in rows[1 - first % 2 :: 2]:
                stripe = self._area(at, 0, at, len(model.columns) - 1)
                painter.fillRect(stripe, option.palette.alternateBase())
            for each in map(selection.at, range(selection.count())):
                top, bottom = max(each.top(), rows.start), min(each.bottom(), rows.stop - 1)
                if top <= bottom:
                    painter.paint_selection(self._area(top, each.left(), bottom, each.right()))
            if self.hasFocus() and (at := self.currentIndex().row()) in rows:
                painter.paint_focus(self._area(at, 0, at, len(model.columns) - 1))
            for at in rows:
                row, top, height = model.rows[at], self.rowViewportPosition(at), self.rowHeight(at)
                painter.is_muted = model.is_muted(row)
                for column, left, width in columns:
                    painter.area = QRect(left, top, width, height)
                    painter.paint_cell(column, row)

    def sizeHintForColumn(self, section: int) -> int:
        """By the rows from the top of the view. Like `paintEvent`, it avoids Qt's delegates."""
        first = max(self.rowAt(0), 0)
        rows = self.items.rows[first : first + _ROWS_MEASURED]
        return self.items.columns[section].width(rows, self.font())

    def _area(self, top: int, left: int, bottom: int, right: int) -> QRect:
        x, y = self.columnViewportPosition, self.rowViewportPosition
        width = x(right) + self.columnWidth(right) - x(left)
        return QRect(x(left), y(top), width, y(bottom) + self.rowHeight(bottom) - y(top))

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        self._open_menu(event.globalPos())

    def _open_menu(self, place: QPoint) -> None:
        menu = QMenu(self)
        menu.addActions(self.actions())
        menu.addSeparator()
        if self.isSortingEnabled():
            sorting = menu.addMenu("Sort by")
            for at, column in enumerate(self.items.columns):
                action = add_action(
                    sorting, plain_caption(column.title.replace("\n", " ")), partial(self._sort, at)
                )
                action.setVisible(not self.isColumnHidden(at))
        for text, command, keys in self._commands:
            rows = self.selected_spans() if command == self.copy else self.items.rows
            add_action(menu, text, command, keys).setEnabled(bool(rows))
        menu.aboutToHide.connect(menu.deleteLater)
        menu.popup(place)

    def _sort(self, section: int) -> None:
        """As a click on its heading does: rising, then falling, and then not at all."""
        header, orders = self.horizontalHeader(), Qt.SortOrder
        if section != header.sortIndicatorSection():
            header.setSortIndicator(section, orders.AscendingOrder)
        elif header.sortIndicatorOrder() == orders.AscendingOrder:
            header.setSortIndicator(section, orders.DescendingOrder)
        else:
            header.setSortIndicator(-1, orders.AscendingOrder)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        commands = {keys: command for _, command, keys in self._commands}
        middle = self.mapToGlobal(self.rect().center())
        commands["Shift+F10"] = partial(self._open_menu, middle)  # Not all have a menu key.
        if event.matches(Key.Copy):  # Each system has several keys for it.
            self.copy()
        elif command := commands.get(QKeySequence(event.keyCombination()).toString()):
            command()
        elif event.key() == Qt.Key.Key_Space and (box := self._nearest_box()):
            self.items.toggle(box)
        else:
            super().keyPressEvent(event)

    @property
    def _commands(self) -> list[tuple[str, Command, str]]:
        return [
            ("Copy", self.copy, "Ctrl+C"),
            ("Copy the whole table", self.copy_all, "Ctrl+Shift+C"),
            ("Save the table…", self.save, "Ctrl+E"),
        ]

    def sheet(self, spans: Sequence[slice]) -> Sheet:
        columns = self.items.columns
        headings = [heading for column in columns for heading in column.fields]
        rows = partial(cells_of, self.items.snapshot(spans), columns)
        return Sheet(self.accessibleName(), headings, rows)

    def _nearest_box(self) -> QModelIndex | None:
        """Whole rows are selected, so the user cannot tell which cell has the keyboard."""
        current = self.currentIndex()
        cells = [current, *map(current.siblingAtColumn, range(self.items.columnCount()))]
        return next(filter(self.items.has_box, cells), None)

    def keyboardSearch(self, search: str) -> None:
        """Qt reads every row in search of the typed letters, which would stall a long table."""
        if self.items.rowCount() <= _ROWS_SEARCHED:
            super().keyboardSearch(search)
