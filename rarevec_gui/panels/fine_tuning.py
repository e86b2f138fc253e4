"""The Fine-tuning tab: a player for the moves from the coarse vector to the fine one."""

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QSlider, QWidget

from rarevec.errors import counted
from rarevec.inference.replay import Replay
from rarevec_gui.plots.cosines import CosinePlot
from rarevec_gui.plots.order import OrderPlot
from rarevec_gui.state.playback import Playback
from rarevec_gui.widgets.basics import Button, ElidedLabel, Label, boxed, column, row, side_by_side
from rarevec_gui.widgets.placeholder import OrPlaceholder


class FineTuningView(QWidget):
    def __init__(self, playback: Playback) -> None:
        super().__init__()
        self._playback = playback
        self.cosines = CosinePlot()
        self.order = OrderPlot()
        self.reset = Button("Reset", playback.reset, "Go back to the coarse vector")
        self.previous_epoch = Button("« Epoch", playback.previous_epoch, "Back one epoch")
        self.previous_move = Button("‹ Move", playback.previous_move, "Back one move")
        self.play = Button("Play", playback.toggle_play, primary=True)
        self.play.setMinimumWidth(80)
        self.next_move = Button("Move ›", playback.next_move, "Forwards one move")
        self.next_epoch = Button("Epoch »", playback.next_epoch, "Forwards one epoch")
        self.slider = QSlider(Qt.Orientation.Horizontal)
        self.slider.setAccessibleName("Move")
        self.slider.valueChanged.connect(playback.go_to)
        self.caption = ElidedLabel()
        self.caveat = Label(role="caution", wrap=True)
        self.caveat.hide()
        self.verdict = Label(role="section")
        self._backwards = (self.reset, self.previous_epoch, self.previous_move)
        self._forwards = (self.next_move, self.next_epoch)
        plots = side_by_side(
            boxed(
                column(
                    Label("Closeness to each related word", "section"),
                    self.cosines,
                    grow=self.cosines,
                )
            ),
            boxed(column(self.verdict, self.order, grow=self.order)),
            53,
        )
        controls = row(*self._backwards, self.play, *self._forwards, self.slider)
        self._body = OrPlaceholder(
            boxed(column(self.caveat, plots, self.caption, controls, grow=plots))
        )
        self.setLayout(column(self._body))
        playback.loaded.connect(self._show_replay)
        playback.moved.connect(self._show_state)
        self._show_replay()

    def show_caveat(self, caveat: str) -> None:
        self.caveat.setText(caveat)
        self.caveat.setVisible(bool(caveat))

    def _show_replay(self) -> None:
        if replay := self._playback.replay:
            with QSignalBlocker(self.slider):
                self.slider.setRange(0, replay.last)
            self.cosines.show_replay(replay)
            self._body.show_content()
        else:
            self._body.show_advice(
                "There is no fine-tuning to show",
                "It needs related words. Select a word that was inferred from search results.",
            )

    def _show_state(self) -> None:
        replay, state = self._playback.replay, self._playback.state
        if replay is None:
            return
        self.cosines.show_state(replay, state)
        self.order.show_state(replay, state)
        with QSignalBlocker(self.slider):
            self.slider.setValue(state)
        for button in self._backwards:
            button.setEnabled(state > 0)
        for button in self._forwards:
            button.setEnabled(state < replay.last)
        self.play.setEnabled(replay.last > 0)
        self.play.setText("Pause" if self._playback.playing else "Play")
        self.caption.setText(_caption(replay, state))
        wrong = len(replay.tuning.violations(state))
        self.verdict.setText(
            f"{counted(wrong, 'pair')} out of order (✕)" if wrong else "All in the wanted order"
        )


def _caption(replay: Replay, state: int) -> str:
    words = replay.tuning.words
    if not replay.last:
        return "No move was made, so the fine vector is the coarse one: the related words' mean."
    if not state:
        moves = counted(replay.last, "move")
        return f"The coarse vector, which is the mean of the related words. {moves} to go."
    move = replay.tuning.moves[state - 1]
    return (
        f"Move {state:,} of {replay.last:,}, epoch {move.epoch}: "
        f"towards “{words[move.toward]}”, away from “{words[move.away_from]}”."
    )
