"""Large tables, kept in the cache as raw matrices that are mapped into memory when reopened."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path

import numpy as np

from rarevec.errors import FileError
from rarevec.files.cache import (
    cache_entry,
    fingerprint,
    load_entry,
    make_entry,
    make_room,
    seal,
    unseal,
)
from rarevec.files.paths import file_state
from rarevec.files.reading import ReadOptions
from rarevec.monitor import Monitor
from rarevec.vectors.table import Vectors

FORMAT_VERSION = 1
"""Raise it also when any format is read differently."""

_SMALLEST, _MOST_BYTES = 20_000_000, 10_000_000_000
_MATRIX_FILE = "matrix.f32"


def read_through_cache(
    paths: Sequence[Path], options: ReadOptions, monitor: Monitor, read: Callable[[], Vectors]
) -> Vectors:
    """What `read` makes of the files `paths`. A cache that cannot be used only costs time."""
    states = [(str(path.resolve()), file_state(path)) for path in paths]
    try:
        entry = cache_entry("vectors", fingerprint(FORMAT_VERSION, states, options))
    except FileError:
        return read()
    if (vectors := load_entry(entry, partial(_load, monitor=monitor))) is not None:
        return vectors
    earlier_warnings = len(monitor.warnings)
    vectors = read()
    if (size := vectors.matrix.nbytes) >= _SMALLEST:
        with suppress(OSError, FileError):
            if make_room(entry, size, _MOST_BYTES):
                monitor.report(f"Caching {paths[0].name}")
                make_entry(entry, partial(_save, vectors, monitor.warnings[earlier_warnings:]))
    return vectors


def _save(vectors: Vectors, warnings: Sequence[str], folder: Path) -> None:
    with (folder / _MATRIX_FILE).open("wb") as out:
        out.write(np.ascontiguousarray(vectors.matrix).data)
    seal(folder, vectors.words, {"version": FORMAT_VERSION, "warnings": warnings})


def _load(folder: Path, monitor: Monitor) -> Vectors:
    words, summary = unseal(folder, monitor)
    matrix = np.memmap(folder / _MATRIX_FILE, np.float32, "r").reshape(len(words), -1)
    for warning in summary["warnings"]:
        monitor.warn(warning)
    return Vectors(words, matrix)
