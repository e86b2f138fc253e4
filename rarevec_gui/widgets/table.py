"""Tables: a model over a list of objects, described by its columns, and the view of it."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Generic, NamedTuple, TypeVar

from PySide6.QtCore import (
    QAbstractTableModel,
    QItemSelectionModel,
    QModelIndex,
    QObject,
    QPersistentModelIndex,
    QRectF,
    QSize,
    Qt,
    Signal,
)
from PySide6.QtGui import (
    QContextMenuEvent,
    QGuiApplication,
    QKeyEvent,
    QKeySequence,
    QPainter,
    QShortcut,
)
from PySide6.QtWidgets import (
    QHeaderView,
    QLineEdit,
    QMenu,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTableView,
    QWidget,
)

from rarevec import Monitor
from rarevec_gui.widgets.controls import Command, Key, add_action
from rarevec_gui.wording import plain_tooltip

Row = TypeVar("Row")
Cell = str | float | None
Index = QModelIndex | QPersistentModelIndex
Role = Qt.ItemDataRole

_ROOT = QModelIndex()
_ANSWERED = frozenset(Role) - {Role.FontRole, Role.DecorationRole, Role.BackgroundRole}
"""Qt asks for the other three too, for every cell that it paints."""
_PLAIN = Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable
_TICKABLE = _PLAIN | Qt.ItemFlag.ItemIsUserCheckable
_ROWS_MEASURED = 20
_ROWS_SEARCHED = 2000
_HEADER_PADDING = 18


@dataclass(frozen=True)
class Column(Generic[Row]):
    title: str
    value: Callable[[Row], Cell]
    number_format: str = ""
    """Given for a column of numbers, which is aligned to the right."""
    help: str = ""
    stretch: bool = False
    tooltip: Callable[[Row], str] | None = None
    on_tick: Callable[[Row, bool], object] | None = None
    """Makes a column of tick boxes. A row whose value is `None` has no box."""
    saved_as: Mapping[str, Callable[[Row], Cell]] | None = None
    """The columns, by heading, that are copied and saved in place of this one."""

    @property
    def alignment(self) -> Qt.AlignmentFlag:
        side = Qt.AlignmentFlag.AlignRight if self.number_format else Qt.AlignmentFlag.AlignLeft
        return side | Qt.AlignmentFlag.AlignVCenter

    def text(self, row: Row) -> str:
        value = self.value(row)
        return "–" if value is None else format(value, self.number_format)

    @property
    def fields(self) -> Mapping[str, Callable[[Row], Cell]]:
        """What a spreadsheet gets of this column, by heading."""
        if self.saved_as is not None:
            return self.saved_as
        if self.on_tick:
            return {self.title or "Ticked": self._yes_or_no}
        return {self.title: self.value}

    def _yes_or_no(self, row: Row) -> str | None:
        value = self.value(row)
        return None if value is None else "yes" if value else "no"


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
        self._is_muted = is_muted
        self._sorting = (-1, Qt.SortOrder.AscendingOrder)

    def set_rows(self, rows: Iterable[Row]) -> None:
        """Show `rows`. If they are the same ones as before, the view keeps its selection."""
        self._given = list(rows)
        if (ordered := self._sorted()) == self.rows:
            self.rows = ordered  # Equal rows may differ in what they do not compare, such as ticks.
            self.refresh()
        else:
            self.beginResetModel()
            self.rows = ordered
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
        self._sorting = (column, order)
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
        if role not in _ANSWERED:
            return None
        row, column = self.rows[index.row()], self.columns[index.column()]
        match role:
            case Role.DisplayRole if not column.on_tick:
                return column.text(row)
            case Role.UserRole:
                return column.value(row)
            case Role.CheckStateRole if self.has_box(index):
                return Qt.CheckState.Checked if column.value(row) else Qt.CheckState.Unchecked
            case Role.ToolTipRole:
                return plain_tooltip(column.tooltip(row) if column.tooltip else column.help)
            case Role.TextAlignmentRole:
                return column.alignment
            case Role.ForegroundRole if self._is_muted and self._is_muted(row):
                return QGuiApplication.palette().placeholderText()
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

        column = self.columns[section]

        def key(row: Row) -> tuple[bool, Cell]:
            value = column.value(row)
            return value is not None, value.casefold() if isinstance(value, str) else value

        return sorted(self._given, key=key, reverse=order == Qt.SortOrder.DescendingOrder)


class _Header(QHeaderView):
    """Qt keeps room for a sorting arrow in every column. This does so only in the sorted one."""

    def sectionSizeFromContents(self, section: int) -> QSize:
        size = super().sectionSizeFromContents(section)
        if section != self.sortIndicatorSection():
            title = self.model().headerData(section, self.orientation())
            size.setWidth(self.fontMetrics().horizontalAdvance(title) + _HEADER_PADDING)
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
        self.setHorizontalHeader(_Header(Qt.Orientation.Horizontal, self))
        model.setParent(self)
        self.setModel(model)
        self.selection_changed = self.selectionModel().selectionChanged
        self.setAccessibleName(name)
        self.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        if single:
            self.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        self.setAlternatingRowColors(True)
        self.setTabKeyNavigation(False)
        self.verticalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 11)
        header = self.horizontalHeader()
        # Sharing the table's, the header would ask about every selected row each time it is drawn.
        header.setSelectionModel(QItemSelectionModel(model, header))
        header.setResizeContentsPrecision(_ROWS_MEASURED)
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

    def follow(self, search: QLineEdit) -> None:
        """Let Enter and Down lead from the box that narrows this table to its first row."""

        def enter() -> None:
            if self.items.rows:
                self.setFocus()
                self.selectRow(0)

        search.returnPressed.connect(enter)
        QShortcut(Qt.Key.Key_Down, search, enter).setContext(Qt.ShortcutContext.WidgetShortcut)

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

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        menu = QMenu(self)
        menu.addActions(self.actions())
        menu.addSeparator()
        for text, command, keys in self._commands:
            rows = self.selected_spans() if command == self.copy else self.items.rows
            add_action(menu, text, command, keys).setEnabled(bool(rows))
        menu.aboutToHide.connect(menu.deleteLater)
        menu.popup(event.globalPos())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        commands = {keys: command for _, command, keys in self._commands}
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


class BarDelegate(QStyledItemDelegate):
    """Draws a bar beside each number of a column. A full bar stands for `maximum`."""

    maximum = 1.0

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        super().paint(painter, option, index)
        share = max(0.0, index.data(Qt.ItemDataRole.UserRole) / self.maximum)
        room = option.rect.width() - option.fontMetrics.horizontalAdvance("00.00") - 20
        bar = QRectF(option.rect.left() + 10, option.rect.center().y() - 3, max(room, 0) * share, 8)
        muted = index.data(Qt.ItemDataRole.ForegroundRole)
        painter.fillRect(bar, option.palette.mid() if muted else option.palette.accent())
