from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from rarevec.training import examples
from tests.training import reference


@pytest.mark.parametrize("min_count", [1, 3])
@pytest.mark.parametrize("scaling", ["unit", "paper"])
@pytest.mark.parametrize("weighting", ["ppmi", "binary"])
@pytest.mark.parametrize("init", ["mixed", "separate"])
def test_a_word_vector_is_its_reference_row_times_w(
    build_model, lines, monkeypatch, init, weighting, scaling, min_count
):
    # Small pieces, so that lines and rows straddle their edges.
    monkeypatch.setattr(examples, "_BLOCK_SIZE", 37)
    monkeypatch.setattr(examples, "_WORDS_PER_TASK", 5)
    model = build_model(
        lines, init=init, weighting=weighting, scaling=scaling, min_count=min_count, theta=6, dim=12
    )
    x = reference.input_matrix(lines, model.vocabulary.words, model.settings)

    with ThreadPoolExecutor(1) as pool:
        vectors = model.word_vectors(pool)

    np.testing.assert_allclose(vectors, x @ model.matrices()["inputs"], atol=1e-5)


def test_theta_is_the_last_rare_count(build_model):
    model = build_model([["a"] * 4 + ["b"] * 3 + ["c"] * 2], theta=3, dim=12)
    assert model.vocabulary.words[: model.inputs.frequent] == ["a"]
