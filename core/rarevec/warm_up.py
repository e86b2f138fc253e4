"""The compiled kernels that each kind of work needs."""

from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from rarevec.monitor import Monitor
from rarevec.runtime.compiling import Kernels
from rarevec.terms.map import make_map
from rarevec.training.compiling import compile_training
from rarevec.training.settings import Architecture, Objective, TrainingSettings
from rarevec.vectors.files import read_vectors


def for_training(settings: TrainingSettings) -> Kernels:
    name = f"{settings.architecture} {settings.dim} {settings.objective} {settings.init}"
    return Kernels(name, partial(compile_training, settings))


def _read_and_write_vectors(monitor: Monitor) -> None:
    from rarevec.vectors.decimals import compiled_text_rows

    compiled_text_rows(["a"], np.ones((1, 2), np.float32))
    with TemporaryDirectory() as folder:
        (path := Path(folder, "vectors.txt")).write_text("2 2\na 0.5 1.5\nb 1.5 0.5\n")
        read_vectors(path, monitor=monitor)


def _make_map(monitor: Monitor) -> None:
    make_map(list("abcdefgh"), list(np.eye(8, dtype=np.float32)), monitor)


# gensim trains CBOW, so this compiles only what reads the text.
FOR_READING = for_training(TrainingSettings(architecture=Architecture.CBOW))
FOR_ADAPTING = for_training(TrainingSettings(objective=Objective.NEGATIVE))
FOR_VECTOR_FILES = Kernels("vector files", _read_and_write_vectors)
FOR_MAPS = Kernels("maps", _make_map)


def prepare_usual(monitor: Monitor) -> None:
    """In the order in which a new user needs them."""
    usual_training = for_training(TrainingSettings())
    for kernels in (FOR_READING, FOR_ADAPTING, FOR_VECTOR_FILES, FOR_MAPS, usual_training):
        kernels.prepare(monitor)
