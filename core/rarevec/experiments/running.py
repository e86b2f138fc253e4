"""Measuring cells on threads or a cluster. Each is stored as it arrives, so a grid resumes."""

import threading
from collections.abc import Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Executor, ThreadPoolExecutor, wait
from contextlib import AbstractContextManager, contextmanager
from dataclasses import replace
from functools import partial

from rarevec.errors import RareVecError, counted, require_at_least
from rarevec.evaluation.report import named_apart
from rarevec.evaluation.tables import ResultTable
from rarevec.experiments.cells import Cell, Measured, measure, recall, store
from rarevec.experiments.design import Design, Experiment
from rarevec.experiments.papers import Grid, Trials
from rarevec.monitor import Monitor, unheard
from rarevec.runtime.cluster import connect
from rarevec.runtime.processes import usable_cores
from rarevec.vectors.arrays import THREAD_STACK_BYTES

_SECONDS_BETWEEN_REPORTS = 0.1
_MOST_DEFAULT_JOBS = 4
"""Each cell holds a model of its own, so memory runs out before cores do."""


def run_experiment(design: Design, executor: Executor, monitor: Monitor) -> list[ResultTable]:
    design = replace(design, pair_sets=named_apart(design.pair_sets))
    is_grid = design.experiment == Experiment.INITIALIZATION
    plan = Grid(design, monitor) if is_grid else Trials(design, monitor)
    return plan.tables(run_cells(plan.cells, executor, monitor), monitor)


def run_cells(cells: Sequence[Cell], executor: Executor, monitor: Monitor) -> dict[Cell, Measured]:
    """Measure what is not stored yet. A cell that fails does not stop the others."""
    stored = {cell: recall(cell) for cell in monitor.track(cells, "Looking for stored cells")}
    results = {cell: measured for cell, measured in stored.items() if measured}
    # A monitor cannot travel to another process. There, a running cell is left to finish.
    inner = unheard()
    work = partial(measure, monitor=inner) if isinstance(executor, ThreadPoolExecutor) else measure
    waiting = {executor.submit(work, cell): cell for cell in stored if cell not in results}
    failures: list[RareVecError] = []
    try:
        while waiting:
            monitor.report("Running the experiment", len(results), len(stored), "cells")
            for future in wait(waiting, _SECONDS_BETWEEN_REPORTS, FIRST_COMPLETED).done:
                cell = waiting.pop(future)
                try:
                    results[cell] = future.result()
                except RareVecError as error:
                    failures.append(error)
                else:
                    store(cell, results[cell])
    finally:
        for future in waiting:
            future.cancel()
        inner.cancel()
    if failures:
        raise RareVecError(
            f"{len(failures):,} of {counted(len(stored), 'cell')} failed, and any others are "
            f"stored. {failures[0]}"
        ) from failures[0]
    return results


def open_executor(
    scheduler: str | None, jobs: int | None, monitor: Monitor
) -> AbstractContextManager[Executor]:
    """A Dask cluster, or else threads: training releases the GIL, and they work in a frozen app."""
    if scheduler:
        return cluster_executor(scheduler, monitor)
    require_at_least(1, jobs=jobs)
    default = min(usable_cores(), _MOST_DEFAULT_JOBS)
    threading.stack_size(THREAD_STACK_BYTES)
    return ThreadPoolExecutor(jobs or default, "rarevec-cell")


@contextmanager
def cluster_executor(address: str, monitor: Monitor) -> Iterator[Executor]:
    remedy = "Finished cells are stored, so run the experiment again."
    with connect(address, remedy, monitor) as client:
        yield client.get_executor(pure=False)
