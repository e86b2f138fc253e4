import csv
import html
import json
import random

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QTextCursor, QTextDocumentFragment
from PySide6.QtWidgets import QApplication, QLabel

from rarevec import Edits, TextEncoder, TrainingSettings
from rarevec.files.limits import MAX_QUERY
from rarevec.model.starter import STARTER_LICENCE
from rarevec.project import retrieval
from rarevec_gui.export_dialog import Purpose
from tests.gui.conftest import MEDICINE, MUSIC
from tests.gui.test_keyboard import press, tab_stops  # noqa: F401
from tests.prose import prose

MARKUP = "<b>bold</b> &amp; <img src=x>"
ODD = f"🎵🎵 The zither is a {MARKUP} guitar."


@pytest.fixture
def texts(write):
    chance = random.Random(0)
    lines = [f"The {' of the '.join(chance.sample(topic, 4))}." for topic in [MEDICINE, MUSIC] * 30]
    lines += ["They took warfarin for a blood clot.", f"<p>{html.escape(ODD)}"]
    documents = ({"title": f"Note {at} <i>", "text": line} for at, line in enumerate(lines))
    return write("notes.jsonl", "\n".join(map(json.dumps, documents)))


@pytest.fixture
def page(user, starter, texts):
    """It is in view, with a corpus that has only been dropped."""
    user.choose("Use the starter model")
    user.choose("Search")
    user.drop(texts)
    return user.window.search


@pytest.fixture
def learned(monkeypatch):
    """Has an item for each time that a search was prepared."""
    from rarevec.retrieval.searching import Searcher

    times, make = [], Searcher.__init__
    monkeypatch.setattr(Searcher, "__init__", lambda *given: times.append(1) or make(*given))
    return times


def says(page):
    return " ".join(label.text() for label in page.findChildren(QLabel) if label.isVisible())


def documents(page):
    return [hit.document for hit in page.hits.items.rows] if page.hits.isVisible() else []


def format_of(page, word):
    cursor = page.passage.document().find(word)
    cursor.movePosition(QTextCursor.Left)
    cursor.movePosition(QTextCursor.Right)
    return cursor.charFormat()


def test_a_dropped_corpus_is_searched_and_a_misspelling_is_explained(user, workspace, page):
    assert "press Enter" in says(page)
    assert not workspace.words.entries.with_vector
    user.enter(page.query, "warfrin")
    assert documents(page)[0] == 60
    assert not workspace.words.can_adapt
    assert "lacks “warfrin”, so it was searched for “warfarin”" in says(page)
    assert page.passage.toPlainText().startswith("Note 60 <i>\nnotes.jsonl, record 61\nThey")
    assert "warfarin" in page.passage.toPlainText().partition("warfrin → ")[2]
    user.enter(page.query, "qqqxj")
    assert documents(page) == []
    assert "Try other words" in says(page)


def test_the_kinds_of_match_differ_in_more_than_colour(user, page):
    user.enter(page.query, "zither piano")
    page.hits.selectRow(documents(page).index(61))
    spelt, meant, plain = (format_of(page, word) for word in ("zither", "guitar", "The"))
    looks = [(style.font().bold(), style.fontItalic()) for style in (spelt, meant, plain)]
    assert looks == [(True, False), (False, True), (False, False)]
    tip = QTextDocumentFragment.fromHtml(spelt.toolTip()).toPlainText()
    assert tip == "Matches “zither” by spelling"
    assert "By spelling: zither." in page.hits.currentIndex().data()
    layout = page.hits._layouts[page.passage.hit]
    units = layout.text().encode("utf-16-le")
    marked = (span for span in layout.formats() if span.format.toolTip())
    words = [units[2 * s.start : 2 * (s.start + s.length)].decode("utf-16-le") for s in marked]
    assert words == [match.word for match in page.passage.hit.matches]


