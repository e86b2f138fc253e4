import pytest
from PySide6.QtCore import Qt

from tests.gui.story import open_story
from tests.mock_server import Answer
from tests.search.services import answer_with_titles

pytestmark = pytest.mark.usefixtures("fused")


@pytest.fixture
def details(user):
    return user.window.words.details


@pytest.fixture
def story(user, fused):
    return open_story(user)


def test_the_steps_are_the_papers_and_are_not_passed_off_as_the_fused_vector(user, story, wordnet):
    assert "vector in use is the Fused method's" in story.caveat.text()
    user.use_method("Fine")
    assert story.caveat.text() == "This result is the vector in use."
    assert "Drug dictionary  ·  has the noise word" in story.titles.text.toPlainText()
    senses = wordnet.senses("clot")
    assert [None, "clot", f"2 ÷ {senses} = {2 / senses:.2f}"] in user.read(story.related.table)
    nearest = user.window.words.details.nearest.text()
    assert story.nearest.text().partition(":")[2] == nearest.partition(":")[2] != ""


def test_an_unticked_word_leaves_the_tuning(user, workspace, story):
    table, playback = story.related.table, workspace.inspection.playback
    word = playback.replay.tuning.words[0]
    table.setCurrentIndex(table.model().index(0, 0))
    user.qtbot.keyClick(table, Qt.Key_Space)
    user.wait()
    assert workspace.corrections.edits.excluded_words == {word}
    assert word not in playback.replay.tuning.words


def test_narrow_the_story_only_leads_to_the_wide_view(user, details):
    assert details.tabs.currentWidget() is details.evidence
    assert details.minimumSizeHint().width() <= 480
    details.tabs.setCurrentWidget(details.story)
    assert not details.story.fine_tuning.isVisible()
    user.click(details.story.widen)
    assert details.story.fine_tuning.isVisible()
    assert not user.window.words.list.isVisible()


@pytest.mark.styled
def test_at_the_opening_size_the_steps_are_large_whole_and_in_order(user, story):
    view, table = story.fine_tuning, story.related.table
    steps = [story.titles.text, table, view.slider, view.play]
    lefts = [step.mapTo(story, step.rect().topLeft()).x() for step in steps]
    assert (user.window.width(), lefts) == (1280, sorted(lefts))
    assert min(min(plot.width(), plot.height()) for plot in (view.order, view.cosines)) > 220
    assert table.columnWidth(1) > table.fontMetrics().horizontalAdvance("anticoagulation")
    stops, stop = [], steps[0]
    while stop not in stops:
        stops.append(stop)
        stop = stop.nextInFocusChain()
    assert [stop for stop in stops if stop in steps] == steps


def test_uses_are_shown_for_a_word_without_a_vector(user, workspace, details):
    details.tabs.setCurrentWidget(details.uses_tab)
    workspace.words.add(["daily"])
    user.wait()
    assert workspace.words.selected.inference is None
    assert details.uses.isVisible()
    assert [use.word for use in details.uses.items.rows] == ["daily"] * 6
    workspace.words.add(["weekly"])
    user.wait()
    assert "never uses it" in details.uses_heading.text()


def test_one_click_searches_wikipedia_and_can_be_undone(user, workspace, story, wikipedia):
    workspace.words.show("xqzt")
    user.wait()
    bar, before = story.wikipedia, workspace.inspection.inference.status
    assert bar.note.text() == "Sends only “xqzt” to 127.0.0.1."
    wikipedia.answer(Answer(status=503), answer_with_titles("Piano song", "Drum band"))
    user.click(bar.button)
    assert "503" in bar.note.text()
    assert not workspace.corrections.undo_stack.canUndo()
    user.click(bar.button)
    assert bar.note.text() == "2 results kept with this word."
    assert story.titles.text.toPlainText() == "Piano song\nDrum band"
    assert (workspace.inspection.inference.status, workspace.words.pending) == ("inferred", 0)
    workspace.corrections.undo_stack.undo()
    user.wait()
    assert workspace.inspection.inference.status == before != "inferred"
    assert [request.query["srsearch"] for request in wikipedia.requests] == ['"xqzt"'] * 2
