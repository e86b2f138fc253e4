"""Sharing blocks of work among this computer's cores or a Dask cluster, on one `Executor` path."""

import pickle
import sys
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor, Executor, Future, ProcessPoolExecutor, wait
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice
from typing import Any, NamedTuple, TypeVar

from threadpoolctl import threadpool_limits

from rarevec.errors import require_at_least
from rarevec.monitor import Monitor
from rarevec.runtime.cluster import connect
from rarevec.runtime.processes import SPAWNING, collect_garbage_seldom, follow_parent

Block = TypeVar("Block")
Result = TypeVar("Result")

_BLOCKS_AHEAD = 3
"""For each worker, so that none waits for its next."""
_FEWEST_CLUSTER_THREADS = 8
"""Workers may join later."""
_LARGEST_WINDOWS_POOL = 61
"""Processes. Windows waits on at most 63 handles, and the pool needs two itself."""
_SECONDS_BETWEEN_CHECKS = 0.1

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


class _Pool(NamedTuple):
    executor: Executor
    size: int
    setup: object
    """What stands for the pickled setup in a task. It reaches each worker only once."""


def map_blocks(
    set_up: Callable[[], Callable[[Block], Result]],
    here: Callable[[Block], Result],
    blocks: Iterable[Block],
    workers: Workers,
    monitor: Monitor,
) -> Iterator[Result]:
    """The result of each block, in order.

    Each worker calls `set_up` once, for the function to apply. If this computer's processes cannot
    start or are killed, `here` takes the blocks that are left. A cluster replaces its own workers.
    """
    waiting, sent, futures = iter(blocks), deque[Block](), deque[Future[Result]]()
    with suppress(BrokenExecutor), _open_pool(pickle.dumps(set_up), workers, monitor) as pool:
        while True:
            for block in islice(waiting, _BLOCKS_AHEAD * pool.size - len(sent)):
                sent.append(block)
                futures.append(_submit(pool, block))
            if not futures:
                break
            while not wait([futures[0]], _SECONDS_BETWEEN_CHECKS).done:
                monitor.check()
            result = futures.popleft().result()
            sent.popleft()
            yield result
    yield from map(here, sent)
    yield from map(here, waiting)


@contextmanager
def _open_pool(setup: bytes, workers: Workers, monitor: Monitor) -> Iterator[_Pool]:
    if workers.scheduler:
        with connect(workers.scheduler, "Run it again.", monitor) as client:
            size = max(sum(client.nthreads().values()), _FEWEST_CLUSTER_THREADS)
            # The result of a task, and not scattered data, so that it outlives any worker.
            yield _Pool(client.get_executor(pure=False), size, client.submit(bytes, setup))
        return
    size = workers.jobs or 1
    size = min(size, _LARGEST_WINDOWS_POOL) if sys.platform == "win32" else size
    # In shared memory, since writing much to the pipe of a process that has died would never end.
    shared = SPAWNING.RawArray("c", len(setup))
    shared.raw = setup
    executor = ProcessPoolExecutor(size, SPAWNING, _start_process, (shared,))
    try:
        yield _Pool(executor, size, None)
    finally:
        executor.shutdown(wait=False, cancel_futures=True)


def _submit(pool: _Pool, block: object) -> Future[Any]:
    try:
        return pool.executor.submit(_apply, pool.setup, block)
    except OSError as error:  # The system allows no more processes.
        raise BrokenExecutor from error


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
