"""Other processes give what this one would, and losing them loses no word."""

import os
import random
import signal
import subprocess
import sys
from concurrent.futures import ProcessPoolExecutor, wait
from dataclasses import replace
from types import SimpleNamespace

import pytest
from threadpoolctl import threadpool_limits

from rarevec import (
    CancelledError,
    Edits,
    Hit,
    InferenceSettings,
    Inferrer,
    Monitor,
    ReadOptions,
    load_starter,
)
from rarevec.processes import process_pool
from rarevec.project import indexing, workers
from rarevec.project.inputs import Base, Input
from rarevec.project.recipe import Recipe
from rarevec.project.workers import Workers, infer_in_batches
from tests.inference.topics import TOPICS, topical

WORDS = [f"new{number}x" for number in range(60)]
EDITED = [(word, Edits(added_words=TOPICS[0][: at % 7 == 0])) for at, word in enumerate(WORDS)]


@pytest.fixture
def recipe(write):
    chance = random.Random(0)
    lines = (" ".join([word, *chance.choices(chance.choice(TOPICS), k=9)]) for word in WORDS * 3)
    source = Input.source(write("notes.txt", "\n".join(lines)), ReadOptions())
    settings = InferenceSettings(language="de")
    return Recipe(base=Base.trained(topical(), "topics"), sources=(source,), settings=settings)


@pytest.fixture
def pool(monkeypatch):
    """The other process is ready before the first batch. `sent` lists its batches' futures."""

    class Pool(ProcessPoolExecutor):
        sent, on_ready = [], staticmethod(lambda process: None)

        def submit(self, *given):
            self.sent.append(future := super().submit(*given))
            if len(self.sent) == 1:
                wait([future])
            if len(self.sent) == 2:
                self.on_ready(*self._processes.values())
            return future

    monkeypatch.setattr("rarevec.processes.ProcessPoolExecutor", Pool)
    monkeypatch.setattr(workers, "_WORDS_PER_BATCH", 4)
    return Pool


def inferred(recipe, jobs, monitor=None):
    results = infer_in_batches(recipe, iter(EDITED), 60, Workers(jobs), monitor or Monitor())
    return [
        (each.word, each.vector.tobytes(), each.shares, each.hits, each.fine_tuning.words)
        for each in results
    ]


def test_the_result_is_the_same_to_the_bit_with_another_process(recipe, pool, cache):
    alone = inferred(recipe, 1)
    assert ([each[0] for each in alone], pool.sent) == (WORDS, [])
    (fit,) = (cache / "fits").iterdir()
    fit.unlink()
    assert inferred(recipe, 2) == alone
    assert sum(len(future.result().results) for future in pool.sent) > 12
    assert not fit.exists()  # It was sent, and not made again.


def test_the_result_is_the_same_to_the_bit_on_any_number_of_blas_threads():
    """BLAS shares out only large products, so the evidence has thousands of words."""
    text = " ".join(load_starter().words[1000:4000])
    source = SimpleNamespace(name="long", search=lambda *_: [Hit(text, "", "long")])
    inferrer = Inferrer(load_starter(), source)

    def vectors(threads):
        with threadpool_limits(threads):
            found = [inferrer.infer("zorvex", edits=Edits(definition=each)) for each in ("", text)]
            return [each.vector.tobytes() for each in found]

    assert vectors(1) == vectors(2) == vectors(3)


def test_bare_results_lack_nothing_but_their_hits(recipe):
    whole, bare = (
        list(infer_in_batches(recipe, iter(EDITED), 60, Workers(1, bare=each), Monitor()))
        for each in (False, True)
    )
    for kept, left in zip(whole, bare, strict=True):
        assert (left.summary, left.status, left.shares) == (kept.summary, kept.status, kept.shares)
        assert left.vector.tobytes() == kept.vector.tobytes()
        assert (bool(kept.hits), left.hits) == (True, ())


def test_a_killed_process_costs_no_word(recipe, pool):
    pool.on_ready = staticmethod(lambda process: process.kill())
    assert inferred(recipe, 2) == inferred(recipe, 1)
    assert pool.sent[1].exception()


def test_a_process_that_finds_another_text_is_not_used(recipe, pool):
    recipe = recipe.checked(Monitor())
    alone = inferred(recipe, 1)
    recipe.sources[0].path.write_text(" ".join(WORDS + TOPICS[2]))
    assert inferred(recipe, 2) == alone
    assert "Every worker needs the same copy" in str(*(each.exception() for each in pool.sent))


def test_where_no_process_can_start_this_one_does_it_all(recipe, monitor, monkeypatch):
    def refuse(_):
        raise BlockingIOError

    monkeypatch.setattr("multiprocessing.context.SpawnProcess.start", refuse)
    monkeypatch.setattr(indexing, "_FEWEST_BYTES", 100)
    with indexing.indexing_meanwhile(recipe.sources, 2, monitor) as is_indexing:
        assert is_indexing
    assert inferred(recipe, 2) == inferred(recipe, 1)


def test_another_process_does_not_run_the_main_script_again(write):
    lines = "from rarevec.processes import process_pool", "print('begun', flush=True)"
    last = "print(process_pool(1, len, b'x').submit(abs, -2).result())"
    script = write("script.py", "\n".join([*lines, last]))
    assert subprocess.check_output([sys.executable, script], text=True) == "begun\n2\n"


@pytest.mark.skipif(sys.platform == "win32", reason="it sends signals")
@pytest.mark.parametrize(("sent", "survives"), [("SIGINT", True), ("SIGKILL", False)])
def test_a_signal_while_a_process_starts_hangs_nothing(sent, survives, capfd):
    with process_pool(1, len, bytes(1 << 20)) as pool:
        answer = pool.submit(abs, -2)
        assert not answer.done()
        os.kill(*pool._processes, getattr(signal, sent))
        assert (answer.exception(60) is None) == survives
    assert "Traceback" not in capfd.readouterr().err


def test_no_more_processes_start_than_there_are_batches(recipe, pool, monkeypatch):
    monkeypatch.setattr(workers, "_WORDS_PER_BATCH", 60)
    assert (len(inferred(recipe, 10**12)), pool.sent) == (60, [])


def test_cancelling_ends_it(recipe, pool):
    monitor = Monitor()
    pool.on_ready = staticmethod(lambda _: monitor.cancel())
    with pytest.raises(CancelledError):
        inferred(recipe, 2, monitor)


def test_a_short_list_and_adapting_stay_in_this_process(recipe, pool, monitor):
    assert len(inferred(recipe, None)) == 60
    infer_in_batches(replace(recipe, adapts=True), iter(EDITED), 60, Workers(None, "x"), monitor)
    assert pool.sent == []
    assert "One process is used" in monitor.texts[0]


def test_a_large_corpus_is_indexed_meanwhile_and_only_once(recipe, cache, monitor, monkeypatch):
    def is_indexed_meanwhile(jobs):
        with indexing.indexing_meanwhile(recipe.sources, jobs, monitor) as is_indexing:
            return is_indexing

    assert not is_indexed_meanwhile(2)
    monkeypatch.setattr(indexing, "_FEWEST_BYTES", 100)
    assert list(map(is_indexed_meanwhile, (1, 2, 2))) == [False, True, False]
    assert len(list((cache / "indexes").iterdir())) == 1
