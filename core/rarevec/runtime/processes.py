"""Starting other processes on this computer.

The API does so only when it is asked to. A program that uses it may be frozen or embedded, and
would then be started again in place of Python.
"""

import atexit
import gc
import multiprocessing
import os
import signal
import sys
import threading
from contextlib import ExitStack
from importlib.machinery import ModuleSpec
from multiprocessing import connection, resource_tracker
from multiprocessing.context import SpawnContext, SpawnProcess

_OBJECTS_PER_COLLECTION = 2_000_000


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


SPAWNING = _Spawning()


def usable_cores() -> int:
    allowed = getattr(os, "sched_getaffinity", None)
    return (len(allowed(0)) if allowed else os.cpu_count()) or 1


def collect_garbage_seldom() -> None:
    """Most objects live to the end. Python would look through them again and again, and at exit."""
    gc.set_threshold(_OBJECTS_PER_COLLECTION)
    atexit.register(gc.freeze)


def follow_parent() -> None:
    """In a new process: leave Ctrl+C to the one that started it, and end if that is killed."""

    def end_with(sentinel: int) -> None:
        connection.wait([sentinel])
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if parent := multiprocessing.parent_process():
        threading.Thread(target=end_with, args=[parent.sentinel], daemon=True).start()
