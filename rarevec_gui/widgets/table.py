"""The one look of all tables, and bars for their numbers."""

from typing import Generic

from PySide6.QtCore import QItemSelectionModel, QModelIndex, QRectF, QSize, Qt
from PySide6.QtGui import QGuiApplication, QKeyEvent, QKeySequence, QPainter, QShortcut
from PySide6.QtWidgets import (
    QHeaderView,
    QLineEdit,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTableView,
)

from rarevec_gui.widgets.table_model import Index, Row, TableModel

_ROWS_MEASURED = 20
_ROWS_SEARCHED = 2000
_HEADER_PADDING = 18


class _Header(QHeaderView):
    """Qt keeps room for a sorting arrow in every column. This does so only in the sorted one."""

    def sectionSizeFromContents(self, section: int) -> QSize:
        size = super().sectionSizeFromContents(section)
        if section != self.sortIndicatorSection():
            title = self.model().headerData(section, self.orientation())
            size.setWidth(self.fontMetrics().horizontalAdvance(title) + _HEADER_PADDING)
        return size


class Table(QTableView, Generic[Row]):
    def __init__(self, name: str, model: TableModel[Row], *, sortable: bool = False) -> None:
        super().__init__()
        self.items = model
        self.setHorizontalHeader(_Header(Qt.Orientation.Horizontal, self))
        model.setParent(self)
        self.setModel(model)
        self.setAccessibleName(name)
        self.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.setAlternatingRowColors(True)
        self.setShowGrid(False)
        self.setWordWrap(False)
        self.setTabKeyNavigation(False)
        self.verticalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 11)
        header, mode = self.horizontalHeader(), QHeaderView.ResizeMode
        # Sharing the table's, the header would ask about every selected row each time it is drawn.
        header.setSelectionModel(QItemSelectionModel(model, header))
        header.setResizeContentsPrecision(_ROWS_MEASURED)
        for section, column in enumerate(model.columns):
            header.setSectionResizeMode(
                section, mode.Stretch if column.stretch else mode.ResizeToContents
            )
        header.setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        header.setMinimumSectionSize(_HEADER_PADDING)
        header.setSectionsClickable(sortable)
        header.setSortIndicatorClearable(True)
        self.setSortingEnabled(sortable)
        header.sortIndicatorChanged.connect(self.scrollToTop)

    def follow(self, search: QLineEdit) -> None:
        """Let Enter and Down lead from the box that narrows this table to its first row."""

        def enter() -> None:
            if self.items.rows:
                self.setFocus()
                self.selectRow(0)

        search.returnPressed.connect(enter)
        down = QShortcut(QKeySequence(Qt.Key.Key_Down), search, enter)
        down.setContext(Qt.ShortcutContext.WidgetShortcut)

    def selected_spans(self) -> list[slice]:
        """Qt's own lists of selected rows make an object for each."""
        selection = self.selectionModel().selection()
        ranges = map(selection.at, range(selection.count()))
        return [slice(*span) for span in sorted({(r.top(), r.bottom() + 1) for r in ranges})]

    def selected_rows(self) -> list[Row]:
        return [row for span in self.selected_spans() for row in self.items.rows[span]]

    def copy(self) -> None:
        """Copy whole rows, in the form that spreadsheets paste."""
        QGuiApplication.clipboard().setText(self.items.as_text(self.selected_rows()))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.matches(QKeySequence.StandardKey.Copy):
            self.copy()
        elif event.key() == Qt.Key.Key_Space and (box := self._nearest_box()):
            self.items.toggle(box)
        else:
            super().keyPressEvent(event)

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
