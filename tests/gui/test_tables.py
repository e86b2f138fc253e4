import csv
import io
import threading

import numpy as np
import pytest
from PySide6.QtCore import QLocale, QPoint, Qt
from PySide6.QtGui import QContextMenuEvent, QGuiApplication
from PySide6.QtWidgets import QApplication

from rarevec.evaluation.tables import Figure, ResultTable, Row
from rarevec_gui.widgets.columns import Column
from rarevec_gui.widgets.table import Table

pytestmark = pytest.mark.styled

ROWS = [
    ("=SUM(A1)", 1234567, -0.123456789, True),
    ('a\ttab, a "quote"\nand a line', 0, np.float32(0.1), False),
    ("北京 1.5", None, float("nan"), None),
]
COLUMNS = [
    Column("Word", lambda row: row[0]),
    Column("Uses", lambda row: row[1], ","),
    Column("Score", lambda row: row[2], ".2f"),
    Column("", lambda row: row[3], on_tick=print),
]
CELLS = [
    ["Word", "Uses", "Score", "Ticked"],
    ["'=SUM(A1)", "1234567", "-0.123456789", "yes"],
    ['a\ttab, a "quote"\nand a line', "0", "0.1", "no"],
    ["北京 1.5", "", "", ""],
]


@pytest.fixture
def table(user):
    table = Table("Scores", COLUMNS)
    table.setParent(user.window)
    table.items.set_rows(ROWS)
    return table


def pasted(user):
    user.wait()
    text = io.StringIO(QGuiApplication.clipboard().text(), newline="")
    return list(csv.reader(text, delimiter="\t"))


def menu_of(table):
    table.contextMenuEvent(QContextMenuEvent(QContextMenuEvent.Mouse, QPoint(), QPoint()))
    return QApplication.activePopupWidget()


def test_the_keys_copy_and_save_numbers_whole_and_text_as_text(user, table, tmp_path):
    user.qtbot.keyClick(table, Qt.Key_C, Qt.ControlModifier | Qt.ShiftModifier)
    assert pasted(user) == CELLS
    user.qtbot.keyClick(table, Qt.Key_C, Qt.ControlModifier)
    assert pasted(user) == CELLS  # With no row selected, the clipboard is left alone.
    table.selectRow(1)
    user.qtbot.keyClick(table, Qt.Key_C, Qt.ControlModifier)
    assert pasted(user) == [CELLS[2]]
    user.qtbot.keyClick(table, Qt.Key_E, Qt.ControlModifier)
    user.pick_file(tmp_path / "scores")
    with (tmp_path / "scores.csv").open(encoding="utf-8-sig", newline="") as file:
        assert list(csv.reader(file)) == CELLS
    assert "scores.csv" in user.notices


def test_copied_numbers_have_the_systems_decimal_point(user, table):
    QLocale.setDefault(QLocale("de"))
    table.copy_all()
    QLocale.setDefault(QLocale.system())
    cells = pasted(user)
    assert (cells[1][2], cells[2][2], cells[3][0]) == ("-0,123456789", "0,1", "北京 1.5")


def test_the_menu_adds_to_a_tables_own_actions(user):
    user.add_words("pear")
    menu = menu_of(user.window.words.list.table)
    actions = {action.text(): action for action in menu.actions() if action.text()}
    assert list(actions)[-5:] == [
        "Remove",
        "Sort by",
        "Copy",
        "Copy the whole table",
        "Save the table…",
    ]
    user.qtbot.mouseClick(
        menu, Qt.LeftButton, pos=menu.actionGeometry(actions["Copy the whole table"]).center()
    )
    assert [row[0] for row in pasted(user)] == ["Term", "pear"]


def test_a_job_reads_the_rows_as_they_were_when_asked_for(user, table, gate):
    threads = []

    def values(rows, columns, monitor):
        gate.wait()
        threads.append(threading.current_thread())
        return Table.values(table, rows, columns, monitor)

    table.values = values
    table.copy_all()
    table.items.set_rows([])
    table.set_columns(COLUMNS[:1])
    gate.set()
    assert pasted(user) == CELLS
    assert threads != [threading.main_thread()]


def test_a_table_is_not_saved_over_a_corpus(user, table, write):
    corpus = write("notes.csv", "text\nOne short note about a dose.\nAnd one more about a clot.\n")
    user.window.workspace.corpora.add(corpus, user.window.workspace.corpora.options)
    user.wait()
    before = corpus.read_bytes()
    table.save()
    user.dialog.setOption(user.dialog.Option.DontConfirmOverwrite)
    user.pick_file(corpus)
    assert corpus.read_bytes() == before
    assert "notes.csv" in user.notices
    assert "Saved" not in user.notices


def test_a_figure_and_its_interval_are_copied_as_numbers(user):
    rows = (Row(("Fine",), (Figure(61.2345, interval=(55.5, 70.25)),)), Row(("Base",), (None,)))
    view = user.window.benchmarks.scores
    view.show_tables(
        (ResultTable(title="", label_headings=("M",), figure_headings=("RW",), rows=rows, note=""),)
    )
    view.table.copy_all()
    assert pasted(user) == [
        ["M", "RW", "RW, low", "RW, high"],
        ["Fine", "61.2345", "55.5", "70.25"],
        ["Base", "", "", ""],
    ]
