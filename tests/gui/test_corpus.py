import json

from rarevec import Extra
from rarevec.corpus.document import Document
from rarevec.corpus.readers import choosing
from rarevec_gui.panels import preview as preview_panel

CHINESE = "我们喜欢北京。北京是中国的首都，北京有很多大学。"


def test_each_corpus_has_its_own_encoding_and_a_wrong_one_is_refused(user, write):
    text = "мир и труд и май для всех."
    user.drop(write("new.txt", text), write("old.txt", text.encode("koi8-r")))
    preview = user.window.corpus.preview
    for name in ("koi8-r", "klingon"):
        user.enter(preview.choosers["encoding"].lineEdit(), name)
    assert "“klingon” is not an encoding" in user.notices
    assert preview.text.toPlainText().strip() == text
    assert user.window.workspace.missing.usage.count("труд") == 2


def test_another_column_is_read_and_previewed(user, write):
    row = {"title": "Head", "text": "The first text.", "reply": "<p>&lt;b>Second&lt;/b> one."}
    user.drop(write("a.jsonl", json.dumps(row)))
    preview = user.window.corpus.preview
    column = preview.choosers["text_column"]
    assert column.currentText() == "Automatic (text)"
    column.setCurrentText("reply")
    column.activated.emit(column.currentIndex())
    user.wait()
    assert preview.text.toPlainText() == "<b>Second</b> one."
    assert [user.window.workspace.missing.usage.count(word) for word in ("first", "second")] == [
        0,
        1,
    ]


def test_chinese_is_read_as_chinese_and_a_base_that_is_trained_on_it_stays(user, write):
    user.drop(write("zh.txt", CHINESE))
    page = user.window.corpus
    assert page.language.currentText() == "Chinese"
    assert user.window.workspace.missing.usage.count("北京") == 3
    assert page.preview.tokens.toPlainText().startswith("我们 · 喜欢 · 北京")
    assert "--" not in user.notices
    assert user.window.status.inputs.text().startswith("Base: Chinese starter model (")
    user.window.workspace.training.start()
    user.wait()
    assert "北京" in user.window.workspace.base.vectors
    user.click(page.remove)
    assert page.language.currentText() == "Chinese"  # As the base is now.
    user.window.workspace.corpora.set_language("de")
    user.wait()
    assert user.window.status.inputs.text().startswith("Base: trained on zh.txt")


def test_the_works_language_spares_a_corpus_that_has_its_own(user, corpus, write):
    user.drop(corpus, write("zh.txt", CHINESE))
    corpora = user.window.workspace.corpora
    assert corpora.options.language == "en"
    user.enter(user.window.corpus.language.lineEdit(), "nl")
    assert [entry.options.language for entry in corpora.entries] == ["nl", "zh"]


def test_a_missing_font_is_named_with_a_remedy(user, monkeypatch):
    monkeypatch.setattr("rarevec_gui.diagnostics.QFontDatabase.families", lambda _: [])
    user.window.workspace.corpora.set_language("zh")
    assert "no font for Simplified Chinese" in user.notices
    assert "fonts-noto-cjk" in user.notices


def test_the_format_is_chosen_and_a_kind_is_kept_and_both_are_undone(user, write, monkeypatch):
    def read(file):
        header = "" if file.leaves_out(Extra.FURNITURE, "River News") else "River News "
        yield Document(header + file.text().read())

    headed = choosing.CorpusFormat("headed", "with a header", read)
    for module in (choosing, preview_panel):
        monkeypatch.setattr(module, "FORMATS", (*choosing.FORMATS, headed))
    user.drop(write("a.txt", "An otter swims up the stream, and then it rests."))
    preview, workspace = user.window.corpus.preview, user.window.workspace
    [entry], chooser = workspace.corpora.entries, preview.choosers["format"]
    user.window.reveal(chooser)
    assert (chooser.currentText(), preview.left_out.isVisible()) == (
        "Automatic (plain text)",
        False,
    )
    chooser.setCurrentText("with a header")
    chooser.activated.emit(chooser.currentIndex())
    user.wait()
    assert user.read(preview.left_out) == [[None, "1", "River News"]]
    preview.left_out.selectRow(0)
    user.qtbot.keyClick(preview.left_out, " ")
    user.wait()
    assert (entry.corpus.count("news"), preview.text.toPlainText()[:10]) == (1, "River News")
    for format in ("headed", None):
        workspace.corrections.undo_stack.undo()
        user.wait()
        assert (entry.corpus.count("news"), entry.options.format) == (0, format)


def test_a_file_with_no_prose_offers_to_keep_what_it_has(user, write):
    user.drop(write("a.jsonl", '{"text": "[deleted]"}\n{"text": "[removed]"}\n'))
    assert "no prose" in user.notices
    user.press("Open")
    [entry] = user.window.workspace.corpora.entries
    assert entry.corpus.count("deleted") == 1
