import threading
from dataclasses import replace

import pytest
from PySide6.QtCore import Qt

from rarevec import Monitor, Status
from rarevec.downloads.catalogue import catalogue
from rarevec.project.storage import read_project
from tests.mock_server import Answer

CILIN = "Aa01A01= zorvex drug tablet\nAa01A02= drug dose\n"


def wiki(query):
    found = [{"title": "Blood clot"}] if query["srsearch"] == '"zorvex"' else []
    return Answer({"query": {"search": found}})


@pytest.fixture
def page(user, vectors):
    user.drop(vectors)
    user.window.show_page(user.window.sources)
    tick(user.window.sources, "Built-in dictionary", False)
    return user.window.sources


@pytest.fixture
def add_wiki(user, page):
    def add_wiki(address):
        user.click(page.search.add_online)
        user.dialog.kind.setCurrentText("Any MediaWiki site")
        user.dialog.argument.setText(address)
        user.press("Add")

    return add_wiki


def tick(page, name, is_ticked):
    model = page.search.table.items
    row = [each.name for each in model.rows].index(name)
    state = Qt.Checked if is_ticked else Qt.Unchecked
    assert model.setData(model.index(row, 0), state.value, Qt.CheckStateRole)


def result(workspace, word):
    return workspace.words.entries[word].inference


def test_nothing_is_online_until_it_is_ticked(page, workspace):
    assert workspace.project.recipe.services == []
    assert page.search.privacy.text().startswith("Nothing leaves this computer")
    tick(page, "Wiktionary (en)", True)
    assert [source.name for source in workspace.project.recipe.searched] == ["wiktionary"]
    assert "are sent to Wiktionary (en)" in page.search.privacy.text()


def test_a_folder_with_a_services_name_does_not_stand_in_for_it(
    page, workspace, write, monkeypatch, monitor
):
    monkeypatch.chdir(write("wikipedia/page.txt", "An otter.").parent.parent)
    tick(page, "Wikipedia (en)", True)
    assert workspace.project.recipe.open(monitor).sources[0].name == "Wikipedia (en)"
    assert "are sent to Wikipedia (en)" in page.search.privacy.text()


def test_wordnet_is_a_source_while_it_is_ticked_and_the_language_is_english(
    user, page, workspace, installed_wordnet
):
    installed_wordnet.append("somewhere")
    workspace.watcher.check()
    user.wait()
    tick(page, "WordNet", True)
    assert len(workspace.project.recipe.searched) == 1
    tick(page, "WordNet", False)
    assert workspace.project.recipe.searched == []
    tick(page, "WordNet", True)
    workspace.corpora.set_language("de")
    assert workspace.project.recipe.searched == []
    assert ["WordNet", "This computer", "It has only English words"] in [
        row[1:] for row in user.read(page.search.table)
    ]


def test_an_added_wiki_gives_evidence_and_is_asked_again_only_on_request(
    user, page, workspace, server, add_wiki
):
    server.answer(wiki)
    add_wiki(f"{server.url}/api.php")
    user.enter(page.search.contact, "me@example.org")
    assert server.requests == []
    user.infer("zorvex")
    assert [read.hit.title for read in result(workspace, "zorvex").hits] == ["Blood clot"]
    assert {request.query["srsearch"] for request in server.requests} == {'"zorvex"'}
    assert server.requests[0].agent.endswith("(me@example.org)")

    user.enter(page.search.contact, "other@example.org")
    assert not workspace.words.pending
    page.search.answers.chosen.emit("refresh")
    user.click(user.window.words.infer)
    assert len(server.requests) == 2


def test_a_blocked_word_is_marked_and_can_be_tried_again(user, workspace, server, add_wiki):
    server.answer(Answer(status=403), wiki)
    add_wiki(f"{server.url}/api.php")
    user.infer("zorvex")
    assert result(workspace, "zorvex").status == Status.FAILED
    user.click(user.window.words.infer)
    assert result(workspace, "zorvex").status == Status.INFERRED


def test_a_failing_source_costs_no_vector(user, page, workspace, server, add_wiki):
    server.answer(wiki, Answer(status=403))
    add_wiki(f"{server.url}/api.php")
    user.infer("zorvex")
    before = result(workspace, "zorvex")
    page.search.answers.chosen.emit("refresh")
    user.click(user.window.words.infer)
    assert result(workspace, "zorvex") is before
    assert "Words that had a vector keep it" in user.notices


