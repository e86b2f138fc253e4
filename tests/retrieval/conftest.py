import pytest

from rarevec import adapt
from tests.retrieval.library import Library


@pytest.fixture(scope="package")
def library(tmp_path_factory):
    return Library(tmp_path_factory.mktemp("library"))


@pytest.fixture(scope="package")
def learned(library):
    """A project that has been searched, and its encoder. Tests must change neither."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("RAREVEC_CACHE", str(library.corpus.with_name("cache")))
        project = adapt(library.corpus, library.base, words="tide gauge")
        project.search("tide")
        return project, project.encoder()


@pytest.fixture
def project(learned):
    return learned[0]


@pytest.fixture
def encoder(learned):
    return learned[1]
