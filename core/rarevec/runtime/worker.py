"""Running one piece of heavy work in another process, so that it shares no lock with a window."""

import atexit
import gc
import os
import signal
import sys
import traceback
from collections.abc import Callable
from contextlib import suppress
from multiprocessing.connection import Connection
from pathlib import Path
from threading import Lock
from typing import Any, TypeVar

from rarevec.errors import Problem, RareVecError
from rarevec.files.cache import cache_folder
from rarevec.monitor import Monitor, Progress
from rarevec.runtime.processes import SPAWNING, follow_parent

Result = TypeVar("Result")

_SECONDS_BETWEEN_CHECKS = 0.05
_SECONDS_TO_TIDY = 0.5

_idle: list["_WorkerProcess"] = []
"""At most one. Starting another takes seconds, for its imports and the starter model."""


def run_in_worker(work: Callable[[Monitor], Result], monitor: Monitor) -> Result:
    """`work(monitor)` in a process that cancelling ends. `work` and its result must pickle."""
    try:
        worker = _take_idle() or _WorkerProcess()
    except OSError:  # The system allows no more processes.
        return work(monitor)
    try:
        result: Result = worker.run(work, monitor)
    except BaseException:
        worker.process.terminate()
        worker.end()
        raise
    if _idle:
        worker.end()
    else:
        _idle.append(worker)
    return result


def process_id(_: Monitor) -> int:
    """The least work, by which to tell that a worker starts."""
    return os.getpid()


@atexit.register
def _end_idle() -> None:
    """multiprocessing would send SIGTERM and wait for ever if the worker missed that."""
    if worker := _take_idle():
        worker.end()


def _take_idle() -> "_WorkerProcess | None":
    with suppress(IndexError):
        if (worker := _idle.pop()).process.is_alive():
            return worker
    return None


class _WorkerProcess:
    def __init__(self) -> None:
        self._pipe, other_end = SPAWNING.Pipe()
        self.process = SPAWNING.Process(target=_serve, args=[other_end], daemon=True)
        with other_end:
            self.process.start()

    def run(self, work: Callable[[Monitor], object], monitor: Monitor) -> Any:  # noqa: ANN401
        try:
            self._pipe.send((cache_folder(), work))
            while isinstance(message := self._receive(monitor), Progress | Problem):
                if isinstance(message, Problem):
                    monitor.warn(message)
                else:
                    monitor.report(message.stage, message.done, message.total, message.unit)
        except (EOFError, ConnectionError) as error:
            raise RareVecError(
                "The system ended the work, which most often means too little memory. "
                "Close other programs, or use less text."
            ) from error
        result, error_raised = message
        if error_raised:
            raise error_raised
        return result

    def end(self) -> None:
        """An idle worker ends when its pipe closes."""
        self._pipe.close()
        self.process.join(_SECONDS_TO_TIDY)
        self.process.kill()
        self.process.join()

    def _receive(self, monitor: Monitor) -> Any:  # noqa: ANN401
        monitor.check()
        while not self._pipe.poll(_SECONDS_BETWEEN_CHECKS):
            monitor.check()
        return self._pipe.recv()


def _serve(pipe: Connection) -> None:
    follow_parent()
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())  # So that unfinished files are removed.
    sending = Lock()  # The work may report from several threads.

    def send(message: object) -> None:
        with sending:
            pipe.send(message)

    with suppress(EOFError, ConnectionError):
        while True:
            send(_answer(pipe.recv(), Monitor(send, send)))
            gc.collect()


def _answer(
    request: tuple[Path, Callable[[Monitor], object]], monitor: Monitor
) -> tuple[object, Exception | None]:
    cache, work = request
    os.environ["RAREVEC_CACHE"] = str(cache)
    try:
        return work(monitor), None
    except Exception as error:
        error.add_note(traceback.format_exc())  # A traceback does not pickle.
        return None, error
