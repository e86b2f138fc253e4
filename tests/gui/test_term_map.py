from itertools import combinations

import numpy as np
import pytest
from lxml import etree
from PySide6.QtCore import QPoint, QPointF, QRectF, Qt
from PySide6.QtGui import QImage, QTextDocumentFragment, QWheelEvent
from PySide6.QtWidgets import QApplication, QToolTip

from rarevec import Edits, Monitor
from rarevec.terms.map import make_map
from rarevec_gui.panels.words.map import MapView
from rarevec_gui.plots.term_map import TermMapPlot
from rarevec_gui.state import term_map
from tests.gui.conftest import MEDICINE, MUSIC

MARKUP = "<b>北京</b> &amp;"
TOPICS = np.arange(300) % 3
WORDS = [MARKUP, *(f"word{number}" for number in range(1, 300))]


@pytest.fixture(scope="module")
def planted():
    vectors = 3 * np.eye(20)[TOPICS] + 0.3 * np.random.default_rng(0).normal(size=(300, 20))
    return make_map(WORDS, np.float32(vectors), Monitor())


@pytest.fixture
def plot(qtbot, theme, planted):
    plot = TermMapPlot()
    qtbot.addWidget(plot)
    plot.resize(600, 500)
    plot.show()
    plot.show_map(planted)
    plot.picks = []
    plot.chosen.connect(plot.picks.append)
    return plot


def at(plot, row):
    return QPointF(*plot.scene.pixels[row]).toPoint()


def drag(qtbot, plot, start, end, keys=Qt.NoModifier):
    qtbot.mousePress(plot, Qt.LeftButton, keys, start)
    qtbot.mouseMove(plot, end)
    qtbot.mouseRelease(plot, Qt.LeftButton, keys, end)


def test_a_clusters_name_and_a_box_choose_the_words_that_pass_the_filter(qtbot, plot):
    label = next(each for each in plot.labels if each.cluster == plot.scene.map.cluster_of[1])
    qtbot.mouseClick(plot, Qt.LeftButton, pos=label.box.center().toPoint())
    plot.light(np.arange(100))
    points = plot.scene.pixels[TOPICS == 2]
    corners = (QPointF(*each).toPoint() for each in (points.max(0) + 2, points.min(0) - 2))
    drag(qtbot, plot, *corners, Qt.ShiftModifier)
    assert plot.picks == [WORDS[1::3], WORDS[2:100:3]]


def test_the_wheel_zooms_on_the_pointer_and_words_take_the_place_of_names(qtbot, plot):
    place, start = QPointF(*plot.scene.pixels[0]), plot.scene.pixels
    how = (QPoint(), QPoint(0, 720), Qt.NoButton, Qt.NoModifier, Qt.NoScrollPhase, False)
    QApplication.sendEvent(plot, QWheelEvent(place, place, *how))
    assert plot.scene.pixels[0] == pytest.approx(start[0])
    before = at(plot, 0)
    drag(qtbot, plot, before, QPoint(300, 250))
    assert (at(plot, 0), plot.picks) == (QPoint(300, 250), [])
    qtbot.waitUntil(lambda: all(label.cluster is None for label in plot.labels))
    assert plot.labels[0].lines == [MARKUP]
    assert len(plot.labels) > 20
    assert not any(a.box.intersects(b.box) for a, b in combinations(plot.labels, 2))
    assert all(QRectF(plot.rect()).contains(label.box) for label in plot.labels)
    qtbot.mouseMove(plot, QPoint(299, 250))
    assert QTextDocumentFragment.fromHtml(QToolTip.text()).toPlainText() == MARKUP
    qtbot.mouseClick(plot, Qt.LeftButton, pos=at(plot, 0))
    assert plot.picks == [[MARKUP]]
    qtbot.keyClick(plot, Qt.Key_Home)
    assert plot.scene.pixels == pytest.approx(start)


