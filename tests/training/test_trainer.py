import random
import subprocess
import sys
import threading
import time
import tracemalloc
from dataclasses import replace

import numpy as np
import pytest

from rarevec import (
    CancelledError,
    FileError,
    Monitor,
    SettingError,
    TrainingSettings,
    read_corpus,
    train,
)
from rarevec.training.trainer import estimate_memory
from rarevec.training.vocabulary import Vocabulary
from tests.listener import Listener

SMALL = TrainingSettings(objective="softmax", dim=12, window=5, epochs=4, sample=0, threads=1)


class StopAt(Listener):
    """Does `action` once training has passed a share of its way."""

    def __init__(self, share, action=Monitor.cancel):
        super().__init__()
        self.share, self.action, self.losses = share, action, []

    def report(self, stage, done=0, total=0, unit="", loss=None):
        if stage == "Training":
            self.losses.append(loss)
            if done >= self.share * total:
                self.share = 2
                self.action(self)
        super().report(stage, done, total, unit, loss)


def share_in_own_topic(vectors, numbers):
    words = [f"{topic}{number}" for topic in "abcd" for number in numbers]
    return np.mean(
        [near[0] == word[0] for word in words for near, _ in vectors.most_similar(word, 5)]
    )


@pytest.mark.parametrize(
    "changes",
    [
        {"objective": "softmax"},
        {"objective": "negative", "threads": 3},
        {"init": "separate"},
        {"init": "one-hot"},
        {"weighting": "binary", "scaling": "paper"},
        {"architecture": "cbow"},
        {"architecture": "fasttext", "objective": "negative"},
    ],
    ids=str,
)
def test_words_of_a_topic_become_neighbours(topics, changes):
    vectors = train(topics, replace(SMALL, **changes))
    assert len(vectors) == 240
    assert share_in_own_topic(vectors, range(20)) > 0.95


def test_distributional_input_places_rare_words_after_one_epoch(topics):
    def similarity_to_topic(init):
        vectors = train(topics, replace(SMALL, init=init, epochs=1, learning_rate=0.005))
        return np.mean([vectors.similarity(f"a{number}", "a0") for number in range(20, 60)])

    assert similarity_to_topic("mixed") > similarity_to_topic("one-hot") + 0.2


def test_one_thread_and_one_seed_repeat_exactly(topics):
    first, again, other = (train(topics, replace(SMALL, seed=seed)) for seed in (5, 5, 6))
    assert np.array_equal(first.matrix, again.matrix)
    assert not np.allclose(first.matrix, other.matrix)


@pytest.mark.parametrize("architecture", ["skip-gram", "cbow"])
def test_the_end_of_a_giant_line_is_trained(write, architecture):
    random = np.random.default_rng(0)
    start, end = ([f"{topic}{n}" for n in random.integers(0, 20, 15_000)] for topic in "ab")
    vectors = train(
        write("line.txt", " ".join(start + end)), replace(SMALL, architecture=architecture)
    )
    assert all(word.startswith("b") for word, _ in vectors.most_similar("b0"))


def test_the_loss_falls_and_does_not_depend_on_threads(topics):
    one, three = StopAt(2), StopAt(2)
    train(topics, SMALL, monitor=one)
    train(topics, replace(SMALL, threads=3), monitor=three)
    assert one.losses[-1] < 0.9 * one.losses[0]
    assert three.losses[-1] == pytest.approx(one.losses[-1], rel=0.02)


def test_a_cancelled_run_resumes_to_the_same_vectors(topics, cache, monitor):
    whole = train(topics, SMALL)
    with pytest.raises(CancelledError):
        train(topics, SMALL, monitor=StopAt(0.6))
    moved = topics.rename(topics.with_name("moved.txt"))

    resumed = train(moved, SMALL, monitor=monitor)

    assert monitor.texts[0].startswith("Resuming an unfinished run from 6")
    assert np.array_equal(resumed.matrix, whole.matrix)
    assert not list((cache / "checkpoints").iterdir())


