"""The saved state of an unfinished run, found again by its corpus and settings."""

import zipfile
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

import numpy as np

from rarevec.corpus.encoded import Corpus
from rarevec.files.cache import cache_entry, fingerprint
from rarevec.files.writing import replacing_file
from rarevec.monitor import Monitor
from rarevec.training.settings import TrainingSettings
from rarevec.vectors.arrays import Floats

FORMAT_VERSION = 1


class Checkpoint:
    def __init__(self, corpus: Corpus, settings: TrainingSettings) -> None:
        # 0 and 0.0 are the same setting.
        chosen = {
            name: float(value) if isinstance(value, int | float) else str(value)
            for name, value in asdict(replace(settings, threads=None)).items()
        }
        self.path: Path = cache_entry("checkpoints", f"{fingerprint(corpus.digest, chosen)}.npz")

    def save(self, matrices: dict[str, Floats], step: int, steps: int) -> None:
        contents: dict[str, Any] = {"version": FORMAT_VERSION, "step": step, "steps": steps}
        with replacing_file(self.path) as file:
            np.savez(file, allow_pickle=False, **contents, **matrices)

    def restore(self, matrices: dict[str, Floats], steps: int, monitor: Monitor) -> int:
        """Fill `matrices` if there is a checkpoint, and return the next step to take."""
        if not self.path.exists():
            return 0
        monitor.report("Reading the checkpoint")
        try:
            with self.path.open("rb") as file, np.load(file) as saved:
                if (saved["version"], saved["steps"]) != (FORMAT_VERSION, steps):
                    raise ValueError("another version of RareVec wrote it")
                step = int(saved["step"])
                loaded = {name: saved[name].reshape(matrices[name].shape) for name in matrices}
        except (OSError, ValueError, KeyError, EOFError, zipfile.BadZipFile) as error:
            monitor.warn(f"The checkpoint cannot be used ({error}), so training starts again.")
            return 0
        for name, matrix in matrices.items():
            matrix[:] = loaded[name]
        monitor.warn(f"Resuming an unfinished run from {step / steps:.0%}.")
        return step

    def discard(self) -> None:
        self.path.unlink(missing_ok=True)
