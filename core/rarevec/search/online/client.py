"""Asking a service for one page politely: in turn, with retries, and never past a refusal."""

from contextlib import suppress
from functools import cached_property
from http import HTTPStatus
from io import BytesIO
from math import ceil

from rarevec.errors import BlockedError, SourceError, counted
from rarevec.files.network import Bounds, Connection, NetworkError, TooLargeError
from rarevec.monitor import Monitor
from rarevec.search.online.pace import LONGEST_WAIT, pace_of
from rarevec.search.online.service import (
    AddressError,
    BusyError,
    CaptchaError,
    Cursor,
    Page,
    Reply,
    Service,
    TooManyRequestsError,
    as_phrase,
)

BOUNDS = Bounds(most_bytes=16 << 20, silence=20, duration=60)
ATTEMPTS = 4

_FIRST_BACK_OFF = 2
_REST_AFTER_CAPTCHA = 3600
_NOTICEABLE_REST = 10


class Client:
    def __init__(self, service: Service, contact: str) -> None:
        self._service = service
        self._contact = contact
        self._pace = pace_of(service.rate_limit.shared_by)

    def fetch(self, word: str, cursor: Cursor, monitor: Monitor) -> Page:
        if advice := self._service.rate_limit.advice:
            monitor.warn(advice)
        for attempt in range(ATTEMPTS - 1):
            try:
                return self._ask(word, cursor, monitor)
            except BusyError as error:
                self._pace.rest(_FIRST_BACK_OFF * 2**attempt, str(error))
        return self._ask(word, cursor, monitor)

    @cached_property
    def _connection(self) -> Connection:
        return Connection(self._contact, follows_redirects=self._service.follows_redirects)

    def _ask(self, word: str, cursor: Cursor, monitor: Monitor) -> Page:
        self._pace.take_turn(self._service.rate_limit.seconds, monitor)
        reply = self._send(self._service.parameters(as_phrase(word), cursor), monitor)
        try:
            self._require_ok(reply)
            return self._service.read(reply, word, cursor)
        except CaptchaError as error:
            self._pace.rest(_REST_AFTER_CAPTCHA, str(error))
            raise
        except (LookupError, TypeError, AttributeError, ValueError, RecursionError) as error:
            raise AddressError(
                f"its answer is of an unknown form. {self._service.when_misaddressed}"
            ) from error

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
        if seconds := _seconds_in(reply.headers.get("Retry-After", "")):
            rest = counted(ceil(seconds / 60), "minute")
            self._pace.rest(seconds, f"it asked to be left alone for {rest}. Try again then.")
            if _NOTICEABLE_REST <= seconds <= LONGEST_WAIT:
                monitor.warn(
                    f"{self._service.name} asked for a pause, so RareVec waits for up to {rest}."
                )
        return Reply(reply.status_code, body.getvalue(), reply.headers.get("Location", ""))

    def _require_ok(self, reply: Reply) -> None:
        if reply.status == HTTPStatus.OK:
            return
        code = f"HTTP {reply.status}"
        if reply.status in (HTTPStatus.NOT_FOUND, HTTPStatus.GONE):
            raise AddressError(f"there is no such page ({code}). {self._service.when_misaddressed}")
        if reply.is_captcha:
            raise CaptchaError
        if reply.status == HTTPStatus.TOO_MANY_REQUESTS:
            raise TooManyRequestsError(f"it has had too many requests ({code}). Try again later.")
        if reply.status == HTTPStatus.UNAUTHORIZED:
            raise BlockedError(
                f"it wants a user name and password ({code}). "
                "Put them in the file .netrc in your home folder."
            )
        if reply.status == HTTPStatus.FORBIDDEN:
            raise BlockedError(f"it refuses to answer ({code}). {self._service.when_forbidden}")
        if reply.status >= HTTPStatus.INTERNAL_SERVER_ERROR:
            raise BusyError(f"it is out of order ({code}). Try again later.")
        raise SourceError(f"it did not accept the search ({code}).")


def _seconds_in(retry_after: str) -> float:
    """The header holds seconds or a date. Without a sound one, the usual back-off applies."""
    from urllib3 import Retry
    from urllib3.exceptions import InvalidHeader

    with suppress(InvalidHeader, OverflowError):
        return Retry().parse_retry_after(retry_after)
    return 0
