"""A table of uses, lined up on the word."""

from PySide6.QtCore import Qt

from rarevec.corpus.document import cite
from rarevec.corpus.written import Quotation
from rarevec_gui.widgets.columns import Column
from rarevec_gui.widgets.table import Table
from rarevec_gui.wording import shortened

_LONGEST_NAME = 20
"""Characters. The passage needs the room, and the tooltip has the whole name."""


def _whole(use: Quotation) -> str:
    return f"{use.text}\n\n{use.citation}"


def _document(use: Quotation) -> str:
    return cite(shortened(use.title or use.file, _LONGEST_NAME), use.place)


_RIGHT, _CENTRE = Qt.AlignmentFlag.AlignRight, Qt.AlignmentFlag.AlignHCenter
_COLUMNS: list[Column[Quotation]] = [
    Column("Before", lambda use: use.before.rstrip(), stretch=True, tooltip=_whole, aligned=_RIGHT),
    Column("Word", lambda use: use.word, tooltip=_whole, aligned=_CENTRE, is_emphasised=True),
    Column("After", lambda use: use.after.lstrip(), stretch=True, tooltip=_whole),
    Column(
        "Document",
        _document,
        tooltip=_whole,
        saved_as={"Document": lambda use: use.citation},
        is_muted=True,
    ),
]


class Concordance(Table[Quotation]):
    def __init__(self, name: str) -> None:
        super().__init__(name, _COLUMNS)
        self.horizontalHeader().hide()
