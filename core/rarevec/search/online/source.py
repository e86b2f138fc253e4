"""An online service as a search source: paging, kept answers, rate limits and retries.

Each answered page is kept on disk until the user asks afresh. It is a file of its own, so a kill or
a second RareVec can cost no more than that page.
"""

import json
import threading
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import astuple, dataclass, field
from functools import cache, cached_property
from http import HTTPStatus
from io import BytesIO
from math import ceil
from pathlib import Path
from time import monotonic
from weakref import WeakKeyDictionary

from rarevec.errors import (
    BlockedError,
    FileError,
    Problem,
    SettingError,
    SourceError,
    counted,
    require_type,
)
from rarevec.files.cache import cache_folder, fingerprint, store_file
from rarevec.files.network import Bounds, Connection, NetworkError, TooLargeError
from rarevec.monitor import Monitor
from rarevec.search.online.service import (
    AddressError,
    BusyError,
    CaptchaError,
    Cursor,
    Page,
    Reply,
    WebService,
    without_password,
)
from rarevec.search.source import Hit

FORMAT_VERSION = 1
MOST_PAGES = 30
BOUNDS = Bounds(most_bytes=16 << 20, silence=20, duration=60)
ATTEMPTS = 4

_MOST_WASTED = 3 * ATTEMPTS
_FIRST_BACK_OFF = 2
_REST_AFTER_CAPTCHA = 3600
_NOTICEABLE_REST = 10

LONGEST_WAIT = 120
"""Seconds. A service that wants a longer rest counts as blocking, so that the batch goes on."""


@dataclass(frozen=True, kw_only=True)
class OnlineOptions:
    """How online sources are asked.

    Attributes:
        contact: An e-mail or web address, sent with each request. Wikimedia is quicker with one.
        offline: Send nothing, and use only the answers that are kept from before.
        refresh: Ask again, and replace the answers that are kept.

    Example:
        >>> wiki = rarevec.open_source("wikipedia", online=rarevec.OnlineOptions(offline=True))
    """

    contact: str = ""
    offline: bool = False
    refresh: bool = False

    def __post_init__(self) -> None:
        require_type(str, contact=self.contact)
        object.__setattr__(self, "contact", self.contact.strip())
        if self.offline and self.refresh:
            raise SettingError("Answers cannot be refreshed while offline. Choose one of the two.")
        if self.contact and not ("." in self.contact and self.contact.isprintable()):
            raise SettingError(
                f"“{self.contact}” is not a contact. Give an e-mail address or a web address.",
                settings=("contact",),
            )


@dataclass
class _Batch:
    """How the service has behaved during one piece of work."""

    wasted: int = 0
    """Requests in a row that did not reach a working service."""
    given_up: SourceError | None = None
    refreshed: set[Path] = field(default_factory=set)


