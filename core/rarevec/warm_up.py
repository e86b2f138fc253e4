"""The compiled kernels that each kind of work needs."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from rarevec.contexts.indexed import IndexedCorpus, indexed
from rarevec.contexts.windows import LEFT_WEIGHTS, Surroundings, Window
from rarevec.corpus.encoded import read_corpus
from rarevec.files.cache import tidy_cache
from rarevec.monitor import Monitor
from rarevec.runtime.compiling import Kernels
from rarevec.terms.map import make_map
from rarevec.terms.stored import terms_of
from rarevec.training.compiling import compile_training
from rarevec.training.settings import Objective, TrainingSettings
from rarevec.vectors.files import read_vectors

_TEXT = "The river otter swims, and the river otter dives.\n"


def for_training(settings: TrainingSettings) -> Kernels:
    name = f"{settings.architecture} {settings.dim} {settings.objective} {settings.init}"
    return Kernels(name, partial(compile_training, settings))


@contextmanager
def _tiny_corpus(monitor: Monitor) -> Iterator[IndexedCorpus]:
    with TemporaryDirectory() as folder:
        (path := Path(folder, "text.txt")).write_text(_TEXT, "utf-8")
        yield indexed(read_corpus(path, monitor=monitor), monitor)
    tidy_cache()  # What was made of a deleted file goes.


def _read(monitor: Monitor) -> None:
    with _tiny_corpus(monitor) as text:
        text.postings.places([0, 1])


def _adapt(monitor: Monitor) -> None:
    with _tiny_corpus(monitor) as text:
        terms_of(text, None, monitor)
        ids = np.arange(len(text.words), dtype=np.int32)
        around = Surroundings.of(text.postings, text.postings.sample([0], 1), 2)
        contexts = around.contexts(Window(LEFT_WEIGHTS, 1.0, ids, ids))
        contexts.times(np.ones((len(ids), 2), np.float32))
        contexts.largest(1)
    compile_training(TrainingSettings(objective=Objective.NEGATIVE), monitor)


def _read_and_write_vectors(monitor: Monitor) -> None:
    from rarevec.vectors.decimals import compiled_text_rows

    compiled_text_rows(["a"], np.ones((1, 2), np.float32))
    with TemporaryDirectory() as folder:
        (path := Path(folder, "vectors.txt")).write_text("2 2\na 0.5 1.5\nb 1.5 0.5\n")
        read_vectors(path, monitor=monitor)


def _make_map(monitor: Monitor) -> None:
    make_map(list("abcdefgh"), list(np.eye(8, dtype=np.float32)), monitor)


FOR_READING = Kernels("reading", _read)
FOR_ADAPTING = Kernels("adapting", _adapt)
FOR_VECTOR_FILES = Kernels("vector files", _read_and_write_vectors)
FOR_MAPS = Kernels("maps", _make_map)


def prepare_usual(monitor: Monitor) -> None:
    """In the order in which a new user needs them."""
    usual_training = for_training(TrainingSettings())
    for kernels in (FOR_READING, FOR_ADAPTING, FOR_VECTOR_FILES, FOR_MAPS, usual_training):
        kernels.prepare(monitor)
