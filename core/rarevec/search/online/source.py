"""An online service as a search source: paging, remembered answers, and knowing when to give up."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from weakref import WeakKeyDictionary

from rarevec.errors import BlockedError, SettingError, SourceError
from rarevec.monitor import Monitor
from rarevec.search.online.answers import keep, recall
from rarevec.search.online.client import ATTEMPTS, Client
from rarevec.search.online.service import AddressError, BusyError, Cursor, Page, Service, as_phrase
from rarevec.search.source import Hit

MOST_PAGES = 30

_MOST_WASTED = 3 * ATTEMPTS


@dataclass(frozen=True, kw_only=True)
class OnlineOptions:
    """How online sources are asked."""

    contact: str = ""
    """An e-mail or web address, sent with each request. Wikimedia is quicker with one."""
    offline: bool = False
    """Send nothing, and use only the answers that are kept from before."""
    refresh: bool = False
    """Ask again, and replace the answers that are kept."""

    def __post_init__(self) -> None:
        object.__setattr__(self, "contact", self.contact.strip())
        if self.offline and self.refresh:
            raise SettingError("Answers cannot be refreshed while offline. Choose one of the two.")
        if self.contact and not ("." in self.contact and self.contact.isprintable()):
            raise SettingError(
                f"“{self.contact}” is not a contact. Give an e-mail address or a web address."
            )


@dataclass
class _Batch:
    """How the service has behaved during one piece of work."""

    wasted: int = 0
    """Requests in a row that did not reach a working service."""
    given_up: SourceError | None = None
    refreshed: set[str] = field(default_factory=set)


class OnlineSource:
    """Making one sends nothing. Only `search` does."""

    def __init__(self, service: Service, options: OnlineOptions) -> None:
        self.name = service.name
        self.url = service.url
        self._service = service
        self._options = options
        self._client = Client(service, options.contact)
        self._batches: WeakKeyDictionary[Monitor, _Batch] = WeakKeyDictionary()

    def search(self, word: str, limit: int, monitor: Monitor) -> Iterator[Hit]:
        seen: set[str] = set()
        cursor: Cursor | None = {} if as_phrase(word) else None
        for _ in range(MOST_PAGES):
            if cursor is None or len(seen) >= limit:
                return
            page, before = self._page(word, cursor, monitor), len(seen)
            if page.respelled and page.hits:
                monitor.warn(
                    f"{self.name} may have searched for “{page.respelled}” in place of “{word}”. "
                    "Check that word's hits."
                )
            for hit in page.hits:
                if hit.location not in seen and len(seen) < limit:
                    seen.add(hit.location)
                    yield hit
            cursor = page.next if len(seen) > before else None

    def _page(self, word: str, cursor: Cursor, monitor: Monitor) -> Page:
        batch, request = self._batches.setdefault(monitor, _Batch()), repr((word, cursor))
        may_recall = not self._options.refresh or request in batch.refreshed
        if may_recall and (page := recall(self._service, word, cursor)) is not None:
            return page
        if self._options.offline:
            raise SourceError("it was not asked about this before, and RareVec is set to offline.")
        page = self._fetch(word, cursor, batch, monitor)
        keep(self._service, word, cursor, page, monitor)
        batch.refreshed.add(request)
        return page

    def _fetch(self, word: str, cursor: Cursor, batch: _Batch, monitor: Monitor) -> Page:
        """Once the service has refused, or stays down, the rest of the batch does without it."""
        if batch.given_up:
            raise batch.given_up.with_traceback(None)
        try:
            page = self._client.fetch(word, cursor, monitor)
        except (BlockedError, BusyError, AddressError) as error:
            batch.wasted += ATTEMPTS if isinstance(error, BusyError) else 1
            if isinstance(error, BlockedError) or batch.wasted >= _MOST_WASTED:
                batch.given_up = error
            raise
        batch.wasted = 0
        return page
