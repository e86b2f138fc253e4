"""The Fine-tuning tab: a player for the moves from the coarse vector to the fine one."""

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QSlider

from rarevec import Method, Status
from rarevec.errors import counted
from rarevec.inference.paper import Replay
from rarevec_gui.panels import fields
from rarevec_gui.plots.fine_tuning import CosinePlot, OrderPlot, PathPlot
from rarevec_gui.state.inspection import Inspection
from rarevec_gui.widgets.controls import Button
from rarevec_gui.widgets.displays import ElidedLabel, described, redraw_on
from rarevec_gui.widgets.layouts import OrPlaceholder, column, row
from rarevec_gui.widgets.settings_form import SettingsForm
from rarevec_gui.wording import name_of, plain_tooltip

_TUNING_FIELDS = ("related_words", "epochs", "step")


class FineTuningView(OrPlaceholder):
    def __init__(self, inspection: Inspection) -> None:
        self._inspection = inspection
        self._playback = playback = inspection.playback
        self.cosines = CosinePlot()
        self.order = OrderPlot()
        self.path = PathPlot()
        tunable = [field for field in fields.ADVANCED_INFERENCE if field.name in _TUNING_FIELDS]
        self.settings = SettingsForm(tunable, inspection.try_tuning, columns=len(tunable))
        self.adopt = Button("Use for all words", inspection.adopt_trial)
        self.revert = Button("Revert", lambda: inspection.try_tuning(None))
        self.reset = Button("Reset", lambda: playback.go_to(0), "Go back to the coarse vector")
        self.previous_epoch = Button("« Epoch", playback.previous_epoch, "Back one epoch")
        self.previous_move = Button("‹ Move", lambda: playback.step(-1), "Back one move")
        self.play = Button("Play", playback.toggle_play, primary=True)
        self.play.setMinimumWidth(80)
        self.next_move = Button("Move ›", lambda: playback.step(1), "Forwards one move")
        self.next_epoch = Button("Epoch »", playback.next_epoch, "Forwards one epoch")
        self.slider = described(QSlider(Qt.Orientation.Horizontal), "Move")
        self.slider.valueChanged.connect(playback.go_to)
        self.caption = ElidedLabel()
        self.caveat = ElidedLabel("muted")
        self.verdict = ElidedLabel("section")
        self._path_title = ElidedLabel("section")
        closeness = ElidedLabel("section")
        closeness.setText("Closeness to each (cosine)")
        self._backwards = (self.reset, self.previous_epoch, self.previous_move)
        self._forwards = (self.next_move, self.next_epoch)
        self._plots = (self.order, self.cosines, self.path)
        plots = row()
        for title, plot in zip(
            (self.verdict, closeness, self._path_title), self._plots, strict=True
        ):
            plots.addLayout(column(title, plot, grow=plot), 1)
        controls = row(*self._backwards, self.play, *self._forwards, self.slider)
        note = row(self.caveat, self.revert, self.adopt, grow=self.caveat)
        self.caveat.setMinimumHeight(self.adopt.sizeHint().height())
        content = column(row(self.settings, None), note, plots, self.caption, controls, grow=plots)
        super().__init__(content)
        playback.loaded.connect(self._show_replay)
        playback.moved.connect(self._show_state)
        redraw_on(self._show_settings, inspection.changed, inspection.trial_changed)

    def showEvent(self, _: QShowEvent) -> None:
        """Drawing is put off until now, so that going down the list of words stays quick."""
        self._show_replay()
        self._show_state()

    def hideEvent(self, _: QHideEvent) -> None:
        self._playback.pause()

    def _show_settings(self) -> None:
        inspection = self._inspection
        self.settings.show_settings(inspection.tuning_settings)
        self.caveat.setText(_caveat(inspection))
        for button in (self.adopt, self.revert):
            button.setVisible(inspection.trial is not None)

    def _show_replay(self) -> None:
        if not self.isVisible():
            return
        if replay := self._playback.replay:
            with QSignalBlocker(self.slider):
                self.slider.setRange(0, replay.last)
            for plot in self._plots:
                plot.show_replay(replay)
            self._path_title.setText("The word's path (★)")
            tip = f"From the ring. Flattened, it keeps {replay.kept:.0%} of the words' differences."
            self._path_title.setToolTip(plain_tooltip(tip))
            self.show_content()
        else:
            self.show_advice(
                "There is no fine-tuning to show",
                "It needs related words, and no title of a search result gave one. You can add "
                "your own under Evidence.",
            )

    def _show_state(self) -> None:
        replay, state = self._playback.replay, self._playback.state
        if replay is None or not self.isVisible():
            return
        for plot in self._plots:
            plot.show_state(replay, state)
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


def _caveat(inspection: Inspection) -> str:
    if inspection.trial:
        return "This is a trial, and has changed no vector."
    if inspection.is_fitted or inspection.method == Method.COARSE:
        whose = f"the {name_of(inspection.method)}" if inspection.method else "another"
        return f"This shows the Fine method at work. The vector in use is {whose} method's."
    if inspection.inference and inspection.inference.status == Status.REFINED:
        return "The vector in use is a mix of this result and the base's own vector."
    return "Each move pulls the word towards a related word that it should be closer to."


def _caption(replay: Replay, state: int) -> str:
    words = replay.tuning.words
    if not replay.last:
        return "No move was made, so the fine vector is the coarse one: the related words' mean."
    if not state:
        moves = counted(replay.last, "move")
        return f"The coarse vector, which is the mean of the related words. {moves} to go."
    move = replay.tuning.moves[state - 1]
    end = ""
    if state == replay.last:
        end = " Done." if replay.tuning.converged else " That was the last pass."
    return (
        f"Move {state:,} of {replay.last:,}, epoch {move.epoch}: "
        f"towards “{words[move.toward]}”, away from “{words[move.away_from]}”.{end}"
    )
