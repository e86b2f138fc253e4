"""Rows, columns, tabs and splitters, each made in one line."""

from collections.abc import Mapping
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import (
    QBoxLayout,
    QFormLayout,
    QFrame,
    QLayout,
    QSplitter,
    QStackedWidget,
    QTabWidget,
    QWidget,
)

from rarevec_gui.widgets.displays import Label

Part = QWidget | QLayout
Margins = tuple[int, int, int, int]
"""Left, top, right and bottom."""

_GAP = 8


def column(
    *parts: Part | None,
    grow: Part | Mapping[Part, int] | None = None,
    gap: int = _GAP,
    margins: Margins = (0, 0, 0, 0),
    direction: QBoxLayout.Direction = QBoxLayout.Direction.TopToBottom,
) -> QBoxLayout:
    """`None` is empty space that stretches. `grow` takes the spare room, or gives its shares."""
    box, shares = (
        QBoxLayout(direction),
        grow if isinstance(grow, Mapping) else {grow: 1} if grow else {},
    )
    box.setContentsMargins(*margins)
    box.setSpacing(gap)
    for part in parts:
        if part is None:
            box.addStretch(1)
        elif isinstance(part, QLayout):
            box.addLayout(part, shares.get(part, 0))
        else:
            box.addWidget(part, shares.get(part, 0))
    return box


row = partial(column, direction=QBoxLayout.Direction.LeftToRight)


def form(fields: Mapping[str, Part]) -> QFormLayout:
    layout = QFormLayout(fieldGrowthPolicy=QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
    for name, field in fields.items():
        layout.addRow(Label(name, "section"), field)
    return layout


def boxed(part: Part) -> QWidget:
    if isinstance(part, QWidget):
        return part
    widget = QWidget()
    widget.setLayout(part)
    return widget


def framed(style: str, layout: QLayout) -> QFrame:
    """`style` is the name by which the theme's style sheet knows the frame."""
    frame = QFrame()
    frame.setObjectName(style)
    frame.setLayout(layout)
    return frame


def side_by_side(left: Part, right: Part, left_percent: int) -> QSplitter:
    splitter = QSplitter(childrenCollapsible=False, handleWidth=2 * _GAP)
    splitter.addWidget(boxed(left))
    splitter.addWidget(boxed(right))
    splitter.setSizes([100 * left_percent, 100 * (100 - left_percent)])
    return splitter


def stacked(top: Part, bottom: Part, top_percent: int) -> QSplitter:
    splitter = side_by_side(top, bottom, top_percent)
    splitter.setOrientation(Qt.Orientation.Vertical)
    splitter.setHandleWidth(_GAP)
    return splitter


def tabbed(name: str, pages: Mapping[str, QWidget], margins: Margins | None = None) -> QTabWidget:
    tabs = QTabWidget()
    tabs.tabBar().setAccessibleName(name)
    for title, page in pages.items():
        if margins:
            page.setContentsMargins(*margins)
        tabs.addTab(page, title)
    return tabs


class Watched(QWidget):
    """Says when it comes into view and when it leaves, for work that runs only meanwhile."""

    watched = Signal(bool)

    def showEvent(self, event: QShowEvent) -> None:
        if not event.spontaneous():
            self.watched.emit(True)

    def hideEvent(self, event: QHideEvent) -> None:
        if not event.spontaneous():
            self.watched.emit(False)


class OrPlaceholder(QStackedWidget):
    """Shows its content or, while there is none, the next thing to do."""

    def __init__(self, content: Part, *buttons: QWidget) -> None:
        super().__init__()
        self._heading = Label(role="section", wrap=True, centred=True)
        self._advice = Label(role="muted", wrap=True, centred=True)
        texts = (self._heading, self._advice)
        layout = column(
            None, *texts, row(None, *buttons, None), None, gap=12, margins=(24, 8, 24, 8)
        )
        self.addWidget(framed("placeholder", layout))
        self.addWidget(boxed(content))

    def show_content(self) -> None:
        self.setCurrentIndex(1)

    def show_advice(self, heading: str, advice: str) -> None:
        self._heading.setText(heading)
        self._advice.setText(advice)
        self.setCurrentIndex(0)
