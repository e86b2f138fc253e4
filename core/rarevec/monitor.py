"""How all long work reports progress and warnings, and how it is paused and cancelled."""

import threading
import time
import warnings
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass, replace
from typing import Any, Self, TypeVar

from rarevec.errors import CancelledError, Problem, RareVecWarning, printable

Item = TypeVar("Item")

_REPORT_INTERVAL = 0.05
_STEPS = 1000
"""The total of a bar that stands for several stages."""
_LEAST_TO_PREDICT = 0.03
"""The share of such a bar's work after which the time left is told."""


@dataclass(frozen=True)
class Progress:
    """Where a stage of the work stands.

    Attributes:
        stage: What is being done.
        done: How many units are finished.
        total: How many there are; 0 if that is unknown.
        unit: What is counted, such as "bytes".
        rate: Units a second since the stage began, not counting pauses.
        loss: While training, the recent mean loss of a word-context pair.

    Example:
        >>> rarevec.Progress("Reading", 20, 100, "bytes", rate=8).seconds_left
        10.0
    """

    stage: str
    done: int = 0
    total: int = 0
    unit: str = ""
    rate: float = 0.0
    loss: float | None = None

    @property
    def seconds_left(self) -> float | None:
        """At the present rate; `None` if that or the total is unknown."""
        return (self.total - self.done) / self.rate if self.total and self.rate else None


class Monitor:
    """Follows one piece of work.

    The work calls `report` and `warn` from its own threads, and the listeners run there. Any thread
    may call `cancel`, `pause` and `resume`.

    Args:
        on_progress: Called with each `Progress`.
        on_warning: Called with each warning, as a `Problem`, which prints as its message.

    Example:
        >>> rarevec.Monitor(on_warning=print).warn("Two rows were skipped.")
        Two rows were skipped.
    """

    def __init__(
        self,
        on_progress: Callable[[Progress], None] | None = None,
        on_warning: Callable[[Problem], None] | None = None,
    ) -> None:
        self._on_progress = on_progress
        self._on_warning = on_warning
        self._changed = threading.Condition()
        self._cancelled = False
        self._paused = False
        self._warnings: list[Problem] = []
        self._told: set[Problem] = set()
        self._first = Progress("")
        self._done = 0
        self._started = self._reported = self._seconds_paused = 0.0

    def cancel(self) -> None:
        """Make the work raise `CancelledError` at its next report, even while paused."""
        with self._changed:
            self._cancelled = True
            self._changed.notify_all()

    def pause(self) -> None:
        """Hold the work at its next report until `resume`."""
        self._paused = True

    def resume(self) -> None:
        """Let paused work go on."""
        with self._changed:
            self._paused = False
            self._changed.notify_all()

    def check(self) -> None:
        """Wait here while paused, and raise `CancelledError` once cancelled."""
        if self._paused:
            arrived = self._now()
            with self._changed:
                self._changed.wait_for(lambda: self._cancelled or not self._paused)
                # Several threads may have waited, and the pause counts once.
                self._seconds_paused += max(self._now() - arrived, 0)
        if self._cancelled:
            raise CancelledError

    def sleep(self, seconds: float) -> None:
        """Wait for `seconds`, or until the work is cancelled."""
        with self._changed:
            self._changed.wait_for(lambda: self._cancelled, seconds)
        self.check()

    def report(
        self, stage: str, done: int = 0, total: int = 0, unit: str = "", loss: float | None = None
    ) -> None:
        """`check`, then say that `stage` has `done` of `total` in `unit`, with any `loss`."""
        self.check()
        now = self._now()
        began_again, self._done = done < self._done, done
        # Passed on are a stage's start and end, and 20 reports a second in between.
        if stage != self._first.stage or began_again:
            self._first, self._started = Progress(stage, done), now
        elif now - self._reported < _REPORT_INTERVAL and not 0 < total <= done:
            return
        self._reported = now
        if self._on_progress:
            elapsed = now - self._started
            rate = (done - self._first.done) / elapsed if elapsed > 0 else 0.0
            self._on_progress(Progress(stage, done, total, unit, rate, loss))

    def track(self, items: Collection[Item], stage: str, unit: str = "") -> Iterator[Item]:
        """Yield `items`, reporting them in `unit` under `stage` before each and after the last."""
        total = len(items)
        for done, item in enumerate(items):
            self.report(stage, done, total, unit)
            yield item
        self.report(stage, total, total, unit)

    def warn(self, message: str | Problem) -> None:
        """Tell the user `message`, which does not stop the work, once however often it recurs."""
        problem = Problem(message) if isinstance(message, str) else message
        self._warnings.append(problem)
        self._tell(problem)

    @property
    def warnings(self) -> tuple[Problem, ...]:
        """Every warning so far, with its repeats."""
        return tuple(self._warnings)

    def _tell(self, problem: Problem) -> None:
        # The cache repeats a warning with the whole path of its file.
        if (key := replace(problem, path=problem.path and problem.path.absolute())) in self._told:
            return
        self._told.add(key)
        if self._on_warning:
            self._on_warning(problem)
        else:
            warnings.warn(printable(str(problem)), RareVecWarning, stacklevel=2)

    def _now(self) -> float:
        """In seconds, by a clock that leaves out the pauses."""
        return time.perf_counter() - self._seconds_paused


