"""A player for the moves from the coarse vector to the fine one."""

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtGui import QHideEvent, QResizeEvent
from PySide6.QtWidgets import QSlider

from rarevec.errors import counted
from rarevec_gui.plots.fine_tuning import CosinePlot, OrderPlot, PathPlot
from rarevec_gui.state.inspection import Playback
from rarevec_gui.widgets.controls import Button
from rarevec_gui.widgets.displays import ElidedLabel, described, redraw_on
from rarevec_gui.widgets.layouts import OrPlaceholder, column, row, tabbed
from rarevec_gui.wording import plain_tooltip

_TALL = 640
"""Pixels, from which the plots stand one above the other."""


class FineTuningView(OrPlaceholder):
    def __init__(self, playback: Playback) -> None:
        self._playback = playback
        self.order = OrderPlot("Wanted order against present order")
        self.cosines = CosinePlot("Cosine to each related word over the moves")
        self.path = PathPlot("Path among the related words")
        self.reset = Button("Reset", lambda: playback.go_to(0), "Go back to the coarse vector")
        self.previous_epoch = Button("« Epoch", playback.previous_epoch, "Back one epoch")
        self.previous_move = Button("‹ Move", lambda: playback.step(-1), "Back one move")
        self.play = Button("Play", playback.toggle_play, primary=True)
        self.next_move = Button("Move ›", lambda: playback.step(1), "Forwards one move")
        self.next_epoch = Button("Epoch »", playback.next_epoch, "Forwards one epoch")
        self.slider = described(QSlider(Qt.Orientation.Horizontal), "Move")
        self.slider.valueChanged.connect(playback.go_to)
        self.caption, self.verdict = ElidedLabel(lines=2), ElidedLabel()
        self._backwards = (self.reset, self.previous_epoch, self.previous_move)
        self._forwards = (self.next_move, self.next_epoch)
        self._tabs = tabbed(
            "Plot", {"Cosine to each": self.cosines, "The word's path ★": self.path}
        )
        self.verdict.setFixedHeight(self.play.sizeHint().height())
        order = column(self.verdict, self.order, gap=6)
        self._both = row(order, self._tabs, grow={order: 4, self._tabs: 5})
        controls = row(*self._backwards, self.play, *self._forwards, grow=self.play, gap=4)
        super().__init__(
            column(self._both, self.slider, self.caption, controls, grow=self._both, gap=4)
        )
        redraw_on(self._show_replay, playback.loaded)
        playback.moved.connect(self._show_state)

    def resizeEvent(self, _: QResizeEvent) -> None:
        ways = self._both.Direction
        self._both.setDirection(ways.TopToBottom if self.height() > _TALL else ways.LeftToRight)

    def hideEvent(self, _: QHideEvent) -> None:
        self._playback.pause()

    def _show_replay(self) -> None:
        if replay := self._playback.replay:
            with QSignalBlocker(self.slider):
                self.slider.setRange(0, replay.last)
            tip = f"From the ring. Flattened, it keeps {replay.kept:.0%} of the words' differences."
            self._tabs.setTabToolTip(1, plain_tooltip(tip))
            self.show_content()
        else:
            advice = "It needs related words. Search Wikipedia, or add your own under Evidence."
            self.show_advice("There is no fine-tuning to show", advice)

    def _show_state(self) -> None:
        replay, state = self._playback.replay, self._playback.state
        if replay is None:
            return
        for plot in (self.order, self.cosines, self.path):
            plot.show_state(replay, state)
        with QSignalBlocker(self.slider):
            self.slider.setValue(state)
        for button in self._backwards:
            button.setEnabled(state > 0)
        for button in self._forwards:
            button.setEnabled(state < replay.last)
        self.play.setEnabled(replay.last > 0)
        self.play.setText("Pause" if self._playback.playing else "Play")
        self.caption.setText(replay.describe(state))
        wrong = len(replay.tuning.violations(state))
        self.verdict.setText(
            f"{counted(wrong, 'pair')} out of order (✕)" if wrong else "All in the wanted order"
        )
