import zipfile

import pytest
from gensim.models import KeyedVectors
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QComboBox

from rarevec import Problem, build_index
from rarevec.file_kinds import FileKind


def test_one_drop_sends_each_file_to_its_place(user, corpus, source, vectors, write, tmp_path):
    build_index(source, tmp_path / "index")
    folder = write("notes/a.txt", "Some running text about a drug.").parent
    user.window.workspace.missing.set_limit(0)
    user.drop(corpus, vectors, write("words.txt", "warfarin\nzither\n"), tmp_path / "index", folder)
    window = user.window
    assert [(row[0], row[-1]) for row in user.read(window.corpus.table)] == [
        ("general.txt", "Ready"),
        ("index", "Index"),
        ("notes", "Ready"),
    ]
    assert "base.vec (16 × 12)" in window.status.inputs.text()
    assert [row[0] for row in user.read(window.words.list.table)] == ["warfarin", "zither"]


def test_dropped_text_becomes_words(user):
    user.drop(text="heart attack\nwarfarin")
    assert list(user.window.workspace.words.entries) == ["heart attack", "warfarin"]
    assert user.window.words.isVisible()


def test_the_menu_overrides_the_guess_at_a_files_kind(user, write):
    user.choose("Add corpus…")
    user.pick_file(write("short.txt", "very short\nlines here\n"))
    assert user.read(user.window.corpus.table)[0][:3] == ["short.txt", "1", "4"]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("empty.txt", "", "empty"),
        ("paper.pdf", b"%PDF-1.7\n\0\0\0", "PDF"),
        ("broken.vec", "2 3\na 1 2 3\nb 1 2\n", "line 3"),
    ],
)
def test_a_bad_file_is_named_and_the_others_open(user, write, corpus, name, content, cause):
    user.drop(write(name, content), corpus)
    assert name in user.notices
    assert cause in user.notices.replace(name, "")
    assert [entry.path for entry in user.window.workspace.corpora.for_training] == [corpus]


def test_a_pickle_opens_only_once_the_user_agrees(user, vectors, tmp_path):
    KeyedVectors.load_word2vec_format(vectors).save(str(tmp_path / "model.kv"))
    user.drop(tmp_path / "model.kv")
    assert user.window.workspace.base.vectors is None
    assert "can run any code" in user.notices
    user.press("Trust and open")
    assert len(user.window.workspace.base.vectors) == 16


def test_corpora_can_be_unticked_and_removed(user, corpus, source):
    user.drop(corpus, source, corpus)
    table, corpora = user.window.corpus.table, user.window.workspace.corpora
    table.setCurrentIndex(table.model().index(0, 5))
    user.qtbot.keyClick(table, Qt.Key_Space)
    assert [corpus.path for corpus in user.window.workspace.project.recipe.texts] == [source]
    assert [entry.path for entry in corpora.for_training] == [corpus, source]
    user.click(user.window.corpus.remove)
    assert [row[0] for row in user.read(table)] == ["medical.jsonl"]


def test_an_ambiguous_file_is_asked_about(user, write, monkeypatch):
    kinds = [FileKind.WORDS, FileKind.CORPUS]
    monkeypatch.setattr("rarevec_gui.state.opening.plausible_kinds", lambda *_, **__: kinds)
    user.drop(write("short.txt", "heart attack\nblood clot\n"))
    assert "What does short.txt hold?" in user.notices
    assert not user.window.workspace.words.entries
    user.press("A corpus")
    assert user.read(user.window.corpus.table)[0][:3] == ["short.txt", "1", "4"]
    assert not user.notices


def answer(user, text, button):
    boxes = user.window.notice_bar.findChildren(QComboBox)
    next(box for box in boxes if box.isVisible()).setCurrentText(text)
    user.press(button)


def test_of_several_bases_the_user_picks_one(user, vectors, write):
    user.drop(vectors, write("other.vec", "1 2\na 1 2\n"))
    assert "Which should be the base?" in user.notices
    answer(user, "other.vec", "Open")
    assert list(user.window.workspace.base.vectors) == ["a"]


def test_a_choice_that_reading_needs_is_a_question_in_place(user, tmp_path):
    with zipfile.ZipFile(tmp_path / "both.zip", "w") as archive:
        archive.writestr("one.vec", "1 2\na 1 2\n")
        archive.writestr("two.vec", "1 3\nb 1 2 3\n")
    user.drop(tmp_path / "both.zip")
    assert "Question both.zip" in user.notices
    assert "--" not in user.notices
    answer(user, "two.vec", "Open")
    assert list(user.window.workspace.base.vectors) == ["b"]


def test_a_message_about_the_encoding_offers_the_encodings(user, write):
    user.drop(write("fr.txt", "Le café est déjà prêt, et la crème aussi.".encode("mac-roman")))
    assert "encoding" in user.notices
    assert "--" not in user.notices
    answer(user, "mac-roman", "Read again")
    assert user.window.workspace.missing.usage.count("crème") == 1
    assert not user.notices


def test_a_message_about_a_column_or_a_contact_leads_to_its_control(user, write):
    path = write("a.jsonl", '{"text": "Some words here.", "note": "More of them."}')
    user.drop(path)
    window, lane = user.window, user.window.workspace.jobs.new_lane()
    for setting, label, control in (
        ("text_column", "Choose the column", window.corpus.preview.choosers["text_column"]),
        ("contact", "Give a contact", window.sources.search.contact),
    ):
        window.workspace.jobs.warned.emit(lane, Problem("any words.", path, settings=(setting,)))
        assert user.notices.endswith("a.jsonl: any words.")
        user.press(label)
        assert window.focusWidget() is control
        assert control.isVisible()