def unheard() -> Monitor:
    """Shows nothing, and only keeps the warnings."""
    return Monitor(on_warning=lambda _: None)


class WithoutWarnings(Monitor):
    """For a part of the work whose progress is shown, and whose warnings are not wanted here."""

    def __init__(self, whole: Monitor) -> None:
        super().__init__(on_warning=lambda _: None)
        self._whole = whole

    def check(self) -> None:
        self._whole.check()

    def report(
        self, stage: str, done: int = 0, total: int = 0, unit: str = "", loss: float | None = None
    ) -> None:
        self._whole.report(stage, done, total, unit, loss)


class Part(Monitor):
    """Follows a share of some work that is shown as one bar. Leaving its `with` block completes it.

    A part has either parts of its own, which may run side by side, or one stage that moves it.
    """

    def __init__(self, whole: Monitor, share: float) -> None:
        super().__init__()
        self._whole, self._share, self._has_parts = whole, share, False
        self._fraction = self._skipped = self._due = 0.0
        self._stage = self._shown = ""
        self.names_stages = True
        """Two parts that run side by side would otherwise take turns at naming the bar."""
        self._started = whole._now()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, error_type: object, *_: object) -> None:
        if not error_type:
            self.complete()

    def complete(self) -> None:
        """What is left of its share was not needed, and so says nothing of the speed."""
        self._advance(1 - self._fraction, is_skipped=True)

    def check(self) -> None:
        if self._cancelled:
            raise CancelledError
        self._whole.check()

    def sleep(self, seconds: float) -> None:
        self._whole.sleep(seconds)

    def warn(self, message: str | Problem) -> None:
        self._warnings.append(Problem(message) if isinstance(message, str) else message)
        self._whole.warn(message)

    def report(
        self, stage: str, done: int = 0, total: int = 0, unit: str = "", loss: float | None = None
    ) -> None:
        now = time.perf_counter()
        if stage == self._stage and now < self._due and not 0 < total <= done:
            return
        self._stage, self._due = stage, now + _REPORT_INTERVAL
        self.check()
        if total and not self._has_parts:
            self._advance(done / total - self._fraction)
        self._show(stage)

    def _advance(self, step: float, *, is_skipped: bool = False) -> None:
        with self._changed:
            step = min(max(step, 0), 1 - self._fraction)
            self._fraction += step
            self._skipped += step * is_skipped
        if isinstance(self._whole, Part):
            self._whole._advance(step * self._share, is_skipped=is_skipped)

    def _show(self, stage: str) -> None:
        if isinstance(whole := self._whole, Part):
            whole._show(stage if self.names_stages else "")
            return
        with self._changed:  # So that the listener sees one thread at a time, and no step back.
            now, stage = whole._now(), stage or self._shown
            done = round(_STEPS * self._fraction)
            if stage == self._shown and now - self._reported < _REPORT_INTERVAL and done < _STEPS:
                return
            self._shown = stage
            self._reported, worked = now, self._fraction - self._skipped
            rate = _STEPS * worked / (now - self._started) if worked > _LEAST_TO_PREDICT else 0.0
            if whole._on_progress:
                whole._on_progress(Progress(stage, done, _STEPS, "", rate))


def part(monitor: Monitor, share: float = 1.0) -> Part:
    """Follows this share of the work of `monitor`. If that is no `Part`, a new bar begins."""
    if isinstance(monitor, Part):
        monitor._has_parts = True
    return Part(monitor, share)


def warn_of_this_run(monitor: Monitor, message: str) -> None:
    """Tell the user at once. It is not among the `warnings`, so the cache does not repeat it."""
    while isinstance(monitor, Part | WithoutWarnings):
        monitor = monitor._whole
    monitor._tell(Problem(message))


class Memo:
    """Makes each value once. A thread that needs one that is being made waits, cancellably."""

    def __init__(self, *, only_latest: bool = False) -> None:
        self._only_latest = only_latest
        self._values: dict[object, Any] = {}
        self._locks: dict[object, threading.Lock] = {}

    def get(
        self,
        key: object,
        make: Callable[[], Item],
        monitor: Monitor,
        keep: Callable[[Item], bool] = lambda _: True,
    ) -> Item:
        lock = self._locks.setdefault(key, threading.Lock())
        while not lock.acquire(timeout=0.05):
            monitor.check()
        try:
            values = self._values
            if self._only_latest and key not in values:
                values = self._values = {}
            value: Item = values[key] if key in values else make()
            if keep(value):
                values[key] = value
            return value
        finally:
            lock.release()
