"""Starting other processes on this computer, for work that needs a Python of its own.

Only the commands and the window do so. A program that uses the API may be frozen or embedded, and
would then be started again in place of Python.
"""

import atexit
import gc
import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator, MutableSequence
from concurrent.futures import ProcessPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from importlib.machinery import ModuleSpec
from multiprocessing import connection, resource_tracker
from multiprocessing.context import SpawnContext, SpawnProcess

from threadpoolctl import threadpool_limits

from rarevec.monitor import Monitor, Progress

_POLL_SECONDS, _SECONDS_TO_TIDY = 0.05, 0.5
_OBJECTS_PER_COLLECTION = 100_000
# Processes in a pool. Windows waits on at most 63 handles, and the pool needs two itself.
_LARGEST_WINDOWS_POOL = 61


class _QuietProcess(SpawnProcess):
    def start(self) -> None:
        # It would import the main script again, with Qt or typer, unless that has this name.
        sys.modules["__main__"].__spec__ = ModuleSpec("__main__", None)
        with ExitStack() as stack:
            if sys.platform != "win32":  # It inherits the mask, so Ctrl+C never interrupts it.
                resource_tracker.ensure_running()  # Starting that clears the mask.
                mask = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
                stack.callback(signal.pthread_sigmask, signal.SIG_SETMASK, mask)
            super().start()


class _Spawning(SpawnContext):
    """Forking is unsafe in a program that has threads."""

    Process = _QuietProcess


_SPAWNING = _Spawning()


def usable_cores() -> int:
    allowed = getattr(os, "sched_getaffinity", None)
    return (len(allowed(0)) if allowed else os.cpu_count()) or 1


def collect_garbage_seldom() -> None:
    """Most objects live to the end. Python would look through them again and again, and at exit."""
    gc.set_threshold(_OBJECTS_PER_COLLECTION)
    atexit.register(gc.freeze)


def process_pool(count: int, begin: Callable[[bytes], object], given: bytes) -> ProcessPoolExecutor:
    """Up to `count` processes, each of which starts with `begin(given)`."""
    if sys.platform == "win32":
        count = min(count, _LARGEST_WINDOWS_POOL)
    # In shared memory, since writing much to the pipe of a process that has died would never end.
    shared = _SPAWNING.RawArray("c", len(given))
    shared.raw = given
    return ProcessPoolExecutor(count, _SPAWNING, partial(_start, partial(_read, begin), shared))


@contextmanager
def preparing(prepare: Callable[[Monitor], object]) -> Iterator[Callable[[str, Monitor], None]]:
    """Fill a cache from another process. Whatever fails there is done again where it is needed.

    Gives a function that waits for the process, and reports its progress as a stage.
    """
    try:
        progress = _SPAWNING.RawArray("q", 2)
        process = _SPAWNING.Process(target=_try, args=(prepare, progress), daemon=True)
        process.start()
    except OSError:  # The system allows no more processes.
        yield lambda *_: None
        return

    def wait(stage: str, monitor: Monitor) -> None:
        while not connection.wait([process.sentinel], _POLL_SECONDS):
            monitor.report(stage, *progress)

    try:
        yield wait
    finally:
        process.terminate()
        process.join(_SECONDS_TO_TIDY)
        process.kill()
        process.join()


def _read(begin: Callable[[bytes], object], shared: bytes) -> None:
    begin(bytes(shared))


def _try(prepare: Callable[[Monitor], object], shared: MutableSequence[int]) -> None:
    def share(progress: Progress) -> None:
        shared[:] = progress.done, progress.total

    signal.signal(signal.SIGTERM, lambda *_: sys.exit())  # So that unfinished files are removed.
    with suppress(Exception):
        _start(prepare, Monitor(share, on_warning=lambda _: None))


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
