import pytest


@pytest.fixture
def launch(user, starter, monkeypatch):
    def launch(*, installed):
        found = "somewhere" if installed else None
        monkeypatch.setattr("rarevec_gui.state.wordnet.find_wordnet", lambda: found)
        user.window.workspace.launch()
        user.wait()

    return launch


def test_a_word_can_be_inferred_with_no_file_at_all(user, launch):
    launch(installed=False)
    assert user.window.status.inputs.text().startswith("Base: starter model (16 × 12)")
    assert user.window.workspace.describe_unexported() == ""
    user.infer("tablets")
    assert user.statuses == ["guessed"]


def test_a_base_that_is_dropped_while_the_starter_loads_wins(
    user, starter, vectors, gate, monkeypatch
):
    monkeypatch.setattr("rarevec_gui.state.base.load_starter", lambda: gate.wait() and starter)
    base = user.window.workspace.base
    base.use_starter()
    user.window.opener.open([vectors])
    user.qtbot.waitUntil(lambda: base.name == "base.vec")
    gate.set()
    user.wait()
    assert base.name == "base.vec"


def test_returning_to_the_starter_asks_before_discarding_words(user, inferred, starter):
    user.choose("Use the starter model")
    assert "2 inferred words" in user.dialog.text()
    user.press("Discard and switch")
    assert user.window.workspace.base.vectors is starter


def test_wordnet_is_a_source_while_it_is_ticked_and_the_language_is_english(user, launch, wordnet):
    launch(installed=True)
    panel = user.window.corpus
    user.infer("anticoagulant")
    assert "WordNet" in user.window.words.details.evidence.hits.text.toPlainText()
    panel.wordnet.use.click()
    assert user.statuses == ["out of date"]
    panel.wordnet.use.click()
    assert user.statuses == ["inferred"]
    user.enter(panel.language.lineEdit(), "de")
    assert not panel.wordnet.use.isEnabled()
    assert user.window.status.inputs.text().endswith("Sources: none")


def test_wordnet_is_offered_when_it_is_not_installed(user, launch, monkeypatch):
    monkeypatch.setattr("rarevec_gui.state.wordnet.download_wordnet", lambda monitor: None)
    launch(installed=False)
    row = user.window.corpus.wordnet
    assert not row.use.isChecked()
    user.click(row.download)
    assert row.use.isChecked()
    assert row.download.isHidden()


def test_the_first_fit_shows_its_progress_and_can_be_cancelled(user, vectors, gate, monkeypatch):
    def fit(space, sources, language, words, monitor):
        while not gate.wait(0.005):
            monitor.report("Fitting", 1, 4, "words")

    monkeypatch.setattr("rarevec.inference.prepared.fit", fit)
    user.drop(vectors)
    user.add_words("tablets")
    user.click(user.window.words.infer, wait=False)
    user.qtbot.waitUntil(lambda: user.window.status.doing.text() == "Fitting 1/4")
    user.click(user.window.status.cancel)
    assert user.statuses == ["not inferred"]
