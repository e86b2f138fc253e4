"""Running the engine on a thread pool, and bringing what it says back to the window's thread."""

from collections import deque
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import Any, TypeVar

from PySide6.QtCore import QCoreApplication, QEvent, QObject, Qt, QThreadPool, QTimer, Signal

from rarevec import CancelledError, Monitor, Problem, Progress
from rarevec.vectors.arrays import THREAD_STACK_BYTES

Result = TypeVar("Result")
Call = Callable[[], object]

# More than there are lanes, so that a paused or a long job never holds up another lane.
_THREADS = 64


class Job:
    """One piece of work. Once it is cancelled, nothing that it produces is delivered."""

    def __init__(
        self,
        lane: "Lane",
        title: str,
        work: Callable[[Monitor], Iterable[Any]],
        on_result: Callable[[Any], object],
        on_error: Callable[[Exception], object] | None,
    ) -> None:
        self.lane = lane
        self.title = title
        self.progress = Progress(title)
        self.cancelled = False
        self.paused = False
        self._work = work
        self._on_result = on_result
        self._on_error = on_error
        self._monitor = Monitor(
            on_progress=partial(self._deliver, self._advance),
            on_warning=partial(self._deliver, partial(lane.jobs.warned.emit, lane)),
        )

    def cancel(self) -> None:
        self.cancelled = True
        self._monitor.cancel()
        self.lane.changed.emit()

    def set_paused(self, paused: bool) -> None:
        self.paused = paused
        if paused:
            self._monitor.pause()
        else:
            self._monitor.resume()
        self.lane.changed.emit()

    def run(self, on_end: Call) -> None:
        """The only method that runs on the pool."""
        try:
            self._monitor.check()
            for result in self._work(self._monitor):
                self._deliver(self._on_result, result)
        except CancelledError:
            pass
        except Exception as error:
            self._deliver(self._fail, error)
        finally:
            self.lane.jobs.posted.emit(on_end)

    def _deliver(self, receiver: Callable[[Result], object], value: Result) -> None:
        # Checked on arrival, because the job may be cancelled while the value is on its way.
        self.lane.jobs.posted.emit(lambda: self.cancelled or receiver(value))

    def _advance(self, progress: Progress) -> None:
        self.progress = progress
        self.lane.progressed.emit(progress)

    def _fail(self, error: Exception) -> None:
        self.lane.jobs.failed.emit(self.lane, error)
        if self._on_error:
            self._on_error(error)


class Lane(QObject):
    """Jobs of one kind. They run one after another, so two never share a file or a checkpoint."""

    changed = Signal()
    progressed = Signal(Progress)

    def __init__(self, jobs: "Jobs", quiet: bool) -> None:
        super().__init__(jobs)
        self.jobs = jobs
        self.quiet = quiet
        """Its jobs are too brief to be worth showing."""
        self._queue: deque[Job] = deque()

    @property
    def current(self) -> Job | None:
        """The job that is running, which may be winding down after being cancelled."""
        return self._queue[0] if self._queue else None

    @property
    def waiting(self) -> int:
        return sum(not job.cancelled and job is not self.current for job in self._queue)

    def submit(
        self,
        title: str,
        work: Callable[[Monitor], Result],
        on_result: Callable[[Result], object],
        on_error: Callable[[Exception], object] | None = None,
    ) -> Job:
        """Run `work` on the pool, and then one of the two callbacks on the window's thread."""
        return self._add(Job(self, title, lambda monitor: [work(monitor)], on_result, on_error))

    def stream(
        self,
        title: str,
        work: Callable[[Monitor], Iterable[Result]],
        on_result: Callable[[Result], object],
    ) -> Job:
        """Deliver each result as it is yielded, so that cancelling keeps those that came before."""
        return self._add(Job(self, title, work, on_result, None))

    def cancel(self) -> None:
        for job in self._queue:
            job.cancel()

    def start_over(self) -> None:
        """Make way for another attempt: cancel the jobs, and withdraw what they had to say."""
        self.cancel()
        self.jobs.started_over.emit(self)

    def _add(self, job: Job) -> Job:
        self._queue.append(job)
        if len(self._queue) == 1:
            self._start_next()
        return job

    def _end_current(self) -> None:
        self._queue.popleft()
        self._start_next()

    def _start(self, job: Job) -> None:
        """Whatever asked for the job has changed what the window shows. That is drawn first."""
        for kind in (QEvent.Type.LayoutRequest, QEvent.Type.UpdateRequest):
            QCoreApplication.sendPostedEvents(None, kind)
        self.jobs.pool.start(partial(job.run, self._end_current))

    def _start_next(self) -> None:
        if self.current:
            QTimer.singleShot(0, self, partial(self._start, self.current))
        self.changed.emit()


class Jobs(QObject):
    """The pool and all its lanes."""

    changed = Signal()
    warned = Signal(Lane, Problem)
    failed = Signal(Lane, Exception)
    started_over = Signal(Lane)
    posted = Signal(object)
    """Emit a function from any thread to have it called on the window's."""

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.pool = QThreadPool(self)
        self.pool.setMaxThreadCount(_THREADS)
        self.pool.setStackSize(THREAD_STACK_BYTES)
        self._lanes: list[Lane] = []
        self._waiting_calls = 0
        self.posted.connect(self._call, Qt.ConnectionType.QueuedConnection)

    @property
    def running(self) -> list[Job]:
        return [lane.current for lane in self._lanes if lane.current]

    @property
    def shown(self) -> list[Job]:
        return [job for job in self.running if not job.lane.quiet]

    @property
    def is_idle(self) -> bool:
        """No job runs, and no call waits for one. Such a call may start the next job."""
        return not (self.running or self._waiting_calls)

    def new_lane(self, *, quiet: bool = False) -> Lane:
        lane = Lane(self, quiet)
        lane.changed.connect(self.changed)
        lane.progressed.connect(self.changed)
        self._lanes.append(lane)
        return lane

    def when_idle(self, lanes: Sequence[Lane], call: Call) -> None:
        """Call `call` as soon as none of `lanes` has a job, which may be at once."""

        def again() -> None:
            self._waiting_calls -= 1
            self.when_idle(lanes, call)

        if busy := next((lane for lane in lanes if lane.current), None):
            self._waiting_calls += 1
            once = Qt.ConnectionType.SingleShotConnection
            busy.changed.connect(partial(self.posted.emit, again), once)
        else:
            call()

    def cancel_all(self) -> None:
        for lane in self._lanes:
            lane.cancel()

    def cancel_shown(self) -> None:
        """What the user means by all jobs: the quiet ones only keep the views up to date."""
        for job in self.shown:
            job.lane.cancel()

    def shut_down(self) -> None:
        """Cancel everything and wait, which lets training write its checkpoint."""
        self.cancel_all()
        self.pool.waitForDone()

    def _call(self, call: Call) -> None:
        call()
