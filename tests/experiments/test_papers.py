from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
import pytest
from scipy.stats import spearmanr, ttest_ind

from rarevec import InferenceSettings, Inferrer, evaluate, open_lexicon, open_source, write_vectors
from rarevec.experiments import cells
from rarevec.experiments.cells import recall
from rarevec.experiments.papers import Grid, Trials
from rarevec.experiments.running import run_experiment


@pytest.fixture(autouse=True)
def small_fasttext(monkeypatch):
    """Its two million rows of n-grams take seconds to fill."""
    from gensim.models import FastText

    monkeypatch.setattr(
        "rarevec.training.baselines.FastText", lambda **k: FastText(**k, bucket=999)
    )


@pytest.fixture
def run(monitor):
    with ThreadPoolExecutor(2) as executor:
        yield lambda design, **changes: run_experiment(
            replace(design, **changes), executor, monitor
        )


def test_the_grid_reports_means_deviations_and_the_papers_t_test(run, grid, monitor):
    design = replace(grid, runs=3, values=(3,), tokens=1500)
    rare, _ = run(design)
    ratings = [pair.rating for pair in grid.pair_sets[0].pairs]
    cells = Grid(design, monitor).cells
    scores = [100 * spearmanr(ratings, recall(cell).cosines[0]).statistic for cell in cells]
    one_hot, *others = np.reshape(scores, (3, 5)).T
    assert [(str(c.settings.init), str(c.settings.weighting)) for c in cells[1:5]] == [
        tuple(row.labels[0].lower().split(", ")) for row in rare.rows[1:]
    ]
    assert rare.rows[0].figures[0].p is None
    for row, runs in zip(rare.rows[1:], others, strict=True):
        (figure,), test = row.figures, ttest_ind(runs, one_hot)
        expected = (runs.mean(), runs.std(ddof=1), test.pvalue)
        assert (figure.value, figure.deviation, figure.p) == pytest.approx(expected)
        assert figure.mark == ("" if test.pvalue >= 0.05 else "*" if test.statistic > 0 else "†")


def test_frequent_words_are_the_stand_ins_with_enough_occurrences(run, grid):
    rare, frequent = run(grid, values=(1, 90), runs=1, training_epochs=5)
    once, _ = rare.rows[::5]
    assert once.figures[0].value is None  # A word that is left once has no vector.
    plenty, too_few = frequent.rows[::5]
    assert plenty.figures[0].value > 40
    assert too_few.figures[0].value is None


def test_the_table_of_methods_has_both_baselines_and_trains_each_once(run, trials, monkeypatch):
    trained, train = [], cells.train_encoded
    monkeypatch.setattr(
        cells,
        "train_encoded",
        lambda *a, **k: trained.append(a[1].architecture) or train(*a, **k),
    )
    (table,) = run(trials)
    figures = {row.labels[0]: row.figures[0] for row in table.rows}
    assert sorted(trained) == ["cbow", "fasttext"]
    assert list(figures)[:4] == ["CBOW", "fastText", "coarse", "fine"]
    assert (figures["CBOW"].missed_percent, figures["fastText"].missed_percent) == (100, 0)
    assert min(figures["fine"].value, figures["fused"].value) > 40


@pytest.mark.parametrize(
    ("name", "setting"), [("related-words", "related_words"), ("hits", "hits")]
)
def test_a_sweep_is_plain_inference_on_every_third_pair(
    run, trials, tmp_path, monitor, name, setting
):
    base = Trials(trials, monitor).cells[0].base.load(monitor)
    write_vectors(base, tmp_path / "base.bin")
    given = {"vectors": tmp_path / "base.bin", "corpus": (), "dim": None}
    design = replace(trials, experiment=name, values=(4, 1), **given)
    (table,) = run(design)
    third = replace(trials.pair_sets[0], pairs=trials.pair_sets[0].pairs[::3])
    sources, lexicon = [open_source(trials.sources[0])], open_lexicon("none")
    assert [row.x for row in table.rows] == [1, 4]
    for row, cell in zip(table.rows, Trials(design, monitor).cells, strict=True):
        settings = InferenceSettings(method="fine", **{setting: row.x})
        score = evaluate(third, Inferrer(base, sources, settings, lexicon=lexicon))
        assert (row.figures[0].value, recall(cell).cosines) == (score.spearman, [score.cosines])


def test_coarse_and_fine_share_a_base_of_each_size(run, trials, cache):
    (table,) = run(trials, experiment="dimensions", values=(4, 6), dim=None)
    rows = [(*row.labels, row.x, row.figures[0].p is None) for row in table.rows]
    assert rows == [(name, x, name == "coarse") for x in (4, 6) for name in ("coarse", "fine")]
    assert sorted(np.load(f)["matrix"].shape[1] for f in (cache / "bases").iterdir()) == [4, 6]
