"""Labels, tooltips and progress bars, and keeping what is shown up to date."""

from collections.abc import Callable
from typing import Literal, TypeVar

from PySide6.QtCore import Qt, SignalInstance
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QLabel, QProgressBar, QSizePolicy, QWidget

from rarevec import Progress
from rarevec_gui.wording import plain_tooltip

Widget = TypeVar("Widget", bound=QWidget)
Role = Literal["", "title", "section", "muted", "caution"]

RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
_PROGRESS_STEPS = 1000
_PADDING = 8
_LONGEST_TEXT = 1000
"""Characters. Qt takes time for each, even if it cannot fit."""
_ELIDE, _WRAP = Qt.TextElideMode.ElideRight, Qt.TextFlag.TextWordWrap.value


def described(widget: Widget, name: str = "", tip: str = "") -> Widget:
    """Give `widget` the name that screen readers say, and a tooltip."""
    widget.setAccessibleName(name)
    widget.setToolTip(plain_tooltip(tip))
    return widget


def set_role(widget: QWidget, role: str) -> None:
    """By which the style sheet knows it."""
    if role != widget.property("role"):
        widget.setProperty("role", role)
        widget.setStyleSheet(" ")  # Qt looks at a property again only when a style sheet is set.


def redraw_on(redraw: Callable[[], None], *signals: SignalInstance) -> None:
    """Call `redraw` now, and again at each of `signals`."""
    for signal in signals:
        signal.connect(redraw)
    redraw()


class Label(QLabel):
    """Always plain text. A bare `QLabel` would render a word such as `<b>` as markup."""

    def __init__(
        self, text: str = "", role: Role = "", *, wrap: bool = False, centred: bool = False
    ) -> None:
        super().__init__(text, textFormat=Qt.TextFormat.PlainText, wordWrap=wrap)
        self.setProperty("role", role)
        if wrap:
            self.setMinimumWidth(1)  # Or one long word would widen the window.
        if centred:
            self.setAlignment(Qt.AlignmentFlag.AlignCenter)

    def show_as(self, role: Role, text: str) -> None:
        self.setText(text)
        set_role(self, role)


class ElidedLabel(Label):
    """Whatever it says, its size stays and nothing moves. Its tooltip is the whole text."""

    def __init__(self, role: Role = "", lines: int = 1) -> None:
        super().__init__("", role)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        if lines > 1:
            self.set_lines(lines)

    def set_lines(self, lines: int) -> None:
        """With room for the padding of a caution."""
        self.setWordWrap(lines > 1)
        self.setFixedHeight(lines * self.fontMetrics().lineSpacing() + _PADDING)

    def setText(self, text: str) -> None:
        super().setText(text)
        self.setToolTip(plain_tooltip(text))

    def shown_text(self) -> str:
        area, metrics, whole = self.contentsRect(), self.fontMetrics(), self.text()
        if not self.wordWrap():
            return metrics.elidedText(whole.replace("\n", " "), _ELIDE, area.width())
        text = whole[:_LONGEST_TEXT]
        while text[1:] and metrics.boundingRect(area, _WRAP, text).height() > area.height():
            text = text[: len(text) * 9 // 10 - 1] + "…"
        return text

    def paintEvent(self, _: QPaintEvent) -> None:
        with QPainter(self) as painter:
            how = self.alignment() | _WRAP * self.wordWrap()
            painter.drawText(self.contentsRect(), how, self.shown_text())


class ProgressBar(QProgressBar):
    def __init__(self, name: str = "Progress") -> None:
        # In thousandths, because a count of tokens can overflow Qt's integers.
        super().__init__(textVisible=False, maximum=_PROGRESS_STEPS)
        self.setAccessibleName(name)

    def show_progress(self, progress: Progress) -> None:
        self.setMaximum(_PROGRESS_STEPS if progress.total else 0)
        self.setValue(_PROGRESS_STEPS * progress.done // (progress.total or 1))

    def show_share(self, share: float) -> None:
        self.setValue(round(_PROGRESS_STEPS * share))
