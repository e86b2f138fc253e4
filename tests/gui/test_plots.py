import numpy as np
import pytest
from lxml import etree
from PySide6.QtGui import QImage

from rarevec import FileError
from rarevec.inference.neighbours import Neighbourhood
from rarevec_gui.plots.canvas import round_numbers, series_colour
from rarevec_gui.plots.fine_tuning import thinned
from rarevec_gui.plots.plot import WordMap
from tests.gui.looking import painted

pytestmark = pytest.mark.styled

MARKUP = "<b>a</b> &amp;"


@pytest.fixture
def plot(qtbot, theme):
    plot = WordMap()
    qtbot.addWidget(plot)
    plot.resize(480, 420)
    plot.show()
    points = np.float32([[0, 0], [1, 1]])
    plot.show_neighbourhood(Neighbourhood(MARKUP, [("clot", 0.5)], points, 1.0))
    return plot


def test_a_drawing_holds_the_words_as_they_are(plot, tmp_path):
    plot.save(tmp_path / "map.SVG")
    texts = etree.parse(tmp_path / "map.SVG").iter("{*}text")
    assert [text.text for text in texts] == [MARKUP, "clot"]


def test_an_image_is_enlarged_and_holds_the_marks(plot, tmp_path):
    plot.save(tmp_path / "map.png")
    image = QImage(str(tmp_path / "map.png"))
    assert image.width() == 1920
    pixels = np.frombuffer(image.constBits(), np.uint32)
    assert {series_colour(0).rgb(), series_colour(1).rgb()} <= set(np.unique(pixels).tolist())


def test_a_place_that_cannot_be_written_is_named(plot, tmp_path):
    with pytest.raises(FileError, match="no folder"):
        plot.save(tmp_path / "gone" / "map.png")


def test_no_label_of_a_crowded_neighbourhood_covers_a_point(plot):
    points = np.random.default_rng(0).normal(size=(21, 2)).astype(np.float32) ** 3
    nearest = [(f"neighbour {number}", 0.5) for number in range(20)]
    plot.show_neighbourhood(Neighbourhood("word", nearest, points, 1.0))
    canvas = painted(plot)
    texts, boxes = zip(*canvas.labels, strict=True)
    dots = [canvas.at(x, y) for x, y in points.tolist()]
    assert len(texts) == len(points)
    assert not any(box.adjusted(-4, -4, 4, 4).contains(dot) for box in boxes for dot in dots)


def test_ticks_are_round_numbers():
    assert round_numbers(-3, 104, 5) == [0, 50, 100]
    assert round_numbers(0.71, 0.9, 4) == pytest.approx([0.75, 0.8, 0.85, 0.9])


def test_thinning_keeps_a_short_run_whole_and_the_ends_of_a_long_one():
    assert thinned(3, 10).tolist() == [0, 1, 2, 3]
    assert thinned(100_000, 3).tolist() == [0, 50_000, 100_000]
