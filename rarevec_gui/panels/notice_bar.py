"""The bars around the pages: notices above, and the base, sources and running jobs below."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QShortcut
from PySide6.QtWidgets import QBoxLayout, QComboBox, QWidget

from rarevec_gui.state.notices import Choice, Level, Notice, Notices
from rarevec_gui.widgets.controls import Button, Key, drop_down
from rarevec_gui.widgets.displays import Label, described
from rarevec_gui.widgets.layouts import column, framed, row

_MOST_SHOWN = 3
_LONGEST_TEXT = 600
_WIDEST_CHOICE = 280
_HEADINGS = {
    Level.DONE: "Done",
    Level.WARNING: "Note",
    Level.QUESTION: "Question",
    Level.ERROR: "Problem",
}


class NoticeBar(QWidget):
    """The banners above the pages, for errors, warnings and questions."""

    def __init__(self, notices: Notices) -> None:
        super().__init__()
        self._notices = notices
        self._banners: list[QWidget] = []
        self._layout = column(gap=1)
        self.setLayout(self._layout)
        notices.changed.connect(self._refresh)

    def take_focus(self) -> None:
        """Give the keyboard to the first control of the most urgent notice."""
        for banner in self._banners[:1]:
            controls: list[QWidget] = [*banner.findChildren(QComboBox)]
            controls += banner.findChildren(Button)
            controls[0].setFocus()

    def _refresh(self) -> None:
        for banner in self._banners:
            banner.hide()
            banner.deleteLater()
        # A flood of warnings must not bury an error or a question.
        by_urgency = sorted(
            self._notices.items, key=lambda each: each.level == Level.ERROR or bool(each.remedy)
        )
        shown = by_urgency[::-1][:_MOST_SHOWN]
        self._banners = [self._banner(notice, notice is shown[-1]) for notice in shown]
        for banner in self._banners:
            self._layout.addWidget(banner)

    def _banner(self, notice: Notice, is_last: bool) -> QWidget:
        notices, is_long = self._notices, len(notice.text) > _LONGEST_TEXT
        text = Label(notice.text[:_LONGEST_TEXT] + "…" * is_long, wrap=True)
        text.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        heading = _HEADINGS[notice.level]
        layout = row(Label(heading, "section"), text, grow=text, margins=(16, 6, 16, 6))
        for remedy in filter(None, [notice.remedy, *notice.alternatives]):
            if isinstance(remedy, Choice):
                layout.addLayout(self._chooser(notice, remedy))
            else:
                layout.addWidget(Button(remedy.label, partial(notices.accept, notice, remedy)))
        if is_last and len(notices.items) > _MOST_SHOWN:
            layout.addWidget(Button(f"Dismiss all {len(notices.items):,}", notices.clear))
        dismiss = partial(notices.dismiss, notice)
        layout.addWidget(Button("Dismiss", dismiss))
        banner = described(framed(notice.level, layout), f"{heading}: {notice.text}")
        escape = QShortcut(Key.Cancel, banner, dismiss)
        escape.setContext(Qt.ShortcutContext.WidgetWithChildrenShortcut)
        return banner

    def _chooser(self, notice: Notice, choice: Choice) -> QBoxLayout:
        box = drop_down(choice.name, choice.answers)
        box.setMaximumWidth(_WIDEST_CHOICE)

        def answer() -> None:
            self._notices.answer(notice, choice, choice.answers[box.currentIndex()])

        return row(Label(choice.name), box, Button(choice.label, answer))
