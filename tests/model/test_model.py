"""A base is prepared once, freed when dropped, and known by its fingerprints."""

import gc
import pickle
import threading
import weakref
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
import pytest

import rarevec
from rarevec import CancelledError, FileError, Inferrer, Monitor, SourceError, Vectors, load_starter
from rarevec.inference import fits
from rarevec.inference.fits import fit_for, with_own_fit
from rarevec.inference.fused import fusion, ngrams
from rarevec.inference.fused.clues import ClueKind, ClueProvider
from rarevec.model import model as model_module
from rarevec.model.fit import PROVIDER_VERSIONS
from rarevec.model.model import Model, as_model, starter_fit, starter_fit_fingerprint
from rarevec.model.space import Space
from rarevec.text.language import get_language
from rarevec.vectors.table import in_language
from tests.inference.topics import TOPICS, WORDS, Local, inferrer, topic_of, topical

GERMAN = get_language("de")


class Flaky(Local):
    """Fails on base words, which only fitting asks about."""

    is_away = True

    def search(self, word, limit, monitor):
        if self.is_away and word in WORDS:
            raise SourceError(f"no disk for {word}.")
        return super().search(word, limit, monitor)


@pytest.fixture
def calls(monkeypatch):
    """The name of each costly step, whenever it is taken."""
    calls = []

    def count(owner, name, label):
        real = getattr(owner, name)
        monkeypatch.setattr(owner, name, lambda *given: calls.append(label) or real(*given))

    count(Space, "__init__", "space")
    count(ngrams.NgramIndex, "__init__", "index")
    count(fits, "make_fit", "fit")
    count(fits, "cache_entry", "disk")
    return calls


@pytest.fixture
def add_oracle(monkeypatch):
    """Adds a provider that knows every word's topic, and that "qq" is of the last."""
    kind = ClueKind("oracle", rarevec.Evidence.DEFINITIONS)

    def find(batch):
        for query in batch.queries:
            topic = next((t for t in TOPICS if query.word in t), TOPICS[2] * (query.word == "qq"))
            yield kind.clue(batch.space.bag([(word, 1) for word in topic], query.hidden))

    def add(version=1):
        fusion.PROVIDERS[:] = [ClueProvider("oracle", (kind,), find), *usual]
        monkeypatch.setitem(PROVIDER_VERSIONS, "oracle", version)

    usual = list(fusion.PROVIDERS)
    yield add
    fusion.PROVIDERS[:] = usual


def test_inferrers_on_other_bases_and_sources_do_not_evict_each_other(calls):
    first, second = Model(topical()), Model(topical(mean=1))
    for _ in range(3):
        for base, sources in [(first, [Local()]), (second, [Local()]), (first, [])]:
            inferrer(base, sources).infer("otter")
    # Each fit is looked for on disk once, and written once.
    assert [calls.count(step) for step in ("space", "index", "fit", "disk")] == [2, 2, 3, 6]


@pytest.mark.parametrize("method", ["fine", "fused"])
def test_a_dropped_base_is_freed_without_the_garbage_collector(method):
    inferrer(topical(), [Local()]).infer("otter")  # A first import leaves cycles of frames.
    base = Model(topical(mean=1))
    gc.disable()
    try:
        inferrer(base, [Local()], method=method).infer_all(["otter", "rivba otter"])
        references = [weakref.ref(each) for each in (base, base.matrix, base.space(Monitor()))]
        del base
        assert [reference() for reference in references] == [None] * 3
    finally:
        gc.enable()


def test_a_second_thread_waits_for_the_fit_and_can_be_cancelled(calls):
    base, fitting, go_on, waiting = Model(topical()), *(threading.Event() for _ in range(3))

    class Slow(Local):
        def search(self, *given):
            fitting.set()
            assert go_on.wait(60)
            return super().search(*given)

    class Waiter(Monitor):
        def check(self):
            waiting.set()
            super().check()

    def fit(monitor):
        return fit_for(base, [Slow()], GERMAN, monitor)

    with ThreadPoolExecutor(3) as pool:
        try:
            first = pool.submit(fit, Monitor())
            assert fitting.wait(60)
            patient = pool.submit(fit, Waiter())
            assert waiting.wait(60)
            (cancelled := Monitor()).cancel()
            with pytest.raises(CancelledError):
                pool.submit(fit, cancelled).result(60)
        finally:
            go_on.set()
        assert patient.result() is first.result()
    assert calls.count("fit") == 1


