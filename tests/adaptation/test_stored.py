"""What is learned from a corpus is kept in the cache, and goes with the corpus."""

from functools import partial

import numpy as np
import pytest

from rarevec import CancelledError, FileError, Monitor, Vectors, read_corpus
from rarevec.adaptation import model, trained
from rarevec.adaptation.estimates import Request
from rarevec.adaptation.model import stored_model
from rarevec.contexts.concordance import find_uses
from rarevec.contexts.indexed import indexed
from rarevec.files.cache import tidy_cache
from rarevec.model.model import Model

STOP_WORDS = {"the", "of", "is"}


def prepared(path, world):
    """The arguments before the monitor."""
    return indexed(read_corpus(path), Monitor()), Model(world.base), STOP_WORDS


def adapted_model(text, base, stop_words, monitor):
    train = partial(trained.trained_vectors, text, monitor)
    return model.adapted_model(text, train, base, stop_words, monitor)


@pytest.fixture
def given(world, write):
    """For a text that is quick to learn."""
    return prepared(write("a.txt", "\n".join(world.lines[:60] + world.lines[-3:])), world)


def estimates(adapted):
    found = find_uses(adapted.text, [*adapted.text.words, "of the"], 1000)
    return adapted.estimator.estimate(list(map(Request, found)))


def test_a_stored_model_learns_nothing_and_gives_the_same(world, monkeypatch):
    given = prepared(world.corpus, world)
    assert stored_model(*given, Monitor()) is None
    first = adapted_model(*given, Monitor())
    monkeypatch.setattr(model, "learn", pytest.fail)
    for later in (stored_model(*given, Monitor()), adapted_model(*given, Monitor())):
        assert [later.text.words[token] for token in later.shifted] == [world.shifted]
        np.testing.assert_array_equal(later.log_odds, first.log_odds)
        for found, expected in zip(estimates(later), estimates(first), strict=True):
            np.testing.assert_allclose(found, expected, atol=1e-6)


@pytest.mark.parametrize("name", ["coefficients.npy", "trained_vectors.npy", "summary.json"])
def test_a_damaged_model_is_fitted_again(given, cache, name):
    first = adapted_model(*given, Monitor())
    file = next(cache.glob("adapted/*/rows.npy")).with_name(name)
    file.write_bytes(file.read_bytes()[:-1] + b"?")
    assert stored_model(*given, Monitor()) is None
    again = adapted_model(*given, Monitor())
    np.testing.assert_allclose(estimates(again).directions, estimates(first).directions)
    assert stored_model(*given, Monitor()) is not None


def test_a_model_is_stored_for_its_text_base_stop_words_and_version(given, write, monkeypatch):
    corpus, base, _ = given
    adapted_model(*given, Monitor())
    assert stored_model(corpus, Model(base, "en", pseudo_count=9), STOP_WORDS, Monitor())
    other_base = Model(Vectors(base.words, -base.matrix, base.counts))
    assert not stored_model(corpus, other_base, STOP_WORDS, Monitor())
    assert not stored_model(corpus, base, {"the"}, Monitor())
    assert not stored_model(
        indexed(read_corpus(write("b.txt", "An otter.")), Monitor()), *given[1:], Monitor()
    )
    monkeypatch.setattr(model, "ADAPTATION_VERSION", model.ADAPTATION_VERSION + 1)
    assert not stored_model(*given, Monitor())


def test_the_warnings_of_learning_are_repeated(given, monkeypatch, monitor):
    train = trained.trained_vectors
    monkeypatch.setattr(trained, "trained_vectors", lambda t, m: m.warn("Odd.") or train(t, m))
    adapted_model(*given, Monitor(on_warning=lambda _: None))
    stored_model(*given, monitor)
    assert list(map(str, monitor.warnings)) == ["Odd."]


def test_a_resumed_training_leaves_no_warning_to_repeat(world, cache, monitor):
    text, *_ = prepared(world.corpus, world)
    stopping = Monitor(lambda progress: progress.stage == "Training" and stopping.cancel())
    with pytest.raises(CancelledError):
        trained.trained_vectors(text, stopping)
    assert any((cache / "checkpoints").iterdir())
    for _ in range(2):
        trained.trained_vectors(text, monitor)
    assert not monitor.warnings


def test_a_model_goes_with_its_text_and_is_not_stored_after_it(given, cache):
    adapted_model(*given, Monitor())
    entries = [*cache.glob("adapted/*"), *cache.glob("postings/*")]
    assert [entry.stat().st_mode & 0o077 for entry in entries] == [0] * 3
    given[0].files.paths[0].unlink()
    tidy_cache()
    assert not any(entry.exists() for entry in entries)
    assert adapted_model(*given, Monitor()).text.count("quillo") == 3
    assert not any(entry.exists() for entry in entries)


def test_a_full_cache_does_not_lose_the_work(given, monkeypatch, monitor):
    def refuse(entry, *_):
        raise FileError(entry, "the disk is full.")

    monkeypatch.setattr("rarevec.contexts.findings.store_folder", refuse)
    assert adapted_model(*given, monitor).text.count("quillo") == 3
    assert "again next time" in str(monitor.warnings[0])
