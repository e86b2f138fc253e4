import threading
from dataclasses import replace
from itertools import combinations

import pytest
from PySide6.QtCore import Qt

from rarevec import Inferrer, Method, Monitor
from rarevec.lexicons.wordnet import WordNetMissingError
from rarevec.vectors.arrays import cosine
from tests.gui.looking import painted

pytestmark = pytest.mark.usefixtures("fused")


@pytest.fixture
def view(user, wordnet):
    details = user.window.words.details
    details.tabs.setCurrentWidget(details.neighbours)
    user.wait()
    return details.neighbours


def columns(user, view):
    titles = [column.title for column in view.table.items.columns]
    return dict(zip(titles, zip(*user.read(view.table), strict=True), strict=True))


def test_each_column_has_the_nearest_words_of_that_methods_vector(user, workspace, view, starter):
    shown, inferrer = columns(user, view), workspace.project.recipe.open(Monitor())
    assert list(shown) == ["Fused (in use)", "Spelling", "Context", "Fine", "Coarse"]
    for title, method in (("Fused (in use)", Method.FUSED), ("Coarse", Method.COARSE)):
        other = inferrer.varied(settings=replace(inferrer.settings, method=method))
        vector = other.infer("warfarin").vector
        assert list(shown[title]) == sorted(starter, key=lambda w: -cosine(starter[w], vector))
    view.with_new_words.click()
    user.wait()
    assert "zither" in columns(user, view)["Fine"]


def test_a_refined_word_shows_its_old_neighbours_too(user, workspace, view, starter):
    user.select("drug")
    assert list(columns(user, view)) == ["The base (in use)"]
    workspace.corrections.add_words("piano")
    user.wait()
    assert columns(user, view)["The base"][0] == starter.most_similar("drug", 1)[0][0]


def test_a_click_maps_that_method_and_compares_that_word(user, workspace, view, starter):
    user.window.resize(1280, 900)
    cell = view.table.items.index(1, 4)
    view.table.setCurrentIndex(cell)
    user.wait()
    labels = painted(view.map).labels
    assert [text for text, *_ in labels] == ["warfarin", *columns(user, view)["Coarse"]]
    assert not any(one[1].intersects(other[1]) for one, other in combinations(labels, 2))
    expected = cosine(workspace.inspection.inference.vector, starter[cell.data()])
    assert view.similarity.answer.text() == f"{expected:.3f}"


def test_any_two_words_can_be_compared(user, view, starter):
    bar = view.similarity
    user.enter(bar.first, "Piano")
    user.enter(bar.second, "clot")
    assert bar.answer.text() == f"{cosine(starter['piano'], starter['clot']):.3f}"
    user.enter(bar.second, "<b>oboe")
    assert bar.answer.text() == "“<b>oboe” has no vector yet."


def test_a_method_that_cannot_run_says_why_in_its_column(user, view, monkeypatch):
    def missing(self, word, *, edits, monitor):
        raise WordNetMissingError

    monkeypatch.setattr(Inferrer, "infer", missing)
    user.select("zither")
    assert set(columns(user, view)["Fine"]) == {"–"}
    assert "WordNet" in view.table.items.index(0, 3).data(Qt.ToolTipRole)
    assert not user.notices


def test_neighbours_of_an_earlier_word_never_land(user, workspace, view, monkeypatch, gate):
    infer, begun = Inferrer.infer, threading.Event()

    def late(self, word, *, edits, monitor):
        begun.set()
        gate.wait()
        return infer(self, word)

    user.select("zither")
    expected = columns(user, view)
    monkeypatch.setattr(Inferrer, "infer", late)
    workspace.words.select("warfarin")
    user.qtbot.waitUntil(begun.is_set)
    workspace.words.select("zither")
    gate.set()
    user.wait()
    assert columns(user, view) == expected