def test_a_fit_made_while_a_source_failed_serves_one_run_and_says_so(calls, cache, monitor):
    source, words = Flaky(), [f"otter{number}" for number in range(40)]
    infer = inferrer(topical(), [source])
    for result in infer.infer_all(words, monitor=monitor):
        (failure,) = result.failures
        assert failure.startswith("the library failed: no disk for")
    assert "no disk" in monitor.texts[0]
    assert (calls.count("fit"), list(cache.rglob("*.npz"))) == (1, [])
    source.is_away = False
    again = infer.infer("otter")
    assert (calls.count("fit"), again.failures) == (2, ())
    assert np.array_equal(again.vector, inferrer(topical(), [Local()]).infer("otter").vector)


def test_a_model_never_takes_an_incomplete_fit_as_its_own(monitor):
    with pytest.raises(SourceError, match="no disk"):
        with_own_fit(Model(topical()), [Flaky()], GERMAN, monitor)


def test_the_fit_is_made_again_for_all_that_determines_it(calls, add_oracle, monkeypatch):
    def is_fitted(sources=(), **settings):
        calls.clear()
        inferrer(topical(), sources or [Local()], **settings).infer("otter")
        return "fit" in calls

    (other := Local()).fingerprint = "another"
    assert is_fitted()
    assert not is_fitted(stop_words="rivba", hits=3)
    assert is_fitted(noise_words="rivba")
    assert is_fitted([Local(), other])
    assert is_fitted([other, Local()])
    for version in (1, 2):
        add_oracle(version)
        assert is_fitted()
    prior = replace(starter_fit(), gates=starter_fit().gates + 1)
    for module in (model_module, fits):
        monkeypatch.setattr(module, "starter_fit", lambda: prior)
    assert is_fitted()
    assert not is_fitted()


def test_a_new_provider_is_fitted_and_used_and_an_older_fit_does_without_it(add_oracle, monitor):
    older = with_own_fit(Model(topical()), [], GERMAN, monitor)
    before = inferrer(older, []).infer("sunbas").vector
    add_oracle()
    base = topical()
    result = inferrer(base, []).infer("qq")
    assert (topic_of(result.vector, base), result.shares[0].evidence) == (2, "definitions")
    assert inferrer(older, []).infer("qq").vector is None
    assert np.array_equal(inferrer(older, []).infer("sunbas").vector, before)

    fitted = with_own_fit(Model(base), [], GERMAN, monitor)
    assert inferrer(fitted, []).infer("qq").vector is not None
    add_oracle(version=2)
    assert inferrer(fitted, []).infer("qq").vector is None


def test_the_starter_has_weights_for_every_provider_and_its_senses():
    model = load_starter()
    assert fusion.usable_providers(model.fit) == fusion.PROVIDERS
    assert list(PROVIDER_VERSIONS) == [provider.name for provider in fusion.PROVIDERS]
    assert set(model.fit.kinds) == {k.name for p in fusion.PROVIDERS for k in p.kinds}
    assert (model.language, model.fit.fingerprint) == ("en", starter_fit().fingerprint)
    assert model.senses("bank") > model.senses("otter") > model.senses("qxzjv") == 0


def test_a_saved_model_infers_the_same_without_fitting(tmp_path, calls, monitor):
    base = topical(scale=7, words=[*WORDS[:-1], "two\nlines\udcff"])
    model = with_own_fit(Model(base, sense_counts=np.arange(75)), [Local()], GERMAN, monitor)
    model.save(tmp_path / "model.npz")
    loaded = Model.load(tmp_path / "model.npz")
    assert (loaded.fingerprint, loaded.language) == (model.fingerprint, "de")
    assert (loaded.words, loaded.senses(WORDS[3])) == (base.words, 3)
    found = inferrer(loaded, [Local()]).infer("otter").vector
    assert calls.count("fit") == 1
    assert np.array_equal(found, inferrer(base, [Local()]).infer("otter").vector)


def test_a_rounded_model_is_known_by_its_integers(tmp_path, monkeypatch):
    base, path = topical(dim=100, scale=7), tmp_path / "model.npz"
    Model(base).save(path, rounded=True)
    here = Model.load(path)
    assert np.sum(here.matrix * model_module.unit(base.matrix), axis=1).min() > 0.995
    lengths = model_module.lengths
    monkeypatch.setattr(model_module, "lengths", lambda rows: np.nextafter(lengths(rows), 0))
    elsewhere = Model.load(path)
    assert not np.array_equal(elsewhere.matrix, here.matrix)
    assert elsewhere.vectors_fingerprint == here.vectors_fingerprint


