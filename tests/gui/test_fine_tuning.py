from dataclasses import replace

import numpy as np
import pytest
from lxml import etree

from rarevec.inference.paper import Replay, fine_tune
from rarevec_gui.panels.words.fine_tuning import FineTuningView
from tests.gui.looking import painted, places_of
from tests.gui.story import open_story


@pytest.fixture
def tuning():
    targets = np.random.default_rng(3).normal(size=(5, 8)).astype(np.float32)
    tuning = fine_tune(tuple("abcde"), targets, epochs=4, step=0.05)
    assert tuning.moves[1].epoch == 1 < tuning.moves[-1].epoch
    return tuning


@pytest.fixture
def playback(workspace):
    return workspace.inspection.playback


@pytest.fixture
def view(playback, tuning, qtbot):
    view = FineTuningView(playback)
    qtbot.addWidget(view)
    view.show()
    playback.load(Replay(tuning))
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
        at, cosines = painted(view.cosines).at, tuning.cosines()[state].tolist()
        drawn = [(place.toTuple(), word) for place, word in places_of(view.cosines)]
        assert drawn == [(at(state, y).toTuple(), w) for y, w in zip(cosines, "abcde", strict=True)]
        assert len(places_of(view.order)) == len(tuning.violations(state))


def test_playing_can_be_paused_and_stops_at_the_end(view, playback, qtbot):
    playback.go_to(playback.last - 2)
    view.play.click()
    assert view.play.text() == "Pause"
    view.play.click()
    assert not playback.playing
    view.play.click()
    qtbot.waitUntil(lambda: view.play.text() == "Play")
    assert playback.state == playback.last


def test_the_path_runs_among_the_related_words(view, playback):
    # Vectors of two dimensions lose nothing by being drawn, so every distance can be checked.
    targets = np.float32([[1, 0], [0, 3], [-1, 2]])
    tuning = fine_tune(tuple("abc"), targets, epochs=9, step=0.1)
    playback.load(Replay(tuning))
    for state in (0, 2, playback.last):
        view.slider.setValue(state)
        *places, now = np.array([place.toTuple() for place, _ in places_of(view.path)])
        unit = np.linalg.norm(places[0] - places[1]) / np.sqrt(2)  # They are at a right angle.
        squares = np.square((places - now) / unit).sum(axis=1)
        np.testing.assert_allclose(1 - squares / 2, tuning.cosines()[state], atol=1e-4)
    assert [text for text, _ in painted(view.path).labels] == list("abc")


def test_a_trial_changes_nothing_until_adopted_and_is_then_the_batchs_result(
    user, inferred, workspace, playback
):
    details = user.window.words.details
    user.enter(details.evidence.edit_bar.related, "heart")
    view = open_story(user)
    user.click(view.advanced)
    before, statuses = workspace.inspection.inference, user.statuses
    view.settings.editors["related_words"].widget.setValue(2)
    user.wait()
    user.click(view.revert)
    assert playback.replay.tuning is before.fine_tuning
    for name, value in (("related_words", 4), ("epochs", 3), ("step", 0.02)):
        view.settings.editors[name].widget.setValue(value)
    user.wait()
    tried = playback.replay.tuning
    assert (len(tried.words), tried.moves[-1].epoch, tried.step) == (4, 3, 0.02)
    assert (workspace.inspection.inference, user.statuses) == (before, statuses)
    user.click(view.adopt)
    np.testing.assert_array_equal(workspace.inspection.inference.vector, tried.path()[-1])
    assert not view.adopt.isEnabled()


def test_a_saved_plot_of_cosines_names_its_curves(view, playback, tuning, tmp_path):
    words = ("<i>a", "b&amp;", "c", "d", "e")
    playback.load(Replay(replace(tuning, words=words)))
    view.cosines.save(tmp_path / "cosines.svg")
    texts = etree.parse(tmp_path / "cosines.svg").iter("{*}text")
    assert set(words) <= {text.text for text in texts}
