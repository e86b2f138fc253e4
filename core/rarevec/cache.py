"""Where RareVec keeps what it can compute again: encoded corpora, indexes, fits, checkpoints."""

import hashlib
import os
import re
import shutil
import time
from contextlib import suppress
from pathlib import Path

import platformdirs

from rarevec.errors import FileError

_KEPT_SECONDS = 30 * 24 * 3600
# RAREVEC_CACHE may name a folder that also holds the user's own "corpora".
_OUR_NAME = re.compile(r"[0-9a-f]{24}(\..*)?|\.rarevec-.*")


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
    for other in folder.iterdir():
        # Another RareVec may be tidying up at the same moment.
        with suppress(OSError):
            if (
                _OUR_NAME.fullmatch(other.name)
                and time.time() - other.stat().st_mtime > _KEPT_SECONDS
            ):
                shutil.rmtree(other) if other.is_dir() else other.unlink()
    return entry
