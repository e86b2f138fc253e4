"""A table of uses, lined up on the word."""

from PySide6.QtCore import Qt

from rarevec.corpus.written import Quotation
from rarevec_gui.widgets.columns import Column
from rarevec_gui.widgets.table import Table


def _whole(use: Quotation) -> str:
    return use.text


_RIGHT, _CENTRE = Qt.AlignmentFlag.AlignRight, Qt.AlignmentFlag.AlignHCenter
_COLUMNS: list[Column[Quotation]] = [
    Column("Before", lambda use: use.before.rstrip(), stretch=True, tooltip=_whole, aligned=_RIGHT),
    Column("Word", lambda use: use.word, tooltip=_whole, aligned=_CENTRE, is_emphasised=True),
    Column("After", lambda use: use.after.lstrip(), stretch=True, tooltip=_whole),
]


class Concordance(Table[Quotation]):
    def __init__(self, name: str) -> None:
        super().__init__(name, _COLUMNS)
        self.horizontalHeader().hide()
