import threading

import numpy as np
import pytest
from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import QDesktopServices

from rarevec import Edits, Evidence, Hit, Monitor, SourceError, Vectors, read_vectors
from rarevec.project.recipe import Recipe
from rarevec.project.refs import BaseRef

pytestmark = pytest.mark.usefixtures("fused")


@pytest.fixture
def details(user):
    return user.window.words.details


@pytest.fixture
def evidence(details):
    return details.evidence


class Remote:
    """Stands in for an online source."""

    name = "Remote"

    def __init__(self):
        self.asked, self.hits, self.is_down = [], [], False

    def search(self, word, limit, monitor):
        self.asked.append(word)
        if self.is_down:
            raise SourceError("It did not <b>answer</b>.")
        return self.hits[:limit]


@pytest.fixture
def remote(monkeypatch):
    remote, inferrer = Remote(), Recipe.open
    monkeypatch.setattr(
        Recipe, "open", lambda self, monitor: inferrer(self, monitor).varied(sources=[remote])
    )
    return remote


def links(browser):
    """The text and the target of each link."""
    found, block = [], browser.document().begin()
    while block.isValid():
        for each in block.textFormats():
            if href := each.format.anchorHref():
                found.append((block.text()[each.start : each.start + each.length], QUrl(href)))
        block = block.next()
    return found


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
    assert f"{inference.confidence} · {int(100 * inference.chance)}%" in details.verdict.text()


def test_confidence_sorts_by_the_chance(user):
    table = user.window.words.list.table
    table.sortByColumn(6, Qt.DescendingOrder)
    *chances, known = [entry.inference.chance for entry in table.items.rows]
    assert chances == sorted(chances, reverse=True)
    assert known is None


def test_a_guess_is_marked_and_shows_its_share_without_any_hit(user, details, evidence):
    user.use_method("Spelling")
    user.click(user.window.words.infer)
    user.select("tablets")
    assert details.verdict.text().startswith("Guessed from spelling")
    assert "tablet" in words_of(evidence.shares.lines[Evidence.SPELLING].words)
    assert not evidence.hits.isVisible()


def test_the_fused_method_drops_only_the_title_that_has_a_noise_word(evidence):
    assert "·  dropped" not in evidence.hits.text.toPlainText()
    assert "title dropped: has the noise word “dictionary”" in evidence.hits.text.toPlainText()


def test_a_hit_can_be_excluded_and_restored(user, evidence):
    before, text = shown(user).vector, evidence.hits.text
    for excluded in (True, False):
        text.anchorClicked.emit(QUrl("use:0"))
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
    np.testing.assert_allclose(shown(user).vector, before, atol=1e-5)


def test_a_kind_of_evidence_can_be_switched_off_and_on(user, details, evidence):
    before, line = shown(user), evidence.shares.lines[Evidence.TITLES]
    user.click(line.use)
    assert Evidence.TITLES not in [share.evidence for share in shown(user).shares]
    assert (line.use.isChecked(), line.percent.text()) == (False, "0%")
    user.click(line.use)
    assert [share.share for share in shown(user).shares] == pytest.approx(
        [share.share for share in before.shares]
    )


def test_edits_move_the_neighbours_survive_inference_and_are_exported(
    user, details, evidence, tmp_path
):
    nearest = details.nearest.text()
    user.enter(evidence.edit_bar.related, "piano")
    user.enter(evidence.edit_bar.definition, "a drum or a guitar")
    assert details.nearest.text() != nearest
    edited = shown(user)
    user.window.words.advanced.editors["hits"].widget.setValue(99)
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
    assert "“harpsichord” cannot be a related word" in user.notices
    assert user.window.workspace.corrections.edits == Edits()


def test_an_added_word_that_a_new_base_lacks_stops_nothing(user, evidence, starter):
    user.enter(evidence.edit_bar.related, "chord")
    user.window.workspace.base.use(
        BaseRef.trained(Vectors(starter.words[:-1], starter.matrix[:-1]), "smaller").checked(
            Monitor()
        )
    )
    user.click(user.window.words.infer)
    assert "not inferred" not in user.statuses
    assert not user.notices


