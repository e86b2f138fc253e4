from itertools import product

import numpy as np
import pytest

from rarevec.training import layout
from rarevec.training.examples import draw_windows
from rarevec.training.layout import Replicas, ThreadBuffers
from rarevec.training.skipgram import train_windows
from tests.training import reference

INPUTS = [
    {"init": "one-hot"},
    *(
        {"init": init, "weighting": weighting, "scaling": scaling}
        for init, weighting, scaling in product(
            ("mixed", "separate"), ("ppmi", "binary"), ("unit", "paper")
        )
    ),
]


def assert_matches_reference(model, lines, spread=0.3, rates=(0.05, 0.02)):
    settings, random = model.settings, np.random.default_rng(0)
    for matrix in model.matrices().values():
        matrix[:] = random.normal(0, spread, matrix.shape)
    inputs, outputs = (matrix.astype(float) for matrix in model.matrices().values())
    keep = np.full(len(model.vocabulary.words), 0.9, np.float32)
    windows = draw_windows(model.vocabulary, range(30, 330), settings.window, keep, random)
    targets = model.predictor.targets(windows.centres, random)
    # Alone, a thread's whole change is merged, so its copies of rows must make no difference.
    replicas = Replicas.create(model.weights.outputs[:40], threads=2)._replace(share=1.0)
    most_targets = model.predictor.most_targets
    work = ThreadBuffers.create(model.weights.inputs.dtype, settings.window, most_targets, replicas)

    loss, pairs = train_windows(
        model.weights, model.inputs, windows, targets, settings.window, rates, work
    )

    x = reference.input_matrix(lines, model.vocabulary.words, settings)
    expected = reference.train(
        x, model.inputs.frequent, inputs, outputs, windows, targets, settings.window, rates
    )
    assert (loss, pairs) == pytest.approx(expected, rel=1e-4)
    np.testing.assert_allclose(model.matrices()["inputs"], inputs, atol=3e-4)
    np.testing.assert_allclose(model.matrices()["outputs"], outputs, atol=3e-4)
    for rows in model.weights:
        assert not layout.values(rows)[:, settings.dim :].any()


@pytest.mark.parametrize("objective", ["softmax", "negative"])
@pytest.mark.parametrize("variant", INPUTS, ids=lambda variant: "-".join(variant.values()))
def test_updates_match_the_reference_for_every_input(build_model, lines, variant, objective):
    model = build_model(lines, dim=12, window=4, theta=5, objective=objective, **variant)
    assert_matches_reference(model, lines, spread=0.15)


@pytest.mark.parametrize(("dim", "window"), [(1, 1), (12, 16), (100, 10), (300, 3)])
def test_updates_match_at_any_dimension_and_window(build_model, lines, dim, window):
    model = build_model(lines, dim=dim, window=window, theta=5, objective="softmax")
    assert_matches_reference(model, lines, spread=0.1)


def test_updates_match_with_the_vectors_of_other_processors(build_model, lines, monkeypatch):
    is_wide = layout._has_wide_registers()
    monkeypatch.setattr(layout, "_has_wide_registers", lambda: not is_wide)
    model = build_model(lines, dim=100, window=5, theta=5)
    assert_matches_reference(model, lines, spread=0.1)


def test_updates_match_when_a_position_has_many_noise_words(build_model, lines):
    """Some are then drawn twice, within one tile and across tiles."""
    model = build_model(lines, dim=12, window=4, objective="negative", negatives=20, theta=5)
    assert_matches_reference(model, lines, spread=0.1, rates=(0.01, 0.01))


def test_loss_is_right_for_confident_scores(build_model, lines):
    model = build_model(lines, dim=12, window=4, init="one-hot")
    assert_matches_reference(model, lines, spread=1.2, rates=(1e-3, 1e-3))
