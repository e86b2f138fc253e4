import pytest

from rarevec import Monitor, adapt
from tests.adaptation.world import World


@pytest.fixture(scope="module")
def world(tmp_path_factory):
    return World(tmp_path_factory.mktemp("world"))


@pytest.fixture(scope="module")
def adapted(world):
    """Tests must not change it."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("RAREVEC_CACHE", str(world.folder / "cache"))
        monitor = Monitor(on_warning=lambda problem: pytest.fail(str(problem)))
        return adapt(world.corpus, world.base, monitor=monitor)
