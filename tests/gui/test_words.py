import threading

from PySide6.QtCore import Qt

from rarevec import Method, Monitor, Vectors
from rarevec.lexicons.wordnet import WordNetMissingError
from rarevec.project.refs import BaseRef


def test_pasted_words_can_be_sorted_filtered_and_removed(user):
    words = user.window.words.list
    user.add_words("pear\nApple; pear, apricot jam")
    words.table.sortByColumn(1, Qt.AscendingOrder)
    assert user.listed == ["Apple", "apricot jam", "pear"]
    assert [entry.word for entry in words.table.selected_rows()] == ["pear"]
    user.window.words.filter.setText("AP")
    assert user.listed == ["Apple", "apricot jam"]
    words.table.selectAll()
    user.press("Remove")
    user.window.words.filter.clear()
    assert user.listed == ["pear"]


def test_the_evidence_shows_dropped_titles(user, inferred, wordnet):
    evidence = user.window.words.details.evidence
    assert user.statuses == ["inferred", "inferred", "no evidence", "known"]
    text = evidence.hits.text.toPlainText()
    assert "Blood clot\nThey took warfarin daily.\nExclude  ·  medical.jsonl" in text
    assert "dropped: has the noise word “dictionary”" in text


def test_the_details_follow_the_selection(user, inferred):
    details = user.window.words.details
    user.qtbot.keyClick(user.window.words.list.table, Qt.Key_Down)
    user.wait()
    assert details.word.text() == "zither"
    assert details.nearest.text().split(", ")[0] in ("Nearest words: piano", "Nearest words: song")
    user.qtbot.keyClick(user.window.words.list.table, Qt.Key_Down)
    user.wait()
    assert "not found in medical.jsonl" in details.summary.text()
    assert details.nearest.text() == ""


def test_a_setting_redoes_the_selected_word_and_outdates_the_others(user, inferred):
    panel = user.window.words
    assert panel.method.editors["method"].widget.count() == len(Method)
    panel.advanced.editors["related_words"].widget.setValue(2)
    user.wait()
    assert len(user.window.workspace.inspection.inference.fine_tuning.words) == 2
    assert user.statuses[:2] == ["inferred", "out of date"]
    user.click(panel.infer)
    assert "out of date" not in user.statuses


def test_a_result_for_a_replaced_base_never_lands(user, inferred, before_each_word, gate):
    workspace, begun = user.window.workspace, threading.Event()
    before_each_word(lambda *_: (begun.set(), gate.wait()))
    user.add_words("daily")
    user.click(user.window.words.infer, wait=False)
    user.qtbot.waitUntil(begun.is_set)
    old = workspace.base.vectors
    workspace.base.use(
        BaseRef.trained(Vectors(old.words, -old.matrix), "another").checked(Monitor())
    )
    gate.set()
    user.wait()
    assert set(user.statuses) == {"not inferred"}


def test_a_missing_wordnet_is_downloaded_only_on_request(
    user, vectors, source, before_each_word, monkeypatch
):
    def missing(word, edits):
        raise WordNetMissingError

    downloads = []
    before_each_word(missing)
    user.window.words.adapts.click()
    monkeypatch.setattr(
        "rarevec_gui.state.sources.download", lambda name, monitor: downloads.append(name)
    )
    user.drop(vectors, source)
    user.infer("warfarin")
    assert not downloads
    user.press("Download (11 MB)")
    assert downloads == ["wordnet"]
    assert "WordNet is installed" in user.notices


def test_a_setting_does_not_take_the_selected_word_to_a_new_source(user, inferred, write):
    user.drop(write("more.txt", "Warfarin thins the blood."))
    user.use_method("Coarse")
    assert user.statuses[0] == "out of date"
    user.click(user.window.words.details.again)
    assert user.statuses[:2] == ["inferred", "out of date"]
