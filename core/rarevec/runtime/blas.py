"""Keeping BLAS to one thread while many small products are computed.

More threads would round a sum in another way, and between products they spin on the other cores.
"""

import os
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import cache

from threadpoolctl import ThreadpoolController

# After each product, and as it loads, OpenBLAS spins for two to the power of this many cycles. Its
# own 28 takes another core from our threads for a tenth of a second. It reads this as NumPy loads.
os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "18")

_controller = cache(ThreadpoolController)
_lock, _limit, _holders = threading.Lock(), ExitStack(), 0


@contextmanager
def one_blas_thread() -> Iterator[None]:
    """The limit is the whole process's, so it lasts until the last thread has left its block."""
    global _holders
    with _lock:
        if not _holders:
            _limit.enter_context(_controller().limit(limits=1, user_api="blas"))
        _holders += 1
    try:
        yield
    finally:
        with _lock:
            _holders -= 1
            if not _holders:
                _limit.close()