@pytest.mark.parametrize("field", ["version", "fusion_version"])
def test_a_model_of_an_unknown_version_is_refused(tmp_path, field, monitor):
    path = tmp_path / "model.npz"
    with_own_fit(Model(topical()), [], GERMAN, monitor).save(path)
    with np.load(path) as saved:
        arrays = {**saved, field: 99}
    np.savez(path, **arrays)
    with pytest.raises(FileError, match="unknown version 99"):
        Model.load(path)


def test_a_pickled_inferrer_keeps_a_stored_fit(calls, monitor):
    original = Inferrer(with_own_fit(Model(topical()), [Local()], GERMAN, monitor))
    copy = pickle.loads(pickle.dumps(original))
    assert np.array_equal(copy.varied().infer("sunbas").vector, original.infer("sunbas").vector)
    assert calls.count("fit") == 1


def test_the_fingerprint_of_vectors_follows_their_content_alone(tmp_path):
    def of(words="ab", matrix=((1, 2), (0, 4)), counts=None):
        return Model(Vectors(list(words), matrix, counts)).vectors_fingerprint

    others = [of("ba"), of(["a\n", "b"]), of(["a", "\nb"]), of(counts=[1, 2]), of(counts=[2, 1])]
    for matrix in ([[2, 1], [0, 4]], [[-1, -2], [0, 4]], [[0, 4], [1, 2]], [[1, 2], [1e-45, 4]]):
        others.append(of(matrix=matrix))
    assert len({of(), *others}) == 10
    assert of(matrix=np.asfortranarray([[1, 2], [-0.0, 4]])) == of() == "b7c8aff94b42cc229f4c7457"
    for name in ("a.txt", "a.bin"):
        rarevec.write_vectors(Vectors(["a", "b"], [[1, 2], [0, 4]]), tmp_path / name)
        assert Model(rarevec.read_vectors(tmp_path / name)).vectors_fingerprint == of()


def test_the_last_value_of_a_large_table_is_in_its_fingerprint():
    words, matrix = list(map(str, range(3000))), np.ones((3000, 300))
    before = Model(Vectors(words, matrix)).vectors_fingerprint
    matrix[-1, -1] = 2
    assert Model(Vectors(words, matrix)).vectors_fingerprint != before


def test_a_models_fingerprint_has_its_fit_senses_and_providers(calls, add_oracle, monitor):
    plain, starters = Model(topical()).fingerprint, starter_fit_fingerprint()
    assert (Model(topical()).fingerprint, calls) == (plain, [])
    fitted = [
        with_own_fit(Model(topical()), sources, GERMAN, monitor) for sources in ([], [Local()])
    ]
    with_senses = [Model(topical(), sense_counts=np.full(75, count)) for count in (1, 2)]
    assert len({plain, *(model.fingerprint for model in fitted + with_senses)}) == 5
    add_oracle()
    assert Model(topical()).fingerprint != plain
    assert Model(topical(), "de", fitted[0].fit).fingerprint != fitted[0].fingerprint
    assert starter_fit_fingerprint() != starters


def test_an_inferrer_keeps_the_table_it_was_given_and_its_variations_share_one_model(calls):
    first = inferrer(base := topical(), [Local()])
    second = first.varied(sources=[])
    assert (first.base, second.base, second.model) == (base, base, first.model)
    assert as_model(first.model) is first.model
    assert first.model.matrix is base.matrix
    assert first.infer("sunbas").vector.shape == second.infer("sunbas").vector.shape
    assert calls.count("space") == 1


def test_a_model_finds_words_as_its_table_does():
    table = in_language(Vectors(["/c/en/Gift", "/c/de/Gift", "/c/de/otter"], np.eye(3)), "de")
    assert [Model(table).find(word) for word in ("gift", "Otter", "heron")] == [1, 2, None]


def test_the_fingerprints_that_projects_have_stored_still_hold():
    assert (load_starter().vectors_fingerprint, load_starter().fingerprint) == (
        "cd5714440afc3cfe2359a3c7",
        "a771997b9125affd4ee5630c",
    )
    assert Model(Vectors(["a", "b"], [[1, 2], [0, 4]])).fingerprint == "ccc2f6d5acb48c5faaa291ad"
