"""Sharing blocks of work among this computer's cores or a Dask cluster, on one `Executor` path."""

import pickle
import sys
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import BrokenExecutor, Future, ProcessPoolExecutor, ThreadPoolExecutor, wait
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import lru_cache, partial
from itertools import islice
from typing import Any, NamedTuple, TypeVar

from threadpoolctl import threadpool_limits

from rarevec.errors import FileError, RareVecError, require_at_least
from rarevec.monitor import Monitor, Part
from rarevec.runtime.blas import one_blas_thread
from rarevec.runtime.cluster import connect
from rarevec.runtime.processes import SPAWNING, collect_garbage_seldom, follow_parent, usable_cores

Block = TypeVar("Block")
Result = TypeVar("Result")

_BLOCKS_AHEAD = 3
"""For each worker, so that none waits for its next."""
_FEWEST_CLUSTER_THREADS = 8
"""Workers may join later."""
_LARGEST_WINDOWS_POOL = 61
"""Processes. Windows waits on at most 63 handles, and the pool needs two itself."""
_SECONDS_BETWEEN_CHECKS = 0.1
_SHARE_THE_CACHE = "Set RAREVEC_CACHE to a folder that every worker sees at the same path."

_pool_setup = b""
"""In a process of a pool: what it was started with."""


@dataclass(frozen=True)
class Workers:
    jobs: int | None = 1
    """How many processes work. `None` is one for each core, if that pays."""
    scheduler: str | None = None
    """The address of a Dask cluster to use instead."""

    def __post_init__(self) -> None:
        require_at_least(1, jobs=self.jobs)


THIS_PROCESS = Workers()


class _Pool(NamedTuple):
    submit: Callable[[Any], Future[Any]]
    size: int


def map_blocks(
    set_up: Callable[[], Callable[[Block], Result]],
    here: Callable[[Block], Result],
    blocks: Iterable[Block],
    workers: Workers,
    monitor: Monitor,
) -> Generator[Result]:
    """The result of each block, in order, from other processes.

    Each worker calls `set_up` once, for the function to apply. If this computer's processes cannot
    start or are killed, `here` takes the blocks that are left. A cluster replaces its own workers.
    """
    waiting, sent, setup = iter(blocks), deque[Block](), pickle.dumps(set_up)
    address = workers.scheduler
    opened = _cluster(setup, address, monitor) if address else _processes(setup, workers.jobs or 1)
    with suppress(BrokenExecutor), opened as pool:
        yield from _in_order(pool, waiting, sent, monitor)
    yield from map(here, sent)
    yield from map(here, waiting)


def map_on_threads(
    function: Callable[[Block], Result], blocks: Iterable[Block], workers: Workers, monitor: Monitor
) -> Generator[Result]:
    """As `map_blocks`, for a `function` that releases the GIL: it needs no other process.

    It runs on a thread for each core, with BLAS kept to one each, or is pickled for a cluster.
    Use it in `closing`: the traceback of an error would keep the threads, and the limit on BLAS.
    """
    if workers.scheduler:
        try:
            yield from map_blocks(partial(_itself, function), function, blocks, workers, monitor)
        except FileError as error:
            raise RareVecError(f"{error} {_SHARE_THE_CACHE}") from error
        return
    with one_blas_thread(), ThreadPoolExecutor(size := usable_cores(), "rarevec-blocks") as threads:
        try:
            pool = _Pool(lambda block: threads.submit(function, block), size)
            yield from _in_order(pool, iter(blocks), deque(), monitor)
        finally:
            threads.shutdown(cancel_futures=True)


@contextmanager
def meanwhile(work: Callable[[Monitor], Result], monitor: Part) -> Iterator[Callable[[], Result]]:
    """Do `work` on another thread, and give what waits for its result. Leaving cancels it."""

    def await_result() -> Result:
        monitor.names_stages = True
        return future.result()

    monitor.names_stages = False
    with one_blas_thread(), ThreadPoolExecutor(1, "rarevec-meanwhile") as thread:
        future = thread.submit(work, monitor)
        try:
            yield await_result
        finally:
            monitor.cancel()


def _in_order(
    pool: _Pool, waiting: Iterator[Block], sent: deque[Block], monitor: Monitor
) -> Iterator[Any]:
    """`sent` holds the blocks whose results are still to come."""
    futures = deque[Future[Any]]()
    while True:
        for block in islice(waiting, _BLOCKS_AHEAD * pool.size - len(sent)):
            sent.append(block)
            futures.append(pool.submit(block))
        if not futures:
            return
        monitor.check()
        while not wait([futures[0]], _SECONDS_BETWEEN_CHECKS).done:
            monitor.check()
        result = futures.popleft().result()
        sent.popleft()
        yield result


@contextmanager
def _cluster(setup: bytes, address: str, monitor: Monitor) -> Iterator[_Pool]:
    with connect(address, "Run it again.", monitor) as client:
        # The result of a task, and not scattered data, so that it outlives any worker.
        sent_once = client.submit(bytes, setup)
        submit = partial(client.get_executor(pure=False).submit, _apply, sent_once)
        yield _Pool(submit, max(sum(client.nthreads().values()), _FEWEST_CLUSTER_THREADS))


@contextmanager
def _processes(setup: bytes, count: int) -> Iterator[_Pool]:
    count = min(count, _LARGEST_WINDOWS_POOL) if sys.platform == "win32" else count
    # In shared memory, since writing much to the pipe of a process that has died would never end.
    shared = SPAWNING.RawArray("c", len(setup))
    shared.raw = setup
    executor = ProcessPoolExecutor(count, SPAWNING, _start_process, (shared,))

    def submit(block: object) -> Future[Any]:
        try:
            return executor.submit(_apply, None, block)
        except OSError as error:  # The system allows no more processes.
            raise BrokenExecutor from error

    try:
        yield _Pool(submit, count)
    finally:
        executor.shutdown(wait=False, cancel_futures=True)


def _itself(function: Callable[[Block], Result]) -> Callable[[Block], Result]:
    return function


def _start_process(setup: bytes) -> None:
    global _pool_setup
    follow_parent()
    collect_garbage_seldom()
    threadpool_limits(1)  # The other cores have work of their own.
    _pool_setup = bytes(setup)


def _apply(setup: Any, block: object) -> object:  # noqa: ANN401 (Dask passes a future's result)
    return _function_of(setup or _pool_setup)(block)


@lru_cache(maxsize=1)
def _function_of(setup: bytes) -> Callable[[object], object]:
    function: Callable[[object], object] = pickle.loads(setup)()
    return function
