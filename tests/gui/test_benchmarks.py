import csv
import random

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication

from rarevec import Vectors, evaluate, read_pairs, read_vectors, write_vectors
from rarevec.experiments import cells
from rarevec_gui.plots.canvas import Canvas
from tests.gui.conftest import MEDICINE, MUSIC
from tests.gui.looking import painted


@pytest.fixture
def pairs(write):
    """Words of one topic are rated high. The base lacks "warfarin", and nothing explains "xqzt"."""
    rng = random.Random(0)
    rows = [("warfarin", word, 9 * (word in MEDICINE) + rng.random()) for word in MEDICINE + MUSIC]
    rows += [("drug", word, 9 * (word in MEDICINE) + rng.random()) for word in MEDICINE[1:] + MUSIC]
    return write(
        "sets/mine.tsv", "".join(f"{a}\t{b}\t{r}\n" for a, b, r in [*rows, ("xqzt", "song", 1)])
    )


@pytest.fixture
def panel(user, inferred, pairs):
    user.drop(pairs)
    return user.window.benchmarks


@pytest.fixture
def compared(user, panel):
    tick(panel.methods, "Fused", False)
    user.click(panel.run)


def tick(options, name, ticked=True):
    model = options.table.items
    index = model.index([option.name for option in model.rows].index(name), 0)
    model.setData(index, (Qt.Checked if ticked else Qt.Unchecked).value, Qt.CheckStateRole)


def ticked(options):
    return [option.name for option in options.table.items.rows if option.is_ticked]


def test_a_folder_adds_its_sets_in_place_of_the_bundled_ones(user, pairs, write):
    sets = user.window.benchmarks.sets
    assert ticked(sets) == ["wordsim353", "simlex999"]
    write("sets/more/other.csv", "a,b,1\nc,d,2\ne,f,3\n")
    write("sets/licence.txt", "You may copy these files.")
    sets.menu.actions()[1].trigger()
    user.pick_file(pairs.parent)
    user.wait()
    assert ticked(sets) == ["mine", "other"]
    tick(sets, "simlex999")
    sets.table.selectRow(0)
    user.click(sets.remove)
    assert ticked(sets) == ["other", "simlex999"]


def test_methods_and_another_file_are_compared_and_exported(user, panel, pairs, tmp_path):
    words = ["warfarin", *MEDICINE, *MUSIC]
    write_vectors(
        Vectors(words, np.random.default_rng(1).normal(size=(17, 3))), tmp_path / "<b>.vec"
    )
    user.press("Add vectors…")
    user.pick_file(tmp_path / "<b>.vec")
    tick(panel.methods, "Fused", False)
    user.click(panel.run)
    shown = [(row[1], row[3]) for row in user.read(panel.scores.table)]
    assert shown == [("base alone", "53.12"), ("fine", "3.12"), ("<b>.vec", "3.12")]
    assert "On mine, “fine” is highest" in panel.verdicts.text()
    assert len(user.read(panel.differences.table)) == 3

    user.click(panel.scores.export)
    user.pick_file(tmp_path / "scores")
    with (tmp_path / "scores.csv").open(encoding="utf-8-sig") as file:
        *_, rival = csv.DictReader(file)
    expected = evaluate(read_pairs(pairs), read_vectors(tmp_path / "<b>.vec")).spearman
    assert float(rival["Spearman"]) == expected


def test_a_click_on_a_dot_opens_the_evidence_for_its_words(user, panel, compared):
    view = panel.pairs
    panel.tabs.setCurrentIndex(2)
    view.method.setCurrentText("fine")
    assert [row[0] for row in user.read(view.missed)] == ["xqzt – song"]
    QApplication.processEvents()
    covered = view.worst.items.rows
    target = min((s for s in covered if s.pair.first == "warfarin"), key=lambda s: s.cosine)
    dot = painted(view.plot).at(target.pair.rating, target.cosine)
    user.qtbot.mouseClick(view.plot, Qt.LeftButton, pos=dot.toPoint())
    user.wait()
    assert user.window.words.isVisible()
    assert user.window.workspace.words.selected.word == "warfarin"
    assert target.pair.second in user.listed


def test_hidden_words_need_no_set_but_a_method(user, panel):
    tick(panel.sets, "mine", False)
    assert (panel.run.isEnabled(), panel.caution.text()) == (False, "Tick at least one set.")
    tick(panel.sets, "No ratings: hide words")
    user.click(panel.run)
    assert [row[0] for row in user.read(panel.scores.table)] == ["fine", "fused"]
    assert "hidden and inferred" in panel.scores.shown.title


def test_a_report_says_when_it_is_out_of_date(user, panel, compared, corpus):
    assert panel.caution.isHidden()
    user.drop(corpus)
    assert "Compare again" in panel.caution.text()


def test_a_sweep_runs_from_the_window_and_is_plotted(user, panel, tmp_path, monkeypatch):
    view = panel.experiments
    panel.tabs.setCurrentWidget(view)
    view.experiment.editors["experiment"].widget.setCurrentIndex(1)
    user.click(panel.run)
    assert [row[1] for row in user.read(view.tables.table)] == list(map(str, range(1, 11)))
    marks = []
    monkeypatch.setattr(Canvas, "mark", lambda _, centre, *__: marks.append(centre))
    at = painted(view.plot).at
    assert marks[:10] == [at(row.x, row.figures[0].value) for row in view.tables.shown.rows]
    view.plot.save(tmp_path / "sweep.svg")
    assert "mine" in (tmp_path / "sweep.svg").read_text()


def test_cancel_stops_the_cells_that_are_running(user, panel, corpus, gate, monkeypatch):
    def train_until_cancelled(corpus, settings, monitor):
        gate.set()
        monitor.pause()
        monitor.check()

    monkeypatch.setattr(cells, "train_encoded", train_until_cancelled)
    panel.tabs.setCurrentWidget(panel.experiments)
    panel.experiments.experiment.editors["experiment"].widget.setCurrentIndex(4)
    user.drop(corpus)
    user.click(panel.run, wait=False)
    user.qtbot.waitUntil(gate.is_set, timeout=180_000)
    user.press("Cancel")
    assert panel.run.isEnabled()
    assert not user.window.workspace.benchmarks.setup.experiments


def test_a_project_brings_back_the_ticks_and_the_results(user, panel, compared, starter, tmp_path):
    table = user.read(panel.scores.table)
    user.save(tmp_path / "a.rarevec")
    user.choose("New project")
    user.window.show_page(panel)
    assert (ticked(panel.sets), panel.scores.isVisible()) == (["wordsim353", "simlex999"], False)
    user.drop(tmp_path / "a.rarevec")
    user.window.show_page(panel)
    assert (ticked(panel.sets), ticked(panel.methods)) == (["mine"], ["Base alone", "Fine"])
    assert (user.read(panel.scores.table), panel.scores.isVisible()) == (table, True)
    assert not panel.caution.isVisible()
    user.use_method("Coarse")
    assert "Compare again" in panel.caution.text()
