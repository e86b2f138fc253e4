import pytest
from PySide6.QtWidgets import QApplication, QSplitter

from rarevec_gui.theme import DARK, Theme
from rarevec_gui.wording import describe_unexported


def test_a_word_can_be_inferred_with_no_file_at_all(user, starter):
    user.window.workspace.launch()
    user.wait()
    assert user.window.status.inputs.text().startswith("Base: starter model (16 × 12)")
    assert describe_unexported(user.window.workspace.project.state) == ""
    user.infer("tablets")
    assert user.statuses == ["guessed"]


def test_a_word_typed_before_the_starter_has_loaded_is_inferred(user, starter, gate, monkeypatch):
    monkeypatch.setattr("rarevec.project.inputs.load_starter", lambda: gate.wait() and starter)
    user.window.workspace.base.use_starter()
    entry = user.window.focusWidget()
    assert entry is user.window.corpus.welcome.entry
    user.qtbot.keyClicks(entry, "tablets\r")
    gate.set()
    user.wait()
    assert user.window.words.isVisible()
    assert (user.listed, user.statuses) == (["tablets"], ["guessed"])


def test_the_layout_the_theme_and_recent_files_are_remembered(user, corpus, launch_another):
    user.drop(corpus.rename(corpus.with_name("R&D.txt")))
    splitter = user.window.corpus.vocabulary.findChild(QSplitter)
    splitter.moveSplitter(620, 1)
    share = splitter.sizes()[0] / sum(splitter.sizes())
    assert share > 0.5
    user.choose("Dark theme")
    user.window.close()
    Theme.choose(QApplication.instance().findChild(Theme), None)
    again = launch_another()
    assert again.window.palette().window().color().name() == DARK.window
    again.press("RD.txt")
    assert again.read(again.window.corpus.table)[0][0] == "R&D.txt"
    again.window.resize(user.window.size())  # The screen that tests draw on is a small one.
    QApplication.processEvents()
    restored = again.window.corpus.vocabulary.findChild(QSplitter)
    assert restored.sizes()[0] / sum(restored.sizes()) == pytest.approx(share, abs=0.01)


def test_the_help_menu_adds_a_launcher(user, monkeypatch):
    installed = []
    monkeypatch.setattr("rarevec_gui.state.workspace.install_launcher", lambda: installed.append(1))
    user.choose("Add RareVec to the applications menu")
    assert installed
    assert "now in your applications menu" in user.notices


def test_a_base_that_is_dropped_while_the_starter_loads_wins(
    user, starter, vectors, gate, monkeypatch
):
    monkeypatch.setattr("rarevec.project.inputs.load_starter", lambda: gate.wait() and starter)
    base = user.window.workspace.base
    base.use_starter()
    user.window.opener.open([vectors])
    user.qtbot.waitUntil(lambda: user.window.workspace.project.recipe.base.name == "base.vec")
    gate.set()
    user.wait()
    assert user.window.workspace.project.recipe.base.name == "base.vec"


def test_returning_to_the_starter_asks_before_discarding_words(user, inferred, starter):
    user.choose("Use the starter model")
    assert "2 inferred words" in user.notices
    user.press("Open anyway")
    assert user.window.workspace.base.vectors is starter


def test_the_first_fit_shows_its_progress_and_can_be_cancelled(user, vectors, gate, monkeypatch):
    def fit(space, sources, language, words, prior, monitor):
        while not gate.wait(0.005):
            monitor.report("Fitting", 1, 4, "words")

    monkeypatch.setattr("rarevec.inference.model.make_fit", fit)
    user.drop(vectors)
    user.add_words("tablets")
    user.click(user.window.words.infer, wait=False)
    user.qtbot.waitUntil(lambda: user.window.status.doing.text() == "Fitting 1/4")
    user.click(user.window.status.cancel)
    assert user.statuses == ["not inferred"]
