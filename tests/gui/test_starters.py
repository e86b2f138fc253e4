"""The window loads the starter of the text's language by itself."""

import shutil

from rarevec import load_starter, read_vectors
from tests.project.test_migrations import FIXTURES
from tests.project.test_starters import GERMAN
from tests.prose import prose


def test_french_takes_three_actions_even_while_its_starter_loads(
    user, write, gate, monkeypatch, tmp_path
):
    def slowly(language="en"):
        return (language == "en" or gate.wait()) and load_starter(language)

    monkeypatch.setattr("rarevec.project.refs.load_starter", slowly)
    window, workspace = user.window, user.window.workspace
    user.choose("Use the starter model")
    window.opener.open([write("port.txt", prose("fr", 60).replace("guindeau", "zorbeau"))])
    user.qtbot.waitUntil(lambda: any(entry.corpus for entry in workspace.corpora.entries))
    assert "French starter model" in window.status.inputs.text()
    assert window.words.infer.text() == "Adapt to the corpus"
    user.click(window.words.infer, wait=False)
    gate.set()
    user.wait()
    user.export(tmp_path / "out.txt")
    assert read_vectors(tmp_path / "out.txt").dim == load_starter().dim
    assert "zorbeau" in read_vectors(tmp_path / "out.txt")


def test_typed_words_bring_their_starter_and_are_shown_in_english(user):
    window, details = user.window, user.window.words.details
    user.choose("Use the starter model")
    window.start.entry.setText(", ".join(GERMAN))  # QTest types only ASCII.
    window.start.entry.returnPressed.emit()
    user.wait()
    assert window.status.inputs.text().startswith("Base: German starter model (")
    assert user.notices.count("The words look German") == 1
    assert "out of date" not in user.statuses
    user.select("vergessen")
    details.tabs.setCurrentWidget(details.neighbours)
    user.wait()
    assert "forget" in details.english.text()
    assert "forget" in user.column("In English", details.neighbours.table)

    window.workspace.corpora.set_language("en")
    user.wait()
    assert (user.statuses, details.english.isVisible()) == (["out of date"] * len(GERMAN), False)
    window.workspace.corpora.set_language("de")
    user.wait()
    assert "out of date" not in user.statuses


def test_a_word_that_is_not_of_the_lists_language_gets_a_hint(user):
    user.choose("Use the starter model")
    for typed in ("otter, badger, weasel", "水獭"):
        assert user.notices == ""
        user.window.workspace.words.try_text(typed)
        user.wait()
    assert "That looks Chinese, but is taken for English" in user.notices
    user.press("Choose the language")
    assert user.window.focusWidget() is user.window.corpus.language


def test_a_released_french_project_keeps_its_list_and_is_offered_an_update(user, tmp_path):
    user.drop(shutil.copytree(FIXTURES, tmp_path / "old") / "french.rarevec")
    assert user.statuses == ["out of date"] * 9
    assert not user.window.workspace.session.has_unsaved_work
    user.press("Infer again")
    assert "out of date" not in user.statuses
