"""What inference asks of a search source, and how several are asked at once."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain, zip_longest
from typing import Protocol, runtime_checkable

from rarevec.errors import SourceError
from rarevec.monitor import Monitor


@dataclass(frozen=True, slots=True)
class Hit:
    """One search result. All of it is plain text."""

    title: str
    snippet: str
    """Text around the word. Each line is a separate passage."""
    source: str
    """The name of the source that found it."""
    location: str = ""
    """The file or the address that it came from."""


class Source(Protocol):
    @property
    def name(self) -> str: ...

    def search(self, word: str, limit: int, monitor: Monitor) -> list[Hit]:
        """At most `limit` hits, best first. `word` is text, never query syntax.

        An empty list means that there is nothing. A source that cannot tell raises `SourceError`.
        """


@runtime_checkable
class LocalSource(Source, Protocol):
    """A source on this computer, which may therefore be asked about thousands of base words."""

    @property
    def fingerprint(self) -> str:
        """Changes when the content does."""


def search_all(
    sources: Sequence[Source], word: str, limit: int, monitor: Monitor
) -> tuple[list[Hit], list[str]]:
    """Take hits from each source in turn, up to `limit`. Also returns why any source failed."""
    rankings, failures = [], []
    for source in sources:
        try:
            rankings.append(source.search(word, limit, monitor))
        except SourceError as error:
            failures.append(f"{source.name}: {error}")
    return list(filter(None, chain.from_iterable(zip_longest(*rankings))))[:limit], failures
