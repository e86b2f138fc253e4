"""Inferring a long list in batches, on this computer's other cores or on a Dask cluster.

A word's result does not depend on its batch, and so not on the number of workers.
"""

import pickle
from collections import deque
from collections.abc import Iterator
from concurrent.futures import BrokenExecutor, Future, wait
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice
from typing import NamedTuple, TypeAlias

from rarevec.errors import Problem, RareVecError, SettingError, require_at_least
from rarevec.inference.inferrer import Inferrer
from rarevec.inference.model import Model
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

    def __post_init__(self) -> None:
        require_at_least(1, jobs=self.jobs)
        if self.scheduler and self.jobs is not None:
            raise SettingError("--jobs is for this computer. On a cluster, its workers decide.")


ONE_PROCESS = Workers(jobs=1)


class _Answer(NamedTuple):
    results: list[tuple[Inference, bytes]]
    problems: tuple[Problem, ...]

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
    if stays_here and workers.scheduler:
        monitor.warn("The cluster is not used: adapting and online searches run on this computer.")
    jobs = workers.jobs or min(usable_cores(), count // _WORDS_PER_PROCESS)
    if stays_here or (jobs <= 1 and not workers.scheduler):
        return recipe.infer(words, monitor)
    batches = iter(lambda: list(islice(words, _WORDS_PER_BATCH)), [])
    # First, so that an index or a fit is made once, and a fault is reported from here.
    inferrer = recipe.open(monitor)
    assignment = _assign(recipe, inferrer, monitor)
    if workers.scheduler:
        return _on_cluster(batches, inferrer, assignment, workers.scheduler, monitor)
    others = (workers.jobs or min(jobs, _jobs_that_fit(inferrer))) - 1
    if not others:
        return infer_with(inferrer, words, monitor)
    return _on_cores(batches, inferrer, assignment, others, monitor)


def _jobs_that_fit(inferrer: Inferrer) -> int:
    import psutil

    each = _BYTES_PER_PROCESS + inferrer.base.matrix.nbytes
    return 1 + int(psutil.virtual_memory().available // 2 // each)


def _on_cores(
    batches: Iterator[Batch], inferrer: Inferrer, assignment: bytes, others: int, monitor: Monitor
) -> Iterator[Inference]:
    """This process takes each batch that no other is free for, and each that another fails on."""
    pool = process_pool(others, _keep, assignment)
    queue = deque[tuple[Batch, Future[_Answer] | list[Inference]]]()

    def send(batch: Batch) -> Future[_Answer] | None:
        ready = sum(each.done() and not each.exception() for each in starting)
        busy = sum(isinstance(work, Future) and not work.done() for _, work in queue)
        with suppress(BrokenExecutor):
            return pool.submit(_infer_kept, batch) if busy < _BATCHES_AHEAD * ready else None
        return None

    def take_first() -> list[Inference]:
        batch, work = queue.popleft()
        if isinstance(work, list):
            return work
        if isinstance(_finished(work, monitor).exception(), BrokenExecutor | RareVecError):
            return list(infer_with(inferrer, batch, monitor))
        return work.result().inferences(inferrer, monitor)

    try:
        starting = [pool.submit(_infer_kept, [("warming up", Edits())]) for _ in range(others)]
        for batch in batches:
            queue.append((batch, send(batch) or list(infer_with(inferrer, batch, monitor))))
            while queue and (isinstance(first := queue[0][1], list) or first.done()):
                yield from take_first()
        while queue:
            yield from take_first()
    finally:
        pool.shutdown(wait=False, cancel_futures=True)


def _on_cluster(
    batches: Iterator[Batch], inferrer: Inferrer, assignment: bytes, address: str, monitor: Monitor
) -> Iterator[Inference]:
    with connect(address, "Run the command again.", monitor) as client:
        # The result of a task, and not scattered data, so that it outlives any worker.
        shared, executor = client.submit(bytes, assignment), client.get_executor(pure=False)
        ahead = _BATCHES_AHEAD * max(sum(client.nthreads().values()), _FEWEST_CLUSTER_THREADS)
        sent = (executor.submit(_infer, shared, batch) for batch in batches)
        queue = deque(islice(sent, ahead))
        while queue:
            answer = _finished(queue.popleft(), monitor).result()
            queue.extend(islice(sent, 1))
            yield from answer.inferences(inferrer, monitor)


def _finished(work: Future[_Answer], monitor: Monitor) -> Future[_Answer]:
    while not wait([work], _SECONDS_BETWEEN_CHECKS).done:
        monitor.check()
    return work


def _assign(recipe: Recipe, inferrer: Inferrer, monitor: Monitor) -> bytes:
    """All that a worker needs. A fit that it made for itself would be rounded differently."""
    model, settings, fit = Model.of(inferrer.base), recipe.settings, None
    if not (model.fit or settings.method.is_papers):
        fit = model.fit_for(inferrer.sources, language_of(settings), monitor)
    return pickle.dumps((recipe if recipe.base.fingerprint else recipe.checked(monitor), fit))


def _keep(assignment: bytes) -> None:
    global _assignment
    _assignment = assignment


def _infer_kept(batch: Batch) -> _Answer:
    return _infer(_assignment, batch)


def _infer(assignment: bytes, batch: Batch) -> _Answer:
    monitor = Monitor(on_problem=lambda _: None)
    inferences = infer_with(_opened(assignment), batch, monitor)
    return _Answer(list(map(without_evidence, inferences)), monitor.problems)


@lru_cache(maxsize=1)
def _opened(assignment: bytes) -> Inferrer:
    """The process that made the assignment has given the warnings of opening it."""
    sent, fit = pickle.loads(assignment)
    recipe = sent.checked(monitor := Monitor(on_problem=lambda _: None))
    for each in (*recipe.changed_since(sent), *recipe.lacking):
        if each.key not in sent.absent:
            raise other_copy(each.key)
    inferrer: Inferrer = recipe.open(monitor)
    if fit:
        Model.of(inferrer.base).keep_fit(fit, inferrer.sources, language_of(recipe.settings))
    return inferrer