class OnlineSource:
    """Making one sends nothing. Only `search` does."""

    def __init__(
        self, service: WebService, options: OnlineOptions, attempts: int = ATTEMPTS
    ) -> None:
        self.name = service.name
        self.url = service.url
        self._service = service
        self._options = options
        self._attempts = attempts
        self._pace = pace_of(service.rate_limit.shared_by)
        self._batches: WeakKeyDictionary[Monitor, _Batch] = WeakKeyDictionary()

    def search(self, word: str, limit: int, monitor: Monitor) -> Iterator[Hit]:
        if earlier := self._with_earlier_answer(word):
            monitor.warn(
                f"Some kept answers of {self.name} are from an earlier RareVec, which asked less "
                "exactly. They are used until you go online."
            )
            yield from earlier.search(word, limit, monitor)
            return
        seen: set[str] = set()
        cursor: Cursor | None = {} if self._service.query(word) else None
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
            has_ended = len(seen) == before and self._service.may_page_without_end
            cursor = None if has_ended else page.next

    def _with_earlier_answer(self, word: str) -> "OnlineSource | None":
        """Offline, the answer to an earlier release's question is better than none."""
        service = self._service.as_asked_before() if self._options.offline else None
        if service is None or self._answer_path(word, {}).exists():
            return None
        earlier = OnlineSource(service, self._options)
        return earlier if earlier._answer_path(word, {}).exists() else None

    def _parameters(self, word: str, cursor: Cursor) -> dict[str, str]:
        return self._service.parameters(self._service.query(word), cursor)

    def _answer_path(self, word: str, cursor: Cursor) -> Path:
        request = json.dumps(self._parameters(word, cursor), sort_keys=True)
        folder = cache_folder() / "answers" / fingerprint(without_password(self.url))
        return folder / f"{fingerprint(request)}.json"

    def _page(self, word: str, cursor: Cursor, monitor: Monitor) -> Page:
        batch = self._batches.setdefault(monitor, _Batch())
        path = self._answer_path(word, cursor)
        may_recall = not self._options.refresh or path in batch.refreshed
        if may_recall and (page := _recall_answer(path)) is not None:
            return page
        if self._options.offline:
            raise SourceError("it was not asked about this before, and RareVec is set to offline.")
        page = self._fetch(word, cursor, batch, monitor)
        _keep_answer(path, page, monitor)
        batch.refreshed.add(path)
        return page

    def _fetch(self, word: str, cursor: Cursor, batch: _Batch, monitor: Monitor) -> Page:
        """Once the service has refused, or stays down, the rest of the batch does without it."""
        if batch.given_up:
            raise batch.given_up.with_traceback(None)
        try:
            page = self._ask_with_retries(word, cursor, monitor)
        except (BlockedError, BusyError, AddressError) as error:
            batch.wasted += ATTEMPTS if isinstance(error, BusyError) else 1
            if isinstance(error, BlockedError) or batch.wasted >= _MOST_WASTED:
                batch.given_up = error
            raise
        batch.wasted = 0
        return page

    def _ask_with_retries(self, word: str, cursor: Cursor, monitor: Monitor) -> Page:
        if advice := self._service.rate_limit.advice:
            monitor.warn(advice)
        for attempt in range(self._attempts - 1):
            try:
                return self._ask(word, cursor, monitor)
            except BusyError as error:
                self._pace.rest(_FIRST_BACK_OFF * 2**attempt, str(error))
        return self._ask(word, cursor, monitor)

    @cached_property
    def _connection(self) -> Connection:
        return Connection(self._options.contact, follows_redirects=self._service.follows_redirects)

    def _ask(self, word: str, cursor: Cursor, monitor: Monitor) -> Page:
        self._pace.take_turn(self._service.rate_limit.seconds, monitor)
        reply = self._send(self._parameters(word, cursor), monitor)
        if reply.status == HTTPStatus.FORBIDDEN and self._service.needs_contact:
            # A search's failure reaches the user as text alone, without its fields.
            text = f"{self._service.name} may answer if you give a contact, such as your e-mail."
            monitor.warn(Problem(text, settings=("contact",)))
        try:
            return self._service.page_in(reply, word, cursor)
        except CaptchaError as error:
            self._pace.rest(_REST_AFTER_CAPTCHA, str(error))
            raise

    def _send(self, parameters: dict[str, str], monitor: Monitor) -> Reply:
        body = BytesIO()
        try:
            reply = self._connection.get(
                self._service.url, parameters, BOUNDS, body.write, monitor.check
            )
        except TooLargeError as error:
            raise SourceError(f"{error}. Check the address.") from error
        except NetworkError as error:
            raise BusyError(f"{error}. Check the address and the connection.") from error
        retry_after = reply.headers.get("Retry-After", "")
        if seconds := _seconds_in(retry_after):
            rest = counted(ceil(seconds / 60), "minute")
            self._pace.rest(seconds, f"it asked to be left alone for {rest}. Try again then.")
            if _NOTICEABLE_REST <= seconds <= LONGEST_WAIT:
                monitor.warn(
                    f"{self._service.name} asked for a pause, so RareVec waits for up to {rest}."
                )
        redirect = reply.headers.get("Location", "")
        return Reply(reply.status_code, body.getvalue(), redirect, retry_after)


def _recall_answer(path: Path) -> Page | None:
    """A page that is damaged, or of another version, counts as never asked for."""
    with suppress(OSError, ValueError, KeyError, TypeError):
        saved = json.loads(path.read_bytes())
        if saved["version"] == FORMAT_VERSION:
            hits = [Hit(*map(str, fields)) for fields in saved["hits"]]
            return Page(hits, saved["next"], saved["respelled"])
    return None


def _keep_answer(path: Path, page: Page, monitor: Monitor) -> None:
    saved = {"version": FORMAT_VERSION, **page._asdict(), "hits": list(map(astuple, page.hits))}
    try:
        store_file(path, lambda file: file.write(json.dumps(saved).encode()))
    except FileError:
        text = (
            "answers cannot be kept here, so they will be asked for again. "
            "Check that the disk has room, and that you may write there."
        )
        monitor.warn(Problem(text, path.parent.parent))


def _seconds_in(retry_after: str) -> float:
    """The header holds seconds or a date. Without a sound one, the usual back-off applies."""
    from urllib3 import Retry
    from urllib3.exceptions import InvalidHeader

    with suppress(InvalidHeader, OverflowError):
        return Retry().parse_retry_after(retry_after)
    return 0


class Pace:
    """Keeps to a service's rate limit, across all the sources and threads of this program."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._next_turn = 0.0
        self._rest_until, self._reason = 0.0, ""

    def take_turn(self, interval: float, monitor: Monitor) -> None:
        """Wait until a request may be sent, and keep the next one `interval` seconds away."""
        while True:
            with self._lock:
                now = monotonic()
                if self._rest_until - now > LONGEST_WAIT:
                    raise BlockedError(self._reason)
                if (seconds := max(self._next_turn, self._rest_until) - now) <= 0:
                    self._next_turn = now + interval
                    return
            monitor.sleep(seconds)

    def rest(self, seconds: float, reason: str) -> None:
        """Send nothing for `seconds`. `reason` is for those who cannot wait that long."""
        with self._lock:
            if (until := monotonic() + seconds) > self._rest_until:
                self._rest_until, self._reason = until, reason


@cache
def pace_of(counter: str) -> Pace:
    return Pace()
