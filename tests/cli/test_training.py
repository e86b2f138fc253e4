import numpy as np
import pytest
from gensim.models import KeyedVectors

from rarevec import Monitor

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
