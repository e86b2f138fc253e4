"""Rows, columns, tabs and splitters, each made in one line."""

from collections.abc import Mapping
from typing import TypeVar

from PySide6.QtWidgets import (
    QBoxLayout,
    QFrame,
    QHBoxLayout,
    QLayout,
    QSplitter,
    QStackedWidget,
    QTabWidget,
    QVBoxLayout,
    QWidget,
)

from rarevec_gui.widgets.displays import Label

Box = TypeVar("Box", bound=QBoxLayout)
Part = QWidget | QLayout
Margins = tuple[int, int, int, int]
"""Left, top, right and bottom."""

_GAP = 8
_FLUSH = (0, 0, 0, 0)


def row(
    *parts: Part | None, grow: Part | None = None, gap: int = _GAP, margins: Margins = _FLUSH
) -> QHBoxLayout:
    """`None` is empty space that stretches. `grow` is the part that takes the spare room."""
    return _fill(QHBoxLayout(), parts, grow, gap, margins)


def column(
    *parts: Part | None, grow: Part | None = None, gap: int = _GAP, margins: Margins = _FLUSH
) -> QVBoxLayout:
    return _fill(QVBoxLayout(), parts, grow, gap, margins)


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


def tabbed(pages: Mapping[str, QWidget], margins: Margins | None = None) -> QTabWidget:
    tabs = QTabWidget()
    for title, page in pages.items():
        if margins:
            page.setContentsMargins(*margins)
        tabs.addTab(page, title)
    return tabs


class OrPlaceholder(QStackedWidget):
    """Shows its content or, while there is none, the next thing to do."""

    def __init__(self, content: Part, *buttons: QWidget) -> None:
        super().__init__()
        self._heading = Label(role="section", wrap=True, centred=True)
        self._advice = Label(role="muted", wrap=True, centred=True)
        parts = (self._heading, self._advice, row(None, *buttons, None))
        self.addWidget(
            framed("placeholder", column(None, *parts, None, gap=12, margins=(24, 8, 24, 8)))
        )
        self.addWidget(boxed(content))

    def show_content(self) -> None:
        self.setCurrentIndex(1)

    def show_advice(self, heading: str, advice: str) -> None:
        self._heading.setText(heading)
        self._advice.setText(advice)
        self.setCurrentIndex(0)


def _fill(
    box: Box, parts: tuple[Part | None, ...], grow: Part | None, gap: int, margins: Margins
) -> Box:
    box.setContentsMargins(*margins)
    box.setSpacing(gap)
    for part in parts:
        if part is None:
            box.addStretch(1)
        elif isinstance(part, QLayout):
            box.addLayout(part, int(part is grow))
        else:
            box.addWidget(part, int(part is grow))
    return box