def test_a_wrong_address_or_contact_is_explained_in_place(user, page, workspace, add_wiki):
    add_wiki("<b>my wiki</b>")
    assert user.dialog.problem.text().startswith("“<b>my wiki</b>” is not a web address")
    user.dialog.argument.setText("https://me:secret@example.org/api.php")
    user.press("Add")
    assert user.dialog.problem.text().startswith("Leave the user name and password out")
    user.press("Cancel")
    user.enter(page.search.contact, "me")
    assert "not a contact" in page.search.contact_note.text()
    assert (workspace.project.recipe.searched, workspace.project.recipe.online.contact) == ([], "")


def test_a_dropped_thesaurus_becomes_the_lexicon_and_a_source(user, page, workspace, write):
    user.drop(write("cilin.txt", CILIN))
    assert page.lexicon.lexicon.currentText() == "cilin.txt"
    user.infer("zorvex")
    related = result(workspace, "zorvex").related
    assert [(each.word, each.senses) for each in related] == [("tablet", 1), ("drug", 2)]
    page.search.table.selectRow(2)
    user.click(page.search.remove)
    assert (workspace.project.recipe.searched, workspace.project.recipe.lexicon) == ([], None)


def test_word_lists_follow_the_language_until_they_are_edited(user, page, workspace):
    editor = page.lexicon.noise_words
    page.tabs.setCurrentWidget(page.lexicon)
    workspace.corpora.set_language("zh")
    assert "词典" in editor.text.toPlainText()
    editor.text.setPlainText("Forum\nshop, blog")
    user.click(editor.apply)
    assert workspace.project.recipe.settings.noise_words == {"Forum", "shop", "blog"}
    assert editor.text.toPlainText() == "blog, forum, shop"
    user.click(editor.reset)
    assert workspace.project.recipe.settings.noise_words is None


def test_choices_survive_a_project_but_the_contact_is_not_in_it(
    user, page, workspace, starter, write, tmp_path
):
    user.choose("Use the starter model")
    user.drop(write("cilin.txt", CILIN))
    tick(page, "Europe PMC", True)
    user.enter(page.search.contact, "me@example.org")
    settings = replace(workspace.project.recipe.settings, stop_words=frozenset({"a"}))
    workspace.project.change_recipe(settings=settings)
    before, rows = workspace.project.recipe, user.read(page.search.table)
    user.save(tmp_path / "a.rarevec")
    assert read_project(tmp_path / "a.rarevec", Monitor()).setup.recipe.online.contact == ""
    user.choose("New project")
    assert [each.name for each in workspace.project.recipe.searched] == ["glossary"]
    assert workspace.project.recipe.lexicon is None
    user.drop(tmp_path / "a.rarevec")
    user.press("Search online")
    assert (workspace.project.recipe, user.read(page.search.table)) == (before, rows)
    assert workspace.project.recipe.online.contact == "me@example.org"


@pytest.fixture
def downloads(page, workspace, server, data_folder, monkeypatch):
    """The first item of the catalogue, which is selected, comes from `server`."""
    item = replace(workspace.downloads.items[0], url=f"{server.url}/glove.gz", md5="")
    monkeypatch.setitem(catalogue(), item.name, item)
    page.tabs.setCurrentWidget(page.downloads)
    return page.downloads


def test_downloaded_vectors_become_the_base(user, downloads, workspace, server):
    server.answer(Answer("<!DOCTYPE html>Sign in"), Answer("2 2\notter 1 0\nheron 0 1\n"))
    user.click(downloads.get)
    assert "with a browser" in user.notices
    user.click(downloads.get)
    assert workspace.base.vectors.words == ("otter", "heron")
    assert (user.read(downloads.table)[0][-1], downloads.get.text()) == ("Downloaded", "Open")


def test_a_download_can_be_cancelled(user, downloads, server, data_folder, qtbot):
    server.answer(Answer(b" " * 800_000, manner="drip"))
    user.click(downloads.get, wait=False)
    qtbot.waitUntil(lambda: user.read(downloads.table)[0][-1] == "1%", timeout=60_000)
    user.click(downloads.cancel)
    assert downloads.get.isEnabled()
    assert not any(data_folder.glob("*/*"))
    for thread in threading.enumerate():
        if thread.name == "rarevec-network":  # It ends by itself, at the next byte.
            thread.join()
