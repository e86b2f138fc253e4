"""SOCKS proxies: the addresses that desktops give them, and why one failed."""

import re
import socket
from typing import Any

import socks
from requests import PreparedRequest, Response, exceptions
from requests.adapters import HTTPAdapter
from requests.utils import select_proxy

# GNOME names no version. As in browsers, the proxy then looks up hosts, which a computer behind
# one often cannot.
_WITHOUT_VERSION = re.compile(r"^socks://", re.IGNORECASE)
_USABLE = re.compile(
    r"((https?|socks(4a?|5h?))://)?([^/]*@)?([^:/@]+|\[.+])(:\d+)?(/(?!/).*)?", re.IGNORECASE
)


class ExplainedProxyError(exceptions.ProxyError):
    """Its message is a clause for the user, without the proxy's address and password."""


class ProxyAdapter(HTTPAdapter):
    """Sees each request, also after a redirect, for which the proxy is chosen anew."""

    def send(self, request: PreparedRequest, *args: Any, **options: Any) -> Response:  # noqa: ANN401
        given = select_proxy(request.url or "", options["proxies"]) or ""
        proxy = _WITHOUT_VERSION.sub("socks5h://", given)
        if proxy and not _USABLE.fullmatch(proxy):
            raise ExplainedProxyError(
                "the proxy in HTTPS_PROXY, HTTP_PROXY or ALL_PROXY is not of the form "
                "http://host:port or socks5h://host:port"
            )
        options["proxies"] = {"all": proxy}
        try:
            return super().send(request, *args, **options)
        except exceptions.ConnectionError as error:
            if proxy.lower().startswith("socks") and (cause := _socks_cause(error)):
                raise ExplainedProxyError(cause) from error
            raise


def _socks_cause(error: BaseException) -> str:
    """`requests` reports a SOCKS proxy's failure as the service's. Its causes tell them apart."""
    causes = [error]
    while earlier := causes[-1].__context__:
        causes.append(earlier)

    def has(*kinds: type[BaseException]) -> bool:
        return any(isinstance(cause, kinds) for cause in causes)

    if has(socks.SOCKS5AuthError):
        return "the SOCKS proxy wants another user name and password"
    if has(socks.SOCKS5Error, socks.SOCKS4Error):
        return "the SOCKS proxy could not reach it, or may not"
    if has(socks.GeneralProxyError) and has(socket.gaierror):
        return "its name is unknown here. With socks5h:// in its address, the proxy looks it up"
    if has(socks.GeneralProxyError):
        return "the SOCKS proxy was silent, or is not one"
    if has(socks.ProxyConnectionError, socket.gaierror):
        return "the SOCKS proxy could not be reached"
    return ""
