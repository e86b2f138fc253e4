"""The one way onto the network: a GET that is bounded in size and time, and can be cancelled."""

import math
import threading
import time
from collections.abc import Callable, Mapping
from concurrent.futures import Future, wait
from dataclasses import dataclass
from functools import partial
from importlib.metadata import version
from typing import TYPE_CHECKING
from urllib.parse import quote

from rarevec.errors import RareVecError

if TYPE_CHECKING:
    from requests import Response

_CHUNK = 1 << 18
_POLL_SECONDS = 0.05


class NetworkError(RareVecError):
    """No whole reply came. The message is a clause, such as "it did not answer in time"."""


class TooLargeError(NetworkError):
    pass


@dataclass(frozen=True)
class Bounds:
    most_bytes: int
    """Of the body, once it is unpacked."""
    silence: float
    """Seconds without a byte."""
    duration: float = math.inf
    """Seconds for the whole reply."""


class Connection:
    """Keeps a connection to one service alive, and says in each request who is asking."""

    def __init__(self, contact: str = "", *, follows_redirects: bool = True) -> None:
        import requests

        from rarevec.files.proxies import ProxyAdapter

        self._session = requests.Session()
        for scheme in ("http://", "https://"):
            self._session.mount(scheme, ProxyAdapter())
        shown = quote(contact, safe=" @:/+;,=?&#") or "no contact given"
        self._session.headers["User-Agent"] = f"RareVec/{version('rarevec')} ({shown})"
        self._session.hooks["response"].append(_leave_redirect_unread)
        self._follows_redirects = follows_redirects

    def get(
        self,
        url: str,
        parameters: Mapping[str, str],
        bounds: Bounds,
        write: Callable[[bytes], object],
        meanwhile: Callable[[], object],
    ) -> "Response":
        """Pass the body to `write`, and return the status and headers.

        A socket cannot be interrupted, so another thread reads it. This one calls `meanwhile` 20
        times a second, and abandons the reply if that raises.
        """
        from requests import RequestException
        from urllib3.exceptions import HTTPError

        outcome: Future[Response] = Future()
        abandoned, started = threading.Event(), time.monotonic()
        request = partial(self._session.get, url, params=parameters, timeout=bounds.silence)

        def transfer() -> None:
            try:
                with request(stream=True, allow_redirects=self._follows_redirects) as reply:
                    size = 0
                    while (chunk := reply.raw.read1(_CHUNK, True)) and not abandoned.is_set():
                        if (size := size + len(chunk)) > bounds.most_bytes:
                            megabytes = bounds.most_bytes >> 20
                            raise TooLargeError(f"its answer is over {megabytes:,} MB")
                        write(chunk)
                outcome.set_result(reply)
            except Exception as error:
                outcome.set_exception(error)

        threading.Thread(target=transfer, name="rarevec-network", daemon=True).start()
        try:
            while not wait([outcome], _POLL_SECONDS).done:
                meanwhile()
                if time.monotonic() - started > bounds.duration:
                    raise NetworkError(f"its answer took over {bounds.duration:g} seconds")
        finally:
            abandoned.set()
        try:
            return outcome.result()
        except (RequestException, HTTPError, ValueError) as error:
            raise NetworkError(_cause(error, bounds)) from error


def _leave_redirect_unread(reply: "Response", **_: object) -> None:
    """`requests` would read its whole body, past any bound."""
    if reply.is_redirect:
        reply.close()


def _cause(error: Exception, bounds: Bounds) -> str:
    """The libraries' own messages are long, and repeat the address with the user's words in it."""
    from requests import exceptions
    from urllib3.exceptions import ReadTimeoutError

    from rarevec.files.proxies import ExplainedProxyError

    if isinstance(error, ExplainedProxyError):
        return str(error)
    if isinstance(error, exceptions.Timeout | ReadTimeoutError):
        return f"it was silent for {bounds.silence:g} seconds"
    if isinstance(error, exceptions.SSLError):
        return "its certificate could not be verified"
    if isinstance(error, exceptions.TooManyRedirects):
        return "it redirects without end"
    if isinstance(error, exceptions.ProxyError):
        return "the proxy did not let the request through"
    if isinstance(error, ValueError):
        return "its address, or one that it redirects to, cannot be used"
    if isinstance(error, exceptions.RequestException):
        return "it could not be reached"
    return "its answer was cut short or damaged"
