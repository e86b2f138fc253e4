import pytest
from gensim.models import KeyedVectors
from PySide6.QtCore import Qt

from rarevec import build_index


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
    assert [entry.path for entry in corpora.for_search] == [source]
    assert [entry.path for entry in corpora.for_training] == [corpus, source]
    user.click(user.window.corpus.remove)
    assert [row[0] for row in user.read(table)] == ["medical.jsonl"]


def test_an_encoding_rereads_the_corpus_and_a_wrong_one_is_refused(user, write):
    user.drop(write("ru.txt", "мир и труд и май для всех".encode("koi8-r")))
    box = user.window.corpus.encoding
    for name in ("koi8-r", "klingon"):
        box.setEditText(name)
        user.qtbot.keyClick(box.lineEdit(), Qt.Key_Return)
        user.wait()
    assert "“klingon” is not an encoding" in user.notices
    assert user.window.workspace.corpora.count("труд") == 1
