"""Starting other processes on this computer, for work that needs a Python of its own.

Only the commands and the window do so. A new process imports the main script again, which a
program that uses the API need not allow for.
"""

import atexit
import gc
import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable, MutableSequence
from concurrent.futures import ProcessPoolExecutor
from contextlib import suppress
from functools import partial
from multiprocessing import connection

from threadpoolctl import threadpool_limits

from rarevec.monitor import Monitor, Progress

_SPAWNING = multiprocessing.get_context("spawn")
"""Forking is unsafe in a program that has threads."""
_POLL_SECONDS, _SECONDS_TO_TIDY = 0.05, 0.5
_OBJECTS_PER_COLLECTION = 100_000


def usable_cores() -> int:
    allowed = getattr(os, "sched_getaffinity", None)
    return (len(allowed(0)) if allowed else os.cpu_count()) or 1


def collect_garbage_seldom() -> None:
    """Most objects live to the end. Python would look through them again and again, and at exit."""
    gc.set_threshold(_OBJECTS_PER_COLLECTION)
    atexit.register(gc.freeze)


def process_pool(count: int, begin: Callable[..., object], *given: object) -> ProcessPoolExecutor:
    """Each process starts with `begin(*given)`."""
    return ProcessPoolExecutor(count, _SPAWNING, partial(_start, begin, *given))


class Preparation:
    """Fills a cache from another process. Whatever fails there is done again where it is needed."""

    def __init__(self, prepare: Callable[[Monitor], object]) -> None:
        self._progress = _SPAWNING.RawArray("q", 2)
        self._process = _SPAWNING.Process(target=_try, args=(prepare, self._progress), daemon=True)
        self._process.start()

    def wait(self, stage: str, monitor: Monitor) -> None:
        while not connection.wait([self._process.sentinel], _POLL_SECONDS):
            monitor.report(stage, *self._progress)

    def stop(self) -> None:
        self._process.terminate()
        self._process.join(_SECONDS_TO_TIDY)
        self._process.kill()
        self._process.join()


def _try(prepare: Callable[[Monitor], object], shared: MutableSequence[int]) -> None:
    def share(progress: Progress) -> None:
        shared[:] = progress.done, progress.total

    signal.signal(signal.SIGTERM, lambda *_: sys.exit())  # So that unfinished files are removed.
    with suppress(Exception):
        _start(prepare, Monitor(share, on_problem=lambda _: None))


def _start(begin: Callable[..., object], *given: object) -> None:
    _follow_parent()
    collect_garbage_seldom()
    begin(*given)


def _follow_parent() -> None:
    """Leave Ctrl+C to the process that started this one, and end if that is killed."""

    def end_with(sentinel: int) -> None:
        connection.wait([sentinel])
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threadpool_limits(1)  # The other cores have work of their own.
    if parent := multiprocessing.parent_process():
        threading.Thread(target=end_with, args=[parent.sentinel], daemon=True).start()
