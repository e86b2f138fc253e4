from itertools import combinations
from xml.etree import ElementTree

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QApplication, QLabel

from rarevec.cli.main import main
from tests.comparison.halves import MOVED, STEADY, TRADED, lines, text, topic_of, years_table


@pytest.fixture
def page(user, starter):
    user.window.resize(1280, 720)
    user.choose("Compare")
    return user.window.comparison


@pytest.fixture
def halves(user, page, write):
    paths = write("a.txt", text(0).replace(".", " <b>.")), write("b.txt", text(1, traded=True))
    user.drop(*paths)
    return paths


def said(page):
    return " ".join(label.text() for label in page.findChildren(QLabel) if label.isVisible())


def pick(user, box, start):
    box.setCurrentIndex(box.findText(start, Qt.MatchStartsWith))
    box.activated.emit(box.currentIndex())
    user.wait()


def pick_figure(user, view, size, path):
    view.picture.setCurrentText(size)
    user.click(view.save_figure)
    user.pick_file(path)


def crosses(view):
    """Whether a label of the figure covers a point or another label."""
    view.plot.grab()
    boxes = [box for _, box in view.plot.canvas.labels]
    dots = [box.topLeft() for box, _ in view.plot.canvas.spots if box.isEmpty()]
    assert boxes
    assert dots
    covers = any(box.contains(dot) for box in boxes for dot in dots)
    return covers or any(a.intersects(b) for a, b in combinations(boxes, 2))


def test_from_a_dropped_table_to_the_commands_table_and_a_figure(user, page, write, tmp_path):
    user.drop(table := write("talk.csv", years_table()))
    assert (page.column.currentText(), page.bin.currentText()) == ("year", "5")
    user.enter(page.words, f"{MOVED}, {STEADY}, <b>")
    view = page.trends
    assert "between 1985–1989 and 1990–1994" in view.summary.text()
    assert "party: " in view.use.toPlainText()
    assert not crosses(view)
    assert user.window.size().toTuple() == (1280, 720)
    user.click(view.save)
    user.pick_file(tmp_path / "window.csv")
    with pytest.raises(SystemExit):
        main(
            [
                "trend",
                str(table),
                MOVED,
                STEADY,
                "<b>",
                "--by=year",
                "--bin=5",
                "-o",
                str(tmp_path / "c.csv"),
            ]
        )
    assert (tmp_path / "window.csv").read_bytes() == (tmp_path / "c.csv").read_bytes()

    view.title.setText("Rivers & <i>")
    view.named.setText(STEADY)
    pick_figure(user, view, "16 x 10 cm", tmp_path / "figure.svg")
    drawing = ElementTree.parse(tmp_path / "figure.svg").getroot()
    assert float(drawing.get("width").removesuffix("mm")) == pytest.approx(160, abs=0.2)
    assert {"Rivers & <i>", STEADY, MOVED} & set(drawing.itertext()) == {"Rivers & <i>", STEADY}
    pick_figure(user, view, "900 × 500 px", tmp_path / "figure.png")
    assert QImage(tmp_path / "figure.png").size().toTuple() == (900, 500)
    user.click(view.cite)
    assert "in bins of 5" in QApplication.clipboard().text()


def test_a_project_keeps_its_comparisons(user, page, write, workspace, tmp_path):
    user.drop(write("talk.csv", years_table()))
    page.where.setText("party=Red; year>=1980")
    user.enter(page.words, MOVED)
    before = workspace.comparison.result.records()
    assert before[0]["groups"][0]["name"] == "1980–1984"
    page.where.clear()
    user.enter(page.words, STEADY)
    user.save(tmp_path / "work.rarevec")
    user.choose("New project")
    assert not workspace.comparison.kept
    user.drop(tmp_path / "work.rarevec")
    user.choose("Compare")
    pick(user, page.kept, f"1. {MOVED}")
    assert workspace.comparison.result.records() == before
    assert (page.words.text(), page.where.text()) == (MOVED, "party=Red; year>=1980")
    user.click(page.forget)
    assert [kept.settings.words for kept in workspace.comparison.kept] == [(STEADY,)]
    user.enter(page.where, "party=Pink")
    assert "no value “Pink”" in said(page)


def test_the_figure_and_the_search_box_select_a_word(user, page, halves):
    user.click(page.compare)
    results, words = page.results, user.window.workspace.comparison.result.words
    assert {row[0] for row in user.read(results.table)[:4]} == set(TRADED)
    assert not crosses(results)
    page.find_word.setText(words[-1].term.upper())
    user.wait()
    assert results.table.selected_rows() == [words[-1]]
    term, box = results.plot.canvas.labels[1]
    user.qtbot.mouseClick(results.plot, Qt.LeftButton, pos=box.center().toPoint())
    assert results.table.selected_rows()[0].term == term
    for side, meant in zip(results.sides, (term, TRADED[term]), strict=True):
        neighbours = side.toPlainText().partition("Neighbours: ")[2].splitlines()[0]
        assert set(neighbours.split(", ")) < set(topic_of(meant))
    assert " <b>." in results.sides[0].toPlainText()
    page.find_word.setText("no such word")
    user.wait()
    assert "Not found" in results.sides[0].toPlainText()


def test_groups_of_one_table(user, page, write, workspace):
    parts = {"Red": lines(0), "Green": lines(1, traded=True), "Blue": lines(2, count=300)}
    rows = (f"{party},1990,{line}\n" for party, some in parts.items() for line in some)
    user.drop(table := write("talk.csv", "party,year,text\n" + "".join(rows)))
    pick(user, page.kind, "Two sides")
    pick(user, page.column, "year")
    assert "only the value “1990”" in said(page)
    pick(user, page.column, "party")
    pick(user, page.groups[0], "Green")
    pick(user, page.groups[1], "All other rows")
    user.click(page.compare)
    assert "party: not Green" in page.results.sides[1].toPlainText()
    assert {row[0] for row in user.read(page.results.table)[:4]} == set(TRADED)
    workspace.comparison.save(table)
    user.wait()
    assert "one of the inputs" in user.notices


def test_a_result_never_outlives_its_sides(user, page, halves, workspace, hold):
    model = workspace.comparison
    hold.arm(workspace.jobs, "Finding")
    user.click(page.compare, wait=False)
    hold.wait()
    assert "Comparing…" in said(page)
    model.choose_group(0, "b.txt")
    hold.release()
    user.wait()
    assert model.result is None
    user.choose("Compare corpora")
    assert model.result.names == ("b.txt", "a.txt")
    workspace.base.use_starter()
    user.wait()
    assert page.results.isVisible()
    workspace.corpora.remove(model.corpora["a.txt"])
    user.wait()
    assert not page.results.isVisible()
    assert "Add a second corpus" in said(page)
    pick(user, page.kept, "1.")
    assert "needs a.txt" in user.notices


def test_too_little_text_gets_a_notice(user, page, write):
    user.drop(write("a.txt", text(0)), write("b.txt", text(1, count=20)))
    user.click(page.compare)
    assert "too little text in b.txt" in user.notices
    assert "Press Compare" in said(page)


def test_two_sides_begin_as_the_largest_groups(user, page, write):
    parties = ["Amber", *["Blue"] * 2, *["Green"] * 3, "Teal"]
    rows = (f"{party},The otter swims past stone {at}.\n" for at, party in enumerate(parties))
    user.drop(write("talk.csv", "party,text\n" + "".join(rows)))
    pick(user, page.kind, "Two sides")
    assert [box.currentText() for box in page.groups] == ["Blue", "Green"]