@pytest.mark.parametrize("again", [{"settings": replace(SMALL, seed=2)}, {"resume": False}])
def test_other_settings_or_a_restart_ignore_the_checkpoint(topics, monitor, again):
    with pytest.raises(CancelledError):
        train(topics, SMALL, monitor=StopAt(0.5))
    train(topics, **{"settings": SMALL, **again}, monitor=monitor)
    assert not monitor.texts


def test_a_checkpoint_of_changed_text_is_reported_and_kept(topics, monitor):
    with pytest.raises(CancelledError):
        train(topics, SMALL, monitor=StopAt(0.5))
    text = topics.read_text()
    topics.write_text(f"{text} a1")
    train(topics, SMALL, monitor=monitor)
    topics.write_text(text)
    train(topics, SMALL, monitor=monitor)
    assert "the corpus now gives other words" in monitor.texts[0]
    assert monitor.texts[1].startswith("Resuming")


@pytest.mark.parametrize("kept", [0, 100, -100])
def test_a_damaged_checkpoint_is_reported_and_training_starts_again(topics, cache, monitor, kept):
    with pytest.raises(CancelledError):
        train(topics, SMALL, monitor=StopAt(0.5))
    (checkpoint,) = (cache / "checkpoints").iterdir()
    checkpoint.write_bytes(checkpoint.read_bytes()[:kept])

    vectors = train(topics, SMALL, monitor=monitor)

    assert "starts again" in monitor.texts[0]
    assert np.array_equal(vectors.matrix, train(topics, SMALL).matrix)


def test_a_killed_run_resumes_to_the_same_vectors(topics, cache, tmp_path, monitor):
    out = tmp_path / "out.bin"
    options = "--objective softmax --dim 12 --window 5 --epochs 15 --sample 0 --threads 1"
    command = [sys.executable, "-m", "rarevec", "train", topics, "-o", out, *options.split()]
    with subprocess.Popen([*command, "--checkpoint-seconds", "0"]) as process:
        while process.poll() is None and not list(cache.glob("checkpoints/*.npz")):
            time.sleep(0.01)
        process.kill()
    assert not out.exists()

    resumed = train(topics, settings := replace(SMALL, epochs=15), monitor=monitor)

    assert monitor.texts[0].startswith("Resuming")
    assert np.array_equal(resumed.matrix, train(topics, settings).matrix)


def test_a_paused_run_waits_and_then_ends_the_same(topics):
    paused, results = threading.Event(), []
    monitor = StopAt(0.5, lambda monitor: (monitor.pause(), paused.set()))
    thread = threading.Thread(target=lambda: results.append(train(topics, SMALL, monitor=monitor)))
    thread.start()
    paused.wait()
    expected = train(topics, SMALL)
    assert not results

    monitor.resume()
    thread.join()

    assert np.array_equal(results[0].matrix, expected.matrix)


def test_gensim_training_can_be_cancelled(topics):
    with pytest.raises(CancelledError):
        train(topics, replace(SMALL, architecture="cbow"), monitor=StopAt(0.3))


@pytest.mark.parametrize("objective", ["softmax", "negative"])
@pytest.mark.parametrize("rate", [1.0, 1e30])
def test_divergence_stops_with_advice(topics, cache, objective, rate):
    with pytest.raises(SettingError, match=r"diverged.*Lower learning-rate"):
        train(topics, replace(SMALL, learning_rate=rate, objective=objective), checkpoint_seconds=0)
    assert not list((cache / "checkpoints").iterdir())


@pytest.mark.parametrize("objective", ["softmax", "negative"])
@pytest.mark.parametrize("sample", [0, 1e-3])
@pytest.mark.parametrize("window", [10, 50])
@pytest.mark.parametrize(
    "text",
    [
        "the otter swims past the willow " * 2000 + "ha " * 3000,
        (" ".join(f"code{number}" for number in range(300)) + "\n") * 15,
    ],
    ids=["frequent words", "rare words"],
)
def test_repetitive_text_trains_at_the_default_rate(write, objective, sample, window, text):
    path = write("same.txt", text)
    settings = TrainingSettings(objective=objective, sample=sample, window=window, epochs=5)
    assert np.abs(train(path, settings).matrix).max() < 10