@pytest.mark.parametrize("zoom", [1, 1.5, 3, 12])
def test_no_label_covers_a_point(plot, planted, zoom):
    plot.mark(np.array([7]))
    scene = plot.scene.looking_at(planted.points[7] if zoom > 1 else plot.scene.centre, zoom)
    labels, reach = scene.labels(), scene.radius
    assert labels[0].lines == ["word7"]
    assert len(labels) >= (4 if zoom == 1 else 2)
    dots = [QRectF(x - reach, y - reach, 2 * reach, 2 * reach) for x, y in scene.pixels.tolist()]
    assert not [label for label in labels if any(map(label.box.intersects, dots))]
    assert not any(a.box.intersects(b.box) for a, b in combinations(labels, 2))


def test_a_drawing_has_every_dot_and_the_words_as_they_are(plot, tmp_path):
    plot.scene.save(tmp_path / "map.svg", Monitor())
    assert len(list(etree.parse(tmp_path / "map.svg").iter("{*}circle"))) == len(WORDS)
    plot.zoom_to(np.array([0]))
    plot.light(np.array([0]))
    plot.scene.save(tmp_path / "map.svg", Monitor())
    assert (
        "".join(each.text for each in etree.parse(tmp_path / "map.svg").iter("{*}text")) == MARKUP
    )


@pytest.fixture
def view(user, vectors, wordnet):
    """Not yet shown. Every word of the base is listed, with its vector."""
    user.use_method("Coarse")
    user.drop(vectors)
    user.infer(", ".join(MEDICINE + MUSIC))
    view = MapView(user.window.workspace)
    user.window.words.layout().addWidget(view, 9)
    view.hide()
    return view


def show(user, view):
    view.show()
    user.wait()


def test_the_map_is_made_when_looked_at_and_is_linked_to_the_list(user, view, tmp_path):
    picks = []
    view.chosen.connect(picks.append)
    view.show_only(MUSIC)
    view.show_selection(["clot", "not listed"])
    user.wait()
    assert view.model.value is None
    show(user, view)
    scene = view.plot.scene
    assert (scene.is_lit.tolist(), scene.marked.tolist()) == ([False] * 8 + [True] * 8, [2])
    user.enter(view.search, "DR")
    assert picks == [["drug", "drum"]]
    for _ in range(12):
        user.qtbot.keyClick(view.plot, Qt.Key_Plus)
    hidden = int(view.plot.scene.in_view.argmin())
    assert not view.plot.scene.in_view[hidden]
    view.show_selection([scene.map.words[hidden]])
    assert view.plot.scene.in_view[hidden]
    assert len(picks) == 1
    user.choose("Dark theme")
    size = view.plot.size()
    view.save.click()
    user.pick_file(tmp_path / "figure")
    user.choose("System theme")
    image = QImage(str(tmp_path / "figure.png"))
    assert (image.size(), image.pixelColor(0, 0).name()) == (size * 4, "#ffffff")


def test_an_edit_moves_one_word_and_keeps_the_zoom(user, view):
    show(user, view)
    user.qtbot.keyClick(view.plot, Qt.Key_Plus)
    before = view.plot.scene.pixels
    user.window.workspace.words.edit({"drug": Edits(added_words=("guitar",))})
    user.wait()
    assert (view.plot.scene.pixels != before).any(axis=1).tolist() == [True] + [False] * 15


def test_a_map_of_an_earlier_list_never_lands(user, view, gate, monkeypatch):
    monkeypatch.setattr(term_map, "make_map", lambda *given: [make_map(*given), gate.wait()][0])
    workspace, sizes = user.window.workspace, []
    view.model.changed.connect(
        lambda: sizes.append(view.model.value and len(view.model.value.words))
    )
    view.show()
    user.qtbot.wait(50)
    workspace.corrections.remove(np.array([5]))
    workspace.jobs.cancel_shown()
    gate.set()
    user.wait()
    user.click(view.again)
    workspace.corrections.remove(np.arange(16))
    assert sizes == [15, None]
