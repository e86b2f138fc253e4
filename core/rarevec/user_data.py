"""Where RareVec keeps what it has downloaded. Unlike the cache, it is never tidied."""

import os
from pathlib import Path

import platformdirs


def data_folder() -> Path:
    return Path(os.environ.get("RAREVEC_DATA") or platformdirs.user_data_dir("rarevec", False))
