"""Sources that other packages add.

A package declares an entry point in the group `rarevec.sources`. It names a function that takes the
text after the colon in `NAME:ARGUMENT`, or "", and returns a `Source`.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from importlib.metadata import EntryPoint, entry_points
from itertools import islice

from rarevec.errors import CancelledError, SourceError
from rarevec.monitor import Monitor
from rarevec.search.source import Hit, Source


def installed_plugins() -> dict[str, EntryPoint]:
    return {each.name.lower(): each for each in entry_points(group="rarevec.sources")}


class Plugin:
    """Another package's source. Its faults stay its own, and it is never asked about base words."""

    def __init__(self, entry_point: EntryPoint, argument: str) -> None:
        self._origin = entry_point.value
        with self._reporting_errors():
            self._source: Source = entry_point.load()(argument)
            self.name = self._source.name

    def search(self, word: str, limit: int, monitor: Monitor) -> Iterator[Hit]:
        with self._reporting_errors():
            for hit in islice(self._source.search(word, limit, monitor), limit):
                yield Hit(str(hit.title), str(hit.snippet), self.name, str(hit.location))

    @contextmanager
    def _reporting_errors(self) -> Iterator[None]:
        try:
            yield
        except (SourceError, CancelledError):
            raise
        except Exception as error:
            raise SourceError(
                f"the add-on {self._origin} has a fault ({error!r}). Tell its author."
            ) from error
