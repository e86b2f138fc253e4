import numpy as np
import pytest

from rarevec.inference.fine import fine_tune
from rarevec.inference.replay import Replay
from rarevec_gui.panels.fine_tuning import FineTuningView
from rarevec_gui.state.playback import Playback


@pytest.fixture
def tuning():
    targets = np.random.default_rng(3).normal(size=(5, 8)).astype(np.float32)
    tuning = fine_tune(tuple("abcde"), targets, epochs=4, step=0.05)
    assert tuning.moves[1].epoch == 1 < tuning.moves[-1].epoch
    return tuning


@pytest.fixture
def playback(workspace, tuning):
    playback = Playback(workspace)
    playback.load(Replay(tuning))
    return playback


@pytest.fixture
def view(playback, qtbot):
    view = FineTuningView(playback)
    qtbot.addWidget(view)
    playback.reset()
    return view


def test_steps_go_by_moves_and_epochs_in_both_directions(view, playback, tuning):
    first_epoch = sum(move.epoch == 1 for move in tuning.moves)
    for button, state in [
        (view.next_move, 1),
        (view.next_epoch, first_epoch),
        (view.next_move, first_epoch + 1),
        (view.previous_epoch, first_epoch),
        (view.previous_move, first_epoch - 1),
        (view.reset, 0),
    ]:
        button.click()
        assert playback.state == view.slider.value() == state
    assert not view.previous_move.isEnabled()


def test_the_plots_draw_the_engines_cosines_and_violations_in_every_state(view, tuning):
    for state in reversed(range(len(tuning.moves) + 1)):
        view.slider.setValue(state)
        drawn = np.transpose([curve.getData()[1] for curve in view.cosines.curves])
        np.testing.assert_array_equal(drawn, tuning.cosines()[: state + 1])
        assert len(view.order.crossings.points()) == len(tuning.violations(state))


def test_playing_can_be_paused_and_stops_at_the_end(view, playback, qtbot):
    playback.go_to(playback.last - 2)
    view.play.click()
    assert view.play.text() == "Pause"
    view.play.click()
    assert not playback.playing
    view.play.click()
    qtbot.waitUntil(lambda: view.play.text() == "Play")
    assert playback.state == playback.last
