import os
from pathlib import Path

import pytest

from rarevec.lexicons.wordnet import find_wordnet, load_wordnet
from rarevec.monitor import Monitor

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")

SHARED = Path(__file__).parents[2] / "shared"


@pytest.fixture(autouse=True)
def cache(tmp_path_factory, monkeypatch):
    """An empty cache for each test, and never the user's own."""
    folder = tmp_path_factory.mktemp("cache")
    monkeypatch.setenv("RAREVEC_CACHE", str(folder))
    return folder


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
    """A monitor that keeps its warnings in `monitor.warnings` instead of issuing them."""
    return Monitor(on_warning=lambda message: None)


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
