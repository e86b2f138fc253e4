import functools
import gc
import os
from pathlib import Path
from tempfile import TemporaryDirectory, mkdtemp
from types import SimpleNamespace
from urllib.parse import urlsplit

import pytest
import typer.main

from rarevec.files.network import Connection
from rarevec.lexicons.wordnet import find_wordnet, load_wordnet
from rarevec.monitor import Monitor
from rarevec.search.online import source
from tests.listener import Listener
from tests.mock_server import MockServer

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")

SHARED = Path(__file__).parents[2] / "shared"


def pytest_collection_finish():
    gc.freeze()  # Or each full collection would walk every imported module and collected test.


@pytest.fixture(scope="session", autouse=True)
def commands_built_once():
    """Typer builds all the commands for each call, which takes longer than most of them run."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(typer.main, "get_command", functools.cache(typer.main.get_command))
        yield


@pytest.fixture(scope="session")
def caches(tmp_path_factory):
    """`mktemp` lists its whole folder to choose a number, so it does not suit thousands."""
    return tmp_path_factory.mktemp("caches")


@pytest.fixture(autouse=True)
def cache(caches, monkeypatch):
    """An empty cache for each test, and never the user's own."""
    folder = Path(mkdtemp(dir=caches))
    monkeypatch.setenv("RAREVEC_CACHE", str(folder))
    return folder


@pytest.fixture(autouse=True)
def loopback_only(monkeypatch):
    """Fail a test before it can reach an outside host."""
    get = Connection.get

    def get_from_loopback(self, url, *rest):
        assert urlsplit(url).hostname == "127.0.0.1"
        return get(self, url, *rest)

    monkeypatch.setattr(Connection, "get", get_from_loopback)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.delenv("RAREVEC_CONTACT", raising=False)


@pytest.fixture
def clock(monkeypatch):
    """Waiting for a service's turn takes no time, and moves `clock.now` on."""
    clock = SimpleNamespace(now=0.0)

    def sleep(monitor, seconds):
        clock.now += max(seconds, 1e-9)
        monitor.check()

    monkeypatch.setattr(Monitor, "sleep", sleep)
    monkeypatch.setattr(source, "monotonic", lambda: clock.now)
    source.pace_of.cache_clear()
    yield clock
    source.pace_of.cache_clear()


@pytest.fixture
def server(clock):
    with MockServer(clock) as server:
        yield server


@pytest.fixture
def wikipedia(server, monkeypatch):
    """Stands in for the Wikipedia that one click searches. The path tells the language."""
    monkeypatch.setattr(
        "rarevec.project.wikipedia.wikimedia_api", lambda _, code: f"{server.url}/{code}/api.php"
    )
    return server


@pytest.fixture
def data_folder(tmp_path, monkeypatch):
    """An empty folder for downloads, and never the user's own."""
    monkeypatch.setenv("RAREVEC_DATA", str(tmp_path / "data"))
    return tmp_path / "data"


@pytest.fixture
def public_folder():
    """One that other users can reach, unlike `tmp_path`."""
    with TemporaryDirectory() as name:
        Path(name).chmod(0o755)
        yield Path(name)


@pytest.fixture
def write(tmp_path):
    """Write text or bytes to a named file, and return its path."""

    def write(name, content):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return write


@pytest.fixture
def monitor():
    return Listener()


@pytest.fixture(scope="session")
def wordnet():
    if find_wordnet() is None:
        pytest.skip("WordNet is not installed; ./run installs it")
    return load_wordnet(Monitor())


@pytest.fixture(scope="session")
def shared():
    if not SHARED.is_dir():
        pytest.skip("the folder ../shared, with real corpora and benchmarks, is absent")
    return SHARED
