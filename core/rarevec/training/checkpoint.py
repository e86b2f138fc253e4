"""The saved state of a run whose result is not safe yet, found again by its corpus and settings."""

import zipfile
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

import numpy as np

from rarevec.corpus.encoded import Corpus
from rarevec.errors import Problem
from rarevec.files.cache import cache_entry, fingerprint, store_file
from rarevec.monitor import Monitor
from rarevec.training.settings import TrainingSettings
from rarevec.training.vocabulary import Vocabulary
from rarevec.vectors.arrays import Floats
from rarevec.vectors.table import Vectors

FORMAT_VERSION = 2
"""Version 1 has the same arrays. `run` is optional in both."""

_DAMAGE = (OSError, ValueError, KeyError, EOFError, zipfile.BadZipFile)
_OTHER_TOKENS = (
    "this unfinished run cannot be resumed, because the corpus now gives other words: its files "
    "have changed, or are read in another way."
)
_MAYBE_OTHER_TOKENS = (
    "this unfinished run of an earlier RareVec cannot be resumed here. It had other settings or "
    "another text, or words were then split in another way."
)


class Checkpoint:
    """The weights at one step of skip-gram, or the finished vectors of any architecture."""

    def __init__(self, corpus: Corpus, settings: TrainingSettings) -> None:
        # 0 and 0.0 are the same setting.
        chosen = {
            name: float(value) if isinstance(value, int | float) else str(value)
            for name, value in asdict(replace(settings, threads=None)).items()
        }
        self.path = cache_entry("checkpoints", f"{fingerprint(corpus.digest, chosen)}.npz")
        self._finished = self.path.with_suffix(".finished.npz")
        self._dim = settings.dim
        # Unlike the file's name, this stays the same when the corpus gives other tokens.
        self._run = fingerprint([str(path.absolute()) for path in corpus.files.paths], chosen)

    def exists(self) -> bool:
        return self.path.exists() or self._finished.exists()

    def warn_of_unusable(self, monitor: Monitor) -> None:
        """Say why training starts again, if these files have a checkpoint of other tokens.

        It stays, since its text may be put back.
        """
        for path in sorted(self.path.parent.glob("*.npz")):
            if cause := self._why_unusable(path):
                monitor.warn(Problem(f"{cause} Training starts from the beginning.", path))
                return

    def _why_unusable(self, path: Path) -> str | None:
        """`None` if it is of another run."""
        with suppress(*_DAMAGE), path.open("rb") as file, np.load(file) as saved:
            if "run" in saved:
                return _OTHER_TOKENS if saved["run"] == self._run else None
            if saved["outputs" if "outputs" in saved else "matrix"].shape[1:] == (self._dim,):
                return _MAYBE_OTHER_TOKENS
        return None

    def save(self, matrices: dict[str, Floats], step: int, steps: int) -> None:
        _write(self.path, run=self._run, step=step, steps=steps, **matrices)

    def restore(self, matrices: dict[str, Floats], steps: int, monitor: Monitor) -> int:
        """Fill `matrices` if there is a checkpoint, and return the next step to take."""
        shapes = {name: matrix.shape for name, matrix in matrices.items()} | {"step": ()}
        if not (saved := _read(self.path, shapes, monitor, steps=steps)):
            return 0
        for name, matrix in matrices.items():
            matrix[:] = saved[name]
        monitor.warn(f"Resuming an unfinished run from {saved['step'] / steps:.0%}.")
        return int(saved["step"])

    def save_finished(self, vectors: Vectors) -> None:
        if not self._finished.exists():  # If it does, these vectors were read from it.
            words = fingerprint(*vectors.words)
            _write(self._finished, run=self._run, matrix=vectors.matrix, words=words)

    def read_finished(self, vocabulary: Vocabulary, dim: int, monitor: Monitor) -> Vectors | None:
        if not self._finished.exists():
            return None
        # The corpus's digest covers the order of its words, but not their spelling.
        words, shapes = vocabulary.words, {"matrix": (len(vocabulary.words), dim)}
        if not (saved := _read(self._finished, shapes, monitor, words=fingerprint(*words))):
            return None
        monitor.warn("Using the vectors of an earlier run, which finished but was not written.")
        return Vectors(words, saved["matrix"], vocabulary.counts)

    def discard(self) -> None:
        self.path.unlink(missing_ok=True)
        self._finished.unlink(missing_ok=True)


def _write(path: Path, **contents: Any) -> None:  # noqa: ANN401 (as `np.savez`)
    store_file(
        path, lambda file: np.savez(file, allow_pickle=False, version=FORMAT_VERSION, **contents)
    )


def _read(
    path: Path, shapes: Mapping[str, tuple[int, ...]], monitor: Monitor, **expected: object
) -> dict[str, Any]:
    """The arrays that `shapes` names; none if the file is missing, damaged or not `expected`."""
    if not path.exists():
        return {}
    monitor.report("Reading the checkpoint")
    try:
        with path.open("rb") as file, np.load(file) as saved:
            differs = any(saved[name] != value for name, value in expected.items())
            if differs or saved["version"] not in (1, FORMAT_VERSION):
                raise ValueError("it is of another text or another version of RareVec")
            return {name: saved[name].reshape(shape) for name, shape in shapes.items()}
    except _DAMAGE as error:
        text = f"this checkpoint cannot be used ({error}), so training starts again."
        monitor.warn(Problem(text, path))
        path.unlink(missing_ok=True)
        return {}
