from itertools import combinations

import pytest
from PySide6.QtCore import QPointF, Qt
from PySide6.QtWidgets import QApplication, QGraphicsView, QLabel

from rarevec.cli.main import main
from tests.comparison.halves import TRADED, lines, text, topic_of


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


def test_from_the_empty_page_to_the_commands_table_and_a_figure(user, page, write, tmp_path):
    assert "Add two corpora" in said(page)
    paths = write("a.txt", text(0)), write("b.txt", text(1, traded=True))
    for path in paths:
        assert not page.compare.isEnabled()
        user.press("Add files…")
        user.pick_file(path)
        assert page.isVisible()
    user.click(page.compare)
    assert {row[0] for row in user.read(page.results.table)[:4]} == set(TRADED)
    user.click(page.save)
    user.pick_file(tmp_path / "window.csv")
    assert "Exported 120 words" in user.notices
    with pytest.raises(SystemExit):
        main(["compare", *map(str, paths), "-o", str(tmp_path / "command.csv")])
    assert (tmp_path / "window.csv").read_bytes() == (tmp_path / "command.csv").read_bytes()
    page.results.plot.save(tmp_path / "figure.svg")
    drawing = (tmp_path / "figure.svg").read_text("utf-8")
    assert all(f">{word}<" in drawing for word in TRADED)
    assert "Difference in meaning" in drawing


def test_the_figure_and_the_search_box_select_a_word(user, page, halves):
    user.click(page.compare)
    results, words = page.results, user.window.workspace.comparison.result.words
    plot, view = results.plot, results.plot.findChild(QGraphicsView)
    assert not any(a[1].intersects(b[1]) for a, b in combinations(plot.labels.placed, 2))

    def click(point):
        place = view.mapFromScene(plot.area.vb.mapToScene(QPointF(point)))
        user.qtbot.mouseClick(view.viewport(), Qt.LeftButton, pos=place)
        return results.table.selected_rows()[0].term

    page.find_word.setText(words[-1].term.upper())
    user.wait()
    assert results.table.selected_rows() == [words[-1]]
    (one, box, _), (other, _, dot) = plot.labels.placed[1:3]
    assert (click(box.center()), click(dot)) == (one, other)
    for side, meant in zip(results.sides, (other, TRADED[other]), strict=True):
        neighbours = side.text.toPlainText().splitlines()[0].removeprefix("Neighbours: ")
        assert set(neighbours.split(", ")) < set(topic_of(meant))
    assert " <b>." in results.sides[0].text.toPlainText()
    page.find_word.setText("no such word")
    user.wait()
    assert results.sides[0].text.toPlainText() == ""


def test_groups_of_one_table(user, page, write, workspace):
    parts = {"Red": lines(0), "Green": lines(1, traded=True), "Blue": lines(2, count=300)}
    rows = (f"{party},1990,{line}\n" for party, some in parts.items() for line in some)
    user.drop(table := write("talk.csv", "party,year,text\n" + "".join(rows)))
    assert "Choose the column" in said(page)
    pick(user, page.column, "year")
    assert "only the value “1990”" in said(page)
    pick(user, page.column, "party")
    pick(user, page.groups[0], "Green")
    assert [box.currentText() for box in page.groups] == ["Green (700 rows)", "Red (700 rows)"]
    pick(user, page.groups[1], "All other rows")
    user.click(page.compare)
    assert "party: not Green" in page.results.sides[1].heading.text()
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
    model.choose(first=model.corpora[1])
    hold.release()
    user.wait()
    assert model.result is None
    user.choose("Compare corpora")
    assert model.result.names == ("b.txt", "a.txt")
    workspace.base.use_starter()
    user.wait()
    assert page.results.isVisible()
    workspace.corpora.remove(model.corpora[0])
    QApplication.processEvents()
    assert not page.results.isVisible()
    assert "Add a second corpus" in said(page)


def test_too_little_text_gets_a_notice(user, page, write):
    user.drop(write("a.txt", text(0)), write("b.txt", text(1, count=20)))
    user.click(page.compare)
    assert "too little text in b.txt" in user.notices
    assert "Press Compare" in said(page)
