"""The size of the cache, and clearing it."""

from collections.abc import Sequence

from PySide6.QtCore import QObject, Signal

from rarevec.files.cache import CacheContents, clear_cache, measure_cache, tidy_cache
from rarevec.files.housekeeping import CacheKind
from rarevec_gui.jobs import Jobs


class QtCache(QObject):
    changed = Signal()
    failed = Signal(object)
    """Carries the error of clearing."""

    def __init__(self, jobs: Jobs) -> None:
        super().__init__(jobs)
        self._lane = jobs.new_lane(quiet=True)
        self._lane.changed.connect(self.changed)
        self.contents: CacheContents | None = None
        """`None` until it has been measured."""

    @property
    def is_busy(self) -> bool:
        return self._lane.current is not None

    def tidy(self) -> None:
        if not self._lane.waiting:
            self._lane.submit("Tidying the cache", lambda _: tidy_cache(), lambda _: None)

    def measure(self) -> None:
        self._lane.submit("Measuring the cache", lambda _: measure_cache(), self._take)

    def clear(self, kinds: Sequence[CacheKind]) -> None:
        self._lane.start_over()
        self._lane.submit(
            "Clearing the cache", lambda _: clear_cache(kinds), lambda _: None, self.failed.emit
        )
        self.measure()

    def _take(self, contents: CacheContents) -> None:
        self.contents = contents
