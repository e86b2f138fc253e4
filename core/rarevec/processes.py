"""Starting other processes on this computer, for work that needs a Python of its own.

Only the commands and the window do so. A new process imports the main script again, which a
program that uses the API need not allow for.
"""

import multiprocessing
import os
import signal
import threading
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import connection


def usable_cores() -> int:
    allowed = getattr(os, "sched_getaffinity", None)
    return (len(allowed(0)) if allowed else os.cpu_count()) or 1


def process_pool(count: int, begin: Callable[..., object], *given: object) -> ProcessPoolExecutor:
    """Each process starts with `begin(*given)`. Forking is unsafe in a program that has threads."""
    context = multiprocessing.get_context("spawn")
    return ProcessPoolExecutor(count, context, partial(_start, begin, *given))


def _start(begin: Callable[..., object], *given: object) -> None:
    follow_parent()
    begin(*given)


def follow_parent() -> None:
    """Leave Ctrl+C to the process that started this one, and end if that is killed."""
    from threadpoolctl import threadpool_limits

    def end_with(sentinel: int) -> None:
        connection.wait([sentinel])
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threadpool_limits(1)  # The other cores have work of their own.
    if parent := multiprocessing.parent_process():
        threading.Thread(target=end_with, args=[parent.sentinel], daemon=True).start()
