import itertools
import random
from dataclasses import replace
from types import SimpleNamespace

import pytest

from rarevec import CancelledError, Monitor, SettingError, TrainingSettings, read_corpus, train
from rarevec.training import trainer as module
from rarevec.training.model import SkipGram
from rarevec.training.trainer import forecast

SETTINGS = TrainingSettings(dim=16, epochs=3, threads=1)


@pytest.fixture
def text(write):
    words = random.Random(0).choices([f"w{n}" for n in range(200)], k=20_000)
    return read_corpus(write("a.txt", " ".join(words)))


def test_the_time_is_that_of_a_few_steps_scaled_to_them_all(text, monkeypatch):
    steps = []
    monkeypatch.setattr(SkipGram, "train_step", lambda model, _: steps.append(model.steps))
    monkeypatch.setattr(module, "time", SimpleNamespace(perf_counter=lambda: len(steps) / 10))
    first, second = forecast(text, SETTINGS, Monitor())
    assert (first.words, first.epochs, first.seconds) == (200, 3, None)
    assert second.seconds == pytest.approx(steps[0] / 10)
    assert len(steps) < steps[0] / 10


def test_gensims_run_is_cut_short_and_scaled(text, monkeypatch):
    def train_with_gensim(vocabulary, settings, unseen, monitor):
        for second in range(1, 1001):
            clock.perf_counter = itertools.repeat(second).__next__
            monitor.report(f"Second {second}", second * 10**5, 10**8)
        pytest.fail("The trial ran to the end.")

    monkeypatch.setattr(module, "time", clock := SimpleNamespace(perf_counter=lambda: 0))
    monkeypatch.setattr("rarevec.training.baselines.train_with_gensim", train_with_gensim)
    *_, last = forecast(text, replace(SETTINGS, architecture="cbow"), Monitor())
    assert last.seconds == pytest.approx(1000)


def test_a_checkpoint_is_noticed_and_left_alone(text):
    def stop(progress):
        if progress.stage == "Training":
            monitor.cancel()

    monitor = Monitor(on_progress=stop)
    with pytest.raises(CancelledError):
        train(text, SETTINGS, monitor=monitor)
    assert all(each.resumable for each in forecast(text, SETTINGS, Monitor()))
    assert next(forecast(text, SETTINGS, Monitor())).resumable
    assert not next(forecast(text, replace(SETTINGS, dim=8), Monitor())).resumable


def test_settings_that_would_fail_do_so_at_once(text):
    with pytest.raises(SettingError, match="fewer than two words"):
        next(forecast(text, replace(SETTINGS, min_count=10**6), Monitor()))
