"""A table of uses, lined up on the word. Below each is its document, and its page or row."""

from PySide6.QtCore import Qt

from rarevec.corpus.written import Quotation
from rarevec_gui.widgets.columns import Column
from rarevec_gui.widgets.table import Table


def _whole(use: Quotation) -> str:
    return f"{use.text}\n\n{use.citation}"


def _after(use: Quotation) -> str:
    return use.after.lstrip()


_COLUMNS: list[Column[Quotation]] = [
    Column(
        "Before",
        lambda use: use.before.rstrip(),
        stretch=True,
        tooltip=_whole,
        aligned=Qt.AlignmentFlag.AlignRight,
        caption=lambda use: use.title or use.file,
    ),
    Column(
        "Word",
        lambda use: use.word,
        tooltip=_whole,
        aligned=Qt.AlignmentFlag.AlignHCenter,
        is_emphasised=True,
        caption=lambda _: "",
    ),
    Column(
        "After",
        _after,
        stretch=True,
        tooltip=_whole,
        saved_as={"After": _after, "Document": lambda use: use.citation},
        caption=lambda use: use.place,
    ),
]


class Concordance(Table[Quotation]):
    def __init__(self, name: str) -> None:
        super().__init__(name, _COLUMNS)
        self.horizontalHeader().hide()
        rows = self.verticalHeader()
        rows.setDefaultSectionSize(rows.defaultSectionSize() + self.fontMetrics().height())
