import threading

import numpy as np
import pytest
from PySide6.QtCore import Qt, QUrl

from rarevec import Edits, Evidence, Inferrer, Vectors, read_vectors

pytestmark = pytest.mark.usefixtures("fused")


@pytest.fixture
def details(user):
    return user.window.words.details


@pytest.fixture
def evidence(details):
    return details.evidence


def shown(user):
    return user.window.workspace.inspection.inference


def words_of(ticks):
    return [ticks.item(row).text() for row in range(ticks.count())] if ticks.isVisible() else []


def test_the_shares_and_the_confidence_are_the_engines(user, details, evidence):
    inference = shown(user)
    assert len(inference.shares) > 1
    for share in inference.shares:
        line = evidence.shares.lines[share.evidence]
        assert line.percent.text() == f"{share.share:.0%}"
        assert words_of(line.words) == list(share.words)
    assert f"{inference.confidence} confidence" in details.verdict.text()
    assert f"{inference.expected_cosine:.2f}" in details.verdict.text()


def test_confidence_sorts_by_the_expected_cosine(user):
    table = user.window.words.list.table
    table.sortByColumn(3, Qt.DescendingOrder)
    *cosines, known = [entry.inference.expected_cosine for entry in table.items.rows]
    assert cosines == sorted(cosines, reverse=True)
    assert known is None


def test_a_guess_is_marked_and_shows_its_share_without_any_hit(user, details, evidence):
    user.use_method("Spelling")
    user.click(user.window.words.infer)
    user.select("tablets")
    assert details.verdict.text().startswith("Guessed from spelling")
    assert "tablet" in words_of(evidence.shares.lines[Evidence.SPELLING].words)
    assert not evidence.hits.isVisible()


def test_the_papers_steps_are_not_passed_off_as_the_fused_vector(user, details, evidence, wordnet):
    assert "vector in use is the Fused method's" in details.fine_tuning.caveat.text()
    assert "used" not in evidence.related.heading.text()
    assert "dropped" not in evidence.hits.text.toPlainText()
    user.use_method("Fine")
    assert details.fine_tuning.caveat.isHidden()


def test_a_hit_can_be_excluded_and_restored(user, evidence):
    before, text = shown(user).vector, evidence.hits.text
    for excluded in (True, False):
        text.anchorClicked.emit(QUrl("#0"))
        user.wait()
        assert ("Restore" in text.toPlainText()) == excluded
        assert np.allclose(shown(user).vector, before) != excluded


def test_an_excluded_word_stays_in_view_and_can_be_restored(user, evidence):
    before, leading = shown(user).vector, evidence.shares.lines[Evidence.TITLES].words
    word = leading.item(0).text()
    leading.item(0).setCheckState(Qt.Unchecked)
    user.wait()
    assert word not in words_of(leading)
    assert words_of(evidence.shares.excluded) == [word]
    assert not np.allclose(shown(user).vector, before)
    evidence.shares.excluded.item(0).setCheckState(Qt.Checked)
    user.wait()
    np.testing.assert_allclose(shown(user).vector, before)


def test_a_related_word_can_be_unticked(user, evidence, wordnet):
    table = evidence.related.table
    word = user.read(table)[0][1]
    table.setCurrentIndex(table.model().index(0, 0))
    user.qtbot.keyClick(table, Qt.Key_Space)
    user.wait()
    assert words_of(evidence.shares.excluded) == [word]


def test_edits_move_the_neighbours_survive_inference_and_are_exported(
    user, details, evidence, tmp_path
):
    nearest = details.nearest.text()
    user.enter(evidence.edit_bar.related, "piano")
    user.enter(evidence.edit_bar.definition, "a drum or a guitar")
    assert details.nearest.text() != nearest
    edited = shown(user)
    user.window.words.advanced.editors["epochs"].widget.setValue(3)
    user.wait()
    assert shown(user) is not edited
    assert {"piano", "drum"} <= set(words_of(evidence.shares.lines[Evidence.EDITS].words))
    user.export(tmp_path / "new.txt")
    exported = read_vectors(tmp_path / "new.txt")
    np.testing.assert_allclose(exported["warfarin"], edited.vector, atol=1e-5)
    user.click(evidence.edit_bar.clear)
    assert details.nearest.text() == nearest
    assert evidence.edit_bar.definition.text() == ""


def test_a_word_of_the_base_can_be_edited_even_without_refining(user, evidence):
    user.window.words.advanced.editors["refine"].widget.click()
    user.select("drug")
    user.enter(evidence.edit_bar.related, "piano")
    assert shown(user).status == "refined"
    assert user.statuses[-1] == "edited"


def test_a_related_word_that_the_base_lacks_is_refused(user, evidence):
    user.enter(evidence.edit_bar.related, "piano, harpsichord")
    assert "lacks “harpsichord”" in user.notices
    assert user.window.workspace.corrections.edits == Edits()


def test_an_added_word_that_a_new_base_lacks_stops_nothing(user, evidence, starter):
    user.enter(evidence.edit_bar.related, "chord")
    user.window.workspace.base.set(Vectors(starter.words[:-1], starter.matrix[:-1]), "smaller")
    user.click(user.window.words.infer)
    assert "not inferred" not in user.statuses
    assert not user.notices


def test_a_batch_that_began_before_an_edit_does_not_undo_it(user, monkeypatch, gate):
    workspace, infer, begun = user.window.workspace, Inferrer.infer, threading.Event()

    def slow_unless_edited(self, word, *, edits, monitor):
        if edits == Edits():
            begun.set()
            gate.wait()
        return infer(self, word, edits=edits)

    monkeypatch.setattr(Inferrer, "infer", slow_unless_edited)
    user.window.words.advanced.editors["epochs"].widget.setValue(3)
    user.qtbot.waitUntil(begun.is_set)
    workspace.corrections.add_words("piano")
    user.qtbot.waitUntil(lambda: not workspace.words.editing.current)
    gate.set()
    user.wait()
    assert shown(user).shares[0].evidence == Evidence.EDITS
