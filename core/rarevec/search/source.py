"""What inference asks of a search source, and how several are asked at once."""

import zlib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice, zip_longest
from operator import attrgetter
from typing import Protocol, TypeVar, runtime_checkable
from urllib.parse import unquote

from rarevec.corpus.document import cite
from rarevec.errors import BlockedError, SourceError
from rarevec.monitor import Monitor

Item = TypeVar("Item")


@dataclass(frozen=True, slots=True, eq=False)
class Hit:
    """One search result. All of it is plain text.

    Attributes:
        title: The title of the page or document.
        snippet: Text around the word. Each line is a separate passage.
        source: The name of the source that found it.
        location: The address that it came from, or the file with any page or row.

    Example:
        >>> hit = rarevec.Hit("Otter", "The otter swims.", "my notes")
    """

    title: str
    snippet: str
    source: str
    location: str = ""

    def __eq__(self, other: object) -> bool:
        """Whatever their kinds, so that a user can name any hit with a plain `Hit`.

        One from a corpus is known by its text alone, since the corpus may get another name.
        """
        if not isinstance(other, Hit) or isinstance(other, UnreadHit):
            return NotImplemented
        if isinstance(self, Passage | Example) or isinstance(other, Passage | Example):
            return (self.title, self.snippet) == (other.title, other.snippet)
        return bool(_fields(self) == _fields(other))

    def __hash__(self) -> int:
        """A checksum of the text, which is the same in every run."""
        return zlib.crc32(f"{self.title}\n{self.snippet}".encode(errors="replace"))


_fields = attrgetter("title", "snippet", "source", "location")


class Definition(Hit):
    """A sense of the word in the glossary. Its snippet is a list of keywords."""

    __slots__ = ()


class TypedDefinition(Hit):
    """What the user says that the word means, as a title for the paper's methods to read."""

    __slots__ = ()


@dataclass(frozen=True, slots=True, eq=False)
class Passage(Hit):
    """Text from the user's corpus. The same search finds it again, so it is never stored."""

    query: str = ""
    limit: int = 0


@dataclass(frozen=True, slots=True, eq=False)
class Example(Hit):
    """A use of the word in an adapted corpus."""

    place: int = 0
    """That of its first token."""

    @property
    def citation(self) -> str:
        return cite(self.title, self.location)


@dataclass(frozen=True, slots=True, eq=False)
class UnreadHit(Hit):
    """Stands for a hit whose text is not at hand, and is equal to that hit."""

    checksum: int = 0

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Hit) and hash(other) == self.checksum

    def __hash__(self) -> int:
        return self.checksum


class Source(Protocol):
    """Something to search. Any object with a `name` and this `search` method is one.

    Example:
        >>> len(list(rarevec.open_source("notes.txt").search("otter", 5, rarevec.Monitor())))
        1
    """

    @property
    def name(self) -> str: ...

    def search(self, word: str, limit: int, monitor: Monitor) -> Iterable[Hit]:
        """At most `limit` hits for `word` (never query syntax), best first. `monitor` can cancel.

        No hits means that there is nothing. A source that cannot tell raises `SourceError`, and
        the hits that it has yielded by then still count.
        """


@runtime_checkable
class LocalSource(Source, Protocol):
    """A source that is private and quick, and may be asked about thousands of base words."""

    @property
    def fingerprint(self) -> str:
        """Changes when the content does."""


def search_all(
    sources: Sequence[Source], word: str, limit: int, monitor: Monitor
) -> tuple[list[Hit], list[str]]:
    """Take hits from each source in turn, up to `limit`. Also returns why any source failed."""
    rankings: list[list[Hit]] = [[] for _ in sources]
    failures = []
    for source, ranking in zip(sources, rankings, strict=True):
        try:
            ranking.extend(source.search(word, limit, monitor))
        except SourceError as error:
            verdict = "blocked RareVec" if isinstance(error, BlockedError) else "failed"
            failures.append(f"{source.name} {verdict}: {error}")
    return list(islice(_each_page_once(in_turn(rankings)), limit)), failures


def in_turn(rankings: Iterable[Iterable[Item]]) -> Iterator[Item]:
    """The first of each ranking, then the second of each, and so on."""
    return filter(None, chain.from_iterable(zip_longest(*rankings)))


def _each_page_once(hits: Iterable[Hit]) -> Iterator[Hit]:
    """A web engine also finds the pages of a wiki, whose titles must not count twice."""
    seen: set[object] = set()
    for hit in hits:
        page = unquote(hit.location.partition("://")[2]).rstrip("/")
        # One page of a wiki has several addresses. Each sense in a dictionary's has a fragment.
        host, fragment = page.partition("/")[0], hit.location.partition("#")[2]
        marks = {page, (host, hit.title, fragment)} if page else set()
        if seen.isdisjoint(marks):
            seen |= marks
            yield hit
