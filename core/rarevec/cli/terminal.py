"""Showing a `Monitor` on standard error, and cancelling it on Ctrl+C."""

import shlex
import signal
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta

from rich.console import Console
from rich.live import Live
from rich.progress_bar import ProgressBar
from rich.table import Table
from rich.text import Text

from rarevec.errors import Problem, choose_one, printable
from rarevec.monitor import Monitor, Progress

_SECONDS_BETWEEN_LOG_LINES = 10

FLAG_NAMES = {"format": "read_as"}
"""The settings whose flags have other names: --format is that of the output."""


def tell(message: str) -> None:
    """All that the commands print goes through this or `show`, since it may quote any file."""
    print(printable(message), file=sys.stderr)


def show(result: str) -> None:
    print(printable(result))


def with_flags(problem: Problem) -> str:
    """The problem's text, with the flags that can put it right and the values that they take."""
    flags = [f"--{FLAG_NAMES.get(name, name).replace('_', '-')}" for name in problem.settings]
    if not flags:
        return problem.statement
    if not problem.choices:
        return f"{problem.statement.removesuffix('.')} ({' or '.join(flags)})."
    if len(problem.choices) == 1:
        return f"{problem.statement} Use {flags[0]} {shlex.quote(problem.choices[0])}."
    return f"{problem.statement} {choose_one(flags[0], problem.choices)}"


@contextmanager
def monitoring() -> Iterator[Monitor]:
    """A progress bar in a terminal; in a log, a line now and then."""
    console = Console(stderr=True)
    logged = time.monotonic()

    def follow(progress: Progress) -> None:
        nonlocal logged
        if console.is_terminal:
            live.update(_bar(progress))
        elif time.monotonic() - logged > _SECONDS_BETWEEN_LOG_LINES:
            logged = time.monotonic()
            tell(f"{progress.stage}  {_figures(progress)}")

    def interrupt(*_: object) -> None:
        monitor.cancel()
        signal.signal(signal.SIGINT, signal.default_int_handler)  # A second press does not wait.

    live = Live(console=console, transient=True, redirect_stdout=False, refresh_per_second=8)
    monitor = Monitor(follow, on_warning=lambda problem: tell(f"Warning: {with_flags(problem)}"))
    earlier = {kind: signal.signal(kind, interrupt) for kind in (signal.SIGINT, signal.SIGTERM)}
    try:
        if console.is_terminal:
            live.start()
        yield monitor
    finally:
        live.stop()
        for kind, handler in earlier.items():
            signal.signal(kind, handler)


def _bar(progress: Progress) -> Table:
    bar = ProgressBar(progress.total or None, progress.done, width=20)
    row = Table.grid(padding=(0, 2))
    row.add_row(Text(printable(progress.stage)), bar, Text(_figures(progress)))
    return row


def _figures(progress: Progress) -> str:
    figures = [f"{progress.done / progress.total:.0%}"] if progress.total else []
    if progress.rate and progress.unit not in ("", "bytes"):
        rate, is_slow = progress.rate, progress.rate < 1
        shown = f"{60 * rate:.2g}" if is_slow else f"{rate:,.0f}"
        figures.append(f"{shown} {progress.unit}/{'min' if is_slow else 's'}")
    if progress.loss is not None:
        figures.append(f"loss {progress.loss:.3f}")
    if (seconds := progress.seconds_left) is not None:
        figures.append(f"{timedelta(seconds=round(seconds))} left".removeprefix("0:"))
    return "  ".join(figures)
