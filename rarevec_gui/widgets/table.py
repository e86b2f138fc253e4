"""The one look of all tables, and bars for their numbers."""

from typing import Generic

from PySide6.QtCore import QItemSelectionModel, QRectF, QSize, Qt
from PySide6.QtGui import QGuiApplication, QKeyEvent, QKeySequence, QPainter
from PySide6.QtWidgets import QHeaderView, QStyledItemDelegate, QStyleOptionViewItem, QTableView

from rarevec_gui.widgets.table_model import Index, Row, TableModel

_ROWS_MEASURED = 20
_HEADER_PADDING = 18


class _Header(QHeaderView):
    """Qt keeps room for a sorting arrow in every column. This does so only in the sorted one."""

    def sectionSizeFromContents(self, section: int) -> QSize:
        size = super().sectionSizeFromContents(section)
        if self.isSortIndicatorShown() and section != self.sortIndicatorSection():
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

    def selected_rows(self) -> list[Row]:
        selection = self.selectionModel().selection()
        ranges = map(selection.at, range(selection.count()))
        spans = sorted((each.top(), each.bottom()) for each in ranges)
        return [row for top, bottom in spans for row in self.items.rows[top : bottom + 1]]

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Copy whole rows, in the form that spreadsheets paste."""
        if event.matches(QKeySequence.StandardKey.Copy):
            columns = [column for column in self.items.columns if not column.on_tick]
            lines = ("\t".join(each.text(row) for each in columns) for row in self.selected_rows())
            QGuiApplication.clipboard().setText("\n".join(lines))
        else:
            super().keyPressEvent(event)


class BarDelegate(QStyledItemDelegate):
    """Draws a bar beside each number of a column. A full bar stands for `maximum`."""

    maximum = 1.0

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        super().paint(painter, option, index)
        share = max(0.0, index.data(Qt.ItemDataRole.UserRole) / self.maximum)
        room = option.rect.width() - option.fontMetrics.horizontalAdvance("-0.000") - 26
        bar = QRectF(option.rect.left() + 10, option.rect.center().y() - 3, max(room, 0) * share, 8)
        muted = index.data(Qt.ItemDataRole.ForegroundRole)
        painter.fillRect(bar, option.palette.mid() if muted else option.palette.accent())
