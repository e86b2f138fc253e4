"""Keeping to a service's rate limit, across all the sources and threads of this program."""

import threading
from functools import cache
from time import monotonic

from rarevec.errors import BlockedError
from rarevec.monitor import Monitor

LONGEST_WAIT = 120
"""Seconds. A service that wants a longer rest counts as blocking, so that the batch goes on."""


class Pace:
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