def test_a_batch_that_began_before_an_edit_does_not_undo_it(user, before_each_word, gate):
    workspace, begun = user.window.workspace, threading.Event()

    def slow_unless_edited(word, edits):
        if edits == Edits():
            begun.set()
            gate.wait()

    user.select("zither")
    user.window.words.advanced.editors["hits"].widget.setValue(99)
    user.select("warfarin")
    before_each_word(slow_unless_edited)
    user.click(user.window.words.infer, wait=False)
    user.qtbot.waitUntil(begun.is_set)
    workspace.corrections.add_words("piano")
    user.qtbot.waitUntil(lambda: not workspace.words.editing.current)
    gate.set()
    user.wait()
    assert shown(user).shares[0].evidence == Evidence.EDITS


def test_every_edit_can_be_undone_and_redone_from_another_word(user, workspace, evidence):
    corrections, states = workspace.corrections, [shown(user).vector]
    for edit in (
        lambda: corrections.use_hit(shown(user).hits[0].hit, False),
        lambda: corrections.use_word("clot", False),
        lambda: corrections.add_words("piano"),
        lambda: user.enter(evidence.edit_bar.definition, "a drum"),
        corrections.clear,
    ):
        edit()
        user.wait()
        assert not np.allclose(shown(user).vector, states[-1])
        states.append(shown(user).vector)
    user.select("zither")
    for expected in states[-2::-1]:
        user.click(evidence.edit_bar.undo)
        np.testing.assert_allclose(shown(user).vector, expected, atol=1e-5)
    assert not evidence.edit_bar.undo.isEnabled()
    corrections.undo_stack.setIndex(4)
    user.wait()
    np.testing.assert_allclose(shown(user).vector, states[4], atol=1e-5)
    assert evidence.edit_bar.definition.text() == "a drum"


def test_only_web_addresses_are_links(user, workspace, evidence, remote, monkeypatch):
    places = ["https://example.org/a?b=1", "file:///a.exe", "javascript:go()", "http:", "a.txt"]
    remote.hits = [Hit(f"Clot {n}", "An oboe", "Remote", place) for n, place in enumerate(places)]
    opened = []
    monkeypatch.setattr(QDesktopServices, "openUrl", opened.append)
    workspace.words.show("oboe")
    user.wait()
    [(text, target)] = [link for link in links(evidence.hits.text) if link[0] != "Exclude"]
    evidence.hits.text.anchorClicked.emit(target)
    assert (text, opened) == ("example.org", [QUrl(places[0])])
    assert "file:///a.exe" in evidence.hits.text.toPlainText()


def test_many_results_come_in_pages(user, workspace, evidence, remote):
    remote.hits = [Hit(f"Clot {number}", "An oboe", "Remote") for number in range(80)]
    workspace.words.show("oboe")
    user.wait()
    text = evidence.hits.text
    text.anchorClicked.emit(dict(links(text))["More results"])
    text.anchorClicked.emit(links(text)[0][1])
    user.wait()
    assert workspace.corrections.edits.excluded_hits == {remote.hits[50]}
    assert [name for name, _ in links(text)] == ["Restore", *["Exclude"] * 29, "Earlier results"]


@pytest.mark.parametrize(("word", "status"), [("zzqq", "failed"), ("bloodclot", "incomplete")])
def test_a_failed_search_is_shown_in_place_and_can_be_tried_again(
    user, workspace, details, remote, word, status
):
    remote.is_down = True
    workspace.words.show(word)
    user.wait()
    assert user.statuses[-1] == status
    assert "It did not <b>answer</b>." in details.summary.text()
    remote.is_down, remote.hits = False, [Hit("Blood clot", f"A dose of {word}", "Remote")]
    user.click(details.again)
    assert user.statuses[-1] == "inferred"
    assert not details.again.isVisible()


def test_looking_at_words_sends_nothing_to_an_online_source(user, details, remote, wordnet):
    user.add_words("confidential")
    for word in user.listed:
        user.select(word)
        for tab in range(details.tabs.count()):
            details.tabs.setCurrentIndex(tab)
            user.wait()
        details.story.settings.editors["epochs"].widget.stepUp()
    user.wait()
    assert remote.asked == []
