"""Inferring a long list in batches, on this computer's other cores or on a Dask cluster.

A word's result does not depend on its batch, and so not on the number of workers.
"""

import math
import pickle
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor, Future, wait
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import lru_cache, partial
from itertools import islice
from typing import NamedTuple, Self, TypeAlias

from rarevec.errors import Problem, RareVecError, require_at_least
from rarevec.inference.fits import fit_for, keep_fit
from rarevec.inference.inferrer import Inferrer
from rarevec.inference.result import Inference, with_evidence, without_evidence
from rarevec.inference.settings import Edits, language_of
from rarevec.monitor import Monitor
from rarevec.processes import process_pool, usable_cores
from rarevec.project.cluster import connect
from rarevec.project.inputs import other_copy
from rarevec.project.recipe import Recipe, infer_with

Batch: TypeAlias = list[tuple[str, Edits]]

_WORDS_PER_BATCH = 64
_WORDS_PER_PROCESS = 1000
"""Starting a process takes about as long as inferring half as many words."""
_BYTES_PER_PROCESS = 500_000_000
"""Besides the base."""
_BATCHES_AHEAD = 3
"""For each worker, so that none waits for its next."""
_FEWEST_CLUSTER_THREADS = 8
"""Workers may join later."""
_SECONDS_BETWEEN_CHECKS = 0.1

_assignment = b""
"""In a process that `_on_cores` started: what `_assign` made."""


@dataclass(frozen=True)
class Workers:
    jobs: int | None = None
    """How many processes infer, this one included. `None` is one for each core, if that pays."""
    scheduler: str | None = None
    """The address of a Dask cluster to use instead."""
    bare: bool = False
    """Nobody will look at the hits, so the results need not keep them."""

    def __post_init__(self) -> None:
        require_at_least(1, jobs=self.jobs)


ONE_PROCESS = Workers(jobs=1)


class _Answer(NamedTuple):
    results: list[tuple[Inference, bytes]]
    problems: tuple[Problem, ...] = ()

    @classmethod
    def of(cls, inferences: Iterable[Inference]) -> Self:
        return cls(list(map(without_evidence, inferences)))

    def inferences(self, inferrer: Inferrer, monitor: Monitor) -> list[Inference]:
        for problem in self.problems:
            monitor.warn(problem)
        return [with_evidence(*each, inferrer.base) for each in self.results]


