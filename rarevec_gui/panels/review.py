"""What the reviews of words and of synonyms share: marks, keys and filters."""

from collections.abc import Callable, Iterable
from functools import partial
from typing import TypeVar

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QComboBox, QWidget

from rarevec.terms.review import Decision
from rarevec_gui.widgets.columns import Column
from rarevec_gui.widgets.controls import Button, Command, add_action, drop_down

Row = TypeVar("Row")

_NARROWEST_BOX = 60
_MARKS = {Decision.UNDECIDED: "", Decision.ACCEPTED: "✓", Decision.REJECTED: "✗"}


def decision_column(decision: Callable[[Row], Decision]) -> Column[Row]:
    """A spreadsheet does not get it, so that a copied row begins with its term."""
    return Column(
        "✓",
        lambda row: _MARKS[decision(row)],
        help="Your decision. A accepts, R rejects, and U leaves undecided.",
        saved_as={},
    )


def add_key(table: QWidget, text: str, command: Command, *keys: str) -> None:
    """An item of the table's menu, whose keys work only while the table has the keyboard."""
    add_action(table, text, command, *keys).setShortcutContext(Qt.ShortcutContext.WidgetShortcut)


def decision_buttons(table: QWidget, decide: Callable[[Decision], None]) -> tuple[Button, Button]:
    """Accept and Reject. The table gets keys for them, and for undoing a decision."""
    accept, reject = partial(decide, Decision.ACCEPTED), partial(decide, Decision.REJECTED)
    add_key(table, "Accept", accept, "A")
    add_key(table, "Reject", reject, "R")
    add_key(table, "Leave undecided", partial(decide, Decision.UNDECIDED), "U")
    return Button("Accept", accept, "Key: A"), Button("Reject", reject, "Leave it out. Key: R")


def filter_box(name: str, values: Iterable[str], on_change: Command) -> QComboBox:
    """Its `currentData` is the chosen value, or `None`."""
    box = drop_down(f"Filter by {name}", [f"Any {name}"])
    for value in values:
        box.addItem(value.capitalize(), str(value))
    box.setMinimumWidth(_NARROWEST_BOX)
    box.setMaxVisibleItems(box.count())
    box.currentIndexChanged.connect(lambda: on_change())
    return box
