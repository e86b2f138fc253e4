import random
import threading

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication

from rarevec.project.views import TermView
from rarevec.project.word_list import WordList
from rarevec_gui.state.words import FEW
from tests.gui.looking import painted
from tests.gui.story import open_story

pytestmark = pytest.mark.styled


@pytest.fixture
def panel(user):
    return user.window.words.list


@pytest.fixture
def many(user, workspace):
    """Enough words that the list is made, sorted and filtered by jobs."""
    rng = random.Random(0)
    words = list(dict.fromkeys("".join(rng.choices("abcDÉf", k=9)) for _ in range(2 * FEW)))
    workspace.words.add_text("\n".join(words))
    assert workspace.words.listing.current
    user.wait()
    return words


@pytest.fixture
def held(before_each_word, gate):
    """Lists the words that inference is asked for, and holds the second until the gate opens."""
    asked = []

    def hold_the_second(word, edits):
        asked.append(word)
        if len(asked) == 2:
            gate.wait()

    before_each_word(hold_the_second)
    return asked


def shown(panel):
    return [entry.word for entry in panel.table.items.rows]


def test_a_long_list_is_sorted_and_filtered_as_python_would(user, panel, many):
    assert shown(panel) == many
    panel.table.sortByColumn(1, Qt.DescendingOrder)
    user.window.words.filter.setText("dé")
    user.wait()
    expected = sorted((word for word in many if "DÉ" in word), key=str.lower, reverse=True)
    assert shown(panel) == expected
    assert panel.total.text() == f"{len(expected):,} of {len(many):,} terms"


def test_rows_for_an_earlier_filter_never_land(user, panel, many, monkeypatch, gate):
    arranged, begun, landed = WordList.select, threading.Event(), []

    def late(*arguments):
        rows = arranged(*arguments)
        begun.set()
        gate.wait()
        return rows

    monkeypatch.setattr(WordList, "select", late)
    panel.arrangement.changed.connect(lambda: landed.append(shown(panel)))
    user.window.words.filter.setText("aa")
    user.qtbot.waitUntil(begun.is_set)
    user.window.words.filter.setText("bb")
    gate.set()
    user.wait()
    assert landed == [[word for word in many if "bb" in word]]


def test_removing_a_long_list_can_be_undone(user, workspace, panel, many):
    panel.table.selectAll()
    panel.remove.click()
    assert shown(panel) == []
    workspace.corrections.undo_stack.undo()
    user.wait()
    assert shown(panel) == list(workspace.words.entries) == many


def test_pasted_lines_join_the_list_at_once_and_rows_can_be_copied(user, panel):
    QGuiApplication.clipboard().setText("pear\r\nheart attack\r\n\r\npear\r\n")
    user.qtbot.keyClick(panel.entry, Qt.Key_V, Qt.ControlModifier)
    assert (user.listed, panel.entry.text()) == (["pear", "heart attack"], "")
    panel.table.selectAll()
    user.qtbot.keyClick(panel.table, Qt.Key_C, Qt.ControlModifier)
    user.wait()
    lines = QGuiApplication.clipboard().text().splitlines()
    assert [line.split("\t")[:5:4] for line in lines] == [[w, "not inferred"] for w in user.listed]


def test_a_view_follows_results_and_gives_way_to_added_words(user, inferred, panel):
    user.show(TermView.WITHOUT_VECTOR)
    assert user.listed == ["xqzt"]
    user.select("xqzt")
    user.enter(user.window.words.details.evidence.edit_bar.related, "piano")
    assert user.listed == []
    user.add_words("oboe")
    assert len(user.listed) == 5


def test_removed_words_come_back_in_place_with_their_results(user, inferred, workspace, panel):
    before, stack = user.read(panel.table), workspace.corrections.undo_stack
    user.select("zither")
    panel.remove.click()
    assert (workspace.words.selected.word, workspace.words.entries.unexported) == ("xqzt", 1)
    assert stack.undoText() == "remove “zither”"
    stack.undo()
    assert user.read(panel.table) == before
    assert (workspace.words.selected.word, workspace.words.entries.unexported) == ("zither", 2)
    stack.redo()
    assert "zither" not in user.listed


def test_cancelling_keeps_the_results_so_far_and_drops_a_late_one(
    user, inferred, workspace, held, gate
):
    user.add_words("daily, took, played")
    user.click(user.window.words.infer, wait=False)
    user.qtbot.waitUntil(lambda: len(held) == 2 and user.statuses[4] == "inferred")
    workspace.words.lane.cancel()
    gate.set()
    user.wait()
    assert user.statuses[4:] == ["inferred", "not inferred", "not inferred"]
    assert user.window.words.infer.text() == "Infer 2 words"


def test_a_word_removed_during_a_batch_is_not_searched(user, inferred, panel, held, gate):
    user.add_words("daily, took, secret, played")
    user.click(user.window.words.infer, wait=False)
    user.qtbot.waitUntil(lambda: len(held) == 2)
    panel.table.selectRow(user.listed.index("secret"))
    panel.remove.click()
    gate.set()
    user.wait()
    assert held == ["daily", "took", "played"]


def test_one_word_can_be_inferred_alone(user, inferred, workspace, panel):
    user.add_words("daily, took")
    user.click(user.window.words.details.infer)
    workspace.words.show("played")
    user.wait()
    assert user.statuses[4:] == ["inferred", "not inferred", "inferred"]
    assert user.window.words.details.word.text() == "played"


def test_a_second_enter_infers_only_the_words_just_typed(user, inferred, panel):
    user.add_words("played")
    user.add_words("daily, took")
    user.enter(panel.entry, "")
    assert user.statuses[4:] == ["not inferred", "inferred", "inferred"]


def test_reopened_results_show_their_evidence_even_if_out_of_date(
    user, inferred, workspace, tmp_path
):
    details = user.window.words.details
    user.enter(details.evidence.edit_bar.related, "piano")
    user.window.words.advanced.editors["epochs"].widget.setValue(3)
    user.wait()
    saved = list(workspace.words.entries.values())
    user.save(tmp_path / "a.rarevec")
    user.drop(tmp_path / "a.rarevec")
    assert user.statuses == ["edited", *["out of date"] * 3]
    assert not workspace.corrections.undo_stack.canUndo()
    for word, first in (("warfarin", "piano"), ("zither", saved[1].inference.related[0].word)):
        user.select(word)
        assert word in details.evidence.hits.text.toPlainText()
        open_story(user)
        assert workspace.inspection.playback.replay.tuning.words[0] == first
        details.tabs.setCurrentWidget(details.neighbours)
        user.wait()
        assert painted(details.neighbours.map).labels[0][0] == word