def infer_in_batches(
    recipe: Recipe,
    words: Iterator[tuple[str, Edits]],
    count: int,
    workers: Workers,
    monitor: Monitor,
) -> Iterator[Inference]:
    """`recipe.infer` for about `count` words, in order."""
    # What is learned from a corpus is in this process, and so is the pace of each online service.
    stays_here = bool(recipe.adapted or recipe.services)
    if stays_here and (workers.scheduler or (workers.jobs or 1) > 1):
        monitor.warn("One process is used: adapting, online sources and add-ons cannot be shared.")
    if stays_here:
        return recipe.infer(words, monitor)
    # First, so that an index or a fit is made once, and a fault is reported from here.
    inferrer = replace(recipe, base=recipe.base.loaded(monitor)).open(monitor)
    here = partial(infer_with, inferrer, monitor=monitor, bare=workers.bare)
    jobs = workers.jobs or min(usable_cores(), count // _WORDS_PER_PROCESS)
    jobs = min(jobs, math.ceil(count / _WORDS_PER_BATCH))
    if jobs > 1 and not workers.jobs:
        jobs = min(jobs, _jobs_that_fit(inferrer))
    if jobs <= 1 and not workers.scheduler:
        return here(words)
    batches = iter(lambda: list(islice(words, _WORDS_PER_BATCH)), [])
    assignment = _assign(recipe, inferrer, workers.bare, monitor)
    if workers.scheduler:
        answers = _on_cluster(batches, assignment, workers.scheduler, monitor)
    else:
        answers = _on_cores(batches, here, assignment, jobs - 1, monitor)
    return (each for answer in answers for each in answer.inferences(inferrer, monitor))


def _jobs_that_fit(inferrer: Inferrer) -> int:
    import psutil

    each = _BYTES_PER_PROCESS + inferrer.base.matrix.nbytes
    return 1 + int(psutil.virtual_memory().available // 2 // each)


def _on_cores(
    batches: Iterator[Batch],
    here: Callable[[Batch], Iterator[Inference]],
    assignment: bytes,
    others: int,
    monitor: Monitor,
) -> Iterator[_Answer]:
    """This process takes each batch that no other is free for, and each that another fails on."""
    try:
        pool = process_pool(others, _keep, assignment)
        starting = [pool.submit(_infer_kept, [("warming up", Edits())]) for _ in range(others)]
    except OSError:  # The system allows no more processes.
        yield from map(_Answer.of, map(here, batches))
        return
    queue = deque[tuple[Batch, Future[_Answer] | _Answer]]()

    def send(batch: Batch) -> Future[_Answer] | None:
        ready = sum(each.done() and not each.exception() for each in starting)
        busy = sum(isinstance(work, Future) and not work.done() for _, work in queue)
        with suppress(BrokenExecutor):
            return pool.submit(_infer_kept, batch) if busy < _BATCHES_AHEAD * ready else None
        return None

    def take_first() -> _Answer:
        batch, work = queue.popleft()
        if isinstance(work, _Answer):
            return work
        if isinstance(_finished(work, monitor).exception(), BrokenExecutor | RareVecError):
            return _Answer.of(here(batch))
        return work.result()

    try:
        for batch in batches:
            queue.append((batch, send(batch) or _Answer.of(here(batch))))
            while queue and (isinstance(first := queue[0][1], _Answer) or first.done()):
                yield take_first()
        while queue:
            yield take_first()
    finally:
        pool.shutdown(wait=False, cancel_futures=True)


def _on_cluster(
    batches: Iterator[Batch], assignment: bytes, address: str, monitor: Monitor
) -> Iterator[_Answer]:
    with connect(address, "Run the command again.", monitor) as client:
        # The result of a task, and not scattered data, so that it outlives any worker.
        shared, executor = client.submit(bytes, assignment), client.get_executor(pure=False)
        ahead = _BATCHES_AHEAD * max(sum(client.nthreads().values()), _FEWEST_CLUSTER_THREADS)
        sent = (executor.submit(_infer, shared, batch) for batch in batches)
        queue = deque(islice(sent, ahead))
        while queue:
            answer = _finished(queue.popleft(), monitor).result()
            queue.extend(islice(sent, 1))
            yield answer


def _finished(work: Future[_Answer], monitor: Monitor) -> Future[_Answer]:
    while not wait([work], _SECONDS_BETWEEN_CHECKS).done:
        monitor.check()
    return work


def _assign(recipe: Recipe, inferrer: Inferrer, bare: bool, monitor: Monitor) -> bytes:
    """All that a worker needs. A fit that it made for itself would be rounded differently."""
    model, settings, fit = inferrer.model, recipe.settings, None
    if not (model.fit or settings.method.is_papers):
        fit = fit_for(model, inferrer.sources, language_of(settings), monitor)
    return pickle.dumps((recipe if recipe.base.fingerprint else recipe.checked(monitor), fit, bare))


def _keep(assignment: bytes) -> None:
    global _assignment
    _assignment = assignment


def _infer_kept(batch: Batch) -> _Answer:
    return _infer(_assignment, batch)


def _infer(assignment: bytes, batch: Batch) -> _Answer:
    monitor = Monitor(on_warning=lambda _: None)
    return _Answer.of(_opened(assignment)(batch, monitor))._replace(problems=monitor.warnings)


@lru_cache(maxsize=1)
def _opened(assignment: bytes) -> Callable[[Batch, Monitor], Iterator[Inference]]:
    """The process that made the assignment has given the warnings of opening it."""
    sent, fit, bare = pickle.loads(assignment)
    recipe = sent.checked(monitor := Monitor(on_warning=lambda _: None))
    for each in (*recipe.changed_since(sent), *recipe.lacking):
        if each.key not in sent.absent:
            raise other_copy(each.key)
    inferrer: Inferrer = recipe.open(monitor)
    if fit:
        keep_fit(inferrer.model, fit, inferrer.sources, language_of(recipe.settings))
    return partial(infer_with, inferrer, bare=bare)
