import os
import sys
from types import SimpleNamespace

from rarevec.processes import process_pool


def test_a_pool_may_be_asked_for_more_processes_than_windows_allows(monkeypatch):
    with monkeypatch.context() as patch:
        for module in ("concurrent.futures.process", "rarevec.processes"):
            patch.setattr(f"{module}.sys", SimpleNamespace(**vars(sys) | {"platform": "win32"}))
        pool = process_pool(127, len, b"given")
    with pool:
        assert pool.submit(os.getpid).result() != os.getpid()
