import math
import re
from dataclasses import fields

import pytest
from PySide6.QtCore import Qt

from rarevec import CancelledError, Monitor, TrainingSettings, Vectors, train
from rarevec_gui.panels.train import PRESETS
from rarevec_gui.wording import describe_unexported
from tests.gui.looking import painted


@pytest.fixture
def endless(user, corpus, monkeypatch, gate):
    """Starts a run that goes on until `gate` is set. Returns each run's `resume`."""
    resumes = []

    def train(text, settings, *, resume, monitor):
        resumes.append(resume)
        while not gate.wait(0.005):
            monitor.report("Training", 5 * 10**9, 10**10, "tokens", loss=2.5)
        return Vectors(["a"], [[1.0]])

    monkeypatch.setattr("rarevec_gui.state.training.train", train)
    user.drop(corpus)
    user.click(user.window.train.start, wait=False)
    user.qtbot.waitUntil(lambda: user.window.status.doing.text() == "Training 50%")
    return resumes


def test_a_paused_run_can_be_cancelled_and_started_afresh(user, endless, gate):
    panel, base = user.window.train, user.window.workspace.base
    user.click(panel.pause, wait=False)
    assert user.window.status.doing.text() == "Paused"
    assert not panel.rare_words.theta.isEnabled()
    user.click(user.window.status.cancel)
    assert base.vectors is None
    assert panel.start.text() == "Resume training"
    gate.set()
    user.click(panel.afresh)
    assert endless == [True, False]
    assert len(base.vectors) == 1


def test_closing_during_a_job_stops_it(user, endless):
    assert user.window.close()
    user.wait()
    assert user.window.workspace.base.vectors is None


def test_unexported_vectors_are_not_lost_without_asking(user, endless, gate, vectors, tmp_path):
    gate.set()
    user.wait()
    user.drop(vectors)
    assert "discards the trained vectors" in user.notices
    for attempt in (user.window.train.start.click, user.window.close):
        attempt()
        assert "the trained vectors" in user.dialog.text() + user.dialog.informativeText()
        user.press("Cancel")
    assert user.window.isVisible()
    assert endless == [True]
    user.export(tmp_path / "trained.txt", merged=True)
    assert user.window.close()


def test_a_trained_base_waits_while_inferred_words_are_unexported(user, inferred, endless, gate):
    gate.set()
    user.wait()
    workspace = user.window.workspace
    assert "will clear the words" in user.notices
    assert (
        describe_unexported(workspace.project.state) == "the trained vectors and 2 inferred words"
    )
    assert len(workspace.words.entries.inferences) == 4
    user.click(user.window.train.adopt)
    assert list(workspace.base.vectors) == ["a"]
    assert set(user.statuses) == {"not inferred"}
    assert not user.notices


def test_the_user_may_discard_work_and_quit(user, inferred):
    assert not user.window.close()
    user.press("Don’t save")
    assert not user.window.isVisible()


def test_the_estimate_follows_the_settings_and_names_what_would_fail(user, corpus):
    panel = user.window.train
    user.drop(corpus)
    assert user.window.workspace.training.forecast.value is None  # No trial runs unseen.
    panel.basic.editors["dim"].widget.setValue(16)
    user.window.show_page(panel)
    user.wait()
    assert (panel.estimate.words.text(), panel.estimate.passes.text()) == ("16", "20")
    assert re.fullmatch(r"\d+ (s|min)", panel.estimate.time.text())
    panel.advanced.editors["min_count"].widget.setValue(9999)
    user.wait()
    assert panel.estimate.problem.isVisible()
    assert "fewer than two words" in panel.estimate.problem.text()


@pytest.fixture
def view(user, write, monkeypatch):
    monkeypatch.setattr("rarevec_gui.state.training.forecast", lambda *_: ())
    user.drop(write("a.txt", "Blood, clot and dose. " * 30 + "A zither song."))
    user.window.show_page(user.window.train)
    user.wait()
    return user.window.train.rare_words


def test_the_plot_describes_the_corpora_that_are_ticked_for_training(user, view, write):
    assert view.rare.text() == f"3 words, {3 / 123:.1%} of the text"
    user.drop(write("b.txt", "Zither. " * 20 + "Tablet."))
    user.window.show_page(user.window.train)
    user.wait()
    assert view.rare.text() == f"3 words, {3 / 144:.1%} of the text"
    assert 10 ** view.plot.curve[-1][0] == pytest.approx(8)
    corpora = user.window.workspace.corpora
    corpora.use_for_training(corpora.entries[0], False)
    user.wait()
    assert view.rare.text() == "2 words, 100% of the text"


def test_dragging_the_line_sets_theta(user, view):
    def at(height):
        return painted(view.plot).at(0.5, height).toPoint()

    mouse, port, start = user.qtbot, view.plot, at(math.log10(view.theta.value()))
    mouse.mouseMove(port, start)
    mouse.mousePress(port, Qt.LeftButton, pos=start)
    for height in (1.5, 1.6):
        mouse.mouseMove(port, at(height))
    mouse.mouseRelease(port, Qt.LeftButton, pos=at(1.6))
    theta = user.window.workspace.training.settings.theta
    assert theta == view.theta.value() == pytest.approx(40, abs=2)
    assert user.window.train.advanced.editors["theta"].read() == theta
    view.theta.setValue(0)
    assert view.rare.text() == "0 words, 0% of the text"


def test_a_run_that_an_earlier_launch_left_can_be_resumed_or_started_afresh(user, corpus):
    settings, panel = TrainingSettings(dim=16), user.window.train
    monitor = Monitor(lambda progress: progress.stage == "Training" and monitor.cancel())
    with pytest.raises(CancelledError):
        train(corpus, settings, monitor=monitor)
    user.window.workspace.training.set_settings(settings)
    user.drop(corpus)
    user.window.show_page(panel)
    user.wait()
    assert panel.start.text() == "Resume training"
    user.click(panel.afresh)
    assert "Resuming" not in user.notices
    assert user.window.workspace.project.recipe.base.is_trained
    assert panel.afresh.isHidden()


@pytest.mark.parametrize("name", PRESETS)
def test_the_form_shows_every_setting_of_a_preset_exactly(window, name):
    panel = window.train
    panel.preset.textActivated.emit(name)
    editors = panel.basic.editors | panel.advanced.editors
    assert set(editors) == {field.name for field in fields(TrainingSettings)}
    assert TrainingSettings(**{key: each.read() for key, each in editors.items()}) == PRESETS[name]
    editors["theta"].widget.setValue(777)
    assert window.workspace.training.settings.theta == 777
    assert panel.preset.currentIndex() == -1
