"""Compiling the kernels of training ahead of their first use."""

import tempfile
from dataclasses import replace
from pathlib import Path

from rarevec.corpus.encoded import read_corpus
from rarevec.files.writing import remove_whole
from rarevec.monitor import Monitor
from rarevec.training.checkpoint import Checkpoint
from rarevec.training.settings import Architecture, TrainingSettings
from rarevec.training.trainer import train_encoded

_TEXT = "the otter swims past the willow\n"
"""With θ = 1, it has a frequent word and rare ones."""


def compile_training(settings: TrainingSettings, monitor: Monitor) -> None:
    """Fill numba's cache with every kernel that `train` needs for `settings`, by a tiny run.

    It leaves nothing else behind. A cancel takes effect between two kernels.
    """
    monitor.report("Preparing to train (the first time takes some seconds)")
    quiet = Monitor(on_progress=lambda _: monitor.check())
    tiny = replace(settings, theta=1, window=2, epochs=1, min_count=1, sample=0, learning_rate=None)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "text.txt")
        path.write_text(_TEXT, "utf-8")
        corpus = read_corpus(path, monitor=quiet)
    try:
        if settings.architecture == Architecture.SKIP_GRAM:  # gensim trains the others.
            train_encoded(corpus, tiny, quiet)
    finally:
        Checkpoint(corpus, tiny).discard()
        remove_whole(corpus.folder)
