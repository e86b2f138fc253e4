import shutil
from pathlib import Path

import pytest
from PySide6.QtWidgets import QApplication, QSplitter

from rarevec import Monitor, read_vectors
from rarevec.project.storage import read_project
from rarevec_gui.theme import DARK, Theme
from rarevec_gui.wording import describe_unexported

pytestmark = pytest.mark.styled


def test_a_word_can_be_inferred_with_no_file_at_all(user, starter):
    user.window.workspace.launch()
    user.wait()
    assert user.window.status.inputs.text().startswith("Base: English starter model (16 × 12)")
    assert describe_unexported(user.window.workspace.project.state) == ""
    user.infer("tablets")
    assert user.statuses == ["inferred"]


def test_a_word_typed_before_the_starter_has_loaded_is_inferred(user, starter, gate, monkeypatch):
    monkeypatch.setattr("rarevec.project.refs.load_starter", lambda *_: gate.wait() and starter)
    user.window.workspace.base.use_starter()
    entry = user.window.focusWidget()
    assert entry is user.window.start.entry
    user.qtbot.keyClicks(entry, "tablets\r")
    gate.set()
    user.wait()
    assert user.window.words.isVisible()
    assert (user.listed, user.statuses) == (["tablets"], ["inferred"])


def test_the_layout_the_theme_and_recent_files_are_remembered(user, corpus, launch_another):
    user.drop(corpus.rename(corpus.with_name("R&D.txt")))
    user.choose("Texts")
    splitter = user.window.corpus.findChild(QSplitter)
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
    again.choose("Texts")
    again.window.resize(user.window.size())  # The screen that tests draw on is a small one.
    QApplication.processEvents()
    restored = again.window.corpus.findChild(QSplitter)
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
    monkeypatch.setattr("rarevec.project.refs.load_starter", lambda *_: gate.wait() and starter)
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

    monkeypatch.setattr("rarevec.inference.fits.make_fit", fit)
    user.drop(vectors)
    user.add_words("tablets")
    user.click(user.window.words.infer, wait=False)
    user.qtbot.waitUntil(lambda: user.window.status.doing.text() == "Fitting 1/4")
    user.click(user.window.status.cancel)
    assert user.statuses == ["not inferred"]


def test_the_first_word_has_neighbours_and_a_fine_tuning_to_step_through(user, workspace):
    workspace.launch()
    user.wait()
    user.infer("thaumaturge")
    assert user.statuses == ["inferred"]
    assert {"magician", "sorcerer", "wizard", "thaumaturgy"} & set(workspace.inspection.nearest.now)
    assert "Wiktionary" in user.window.words.details.evidence.hits.text.toPlainText()
    assert len(workspace.inspection.inference.fine_tuning.words) == 5


def test_a_project_of_the_earlier_starter_keeps_its_results_and_offers_to_infer_again(
    user, workspace, tmp_path
):
    shutil.copytree(Path(__file__).parents[1] / "fixtures/0.1/project", tmp_path / "old")
    stored = read_project(path := tmp_path / "old/drugs.rarevec", Monitor()).work
    user.drop(path)
    assert "earlier starter model" in user.notices
    user.export(tmp_path / "kept.bin", format="word2vec binary")
    kept = read_vectors(tmp_path / "kept.bin")
    assert all((kept[word] == work.senses[0].vector).all() for word, work in stored.items())
    assert workspace.words.entries["zorvexan"].inference.hits == stored["zorvexan"].senses[0].hits
    user.press("Infer again")
    assert (workspace.words.pending, "earlier starter" in user.notices) == (0, False)
