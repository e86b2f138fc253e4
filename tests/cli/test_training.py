from contextlib import contextmanager
from unittest.mock import Mock

import numpy as np
import pytest
from gensim.models import KeyedVectors

from rarevec import CancelledError, Monitor

TRAIN = "train corpus.txt --dim 8 --threads 1 --epochs 2"


@pytest.fixture(autouse=True)
def inputs(write):
    words = np.random.default_rng(0).integers(40, size=(100, 12))
    write("corpus.txt", "\n".join(" ".join(f"w{word}" for word in line) for line in words))


@pytest.mark.parametrize("out", ["out.txt", "out.bin"])
def test_gensim_loads_the_vectors(run, out):
    status, _, messages = run(f"{TRAIN} -o {out}")
    assert status == 0
    assert f"Wrote 40 words × 8 to {out}." in messages
    assert KeyedVectors.load_word2vec_format(out, binary="bin" in out).vectors.shape == (40, 8)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("-o corpus.txt", "one of the inputs"),
        ("-o nowhere/out.txt", "there is no folder nowhere"),
        ("absent.txt -o out.txt", "absent.txt"),
        ("-o out.txt --window 0", "window must be at least 1"),
        ("-o out.txt --window 9999999999", "window must be at most 100,000"),
        ("-o out.txt --threads 99999", "threads must be at most"),
        ("-o out.txt --seed 99999999999999999999", "seed must be at most"),
        ("-o out.txt --dim 999999999999999999", "GB of memory"),
        ("-o out.txt --sample inf", "sample must be at least 0 and finite"),
        ("-o out.txt --learning-rate nan", "learning-rate must be above 0"),
        ("-o out.txt --learning-rate 1e300", "diverged"),
    ],
)
def test_a_mistake_is_one_message(run, tmp_path, arguments, message):
    status, _, messages = run(f"{TRAIN} {arguments}")
    assert (status, messages.count("\n")) == (1, 1)
    assert message in messages
    assert [path.name for path in tmp_path.iterdir()] == ["corpus.txt"]


@pytest.mark.parametrize(("flag", "advice"), [("", ""), ("--restart", " without --restart")])
def test_a_cancelled_run_says_how_to_resume_and_does(run, monkeypatch, tmp_path, flag, advice):
    report = Monitor.report

    def cancel_in_training(monitor, stage, *figures, **named):
        report(monitor, stage, *figures, **named)
        if stage.startswith("Preparing to train"):
            monitor.cancel()

    with monkeypatch.context() as patch:
        patch.setattr(Monitor, "report", cancel_in_training)
        status, _, messages = run(f"{TRAIN} -o out.txt {flag}")
    assert status == 130
    assert f"Run the command again{advice} to resume." in messages
    assert not (tmp_path / "out.txt").exists()
    status, _, messages = run(f"{TRAIN} -o out.txt")
    assert status == 0
    assert "Resuming" in messages


def test_gensim_takes_any_seed(run):
    assert run(f"{TRAIN} -o out.txt --architecture cbow --seed {2**40}")[0] == 0


@contextmanager
def disk_that_fills(monkeypatch, room):
    """Once the output is begun, the system lets no file grow past `room` bytes."""
    resource, report = pytest.importorskip("resource"), Monitor.report
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)

    def fill(monitor, stage, *figures):
        if stage.startswith("Writing"):
            resource.setrlimit(resource.RLIMIT_FSIZE, (room, limits[1]))
        report(monitor, stage, *figures)

    try:
        with monkeypatch.context() as patch:
            patch.setattr(Monitor, "report", fill)
            yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)


def forbid_training(monkeypatch):
    monkeypatch.setattr("rarevec.training.trainer._train", lambda *_: pytest.fail("It trained."))


@pytest.mark.parametrize("architecture", ["skip-gram", "cbow"])
def test_a_full_disk_at_the_end_keeps_the_vectors(run, monkeypatch, tmp_path, cache, architecture):
    command = f"{TRAIN} --architecture {architecture}"
    run(f"{command} -o expected.txt")
    for _ in range(2):
        with disk_that_fills(monkeypatch, 3000):  # Enough for the matrix, but not as text.
            status, _, messages = run(f"{command} -o out.txt")
        assert status == 1
        assert "Run the command again, with room or another -o, to finish at once." in messages
        forbid_training(monkeypatch)
    assert run(f"{command} -o other.txt")[0] == 0
    assert (tmp_path / "other.txt").read_bytes() == (tmp_path / "expected.txt").read_bytes()
    assert list(cache.glob("checkpoints/*")) == []


@pytest.mark.parametrize(
    ("flag", "said"),
    [("--checkpoint-seconds 0", "last checkpoint is kept"), ("", "There is no checkpoint")],
)
def test_with_no_room_even_in_the_cache_any_earlier_checkpoint_stays(run, monkeypatch, flag, said):
    with disk_that_fills(monkeypatch, 100):
        status, _, messages = run(f"{TRAIN} -o out.txt {flag}")
    assert (status, said in messages) == (1, True)
    assert ("Resuming" in run(f"{TRAIN} -o out.txt")[2]) == bool(flag)


@pytest.fixture
def interrupted(run, monkeypatch, request):
    """A run that was stopped while it wrote its output."""
    with monkeypatch.context() as patch:
        error = getattr(request, "param", CancelledError)
        patch.setattr("rarevec.vectors.files.text_rows", Mock(side_effect=error))
        assert run(f"{TRAIN} -o out.txt")[0] != 0


@pytest.mark.parametrize(
    "interrupted", [CancelledError, KeyboardInterrupt, MemoryError], indirect=True
)
def test_any_other_stop_while_writing_keeps_the_vectors(run, monkeypatch, interrupted):
    forbid_training(monkeypatch)
    assert run(f"{TRAIN} -o out.txt")[0] == 0


def test_kept_vectors_are_not_used_after_restart(run, interrupted):
    assert run(f"{TRAIN} -o out.txt --restart")[2].startswith("Wrote 40 words")


def test_kept_vectors_are_not_used_for_other_spellings(run, tmp_path, write, interrupted):
    write("corpus.txt", (tmp_path / "corpus.txt").read_text().replace("w", "v"))
    status, _, messages = run(f"{TRAIN} -o out.txt")
    assert (status, "training starts again" in messages) == (0, True)
