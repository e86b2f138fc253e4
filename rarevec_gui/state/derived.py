"""A value that a job works out again whenever what it depends on changes."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import Generic, TypeVar

from PySide6.QtCore import QObject, Signal

from rarevec import Monitor
from rarevec_gui.state.project import QtProject

Key = TypeVar("Key")
Value = TypeVar("Value")


class Derived(QObject, Generic[Key, Value]):
    """Connect `refresh` to each signal after which the key may be another.

    Args:
        key: Gives all that the value depends on, or `None` while there can be no value.
        prepare: Called on the window's thread, it gives the job for a key. A job that is a
            generator gives better and better values.
        may_run: Whether a job may run now.
        needs_watching: A job runs only while `watch` says that the value is looked at.
        keeps_stale: The last value stays until the next arrives.
        quiet: Its jobs are not shown.
    """

    changed = Signal()

    def __init__(
        self,
        project: QtProject,
        title: str,
        key: Callable[[], Key | None],
        prepare: Callable[[Key], Callable[[Monitor], Value | Iterator[Value]]],
        *,
        may_run: Callable[[], object] = lambda: True,
        needs_watching: bool = False,
        keeps_stale: bool = False,
        quiet: bool = True,
    ) -> None:
        super().__init__(project)
        self.lane = project.new_lane(quiet=quiet)
        self.value: Value | None = None
        self.is_watched = not needs_watching
        self._title, self._key, self._prepare = title, key, prepare
        self._may_run, self._keeps_stale = may_run, keeps_stale
        self._asked: Key | None = None
        self._answered: Key | None = None
        self._finished: Key | None = None
        project.replaced.connect(self._forget)

    @property
    def is_stale(self) -> bool:
        return self._answered != self._key()

    def refresh(self) -> None:
        key = self._key()
        if self._answered not in (key, None) and (key is None or not self._keeps_stale):
            self._forget_value()
        wanted = key if self.is_watched and self._may_run() else None
        if wanted != self._asked:
            self._asked = wanted
            if self.lane.current or wanted != self._finished:
                self.lane.start_over()
            if wanted is not None and wanted != self._finished:
                work = partial(_values, self._prepare(wanted))
                self.lane.stream(self._title, work, partial(self._receive, wanted))

    def watch(self, is_watched: bool) -> None:
        self.is_watched = is_watched
        self.refresh()

    def try_again(self) -> None:
        """After the user has cancelled the job, or it has failed."""
        self._asked = None
        self.refresh()

    def _receive(self, key: Key, found: tuple[Value] | None) -> None:
        if found is None:
            self._finished = key
        else:
            self._answered, self._finished, (self.value,) = key, None, found
            self.changed.emit()

    def _forget(self) -> None:
        self._asked = None
        if self._answered is not None:
            self._forget_value()
        self.refresh()

    def _forget_value(self) -> None:
        self._answered = self._finished = self.value = None
        self.changed.emit()


def _values(
    work: Callable[[Monitor], Value | Iterator[Value]], monitor: Monitor
) -> Iterable[tuple[Value] | None]:
    """Each value, and then `None`."""
    result = work(monitor)
    yield from zip(result if isinstance(result, Iterator) else [result])
    yield None
