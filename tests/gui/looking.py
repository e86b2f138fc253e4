"""Going through every view of the window, and finding what cannot be read or reached in one."""

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractScrollArea,
    QAbstractSpinBox,
    QComboBox,
    QHeaderView,
    QLabel,
    QLineEdit,
    QPlainTextEdit,
    QRadioButton,
    QSlider,
    QStatusBar,
    QStyle,
    QStyleOptionComboBox,
    QTabBar,
    QTextEdit,
    QWidget,
)

from rarevec_gui.plots.term_map import TermMapPlot
from rarevec_gui.widgets.controls import Disclosure
from rarevec_gui.widgets.displays import ElidedLabel
from rarevec_gui.widgets.table import Table

_WITH_PARTS = QAbstractItemView | QAbstractSpinBox | QComboBox | QLineEdit | QTabBar
_CONTROLS = _WITH_PARTS | QAbstractButton | QPlainTextEdit | QSlider | QTextEdit | TermMapPlot
_MOST_TABS = 200
_OF_PROSE = "Passages", "First documents"


def visible(root, kind=QWidget):
    return [widget for widget in root.findChildren(kind) if widget.isVisible()]


def painted(plot):
    plot.grab()
    return plot.canvas


def places_of(plot):
    """Where each thing that can be pointed at is painted."""
    return [(box.center(), thing) for box, thing in painted(plot).spots]


def tabs_and_settings(user, seen=()):
    """Stops at each tab of the page in view, at each tab within those, and with settings shown."""
    user.wait()
    yield
    for disclosure in visible(user.window, Disclosure):
        if disclosure not in seen:
            disclosure.click()
            user.wait()
            yield
            disclosure.click()
    bars = [bar for bar in visible(user.window, QTabBar) if bar not in seen]
    seen = (*seen, *bars, *visible(user.window, Disclosure))
    for bar in bars[::-1]:
        first = bar.currentIndex()
        for place in filter(bar.isTabVisible, range(bar.count())):
            if place != first:
                bar.setCurrentIndex(place)
                yield from tabs_and_settings(user, seen)
        bar.setCurrentIndex(first)


def cut_texts(root):
    for widget in visible(root):
        parent = widget.parentWidget()
        scrolls = isinstance(parent.parentWidget(), QAbstractScrollArea) or widget.isWindow()
        if not (scrolls or widget.size().isEmpty() or parent.rect().contains(widget.geometry())):
            yield f"{type(widget).__name__} in {type(parent).__name__}"
        elif isinstance(widget, Table):
            yield from _cut_columns(widget)
        elif not isinstance(parent, _WITH_PARTS) and (text := _cut_text(widget)):
            yield text


def _cut_text(widget):
    measure, width = widget.fontMetrics().horizontalAdvance, widget.width()
    match widget:
        case ElidedLabel():
            return widget.shown_text() != widget.text() and widget.text()
        case QLabel() if widget.wordWrap():
            return widget.heightForWidth(width) > widget.height() and widget.text()
        case QLabel() | QAbstractButton():
            return widget.sizeHint().width() > width and widget.text()
        case QTabBar():
            return widget.sizeHint().width() > width and widget.tabText(0)
        case QLineEdit():
            return measure(widget.placeholderText()) > width - 12 and widget.placeholderText()
        case QComboBox():
            widget.initStyleOption(option := QStyleOptionComboBox())
            part = QStyle.CC_ComboBox, option, QStyle.SC_ComboBoxEditField, widget
            room = widget.style().subControlRect(*part).width()
            return measure(widget.currentText()) > room and widget.currentText()
    return None


def _cut_columns(table):
    """Prose may be cut, but not a heading, a number, or the first column of text."""
    columns, header, metrics = table.items.columns, table.horizontalHeader(), table.fontMetrics()
    key = next((own for own in columns if len(own.title) > 1 and not own.on_tick), None)
    rows = table.items.rows[: table.viewport().height() // max(table.rowHeight(0), 1)]
    for place, column in enumerate(columns):
        if width := table.columnWidth(place):
            if header.isVisible() and metrics.size(0, column.title).width() + 16 > width:
                yield f"{table.accessibleName()}: heading {column.title}"
            is_key = (
                column is key and not column.caption and table.accessibleName() not in _OF_PROSE
            )
            if (is_key or column.number_format) and column.width(rows, table.font()) > width:
                yield f"{table.accessibleName()}: column {column.title}"


def controls(root):
    """Without the parts of controls, and the status bar, whose buttons are in the menus too."""

    def is_part(widget):
        in_bar = any(bar.isAncestorOf(widget) for bar in root.findChildren(QStatusBar))
        return in_bar or isinstance(widget, QHeaderView) or isinstance(widget.parent(), _WITH_PARTS)

    return [own for own in visible(root) if isinstance(own, _CONTROLS) and not is_part(own)]


def unnamed(root):
    for control in controls(root):
        text = isinstance(control, QAbstractButton) and control.text()
        if not (control.accessibleName() or text):
            yield f"{type(control).__name__} in {type(control.parentWidget()).__name__}"


def unreached(root):
    """By real presses of Tab, so that a control that keeps the key hides those after it."""
    wanted = {control for control in controls(root) if control.isEnabled()}
    root.focusNextChild()
    for _ in range(_MOST_TABS):
        if not (wanted := {own for own in wanted if not _leads_to(root.focusWidget(), own)}):
            break
        QTest.keyClick(root.focusWidget(), Qt.Key_Tab)
    return [own.accessibleName() or own.text() for own in wanted]


def _leads_to(stop, control):
    if isinstance(stop, QRadioButton) and isinstance(control, QRadioButton):
        return stop.parent() is control.parent()  # The arrow keys go through a group.
    return stop is control