def test_text_stays_text_and_can_be_copied_and_saved(user, page, tmp_path):
    user.enter(page.query, "zither <b>bold</b>")
    assert "for “zither <b>bold</b>”" in says(page)
    assert ODD in page.passage.toPlainText()
    user.click(page.copy)
    assert QApplication.clipboard().text() == page.passage.hit.passage
    user.click(page.save)
    user.pick_file(tmp_path / "hits.csv")
    rows = list(csv.DictReader((tmp_path / "hits.csv").read_text("utf-8-sig").splitlines()))
    assert [int(row["Document"]) for row in rows] == documents(page)
    assert (rows[0]["Title"], rows[0]["File"]) == ("Note 61 <i>", "notes.jsonl")
    assert "zither" in rows[0]["By spelling"]


def test_more_hits_more_like_one_and_back_by_keyboard(user, page, press):  # noqa: F811
    user.choose("Vectors")
    user.choose("Search")
    assert user.window.focusWidget() is page.query
    user.enter(page.query, "blood")
    first = documents(page)
    user.click(page.more)
    more = documents(page)
    assert (len(first), more[:10], page.hits.currentIndex().row()) == (10, first, 10)
    user.choose("Find a word")
    for key in (Qt.Key_Down, Qt.Key_Down, Qt.Key_Return):
        press(key)
    assert len(documents(page)) == 10
    assert more[11] not in documents(page)
    assert {page.back, page.hits, page.passage, page.like} <= set(tab_stops(user.window))
    user.qtbot.keyClick(page.hits, Qt.Key_Left, Qt.AltModifier)
    user.wait()
    assert (documents(page), page.passage.hit.document) == (more, more[11])
    assert not page.back.isVisible()


@pytest.mark.parametrize("lane", ["words.lane", "search._prepared.lane"])
def test_preparing_can_be_cancelled_and_a_question_typed_meanwhile_is_answered(
    user, workspace, page, gate, monkeypatch, lane
):
    from rarevec_gui.state import words

    owner, name = (words, "update_steps") if lane == "words.lane" else (retrieval, "searcher")
    work = getattr(owner, name)

    def held(state, monitor, **more):
        while not gate.wait(0.005):
            monitor.report("Learning", 1, 4)
        return work(state, monitor, **more)

    monkeypatch.setattr(owner, name, held)
    user.qtbot.keyClicks(page.query, "guitar\r")
    user.qtbot.waitUntil(lambda: page.status.text() == "Learning 25%", timeout=60_000)
    user.click(page.cancel)
    assert "did not finish" in says(page)
    user.click(page.go_on, wait=False)
    user.qtbot.waitUntil(page.cancel.isVisible)
    page.query.selectAll()
    user.qtbot.keyClicks(page.query, "warfarin\r")
    gate.set()
    user.wait()
    assert documents(page)[0] == 60
    assert (page.cancel.isVisible(), page.go_on.isVisible(), user.notices) == (False, False, "")


def test_it_learns_only_while_looked_at_and_follows_an_edit(user, workspace, page, learned):
    user.enter(page.query, "warfarin")
    before = [hit.score for hit in page.hits.items.rows]
    user.enter(page.query, "song")
    user.enter(page.query, "warfarin")
    assert len(learned) == 1
    user.choose("Vectors")
    for definition in ("drum", "guitar song band"):
        workspace.words.edit({"warfarin": Edits(definition=definition)})
        user.wait()
    assert len(learned) == 1
    user.choose("Search")
    assert len(learned) == 2
    assert [hit.score for hit in page.hits.items.rows] != pytest.approx(before, abs=1e-4)
    workspace.words.edit({"warfarin": Edits()})
    user.wait()
    assert [hit.score for hit in page.hits.items.rows] == pytest.approx(before, abs=1e-4)


def test_it_says_what_to_do_without_a_corpus_and_with_a_lost_one(user, workspace, page, texts):
    user.enter(page.query, "warfarin")
    user.click(page.like)
    moved = texts.rename(texts.with_name("moved.jsonl"))
    workspace.watcher.check()
    user.wait()
    assert "notes.jsonl cannot be read Drop it" in says(page)
    assert not page.export.isEnabled()
    user.drop(moved)
    assert (documents(page)[0], page.back.isVisible()) == (60, False)
    workspace.corpora.use_for_search(workspace.corpora.entries[0], False)
    user.wait()
    assert "Tick Source" in says(page)
    user.choose("New project")
    user.press("Don’t save")
    user.choose("Search")
    assert (page.query.text(), "Drop files" in says(page)) == ("", True)


