import os
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest

from rarevec import (
    CancelledError,
    Monitor,
    RareVecError,
    ReadOptions,
    SettingError,
    SourceError,
    load_starter,
)
from rarevec.experiments import cells
from rarevec.experiments.cells import key_of
from rarevec.experiments.design import Design
from rarevec.experiments.papers import Grid, Trials
from rarevec.experiments.running import run_cells
from rarevec.model import model
from rarevec.project import refs
from rarevec.search.local_index import LocalIndex


class Counting(ThreadPoolExecutor):
    submitted = 0

    def submit(self, *arguments):
        self.submitted += 1
        return super().submit(*arguments)


def run(todo, monitor, jobs=1):
    with Counting(jobs) as executor:
        return run_cells(todo, executor, monitor), executor.submitted


def test_a_cancelled_grid_resumes_to_the_same_results(grid, cache, monitor, monkeypatch):
    todo, stopping, store = Grid(grid, monitor).cells, Monitor(), cells.store
    with monkeypatch.context() as patch:
        patch.setattr(
            "rarevec.experiments.running.store", lambda *a: (store(*a), stopping.cancel())
        )
        with pytest.raises(CancelledError):
            run(todo, stopping)
    stored = len(list((cache / "cells").iterdir()))
    resumed, submitted = run(todo, monitor, jobs=2)
    assert 0 < submitted == 10 - stored < 10
    assert resumed == {cell: cells.measure(cell) for cell in todo}
    assert run(todo, monitor) == (resumed, 0)


@pytest.mark.parametrize("damage", [b"", b"[]", b'{"cosines": [[1]], "frequent": []}', b"\xff"])
def test_a_damaged_cell_is_measured_again(grid, cache, monitor, damage):
    todo = Grid(grid, monitor).cells[:1]
    first, _ = run(todo, monitor)
    next((cache / "cells").iterdir()).write_bytes(damage)
    assert run(todo, monitor) == (first, 1)


def test_a_key_follows_what_determines_the_result_and_nothing_else(grid, corpus, monitor):
    def key(**changes):
        return key_of(Grid(replace(grid, **changes), monitor).cells[3])

    (known,) = grid.pair_sets
    copy = shutil.copy(corpus, corpus.with_name("copy.txt"))
    same = {key(), key(runs=3), key(corpus=(copy,)), key(pair_sets=(replace(known, name="x"),))}
    copy.write_text(corpus.read_text().replace("antb", "antz"))
    changes = [
        {"corpus": (copy,)}, {"tokens": 999}, {"values": (21,)}, {"dim": 50}, {"scaling": "unit"},
        {"training_epochs": 2}, {"learning_rate": 0.01},
        {"pair_sets": (replace(known, pairs=known.pairs[1:]),)},
    ]  # fmt: skip
    assert len(same) == 1
    assert len(same | {key(**each) for each in changes}) == 1 + len(changes)


def test_a_key_is_the_same_under_any_hash_seed():
    code = "from rarevec.experiments.cells import *; print(key_of((frozenset('abcdefg'),)))"
    environment = {**os.environ, "PYTHONHASHSEED": "7"}
    printed = subprocess.check_output([sys.executable, "-c", code], env=environment, text=True)
    assert printed.strip() == key_of((frozenset("abcdefg"),))


def test_a_changed_source_or_lexicon_changes_the_key(trials, source, write, monitor):
    def key(**changes):
        return key_of(Trials(replace(trials, **changes), monitor).cells[-1])

    keys = {key(), key(sources=(str(source), str(source)))}
    assert len(keys) == 1
    keys |= {key(lexicon=str(write("senses.tsv", f"anta\t{n}\nbeea\t1\n"))) for n in (1, 20)}
    source.write_text(source.read_text().replace("newant", "other"))
    assert len(keys | {key()}) == 4


@pytest.mark.parametrize("is_trained", [True, False])
def test_another_fit_changes_the_key(trials, write, monitor, monkeypatch, is_trained):
    vectors = write("base.vec", "2 2\nanta 1 0\nbeea 0 1\n")
    design = trials if is_trained else replace(trials, corpus=(), dim=None, vectors=vectors)

    def key():
        return key_of([cell for cell in Trials(design, monitor).cells if cell.recipe][-1])

    before = key()
    assert key() == before
    refitted = replace(model.starter_fit(), log_odds=[0.1, 0.2, 0.3])
    monkeypatch.setattr(model, "starter_fit", lambda: refitted)
    starter = model.Model(load_starter(), "en", refitted)
    monkeypatch.setattr(refs, "load_starter", lambda *_: starter)
    assert key() != before


def test_a_worker_refuses_another_text(grid, corpus, monitor):
    todo = Grid(grid, monitor).cells[:2]
    corpus.write_text("some other words altogether")
    with pytest.raises(RareVecError, match=r"2 of 2 cells failed.*corpus.txt: it is not what"):
        run(todo, monitor)


def test_a_cell_with_a_failed_source_is_not_stored_but_the_others_are(trials, monitor, monkeypatch):
    def fail(*_):
        raise SourceError("the disk is away.")

    alone, _, coarse = Trials(trials, monitor).cells[:3]
    monkeypatch.setattr(LocalIndex, "search", fail)
    with pytest.raises(RareVecError, match=r"1 of 2 cells failed.*the disk is away"):
        run([coarse, alone], monitor)
    assert cells.recall(alone)
    assert not cells.recall(coarse)


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"experiment": "initialization"}, "needs a corpus"),
        ({"experiment": "dimensions", "sources": ("s",)}, "needs a corpus"),
        ({"experiment": "hits"}, "needs a source"),
        ({"experiment": "hits", "runs": 2}, "no use for runs"),
        ({"experiment": "methods", "values": (1,)}, "no use for value"),
        ({"experiment": "hits", "values": (0,)}, "value must be at least 1"),
        ({"experiment": "hits", "dim": 9}, "dim is a setting of training"),
        ({"experiment": "hits", "corpus": ("c",), "vectors": "v"}, "not both"),
        ({"experiment": "hits", "options": ReadOptions(language="sv")}, "Swedish has no starter"),
        ({"experiment": "hits", "pair_sets": ()}, "at least one set"),
    ],
)
def test_a_design_that_makes_no_sense_is_refused(grid, given, message):
    with pytest.raises(SettingError, match=message):
        Design(**{"pair_sets": grid.pair_sets, **given})
