import os
import time

import pytest

from rarevec import FileError
from rarevec.cache import cache_entry, fingerprint


def test_only_our_own_long_unused_entries_are_removed(cache):
    days_unused = {
        fingerprint("stale"): 31,
        f"{fingerprint('stale')}.npz": 31,
        fingerprint("recent"): 29,
        fingerprint("wanted"): 31,
        "my thesis data": 400,
    }
    for name, days in days_unused.items():
        (path := cache / "corpora" / name).mkdir(parents=True)
        os.utime(path, (time.time() - days * 86400,) * 2)
    entry = cache_entry("corpora", fingerprint("wanted"))
    assert {path.name for path in entry.parent.iterdir()} == set(list(days_unused)[2:])


def test_an_unusable_cache_names_the_remedy(write, monkeypatch):
    monkeypatch.setenv("RAREVEC_CACHE", str(write("a file", "")))
    with pytest.raises(FileError, match="Set RAREVEC_CACHE"):
        cache_entry("corpora", fingerprint())
