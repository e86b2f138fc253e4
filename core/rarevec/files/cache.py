"""Where RareVec keeps what it can compute again: encoded corpora, vectors, indexes, and so on."""

import hashlib
import json
import os
import re
import shutil
import time
import zlib
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar

import msgspec
import numpy as np
import platformdirs

from rarevec.errors import FileError, Problem
from rarevec.monitor import Monitor
from rarevec.text.word_index import in_chunks

Loaded = TypeVar("Loaded")

_KEPT_SECONDS = 30 * 24 * 3600
# RAREVEC_CACHE may name a folder that also holds the user's own "corpora".
_OUR_NAME = re.compile(r"[0-9a-f]{24}(\..*)?|\.rarevec-.*")
_SUMMARY_FILE, _WORDS_FILE = "summary.json", "words.jsonl"
_BYTES_PER_SUM, _BYTES_MAPPED = 1 << 16, 1 << 21


def cache_folder() -> Path:
    return Path(os.environ.get("RAREVEC_CACHE") or platformdirs.user_cache_dir("rarevec", False))


def fingerprint(*values: object) -> str:
    """A short name for `values`, whose `repr` must be the same in every run."""
    return hashlib.sha256(repr(values).encode(errors="backslashreplace")).hexdigest()[:24]


def cache_entry(kind: str, name: str) -> Path:
    """The path of an entry, which may not exist yet. Others unused for 30 days are removed.

    `name` is a `fingerprint`, with or without a suffix.
    """
    folder = cache_folder() / kind
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise FileError(
            folder,
            f"RareVec cannot keep its working files here ({error.strerror}). "
            "Set RAREVEC_CACHE to a folder that you can write to.",
        ) from error
    entry = folder / name
    with suppress(OSError):
        os.utime(entry)
    for other in _entries(folder):
        # Another RareVec may be tidying up at the same moment.
        with suppress(OSError):
            if time.time() - other.stat().st_mtime > _KEPT_SECONDS:
                shutil.rmtree(other) if other.is_dir() else other.unlink()
    return entry


def load_entry(entry: Path, load: Callable[[Path], Loaded]) -> Loaded | None:
    """What `load` makes of a folder in the cache, or `None`. A damaged one is removed."""
    if entry.exists():
        with suppress(OSError, ValueError, KeyError, TypeError, FileError):
            return load(entry)
        shutil.rmtree(entry, ignore_errors=True)
        with suppress(OSError):
            entry.unlink()
    return None


def make_room(entry: Path, size: int, most: int) -> bool:
    """Remove the longest unused of `entry`'s kind until `size` more bytes fit within `most`.

    The kind never takes more of the disk than it leaves free. False if they cannot fit.
    """
    others = sorted(_entries(entry.parent), key=lambda other: other.stat().st_mtime)
    sizes = [sum(file.stat().st_size for file in other.glob("*")) for other in others]
    used = sum(sizes)
    room = min(most, (shutil.disk_usage(entry.parent).free + used) // 2) - size
    for other, freed in zip(others, sizes, strict=True):
        if 0 <= room < used:
            shutil.rmtree(other, ignore_errors=True)
            used -= freed
    return room >= 0


def finish_entry(
    folder: Path, words: Sequence[str], summary: dict[str, Any], warnings: Sequence[Problem]
) -> None:
    """Add to an entry its words, its summary and warnings, and a checksum of the whole."""
    with (folder / _WORDS_FILE).open("w", encoding="ascii") as out:
        out.writelines(f"{json.dumps(chunk)}\n" for chunk in in_chunks(words))
    # The entry may be used from another working folder. msgspec's JSON refuses lone surrogates.
    plain = msgspec.to_builtins(warnings, enc_hook=lambda path: str(path.absolute()))
    summary = summary | {"warnings": plain}
    stored = {"summary": summary, "checksum": _checksum(folder, summary)}
    (folder / _SUMMARY_FILE).write_text(json.dumps(stored), "ascii")


def read_entry(folder: Path, monitor: Monitor) -> tuple[list[str], dict[str, Any]]:
    """The words and the summary; the warnings go to `monitor`. Damage raises, for `load_entry`."""
    stored = json.loads((folder / _SUMMARY_FILE).read_bytes())
    if stored["checksum"] != _checksum(folder, summary := stored["summary"]):
        raise ValueError("The cache entry is damaged.")
    words: list[str] = []
    with (folder / _WORDS_FILE).open("rb") as chunks:
        for chunk in chunks:
            monitor.check()
            words += json.loads(chunk)
    warnings = msgspec.convert(summary["warnings"], list[Problem], dec_hook=lambda _, at: Path(at))
    for warning in warnings:
        monitor.warn(warning)
    return words, summary


def _checksum(folder: Path, summary: dict[str, Any]) -> int:
    """A CRC of the sums of blocks, which is several times as quick as a CRC of every byte."""
    checksum = zlib.crc32(json.dumps(summary).encode())
    for path in sorted(folder.glob("*.*")):
        if path.name != _SUMMARY_FILE and not path.name.startswith("."):
            size = path.stat().st_size
            for start in range(0, size, _BYTES_MAPPED):
                data = np.memmap(path, np.uint8, "r", start, min(_BYTES_MAPPED, size - start))
                whole = len(data) - len(data) % _BYTES_PER_SUM
                sums = data[:whole].view(np.uint64).reshape(-1, _BYTES_PER_SUM // 8).sum(axis=1)
                checksum = zlib.crc32(sums.tobytes() + data[whole:].tobytes(), checksum)
    return checksum


def _entries(folder: Path) -> Iterable[Path]:
    return [path for path in folder.iterdir() if _OUR_NAME.fullmatch(path.name)]
