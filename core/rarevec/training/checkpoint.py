"""The saved state of an unfinished run, found again by its corpus and settings."""

import zipfile
from dataclasses import asdict, dataclass, replace
from pathlib import Path

import numpy as np

from rarevec.arrays import Floats
from rarevec.cache import cache_entry, fingerprint
from rarevec.corpus.encoded import Corpus
from rarevec.monitor import Monitor
from rarevec.training.settings import TrainingSettings
from rarevec.writing import replacing_file

FORMAT_VERSION = 1


@dataclass
class Position:
    """The next step to take, and the loss of the epoch so far."""

    step: int = 0
    loss: float = 0.0
    pairs: int = 0


class Checkpoint:
    def __init__(self, corpus: Corpus, settings: TrainingSettings) -> None:
        chosen = {key: str(value) for key, value in asdict(replace(settings, threads=None)).items()}
        self.path: Path = cache_entry("checkpoints", f"{fingerprint(corpus.digest, chosen)}.npz")

    def save(self, matrices: dict[str, Floats], position: Position, steps: int) -> None:
        contents = {"version": FORMAT_VERSION, "steps": steps, **asdict(position), **matrices}
        with replacing_file(self.path) as file:
            np.savez(file, allow_pickle=False, **contents)

    def restore(self, matrices: dict[str, Floats], steps: int, monitor: Monitor) -> Position:
        """Fill `matrices` if there is a checkpoint, and say where to go on from."""
        if not self.path.exists():
            return Position()
        monitor.report("Reading the checkpoint")
        try:
            with self.path.open("rb") as file, np.load(file) as saved:
                if (saved["version"], saved["steps"]) != (FORMAT_VERSION, steps):
                    raise ValueError("another version of RareVec wrote it")
                position = Position(int(saved["step"]), float(saved["loss"]), int(saved["pairs"]))
                loaded = {name: saved[name].reshape(matrices[name].shape) for name in matrices}
        except (OSError, ValueError, KeyError, EOFError, zipfile.BadZipFile) as error:
            monitor.warn(f"The checkpoint cannot be used ({error}), so training starts again.")
            return Position()
        for name, matrix in matrices.items():
            matrix[:] = loaded[name]
        monitor.warn(f"Resuming an unfinished run from {position.step / steps:.0%}.")
        return position

    def discard(self) -> None:
        self.path.unlink(missing_ok=True)
