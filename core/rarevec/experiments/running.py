"""Measuring cells on an executor, and storing each as it arrives so that a grid resumes."""

from collections.abc import Sequence
from concurrent.futures import FIRST_COMPLETED, Executor, ThreadPoolExecutor, wait
from contextlib import AbstractContextManager
from dataclasses import replace
from functools import partial

from rarevec.errors import RareVecError, counted, require_at_least
from rarevec.evaluation.comparison import named_apart
from rarevec.evaluation.tables import ResultTable
from rarevec.experiments.cells import Cell, Measured, measure, recall, store
from rarevec.experiments.cluster import cluster_executor
from rarevec.experiments.design import Design, Experiment
from rarevec.experiments.inference import Trials
from rarevec.experiments.initialization import Grid
from rarevec.monitor import Monitor
from rarevec.training.settings import TrainingSettings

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
    inner = Monitor(on_warning=lambda _: None)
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
    default = min(TrainingSettings().thread_count, _MOST_DEFAULT_JOBS)
    return ThreadPoolExecutor(jobs or default, "rarevec-cell")