def test_a_question_sends_nothing_to_an_online_source(user, workspace, page, server):
    workspace.sources.add_online(f"mediawiki:{server.url}/api.php")
    user.wait()
    user.enter(page.query, "warfarin")
    assert (documents(page)[0], server.requests) == (60, [])
    assert "Adapt to the corpus" in says(page)


def test_a_query_past_the_limit_is_refused(user, page):
    page.query.setText("a" * (MAX_QUERY + 1))
    user.click(page.find_passages)
    assert f"the limit is {MAX_QUERY:,}" in user.notices
    user.enter(page.query, "warfarin")
    assert (documents(page)[0], user.notices) == (60, "")


def test_a_base_is_trained_for_text_in_another_language(user, workspace, starter, write):
    user.choose("Use the starter model")
    workspace.training.set_settings(TrainingSettings(dim=32, epochs=1))
    user.choose("Search")
    user.drop(write("port.txt", prose("hr", 60)))
    page = user.window.search
    assert "trains vectors for" in says(page)
    user.enter(page.query, word := max(prose("hr", 1).split(), key=lambda w: w.isascii() * len(w)))
    assert workspace.project.recipe.base.is_trained
    assert word in page.passage.toPlainText()


def test_the_encoder_gets_a_folder_of_its_own_and_no_file_is_lost(user, page, tmp_path):
    def export(folder):
        user.click(page.export)
        user.dialog.purposes[Purpose.ENCODER].click()
        user.press("Export…")
        user.pick_file(folder)

    (mine := tmp_path / "mine/encoder/config.json").parent.mkdir(parents=True)
    mine.write_text("mine")
    export(tmp_path / "mine")
    assert mine.read_text() == "mine"
    written = tmp_path / "mine/encoder 2"
    assert TextEncoder.load(written).encode("blood").any()
    assert f"Exported the encoder to {written}. {STARTER_LICENCE}" in user.notices
    (written / "README.md").write_text("mine")
    export(written)
    user.press("Cancel")
    assert (written / "README.md").read_text() == "mine"
    export(written)
    user.press("Replace it")
    assert STARTER_LICENCE in (written / "README.md").read_text()
    (empty := tmp_path / "empty").mkdir()
    export(empty)
    assert TextEncoder.load(empty).dim


@pytest.mark.parametrize(("name", "suffix"), [("for NumPy", "npy"), ("as TSV", "tsv")])
def test_each_documents_vector_is_exported(user, page, tmp_path, name, suffix):
    user.choose("Export…")
    user.dialog.purposes[Purpose.MAP].click()
    user.dialog.format.setCurrentText(f"Documents, {name}")
    assert "adapt to the corpus first" in user.dialog.caveats.text()
    user.press("Export…")
    user.pick_file(tmp_path / "out")
    assert "the vectors of 62 documents" in user.notices
    assert len((np.load if suffix == "npy" else np.loadtxt)(tmp_path / f"out.{suffix}")) == 62


def test_the_language_of_a_question_can_be_named(user, texts):
    user.choose("Use the starter model")
    user.choose("Search")
    user.drop(texts)
    user.enter((page := user.window.search).query, "die Gitarre")
    assert "read as German: Gitarre → guitar" in says(page)
    page.language.setCurrentText("English")
    page.language.activated.emit(page.language.currentIndex())
    user.wait()
    assert "The corpus lacks “Gitarre”" in says(page)


def test_a_dismissed_warning_about_a_file_does_not_return_with_a_search(user, starter, write):
    write("notes/a.png", b"\x89PNG")
    user.drop(write("notes/b.txt", "The otter swims in the river.").parent)
    notices = user.window.workspace.notices
    [warning] = [notice for notice in notices.items if "a.png" in notice.text]
    notices.dismiss(warning)
    user.choose("Search")
    user.enter(user.window.search.first_box, "otter")
    assert warning not in notices.items
    notices.withdraw(warning.about)
    notices.post(warning)
    assert warning in notices.items
