"""What is learned from a corpus is kept in the cache, and goes with the corpus."""

import numpy as np
import pytest

from rarevec import FileError, Monitor, Vectors, read_corpus
from rarevec.adaptation import model as adaptation
from rarevec.adaptation.model import adapted_model, stored_model
from rarevec.files.cache import tidy_cache
from rarevec.model.model import Model

STOP_WORDS, PHRASES = {"the", "of", "is"}, ["of the"]


@pytest.fixture
def given(world, write):
    """The arguments before the monitor, for a text that is quick to learn."""
    corpus = read_corpus(write("a.txt", "\n".join(world.lines[:60] + world.lines[-3:])))
    return corpus, PHRASES, Model(world.base), STOP_WORDS


def estimates(model):
    found = [model.estimate(token, Monitor()) for token in range(len(model.text.words))]
    return [*found, model.estimate_phrase("of the", model.text.find("of the"), Monitor())]


def test_a_stored_model_learns_nothing_and_gives_the_same(world, monkeypatch):
    given = read_corpus(world.corpus), PHRASES, Model(world.base), STOP_WORDS
    assert stored_model(*given, Monitor()) is None
    first = adapted_model(*given, Monitor())
    for step in ("trained_vectors", "MapFitter", "first_uses"):
        monkeypatch.setattr(adaptation, step, pytest.fail)
    for later in (stored_model(*given, Monitor()), adapted_model(*given, Monitor())):
        assert [later.text.words[token] for token in later.shifted] == [world.shifted]
        assert later.thresholds == first.thresholds
        for found, expected in zip(estimates(later), estimates(first), strict=True):
            np.testing.assert_allclose(found[:2], expected[:2], atol=1e-6)
            assert found[2:] == (pytest.approx(expected[2]), *expected[3:])


@pytest.mark.parametrize("name", ["coefficients.npy", "is_first.npy", "summary.json"])
def test_a_damaged_model_is_fitted_again(given, cache, name):
    first = adapted_model(*given, Monitor())
    (file,) = cache.glob(f"adapted/*/{name}")
    file.write_bytes(file.read_bytes()[:-1] + b"?")
    assert stored_model(*given, Monitor()) is None
    again = adapted_model(*given, Monitor())
    np.testing.assert_allclose(estimates(again)[5].direction, estimates(first)[5].direction)
    assert stored_model(*given, Monitor()) is not None


def test_a_model_is_stored_for_its_text_base_stop_words_and_version(given, write, monkeypatch):
    corpus, _, base, _ = given
    adapted_model(*given, Monitor())
    assert stored_model(corpus, [], Model(base, "en", pseudo_count=9), STOP_WORDS, Monitor())
    other_base = Model(Vectors(base.words, -base.matrix, base.counts))
    assert not stored_model(corpus, PHRASES, other_base, STOP_WORDS, Monitor())
    assert not stored_model(corpus, PHRASES, base, {"the"}, Monitor())
    assert not stored_model(read_corpus(write("b.txt", "An otter.")), *given[1:], Monitor())
    monkeypatch.setattr(adaptation, "ADAPTATION_VERSION", adaptation.ADAPTATION_VERSION + 1)
    assert not stored_model(*given, Monitor())


def test_the_warnings_of_learning_are_repeated(given, monkeypatch, monitor):
    train = adaptation.trained_vectors
    monkeypatch.setattr(adaptation, "trained_vectors", lambda t, m: m.warn("Odd.") or train(t, m))
    adapted_model(*given, Monitor(on_warning=lambda _: None))
    stored_model(*given, monitor)
    assert list(map(str, monitor.warnings)) == ["Odd."]


def test_a_model_goes_with_its_text_and_is_not_stored_after_it(given, cache):
    adapted_model(*given, Monitor())
    (entry,) = cache.glob("adapted/*")
    assert not entry.stat().st_mode & 0o077
    given[0].files.paths[0].unlink()
    tidy_cache()
    assert not entry.exists()
    assert adapted_model(*given, Monitor()).text.count("quillo") == 3
    assert not entry.exists()


def test_a_full_cache_does_not_lose_the_work(given, monkeypatch, monitor):
    def refuse(entry, *_):
        raise FileError(entry, "the disk is full.")

    monkeypatch.setattr("rarevec.corpus.findings.store_folder", refuse)
    assert adapted_model(*given, monitor).text.count("quillo") == 3
    assert "again next time" in str(monitor.warnings[0])
