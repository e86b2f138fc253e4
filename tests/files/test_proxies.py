"""Against a small SOCKS 5 server (RFC 1928 and 1929), which relays only to the mock server."""

import os
import select
import socket
import threading
from dataclasses import replace
from socketserver import BaseRequestHandler, ThreadingTCPServer

import pytest

from rarevec import CancelledError, Monitor, RareVecError, SourceError, open_source
from rarevec.downloads.catalogue import fetch, item_named
from rarevec.files.network import Bounds
from rarevec.search.online import source
from tests.mock_server import Answer
from tests.search.services import MediaWiki


class Socks(BaseRequestHandler):
    def read(self, count=None):
        """Without a count, a field that begins with its length."""
        return self.request.recv(count or self.read(1)[0], socket.MSG_WAITALL)

    def handle(self):
        proxy, client = self.server, self.request
        _version, methods = self.read(1), self.read()
        if proxy.stall:
            proxy.stall()
            client.recv(1)
            return
        if proxy.login:
            client.sendall(b"\5\2" if 2 in methods else b"\5\xff")
            is_known = self.read(1) and (self.read(), self.read()) == proxy.login
            client.sendall(b"\1\0" if is_known else b"\1\1")
        else:
            client.sendall(b"\5\0")
        if not (head := self.read(4)):
            return
        host = self.read().decode() if head[3] == 3 else socket.inet_ntoa(self.read(4))
        proxy.hosts.append(host)
        is_allowed = int.from_bytes(self.read(2)) == proxy.allowed_port
        client.sendall((b"\5\0" if is_allowed else b"\5\2") + b"\0\1" + bytes(6))
        if is_allowed:
            with socket.create_connection(("127.0.0.1", proxy.allowed_port)) as service:
                other = {client: service, service: client}
                while data := (end := select.select(list(other), [], [])[0][0]).recv(1 << 16):
                    other[end].sendall(data)


@pytest.fixture
def proxy(server, monkeypatch):
    for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)
    with ThreadingTCPServer(("127.0.0.1", 0), Socks) as proxy:
        proxy.daemon_threads, proxy.handle_error = True, lambda *_: None
        proxy.hosts, proxy.login, proxy.stall = [], None, None
        proxy.allowed_port = server.server_port
        proxy.address = "{}:{}".format(*proxy.server_address)
        monkeypatch.setenv("ALL_PROXY", f"socks://{proxy.address}/")
        server.answer(MediaWiki().listing(1))
        thread = threading.Thread(target=proxy.serve_forever, args=[0.005])
        thread.start()
        yield proxy
        proxy.shutdown()
        thread.join()


@pytest.fixture
def search(server, monitor):
    def search(url=server.url):
        return list(open_source(f"mediawiki:{url}/api.php").search("otter", 1, monitor))

    return search


@pytest.fixture
def moved(server):
    """The wiki redirects to itself by name."""
    named = {"Location": f"http://localhost:{server.server_port}/api.php"}
    return Answer(status=302, headers=named)


@pytest.mark.parametrize("scheme", ["socks", "SOCKS", "socks5", "socks5h"])
@pytest.mark.parametrize("variable", ["ALL_PROXY", "http_proxy"])
def test_a_search_goes_through_the_proxy(proxy, search, monkeypatch, variable, scheme):
    monkeypatch.delenv("ALL_PROXY")
    monkeypatch.setenv(variable, f"{scheme}://me:p%40ss@{proxy.address}")
    proxy.login = b"me", b"p@ss"
    assert (len(search()), proxy.hosts) == (1, ["127.0.0.1"])


def test_https_goes_through_it_too(proxy, server, search, monkeypatch):
    monkeypatch.setenv("HTTPS_PROXY", os.environ["ALL_PROXY"])
    monkeypatch.delenv("ALL_PROXY")
    proxy.allowed_port = None
    with pytest.raises(SourceError, match="SOCKS proxy could not reach it"):
        search(server.url.replace("http", "https"))


def test_an_exempt_host_is_reached_directly(proxy, search, monkeypatch):
    monkeypatch.setenv("no_proxy", "localhost,127.0.0.0/8,::1")
    assert (len(search()), proxy.hosts) == (1, [])


@pytest.mark.usefixtures("data_folder")
def test_a_download_is_redirected_through_the_proxy_which_looks_up_names(proxy, server, moved):
    item = replace(item_named("card-660"), url=f"{server.url}/pairs.tsv", pairs=2, md5="")
    server.answer(moved, Answer("otter\tseal\t8\notter\tsun\t1\n"))
    assert fetch(item, Monitor()).is_file()
    assert proxy.hosts == ["127.0.0.1", "localhost"]
    proxy.login = b"me", b"secret"
    with pytest.raises(RareVecError, match="SOCKS proxy wants another user name"):
        fetch(item, Monitor())


@pytest.mark.parametrize(
    ("address", "cause"),
    [
        ("socks5://me:secret@{open}", "wants another user name and password"),
        ("socks5://me:secret@{closed}", "SOCKS proxy could not be reached"),
        ("socks6://me:secret@{open}", "ALL_PROXY is not of the form"),
        ("socks5://me:secret@127.0.0.1:port", "ALL_PROXY is not of the form"),
        ("socks5://", "ALL_PROXY is not of the form"),
    ],
)
def test_a_failure_is_laid_to_the_proxy(proxy, search, monkeypatch, address, cause):
    proxy.login = b"me", b"other"
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        closed = "{}:{}".format(*unused.getsockname())
        monkeypatch.setenv("ALL_PROXY", address.format(open=proxy.address, closed=closed))
        with pytest.raises(SourceError, match=cause) as failure:
            search()
    assert "secret" not in str(failure.value)


def test_a_name_that_only_the_proxy_knows_is_explained(proxy, server, search, moved, monkeypatch):
    look_up = socket.getaddrinfo

    def numbers_only(host, port, *_):
        return look_up(host, port, type=socket.SOCK_STREAM, flags=socket.AI_NUMERICHOST)

    monkeypatch.setattr(socket, "getaddrinfo", numbers_only)
    monkeypatch.setenv("ALL_PROXY", f"socks5://{proxy.address}")
    server.answer(moved)
    with pytest.raises(SourceError, match="With socks5h://"):
        search()


def test_a_silent_proxy_is_given_up_or_cancelled(proxy, search, monitor, monkeypatch):
    proxy.stall = lambda: None
    monkeypatch.setattr(source, "BOUNDS", Bounds(1000, silence=0.05))
    with pytest.raises(SourceError, match="SOCKS proxy was silent"):
        search()
    proxy.stall = monitor.cancel
    monkeypatch.setattr(source, "BOUNDS", Bounds(1000, silence=5))
    with pytest.raises(CancelledError):
        search()
