"""A table of uses, lined up on the word."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QPalette
from PySide6.QtWidgets import QStyledItemDelegate, QStyleOptionViewItem

from rarevec.corpus.written import Quotation
from rarevec_gui.widgets.displays import RIGHT
from rarevec_gui.widgets.table import Column, Index, Table

_COLUMNS: list[Column[Quotation]] = [
    Column("Before", lambda use: use.before.rstrip(), stretch=True, tooltip=lambda use: use.text),
    Column("Word", lambda use: use.word, tooltip=lambda use: use.text),
    Column("After", lambda use: use.after.lstrip(), stretch=True, tooltip=lambda use: use.text),
]


class _LinedUp(QStyledItemDelegate):
    """Lines the uses up on the word, and cuts each at its far ends."""

    def initStyleOption(self, option: QStyleOptionViewItem, index: Index) -> None:
        super().initStyleOption(option, index)
        if index.column() == 0:
            option.displayAlignment = RIGHT
            option.textElideMode = Qt.TextElideMode.ElideLeft
        elif index.column() == 1:
            option.font.setBold(True)
            option.displayAlignment = Qt.AlignmentFlag.AlignCenter
            option.palette.setColor(QPalette.ColorRole.Text, option.palette.link().color())


class Concordance(Table[Quotation]):
    def __init__(self, name: str) -> None:
        super().__init__(name, _COLUMNS)
        self.setItemDelegate(_LinedUp(self))
        self.horizontalHeader().hide()