@pytest.mark.parametrize("architecture", ["skip-gram", "cbow"])
def test_a_tiny_corpus_trains_with_the_defaults(write, architecture):
    path = write("tiny.txt", "the otter swims past the willow\nthe heron waits near the marsh\n")
    vectors = train(path, TrainingSettings(architecture=architecture))
    assert (len(vectors), vectors.words[0], vectors.counts[0]) == (9, "the", 4)


def test_an_empty_vocabulary_names_the_setting(write):
    with pytest.raises(SettingError, match=r"min-count 5 .* Lower it to 2 "):
        train(write("few.txt", "a a a b b c"), replace(SMALL, min_count=5))


@pytest.mark.parametrize("architecture", ["skip-gram", "cbow"])
def test_a_list_of_words_is_not_running_text(write, architecture):
    with pytest.raises(FileError, match="running text"):
        train(
            write("list.txt", "otter\nheron\nwillow\n"), replace(SMALL, architecture=architecture)
        )


def test_a_run_too_large_for_memory_is_refused_with_the_estimate(topics):
    with pytest.raises(SettingError, match=r"needs about 2,8\d\d\.\d GB"):
        train(topics, replace(SMALL, dim=1_000_000_000))


def test_the_memory_estimate_is_close(write):
    words = np.random.default_rng(0).zipf(1.15, 200_000)
    corpus, settings = (
        read_corpus(write("zipf.txt", " ".join(map(str, words)))),
        replace(SMALL, dim=100, epochs=1),
    )
    train(corpus, settings)  # Compiling has a peak of its own.
    tracemalloc.start()
    train(corpus, settings)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak == pytest.approx(
        estimate_memory(Vocabulary.of(corpus, settings), settings), rel=0.25
    )


def test_the_papers_preset_prepares_the_text(write):
    text = "otters swim in rivers and herons wait in rivers. NASA AND ESA AGREE.\n" * 2
    vectors = train(
        write("text.txt", text + "only once are those words seen"), TrainingSettings.paper()
    )
    counts = dict(zip(vectors.words, vectors.counts.tolist(), strict=True))
    assert (counts["<unk>"], counts["</s>"], counts["rivers"]) == (6, 3, 4)
    assert "nasa" not in vectors
    assert "once" not in vectors


@pytest.mark.parametrize(
    ("setting", "message"),
    [
        ({"dim": 0}, "dim must be at least 1, not 0"),
        ({"sample": float("nan")}, "sample must be at least 0"),
        ({"learning_rate": 0}, "learning-rate must be above 0"),
        ({"init": "random"}, "one of one-hot, mixed, separate"),
    ],
)
def test_a_bad_setting_is_named(setting, message):
    with pytest.raises(SettingError, match=message):
        TrainingSettings(**setting)


def test_a_word_seen_once_beside_a_frequent_one_is_not_its_nearest(write):
    chance = random.Random(0)
    topics = [[f"t{topic}w{n}" for n in range(10)] for topic in range(20)]
    lines = [" ".join(chance.choices(topic, k=8)) for topic in topics * 60]
    lines += [f"t0w0 hash{n}" for n in range(3)]
    lines += [" ".join([f"rare{n}", *chance.sample(topics[n % 20], 9)]) for n in range(200)]
    vectors = train(write("a.txt", "\n".join(lines)), TrainingSettings(threads=1))
    assert not [word for word, _ in vectors.most_similar("t0w0", 9) if word.startswith("hash")]
    assert 0.2 < vectors.similarity("t0w0", "hash0") < 0.6
    assert vectors.similarity("rare1", "t1w0") > 0.6 > 2 * vectors.similarity("rare1", "t2w0")
